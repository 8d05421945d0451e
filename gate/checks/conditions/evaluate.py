"""Has the CEL library evaluate a condition, in a worker: a model may have written it, and it may never end."""

import atexit
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cache, lru_cache
from pathlib import Path

from gate.checks.base import CannotJudge
from gate.checks.conditions.syntax import Form, Term, parse
from gate.checks.python_host import CheckWorker
from gate.core.json_values import Json
from gate.text.display import one_line

_SECONDS = 5.0
_ARITHMETIC = {"+": "add", "-": "subtract", "*": "multiply", "/": "divide", "%": "remainder"}
_MENDED = ("size", "timestamp", "sum", "contains")
_METHODS = ("matches", "startsWith", "endsWith")  # With the `get...` of times, the library has these only as methods.


def answers(source: str, calls: Sequence[Json], moments: Sequence[Json]) -> list[bool | str]:
    """For each moment, whether the condition holds, or why that cannot be said."""
    try:
        reply = _host().ask(source, "the condition", _programs(source), calls, moments, datetime.now(UTC).isoformat())
    except CannotJudge as doubt:
        return [str(doubt)] * len(moments)
    return [each if isinstance(each, bool) else one_line(each, 200) for each in reply]


@lru_cache(1024)
def fault_in_constant(function: str, text: str) -> str | None:
    """Why `matches`, `timestamp` or `duration` cannot read the text. None also if the library could not be asked."""
    source = f"''.matches({literal(text)})" if function == "matches" else f"{function}({literal(text)}) != null"
    try:
        [answer] = _host().ask(source, function, _programs(source), [], [{"earlier": 0}], "2000-01-01")
    except CannotJudge:
        return None
    return None if isinstance(answer, bool) else one_line(answer.rpartition("error: ")[2], 120)


@cache
def _host() -> CheckWorker:
    host = CheckWorker(_SECONDS, Path(__file__).with_name("inside.py"))
    atexit.register(host.close)
    return host


@lru_cache(4096)
def _programs(source: str) -> list[tuple[list[str], str]]:
    """The body of each `exists` and `all`, with the names that are bound in it, and last the whole condition."""
    programs: list[tuple[list[str], str]] = []

    def write(term: Term, bound: list[str]) -> str:
        if term.form is Form.MACRO:
            items, name = write(term.parts[0], bound), f"v_{term.value}"
            inner = [*(each for each in bound if each != name), name]
            bodies = ", ".join(write(part, inner) for part in term.parts[1:])
            if term.name not in ("exists", "all"):
                return f"({items}).{term.name}({name}, {bodies})"
            programs.append((inner, bodies))
            return f"gate_{term.name}({len(programs) - 1}, {items}, [{', '.join(inner[:-1])}])"
        if term.form is Form.NAME:
            return f"v_{term.name}" if f"v_{term.name}" in bound else term.name
        if (term.form, term.name) == (Form.CALL, "has"):
            return f"gate_has({write(term.parts[0].parts[0], bound)}, {literal(term.parts[0].name)})"
        return _written(term, [write(part, bound) for part in term.parts])

    programs.append(([], write(parse(source), [])))
    return programs


def _written(term: Term, parts: list[str]) -> str:
    """As CEL, with calls of the worker's own functions where the library's would trip over JSON."""
    listed = ", ".join(parts)
    match term.form:
        case Form.VALUE:
            return literal(term.value)
        case Form.FIELD:
            return f"{parts[0]}[{literal(term.name)}]"
        case Form.INDEX:
            return f"{parts[0]}[{parts[1]}]"
        case Form.LIST:
            return f"[{listed}]"
        case Form.MAP:
            return "{" + ", ".join(map("{}: {}".format, parts[::2], parts[1::2])) + "}"
        case Form.CALL if term.name in _METHODS or term.name.startswith("get"):
            return f"({parts[0]}).{term.name}({', '.join(parts[1:])})"
        case Form.CALL:
            return f"{'gate_' * (term.name in _MENDED)}{term.name}({listed})"
    if len(parts) == 1:
        return f"({term.name}{parts[0]})"
    if term.name == "?":
        return "({} ? {} : {})".format(*parts)
    if term.name in _ARITHMETIC and not _is_whole(term):
        return f"gate_{_ARITHMETIC[term.name]}({listed})"
    return "(" + f" {term.name} ".join(parts) + ")"


def _is_whole(term: Term) -> bool:
    """An integer whatever the JSON holds, so CEL's own arithmetic applies."""
    if term.is_operator(*_ARITHMETIC):
        return all(map(_is_whole, term.parts))
    return (term.form, term.name) in ((Form.VALUE, "int"), (Form.CALL, "int"), (Form.CALL, "size"), (Form.NAME, "turn"))


def literal(value: object) -> str:
    if isinstance(value, str):
        return '"' + "".join(it if it.isascii() and it.isalnum() else f"\\U{ord(it):08x}" for it in value) + '"'
    return "null" if value is None else repr(value).lower()
