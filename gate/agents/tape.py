"""One trial's model calls, kept so that another trial can start from them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from gate.core.json_values import Json


@dataclass(frozen=True)
class Exchange:
    request: Json
    reply: Json
    step: int  # How many of the trace's steps came before the reply.


@dataclass
class Tape:
    """Answers from `lent` for as long as the requests are the very same, and never again after one that is not."""

    lent: Sequence[Exchange] = ()
    exchanges: list[Exchange] = field(default_factory=list)
    borrowed: int = 0

    def reply_to(self, request: Json) -> Json | None:
        at = len(self.exchanges)
        if self.borrowed == at < len(self.lent) and self.lent[at].request == request:
            self.borrowed += 1
            return self.lent[at].reply
        return None

    def record(self, request: Json, reply: Json, step: int) -> None:
        self.exchanges.append(Exchange(request, reply, step))
