"""A tool's long result, cut to the fields that bear on a check."""

import json
from collections.abc import Collection

from gate.text.display import as_json, count
from gate.text.words import stems

_SHORT = 80  # Characters. So little is quicker to read than to cut.
_DEEPEST = 6


def relevant_fields(result: str, words: Collection[str]) -> str | None:
    """The fields whose name or value has one of those words, with `…` for the rest. None if there are none."""
    try:
        value = json.loads(result)
        return _cut(value, _stems(" ".join(words)), _DEEPEST) if isinstance(value, dict | list) else None
    except (ValueError, RecursionError):
        return None


def bearing(text: str, words: Collection[str]) -> int:
    """How many of those words it has, in any form."""
    return len(_stems(text) & _stems(" ".join(words)))


def _cut(value: object, wanted: set[str], depth: int) -> str | None:
    if not isinstance(value, dict | list):
        return as_json(value) if wanted & _stems(str(value)) else None
    if depth == 0:
        return None
    if isinstance(value, dict):
        brackets, parts = "{}", [_field(key, item, wanted, depth - 1) for key, item in value.items()]
    else:
        brackets, parts = "[]", [_cut(item, wanted, depth - 1) for item in value]
    kept = [part for part in parts if part]
    rest = ", …" if len(kept) < len(parts) else ""
    return f"{brackets[0]}{', '.join(kept)}{rest}{brackets[1]}" if kept else None


def _field(key: str, value: object, wanted: set[str], depth: int) -> str | None:
    shown = None
    if is_named := bool(wanted & _stems(key)):
        whole = json.dumps(value, ensure_ascii=False)
        shown = whole if len(whole) <= _SHORT or not isinstance(value, dict | list) else None
    shown = shown or _cut(value, wanted, depth)
    if shown is None and is_named:
        shown = f"[{count(len(value), 'item')}]" if isinstance(value, list) else "{…}"
    return shown and f"{as_json(key)}: {shown}"


def _stems(text: str) -> set[str]:
    return stems(text.replace("_", " "))
