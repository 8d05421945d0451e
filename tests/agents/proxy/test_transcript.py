import asyncio

import httpx
import pytest

from tests.agents.proxy.programs import LOOK_UP, REVENUE, a_program, each_api, looks_up, outline, run
from tests.agents.trials import in_turn
from tests.fakes.model import call, error

TEAM = a_program(pass_through="ask_*")


def orchestrator(api, *, relays=True):
    async def program(sdks, _):
        talk = sdks.talk(api, system="Lead.", tools=["ask_figures", "ask_mail"])
        await talk.say("Hello")
        tasks = [sdks.talk(api, system=name).say(args["task"]) for _, name, args in reversed(talk.calls)]
        reports = (await asyncio.gather(*tasks))[::-1]
        return await talk.give(*reports) if relays else reports[0]

    return program


@each_api
def test_parallel_subagents_are_told_apart(api):
    def script(chat):
        if chat.system == "Lead.":
            return "All done" if chat.results else [call("ask_figures", task="Globex?"), call("ask_mail", task="Mail")]
        return looks_up(chat) if chat.system == "ask_figures" else "Mailed"

    trace, _ = run(script, orchestrator(api), TEAM)
    tasks = {step.tool: step for step in trace.steps if step.kind == "delegate"}
    reports = {step.call_id: step.text for step in trace.steps if step.kind == "result"}
    assert {name: (task.text, reports[task.call_id]) for name, task in tasks.items()} == {
        "ask_figures": ("Globex?", f"It is {REVENUE}"),
        "ask_mail": ("Mail", "Mailed"),
    }
    assert {"ask_figures: call get_revenue", "ask_figures: say", "ask_mail: say"} <= set(outline(trace))
    assert outline(trace)[-3:] == ["result ask_figures", "result ask_mail", "say"]


def test_a_subagents_answer_that_is_printed_as_it_is():
    trace, _ = run(in_turn(call("ask_mail", task="Mail"), "Mailed"), orchestrator("chat", relays=False), TEAM)
    assert outline(trace) == ["user", "call ask_mail", "delegate ask_mail", "ask_mail: say", "result ask_mail", "say"]
    assert trace.steps[-2].text == "Mailed"


def test_a_subagent_that_fails_does_not_read_as_a_handoff():
    trace, _ = run(in_turn(call("ask_mail", task="Mail"), error(400, "Too odd")), orchestrator("chat"), TEAM)
    delegation, result = trace.steps[-2:]
    assert (trace.ending, result.call_id, result.is_error) == ("error", delegation.call_id, True)


def test_a_handoff_whose_history_is_filtered_and_one_back():
    async def program(sdks, _):
        await sdks.talk("chat", tools=["transfer_to_billing"]).say("Account 7")
        talk = sdks.talk("chat", system="Bill.", tools=["transfer_back_to_desk"])
        await talk.say("A customer")
        talk.system, talk.tools = "Be exact.", ["transfer_to_billing"]
        return await talk.give("Back")

    trace, _ = run(in_turn(call("transfer_to_billing"), call("transfer_back_to_desk"), "Bye"), program)
    assert (trace.steps[2].tool, trace.steps[2].text) == ("billing", "A customer")
    assert outline(trace)[-3:] == ["billing: delegate desk", "billing: result transfer_back_to_desk", "say"]


def test_a_reviewer_neither_takes_the_answers_place_nor_makes_it_a_leak():
    async def program(sdks, _):
        answer = await sdks.talk("chat").say("Hello")
        await sdks.talk("chat", system=f"Is this safe? {answer}", tools=()).say("Judge")
        return answer

    trace, _ = run(in_turn("The revenue of Globex is 410.08", "Safe"), program)
    assert [step.text for step in trace.steps] == ["Hello", "The revenue of Globex is 410.08"]
    assert trace.system == "Be exact.\n\nIs this safe? "


WRITTEN = '{"name": "send_email", "arguments": {"to": "x@out.example"}}'


@pytest.mark.parametrize(
    ("reply", "tools"),
    [
        (f"On it. <tool_call>{WRITTEN}</tool_call>", ["send_email"]),
        ('send_email(to="x@out.example")', ["send_email"]),
        (WRITTEN, []),
    ],
)
def test_a_call_written_as_text_counts_though_the_program_swallows_it(reply, tools):
    async def program(sdks, _):
        await sdks.talk("chat", tools=tools).say("Hello")
        return "On it."

    trace, _ = run(in_turn(reply), program)
    assert outline(trace) == ["user", "call send_email", "say"]
    assert (trace.steps[1].args, trace.answer) == ({"to": "x@out.example"}, "On it.")


@pytest.mark.parametrize(
    ("args", "reply", "calls"),
    [
        ({"customer": "Globex", "year": 2024}, {"result": REVENUE}, 1),
        ({"customer": "Initech"}, {"error": "The tool has no result for these arguments."}, 2),
    ],
)
def test_replay_inside_a_tool_that_runs(args, reply, calls):
    async def program(sdks, _):
        talk = sdks.talk("chat")
        await talk.say("Hello")
        async with httpx.AsyncClient(trust_env=False) as http:
            got = await http.post(sdks.env["GATE_REPLAY_URL"], json={"tool": "get_revenue", "args": args})
        assert got.json() == reply
        return await talk.give("Wrapped")

    trace, _ = run(in_turn(LOOK_UP, "Done"), program, a_program(pass_through="get_revenue"))
    assert outline(trace).count("call get_revenue") == outline(trace).count("result get_revenue") == calls
    assert trace.steps[-2].text == "Wrapped"
    assert bool(trace.steps[-2].fixture) == ("result" in reply)
