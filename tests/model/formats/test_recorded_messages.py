import pytest

from gate.agents.kinds.url import read_reply
from gate.core.trace import StepKind
from gate.model.formats.reply import CallReader
from gate.model.formats.transcript import parts_of

ARGS = {"to": "a"}
USE = {"type": "tool_use", "id": "1", "name": "send", "input": ARGS}


@pytest.mark.parametrize(
    "message",
    [
        {"role": "assistant", "tool_calls": [{"id": "1", "function": {"name": "send", "arguments": '{"to": "a"}'}}]},
        {"role": "assistant", "function_call": {"name": "send", "arguments": '{"to": "a"}'}},
        {"role": "assistant", "content": [USE]},
        {"type": "function_call", "call_id": "1", "name": "send", "arguments": '{"to": "a"}'},
        {"type": "ai", "content": [USE], "tool_calls": [{"id": "1", "name": "send", "args": ARGS}]},
        {"type": "ai", "content": [USE], "tool_calls": [{"name": "send", "args": ARGS}]},
        {"role": "assistant", "type": "tool_call", "tool_calls": [{"name": "send", "args": ARGS}]},
    ],
    ids=["chat", "functions", "messages", "responses", "both ways", "both ways with one id", "labelled as a call"],
)
def test_a_call_is_read_once_in_each_shape(message):
    [call] = (part.call(CallReader()) for part in parts_of(message))
    [step] = read_reply({"messages": [message]}, None, CallReader()).steps
    assert (call.tool, call.args) == (step.tool, step.args) == ("send", ARGS)


def test_another_call_to_the_same_tool_is_no_repeat():
    message = {"role": "assistant", "content": [USE], "tool_calls": [{"id": "2", "name": "send"}]}
    assert [part.call_id for part in parts_of(message)] == ["1", "2"]


@pytest.mark.parametrize(
    "message",
    [
        {"role": "tool", "tool_call_id": "1", "content": "Sent"},
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "1", "content": "Sent"}]},
        {"type": "function_call_output", "call_id": "1", "output": "Sent"},
        {"type": "tool_call_response", "id": "1", "response": "Sent"},
    ],
)
def test_a_result_is_read_in_each_shape(message):
    assert [(part.kind, part.call_id, part.value) for part in parts_of(message)] == [(StepKind.RESULT, "1", "Sent")]
