"""Reads a table as spreadsheets and people save it: finds its header and its delimiter, and numbers its rows."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from gate.core.errors import Problem, quoted
from gate.core.patterns import lazy_re
from gate.spec import bounds

_DELIMITERS = ",;\t|"
TITLE_LINES = 50
_QUOTE = "Put a cell that holds {} in straight double quotes, and double each quote within it."
_AS_FORMULA = lazy_re(r'="([^"]*)"')  # How exports keep a spreadsheet from changing 007.


@dataclass(frozen=True)
class CsvRow:
    line: int
    cells: list[str]


@dataclass(frozen=True)
class CsvTable:
    header: CsvRow
    rows: list[CsvRow]  # Each as wide as the header.
    delimiter: str
    problems: list[Problem]  # Of the rows that are left out.
    written: list[str]  # The columns' names, with their own case.


def _column_name(cell: str) -> str:
    return re.sub(r"[\s-]+", "_", cell.strip().casefold())


def read_table(text: str, required: Collection[str]) -> CsvTable:
    """The header is the first line that names the `required` columns. Raises `Problem`."""
    csv.field_size_limit(bounds.FILE_BYTES)
    stream = io.StringIO(text, newline="\n")
    lines = list(islice(stream, TITLE_LINES))
    start, delimiter = _find_header(lines, required)
    is_spaced = f"{delimiter} " in lines[start]
    header, *rows = _bounded(_records(chain(lines[start:], stream), start, delimiter, is_spaced=is_spaced))
    names = list(map(_column_name, header.cells))
    _check_titles(lines[:start], delimiter, [names.index(name) for name in required])
    rows = [row for row in rows if list(map(_name, row.cells)) != names]
    # Where rows may be short, their width no longer shows a cell that an unquoted comma has split.
    is_ragged = any(len(row.cells) < len(names) for row in rows)
    kept, problems = [], []
    for row in rows:
        remedy = _QUOTE.format(f"{quoted(delimiter)} or a line break")
        if len(row.cells) > len(names):
            problems.append(Problem(f"this row has {len(row.cells)} cells for {len(names)} columns", remedy, row.line))
        elif is_ragged and any(cell.startswith(" ") and cell.strip() for cell in row.cells[1:]):
            problems.append(Problem(f"a cell of this row seems to be split at {quoted(delimiter)}", remedy, row.line))
        else:
            kept.append(CsvRow(row.line, [*map(_tidy, row.cells), *[""] * (len(names) - len(row.cells))]))
    return CsvTable(CsvRow(header.line, names), kept, delimiter, problems, list(map(str.strip, header.cells)))


def _bounded(rows: Iterator[CsvRow]) -> Iterator[CsvRow]:
    yield (header := next(rows))
    for count, row in enumerate(rows, 1):
        if count > bounds.CASES:
            raise Problem(f"the table has over {bounds.CASES:,} rows", "Divide it among configurations.", row.line)
        if count * len(header.cells) > bounds.VALUES:
            raise Problem(f"the table has over {bounds.VALUES:,} cells", "Delete empty columns, or split it.", row.line)
        yield row


def _name(cell: str) -> str:
    return _column_name(cell.lstrip("\ufeff"))  # Files that were joined each bring a header and a byte-order mark.


def _tidy(cell: str) -> str:
    formula = _AS_FORMULA.fullmatch(cell.strip())
    return formula[1] if formula else cell.strip()


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


def _find_header(lines: list[str], required: Collection[str]) -> tuple[int, str]:
    for index, line in enumerate(lines):
        for delimiter in _DELIMITERS:
            if set(required) <= set(map(_column_name, _cells(line, delimiter))):
                return index, delimiter
    message = f"no line is a header with the columns {' and '.join(map(quoted, required))}"
    raise Problem(message, "Name the columns on the first line, with commas, semicolons or tabs between them.")


def _check_titles(lines: list[str], delimiter: str, required: list[int]) -> None:
    """Sorting a sheet can put rows above its header."""
    for number, line in enumerate(lines, 1):
        filled = {index for index, cell in enumerate(_cells(line, delimiter)) if cell.strip()}
        if filled > set(required) and not line.startswith("#"):
            raise Problem("this row is above the header", "Move it below the header, or remove it.", number)


def _records(lines: Iterable[str], start: int, delimiter: str, *, is_spaced: bool) -> Iterator[CsvRow]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=is_spaced, strict=True)
    line = start + 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield CsvRow(line, cells)
            line = start + reader.line_num + 1
    except csv.Error:
        raise Problem(
            "a quote in this row does not close at the end of its cell", _QUOTE.format("a quote"), line
        ) from None
