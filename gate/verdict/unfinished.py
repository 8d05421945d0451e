"""What can be said of a run that will get no more trials: a shard's, or one that was stopped."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace

from gate.core.run import Level, Status, Tally
from gate.verdict.case import unjudged
from gate.verdict.decide import Decision, decide, family_result
from gate.verdict.evidence import Evidence, Policy, Purpose, Ruling, TrialPurpose, TrialRequest
from gate.verdict.family import FamilyRuling

_FAMILY_ROUNDS = {Purpose.FAMILY, Purpose.FAMILY_BASE}

DecidingStep = Callable[[Collection[Evidence], Policy], Decision | list[TrialRequest]]


def first_trials_of(own: Collection[str]) -> DecidingStep:
    """A shard's deciding step: the usual one, shown only those of its own cases that have yet to be judged."""
    return lambda cases, policy: decide(
        [case for case in cases if case.id in own and not case.tally(Purpose.SCREEN).judged], policy
    )


def so_far(
    step: DecidingStep, evidence: Mapping[str, Evidence], policy: Policy, scored: Collection[str] = ()
) -> Decision:
    """Only a failure that needs no more trials to be confirmed blocks.

    `scored` are a release's golden cases, which block only as a whole.
    """
    decision, lacking = _without_more_trials(step, dict(evidence), policy)
    # A family is judged by all of its cases together, so one that lacks trials leaves them all open.
    open_rows = {_row(evidence[id]) for id, purposes in lacking.items() if purposes & _FAMILY_ROUNDS}
    rulings: dict[str, Ruling] = {}
    unsettled: set[str] = set()
    for id, case in evidence.items():
        ruling, purposes = (decision.former if case.former else decision.rulings)[id], lacking.get(id, set())
        is_open = _row(case) in open_rows or id in scored or any(isinstance(purpose, Purpose) for purpose in purposes)
        if is_open and not (case.critical and ruling.blocks and case.here.failures):
            unsettled.add(id)
            ruling = _unsettled(case, ruling)
        rulings[id] = replace(ruling, culprit=None) if purposes or is_open else ruling
    rows: dict[tuple[str, Level, bool], list[Evidence]] = defaultdict(list)
    for case in evidence.values():
        rows[_row(case)].append(case)
    families = []
    for family in decision.families:
        members = rows[family.name, family.level, False]
        if any(case.id in unsettled or _is_short(case, policy) for case in members):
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
    return case.adding(request.purpose, Tally(errored=request.trials + 3 + tally.judged + tally.undelivered))


def _unsettled(case: Evidence, ruling: Ruling) -> Ruling:
    if ruling.status is Status.ACCEPTED:
        return ruling
    if case.here.failures or case.tally(Purpose.FAMILY).failures:
        return Ruling(Status.FLAKY, note="it failed, and has not had the trials that would settle it")
    return Ruling(Status.PASSED if case.here.passed else unjudged(case.here))


def _is_short(case: Evidence, policy: Policy) -> bool:
    screen = case.tally(Purpose.SCREEN)
    return screen.judged + screen.undelivered + screen.errored < policy.first_trials


def _row(case: Evidence) -> tuple[str, Level, bool]:
    return case.family, case.level, case.former
