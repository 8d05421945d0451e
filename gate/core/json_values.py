"""JSON to and from a model, in a form that can always be sent, stored and read back."""

import json
from collections.abc import Iterator, Mapping
from datetime import date
from typing import Any, TypeGuard
from urllib.parse import unquote

from gate.core.patterns import lazy_re

Json = dict[str, Any]
Route = tuple[str | int, ...]  # The keys and list positions that lead to a value inside another.

# Far above real use, and far enough below pydantic's 200 that a run holding such a value still loads.
MAX_DEPTH = 100
_SURROGATE = lazy_re("[\ud800-\udfff]")
_ANY_SURROGATE = lazy_re(r"[\ud800-\udfff]|\\u[dD]")  # In JSON, as it is or escaped.


def well_formed(text: str) -> str:
    """The text with each lone surrogate, which UTF-8 cannot hold, replaced by U+FFFD."""
    if text.isascii() or not _SURROGATE.search(text):
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def dump(value: object) -> str:
    try:
        return well_formed(json.dumps(value, ensure_ascii=False))
    except TypeError:  # YAML has dates, as keys too.
        return json.dumps(_plain(value, MAX_DEPTH), ensure_ascii=False)


def load(text: str) -> Any:
    """The value, or None when the text is not JSON or nests too deeply."""
    try:
        value = json.loads(text)
        is_plain = text.count("{") + text.count("[") <= MAX_DEPTH and not _ANY_SURROGATE.search(text)
        return value if is_plain else _plain(value, MAX_DEPTH)
    except (ValueError, RecursionError):
        return None


def as_object(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def as_objects(value: object) -> list[Json]:
    return [item for item in as_list(value) if isinstance(item, dict)]


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def as_text(value: object) -> str:
    return value if isinstance(value, str) else ""


def is_number(value: object) -> TypeGuard[int | float]:
    return isinstance(value, int | float) and not isinstance(value, bool)


def pointed_at(reference: object, root: object) -> object:
    """What a `$ref` such as `#/$defs/Order` names, or None. Nothing is fetched."""
    start, *steps = unquote(as_text(reference)).split("/")
    target = root if start == "#" else None
    for step in steps:
        inside = {str(at): it for at, it in enumerate(target)} if isinstance(target, list) else as_object(target)
        target = inside.get(step.replace("~1", "/").replace("~0", "~"))
    return target


def walk(value: object, route: Route = ()) -> Iterator[tuple[Route, Any]]:
    """The value and then every value inside it, in the order written, each with its route."""
    yield route, value
    if isinstance(value, Mapping | list | tuple):
        for step, item in value.items() if isinstance(value, Mapping) else enumerate(value):
            yield from walk(item, (*route, step))


def _plain(value: object, depth: int) -> Any:
    if value is None or isinstance(value, int | float):
        return value
    if isinstance(value, str):
        return well_formed(value)
    if depth == 0:
        raise ValueError(f"nested more than {MAX_DEPTH} deep")
    if isinstance(value, Mapping):
        return {_plain(key, 1): _plain(item, depth - 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item, depth - 1) for item in value]
    return value.isoformat() if isinstance(value, date) else str(value)
