"""The geometry of one metric's chart, in the units of its SVG."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby

from gate.live.pager import Incident
from gate.live.pulse.stream import Stream
from gate.live.window import PassRate, State, Window

LEFT, RIGHT, TOP, BOTTOM = 40, 392, 8, 112
_NARROWEST_BAND = 6  # Wide enough to click.
_MOST_DOTS = 48  # With more windows, the good ones are only a line.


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
