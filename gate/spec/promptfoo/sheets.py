"""Reads promptfoo's sheets, where `__expected` columns hold assertions and the other columns hold variables."""

import io
from collections.abc import Iterator
from itertools import islice
from typing import Any

from gate.core.errors import Problem, quoted
from gate.core.patterns import lazy_re
from gate.spec.promptfoo.assertions import as_checks, from_cell
from gate.spec.promptfoo.variables import CaseIds, names_in, unprompted_message
from gate.spec.readers.csv_reader import TITLE_LINES, CsvRow, CsvTable, read_table
from gate.spec.readers.document import unquoted

_EXPECTED = lazy_re(r'(?im)(?:^|[,;\t|]) *"?(__expected\w*) *"? *(?=[,;\t|]|$)')
_CONFIG = lazy_re(r"__config:__expected(\d*):threshold")
_NOTES = ("#", "__metadata", "__metric")
_OWN_KEYS = ("id", "family", "critical")


def expected_column(text: str) -> str | None:
    found = _EXPECTED.search("".join(islice(io.StringIO(text), TITLE_LINES)))
    return found[1].casefold() if found else None


def read_sheet(text: str) -> CsvTable:
    """Raises `Problem`."""
    if not text.strip():
        raise Problem("this sheet is empty", "Add a header and a row.")
    table = read_table(text, list(filter(None, [expected_column(text)])))
    for index, name in enumerate(table.written):
        if name and name in table.written[:index] and not name.lower().startswith(("__expected", *_NOTES)):
            raise Problem(f"the column {quoted(name)} is there twice", "Keep one of the two.", table.header.line)
        for row in () if name else table.rows:
            if row.cells[index] and not (index == 0 and row.cells[0].isdigit()):
                message = f"{quoted(row.cells[index])} is in column {index + 1}, which has no name"
                raise Problem(message, "Name the column, or put the cell in double quotes.", row.line)
    return table


def as_test(table: CsvTable, row: CsvRow) -> dict[str, Any]:
    """As promptfoo's YAML would have it."""
    test: dict[str, Any] = {"vars": {}, "assert": [], "options": {}}
    cells = [(name, cell) for name, cell in zip(table.written, row.cells, strict=True) if name]
    for name, cell in cells:
        key = name.lower()
        if not key.startswith(("__", "#")):
            test["vars"][name] = cell
        elif cell and key.startswith("__expected"):
            test["assert"].append(from_cell(cell))
        elif cell and key == "__threshold":
            test["threshold"] = unquoted(cell)
        elif cell and key == "__description":
            test["description"] = cell
        elif cell and not key.startswith(_NOTES) and not _CONFIG.fullmatch(key):
            test["options"][name.removeprefix("__")] = cell
    for name, cell in cells:
        if cell and (config := _CONFIG.fullmatch(name.lower())):
            position = int(config[1][:9] or 1)
            for assertion in test["assert"][position - 1 : position]:
                assertion["threshold"] = unquoted(cell)
    return test


def check_needs_all(threshold: object) -> None:
    if threshold not in (None, 1):
        message = f"with the threshold {quoted(threshold)}, only some of the assertions must hold"
        raise Problem(message, "A case needs all its checks. Keep those that must hold, and remove the threshold.")


def sheet_cases(text: str, name: str) -> Iterator[tuple[int, dict[str, Any]] | Problem]:
    """Each row as a case with its line, or what is wrong with it. `name` keeps its ids apart from other sheets'."""
    try:
        table = read_sheet(text)
    except Problem as problem:
        yield problem
        return
    yield from table.problems
    tests = [(row.line, as_test(table, row)) for row in table.rows]
    checked = {word for _, test in tests for it in test["assert"] for word in names_in(it["value"] or "")}
    ids = CaseIds(name)
    for line, test in tests:
        try:
            yield line, _case(test, checked, ids)
        except Problem as problem:
            yield Problem(problem.message, problem.remedy, line)


def _case(test: dict[str, Any], checked: set[str], ids: CaseIds) -> dict[str, Any]:
    check_needs_all(test.get("threshold"))
    for option in test["options"]:
        raise Problem(f"the column {quoted(f'__{option}')} has no meaning for a case", "Remove it.")
    variables = test["vars"]
    own = {name.lower(): cell for name, cell in variables.items() if name.lower() in _OWN_KEYS and cell}
    sent = {name: cell for name, cell in variables.items() if name.lower() not in _OWN_KEYS}
    if path := next((cell for cell in sent.values() if cell.startswith("file://")), None):
        raise Problem(f"{quoted(path)} stands for a file's text", "Put the text in the cell, or use `gate init`.")
    if not any(sent.values()):
        raise Problem("this row has no input", "Fill it in, or remove a row that is not a case.")
    if not test["assert"]:
        raise Problem("this row has no check", "Fill in `__expected`, as in `icontains: hello`.")
    message = unprompted_message(sent, checked)
    expect = [check for assertion in test["assert"] for check in as_checks(assertion, variables)]
    return {
        "id": ids.of(message),
        "description": test.get("description", ""),
        **own,
        "input": message,
        "expect": expect,
    }
