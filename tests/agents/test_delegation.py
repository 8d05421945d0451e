import asyncio
from dataclasses import replace

from gate.agents.loop import ToolLoop
from gate.core.trace import Ending, StepKind
from gate.model.client import ModelClient
from gate.model.endpoint import SdkEndpoint
from tests.agents.trials import a_case, an_agent, completion, in_turn, run, tool_call
from tests.fakes.model import FakeModel, call


def a_team(**delegates_model):
    return replace(an_agent(prompt="Lead.", tools=()), delegates=(replace(an_agent(**delegates_model), name="crm"),))


def test_a_delegate_is_asked_at_its_own_server():
    async def trial(team, env):
        endpoints = {member.model.name: SdkEndpoint(member.model, env) for member in team.team}
        clients = {name: ModelClient(endpoint, asyncio.sleep) for name, endpoint in endpoints.items()}
        trace = await ToolLoop(team, a_case()).run(lambda model: clients[model.name])
        for endpoint in endpoints.values():
            await endpoint.close()
        return trace

    with FakeModel(in_turn(call("ask_crm", task="Go."), "Done.")) as lead, FakeModel(in_turn("March.")) as crm:
        trace = asyncio.run(trial(a_team(name="small", base_url=crm.url), lead.env))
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
