"""What the history holds about one source and configuration, and the state that it is in now."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise
from statistics import median

from gate.core.run import Verdict
from gate.live.history.store import History
from gate.live.pager import Incident, Page, Pager, Trouble
from gate.live.window import Failure, State, Window, WindowSource
from gate.report.wording import count

# A scheduler that has stopped sends no page, so its last good window must not pass for the present.
_MISSED_WINDOWS = 4
_LEAST_SILENCE = {WindowSource.CANARY: timedelta(hours=2), WindowSource.DRIFT: timedelta(days=2)}
_MOST_INCIDENTS = 50
_MOST_TRACES = 5


@dataclass(frozen=True)
class Episode:
    incident: Incident
    page: Page  # The one that opened it.
    failures: tuple[Failure, ...]  # The one that the page points at comes first.


@dataclass(frozen=True)
class Stream:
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
