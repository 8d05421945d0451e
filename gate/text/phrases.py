"""Short, single-line wording for rules and reasons."""

import json

from gate.core.frozen import digest

_WIDTH = 60


def excerpt(text: str, width: int = _WIDTH) -> str:
    line = " ".join(text.split())
    return line if len(line) <= width else line[: width - 1] + "…"


def label(text: str) -> str:
    """An excerpt that differs for different texts: where it has lost something, a hash makes up for it."""
    short = excerpt(text)
    return short if short == text else f"{short} #{digest(text)[:6]}"


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, sort_keys=True, default=str)
