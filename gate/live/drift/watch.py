"""The mode `drift`: takes live traffic through each step, from its files to the history and its pages."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from importlib.resources import files
from pathlib import Path

from pydantic import ValidationError

from gate.core.errors import UsageError
from gate.core.frozen import digest
from gate.core.repository.snapshot import Snapshot
from gate.core.run import Run
from gate.core.usage import PriceList
from gate.live.alerts.wording import incident_line, metric_line, reading
from gate.live.drift.scoring import Sampler
from gate.live.drift.split import Split, SplitResult
from gate.live.drift.windows import WindowCounts
from gate.live.history.store import History
from gate.live.host import LiveHost, Watched
from gate.live.pager import Pager
from gate.live.private import public_in
from gate.live.window import VERDICTS, Window, WindowSource
from gate.model.pricing import Pricer, price_list
from gate.model.settings import Limits
from gate.pipeline.score import LineJudge
from gate.privacy.conversation import Public
from gate.report.html import asset, render_page, render_trial
from gate.report.scorecard import render_scorecard_terminal, scorecard_files
from gate.spec.config import Config
from gate.spec.load import load_config, load_project
from gate.spec.monitoring import Drift
from gate.spec.readers.node import explain
from gate.spec.recorded_agents import RecordedAgents
from gate.spec.secrets import Redaction
from gate.text.display import count
from gate.verdict.rates import State
from gate.version import VERSION

_STATES = {State.GOOD: "good", State.BAD: "bad", State.UNKNOWN: "cannot tell"}
_SHOWN = 24  # Windows.
_STOPPED = "The input has no new conversations, and none for this window. Check that the export still runs."

_ReportUrl = Callable[[str, str], str]  # Given a window's id, and the name of its report's file.
_REASONS = {
    State.GOOD: "live conversations are good",
    State.BAD: "live conversations are under a threshold, or a variant loses",
    State.UNKNOWN: "too few live conversations could be judged",
}


@dataclass
class DriftResult:
    """Its texts are redacted."""

    sampler: Sampler
    enforce: bool
    windows: list[Window] = field(default_factory=list)  # Oldest first, without their failures.
    ends_open: bool = False  # The last has not ended yet, and was not recorded.
    silence: Window | None = None  # The latest whole window, when the input has stopped before it.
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
        return State.UNKNOWN if State.UNKNOWN in states or self.sampler.is_unreadable or self.silence else State.GOOD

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
    lines += _window(result.silence, is_open=False) if result.silence else ()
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


@dataclass(frozen=True)
class DriftJob:
    paths: Sequence[Path]
    now: datetime
    env: Mapping[str, str] = field(repr=False)
    snapshot: Snapshot | None  # That holds the configuration. Drift can do without one.
    config: str  # Its path, which the history knows it by.
    on_bad_line: Callable[[str], None]  # Told of each as it is met, redacted.
    options: Mapping[str, str] = field(default_factory=dict)  # Of the command line, over the section `drift`.


def watch_drift(job: DriftJob, host: LiveHost) -> Watched:
    """Records each window that has ended. Raises `UsageError`."""
    config = load_config(job.snapshot, job.config) if job.snapshot else None
    settings, source = _settings(config, job.options), WindowSource.DRIFT
    report_url = partial(host.report_url, config.canary.report_url if config else None)
    host.check_folder()
    with host.history(source) as history:
        result = _measure(job, config, settings, history, report_url)
        host.write(result.files)
        pager = host.send_pages(history, source, job.config)
        paged = [window for id in result.paged if history and (window := history.window(source, job.config, id))]
    verdict, reason = VERDICTS[result.state], _REASONS[result.state]
    run = Run(verdict=verdict, reason=reason, config=job.config, created=job.now, gate_version=VERSION)
    return Watched(run, host.exit_code(result.exit_code), summary(result, pager), paged)


def _settings(config: Config | None, options: Mapping[str, str]) -> Drift:
    try:
        return Drift.model_validate({**(config.drift.model_dump() if config else {}), **options})
    except ValidationError as error:
        problems = explain(error, Drift, ())
        lines = (f"--{str(at[0]).replace('_', '-')}: {each.message}. {each.remedy}" for at, each in problems)
        raise UsageError("\n".join(lines)) from None


def _measure(
    job: DriftJob, config: Config | None, settings: Drift, history: History | None, report_url: _ReportUrl
) -> DriftResult:
    redaction = Redaction.of(job.env, [config] if config else [])
    agents = RecordedAgents.load(config, job.snapshot, job.config) if config and job.snapshot else RecordedAgents()
    sampler = Sampler(settings.sample, redaction, job.on_bad_line, agents)
    split = Split(Pricer(price_list(config.prices, {}) if config else PriceList(), job.now.date()))
    model, limits = (config.judging_model, config.limits) if config else (None, Limits())
    result = DriftResult(sampler, enforce=config.enforce if config else True)
    with closing(WindowCounts(settings, job.config, redaction, _public(job))) as counts:
        with LineJudge(job.env, model, limits) as judge:
            for conversation, scored in sampler.scored(job.paths, counts.is_new, judge.finish):
                counts.add(conversation, scored)
                if conversation.variant is not None:
                    split.add(redaction.redactor.redact(conversation.variant), conversation, scored)
        result.notes += _notes(counts, sampler)
        result.notes += redaction.redactor.complaints
        _record(counts, job.now, history, report_url, result)
    if comparison := split.compare(settings.control, settings.min_samples):
        card = comparison.card and redaction.redactor.record(comparison.card)
        result.comparison = replace(comparison, card=card)
        result.files |= scorecard_files(card) if card else {}
    return result


def _public(job: DriftJob) -> Public:
    """Not the prompt in the log, which may name its user. A mistake in a suite must not stop the watch."""
    try:
        return public_in(load_project(job.snapshot, job.config)) if job.snapshot else Public("")
    except UsageError:
        return Public("")


def _notes(counts: WindowCounts, sampler: Sampler) -> Iterator[str]:
    if counts.undated and counts.is_dated:
        yield f"{count(counts.undated, 'sampled conversation')} with no timestamp left out of the windows."
    elif counts.undated:
        yield "No conversation has a timestamp, so the whole input is one window, which counts once."
    if sampler.read and sampler.sampled < counts.settings.min_samples and sampler.share < 1:
        yield "The sample is too small to tell. Raise it with --sample, or `drift.sample`."


def _record(
    counts: WindowCounts, now: datetime, history: History | None, report_url: _ReportUrl, result: DriftResult
) -> None:
    ahead, repeats, shown = 0, 0, None
    for window in counts.windows(now, result.sampler):
        # A good window from a wrong clock would outrank every real one until that day came.
        if window.started > now:
            ahead += 1
            continue
        is_open = counts.is_dated and window.started + counts.length > now
        if history and not is_open:
            repeats += history.has(window)
            # A window that pages gets a report of its own, which no later run replaces.
            file = f"drift-{digest(window.config, window.id, window.judged)[:12]}.html"
            linked = window.model_copy(update={"report": report_url(window.id, file), "read": now})
            pages = history.record(linked, windows=counts.settings.windows)
            result.paged += (page.incident.window for page in pages)
            if any(not page.is_recovery for page in pages):
                result.files[file] = render_window(window)
        result.windows.append(window.model_copy(update={"failures": ()}))
        result.ends_open = is_open
        shown = window if window.failures else shown
    # A backfill brings new windows, and a thin sample says nothing of what else the input holds.
    if history and repeats == len(result.windows) and (result.sampler.sampled or not result.sampler.read):
        _record_silence(counts, now, history, result)
    if repeats:
        result.notes.append(f"The history already had {count(repeats, 'window')} of these, and none counts twice.")
    if ahead:
        result.notes.append(f"{count(ahead, 'window')} in the future left out. Check the clock and the time zone.")
    if result.windows and (last := result.windows[-1].started) + counts.length * (counts.settings.windows + 1) < now:
        result.notes.append(f"The input is old: its last window began at {last:%Y-%m-%d %H:%M} UTC.")
    if shown:
        result.files["drift.html"] = render_window(shown)


def _record_silence(counts: WindowCounts, now: datetime, history: History, result: DriftResult) -> None:
    """For input with nothing new in it. A run that is repeated within one window is no sign that the export stopped."""
    silence = counts.last_whole(now, _STOPPED)
    for latest in history.windows(silence.source, silence.config, last=1):
        is_covered = latest.started >= silence.started and latest.error != _STOPPED
        if is_covered or (latest.read and latest.read >= silence.started + counts.length):
            return
    result.silence = silence
    result.paged += (page.incident.window for page in history.record(silence, windows=counts.settings.windows))
