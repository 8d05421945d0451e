"""Scored conversations, counted by window. What grows with their number is kept on disk."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from gate.core.frozen import digest
from gate.live.drift.conversation import Conversation
from gate.live.drift.scoring import UNCHECKED, Sampler, Scored
from gate.live.drift.spans import scratch_database
from gate.live.private import made_up
from gate.live.window import Failure, Window, WindowSource
from gate.privacy.conversation import Public
from gate.privacy.pseudonyms import private_text
from gate.spec.monitoring import Drift, minutes_in
from gate.spec.secrets import Redaction, private_trial
from gate.text.display import count, one_line
from gate.verdict.rates import OVERALL, PassRate

_TABLES = """
CREATE TABLE seen (key TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE failures (slot INTEGER, body TEXT);
CREATE INDEX failures_by_slot ON failures (slot);
"""
_EXAMPLES = 5  # Kept in each window, for each check and for what could not be judged.
_UNDATED = -1


@dataclass
class _Slot:
    """One window while it is being counted. Its number is how many window lengths after 1970 it starts."""

    outcomes: Counter[tuple[str, bool | None]] = field(default_factory=Counter)  # By metric.
    examples: Counter[str] = field(default_factory=Counter)
    unchecked: int = 0
    cause: str = ""  # Why the first that could not be judged could not.
    content: int = 0  # A hash of its conversations, in any order.


class WindowCounts:
    def __init__(self, settings: Drift, config: str, redaction: Redaction, public: Public) -> None:
        self.settings, self._config, self._redaction, self._public = settings, config, redaction, public
        self.length = timedelta(minutes=minutes_in(settings.window))
        self._slots: dict[int, _Slot] = defaultdict(_Slot)
        self._database = scratch_database(_TABLES)

    def close(self) -> None:
        self._database.close()

    @property
    def undated(self) -> int:
        slot = self._slots.get(_UNDATED, _Slot())
        return sum(slot.outcomes[OVERALL, passed] for passed in (True, False, None))

    @property
    def is_dated(self) -> bool:
        return bool(self._slots.keys() - {_UNDATED})

    def is_new(self, conversation: Conversation) -> bool:
        """False for one that has come before, as in exports that overlap."""
        said = [step.text for step in conversation.trace.steps]
        key = digest(conversation.id, conversation.timestamp, conversation.variant, said, ascii(conversation.expect))
        if is_new := self._database.execute("INSERT OR IGNORE INTO seen VALUES (?)", (key,)).rowcount > 0:
            self._slots[self._number(conversation.timestamp)].content ^= int(key, 16)
        return is_new

    def add(self, conversation: Conversation, scored: Scored) -> None:
        number = self._number(conversation.timestamp)
        slot = self._slots[number]
        outcomes = {OVERALL: scored.passed} | {_metric(key): held for key, held in scored.checks.items()}
        slot.outcomes.update(outcomes.items())
        slot.unchecked += scored.is_unchecked
        if scored.passed or scored.is_unchecked:
            return
        against = tuple(name for name, held in outcomes.items() if held is scored.passed)
        kinds = against if scored.passed is False else ("",)
        if min(slot.examples[kind] for kind in kinds) < _EXAMPLES:
            slot.examples.update(kinds)
            trial = made_up(private_trial(scored.trial, self._redaction, self._public.limits), self._public)
            slot.cause = slot.cause or (scored.passed is None and trial.trace.error) or ""
            failure = Failure(id=self._shown_id(conversation), metrics=against, trial=trial, is_made_up=True)
            self._database.execute("INSERT INTO failures VALUES (?, ?)", (number, failure.model_dump_json()))

    def windows(self, now: datetime, sampler: Sampler) -> Iterator[Window]:
        """Oldest first. Input with no timestamps at all is one window, which its content names."""
        error = self._input_error(sampler)
        if error and not sampler.sampled:  # Nothing says which windows the input was of, so it is the last whole one.
            yield self.last_whole(now, error)
        if self.undated and not self.is_dated:
            yield self._window(_UNDATED, f"undated-{self._slots[_UNDATED].content:020x}", now, error)
        for number in sorted(self._slots.keys() - {_UNDATED}):
            if self._slots[number].outcomes:
                yield self._window(number, *self._name(number), error)

    def last_whole(self, now: datetime, error: str) -> Window:
        """The latest window that has ended, as one that could not be judged."""
        id, started = self._name(self._number(now) - 1)
        return Window(id=id, source=WindowSource.DRIFT, config=self._config, started=started, error=error)

    def _input_error(self, sampler: Sampler) -> str | None:
        """What is wrong with the input as a whole, and so with each window."""
        if sampler.is_unreadable:
            return f"{count(sampler.bad, 'line')} could not be read. The first: {sampler.first_bad}"
        if self.is_dated and self.undated * 2 > sampler.sampled:
            return f"{self.undated:,} of {sampler.sampled:,} sampled conversations have no timestamp."
        return None

    def _shown_id(self, conversation: Conversation) -> str:
        """A stand-in tells no two conversations apart, so its place in the log goes with it."""
        redact = self._redaction.redactor.redact
        id = private_text(redact(conversation.id))
        return one_line(id if id == conversation.id else f"{id} ({redact(conversation.place)})", 200)

    def _number(self, time: datetime | None) -> int:
        return _UNDATED if time is None else int(time.timestamp() // self.length.total_seconds())

    def _name(self, number: int) -> tuple[str, datetime]:
        started = datetime.fromtimestamp(number * self.length.total_seconds(), UTC)
        return f"{started:%Y%m%dT%H%MZ}-{minutes_in(self.settings.window)}m", started

    def _window(self, number: int, id: str, started: datetime, input_error: str | None) -> Window:
        slot, settings = self._slots[number], self.settings
        thresholds = {_metric(key): share for key, share in settings.checks.items()}
        metrics = tuple(
            PassRate(
                name=name,
                passed=slot.outcomes[name, True],
                judged=slot.outcomes[name, True] + slot.outcomes[name, False],
                unjudged=slot.outcomes[name, None],
                threshold=thresholds.get(name, settings.threshold),
                min_samples=settings.min_samples,
            )
            for name in sorted({name for name, _ in slot.outcomes}, key=lambda name: (name != OVERALL, name))
        )
        rows = self._database.execute("SELECT body FROM failures WHERE slot = ? ORDER BY rowid", (number,))
        return Window(
            id=id,
            source=WindowSource.DRIFT,
            config=self._config,
            started=started,
            metrics=metrics,
            error=input_error or _error(slot, metrics[0]),
            failures=tuple(Failure.model_validate_json(body) for (body,) in rows),
        )


def _metric(check: str) -> str:
    return f"check:{check}"


def _error(slot: _Slot, overall: PassRate) -> str | None:
    """A quiet hour is no error. Enough traffic, most of which cannot be judged, is one."""
    blind = overall.unjudged - (slot.unchecked if overall.judged else 0)
    if blind <= overall.judged or overall.judged + blind < overall.min_samples:
        return None
    share = f"{blind:,} of {overall.judged + overall.unjudged:,} sampled conversations"
    return one_line(f"{share} could not be judged. The first: {slot.cause or UNCHECKED}.", 600)
