"""Whether a call's arguments are the ones that a fixture or a check names."""

import unicodedata
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from gate.core.patterns import lazy_re

# No leading zero and no exponent: "007" and "12e3" are ids, not other spellings of 7 and 12000.
_PLAIN_NUMBER = lazy_re(r"[+-]?(0|[1-9][0-9]*)(\.[0-9]+)?")


def matches(expected: Mapping[Any, Any], actual: Mapping[Any, Any] | None) -> bool:
    """Whether `expected` is a subset of `actual`, at every depth. Lists must agree item by item.

    Key order, letter case, outer spaces and 10 against 10.0 or "10" make no difference. `actual` is None for
    malformed arguments, which only an empty `expected` matches.
    """
    given = actual or {}
    return all(any(_same(value, other) for other in _values_at(key, given)) for key, value in expected.items())


def _values_at(key: object, given: Mapping[Any, Any]) -> list[object]:
    if key in given:
        return [given[key]]
    return [value for name, value in given.items() if _text(name) == _text(key)]


def _same(expected: object, actual: object) -> bool:
    if isinstance(expected, Mapping):
        return isinstance(actual, Mapping) and matches(expected, actual)
    if isinstance(expected, list | tuple):
        return isinstance(actual, list | tuple) and len(expected) == len(actual) and all(map(_same, expected, actual))
    if expected is None or actual is None or isinstance(actual, Mapping | list | tuple):
        return expected is actual
    if _text(expected) == _text(actual):
        return True
    if isinstance(expected, str) and isinstance(actual, str):
        return False  # Version "1.10" is not version "1.1".
    number = _number(expected)
    return number is not None and number == _number(actual)


def _text(value: object) -> str:
    # A number from the YAML reader carries its spelling, so an unquoted 007 still matches "007".
    written = getattr(value, "spelling", None) or str(value)
    return unicodedata.normalize("NFC", written.strip().casefold())


def _number(value: object) -> Decimal | None:
    """Decimal rather than float, under which long ids would round to one value."""
    if isinstance(value, bool):
        return None
    if isinstance(value, float):
        return Decimal(repr(float(value)))
    if isinstance(value, int):
        return Decimal(value)
    if isinstance(value, str) and _PLAIN_NUMBER.fullmatch(value.strip()):
        return Decimal(value.strip())
    return None
