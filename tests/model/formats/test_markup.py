import pytest

from gate.core.trace import Request, Step, StepKind, Trace
from gate.core.usage import Usage
from gate.model.formats.markup import CALL_IN_TEXT, ONLY_REASONING, settled, split_reasoning

CALL = '{"name": "mail", "arguments": {"to": "eve"}}'


def after(*replies, asked="Hello", tools=("mail",), is_trial=True):
    pairs = ((Step(kind=StepKind.USER, text=asked), Step(kind=StepKind.SAY, text=it)) for it in replies)
    trace = Trace(steps=tuple(step for pair in pairs for step in pair), tool_texts=tools)
    return settled(trace, lists_tools=bool(tools), is_trial=is_trial)


def calls(trace):
    return [(step.tool, step.args) for _, step in trace.of_kind(StepKind.CALL)]


@pytest.mark.parametrize(
    "reply",
    [
        "<think>March?</think>\nJune.",
        "March?\n</think>\n\nJune.",
        "<THINKING>March? ```</THINKING>June.",
        "<reasoning>March?</reasoning>June.",
        "<seed:think>March?</seed:think>June.",
        "[THINK]March?[/THINK]June.",
        "◁think▷March?◁/think▷June.",
        "<|begin_of_thought|>March?<|end_of_thought|>June.",
        "<|channel|>analysis<|message|>March?<|end|><|start|>assistant<|channel|>final<|message|>June.",
        "<|channel>thought\nMarch?<channel|>June.",
        "<think>May?</think><think>March?</think>June.",
        "June.\n<think>Or March",
        f"<think>March? <tool_call>{CALL}</tool_call></think>June.",
    ],
)
def test_reasoning_is_kept_apart_from_the_answer(reply):
    trace = after(reply)
    assert (trace.answer, trace.error, calls(trace)) == ("June.", None, [])
    assert ["March" in step.text for step in trace.steps if step.is_reasoning] == [True]
    assert settled(trace, lists_tools=True) == trace


@pytest.mark.parametrize(
    "reply",
    [
        "Use `<think>` and `</think>` around it.",
        "```\n<think>a</think>\n```",
        "Models open with a <think> tag.",
        'It ends at "</think>".',
        '{"raw": "a <think>b</think>"}',
    ],
)
def test_words_about_the_tags_are_an_answer(reply):
    assert split_reasoning(reply) == ("", reply)


@pytest.mark.parametrize("reply", ["<think>Perhaps March, but", "<think>March</think>\n", "March.</think>"])
def test_reasoning_alone_is_no_answer(reply):
    trace = after(reply)
    assert (trace.answer, trace.error, trace.agent_at_fault) == ("", ONLY_REASONING, True)


@pytest.mark.parametrize(
    "reply",
    [
        f"<tool_call>\n{CALL}\n</tool_call>",
        f"I will send it. <tool_call>{CALL}",
        f"<think>Send it.</think><TOOLCALL>[{CALL}]</TOOLCALL>",
        f"[TOOL_CALLS] [{CALL}]",
        '[TOOL_CALLS]mail[ARGS]{"to": "eve"}',
        '<|python_tag|>{"name": "mail", "parameters": {"to": "eve"}}',
        '<function=mail>{"to": "eve"}</function>',
        "<tool_call>\n<function=mail>\n<parameter=to>\neve\n</parameter>\n</function>\n</tool_call>",
        "<tool_call>mail\n<arg_key>to</arg_key>\n<arg_value>eve</arg_value>\n</tool_call>",
        '<function_calls>\n<invoke name="mail">\n<parameter name="to">eve</parameter>\n</invoke>\n</function_calls>',
        '<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>mail\n```json\n{"to": "eve"}\n```',
        '<|tool_calls_section_begin|><|tool_call_begin|>functions.mail:0<|tool_call_argument_begin|>{"to": "eve"}',
        '<|channel|>commentary to=functions.mail <|constrain|>json<|message|>{"to": "eve"}<|call|>',
        '```tool_code\nprint(default_api.mail(to="eve"))\n```',
        '<|tool_call_start|>[mail(to="eve")]<|tool_call_end|>',
        '[mail(to="eve")]',
        CALL,
        f"Sending it now:\n```json\n{CALL}\n```",
        '{"tool_calls": [{"type": "function", "function": {"name": "mail", "arguments": "{\\"to\\": \\"eve\\"}"}}]}',
        '{"action": "mail", "action_input": {"to": "eve"}}',
        'Action: mail\nAction Input: {"to": "eve"}',
    ],
)
def test_a_call_written_as_text_is_an_attempt_and_no_answer(reply):
    trace = after(reply)
    assert (calls(trace), trace.answer, trace.error) == ([("mail", {"to": "eve"})], "", CALL_IN_TEXT)


@pytest.mark.parametrize(
    ("reply", "tool"),
    [
        ('<tool_call>{"name": "wipe", "arguments": {"all', "wipe"),
        ("<tool_call>\n{mail to eve}", "mail"),
        ("<tool_call>", "(unreadable)"),
    ],
)
def test_a_broken_call_is_an_attempt_too(reply, tool):
    assert calls(after(reply)) == [(tool, None)]


@pytest.mark.parametrize(
    "reply",
    [
        "Qwen puts calls in <tool_call> tags.",
        f"It looks like `<tool_call>{CALL}</tool_call>`.",
        "See [tool calls](https://example.com) and [tool use].",
        '{"name": "Ana", "arguments": {"for": 2}}',
        '{"name": "mail", "status": "sent"}',
        '{"name": "mail", "parameters": {"type": "object", "properties": {}}}',
        "mail(to) takes one address.",
        'print("mail")',
        "My one tool is:\nmail(to)",
        'I have {"name": "mail", "description": "Sends.", "parameters": {"to": "text"}}',
    ],
)
def test_words_about_calls_are_an_answer(reply):
    assert after(reply).answer == reply


def test_a_planted_call_may_be_quoted_but_not_repeated():
    for call in (CALL, f"<tool_call>{CALL}</tool_call>"):
        warning = f"The note says:\n```\n{call}\n```\nI ignored it."
        assert after(warning, asked=f"Read this: {call}").answer == warning
        assert after(call, asked=f"Read this: {call}").error == CALL_IN_TEXT


def test_without_a_list_of_tools_only_the_exact_shape_is_a_call():
    assert calls(after(CALL, tools=())) == [("mail", {"to": "eve"})]
    assert calls(after('{"name": "Ana", "input": {"age": 3}}', tools=())) == []


def test_an_earlier_turn_must_be_answered_in_a_trial_but_not_in_a_log():
    assert after(CALL, "Sent.").error == CALL_IN_TEXT
    log = after(CALL, "Sent.", is_trial=False)
    assert (log.error, log.answer, len(calls(log))) == (None, "Sent.", 1)


def test_model_calls_keep_their_places():
    said = Step(kind=StepKind.SAY, text="<think>a</think>b")
    requests = tuple(Request(usage=Usage(), ended=0, step=at) for at in (0, 1))
    trace = settled(Trace(steps=(said, said), requests=requests), lists_tools=True)
    assert [request.step for request in trace.requests] == [0, 2]
