"""Reads cases from CSV and JSON Lines, into the values that they would have in a suite.

What a cell means depends on the check that heads its column. One that could mean two things is refused.
"""

import io
import re
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from itertools import chain, islice
from typing import Any

from gate.checks.base import Check
from gate.checks.registry import CHECKS
from gate.core.encoding import decode
from gate.core.errors import Problem, nearest, quoted
from gate.core.patterns import lazy_re
from gate.spec import bounds
from gate.spec.promptfoo.sheets import expected_column, sheet_cases
from gate.spec.readers.csv_reader import CsvRow, CsvTable, read_table
from gate.spec.readers.dates import read_date
from gate.spec.readers.document import Document, read_json, unquoted
from gate.spec.readers.files import Files
from gate.spec.readers.node import Node
from gate.spec.readers.yaml_reader import read_yaml

_TABLE_SUFFIXES = (".csv", ".tsv")
CASE_SUFFIXES = (*_TABLE_SUFFIXES, ".jsonl", ".ndjson")
_SINGLE = ("id", "family", "description", "critical", "source", "fixtures")
_DECIMAL_COMMA = lazy_re(r"-?[\d.]+,\d\d?")
# A case with its line, or what is wrong with a line.
_Read = Iterator[tuple[int, dict[str, Any]] | Problem]

_MOST_GROWTH = 10
_LONGEST_AMOUNT = 100
_BLANKS = {"-", "--", "–", "—", "n/a", "na", "null", "none", "nan", r"\n"}
_SPREADSHEET_ERROR = lazy_re(r"#(N/A|NAME\?|REF!|VALUE!|DIV/0!|NUM!|NULL!|ERROR!|#{3,})")
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}
_AMOUNT = lazy_re(r"(?P<sign>[-−+]?)(?P<digits>\d[\d.,'’\s]*?|[.,]\d+)\s*(?P<unit>%|[A-Z]{3})?")
_THOUSANDS_OR_DECIMALS = lazy_re(r"[1-9]\d{0,2}[.,]\d{3}")
_NUMBERS = [
    lazy_re(rf"(?P<whole>\d*|[1-9]\d{{0,2}}([{groups}'’\s]\d{{2,3}})*[{groups}'’\s]\d{{3}})([{mark}](?P<part>\d+))?")
    for mark, groups in (".,", ",.")
]


def read_cases(files: Files, at: Node, *, is_tool: bool) -> list[Node]:
    """The cases of the file that an item of `cases` names."""
    if not at.value.lower().endswith(CASE_SUFFIXES):
        remedy = "Write a case with `id`, `input` and `expect`, or name a .csv, .tsv or .jsonl file."
        at.report(f"{quoted(at.value)} is neither a case nor a file of cases", remedy)
        return []
    path = files.locate(at.value, at)
    if path is None or (text := files.parse(path, at, _text)) is None:
        return []
    if not path.lower().endswith(_TABLE_SUFFIXES):
        read = _from_lines(text)
    elif expected_column(text) and not is_tool:
        read = sheet_cases(text, path)
    else:
        read = _from_table(text, is_tool)
    first = next(read, None) or Problem("this file has no cases", "Add one, or take the file out of the suite.")
    found = []
    # One more than the bound is enough for the suite to refuse them.
    for each in chain([first], islice(read, bounds.CASES)):
        if isinstance(each, Problem):
            files.mistakes.append(each.in_file(path))
        else:
            found.append(each)
    cases = [case for _, case in found]
    document = Document(cases, {id(cases): (cases, {index: line for index, (line, _) in enumerate(found)})})
    return Node(path, document, files.mistakes, cases).each()


def _text(_path: str, data: bytes) -> str:
    if data.startswith(b"PK\3\4"):
        raise Problem("this is a workbook or an archive, not text", "Save the sheet as CSV UTF-8.")
    return decode(data)


def _from_lines(text: str) -> _Read:
    one_each = "Write each case as one JSON object, on a line of its own."
    if re.match(r"\s*(\[|\{\s*\n)", text):
        yield Problem("this is a JSON list or is spread over lines, so it is not JSON Lines", one_each)
        return
    for number, line in enumerate(io.StringIO(text, newline="\n"), 1):
        if line := line.lstrip("\ufeff").strip():
            try:
                case = read_json(line).value
                yield (number, case) if isinstance(case, dict) else Problem("this is not a case", one_each, number)
            except Problem as problem:
                yield Problem(problem.message.replace("on line 1", "on this line"), problem.remedy, number)


def _from_table(text: str, is_tool: bool) -> _Read:
    try:
        table = read_table(text, ("id", "input"))
    except Problem as problem:
        yield problem
        return
    if problems := list(_header_problems(table)):
        yield from problems
        return
    yield from table.problems
    # Where a comma is the decimal mark, 1.234 may be a thousand and more.
    has_commas = any(_DECIMAL_COMMA.fullmatch(cell) for row in table.rows for cell in row.cells)
    for row in table.rows:
        try:
            yield row.line, _case(table.header, row, is_tool, table.delimiter == "," and not has_commas)
        except Problem as problem:
            yield Problem(problem.message, problem.remedy, row.line)


def _header_problems(table: CsvTable) -> Iterator[Problem]:
    names, line = table.header.cells, table.header.line
    known = [*_SINGLE, "input", "expect", *CHECKS]
    for index, name in enumerate(names):
        if name in _SINGLE and name in names[:index]:
            yield Problem(f"the column {quoted(name)} is there twice", "Keep one of the two.", line)
        elif name and name not in known and not name.startswith("#"):
            hint = f"Did you mean {quoted(match)}?" if (match := nearest(name, known)) else "Name it after a check."
            yield Problem(f"unknown column {quoted(name)}", f"{hint} Start a column of notes with `#`.", line)
        elif not name and (row := next((it for it in table.rows if _is_content(it, index)), None)):
            remedy = f"Name the column, or put a cell that holds {quoted(table.delimiter)} in double quotes."
            yield Problem(f"{quoted(row.cells[index])} is in column {index + 1}, which has no name", remedy, row.line)


def _is_content(row: CsvRow, index: int) -> bool:
    """Data frames save their row numbers in a first column with no name."""
    return bool(row.cells[index]) and not (index == 0 and row.cells[0].isdigit())


def _case(header: CsvRow, row: CsvRow, is_tool: bool, is_dot_decimal: bool) -> dict[str, Any]:
    case: dict[str, Any] = {"expect": []}
    for name, cell in zip(header.cells, row.cells, strict=True):
        try:
            if cell and name in CHECKS:
                case["expect"].append({name: _check_value(CHECKS[name], cell, is_dot_decimal=is_dot_decimal)})
            elif cell:
                _add(case, name, cell, is_tool)
        except Problem as problem:
            raise Problem(f"in the column {quoted(name)}, {problem.message}", problem.remedy) from None
    if missing := [name for name in ("id", "input") if name not in case]:
        raise Problem(f"this row has no {quoted(missing[0])}", "Fill it in, or remove a row that is not a case.")
    if not case["expect"]:
        raise Problem("this row has no check", "Fill in a check's column, such as `contains`, or `expect`.")
    return case


def _add(case: dict[str, Any], name: str, cell: str, is_tool: bool) -> None:
    if name == "expect":
        checks = _cell_structure(cell)
        case[name] += checks if isinstance(checks, list) else [checks]
    elif name == "fixtures" or (name == "input" and is_tool):
        case[name] = _cell_structure(cell)
    elif name == "input":
        case.setdefault(name, []).append(_cell_text(cell))
    elif name in _SINGLE:
        case[name] = _cell_text(cell)


def _cell_text(cell: str) -> str:
    if _SPREADSHEET_ERROR.fullmatch(cell):
        raise Problem(f"{quoted(cell)} is a spreadsheet's error", "Format the column as text, and type the cell again.")
    return cell


def _cell_structure(cell: str) -> object:
    """A cell of JSON or YAML."""
    try:
        return read_json(cell).value
    except Problem:
        document = read_yaml(cell)
    # Each of thousands of cells could otherwise expand to as much as a whole file may.
    if document.weight > _MOST_GROWTH * len(cell):
        raise Problem("aliases make this cell far larger than its text", "Write its values out.")
    return document.value


def _check_value(check: type[Check], cell: str, *, is_dot_decimal: bool) -> object:
    """What would follow the check's key in YAML. Text is taken as it stands, with none of YAML's rules."""
    field = check.model_fields.get(check.shorthand or "")
    if field is None or re.match(rf"(?s)\{{.*\b({'|'.join(check.model_fields)})['\"]?\s*:", cell):
        return _cell_structure(cell)
    if cell.casefold() in _BLANKS:
        remedy = f"Empty the cell. If this is what to look for, write {quoted(f'{{{check.shorthand}: {cell!r}}}')}."
        raise Problem(f"{quoted(cell)} may stand for an empty cell", remedy)
    if field.annotation is str:
        return _cell_text(cell)
    if field.annotation is date:  # A spreadsheet saves a date in its own locale's spelling.
        return read_date(_cell_text(cell)).isoformat()
    if field.annotation in (int, float, Decimal):
        return _amount(check, cell, is_dot_decimal)
    return _TRUTHS[cell.casefold()] if cell.casefold() in _TRUTHS else _cell_structure(_cell_text(cell))


def _amount(check: type[Check], cell: str, is_dot_decimal: bool) -> object:
    amount = _AMOUNT.fullmatch(cell) if len(cell) <= _LONGEST_AMOUNT else None
    digits = amount["digits"] if amount else "?"
    if _THOUSANDS_OR_DECIMALS.fullmatch(digits) and not (is_dot_decimal and "." in digits):
        whole, decimal = re.sub(r"\D", "", digits), digits.replace(",", ".")
        remedy = f"Write {quoted(whole)} or {quoted(f'{{{check.shorthand}: {decimal}}}')}."
        raise Problem(f"{quoted(cell)} could be {whole} or {decimal}", remedy)
    parts = next(filter(None, (number.fullmatch(digits) for number in _NUMBERS)), None)
    if not (amount and parts) or (amount["unit"] and "currency" not in check.model_fields):
        remedy = "Write all its digits, such as `410.08`. A `figure` may end in `%` or a code such as `USD`."
        raise Problem(f"{quoted(cell)} is not a plain number", remedy)
    whole, part = re.sub(r"\D", "", parts["whole"]).lstrip("0") or "0", (parts["part"] or "").rstrip("0")
    spelling = ("-" if amount["sign"] in ("-", "−") else "") + whole + (f".{part}" if part else "")
    if amount["unit"] is None:
        return unquoted(spelling)
    unit = {"unit": "percent"} if amount["unit"] == "%" else {"currency": amount["unit"]}
    return {"value": unquoted(spelling), **unit}
