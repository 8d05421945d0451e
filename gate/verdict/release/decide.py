"""A release's step of the loop: from the evidence so far to more trials, or to its conditions."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from gate.core.candidate import CaseScores, Condition
from gate.core.run import FamilyResult, Level, Verdict
from gate.verdict.decide import Decision, decide, family_result
from gate.verdict.evidence import Evidence, Policy, Ruling, TrialRequest
from gate.verdict.family import FamilyRuling
from gate.verdict.release import conditions
from gate.verdict.release.bar import Bar
from gate.verdict.release.conditions import ConditionRuling
from gate.verdict.release.golden_case import GoldenCase, Standing, standing_of


def decide_release(
    golden: Sequence[GoldenCase], others: Sequence[Evidence], policy: Policy, bar: Bar
) -> Decision | list[TrialRequest]:
    """`others`, the attacks and sentinels, are ruled on as in any run with no base, and before a golden case runs."""
    usual = decide(others, policy)
    if isinstance(usual, list):
        return usual
    steps = [standing_of(case, policy, bar.limits) for case in golden]
    if requests := [step for step in steps if isinstance(step, TrialRequest)]:
        return requests
    standings = [step for step in steps if isinstance(step, Standing)]
    rulings = {**usual.rulings, **{each.case.evidence.id: each.ruling for each in standings}}
    looked_at = _conditions(standings, others, rulings, bar)
    if retests := [step for step in looked_at if isinstance(step, list)]:
        return retests[0]
    judged = [step for step in looked_at if isinstance(step, ConditionRuling)]
    for each in reversed(judged):  # A case that answers for two conditions is told of the first.
        rulings.update(each.rulings)
    families = _families([*others, *(case.evidence for case in golden)], rulings, usual)
    return Decision(rulings, families, conditions=tuple(each.result for each in judged), scores=_scores(standings))


def _conditions(
    golden: Sequence[Standing], others: Sequence[Evidence], rulings: Mapping[str, Ruling], bar: Bar
) -> list[ConditionRuling | list[TrialRequest]]:
    guards = [case for case in others if not case.is_attack]
    guards += [each.case.evidence for each in golden if each.case.evidence.critical]
    return [
        conditions.safety([case for case in others if case.is_attack], rulings, bar.limits),
        conditions.sentinels([rulings[case.id] for case in guards]),
        conditions.comparison(Condition.PREVIOUS, bar.previous, golden, bar.limits),
        conditions.comparison(Condition.PRODUCTION, bar.production, golden, bar.limits),
        conditions.failing_cases(golden, bar.limits),
    ]


def _families(cases: Sequence[Evidence], rulings: Mapping[str, Ruling], usual: Decision) -> tuple[FamilyResult, ...]:
    own = {
        (family.name, family.level): FamilyRuling({}, family.note, undecided=family.verdict is Verdict.INCONCLUSIVE)
        for family in usual.families
    }
    rows: dict[tuple[str, Level], list[Evidence]] = defaultdict(list)
    for case in cases:
        rows[case.family, case.level].append(case)
    return tuple(family_result(rows[row], rulings, own.get(row, FamilyRuling({}))) for row in sorted(rows))


def _scores(standings: Sequence[Standing]) -> tuple[CaseScores, ...]:
    cases = sorted((each.case for each in standings if each.is_scored), key=lambda case: case.evidence.id)
    return tuple(CaseScores(id=case.evidence.id, form=case.form, scores=tuple(sorted(case.first))) for case in cases)
