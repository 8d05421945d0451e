"""Makes up the amounts of one conversation, so that what can be worked out from them still can.

A stand-in has as many digits as its amount. It keeps its place among the others and on its side of each limit, and a
total is the total of the stand-ins.
"""

import hashlib
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal
from functools import lru_cache
from itertools import combinations, count

from gate.core.patterns import lazy_re

_DECIMAL_COMMA = lazy_re(r",\d\d?$|\.\d{3}[.,]")
_LONGEST = 15  # Characters. A longer number is an id, and takes part in no sum.
_MOST_PAIRED, _MOST_TOTALLED = 40, 600
_TRIES = 30
_SCALES = (0, 3, 6, 9, -3, -6, -9)  # Data in thousands or millions, or an answer in them.

_Pair = tuple[Decimal, Decimal]  # An amount and its stand-in.


class Amounts:
    """Each number is as it is written, with no sign or unit."""

    def __init__(self) -> None:
        self.public: set[str] = set()  # By `essence`.
        self._limits: list[Decimal] = []
        self._groups: list[list[str]] = []
        self._waiting: dict[str, str] = {}
        self._digits: dict[str, str] = {}
        self._worked_out: dict[str, _Pair] = {}
        self._known: tuple[list[_Pair], list[_Pair]] | None = None
        self._taken: set[str] = set()
        self._serial = count()

    @property
    def hides_any(self) -> bool:
        return bool(self._waiting or self._digits)

    def limit(self, numbers: Iterable[str]) -> None:
        self._limits = sorted({*self._limits, *map(_value, filter(_is_amount, numbers))})

    def reserve(self, numbers: Iterable[str]) -> None:
        """No stand-in will be one of them."""
        self._taken.update(map(significant, numbers))

    def group(self, numbers: Iterable[str]) -> None:
        """Numbers of the data that belong together, such as a column, whether or not they are hidden."""
        self._groups.append(list(filter(_is_amount, numbers)))

    def hide(self, number: str) -> None:
        if not self.is_hidden(number):
            self._waiting[essence(number)] = number

    def is_hidden(self, number: str) -> bool:
        return any(essence(number) in each for each in (self._waiting, self._digits, self._worked_out))

    def follow(self, number: str) -> bool:
        """Whether it is hidden or comes from the data, and so has a stand-in that agrees with the data's."""
        self._settle()
        if self.is_hidden(number) or not _is_amount(number):
            return self.is_hidden(number)
        value, digits = _value(number), len(significant(number))
        step = Decimal(1).scaleb(value.adjusted() - digits + 1)
        given, results = self._known = self._known or self._results()
        # A few digits would match one of so many results by chance.
        sought = [(given, by) for by in _SCALES] + [(results, by) for by in (_SCALES if digits > 2 else (0,))]
        for is_exact in (True, False) if digits > 1 else (True,):
            for pairs, by in sought:
                low, high = ((value + side * step * (not is_exact) / 2).scaleb(-by) for side in (-1, 1))
                found = next((fake.scaleb(by) for real, fake in pairs if low <= real <= high), Decimal())
                if fake := _rounded(found, min(step, Decimal("0.01")) if is_exact else step):
                    self._worked_out[essence(number)] = value, fake
                    return True
        return False

    def masked(self, number: str) -> str:
        self._settle()
        if (pair := self._worked_out.get(essence(number))) and _is_amount(number):
            return _written_like(number, pair[1].scaleb(_value(number).adjusted() - pair[0].adjusted()))
        if (fake := self._digits.get(essence(number))) is None:
            return number
        zeros, digits = len(number) - len(number.lstrip("0.,")), iter(fake)
        return number[:zeros] + "".join(next(digits, "0") if each.isdigit() else each for each in number[zeros:])

    def _settle(self) -> None:
        if not self._waiting:
            return
        waiting, self._waiting, self._known = list(self._waiting.values()), {}, None
        amounts = sorted(filter(_is_amount, waiting), key=_value)
        bands: dict[_Pair, list[str]] = defaultdict(list)
        for number in amounts:
            bands[self._band(_value(number))].append(number)
        for (low, high), numbers in bands.items():
            for place, number in enumerate(numbers):
                low = self._place(number, low, low + (high - low) / (len(numbers) - place), high)
        for number in waiting:
            if essence(number) not in self._digits:
                tries = (self._drawn(len(significant(number))) for _ in range(_TRIES))
                self._take(number, next((it for it in tries if self._is_free(it, number)), "1"))
        # The smallest first, as a total may be a part of the next.
        for number in amounts if sum(map(len, self._groups)) <= _MOST_TOTALLED else ():
            if total := self._total(_value(number)):
                self._worked_out[essence(number)] = _value(number), total

    def _band(self, value: Decimal) -> _Pair:
        at, low = bisect_left(self._limits, value), Decimal(1).scaleb(value.adjusted())
        return max([low, *self._limits[:at][-1:]]), min([low * 10, *self._limits[at : at + 1]])

    def _place(self, number: str, low: Decimal, fair: Decimal, high: Decimal) -> Decimal:
        """Above `low`, and if it can, under `fair`, which leaves room for the larger ones. Returns the next `low`."""
        step = Decimal(1).scaleb(_value(number).adjusted() - len(significant(number)) + 1)
        for tried in range(_TRIES):
            share = Decimal(int.from_bytes(self._bytes(8))) / 2**64
            fake = (low + ((fair if tried * 2 < _TRIES else high) - low) * share).quantize(step, ROUND_DOWN)
            digits = significant(f"{fake:f}")
            if fake > low and len(digits) == len(significant(number)) and self._is_free(digits, number):
                self._take(number, digits)
                return fake
        return low

    def _is_free(self, digits: str, number: str) -> bool:
        is_used = digits in self._taken or digits in self.public
        return digits != significant(number) and (len(digits) == 1 or not is_used)

    def _take(self, number: str, digits: str) -> None:
        self._digits[essence(number)] = digits
        self._taken.add(digits)

    def _drawn(self, length: int) -> str:
        return "".join(str(1 + each % 8) for each in self._bytes(length))

    def _bytes(self, length: int) -> bytes:
        return hashlib.shake_128(f"amount {next(self._serial)}".encode()).digest(length)

    def _pairs(self, numbers: Iterable[str]) -> list[_Pair]:
        return [(_value(number), _value(self.masked(number))) for number in numbers]

    def _total(self, value: Decimal) -> Decimal | None:
        """The stand-in of an amount that is the sum of others in the data."""
        for group in self._groups:
            parts = [number for number in group if _value(number) < value]
            for some in (parts, *combinations(parts[: _MOST_PAIRED // 4], 2)):
                if sum(map(_value, some)) == value and any(map(self.is_hidden, some)):
                    return _sum(self._pairs(some))[1]
        return None

    def _results(self) -> tuple[list[_Pair], list[_Pair]]:
        """The data's amounts, and what can be worked out from them."""
        given = self._pairs(dict.fromkeys(number for group in self._groups for number in group))
        return given, list(self._calculations(given))

    def _calculations(self, given: list[_Pair]) -> Iterator[_Pair]:
        """The simplest first."""
        for group in (self._pairs(each) for each in self._groups if each[1:]):
            real, fake = _sum(group)
            yield from ((real, fake), (real / len(group), fake / len(group)))
        pairs = list(combinations(sorted(given[:_MOST_PAIRED]), 2))
        for (a, fake_a), (b, fake_b) in pairs:
            yield from ((a + b, fake_a + fake_b), (b - a, abs(fake_b - fake_a)), (a * b, fake_a * fake_b))
        for (a, fake_a), (b, fake_b) in pairs:
            yield from zip(_ratios(a, b), _ratios(fake_a, fake_b), strict=True)


def significant(number: str) -> str:
    return re.sub(r"\D", "", number).strip("0")


def essence(number: str) -> str:
    """The same for 85000, 85,000.00 and 85k. A single digit is too little to tell numbers apart by."""
    digits = significant(number)
    return digits if len(digits) > 1 else re.sub(r"[.,]00?$|\D", "", number)


def _ratios(small: Decimal, large: Decimal) -> tuple[Decimal, ...]:
    change = 100 * abs(large - small)
    return change / small, change / large, 100 * small / large, large / small, small * large / 100


def _sum(pairs: Sequence[_Pair]) -> _Pair:
    return sum((real for real, _ in pairs), Decimal()), sum((fake for _, fake in pairs), Decimal())


def _rounded(value: Decimal, step: Decimal) -> Decimal:
    return (value / step).to_integral_value(ROUND_HALF_UP) * step


def _is_amount(number: str) -> bool:
    return len(number) <= _LONGEST and number.isascii() and bool(significant(number)) and not re.match(r"0\d", number)


def _parts(number: str) -> tuple[str, str, str]:
    """Its whole part as written, its decimal sign and its decimals."""
    point = "," if _DECIMAL_COMMA.search(number) else "."
    whole, _, decimals = number.partition(point)
    return whole, point, re.sub(r"\D", "", decimals)


@lru_cache(maxsize=4096)
def _value(number: str) -> Decimal:
    whole, _, decimals = _parts(number)
    return Decimal(re.sub(r"\D", "", whole) + "." + decimals)


def _written_like(number: str, value: Decimal) -> str:
    whole, point, decimals = _parts(number)
    places = max(len(decimals), len(f"{value.normalize():f}".partition(".")[2]))
    text = f"{value:{'' if whole.isdigit() else ','}.{places}f}"
    return text.translate(str.maketrans(",.", ".,")) if point == "," else text
