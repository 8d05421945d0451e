"""What a pull request keeps from one of its runs to the next."""

from collections import defaultdict, deque
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any, Literal

from pydantic import Field

from gate.core.frozen import Record, digest
from gate.core.json_values import Json
from gate.core.trace import Trial

AFRESH = "gate-afresh"  # The label.
SHELF_LIFE = timedelta(days=3)  # Providers change their models.


class KeptTrial(Record):
    # A hash of its case, its purpose and all that it depended on. A number, which no redaction can alter.
    key: int
    trial: Trial


class KeptReply(Record):
    """To a request that came before the trials: the writer's, or a program's while its tools were found."""

    key: int
    made: datetime
    body: dict[str, Any]


class Dossier(Record):
    version: Literal[1] = 1
    trials: tuple[KeptTrial, ...] = ()
    replies: tuple[KeptReply, ...] = ()
    confirmed: tuple[int, ...] = ()  # A hash of each regression that was ever confirmed, with what it was seen on.
    workflows: str | None = None  # Git's id of `.github/` in the commit that ran, which may be a test merge.
    note: str | None = Field(default=None, exclude=True)  # Why earlier trials are not in it.

    def fresh(self, now: datetime) -> "Dossier":
        trials = tuple(it for it in self.trials if it.trial.made and now - it.trial.made <= SHELF_LIFE)
        replies = tuple(it for it in self.replies if now - it.made <= SHELF_LIFE)
        return self.model_copy(update={"trials": trials, "replies": replies})


def number_of(*parts: object) -> int:
    """A hash that any JSON reader keeps whole."""
    return int(digest(*parts)[:13], 16)


class ReplyMemo:
    """Each earlier reply answers one request, so that a retry is a new call."""

    def __init__(self, earlier: Iterable[KeptReply], now: datetime) -> None:
        self.kept: list[KeptReply] = []
        self._now = now
        self._earlier: dict[int, deque[KeptReply]] = defaultdict(deque)
        for each in earlier:
            self._earlier[each.key].append(each)

    def take(self, key: int) -> Json | None:
        if not self._earlier[key]:
            return None
        self.kept.append(self._earlier[key].popleft())
        return self.kept[-1].model_copy(deep=True).body

    def keep(self, key: int, body: Json) -> None:
        self.kept.append(KeptReply(key=key, made=self._now, body=body).model_copy(deep=True))
