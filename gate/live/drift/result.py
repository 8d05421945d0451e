"""What one reading of live traffic found, its exit code, and both in words."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from gate.live.alerts.wording import incident_line, metric_line
from gate.live.drift.split import SplitResult
from gate.live.pager import Pager
from gate.live.window import State, Window
from gate.report.scorecard import render_scorecard_terminal
from gate.report.wording import count

_STATES = {State.GOOD: "good", State.BAD: "bad", State.UNKNOWN: "cannot tell"}
_SHOWN = 24  # Windows.


@dataclass
class DriftResult:
    """All of it is redacted."""

    sample: float
    enforce: bool = True
    # Conversations that were `read`, `sampled`, `repeated`, `judged` and `unchecked`, and lines that were `bad`, of
    # which some were `bad sampled`.
    counts: Counter[str] = field(default_factory=Counter)
    first_bad: str = ""
    first_cause: str = ""  # Why the first conversation that could not be judged could not.
    windows: list[Window] = field(default_factory=list)  # Oldest first, without their failures.
    ends_open: bool = False  # The last has not ended yet, and was not recorded.
    comparison: SplitResult | None = None
    notes: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)  # For the door to write, before it delivers any page.

    @property
    def is_unreadable(self) -> bool:
        """Most of the input could not be read, so the rest says little. Some faults show only in a sampled line."""
        counts = self.counts
        return counts["bad"] - counts["bad sampled"] > counts["read"] or counts["bad sampled"] > counts["sampled"]

    @property
    def state(self) -> State:
        """That of the last window. An export may end early in one, so the one before stands in for one too small."""
        telling = [each.state for each in self.windows[-2:] if each.error or each.state is not State.UNKNOWN]
        states = {*(telling[-1:] or [State.UNKNOWN]), *([self.comparison.state] if self.comparison else [])}
        if State.BAD in states:
            return State.BAD
        return State.UNKNOWN if State.UNKNOWN in states or self.is_unreadable else State.GOOD

    @property
    def exit_code(self) -> int:
        if self.counts["bad"] and self.counts["read"] == self.counts["bad sampled"]:
            return 2
        return {State.GOOD: 0, State.BAD: 1, State.UNKNOWN: 3}[self.state] if self.enforce else 0


def summary(result: DriftResult, pager: Pager | None = None) -> str:
    """Plain text. Pass it through `loggable`: it may quote a log."""
    lines = [*_counts(result)]
    if len(result.windows) > _SHOWN:
        earlier = Counter(_STATES[window.state] for window in result.windows[:-_SHOWN])
        lines.append(f"Earlier windows: {', '.join(f'{number:,} {state}' for state, number in earlier.items())}.")
    for window in result.windows[-_SHOWN:]:
        lines += _window(window, is_open=result.ends_open and window is result.windows[-1])
    lines += result.notes
    lines += map(incident_line, pager.incidents if pager else ())
    if comparison := result.comparison:
        lines += ["", render_scorecard_terminal(comparison.card), ""] if comparison.card else []
        lines.append(f"A/B: {comparison.conclusion}")
    return "\n".join([*lines, f"Drift: {_STATES[result.state]}."])


def _counts(result: DriftResult) -> Iterator[str]:
    counts = result.counts
    sampled = f"sampled {counts['sampled']:,} ({100 * result.sample:g}%) and judged {counts['judged']:,}"
    yield f"Read {count(counts['read'], 'conversation')}, {sampled}."
    if counts["bad"]:
        yield f"Skipped {count(counts['bad'], 'bad line')}." + " That is most of the input." * result.is_unreadable
    if counts["repeated"]:
        yield f"Skipped {count(counts['repeated'], 'repeat')} of a sampled conversation."
    if counts["unchecked"]:
        yield f"No check applies to {counts['unchecked']:,}. Give them an `expect`."
    if unjudged := counts["sampled"] - counts["judged"] - counts["unchecked"]:
        yield f"{unjudged:,} could not be judged. The first: {result.first_cause}"


def _window(window: Window, *, is_open: bool) -> Iterator[str]:
    heading = f"{window.started:%Y-%m-%d %H:%M} UTC: {_STATES[window.state]}"
    if window.state is State.UNKNOWN and not window.error:
        heading += f", with {window.judged:,} judged of the {window.metrics[0].min_samples:,} that it takes"
    yield heading + " (still open, so not recorded)" * is_open
    shown = [each for index, each in enumerate(window.metrics) if not index or each.state is State.BAD]
    yield from map(metric_line, shown)
    if window.error:
        yield f"  {window.error}"
