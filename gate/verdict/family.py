"""Whether a family's pass rate is under its floor.

The cases' first trials raise the suspicion. Only fresh rounds over the family settle it, so that the luck which raised
it is not counted twice.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil

from gate.core.run import Status, Tally
from gate.verdict.evidence import Evidence, Policy, Purpose, Ruling, TrialRequest, completed, count

TRIALS_IN_A_ROUND = 12  # At least; each case gets the same number.
FLOOR_ROUNDS = 3

_JUDGED = (Status.PASSED, Status.FIXED, Status.FLAKY, Status.FAILING)


@dataclass(frozen=True)
class FamilyRuling:
    rulings: Mapping[str, Ruling]  # Those that change.
    note: str | None = None
    undecided: bool = False


def rule_on_family(
    cases: Sequence[Evidence], rulings: Mapping[str, Ruling], policy: Policy
) -> FamilyRuling | list[TrialRequest]:
    floor = cases[0].floor
    if not floor or policy.only_counts or any(rulings[case.id].blocks for case in cases):
        return FamilyRuling({})
    judged = [case for case in cases if rulings[case.id].status in _JUDGED]
    if not judged or _pass_rate(judged, Purpose.SCREEN, policy) >= floor:
        return FamilyRuling({})
    failed = [case for case in judged if count(case.tally(Purpose.FAMILY), case.unaccepted(policy.today)).failed]
    for rounds in range(1, FLOOR_ROUNDS + 1):
        if requests := _round(judged, rounds):
            return requests
        if _pass_rate(judged, Purpose.FAMILY, policy) >= floor:
            slipped = {case.id: Ruling(Status.FLAKY) for case in failed if not case.here.failures}
            if _mostly_errored(judged):  # Errors clear no suspicion.
                return FamilyRuling(
                    slipped, "it looked worse, and the trials that would settle it errored", undecided=True
                )
            return FamilyRuling(slipped)
    note = f"it passed {_pass_rate(judged, Purpose.FAMILY, policy):.1%} of fresh trials, under its floor of {floor:.1%}"
    blocking = Ruling(Status.FAILING, blocks=True, note="its family is under its floor")
    return FamilyRuling({case.id: blocking for case in failed}, note)


def _pass_rate(cases: list[Evidence], purpose: Purpose, policy: Policy) -> float:
    """Each case weighs the same. Rounded, so that 9 of 10 is not under 0.9."""
    rates = [count(case.tally(purpose), case.unaccepted(policy.today)).rate for case in cases]
    return round(1 - sum(rates) / len(rates), 9)


def _tried(tally: Tally) -> int:
    return completed(tally) + tally.errored


def _round(cases: list[Evidence], rounds: int) -> list[TrialRequest]:
    share = ceil(TRIALS_IN_A_ROUND / len(cases))
    missing = ((case, rounds * share - _tried(case.tally(Purpose.FAMILY))) for case in cases)
    return [TrialRequest(case.id, Purpose.FAMILY, trials) for case, trials in missing if trials > 0]


def _mostly_errored(cases: list[Evidence]) -> bool:
    tallies = [case.tally(Purpose.FAMILY) for case in cases]
    return 2 * sum(tally.errored for tally in tallies) > sum(map(_tried, tallies))
