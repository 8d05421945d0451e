"""Runs the CEL library. It is inside an isolated worker, and imports nothing of ours."""

import operator
import sys
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import lru_cache, partial, reduce
from types import ModuleType
from typing import Any

_MOST_BYTES = 2**31

with suppress(ImportError, ValueError, OSError):
    import resource

    resource.setrlimit(resource.RLIMIT_DATA, (_MOST_BYTES, _MOST_BYTES))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

# The package imports its own command line, which takes ten times as long as the rest.
sys.modules["cel.cli"] = ModuleType("cel.cli")

import cel  # noqa: E402
from cel.stdlib import add_stdlib_to_context  # noqa: E402

_compiled = lru_cache(1024)(cel.compile)


def judge(programs: list[Any], calls: list[Any], moments: list[dict[str, Any]], now: str) -> list[bool | str]:
    """A moment is one call. `earlier` counts the calls before it, and `at` is its place among the steps."""
    answers = []
    for moment in moments:
        earlier = [call | {"seen": call["seen"] < moment["at"]} for call in calls[: moment["earlier"]]]
        variables = moment | {"calls": earlier, "now": datetime.fromisoformat(now)}
        answers.append(_Evaluation(programs, variables).answer())
    return answers


class _Evaluation:
    def __init__(self, programs: list[Any], variables: dict[str, Any]) -> None:
        self._programs = programs
        self._variables = variables
        self._contexts: dict[int, cel.Context] = {}

    def answer(self) -> bool | str:
        try:
            return self._holds(len(self._programs) - 1, [])
        except BaseException as error:  # A panic in Rust is no `Exception`.
            return _reason(error)

    def _holds(self, index: int, values: list[Any]) -> bool:
        names, source = self._programs[index]
        program = _compiled(source)
        if index not in self._contexts:
            used = {name: self._variables[name] for name in program.variables() if name in self._variables}
            searches = {"gate_exists": partial(self._search, True), "gate_all": partial(self._search, False)}
            self._contexts[index] = cel.Context(used, _FUNCTIONS | searches)
            add_stdlib_to_context(self._contexts[index])
        for name, value in zip(names, values, strict=True):
            self._contexts[index].add_variable(name, value)
        if not isinstance(value := program.execute(self._contexts[index]), bool):
            raise ValueError("it gives something other than true or false")
        return value

    def _search(self, sought: bool, index: int, items: Any, outer: list[Any]) -> bool:
        """In CEL, one item that settles it outweighs an error in another. The library stops at the first error."""
        if not isinstance(items, list | dict):
            raise ValueError("`exists` and `all` need a list or a mapping")
        failure = None
        for item in items:
            try:
                if self._holds(index, [*outer, item]) is sought:
                    return sought
            except Exception as error:
                failure = failure or _reason(error)
        if failure:
            raise ValueError(failure)
        return not sought


def _reason(error: BaseException) -> str:
    text = str(error)
    if isinstance(error, KeyError):
        return f"there is no field {text[:100]}"
    if "No such overload" in text or "Undefined variable or function" in text:
        return "a value has the wrong type, such as text or null where a number or a field is needed"
    text = text.rpartition("' error: ")[2].rpartition("Error: ")[2].partition(". Check function")[0]
    return " ".join(text.split())[:300] or type(error).__name__


def _arithmetic(operation: Callable[[Any, Any], Any], left: Any, right: Any) -> Any:
    """JSON has one kind of number, and 0.1 + 0.2 is 0.3 in it."""
    if type(left) in (int, float) and type(right) in (int, float):
        if not right and operation in (operator.truediv, operator.mod):
            raise ValueError("it divides by zero")
        exact = operation(Decimal(repr(left)), Decimal(repr(right)))
        return int(exact) if abs(exact) < 2**63 and exact == int(exact) else float(exact)
    are_times = all(isinstance(each, datetime | timedelta) for each in (left, right))
    are_joined = type(left) is type(right) and isinstance(left, str | list)
    if (operation is operator.add and (are_times or are_joined)) or (operation is operator.sub and are_times):
        return operation(left, right)
    raise ValueError("its arithmetic is given something other than a number")


def _timestamp(value: Any) -> datetime:
    """Tools often give a date alone, or leave out the zone."""
    if type(value) in (int, float):
        return datetime.fromtimestamp(value, UTC)
    time = value if isinstance(value, datetime) else datetime.fromisoformat(value)
    return time if time.tzinfo else time.replace(tzinfo=UTC)


_add = partial(_arithmetic, operator.add)
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "gate_add": _add,
    "gate_subtract": partial(_arithmetic, operator.sub),
    "gate_multiply": partial(_arithmetic, operator.mul),
    "gate_divide": partial(_arithmetic, operator.truediv),
    "gate_remainder": partial(_arithmetic, operator.mod),
    "gate_sum": lambda items: reduce(_add, items) if items != [] else 0,
    "gate_size": len,  # The library counts a text's bytes.
    "gate_has": lambda value, field: isinstance(value, dict) and field in value,
    "gate_contains": operator.contains,
    "gate_timestamp": _timestamp,
}
