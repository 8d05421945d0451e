"""The comment's one line on what a change does to cost and latency."""

from gate.core.run import BaselineSource, Run
from gate.report.scorecard_words import FEWEST_CASES, number
from gate.report.wording import base_name, count
from gate.stats.intervals import ALPHA
from gate.verdict.scorecard.card import Change
from gate.verdict.scorecard.contrast import Contrast, values_of
from gate.verdict.scorecard.sample import COST, MEDIAN, Sample


def cost_and_latency(run: Run) -> str:
    """Plain text. It is empty when no case was timed or priced on both sides."""
    cases = [case for case in run.cases if case.trials and case.base_trials]
    # A retest repeats a request, which a provider's cache makes cheaper and quicker: take as many from each side.
    sizes = {case.id: min(len(case.trials), len(case.base_trials)) for case in cases}
    base = {case.id: Sample.of(case.base_trials[: sizes[case.id]]) for case in cases}
    here = {case.id: Sample.of(case.trials[: sizes[case.id]]) for case in cases}
    cost, latency = (Contrast.of(each, values_of(each, base), values_of(each, here)) for each in (COST, MEDIAN))
    compared = max((len(contrast.before) for contrast in (cost, latency) if contrast), default=0)
    if not compared:
        return ""
    is_stored = run.base is not None and run.base.source is not BaselineSource.RERUN
    caveat = "; the baseline was timed earlier, so the provider may be the cause" if is_stored else ""
    return (
        f"For each answer, against {base_name(run)} on {count(compared, 'case')}: "
        f"cost {_shift(cost)}, median latency {_shift(latency, caveat)}."
    )


def _shift(contrast: Contrast | None, caveat: str = "") -> str:
    if contrast is None:
        return "unknown"
    old, new = (each.value for each in contrast.estimates)
    before, after = (number(value, contrast.metric.unit) for value in (old, new))
    if contrast.change(ALPHA / 2) is Change.UNCLEAR:  # The line's two figures share one allowance of false alarms.
        return f"{after} ({'too few cases to compare' if len(contrast.before) <= FEWEST_CASES else 'no clear change'})"
    size = f" {abs(new / old - 1):,.0%}" if old else ""
    return f"{after} ({'up' if new > old else 'down'}{size} from {before}{caveat})"
