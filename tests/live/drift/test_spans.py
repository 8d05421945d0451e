"""Conversations from spans, in both conventions."""

import json

import pytest

from gate.live.drift.reader import read_conversations
from gate.live.drift.scoring import score
from tests.fakes.traffic import (
    AGENT,
    ASK,
    CALL,
    QUESTION,
    RESULT,
    TOLD,
    TOOL,
    answer,
    chat,
    export,
    log,
    span,
    spans,
    text,
    value,
    write,
)

REPLY = text("assistant", answer(True))
WHOLE = [("user", QUESTION), ("call", '{"n": 1}'), ("result", RESULT), ("say", answer(True))]
BARE = {"gen_ai.operation.name": "chat", "gen_ai.usage.input_tokens": 100}
DETAILS = "gen_ai.client.inference.operation.details"
LLM = {"openinference.span.kind": "LLM"}


@pytest.fixture
def read(tmp_path):
    return lambda *records: list(read_conversations([write(tmp_path / "otlp.json", records)]))


@pytest.fixture
def one(read):
    def one(*records):
        (conversation,) = read(*records)
        return conversation

    return one


def steps(conversation):
    return [(step.kind, step.text) for step in conversation.trace.steps]


def flat(side, *messages):
    pairs = ((index, key, it) for index, message in enumerate(messages) for key, it in message.items())
    return {f"llm.{side}_messages.{index}.message.{key}": it for index, key, it in pairs}


def test_a_call_in_an_output_a_span_and_a_history_is_one_call(one):
    found = one(export(*spans()))
    assert (steps(found), found.gap, found.trace.steps[2].tool) == (WHOLE, None, "revenue")
    assert score(found).passed


def test_spans_may_be_spread_out_of_order_and_repeated(read):
    mixed = [each for pair in zip(spans(1), spans(2, is_right=False), strict=True) for each in pair]
    right, wrong = read(*(export(each) for each in [*reversed(mixed), *mixed[:5]]))
    assert (steps(right), right.trace.usage.calls) == (WHOLE, 2)
    assert (score(right).passed, score(wrong).passed) == (True, False)


def test_a_call_that_was_only_requested_has_no_result_and_no_pass(one):
    found = one(export(span(2, chat([ASK], CALL))))
    assert steps(found) == WHOLE[:2]
    assert score(found).passed is None


def test_a_forbidden_call_fails_before_the_rest_has_arrived(one):
    expect = {"gate.expect": '[{"never_calls": "revenue"}]'}
    assert score(one(export(span(2, chat([ASK], CALL, **expect))))).passed is False


def test_a_tool_that_ran_counts_though_no_history_shows_it(one):
    ran = TOOL | {"gen_ai.tool.call.arguments": {"n": 1}, "gen_ai.tool.call.result": RESULT}
    found = one(export(span(2, ran), span(3, chat([ASK], REPLY))))
    assert steps(found) == WHOLE


def test_the_result_is_what_the_model_was_given(one):
    found = one(export(*spans()[:2], span(3, TOOL | {"gen_ai.tool.call.result": "raw"}, parent=1), spans()[3]))
    assert steps(found) == WHOLE


def test_an_id_that_a_server_uses_again_is_another_call(one):
    histories = [([ASK], CALL), ([ASK, CALL, TOLD], CALL), ([ASK, CALL, TOLD, CALL, TOLD], REPLY)]
    found = one(export(*(span(number, chat(*each)) for number, each in enumerate(histories, 1))))
    assert steps(found) == [*WHOLE[:3], *WHOLE[1:]]


HOLLOW = {"role": "user", "parts": [{"type": "text"}]}
NO_RESULT = {"role": "tool", "parts": [{"type": "tool_call_response", "id": "c1"}]}


@pytest.mark.parametrize(
    "made",
    [
        [span(1, BARE)],
        [span(1, AGENT)],
        [span(1, chat([HOLLOW], REPLY))],
        [span(1, chat([ASK, CALL, NO_RESULT], REPLY))],
        [span(1, chat([ASK], REPLY) | {"gen_ai.input.messages": json.dumps([ASK])[:30]})],
        [span(1, BARE), span(2, chat([ASK], REPLY))],
        [span(1, TOOL), span(2, chat([ASK], REPLY))],
        [span(1, chat([ASK], REPLY), droppedAttributesCount=3)],
        [span(1, LLM | {"input.value": "__REDACTED__", "output.value": "__REDACTED__"})],
        [span(1, LLM | flat("input", {"role": "user", "content": "Hi"}) | flat("output", {"content": "__REDACTED__"}))],
        [span(1, LLM | flat("input", {"role": "user", "content": "Hi"}) | flat("output", {"role": "assistant"}))],
    ],
    ids=["off", "agent", "shape", "result", "cut", "one-of-two", "tool", "dropped", "hidden", "hidden-text", "role"],
)
def test_missing_content_is_never_a_pass(one, made):
    made[0]["attributes"].append({"key": "gate.expect", "value": value('[{"not_contains": "zebra"}]')})
    scored = score(one(export(*made)))
    assert (scored.passed, scored.is_unchecked) == (None, False)


CONTENT = {"gen_ai.input.messages": [ASK, CALL, TOLD], "gen_ai.output.messages": [REPLY]}
AS_SPAN_EVENT = {"name": DETAILS, "attributes": span(1, CONTENT)["attributes"]}


@pytest.mark.parametrize(
    "records",
    [
        [export(span(1, BARE | CONTENT))],
        [log(DETAILS, 1, BARE | CONTENT), export(span(1, BARE))],
        [export(span(1, BARE)), log("", 1, CONTENT | {"event.name": DETAILS})],
        [export(span(1, BARE, events=[AS_SPAN_EVENT]))],
        [log(DETAILS, 1, BARE | CONTENT)] * 2,
    ],
    ids=["structured", "log", "named-by-attribute", "span-event", "log-alone"],
)
def test_content_may_be_structured_or_in_an_event(one, records):
    found = one(*records)
    assert (steps(found), found.gap, found.trace.usage.input_tokens) == (WHOLE, None, 100)


def test_an_event_for_each_message(one):
    call = {"tool_calls": [{"id": "c1", "function": {"name": "revenue", "arguments": '{"n": 1}'}}]}
    bodies = {
        "user.message": {"content": QUESTION},
        "assistant.message": call,
        "tool.message": {"id": "c1", "content": RESULT},
        "choice": {"message": {"content": answer(True)}},
    }
    logs = [log(f"gen_ai.{name}", 1, {}, second=at, body=value(it)) for at, (name, it) in enumerate(bodies.items())]
    assert steps(one(export(span(1, BARE)), *reversed(logs))) == WHOLE


@pytest.mark.parametrize("written", ["cache_write", "cache_creation"])
def test_old_names(one, written):
    tokens = {"prompt_tokens": 100, "completion_tokens": 5, "cache_read.input_tokens": 60, f"{written}.input_tokens": 9}
    old = {"gen_ai.system": "openai", "gen_ai.prompt.0.content": "Hi", "gen_ai.completion.0.content": "Hello."}
    found = one(export(span(1, old | {f"gen_ai.usage.{key}": count for key, count in tokens.items()})))
    (charge,) = found.trace.usage.charges
    assert (charge.input_tokens, charge.output_tokens, charge.cached_tokens) == (100, 5, 60)
    assert (charge.cache_write_tokens, steps(found)) == (9, [("user", "Hi"), ("say", "Hello.")])


def test_result_is_read_like_response(one):
    told = {"role": "user", "parts": [{"type": "tool_call_response", "id": "c1", "result": json.loads(RESULT)}]}
    assert steps(one(export(span(1, chat([ASK, CALL, told], REPLY))))) == WHOLE


def test_tokens_are_counted_once(one):
    made = spans(**{"gen_ai.usage.input_tokens": 200})
    client = span(9, BARE, parent=4, start=4.1)  # The model's own client is instrumented too, without content.
    found = one(export(*made, client))
    assert (found.trace.usage.input_tokens, found.trace.usage.seconds, found.gap) == (200, 5, None)


def test_spans_are_classified_by_attribute_and_not_by_name(read):
    http = span(1, {"http.request.method": "GET"}, name="chat gpt-4.1")
    assert read(export(http, span(2, {"gen_ai.operation.name": "embeddings"}, trace=2))) == []


def test_openinference_indices_are_numbers(one):
    turns = [{"role": "assistant" if number % 2 else "user", "content": str(number)} for number in range(13)]
    attributes = dict(sorted((LLM | flat("input", *turns) | flat("output", {"content": "13"})).items()))
    assert [said for _, said in steps(one(export(span(1, attributes))))] == list(map(str, range(14)))


@pytest.mark.parametrize("places", [["tool_calls.0"], ["contents.0"], ["tool_calls.0", "contents.0"]])
def test_an_openinference_call_may_be_in_either_place(one, places):
    fields = {"id": "c1", "function.name": "revenue", "function.arguments": '{"n": 1}'}
    call = {f"{place}.tool_call.{key}": it for place in places for key, it in fields.items()} | {"role": "assistant"}
    call |= {"contents.0.message_content.type": "tool_use"} if "contents.0" in places else {}
    heard = [{"role": "user", "content": QUESTION}, call, {"role": "tool", "tool_call_id": "c1", "content": RESULT}]
    said = {"contents.0.message_content.type": "text", "contents.0.message_content.text": answer(True)}
    tool = {"openinference.span.kind": "TOOL", "tool.name": "revenue", "input.value": "1", "output.value": "raw"}
    first, second = flat("input", heard[0]) | flat("output", call), flat("input", *heard) | flat("output", said)
    assert steps(one(export(span(1, LLM | first), span(2, tool), span(3, LLM | second)))) == WHOLE


def test_retrieved_documents_are_a_result(one):
    found = {"openinference.span.kind": "RETRIEVER", "retrieval.documents.0.document.content": RESULT}
    assert steps(one(export(span(1, found), span(2, chat([ASK], REPLY)))))[2:] == WHOLE[2:]


@pytest.mark.parametrize("key", ["gen_ai.conversation.id", "session.id"])
@pytest.mark.parametrize("history", [[], [text("user", "Yes."), text("assistant", "Sure?")]], ids=["kept", "resent"])
def test_traces_of_one_session_are_one_conversation(one, key, history):
    first = span(1, chat([text("user", "Yes.")], text("assistant", "Sure?")), trace=7)
    second = span(60, chat([*history, text("user", "Yes.")], text("assistant", "Done.")), trace=3)
    roots = [span(99, {key: "talk"}, trace=trace) for trace in (3, 7)]
    found = one(export(second), export(first), export(*roots))
    assert (found.id, found.trace.usage.seconds) == ("talk", 1)
    assert [said for _, said in steps(found)] == ["Yes.", "Sure?", "Yes.", "Done."]


def test_what_an_inner_agent_or_an_evaluator_says_is_not_the_answer(one):
    mail = {"role": "assistant", "parts": [{"type": "tool_call", "id": "c1", "name": "send_email"}]}
    inner = [span(7, chat([ASK], mail), parent=3, start=3.1), span(8, chat([ASK], ASK), parent=3, start=3.2)]
    judging = [span(20, {"openinference.span.kind": "EVALUATOR"}), span(21, chat([ASK], CALL), parent=20)]
    found = one(export(*spans(), *inner, *judging))
    assert steps(found) == [*WHOLE[:2], ("call", ""), *WHOLE[2:]]
    assert found.trace.usage.calls == 4


def test_an_agent_that_runs_elsewhere(one):
    remote = {"openinference.span.kind": "AGENT", "input.value": "Hi", "output.value": "Hello."}
    assert steps(one(export(span(1, remote)))) == [("user", "Hi"), ("say", "Hello.")]


def test_a_failed_call_is_an_error_unless_a_retry_made_up_for_it(one):
    failed = span(1, BARE | {"error.type": "timeout"})
    assert one(export(failed)).trace.error == "timeout"
    assert score(one(export(failed, span(2, chat([ASK, CALL, TOLD], REPLY))))).passed


@pytest.mark.parametrize(
    "records",
    [
        [export(*spans(**{"gate.rating": 1}), resource={"gate.variant": "b"})],
        [export(*spans(metadata='{"variant": "b", "thumbs": "down"}'))],
        [
            export(*spans(**{"feature_flag.result.variant": "b"})),
            log(
                "gen_ai.evaluation.result",
                1,
                {"gen_ai.evaluation.name": "user_feedback", "gen_ai.evaluation.score.value": 0.0},
            ),
        ],
        [
            export(
                *spans(
                    variant="b", **{"annotations.0.annotation.name": "rating", "annotations.0.annotation.label": "bad"}
                )
            )
        ],
    ],
)
def test_labels(one, records):
    found = one(*records)
    assert (found.variant, found.rating) == ("b", 1)
