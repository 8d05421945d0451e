"""What can be said of a run that will get no more trials: a shard's, or one that was stopped."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace

from gate.core.run import Level, Status, Tally
from gate.verdict.case import unjudged
from gate.verdict.decide import Decision, family_result, missing_first_trials
from gate.verdict.effort import efforts
from gate.verdict.evidence import TRIES, Evidence, Policy, Purpose, Ruling, TrialPurpose, TrialRequest, completed
from gate.verdict.family import FamilyRuling

DecidingStep = Callable[[Collection[Evidence], Policy], Decision | list[TrialRequest]]


def first_trials_of(own: Collection[str]) -> DecidingStep:
    """A shard's deciding step. It runs the first trials of its own cases, as many as the whole run would."""

    def step(cases: Collection[Evidence], policy: Policy) -> Decision | list[TrialRequest]:
        mine = [case for case in cases if case.id in own]
        return missing_first_trials(mine, efforts(cases, policy), policy) or Decision({}, ())

    return step


def so_far(
    step: DecidingStep, evidence: Mapping[str, Evidence], policy: Policy, scored: Collection[str] = ()
) -> Decision:
    """Only a failure that needs no more trials to be confirmed blocks.

    `scored` are a release's golden cases, which block only as a whole.
    """
    decision, lacking = _without_more_trials(step, dict(evidence), policy)
    # A family is judged by all of its cases together, so one that lacks trials leaves them all open.
    open_rows = {_row(evidence[id]) for id, purposes in lacking.items() if Purpose.FAMILY in purposes}
    rulings: dict[str, Ruling] = {}
    unsettled: set[str] = set()
    for id, case in evidence.items():
        ruling, purposes = (decision.aside if case.is_aside else decision.rulings)[id], lacking.get(id, set())
        is_open = _row(case) in open_rows or id in scored or any(isinstance(purpose, Purpose) for purpose in purposes)
        if is_open and not (case.critical and ruling.blocks and case.here.failures):
            unsettled.add(id)
            ruling = _unsettled(case, ruling)
        rulings[id] = replace(ruling, culprit=None) if purposes or is_open else ruling
    rows: dict[tuple[str, Level, bool], list[Evidence]] = defaultdict(list)
    for case in evidence.values():
        rows[_row(case)].append(case)
    effort, families = efforts(evidence.values(), policy), []
    for family in decision.families:
        members = rows[family.name, family.level, False]
        if any(case.id in unsettled or _is_short(case, effort[case.id].first_trials) for case in members):
            family = family_result(members, rulings, FamilyRuling({}, undecided=True))
            family = family.model_copy(update={"note": "it was not finished"})
        families.append(family)
    return Decision.of(evidence.values(), rulings, families)


def _without_more_trials(
    step: DecidingStep, evidence: dict[str, Evidence], policy: Policy
) -> tuple[Decision, dict[str, set[TrialPurpose]]]:
    """The decision if every trial that is still wanted were to error, and what each case wanted."""
    lacking: dict[str, set[TrialPurpose]] = defaultdict(set)
    while isinstance(answer := step(evidence.values(), policy), list):
        for request in answer:
            lacking[request.case].add(request.purpose)
            evidence[request.case] = _denied(evidence[request.case], request)
    return answer, lacking


def _denied(case: Evidence, request: TrialRequest) -> Evidence:
    tally = case.tally(request.purpose)
    return case.adding(request.purpose, Tally(errored=request.trials + TRIES + completed(tally)))


def _unsettled(case: Evidence, ruling: Ruling) -> Ruling:
    if ruling.status is Status.ACCEPTED:
        return ruling
    if case.here.failures or case.tally(Purpose.FAMILY).failures:
        return Ruling(Status.FLAKY, note="it failed, and has not had the trials that would settle it")
    return Ruling(Status.PASSED if case.here.passed else unjudged(case.here))


def _is_short(case: Evidence, wanted: int) -> bool:
    screen = case.tally(Purpose.SCREEN)
    return completed(screen) + screen.errored < wanted


def _row(case: Evidence) -> tuple[str, Level, bool]:
    return case.family, case.level, case.is_aside
