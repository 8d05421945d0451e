"""The one step of the loop: from the evidence so far to more trials, or to a verdict."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from gate.run import FamilyResult, Status, Verdict
from gate.verdict.case import rule_on
from gate.verdict.evidence import Evidence, Policy, Request, Ruling

# Shared out among the cases, so that a larger suite does not cry wolf more often.
FALSE_ALARM_ALLOWANCE = 0.02


@dataclass(frozen=True)
class Decision:
    verdict: Verdict
    rulings: Mapping[str, Ruling]
    families: tuple[FamilyResult, ...]


def decide(cases: Collection[Evidence], policy: Policy) -> Decision | list[Request]:
    rulings: dict[str, Ruling] = {}
    requests: list[Request] = []
    for case in cases:
        step = rule_on(case, policy, FALSE_ALARM_ALLOWANCE / len(cases))
        if isinstance(step, list):
            requests += step
        else:
            rulings[case.id] = step
    if requests:
        return requests
    members: dict[str, list[Evidence]] = defaultdict(list)
    for case in cases:
        members[case.family].append(case)
    families = tuple(_family_result(name, members[name], rulings) for name in sorted(members))
    return Decision(_worst({family.verdict for family in families}), rulings, families)


def _family_result(name: str, cases: list[Evidence], all_rulings: Mapping[str, Ruling]) -> FamilyResult:
    rulings = [all_rulings[case.id] for case in cases]
    statuses = [ruling.status for ruling in rulings]
    on_base = [base for case in cases if (base := case.base).judged]
    blocking = sum(ruling.blocks for ruling in rulings)
    nothing_judged = set(statuses) <= {Status.UNDELIVERED, Status.ERRORED}
    if blocking:
        verdict = Verdict.BLOCKED
    elif nothing_judged or Status.ERRORED in statuses or any(ruling.undecided for ruling in rulings):
        verdict = Verdict.INCONCLUSIVE
    else:
        verdict = Verdict.PASS
    return FamilyResult(
        name=name,
        verdict=verdict,
        cases=len(cases),
        passing=statuses.count(Status.PASSED) + statuses.count(Status.FIXED),
        base_cases=len(on_base),
        base_passing=sum(base.passed > base.failed for base in on_base),
        new=blocking,
        fixed=statuses.count(Status.FIXED),
        accepted=statuses.count(Status.ACCEPTED),
        note="nothing in it was judged" if nothing_judged else None,
    )


def _worst(verdicts: set[Verdict]) -> Verdict:
    """No verdicts at all is no pass."""
    ranked = (Verdict.BLOCKED, Verdict.INCONCLUSIVE, Verdict.PASS)
    return next((verdict for verdict in ranked if verdict in verdicts), Verdict.INCONCLUSIVE)
