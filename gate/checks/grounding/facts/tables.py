"""Turns a grid of cells into rows whose cells have headings, as reports, CSV files and queries lay them out."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import isfinite
from typing import NamedTuple, TypeGuard

from gate.checks.grounding.facts.fact import Context
from gate.checks.grounding.facts.fields import is_entity_key, is_period_key
from gate.checks.grounding.words.lexicon import Lexicon
from gate.checks.grounding.words.symbols import NO_SYMBOLS, Symbols, heading_symbols, measure_of, shown_symbols
from gate.core.json_values import is_number
from gate.core.patterns import lazy_re
from gate.figures.numbers import NUMERAL, parse_numeral
from gate.figures.reader import read_figures

Pairs = Sequence[tuple[str, object]]  # The fields of a record. Unlike a mapping, it may repeat a key.

_CELL = lazy_re(
    rf"(?P<before>[-−–+(\s]*(?:[A-Z]{{0,3}}[$€£¥₹]|[A-Z]{{3}} )?[-−–+(\s]*)(?P<numeral>{NUMERAL})"
    r"(?P<after>[\s)]*(?P<mark>[%€$£]|[^\W\d]{1,12}(?: [^\W\d]{1,12}){0,2}|[kKM]€)?[\s)]*)(?:\(\w\)|\*+)?"
)
_LARGEST = 1e24
_HEADING_NUMBER = lazy_re(r"(?:19|20)\d\d ?(?:\(\w\)|\*+)?|\W*000\W*s?|\d\d [Ww]eeks.*|.*[a-z] *(?:19|20)\d\d")
_YEAR = lazy_re(r"(?:19|20)\d\d")
_BRACKETED = lazy_re(r"\W{0,2}\([\d,.]+\)")
_COLUMNS_KEY = lazy_re(r"columns|headers?|fields|cols|columnas")


class CellFigure(NamedTuple):
    digits: float
    symbols: Symbols = NO_SYMBOLS


class Row(NamedTuple):
    cells: list[tuple[str, object]]  # Each under its heading. The first column's is empty if it names no field.
    section: str


class Table(NamedTuple):
    rows: list[Row]
    headings: str  # All the text that is in no row.
    is_report: bool  # Laid out for a reader, who may have been told the scale on another page.


def read_cell(value: object, decimal_mark: str) -> CellFigure | None:
    """For a value that is nothing but a figure, as JSON and tables write them."""
    if is_number(value):
        return CellFigure(float(value)) if abs(value) < _LARGEST and isfinite(value) else None
    found = _CELL.fullmatch(value.strip()) if isinstance(value, str) and len(value) < 60 else None
    if not found or not (symbols := _cell_symbols(found)):
        return None
    sign = -1 if set(found["before"]) & set("-−–(") else 1
    return CellFigure(float(parse_numeral(found["numeral"], decimal_mark)) * sign, symbols)


def _cell_symbols(cell: re.Match[str]) -> Symbols | None:
    """None if what stands beside the number is no currency, scale or unit."""
    currency, mark = cell["before"].strip("-−–+( \t\xa0"), cell["mark"]
    if not mark:
        symbols = heading_symbols(currency)
        return None if currency and not symbols.codes else symbols
    if mark == "%":
        return heading_symbols(mark)
    if measure := measure_of(mark.lower()):
        return Symbols((1,), measure=measure)
    text = f"{currency} 1.5{' ' if cell['after'][0].isspace() else ''}{mark}".strip()
    figures = read_figures(text, "es" if re.search("millon|mil\\b", mark) else "en")
    return shown_symbols(figures[0]) if figures and figures[0].end == len(text) else None


def is_grid(value: object) -> TypeGuard[Sequence[Sequence[object]]]:
    if not isinstance(value, list | tuple) or len(value) < 2:
        return False
    return all(isinstance(row, list | tuple) for row in value) and _is_flat(value)


def read_table(grid: Sequence[Sequence[object]], decimal_mark: str) -> Table:
    rows: list[Row] = []
    header: list[list[str]] = []
    texts: list[str] = []
    columns: list[str] = []
    section, is_in_header, is_report = "", True, False
    for row in grid:
        cells = ["" if cell is None else str(cell).strip() for cell in row]
        if _has_values(cells, decimal_mark) or _is_data_too(cells, header, rows):
            if is_in_header:
                columns, is_in_header = list(_columns(header, max(map(len, [cells, *header])))), False
                is_report |= _is_report_header(header)
            is_report = is_report or any(map(_BRACKETED.fullmatch, cells))
            rows.append(Row(list(zip([*columns, *[""] * (len(row) - len(columns))], row, strict=False)), section))
            continue
        texts += cells
        if any(cells[1:]):
            header, is_in_header = [*header, cells] if is_in_header else _restated(header, cells), True
        elif cells:
            section, is_report = cells[0], True
    return Table(rows, " ; ".join(filter(None, texts)), is_report)


def _has_values(cells: list[str], decimal_mark: str) -> bool:
    return any(read_cell(cell, decimal_mark) and not _HEADING_NUMBER.fullmatch(cell) for cell in cells[1:])


def _is_data_too(cells: list[str], header: list[list[str]], rows: list[Row]) -> bool:
    """A row of dashes or of text, or one whose values only look like years."""
    if not (header and cells and cells[0] and any(cells[1:])):
        return False
    is_named = len(header) == 1 and all(header[0]) and not (len(cells) > 2 and all(map(_YEAR.fullmatch, cells[1:])))
    return is_named or (bool(rows) and not any(_YEAR.search(cell) for cell in cells[1:]))


def _is_report_header(header: list[list[str]]) -> bool:
    """One with several rows, an empty corner or a footnote."""
    return len(header) > 1 or bool(header and (not header[0][0] or "(1)" in " ".join(header[0])))


def _restated(header: list[list[str]], cells: list[str]) -> list[list[str]]:
    """A heading in mid-table replaces the old ones if it names periods, and adds to them otherwise."""
    is_dated = any(_YEAR.search(cell) for cell in cells)
    return [*(row for row in header[:3] if not is_dated or not _YEAR.search(" ".join(row))), cells]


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


def with_columns(record: dict[object, object]) -> Pairs:
    """Puts the `columns` of a query's result on top of its `rows`."""
    pairs = [(str(key), value) for key, value in record.items()]
    lists = [(key, value) for key, value in pairs if isinstance(value, list) and value]
    names = next((value for key, value in lists if _COLUMNS_KEY.fullmatch(key)), None)
    if names is None:
        return _zipped(pairs, lists)
    names = [name.get("name") if isinstance(name, dict) else name for name in names]
    grids = {key: [names, *value] for key, value in lists if isinstance(value[0], list)}
    return [(key, grids.get(key, value)) for key, value in pairs]


def _zipped(pairs: Pairs, lists: Sequence[tuple[str, list[object]]]) -> Pairs:
    """Makes records of lists that run side by side: `{"months": [...], "revenue": [...]}`."""
    series = {key: value for key, value in lists if len(value) == len(lists[0][1]) and _is_flat([value])}
    names = {key: key.removesuffix("s") if is_period_key(key.removesuffix("s")) else key for key in series}
    has_labels = any(isinstance(value[0], str) or is_period_key(names[key]) for key, value in series.items())
    if len(series) < 2 or not has_labels or not any(isinstance(value[0], int | float) for value in series.values()):
        return pairs
    rows = [dict(zip(names.values(), row, strict=True)) for row in zip(*series.values(), strict=True)]
    return [*(pair for pair in pairs if pair[0] not in series), ("", rows)]


def _is_flat(rows: Sequence[object]) -> bool:
    return not any(isinstance(cell, dict | list) for row in rows if isinstance(row, list) for cell in row)


def lists_metrics(table: Table, lexicon: Lexicon) -> bool:
    """Whether a first column such as "Item" names metrics, as a fair share of its cells show."""
    firsts = [row.cells[0] for row in table.rows[:40]]
    if not firsts or not firsts[0][0] or is_entity_key(firsts[0][0]):
        return False
    return 3 * sum(lexicon.names_metric(str(text)) for _, text in firsts) >= len(firsts)


def owner_sections(table: Table, lexicon: Lexicon) -> set[str]:
    """The sections that name no metric, and under which the same metrics are listed again."""
    sections = defaultdict(set)
    for cells, section in table.rows:
        if section:
            sections[str(cells[0][1])].add(section)
    repeated = (names for row, names in sections.items() if len(names) > 1 and lexicon.names_metric(row))
    return {name for names in repeated for name in names if not lexicon.names_metric(name)}


def segment_headings(table: Table, outer: Context, lexicon: Lexicon) -> set[str]:
    """The rows that name a segment or a customer.

    They are those that recur under sections named for metrics, or all of them if only the table's title names one.
    """
    sections = defaultdict(set)
    for cells, section in table.rows:
        if not cells[0][0]:
            sections[str(cells[0][1])].add(section)
    plain = {heading for heading in sections if not lexicon.names_metric(heading)}
    if outer.has_metric and all(heading in plain or heading.lower().startswith("total") for heading in sections):
        return plain
    return {each for each in plain if len(sections[each]) > 1 and all(map(lexicon.names_metric, sections[each]))}
