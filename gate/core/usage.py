"""What model calls used, how they are billed, and the prices that a run puts on them."""

from collections.abc import Iterable
from math import ceil
from operator import not_

from pydantic import Field

from gate.core.frozen import Record

_COUNTS = ("calls", "input_tokens", "cached_tokens", "cache_write_tokens", "output_tokens")
_PRICE_STEP = 8_000  # Tokens. Prices rise with a request's size at multiples of this: 128,000, 200,000, 272,000.


class Charge(Record):
    """Calls of about one size to one model: what a price is put on."""

    asked: str = ""
    answered: str = ""  # The name in the reply, which an alias or a deployment may not share.
    address: str = Field(default="", exclude=True, repr=False)  # Where the model has its own.
    role: str = Field(default="", exclude_if=not_)  # Such as "writer" or "judge". Empty for an agent's own calls.
    calls: int = 1
    input_tokens: int = 0  # With the next two. It is 0 for calls whose server reported no tokens.
    cached_tokens: int = 0
    cache_write_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None  # In US dollars.
    saved: float | None = Field(default=None, exclude_if=not_)  # By the cache, less what writing to it cost.

    @property
    def model(self) -> str:
        return self.answered or self.asked


def merged(charges: Iterable[Charge]) -> tuple[Charge, ...]:
    totals: dict[object, Charge] = {}
    for charge in charges:
        size = ceil(charge.input_tokens / charge.calls / _PRICE_STEP)
        key = charge.asked, charge.answered, charge.address, charge.role, size
        if before := totals.get(key):
            charge = charge.model_copy(update={name: getattr(before, name) + getattr(charge, name) for name in _COUNTS})
        totals[key] = charge
    return tuple(totals.values())


class Usage(Record):
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0.0
    cost: float | None = None  # In US dollars. None when it is unknown, or not yet worked out.
    charges: tuple[Charge, ...] = Field(default=(), exclude=True)  # Until they have been priced.

    def of_request(self, model: str, address: str | None, seconds: float, role: str = "") -> "Usage":
        """A reply's usage, with what only the caller knows."""
        known = {"asked": model, "address": address or "", "role": role}
        charges = tuple(each.model_copy(update=known) for each in self.charges)
        return self.model_copy(update={"seconds": seconds, "charges": charges})

    def __add__(self, other: "Usage") -> "Usage":
        costs = [each.cost for each in (self, other) if each.calls]
        return Usage(
            calls=self.calls + other.calls,
            input_tokens=self.input_tokens + other.input_tokens,
            output_tokens=self.output_tokens + other.output_tokens,
            seconds=self.seconds + other.seconds,
            cost=sum(filter(None, costs)) if costs and None not in costs else None,
            charges=merged(self.charges + other.charges),
        )


class Price(Record):
    """US dollars for a million tokens."""

    model: str
    input: float
    output: float
    cached_input: float | None = None
    cache_write: float | None = None


class PriceList(Record):
    own: tuple[Price, ...] = ()  # From gate.yml.
    address: str = Field(default="", exclude=True, repr=False)  # The usual one, which tells whose prices apply.
