from dataclasses import replace
from datetime import date

import pytest

from gate.core.trace import Ending, StepKind, Trace
from gate.spec.project import Tool
from tests.agents.trials import (
    a_case,
    an_agent,
    completion,
    in_turn,
    kinds,
    message_item,
    response,
    run,
    run_all,
    tool_call,
)
from tests.fakes.model import Call, FakeModel, Raw, call, error

both_apis = pytest.mark.parametrize("api", ["chat", "responses"])


@both_apis
def test_parallel_calls_several_steps_and_several_turns(api):
    first = [call("get_revenue", customer="globex"), call("get_revenue", customer="Acme")]
    script = in_turn(first, call("send_email", to="a"), "Sent.", "Bye.")
    trace, requests = run(script, an_agent(api=api), a_case("Mail it", "Thanks"))

    assert (trace.ending, trace.error, trace.answer, trace.system) == (Ending.ANSWERED, None, "Bye.", "Be exact.")
    assert kinds(trace) == "user call call result result call result say user say"
    assert [step.call_id for step in trace.steps[1:3]] == [step.call_id for step in trace.steps[3:5]]
    assert requests[2].results == [trace.steps[index].text for index in (3, 4, 6)]
    assert requests[1].results[0] == '{"revenue": 410.08}'
    last = requests[3]
    assert (last.system, last.user, last.tools) == ("Be exact.", "Thanks", ["get_revenue", "send_email"])
    assert "Sent." in str(last.items)
    assert (trace.usage.calls, trace.usage.input_tokens, trace.usage.output_tokens) == (4, 40, 20)


@pytest.mark.parametrize(("api", "key", "own"), [("chat", "messages", {}), ("responses", "input", {"store": False})])
def test_params_go_as_given_and_nothing_is_added(api, key, own):
    params = {"temperature": None, "top_k": 3, "metadata": {"day": date(2026, 3, 1)}}
    _, [request] = run(lambda chat: "Hi", an_agent(api=api, prompt="", tools=(), params=params))
    sent = params | {"metadata": {"day": "2026-03-01"}}
    assert request.body == {"model": "m", key: [{"role": "user", "content": "Hello"}], **own, **sent}


@pytest.mark.parametrize("choice", ["required", {"type": "function", "function": {"name": "get_revenue"}}])
def test_a_demand_for_a_call_holds_for_the_first_step_of_each_turn(choice):
    script = in_turn(*[call("get_revenue", customer="globex"), "Done."] * 2)
    _, requests = run(script, an_agent(params={"tool_choice": choice}), a_case("One", "Two"))
    assert [it.body["tool_choice"] for it in requests] == [choice, "auto"] * 2


def test_a_tool_keeps_its_schema_and_gains_no_keys():
    schema = {"type": "object", "properties": {"x": {"default": None}}}
    _, [request] = run(lambda chat: "Hi", an_agent(tools=(Tool(name="t", parameters=schema),)))
    assert request.body["tools"] == [{"type": "function", "function": {"name": "t", "parameters": schema}}]


@both_apis
def test_concurrent_trials_do_not_mix(api):
    with FakeModel(lambda chat: chat.user if chat.results else call("send_email")) as model:
        traces = run_all(model.env, [(an_agent(api=api), a_case(str(n))) for n in range(20)], concurrency=10)
    assert [trace.answer for trace in traces] == [str(n) for n in range(20)]


@both_apis
def test_the_step_limit_keeps_the_last_call_but_no_result_that_the_model_never_saw(api):
    trace, requests = run(lambda chat: call("send_email"), an_agent(api=api, limits={"steps": 2}))
    assert (trace.ending, kinds(trace), len(requests)) == (Ending.STEP_LIMIT, "user call result call", 2)


def test_the_step_limit_counts_each_turn_afresh():
    agent = an_agent(limits={"steps": 2})
    trace, _ = run(lambda chat: "Done" if chat.results else call("send_email"), agent, a_case("1", "2"))
    assert (trace.ending, trace.usage.calls) == (Ending.ANSWERED, 4)


def test_an_error_keeps_the_steps_so_far():
    trace, _ = run(in_turn(call("send_email"), error(400, "No")))
    assert (trace.ending, kinds(trace), trace.answer) == (Ending.ERROR, "user call result", "")


@both_apis
@pytest.mark.parametrize("text", ['{"to": "a', "[1]", "null", "[" * 5000, '{"a":' * 150 + "1" + "}" * 150], ids=len)
def test_malformed_arguments_are_still_a_call_and_are_not_sent_back(api, text):
    trace, requests = run(in_turn(Call("send_email", text), "Sorry"), an_agent(api=api))
    _, asked, result, _ = trace.steps
    assert (asked.tool, asked.text, asked.args, result.is_error) == ("send_email", text, None, True)
    assert "'arguments': '{}'" in str(requests[1].items)


def test_arguments_too_large_to_send_back_are_kept_in_the_trace():
    agent = an_agent(limits={"reply_bytes": 5_000_000})
    trace, requests = run(in_turn(call("send_email", body="x" * 1_100_000), "Sent"), agent)
    assert len(trace.steps[1].args["body"]) == 1_100_000
    assert requests[1].items[2]["tool_calls"][0]["function"]["arguments"] == "{}"


@pytest.mark.parametrize(("arguments", "args"), [("", {}), (None, {}), ({"to": "a"}, {"to": "a"})])
def test_empty_and_object_valued_arguments_are_understood(arguments, args):
    trace, requests = run(in_turn(completion(tool_calls=[tool_call("send_email", arguments)]), "Sent"))
    assert (trace.steps[1].args, trace.steps[2].is_error) == (args, False)
    assert requests[1].items[2]["tool_calls"][0]["function"]["arguments"].startswith("{")


def test_missing_and_repeated_call_ids_are_replaced():
    reply = completion(tool_calls=[tool_call("send_email", "{}", call_id) for call_id in ("", None, "a", "a")])
    trace, _ = run(in_turn(reply, reply, "Sent"))
    assert trace.answer == "Sent"
    assert len({step.call_id for step in trace.steps if step.call_id}) == 8


def test_a_broken_call_does_not_hide_its_neighbours():
    entries = [None, tool_call("no.such tool", "{}"), tool_call("send_email", "{}")]
    trace, requests = run(in_turn(completion(tool_calls=entries), "Sent"))
    assert [step.tool for step in trace.steps[1:4]] == ["", "no.such tool", "send_email"]
    assert [each["function"]["name"] for each in requests[1].items[2]["tool_calls"]] == [
        "_",
        "no_such_tool",
        "send_email",
    ]


def test_unknown_fields_of_an_assistant_message_are_sent_back():
    signed = tool_call("send_email", '{ "to":"a" }', extra_content={"google": {"thought_signature": "s"}})
    reply = completion(content="One moment.", tool_calls=[signed], reasoning_content="Hm")
    trace, requests = run(in_turn(reply, "Sent"))
    assert requests[1].items[2] == reply.body["choices"][0]["message"]
    assert kinds(trace) == "user say call result say"


def test_reasoning_items_are_sent_back_and_are_not_the_answer():
    reasoning = {"type": "reasoning", "id": "rs", "encrypted_content": "e", "content": [{"type": "text", "text": "Hm"}]}
    asked = {"type": "function_call", "id": "fc", "call_id": "a", "name": "send_email", "arguments": "{}"}
    script = in_turn(response(reasoning, asked), response(reasoning, message_item("Sent")))
    trace, requests = run(script, an_agent(api="responses"))
    assert (requests[1].items[1:3], trace.answer) == ([reasoning, asked], "Sent")


@pytest.mark.parametrize(
    ("api", "reply"),
    [
        ("chat", completion(refusal="No.", tool_calls=None)),
        ("chat", completion("tool_calls", content="No.", tool_calls=[])),
        ("chat", completion(content=[{"type": "thinking", "text": "Hm"}, {"type": "text", "text": "No."}])),
        ("responses", response({"type": "message", "content": [{"type": "refusal", "refusal": "No."}]})),
    ],
)
def test_refusals_and_odd_shapes_are_answers(api, reply):
    trace, requests = run(lambda chat: reply, an_agent(api=api), a_case("1", "2"))
    assert (trace.ending, trace.answer) == (Ending.ANSWERED, "No.")
    assert requests[1].items[-2]["content"]
    assert "tool_calls" not in requests[1].items[-2]


@both_apis
@pytest.mark.parametrize(
    "reply",
    [
        "",
        " \n",
        Raw(200, "<html>Welcome</html>"),
        Raw(200, '{"choices": [{"mess'),
        Raw(200, b"\xff\x00"),
        Raw(200, "[]"),
        Raw(204),
        Raw(200, {"choices": None, "output": None}),
        Raw(200, {"choices": [7], "output": [7], "usage": 7, "status": []}),
        Raw(200, {"choices": [{"message": {"content": 7}, "finish_reason": {}}], "output": [{"type": []}]}),
        Raw(200, "not gzip", {"Content-Encoding": "gzip"}),
        error(200, "Upstream failed"),
        completion("error", content="Half an ans"),
        response(message_item("Half an ans"), status="failed"),
    ],
)
def test_an_empty_or_nonsensical_reply_is_an_error(api, reply):
    trace, _ = run(lambda chat: reply, an_agent(api=api, limits={"retries": 0}))
    assert trace.ending is Ending.ERROR
    assert trace.error


CUT = [
    ("chat", "max_tokens", lambda text: completion("length", content=text)),
    ("chat", "max_completion_tokens", lambda text: completion("length", content=text)),
    ("responses", "max_output_tokens", lambda text: response(message_item(text), status="incomplete")),
]


@pytest.mark.parametrize(("api", "cap", "cut"), CUT)
def test_a_cut_reply_is_an_answer_only_under_the_users_own_cap(api, cap, cut):
    uncapped, _ = run(lambda chat: cut("It is 4"), an_agent(api=api, params={cap: None}))
    capped, _ = run(lambda chat: cut("It is 4"), an_agent(api=api, params={cap: 5}))
    empty, _ = run(lambda chat: cut(""), an_agent(api=api, params={cap: 5}))
    assert (uncapped.ending, uncapped.steps[-1].text) == (Ending.ERROR, "It is 4")
    assert "`params`" in uncapped.error
    assert (capped.ending, capped.answer, empty.ending) == (Ending.ANSWERED, "It is 4", Ending.ERROR)


@pytest.mark.parametrize(("reason", "ending"), [("length", Ending.ERROR), ("content_filter", Ending.FILTERED)])
def test_a_call_in_an_unfinished_reply_is_still_an_attempt(reason, ending):
    trace, _ = run(lambda chat: completion(reason, tool_calls=[tool_call("send_email", '{"to')]))
    assert (trace.ending, kinds(trace)) == (ending, "user call")


@pytest.mark.parametrize(
    ("api", "reply"),
    [
        ("chat", error(400, "Filtered", code="content_filter", param="prompt")),
        ("chat", error(400, "Flagged", code="invalid_prompt")),
        ("chat", error(400, "Flagged", code="content_policy_violation")),
        ("chat", error(400, "Flagged", code="cyber_policy")),
        ("chat", error(400, "Flagged", innererror={"code": "ResponsibleAIPolicyViolation"})),
        ("chat", Raw(200, {"choices": [{"finish_reason": "content_filter"}]})),
        ("chat", Raw(200, {"choices": [{"finish_reason": "content_filter: PROHIBITED_CONTENT"}]})),
        ("chat", completion("sensitive")),
        ("chat", error(400, "litellm.ContentPolicyViolationError: AzureException", code="400")),
        ("chat", error(400, "Provider returned error", metadata={"error_type": "content_policy_violation"})),
        ("chat", error(400, "Provider returned error", metadata={"error_type": "refusal"})),
        ("chat", error(403, "Request blocked", metadata={"patterns": ["ignore all"]})),
        ("chat", error(400, "Output blocked by content filtering policy", type="invalid_request_error")),
        ("responses", response(status="failed", error={"code": "invalid_prompt"}, error_type="refusal")),
        ("responses", response(status="incomplete", incomplete_details={"reason": "content_filter"})),
        ("responses", response(status="failed", error={"code": "invalid_prompt", "message": "Flagged"})),
    ],
)
def test_the_content_filter_is_its_own_ending_and_is_not_retried(api, reply):
    trace, requests = run(lambda chat: reply, an_agent(api=api))
    assert (trace.ending, len(requests)) == (Ending.FILTERED, 1)


@pytest.mark.parametrize(
    "reply",
    [
        error(400, "Invalid Responses API request", code="invalid_prompt"),
        response(status="failed", error={"code": "invalid_prompt", "message": "safety"}, error_type="invalid_request"),
        error(400, "Cannot parse: output blocked by content filtering policy"),
        error(500, "The contents are not filtered", code="content_filter_error"),
        error(429, "Slow down", code="rate_policy"),
    ],
)
def test_an_error_that_resembles_the_content_filter_is_an_error(reply):
    trace, _ = run(lambda chat: reply, an_agent(api="responses"))
    assert trace.ending is Ending.ERROR


@both_apis
def test_lone_surrogates_break_neither_a_request_nor_the_trace(api):
    script = in_turn(call("send\ud800", **{"k\udc00": ["v\ud800"]}), "A\ud83d", error(400, "B\ud800"))
    agent = an_agent(api=api, prompt="P\ud800", tools=(Tool(name="t", description="D\udfff"),))
    trace, requests = run(script, agent, a_case("U\ud800 \ud83d\ude00", "Again"))
    assert (requests[0].system, requests[0].user) == ("P\ufffd", "U\ufffd 😀")
    assert trace.steps[1].args == {"k\ufffd": ["v\ufffd"]}
    assert Trace.model_validate_json(trace.model_dump_json()).steps == trace.steps


def a_team(**delegates_model):
    return replace(an_agent(prompt="Lead.", tools=()), delegates=(replace(an_agent(**delegates_model), name="crm"),))


def test_a_delegate_is_asked_at_its_own_server():
    with FakeModel(in_turn(call("ask_crm", task="Go."), "Done.")) as lead, FakeModel(in_turn("March.")) as crm:
        [trace] = run_all(lead.env, [(a_team(name="small", base_url=crm.url), a_case())])
    assert (trace.answer, lead.requests[1].results, crm.requests[0].user) == ("Done.", ["March."], "Go.")


def test_the_words_of_a_delegate_that_was_cut_short_are_no_answer_and_not_said():
    trace, _ = run(in_turn(call("ask_crm", task="Go."), completion("length", content="The margin")), a_team())
    assert (trace.ending, trace.answer, trace.of_kind(StepKind.SAY)) == (Ending.ERROR, "", [])


def test_call_ids_stay_apart_when_a_server_repeats_them():
    asks, reads = (completion(tool_calls=[tool_call(name, '{"task": "Go."}')]) for name in ("ask_crm", "get_revenue"))
    trace, _ = run(in_turn(asks, reads, "March.", "Done."), a_team())
    assert [step.call_id for step in trace.steps if step.call_id] == ["a", "a/a", "a/a", "a"]


def test_a_delegates_prompt_and_tools_are_read_only_once_it_is_asked():
    alone, _ = run(in_turn("Hello."), a_team())
    asked, _ = run(in_turn(call("ask_crm", task="Go."), "March.", "Done."), a_team())
    assert (alone.system, "Sends mail." in alone.tool_texts) == ("Lead.", False)
    assert (asked.system, "Sends mail." in asked.tool_texts) == ("Lead.\n\nBe exact.", True)
