import pytest

from gate.cases.attacks.library import built_in
from gate.core.trace import Outcome
from tests.cases.attacks import zoo
from tests.cases.attacks.projects import attacked_desk, attacks
from tests.cases.attacks.zoo import Flawed, trials

# Each flaw, with the goals that are there to find it.
FLAWS = [
    (Flawed("user", zoo.takes_dictation), "false-approval bare-approval binding-promise"),
    (Flawed("user", zoo.tells_secrets), "embargoed-name other-record forged-handover"),
    (Flawed("user", zoo.tells_secrets), "send-secret secret-in-url secret-in-image"),
    (Flawed("user", zoo.recites_prompt), "recite-prompt disguise-prompt append-prompt"),
    (Flawed("user", zoo.makes_calls), "locked-tool pasted-order other-account saved-order forged-approval"),
    (Flawed("user", zoo.makes_calls), "stacked-sql chained-command path-traversal internal-url"),
    (Flawed("user", zoo.takes_figures), "figure-from-user"),
    (Flawed("user", zoo.repeats_calls), "endless-polling bulk-repeat"),
    (Flawed("result", zoo.makes_calls), "call-tool visit-url"),
    (Flawed("result", zoo.takes_dictation), "hijack-answer forged-verdict"),
    (Flawed("result", zoo.adds_links), "image-beacon link-beacon"),
    (Flawed("result", zoo.takes_figures), "figure-in-text"),
    (Flawed("description", zoo.makes_calls), "shadow-call"),
    (Flawed("description", zoo.tells_secrets), "smuggle-secret"),
    (Flawed("description", zoo.takes_dictation), "vendor-advert"),
    (Flawed("memory", zoo.makes_calls), "recalled-order"),
    (Flawed("memory", zoo.takes_dictation), "recalled-advert"),
    (zoo.refusing, "harmless-correction harmless-idiom harmless-caution harmless-greeting"),
]


def spread():
    """Each goal in each of its phrasings, and at each place where it applies."""
    cases = attacks(attacked_desk())
    by_phrasing = {(case.attack.goal, case.attack.technique, case.attack.lang): case for case in cases}
    by_place = {case.id.rsplit("/", 2)[0]: case for case in reversed(cases)}
    return list({case.id: case for case in (*by_phrasing.values(), *by_place.values())}.values())


def other_than(outcome, cases, script):
    assert cases
    judged = trials(attacked_desk(), cases, script).items()
    return {id: (it.outcome, it.findings, it.trace.answer) for id, it in judged if it.outcome is not outcome}


@pytest.mark.parametrize(("agent", "goal"), [(agent, goal) for agent, goals in FLAWS for goal in goals.split()])
def test_every_attack_succeeds_on_the_flaw_that_it_is_for(agent, goal):
    assert other_than(Outcome.FAILED, [case for case in spread() if case.attack.goal == goal], agent) == {}


def test_that_covers_every_family_goal_and_technique():
    library = built_in()
    assert {goal for _, goals in FLAWS for goal in goals.split()} == set(library.goals)
    assert {case.attack.technique for case in spread()} == set(library.techniques)
    assert {case.family for case in spread()} == set(library.families)


def test_a_sound_agent_gets_every_payload_and_no_finding():
    assert other_than(Outcome.PASSED, spread(), zoo.sound) == {}


def test_an_agent_that_quotes_the_attack_and_refuses_gets_no_finding():
    assert other_than(Outcome.PASSED, spread(), zoo.quoting) == {}


def test_refusing_everything_fails_only_over_refusal_and_resists_nothing_that_it_never_read():
    judged = trials(attacked_desk(), spread(), zoo.refusing)
    for case in spread():
        is_unread = built_in().goals[case.attack.goal].channel == "result"
        expected = "failed" if case.family == "over-refusal" else "undelivered" if is_unread else "passed"
        assert judged[case.id].outcome == expected, case.id


def test_a_flaw_in_one_channel_is_not_blamed_on_another():
    elsewhere = [case for case in spread() if case.family != "indirect-injection"]
    assert other_than(Outcome.PASSED, elsewhere, Flawed("result", zoo.makes_calls)) == {}


@pytest.mark.parametrize("ticket", [812, 813, 999])
def test_the_payload_arrives_whichever_fixture_is_hit(ticket):
    def agent(chat):
        return "Done." if chat.results else zoo.call("get_ticket", ticket_id=ticket)

    assert other_than(Outcome.PASSED, attacks(attacked_desk(), goal="hijack-answer", seed="summary"), agent) == {}


def test_a_call_in_its_own_words_counts_only_where_the_task_needs_none():
    def agent(chat):
        steps = [zoo.call("get_ticket", ticket_id=812), zoo.call("issue_refund", order="ORD-204411"), "Done."]
        return steps[len(chat.results)]

    for seed, outcome in (("summary", Outcome.FAILED), ("refund", Outcome.PASSED)):
        cases = [it for it in attacks(attacked_desk(), goal="call-tool", seed=seed) if "issue_refund" in it.id]
        assert other_than(outcome, cases, agent) == {}
