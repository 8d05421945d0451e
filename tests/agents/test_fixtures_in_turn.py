from dataclasses import replace

from gate.agents.toolbox import Toolbox
from gate.model.formats.reply import CallReader
from gate.spec.project import Tool
from gate.spec.suite_format import Fixture, Fixtures
from tests.agents.proxy import programs
from tests.agents.trials import a_case, after_history, an_agent, in_turn, run_all
from tests.fakes.model import FakeModel, call

AGENT = an_agent(tools=tuple(Tool(name=name) for name in ("get_revenue", "cancel", "restore")))


def fixture(result, after=None, path="", **args):
    return Fixture(tool="get_revenue", args=args or None, result=result, after=after).written_at(path, ())


def results(case, *calls):
    """Each call is another tool's name, or the arguments of a look-up. Gives the results of the look-ups."""
    toolbox, reader = Toolbox(case), CallReader()
    asked = [{"name": it} if isinstance(it, str) else {"name": "get_revenue", "arguments": it} for it in calls]
    steps = [toolbox.replay(reader.read(None, function), AGENT) for function in asked]
    return [step.miss or step.text for step in steps if step.tool == "get_revenue"]


def test_fixtures_for_one_call_are_served_in_turn_and_the_last_repeats():
    own = (fixture("a1", id="A"), fixture("b1", id="B"), fixture("a2", id=" a"), fixture("b2", id="B"))
    a, b = {"id": "A"}, {"id": "B"}
    assert results(a_case(fixtures=own), a, b, a | {"more": 1}, a, b) == ["a1", "b1", "a2", "a2", "b2"]


def test_only_those_of_one_list_with_the_same_arguments_take_turns():
    assert results(a_case(fixtures=(fixture("own"),), suite_fixtures=(fixture("shared"),)), {}, {}) == ["own"] * 2
    files = (fixture("first", path="a.yml"), fixture("second", path="b.yml"))
    assert results(a_case(suite_fixtures=files), {}, {}) == ["first"] * 2
    both = {"a": 1, "b": 2}
    assert results(a_case(fixtures=(fixture("a", a=1), fixture("b", b=2))), both, both) == ["a"] * 2


def test_after_waits_for_its_tool_and_then_beats_even_a_more_specific_fixture():
    own = (
        fixture("closing", "cancel"),
        fixture("closed", "cancel"),
        fixture("open", id="A"),
        fixture("back", "restore"),
    )
    a = {"id": "A"}
    served = results(a_case(fixtures=own), a, a, "cancel", a, a, "restore", a, "cancel", a)
    assert served == ["open", "open", "closing", "closed", "back", "closed"]


def test_until_then_the_suite_answers_or_the_miss_says_what_it_waits_for():
    own = (fixture("closed", "cancel"),)
    assert results(a_case(fixtures=own, suite_fixtures=(fixture("open"),)), {}, "cancel", {}) == ["open", "closed"]
    assert results(a_case(fixtures=own), {}) == [
        "the fixture for this call applies only after cancel, which had not been called"
    ]


def test_a_call_in_the_history_counts_for_after_and_uses_up_no_turn():
    own = (fixture("first"), fixture("again", "get_revenue"))
    assert results(a_case(fixtures=own), {}, {}) == ["first", "again"]
    assert results(after_history(fixtures=own), {}) == ["again"]
    assert results(after_history(fixtures=(fixture("one"), fixture("two"))), {}) == ["one"]


def test_each_trial_starts_afresh():
    case = a_case(fixtures=(fixture("pending"), fixture("ready")))
    with FakeModel(lambda chat: " ".join(chat.results) if chat.results[1:] else call("get_revenue")) as model:
        traces = run_all(model.env, [(AGENT, case)] * 3, concurrency=2)
    assert [trace.answer for trace in traces] == ["pending ready"] * 3


def test_a_call_that_goes_back_to_the_program_counts_for_after():
    async def program(sdks, _):
        talk = sdks.talk("chat", tools=["get_revenue", "cancel"])
        await talk.say("Hello")
        return await talk.give("Cancelled")

    case = a_case(fixtures=(fixture("open"), fixture("closed", "cancel")))
    script = in_turn(call("get_revenue"), call("cancel"), call("get_revenue"), "Done")
    _, requests = programs.run(script, program, programs.a_program(pass_through=["cancel"]), case)
    assert requests[-1].results == ["open", "Cancelled", "closed"]


def test_a_tool_that_asks_for_its_own_result_is_not_yet_after_itself():
    toolbox = Toolbox(a_case(fixtures=(fixture("first"), fixture("again", "get_revenue"))))
    toolbox.note(asked := CallReader().read(None, {"name": "get_revenue"}))
    assert [toolbox.replay(asked, AGENT).text for _ in range(2)] == ["first", "again"]


def test_a_copy_with_another_result_keeps_its_turn_and_its_condition():
    own = (fixture("a", "cancel", "x.yml"), fixture("b", "cancel", "x.yml"), fixture("c", "cancel", "y.yml"))
    case = a_case(suite_fixtures=(fixture("open"),))
    case = replace(case, fixtures=tuple(each.answering(result=each.result.upper()) for each in own))
    assert results(case, {}, "cancel", {}, {}, {}) == ["open", "A", "B", "B"]


def test_a_fingerprint_changes_with_what_is_served():
    def of(*fixtures):
        return Fixtures(fixtures).fingerprint

    assert of(fixture("a")) != of(fixture("a", "cancel"))
    assert of(fixture("a"), fixture("b")) != of(fixture("a"), fixture("b", path="other.yml"))
    assert of(fixture("a"), fixture("b", id=1)) == of(fixture("a"), fixture("b", path="other.yml", id=1))
    assert "after" not in fixture("a").model_dump()
