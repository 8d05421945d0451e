"""A live conversation, and its time, variant and rating in the spellings that logs use."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import lru_cache

from gate.core.errors import quoted
from gate.core.json_values import well_formed
from gate.core.trace import Trace
from gate.model.formats.transcript import BadTranscript

# Asked once for each conversation, with its id, before the costly part of reading it.
Keep = Callable[[str], bool]

_TIMES = ("timestamp", "time", "ts", "createdat", "created", "startedat", "starttime", "datetime", "date")
_VARIANTS = ("variant", "arm", "abvariant", "experimentvariant", "abgroup")
_THUMBS = ("thumbs", "thumb", "thumbsup", "feedback", "userfeedback", "vote", "liked", "helpful")
_RATINGS = ("rating", "userrating", "stars", *_THUMBS)
_CORRECTIONS = ("correction", "expectedanswer", "correctanswer")
_GOOD = {"up", "thumbsup", "good", "positive", "like", "liked", "helpful", "yes", "true", "👍"}
_BAD = {"down", "thumbsdown", "bad", "negative", "dislike", "disliked", "unhelpful", "nothelpful", "no", "false", "👎"}
_WORST, _BEST = 1.0, 5.0
_YEAR_2000, _YEAR_3000 = 946_684_800, 32_503_680_000


@dataclass(frozen=True)
class Conversation:
    """As it was recorded: nothing in it has been redacted."""

    id: str  # Its own, or else a hash of its messages.
    place: str  # Where it was read: `day.jsonl:12`.
    trace: Trace  # With the tool results, the system prompt and the usage.
    timestamp: datetime | None = None  # In UTC.
    variant: str | None = None
    # A number is as it was written. A thumb, a word or a boolean is 1 for bad and 5 for good.
    rating: float | None = None
    correction: str | None = None  # The right answer, as a user or a reviewer gave it.
    lang: str | None = None
    agent: str | None = None  # Its name in gate.yml, if the log gives one.
    expect: object = None  # As `gate score` reads it, and not yet validated.
    # Why the trace is not all that was said, so that no check can pass it: content was not captured, say.
    gap: str | None = None

    def labelled(self, labels: "Labels") -> "Conversation":
        told = replace(self, lang=labels.text("lang"), agent=labels.text("agent", "agent_name", "gen_ai.agent.name"))
        return replace(told, variant=labels.variant, rating=labels.rating, correction=labels.correction)


@dataclass(frozen=True)
class BadLine:
    place: str
    problem: str  # May quote the line.
    was_kept: bool = False  # The fault showed only after `Keep` had said yes.

    def __str__(self) -> str:
        return f"{self.place}: {self.problem}"


class Labels:
    """Keys match whatever their case and punctuation: `created_at` is `createdAt`. An earlier source wins."""

    def __init__(self, *sources: Mapping[str, object]) -> None:
        self._values = {
            _plain(key): value
            for source in reversed(sources)
            for key, value in source.items()
            if value is not None and value != ""
        }

    def first(self, keys: Iterable[str]) -> object:
        return next((self._values[key] for key in keys if key in self._values), None)

    def text(self, *keys: str) -> str | None:
        value = self.first(keys)
        return (well_formed(str(value)).strip() or None) if isinstance(value, str | int | float) else None

    def amount(self, *keys: str) -> float | None:
        number = _number(self.first(keys))
        return number if number is not None and 0 <= number < 1e12 else None

    @property
    def timestamp(self) -> datetime | None:
        value = self.first(_TIMES)
        return None if value is None else read_time(value)

    @property
    def variant(self) -> str | None:
        return self.text(*_VARIANTS)

    @property
    def correction(self) -> str | None:
        nested = (value for key, value in self._values.items() if key in _RATINGS and isinstance(value, dict))
        return self.text(*_CORRECTIONS) or Labels(*nested).text(*_CORRECTIONS)

    @property
    def rating(self) -> float | None:
        ratings = (_rating(self._values[key], key in _THUMBS) for key in _RATINGS if key in self._values)
        return next((rating for rating in ratings if rating is not None), None)


def read_time(value: object) -> datetime:
    """ISO 8601, RFC 2822, or seconds to nanoseconds since 1970. A time with no zone is in UTC."""
    number = _number(value)
    for seconds in () if number is None else (number / 10**power for power in (0, 3, 6, 9)):
        if _YEAR_2000 <= seconds < _YEAR_3000:
            return datetime.fromtimestamp(seconds, UTC)
    text = str(value).strip()
    for read in (_iso, parsedate_to_datetime):
        try:
            time = read(text)
            time = time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
        except (ValueError, OverflowError):
            continue
        if _YEAR_2000 <= time.timestamp() < _YEAR_3000:
            return time
    raise BadTranscript(
        f"the timestamp {quoted(well_formed(text))} is no time since 2000. Write it as 2027-01-31T09:30:00Z"
    )


def _iso(text: str) -> datetime:
    return datetime.fromisoformat(text.upper().removesuffix("UTC").strip().replace("/", "-"))


def _rating(value: object, is_thumb: bool) -> float | None:
    if isinstance(value, dict):
        inner = Labels(value)
        return inner.rating if inner.rating is not None else _rating(inner.first(("value", "score")), is_thumb)
    if (number := _number(value)) is not None:
        return (_BEST if number > 0 else _WORST) if is_thumb and number in (-1, 0, 1) else number
    if isinstance(value, str) and (stars := re.fullmatch(r"\s*([0-5](?:\.\d)?)\s*(?:/\s*5|stars?)\s*", value)):
        return float(stars[1])
    word = _plain(str(value)) if isinstance(value, str | bool) else ""
    return _BEST if word in _GOOD else _WORST if word in _BAD else None


def _number(value: object) -> float | None:
    try:
        number = float(value) if isinstance(value, str | int | float) and not isinstance(value, bool) else math.nan
    except (ValueError, OverflowError):
        return None
    return number if math.isfinite(number) else None


@lru_cache(maxsize=1024)
def _plain(key: str) -> str:
    return re.sub(r"[\s_.@-]", "", key).lower()
