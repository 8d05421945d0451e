"""Turns a grid of cells into rows whose cells have headings, as financial reports and CSV files lay them out."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gate.checks.grounding.cells import read_cell
from gate.core.patterns import lazy_re

_HEADING_NUMBER = lazy_re(r"(?:19|20)\d\d ?(?:\(\w\)|\*+)?|\W*000\W*s?|\d\d [Ww]eeks.*|.*[a-z] *(?:19|20)\d\d")
_YEAR = lazy_re(r"(?:19|20)\d\d")
_BRACKETED = lazy_re(r"\W{0,2}\([\d,.]+\)")


class Row(NamedTuple):
    cells: list[tuple[str, object]]  # Each under its heading. The first column's is empty if it names no field.
    section: str


class Table(NamedTuple):
    rows: list[Row]
    headings: str  # All the text that is in no row.
    is_report: bool  # Laid out for a reader, who may have been told the scale on another page.


def read_table(grid: Sequence[Sequence[object]], decimal_mark: str) -> Table:
    rows: list[Row] = []
    header: list[list[str]] = []
    texts: list[str] = []
    columns: list[str] = []
    section, is_in_header, is_report = "", True, False
    for row in grid:
        cells = ["" if cell is None else str(cell).strip() for cell in row]
        is_data = any(read_cell(cell, decimal_mark) and not _HEADING_NUMBER.fullmatch(cell) for cell in cells[1:])
        if is_data or (header and cells and cells[0] and any(cells[1:]) and _is_data_too(cells, header, rows)):
            if is_in_header:
                columns, is_in_header = list(_columns(header, max(map(len, [cells, *header])))), False
                is_report |= len(header) > 1 or bool(header and (not header[0][0] or "(1)" in " ".join(header[0])))
            is_report = is_report or any(map(_BRACKETED.fullmatch, cells))
            rows.append(Row(list(zip([*columns, *[""] * (len(row) - len(columns))], row, strict=False)), section))
            continue
        texts += cells
        if any(cells[1:]):
            header, is_in_header = [*header, cells] if is_in_header else _restated(header, cells), True
        elif cells:
            section, is_report = cells[0], True
    return Table(rows, " ; ".join(filter(None, texts)), is_report)


def _is_data_too(cells: list[str], header: list[list[str]], rows: list[Row]) -> bool:
    """A row of dashes or of text, or one whose values only look like years."""
    is_named = len(header) == 1 and all(header[0]) and not (len(cells) > 2 and all(map(_YEAR.fullmatch, cells[1:])))
    return is_named or (bool(rows) and not any(re.search(r"(?:19|20)\d\d", cell) for cell in cells[1:]))


def _restated(header: list[list[str]], cells: list[str]) -> list[list[str]]:
    """A heading in mid-table replaces the old ones if it names periods, and adds to them otherwise."""
    is_dated = any(re.search(r"(?:19|20)\d\d", cell) for cell in cells)
    return [*(row for row in header[:3] if not is_dated or not re.search(r"(?:19|20)\d\d", " ".join(row))), cells]


def _columns(header: list[list[str]], width: int) -> Iterator[str]:
    rows = [row + [""] * (width - len(row)) for row in header]
    yield rows[0][0] if len(rows) == 1 and all(rows[0]) and not re.search(r"\d|\(", rows[0][0]) else ""
    for at in range(1, width):
        yield " ".join(filter(None, (_spanning(row, at, row is rows[-1]) for row in rows)))


def _spanning(row: list[str], at: int, is_last: bool) -> str:
    """Nothing shows which columns a merged cell spans, so an empty one takes both its neighbours."""
    if row[at] or (is_last and sum(map(bool, row[1:])) > 1):
        return row[at]
    nearest = (next(filter(None, side), "") for side in (row[at:0:-1], row[at:]))
    left, right = ("" if re.search(r"(?i)%|percent|change", cell) else cell for cell in nearest)
    return left if row[1] else f"{left} {right}".strip()
