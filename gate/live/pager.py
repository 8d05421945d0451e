"""A pure step from the pager's state and one window to the next state, and the pages that the window causes.

Each metric remembers when it was last good, and the bad windows since. That does not depend on the order in which
windows arrive, nor on how often one does. A window that cannot tell changes nothing.
"""

from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Literal

from pydantic import Field

from gate.core.frozen import Record, digest
from gate.core.trace import Outcome
from gate.live.window import Failure, Window, WindowSource
from gate.report.excerpt import excerpt
from gate.text.display import clip
from gate.verdict.rates import PassRate, State

WINDOWS = 3
_ERRORS = ""  # Whether windows can be judged at all is tracked like a metric, under a name that none has.
# Judged windows without a metric, after which it is no longer measured. Traffic may just not touch one for a while.
_GONE_AFTER = {WindowSource.CANARY: 1, WindowSource.DRIFT: 48}
_REMEMBERED = 100  # Bad windows: as many as a page can be made to wait for.
_EXCERPT_CHARS = 1200
_MADE_UP = "Private names, dates and figures in the trace are made up."


class Trouble(StrEnum):
    QUALITY = "quality"  # Pass rates are under their thresholds.
    ERRORS = "errors"  # Windows cannot be judged.


class Incident(Record):
    id: str
    source: WindowSource
    config: str
    trouble: Trouble
    metrics: tuple[str, ...] = ()  # Those that tripped together. None for errors.
    windows: int = WINDOWS  # The bad windows in a row that opened it.
    since: datetime  # When the first of them started.
    opened: datetime
    window: str  # The id of the window that opened it, whose traces are kept.
    failure: str | None = None  # The id of the failure in that window that its page points at.
    closed: datetime | None = None
    closed_by: str | None = None  # A window's id.


class Page(Record):
    """One message, with all that a channel needs. It is a recovery when its incident is closed."""

    version: Literal[1] = 1
    incident: Incident
    metrics: tuple[PassRate, ...] = ()  # The incident's, as this window measured them.
    gone: tuple[str, ...] = ()  # The incident's that are no longer measured.
    error: str | None = None  # May quote a server.
    excerpt: str = ""  # Of the failing trace: a model's text.
    link: str | None = None
    notes: tuple[str, ...] = ()

    @property
    def is_recovery(self) -> bool:
        return self.incident.closed is not None

    @property
    def id(self) -> str:
        return f"{self.incident.id}-{'recovery' if self.is_recovery else 'page'}"


class Track(Record):
    good: datetime | None = None  # When the latest good window started.
    bad: tuple[datetime, ...] = ()  # When each bad window since then started, in order.
    paged: bool = False
    absent: int = 0  # Judged windows in a row that did not have this metric.

    def after(self, state: State, at: datetime) -> "Track":
        if state is State.UNKNOWN or (self.good and at <= self.good):
            return Track(good=self.good, bad=self.bad, paged=self.paged)
        if state is State.BAD:
            return Track(good=self.good, bad=tuple(sorted({*self.bad, at})[-_REMEMBERED:]), paged=self.paged)
        later = tuple(each for each in self.bad if each > at)
        return Track(good=at, bad=later, paged=self.paged and bool(later))


class Pager(Record):
    """What is remembered of one source and configuration."""

    version: Literal[1] = 1
    windows: int = WINDOWS
    latest: datetime | None = None
    tracks: dict[str, Track] = Field(default_factory=dict)
    incidents: tuple[Incident, ...] = ()  # The open ones.

    def streak(self, metric: str | None) -> int:
        """Its bad windows in a row. For None, the windows in a row that errored."""
        return len(self.tracks.get(metric or _ERRORS, Track()).bad)


def step(pager: Pager, window: Window, windows: int | None = None) -> tuple[Pager, tuple[Page, ...]]:
    """`windows` is how many bad ones in a row page; None keeps the last number. Recoveries come first."""
    needed, at = windows or pager.windows, window.started
    if window.source is WindowSource.CANARY and pager.latest:
        # A canary's windows count in the order in which they end, so that no machine's wrong clock can silence it.
        at = max(at, pager.latest + timedelta(microseconds=1))
    states = {metric.name: metric.state for metric in window.metrics}
    states[_ERRORS] = State.BAD if window.error else State.UNKNOWN if window.state is State.UNKNOWN else State.GOOD
    is_judged = states[_ERRORS] is State.GOOD
    is_newest = pager.latest is None or at > pager.latest
    tracks = dict(_without_gone(pager.tracks, states, window.source) if is_judged and is_newest else pager.tracks)
    tracks |= {name: tracks.get(name, Track()).after(state, at) for name, state in states.items()}

    over = [incident for incident in pager.incidents if is_judged and _is_over(incident, tracks, states)]
    tripped = [
        name
        for name, state in states.items()
        if state is State.BAD and not tracks[name].paged and len(tracks[name].bad) >= needed
    ]
    # A metric that flaps while its incident goes on has been paged for, and nobody was told that it recovered.
    ongoing = (each.metrics for each in pager.incidents if any(tracks.get(it, Track()).paged for it in each.metrics))
    told = {_ERRORS}.union(*ongoing)
    groups = ([name for name in tripped if name not in told], [name for name in tripped if name == _ERRORS])
    pages = [_page(window, {name: tracks[name] for name in group}) for group in groups if group]
    tracks |= {name: tracks[name].model_copy(update={"paged": True}) for name in tripped}
    still_open = (*(each for each in pager.incidents if each not in over), *(page.incident for page in pages))
    after = Pager(windows=needed, latest=at if is_newest else pager.latest, tracks=tracks, incidents=still_open)
    return after, (*(_recovery(incident, window, tracks) for incident in over), *pages)


def _without_gone(
    tracks: Mapping[str, Track], states: Mapping[str, State], source: WindowSource
) -> Iterator[tuple[str, Track]]:
    for name, track in tracks.items():
        if name in states:
            yield name, track
        elif track.absent + 1 < _GONE_AFTER[source]:
            yield name, track.model_copy(update={"absent": track.absent + 1})


def _is_over(incident: Incident, tracks: Mapping[str, Track], states: Mapping[str, State]) -> bool:
    """None of its metrics was bad when last seen, and this window has something to say about that."""
    names = incident.metrics or (_ERRORS,)
    if any(name in tracks and tracks[name].bad for name in names):
        return False
    return any(name not in tracks or states.get(name) is State.GOOD for name in names)


def _page(window: Window, tripped: Mapping[str, Track]) -> Page:
    names = tuple(name for name in tripped if name != _ERRORS)
    failure = _witness(window, names)
    shortest = min(tripped.values(), key=lambda track: len(track.bad))
    incident = Incident(
        id=digest(window.source, window.config, window.id, names)[:12],
        source=window.source,
        config=window.config,
        trouble=Trouble.QUALITY if names else Trouble.ERRORS,
        metrics=names,
        windows=len(shortest.bad),
        since=min(shortest.bad[0], window.started),
        opened=window.started,
        window=window.id,
        failure=failure.id if failure else None,
    )
    shown = excerpt(failure.trial, withheld=failure.is_withheld or not names) if failure else ""
    return Page(
        incident=incident,
        metrics=tuple(metric for metric in window.metrics if metric.name in names),
        error=None if names else window.error,
        excerpt=clip(shown, _EXCERPT_CHARS),
        link=window.link(failure),
        notes=(*window.notes, _MADE_UP) if names and failure and failure.is_made_up else window.notes,
    )


def _witness(window: Window, names: tuple[str, ...]) -> Failure | None:
    """The failure that counts against most of the metrics. For errors, a trial that was not judged."""
    fitting = [each for each in window.failures if (each.trial.outcome is Outcome.FAILED) == bool(names)]
    return max(fitting, key=lambda each: len({*names} & {*each.metrics}), default=None)


def _recovery(incident: Incident, window: Window, tracks: Mapping[str, Track]) -> Page:
    """That windows can be judged again must not pass for good news about one that is bad."""
    names = incident.metrics or [metric.name for metric in window.metrics if metric.state is State.BAD]
    return Page(
        incident=incident.model_copy(update={"closed": max(window.started, incident.opened), "closed_by": window.id}),
        metrics=tuple(metric for metric in window.metrics if metric.name in names),
        gone=tuple(name for name in incident.metrics if name not in tracks),
    )
