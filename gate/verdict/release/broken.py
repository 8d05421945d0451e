"""Single golden cases that an earlier release passed, and that now fail. Five trials of each cannot prove that."""

from collections.abc import Sequence

from gate.core.run import Status
from gate.spec.config import ReleasePolicy
from gate.stats.sequential import e_value
from gate.stats.significance import Count
from gate.verdict.comparison import MOST_WITHOUT_BASE
from gate.verdict.evidence import ERRORS_CUT_IT_SHORT, Purpose, Ruling, Step, TrialRequest
from gate.verdict.release.golden_case import Standing


def broken_cases(
    pairs: Sequence[tuple[Sequence[float], Standing]], limits: ReleasePolicy
) -> dict[str, Ruling] | list[TrialRequest]:
    """Retests them as a pull request would, against the earlier scores, which stand for a base that cannot be run."""
    weak = [(scores, each) for scores, each in pairs if each.is_under]
    steps = {
        each.case.evidence.id: _step(scores, each, len(weak) / limits.significance, limits) for scores, each in weak
    }
    requests = [request for step in steps.values() if isinstance(step, list) for request in step]
    return requests or {id: step for id, step in steps.items() if isinstance(step, Ruling)}


def _step(earlier: Sequence[float], standing: Standing, needed: float, limits: ReleasePolicy) -> Step | None:
    evidence = standing.case.evidence
    before, now = (_low(scores, limits) for scores in (earlier, standing.case.fresh))
    if e_value(now, before) >= needed:
        note = (
            f"it scored low in {now.failed} of {now.trials} retests, and in {before.failed} of {before.trials} before"
        )
        return Ruling(Status.REGRESSED, blocks=True, note=note)
    left = MOST_WITHOUT_BASE - now.trials
    if left <= 0 or e_value(Count(now.failed + left, MOST_WITHOUT_BASE), before) < needed:
        return None
    if not evidence.can_run(Purpose.RETEST):
        return ERRORS_CUT_IT_SHORT
    return [TrialRequest(evidence.id, Purpose.RETEST, min(left, max(2, now.trials // 3)))]


def _low(scores: Sequence[float], limits: ReleasePolicy) -> Count:
    return Count(sum(score < limits.case_threshold for score in scores), len(scores))
