"""A figure as it was written, and whether it agrees with a value."""

from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

# However few digits are shown, no rounding is wider: $1 million is not 1,284,500, nor $0.0 million 410.
WIDEST_ROUNDING = Decimal("0.15")


class Unit(StrEnum):
    MONEY = "money"
    PERCENT = "percent"
    NUMBER = "number"


@dataclass(frozen=True, slots=True)
class Currency:
    name: str  # The ISO code that it usually means (USD for "$"), or the word where there is none ("peso").
    codes: frozenset[str]  # Every ISO code that it can mean.


@dataclass(frozen=True, slots=True)
class Figure:
    """For "$1.28M": `digits` is 1.28, `scale` 1,000,000, `precision` 10,000 and `value` 1280000.0."""

    text: str
    start: int
    end: int
    digits: Decimal
    scale: Decimal
    precision: Decimal  # What one step of the last digit shown is worth.
    unit: Unit
    money: Currency | None = None
    in_range: bool = False  # One end of "$5-6 million".

    @property
    def amount(self) -> Decimal:
        return self.digits * self.scale

    @property
    def value(self) -> float:
        return float(self.amount)

    @property
    def currency(self) -> str | None:
        return self.money.name if self.money else None

    @property
    def significant_digits(self) -> tuple[int, ...]:
        return self.digits.normalize().as_tuple().digits

    def rounds(self, exact: Decimal) -> bool:
        """Whether this is an honest rounding of `exact`, at the precision shown."""
        return abs(self.amount - exact) <= min(self.precision / 2, abs(exact) * WIDEST_ROUNDING)
