"""Draws the history as one page. It has no script: an incident links to its trace further down."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from importlib.resources import files
from itertools import groupby, pairwise
from statistics import median

from gate.core.run import Verdict
from gate.live.alerts import wording
from gate.live.history.store import History
from gate.live.pager import Incident, Page, Pager, Trouble
from gate.live.pulse import CHARTED_WINDOWS
from gate.live.window import Failure, Window, WindowSource
from gate.report.html import asset, render_page, render_trial
from gate.text.display import count
from gate.verdict.rates import PassRate, State

PULSE_FILE = "pulse.html"
_WORST_FIRST = (Verdict.BLOCKED, Verdict.INCONCLUSIVE, Verdict.PASS)
# A scheduler that has stopped sends no page, so its last good window must not pass for the present.
_MISSED_WINDOWS = 4
_LEAST_SILENCE = {WindowSource.CANARY: timedelta(hours=2), WindowSource.DRIFT: timedelta(days=2)}
_MOST_INCIDENTS = 50
_MOST_TRACES = 5

LEFT, RIGHT, TOP, BOTTOM = 40, 392, 8, 112  # The edges of a chart's plot, in the units of its SVG.
_NARROWEST_BAND = 6  # Wide enough to click.
_MOST_DOTS = 48  # With more windows, the good ones are only a line.


@dataclass(frozen=True)
class Episode:
    incident: Incident
    page: Page  # The one that opened it.
    failures: tuple[Failure, ...]  # The one that the page points at comes first.


@dataclass(frozen=True)
class Stream:
    """What the history holds about one source and configuration."""

    source: WindowSource
    config: str
    pager: Pager
    windows: tuple[Window, ...]  # Oldest first.
    episodes: tuple[Episode, ...]  # Newest first.
    latest_failures: tuple[Failure, ...]

    def state(self, now: datetime) -> tuple[Verdict, str]:
        """How it looks, and why."""
        latest = self.windows[-1]
        if incidents := self.pager.incidents:
            is_quality = any(incident.trouble is Trouble.QUALITY for incident in incidents)
            return Verdict.BLOCKED if is_quality else Verdict.INCONCLUSIVE, count(len(incidents), "open incident")
        if now - latest.started > self._longest_silence():
            return Verdict.INCONCLUSIVE, f"no window since {latest.started:%Y-%m-%d %H:%M} UTC"
        if latest.state is State.BAD:
            streak = max(self.pager.streak(metric.name) for metric in latest.metrics)
            return Verdict.INCONCLUSIVE, f"{count(streak, 'bad window')} in a row; {self.pager.windows} would page"
        if latest.state is State.UNKNOWN:
            return Verdict.INCONCLUSIVE, "cannot tell from the last window"
        return Verdict.PASS, "healthy"

    def _longest_silence(self) -> timedelta:
        gaps = [(later.started - earlier.started).total_seconds() for earlier, later in pairwise(self.windows)]
        return max(_LEAST_SILENCE[self.source], timedelta(seconds=_MISSED_WINDOWS * median(gaps or [0])))


def read_streams(history: History, last: int) -> list[Stream]:
    """With the `last` windows of each."""
    return [_stream(history, source, config, last) for source, config in history.streams()]


def _stream(history: History, source: WindowSource, config: str, last: int) -> Stream:
    def failures(window: str) -> tuple[Failure, ...]:
        return found.failures if (found := history.window(source, config, window)) else ()

    pages = {page.incident.id: page for page in history.pages(source, config) if not page.is_recovery}
    newest_first = history.incidents(source, config)[::-1]
    shown = [each for index, each in enumerate(newest_first) if index < _MOST_INCIDENTS or not each.closed]
    episodes = (Episode(each, pages[each.id], _about(each, failures(each.window))) for each in shown)
    windows = history.windows(source, config, last=last)
    latest = failures(windows[-1].id)[:_MOST_TRACES]
    return Stream(source, config, history.pager(source, config), tuple(windows), tuple(episodes), latest)


def _about(incident: Incident, failures: tuple[Failure, ...]) -> tuple[Failure, ...]:
    related = [each for each in failures if each.id == incident.failure or {*each.metrics} & {*incident.metrics}]
    return tuple(sorted(related, key=lambda each: each.id != incident.failure)[:_MOST_TRACES])


def draw_pulse(histories: Iterable[History], now: datetime, last: int = CHARTED_WINDOWS) -> tuple[str, str]:
    """The mode `pulse`. Returns the headline, and the page."""
    streams = [stream for history in histories for stream in read_streams(history, last)]
    return summary(streams, now)[1], render_pulse(streams, now)


def summary(streams: Sequence[Stream], now: datetime) -> tuple[Verdict, str]:
    """The state of the worst stream, in a line of plain text."""
    if not streams:
        return Verdict.INCONCLUSIVE, "No window has been recorded"
    worst = min(streams, key=lambda stream: _WORST_FIRST.index(stream.state(now)[0]))
    verdict, why = worst.state(now)
    return verdict, "Healthy" if verdict is Verdict.PASS else f"{worst.source.capitalize()} ({worst.config}): {why}"


def render_pulse(streams: Sequence[Stream], now: datetime) -> str:
    verdict, headline = summary(streams, now)
    return render_page(
        _own("pulse.html.jinja"),
        style=asset("report.css") + _own("pulse.css"),
        verdict=verdict,
        headline=headline,
        streams=streams,
        now=now,
        charts=charts,
        plot={"left": LEFT, "right": RIGHT, "top": TOP, "bottom": BOTTOM},
        wording=wording,
        when="{:%Y-%m-%d %H:%M}".format,
        trace=render_trial,
    )


def _own(name: str) -> str:
    return files("gate.live.pulse").joinpath(name).read_text(encoding="utf-8")


@dataclass(frozen=True)
class Point:
    x: float
    y: float  # At the bottom when the window cannot tell.
    window: Window
    metric: PassRate | None

    @property
    def state(self) -> State:
        return self.metric.state if self.metric else State.UNKNOWN


@dataclass(frozen=True)
class Band:
    """The shading of an incident."""

    x: float
    width: float
    incident: Incident


@dataclass(frozen=True)
class Chart:
    name: str
    floor: float  # The rate at the bottom. The top is 100%.
    line: str
    threshold: str
    points: tuple[Point, ...]
    bands: tuple[Band, ...]

    @property
    def is_sparse(self) -> bool:
        return len(self.points) <= _MOST_DOTS

    def incident_at(self, point: Point) -> Incident | None:
        """The newest. A dot covers its band, and so needs the same link."""
        at, incidents = point.window.started, (band.incident for band in self.bands)
        return next((each for each in incidents if each.since <= at <= (each.closed or at)), None)


def charts(stream: Stream) -> list[Chart]:
    """Those of the latest window first, in its order."""
    names = dict.fromkeys(metric.name for window in reversed(stream.windows) for metric in window.metrics)
    return [_chart(stream, name) for name in names]


def _chart(stream: Stream, name: str) -> Chart:
    series = [(window, next((it for it in window.metrics if it.name == name), None)) for window in stream.windows]
    measured = [(window, metric) for window, metric in series if metric]
    lowest = min(min(metric.threshold, _known_rate(metric, 1)) for _, metric in measured)
    floor = max(math.ceil(round(lowest * 10, 6)) - 1, 0) / 10

    def y(rate: float) -> float:
        return round(BOTTOM - (rate - floor) / (1 - floor) * (BOTTOM - TOP), 1)

    points = tuple(
        Point(_x(stream, window.started), y(_known_rate(metric, floor)), window, metric) for window, metric in series
    )
    # A window that cannot tell is a gap, not a slope between its neighbours. `h0` draws a point that stands alone.
    runs = (run for is_known, run in groupby(points, lambda point: point.state is not State.UNKNOWN) if is_known)
    line = "".join("M" + "L".join(f"{point.x} {point.y}" for point in run) + "h0" for run in runs)
    levels = [next(run) for _, run in groupby(measured, lambda each: each[1].threshold)]
    steps = "".join(f"H{_x(stream, window.started)}V{y(metric.threshold)}" for window, metric in levels[1:])
    threshold = f"M{LEFT} {y(levels[0][1].threshold)}{steps}H{RIGHT}"
    return Chart(name, floor, line, threshold, points, tuple(_bands(stream, name)))


def _known_rate(metric: PassRate | None, otherwise: float) -> float:
    return otherwise if metric is None or metric.rate is None or metric.state is State.UNKNOWN else metric.rate


def _bands(stream: Stream, name: str) -> Iterator[Band]:
    for incident in (episode.incident for episode in stream.episodes):
        end = incident.closed or stream.windows[-1].started
        if name in (incident.metrics or (name,)) and end >= stream.windows[0].started:
            left = min(_x(stream, incident.since), RIGHT - _NARROWEST_BAND)
            yield Band(left, round(max(_x(stream, end) - left, _NARROWEST_BAND), 1), incident)


def _x(stream: Stream, at: datetime) -> float:
    first, last = stream.windows[0].started, stream.windows[-1].started
    share = (at - first) / (last - first) if last > first else 1
    return round(LEFT + min(max(share, 0), 1) * (RIGHT - LEFT), 1)
