"""The values of a tool's response, each with the name of its field, wherever the response keeps that name."""

import csv
import io
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from gate.core.json_values import Route, dump
from gate.core.patterns import lazy_re
from gate.privacy.redact import json_or_text

_LABELS = ("key", "name", "field", "label")
_COLUMN = lazy_re(r"[\w ./#-]{0,40}")


@dataclass(frozen=True)
class Fields:
    """Rewrites a response, and leaves its layout: tables, pairs of a name and a value, and CSV or JSON in a text."""

    value: Callable[[Route, Any], Any]
    key: Callable[[Route, str], str]
    is_known: Callable[[str], bool]  # Whether a text can be the name of a field. Otherwise it may be data.
    is_private: Callable[[str], bool]  # Whether a field of that name is.

    def rewritten(self, value: Any, route: Route = ()) -> Any:
        if isinstance(value, dict):
            return self._object(value, route)
        if isinstance(value, list):
            if self._is_table(value):
                head, *rows = value
                return [head, *(self._row(head, row, route) for row in rows)]
            return [self.rewritten(item, (*route, index)) for index, item in enumerate(value)]
        if isinstance(value, str) and (inner := self._within(value)):
            data, write = inner
            return value if (new := self.rewritten(data, route)) == data else write(new)
        return value if value is None or isinstance(value, bool) else self.value(route, value)

    def _object(self, value: dict[str, Any], route: Route) -> dict[str, Any]:
        label = next((it for it in _LABELS if "value" in value and self._is_name(value.get(it))), None)
        label = label if label and self.is_private(value[label]) else None
        head = value.get("columns")
        found = {}
        for key, item in value.items():
            if key == label or (key == "columns" and self._is_table([head, head])):
                found[key] = item
            elif isinstance(item, list) and self._is_table([head, *item]):
                found[key] = self.rewritten([head, *item], (*route, key))[1:]
            else:
                name = value[label] if label and key == "value" else key
                found[self.key(route, key)] = self.rewritten(item, (*route, name))
        return found

    def _row(self, head: list[str], row: list[Any], route: Route) -> list[Any]:
        names: list[str | int] = [*head, *range(len(row))]
        return [self.rewritten(cell, (*route, name)) for name, cell in zip(names, row, strict=False)]

    def _is_name(self, text: object) -> bool:
        return isinstance(text, str) and _COLUMN.fullmatch(text) is not None and self.is_known(text)

    def _is_table(self, rows: list[Any]) -> bool:
        """With a heading, which stays as it is. So it must be known not to be a row like the others."""
        if not rows[1:] or not all(isinstance(row, list) for row in rows):
            return False
        names = [it for it in rows[0] if it != ""]
        is_plain = all(map(self._is_name, names))
        return bool(names[1:]) and is_plain and any(map(self.is_private, names))

    def _within(self, text: str) -> tuple[Any, Callable[[Any], str]] | None:
        """The data that it is written from, and how to write that again."""
        if isinstance(data := json_or_text(text), dict | list):
            return data, dump
        for mark in ",;\t|" if "\n" in text else "":
            with suppress(csv.Error):
                rows = list(csv.reader(io.StringIO(text), delimiter=mark))
                if self._is_table(rows) and len(rows[0]) == len(rows[1]):  # Prose has commas too.
                    return rows, partial(_as_csv, mark=mark)
        return None


def _as_csv(rows: list[list[str]], mark: str) -> str:
    csv.writer(out := io.StringIO(), delimiter=mark, lineterminator="\n").writerows(rows)
    return out.getvalue()
