"""What one reading of live traffic found: its state and exit code, in words, and as a page."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib.resources import files

from gate.core.wording import count
from gate.live.alerts.wording import incident_line, metric_line, reading
from gate.live.drift.scoring import Sampler
from gate.live.drift.split import SplitResult
from gate.live.pager import Pager
from gate.live.window import VERDICTS, Window
from gate.report.html import asset, render_page, render_trial
from gate.report.scorecard import render_scorecard_terminal
from gate.verdict.rates import State

_STATES = {State.GOOD: "good", State.BAD: "bad", State.UNKNOWN: "cannot tell"}
_SHOWN = 24  # Windows.


@dataclass
class DriftResult:
    """Its texts are redacted."""

    sampler: Sampler
    enforce: bool
    windows: list[Window] = field(default_factory=list)  # Oldest first, without their failures.
    ends_open: bool = False  # The last has not ended yet, and was not recorded.
    comparison: SplitResult | None = None
    notes: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)  # To be written before any page is sent.
    paged: list[str] = field(default_factory=list)  # For each new page, the id of the window that opened its incident.

    @property
    def state(self) -> State:
        """That of the last window. An export may end early in one, so the one before stands in for one too small."""
        telling = [each.state for each in self.windows[-2:] if each.error or each.state is not State.UNKNOWN]
        states = {*(telling[-1:] or [State.UNKNOWN]), *([self.comparison.state] if self.comparison else [])}
        if State.BAD in states:
            return State.BAD
        return State.UNKNOWN if State.UNKNOWN in states or self.sampler.is_unreadable else State.GOOD

    @property
    def exit_code(self) -> int:
        if self.sampler.bad and self.sampler.read == self.sampler.bad_in_sample:
            return 2
        return {State.GOOD: 0, State.BAD: 1, State.UNKNOWN: 3}[self.state] if self.enforce else 0


def summary(result: DriftResult, pager: Pager) -> str:
    """Plain text. Pass it through `loggable`: it may quote a log."""
    lines = [*_counts(result.sampler)]
    if len(result.windows) > _SHOWN:
        earlier = Counter(_STATES[window.state] for window in result.windows[:-_SHOWN])
        lines.append(f"Earlier windows: {', '.join(f'{number:,} {state}' for state, number in earlier.items())}.")
    for window in result.windows[-_SHOWN:]:
        lines += _window(window, is_open=result.ends_open and window is result.windows[-1])
    lines += result.notes
    lines += map(incident_line, pager.incidents)
    if comparison := result.comparison:
        lines += ["", render_scorecard_terminal(comparison.card), ""] if comparison.card else []
        lines.append(f"A/B: {comparison.conclusion}")
    return "\n".join([*lines, f"Drift: {_STATES[result.state]}."])


def _counts(sampler: Sampler) -> Iterator[str]:
    sampled = f"sampled {sampler.sampled:,} ({100 * sampler.share:g}%) and judged {sampler.judged:,}"
    yield f"Read {count(sampler.read, 'conversation')}, {sampled}."
    if sampler.bad:
        yield f"Skipped {count(sampler.bad, 'bad line')}." + " That is most of the input." * sampler.is_unreadable
    if sampler.repeated:
        yield f"Skipped {count(sampler.repeated, 'repeat')} of a sampled conversation."
    if sampler.unchecked:
        yield f"No check applies to {sampler.unchecked:,}. Give them an `expect`."
    if unjudged := sampler.sampled - sampler.judged - sampler.unchecked:
        yield f"{unjudged:,} could not be judged. The first: {sampler.first_cause}"


def _window(window: Window, *, is_open: bool) -> Iterator[str]:
    heading = f"{window.started:%Y-%m-%d %H:%M} UTC: {_STATES[window.state]}"
    if window.state is State.UNKNOWN and not window.error:
        heading += f", with {window.judged:,} judged of the {window.metrics[0].min_samples:,} that it takes"
    yield heading + " (still open, so not recorded)" * is_open
    shown = [each for index, each in enumerate(window.metrics) if not index or each.state is State.BAD]
    yield from map(metric_line, shown)
    if window.error:
        yield f"  {window.error}"


def render_window(window: Window) -> str:
    """Its failures as a self-contained page, which a page to the on-call links to."""
    return render_page(
        files("gate.live.drift").joinpath("window.html.jinja").read_text(encoding="utf-8"),
        style=asset("report.css"),
        window=window,
        title=f"Live traffic from {window.started:%Y-%m-%d %H:%M} UTC",
        looks=VERDICTS,
        reading=reading,
        trace=render_trial,
    )
