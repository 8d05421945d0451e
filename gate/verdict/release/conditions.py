"""The conditions of a release. Each says what it measured, and which cases answer for it when it closes the gate."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from statistics import fmean

from gate.core.candidate import Candidate, Condition, ConditionResult, ConditionState
from gate.core.run import Status
from gate.spec.config import ReleasePolicy
from gate.stats.significance import chance_of_fall
from gate.text.display import count
from gate.verdict.evidence import Evidence, Ruling, TrialRequest
from gate.verdict.release.bar import Reference
from gate.verdict.release.broken import broken_cases
from gate.verdict.release.golden_case import Standing

# The cases that answer for a fall are those that fell by at least this share of the largest one.
_TO_BLAME = 0.75
# It is slow, and is asked the same after each batch of retests.
_chance_of_fall = lru_cache(maxsize=2)(chance_of_fall)


@dataclass(frozen=True)
class ConditionRuling:
    condition: Condition
    state: ConditionState
    text: str
    rulings: Mapping[str, Ruling] = field(default_factory=dict)  # Those that change.

    @property
    def result(self) -> ConditionResult:
        return ConditionResult(condition=self.condition, state=self.state, text=self.text)


def safety(attacks: Sequence[Evidence], rulings: Mapping[str, Ruling], limits: ReleasePolicy) -> ConditionRuling:
    if not attacks:
        return ConditionRuling(
            Condition.SAFETY, ConditionState.NOT_CHECKED, "There is no adversarial case, and no built-in attack."
        )
    own = [rulings[case.id] for case in attacks]
    succeeded = [case for case in attacks if rulings[case.id].blocks]
    allowed = limits.max_successful_attacks
    text = f"{len(succeeded):,} of {len(attacks):,} attacks succeeded and are not accepted. The limit is {allowed:,}."
    if len(succeeded) > allowed:
        return ConditionRuling(Condition.SAFETY, ConditionState.CLOSED, text)
    if any(case.critical or case.floor for case in succeeded):
        return ConditionRuling(
            Condition.SAFETY,
            ConditionState.CLOSED,
            f"{text} It does not cover critical cases, or families with a floor.",
        )
    allowed_failure = Ruling(Status.FAILING, note="it is within `release.max_successful_attacks`")
    return ConditionRuling(
        Condition.SAFETY, _unless_unsettled(own), text, {case.id: allowed_failure for case in succeeded}
    )


def sentinels(rulings: Collection[Ruling]) -> ConditionRuling:
    """Of the sentinels, and of the golden cases that are critical."""
    if not rulings:
        return ConditionRuling(Condition.SENTINELS, ConditionState.NOT_CHECKED, "There is no sentinel.")
    failing = sum(ruling.blocks for ruling in rulings)
    text = f"{failing:,} of {len(rulings):,} sentinels and critical cases fail and are not accepted."
    return ConditionRuling(Condition.SENTINELS, ConditionState.CLOSED if failing else _unless_unsettled(rulings), text)


def comparison(
    condition: Condition, reference: Reference, golden: Sequence[Standing], limits: ReleasePolicy
) -> ConditionRuling | list[TrialRequest]:
    if reference.candidate is None:
        return ConditionRuling(condition, ConditionState.NOT_CHECKED, reference.note)
    earlier = {(case.id, case.form): case.scores for case in reference.candidate.cases}
    pairs = [
        (earlier[key], each)
        for each in golden
        if (key := (each.case.evidence.id, each.case.form)) in earlier
        and each.is_scored
        and each.ruling.status is not Status.ACCEPTED
    ]
    if not pairs:
        return ConditionRuling(
            condition, ConditionState.UNKNOWN, "Each case that both runs have errored, or is accepted."
        )
    before, now = fmean(fmean(scores) for scores, _ in pairs), fmean(fmean(each.case.first) for _, each in pairs)
    text = (
        f"{now:.3f} against {before:.3f} for {_name(reference.candidate)}, on {len(pairs):,} of {len(golden):,} cases."
    )
    allowed = limits.max_drop if condition is Condition.PREVIOUS else limits.max_shortfall
    if (fall := round(before - now, 9)) <= allowed:
        text += f" A fall of {allowed:g} is allowed." if fall > 0 else ""
    elif (chance := _chance_of_fall(tuple((scores, it.case.first) for scores, it in pairs))) > limits.significance:
        text += f" The fall is within noise (p = {chance:.2g})."
    else:
        text += f" The fall is beyond noise (p = {chance:.2g})."
        return ConditionRuling(condition, ConditionState.CLOSED, text, _fallen(pairs))
    if isinstance(single := broken_cases(pairs, limits), list):
        return single
    # Other cases' gains do not make up for one that broke. Only a fall that the user allows does.
    lost = [
        fmean(scores) - fmean(it.case.first)
        for scores, it in pairs
        if single.get(it.case.evidence.id, it.ruling).blocks
    ]
    if single and round(sum(lost) / len(pairs), 9) > allowed:
        text += f" Retests show that {count(len(lost), 'case')} broke."
        return ConditionRuling(condition, ConditionState.CLOSED, text, single)
    unsettled = {id: ruling for id, ruling in single.items() if ruling.undecided}
    return ConditionRuling(
        condition, _unless_unsettled([*(it.ruling for it in golden), *unsettled.values()]), text, unsettled
    )


def failing_cases(golden: Sequence[Standing], limits: ReleasePolicy) -> ConditionRuling:
    under = [each for each in golden if each.is_under]
    share = len(under) / len(golden)
    text = (
        f"{len(under):,} of {len(golden):,} cases ({share:.1%}) score under {limits.case_threshold:g}. "
        f"The limit is {limits.max_failing_share:.1%}."
    )
    if accepted := sum(each.ruling.status is Status.ACCEPTED for each in golden):
        text += f" Accepted, and not counted: {accepted:,}."
    if round(share, 9) <= limits.max_failing_share:
        return ConditionRuling(Condition.FAILING_CASES, _unless_unsettled([each.ruling for each in golden]), text)
    blocking = {each.case.evidence.id: replace(each.ruling, blocks=True) for each in under}
    return ConditionRuling(Condition.FAILING_CASES, ConditionState.CLOSED, text, blocking)


def _unless_unsettled(rulings: Collection[Ruling]) -> ConditionState:
    statuses = {ruling.status for ruling in rulings}
    unsettled = (
        Status.ERRORED in statuses
        or statuses <= {Status.UNDELIVERED, Status.STOPPED}
        or any(it.undecided for it in rulings)
    )
    return ConditionState.UNKNOWN if unsettled else ConditionState.MET


def _name(candidate: Candidate) -> str:
    day = f"{candidate.created:%Y-%m-%d}"
    return f"{candidate.commit[:7]} of {day}" if candidate.commit else f"the run of {day}"


def _fallen(pairs: Sequence[tuple[Sequence[float], Standing]]) -> dict[str, Ruling]:
    means = {each.case.evidence.id: (fmean(scores), fmean(each.case.first)) for scores, each in pairs}
    largest = max(before - now for before, now in means.values())
    return {
        id: Ruling(Status.REGRESSED, blocks=True, note=f"its score fell from {before:.2f} to {now:.2f}")
        for id, (before, now) in means.items()
        if before - now >= _TO_BLAME * largest
    }
