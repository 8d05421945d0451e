"""What only a whole family shows: a loss spread too thinly to show in any one case, and a pass rate under its floor.

The cases' own trials raise the suspicion. Only fresh rounds over the family settle it, so that the luck which raised
it is not counted twice.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from math import ceil

from gate.core.run import Status, Tally
from gate.stats.significance import Count, chance_of_total_excess
from gate.verdict.comparison import base_fails_too
from gate.verdict.evidence import Evidence, Policy, Purpose, Ruling, TrialRequest, count

SUSPICIOUS = 0.07
# After each round, the chance above which the suspicion is dropped. It is confirmed at the last of them or below.
STILL_SUSPICIOUS = (0.5, 0.2, 0.1, 0.05, 0.03, 0.005)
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
    if policy.only_counts or any(rulings[case.id].blocks for case in cases):
        return FamilyRuling({})
    judged = [case for case in cases if rulings[case.id].status in _JUDGED]
    family = _Family(judged, rulings, policy.today)
    step = family.under_floor(cases[0].floor) or family.worse_than_base()
    if isinstance(step, list):
        return step
    step = step or FamilyRuling({})
    slipped = {
        case.id: Ruling(Status.FLAKY)
        for case in judged
        if not case.here.failures and family.count(case, case.tally(Purpose.FAMILY)).failed
    }
    return replace(step, rulings={**slipped, **step.rulings})


@dataclass(frozen=True)
class _Family:
    cases: list[Evidence]
    rulings: Mapping[str, Ruling]
    today: date

    def count(self, case: Evidence, tally: Tally) -> Count:
        return count(tally, case.unaccepted(self.today))

    def under_floor(self, floor: float) -> FamilyRuling | list[TrialRequest] | None:
        if not floor or not self.cases or self._pass_rate(Purpose.SCREEN) >= floor:
            return None
        for rounds in range(1, FLOOR_ROUNDS + 1):
            if requests := _round(self.cases, rounds, Purpose.FAMILY):
                return requests
            if self._pass_rate(Purpose.FAMILY) >= floor:
                return _cut_short(self.cases, Purpose.FAMILY)
        note = f"it passed {self._pass_rate(Purpose.FAMILY):.1%} of fresh trials, under its floor of {floor:.1%}"
        failed = (case for case in self.cases if self.count(case, case.tally(Purpose.FAMILY)).failed)
        blocking = Ruling(Status.FAILING, blocks=True, note="its family is under its floor")
        return FamilyRuling({case.id: blocking for case in failed}, note)

    def worse_than_base(self) -> FamilyRuling | list[TrialRequest] | None:
        comparable = [case for case in self.cases if case.on_base and not case.is_remote]
        if len(comparable) < 2 or not any(case.here.failures for case in comparable):
            return None
        if chance_of_total_excess(self._pair(case, case.here, case.base) for case in comparable) > SUSPICIOUS:
            return None
        cases = [case for case in comparable if not base_fails_too(self.count(case, case.base))]
        for rounds, limit in enumerate(STILL_SUSPICIOUS, 1):
            if requests := _round(cases, rounds, Purpose.FAMILY) + _round(cases, rounds, Purpose.FAMILY_BASE):
                return requests
            pairs = [self._pair(case, case.tally(Purpose.FAMILY), case.tally(Purpose.FAMILY_BASE)) for case in cases]
            chance = chance_of_total_excess(pairs)
            if chance <= STILL_SUSPICIOUS[-1]:
                return _regressed(cases, pairs)
            if chance > limit and _taken(cases, Purpose.FAMILY_BASE) <= rounds * _share(cases):
                break
        return _cut_short(cases, Purpose.FAMILY) or _cut_short(cases, Purpose.FAMILY_BASE)

    def _pair(self, case: Evidence, here: Tally, base: Tally) -> tuple[Count, Count]:
        return self.count(case, here), self.count(case, base)

    def _pass_rate(self, purpose: Purpose) -> float:
        """Each case weighs the same. Rounded, so that 9 of 10 is not under 0.9."""
        return round(1 - sum(self.count(case, case.tally(purpose)).rate for case in self.cases) / len(self.cases), 9)


def _share(cases: list[Evidence]) -> int:
    return ceil(TRIALS_IN_A_ROUND / max(1, len(cases)))


def _tried(tally: Tally) -> int:
    return tally.judged + tally.undelivered + tally.errored


def _taken(cases: list[Evidence], purpose: Purpose) -> int:
    return max((_tried(case.tally(purpose)) for case in cases), default=0)


def _round(cases: list[Evidence], rounds: int, purpose: Purpose) -> list[TrialRequest]:
    missing = ((case, rounds * _share(cases) - _tried(case.tally(purpose))) for case in cases)
    return [TrialRequest(case.id, purpose, trials) for case, trials in missing if trials > 0]


def _cut_short(cases: list[Evidence], purpose: Purpose) -> FamilyRuling | None:
    """Errors clear no suspicion."""
    tallies = [case.tally(purpose) for case in cases]
    if 2 * sum(tally.errored for tally in tallies) > sum(map(_tried, tallies)):
        return FamilyRuling({}, "it looked worse, and the trials that would settle it errored", undecided=True)
    return None


def _regressed(cases: list[Evidence], pairs: list[tuple[Count, Count]]) -> FamilyRuling:
    here, base = (
        f"{sum(it.failed for it in side)} of {sum(it.trials for it in side)}" for side in zip(*pairs, strict=True)
    )
    ruling = Ruling(Status.REGRESSED, blocks=True, note="its family as a whole has regressed")
    worse = {case.id: ruling for case, (now, before) in zip(cases, pairs, strict=True) if now.rate > before.rate}
    return FamilyRuling(worse, f"it failed {here} fresh trials here, and {base} on the base")
