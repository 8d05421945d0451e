"""What a table's cell means, by the check that heads its column. Each function raises `Problem` rather than guess."""

import re
from datetime import date
from decimal import Decimal

from gate.checks.base import Check
from gate.core.patterns import lazy_re
from gate.core.problem import Problem, quoted
from gate.spec.dates import read_date
from gate.spec.document import unquoted
from gate.spec.json_reader import read_json
from gate.spec.yaml_reader import read_yaml

_MOST_GROWTH = 10
_LONGEST_AMOUNT = 100
_BLANKS = {"-", "--", "–", "—", "n/a", "na", "null", "none", "nan", r"\n"}
_SPREADSHEET_ERROR = lazy_re(r"#(N/A|NAME\?|REF!|VALUE!|DIV/0!|NUM!|NULL!|ERROR!|#{3,})")
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}
_AMOUNT = lazy_re(r"(?P<sign>[-−+]?)(?P<digits>\d[\d.,'’\s]*?|[.,]\d+)\s*(?P<unit>%|[A-Z]{3})?")
_THOUSANDS_OR_DECIMALS = lazy_re(r"[1-9]\d{0,2}[.,]\d{3}")
_NUMBERS = [
    re.compile(rf"(?P<whole>\d*|[1-9]\d{{0,2}}([{groups}'’\s]\d{{2,3}})*[{groups}'’\s]\d{{3}})([{mark}](?P<part>\d+))?")
    for mark, groups in (".,", ",.")
]


def text(cell: str) -> str:
    if _SPREADSHEET_ERROR.fullmatch(cell):
        raise Problem(f"{quoted(cell)} is a spreadsheet's error", "Format the column as text, and type the cell again.")
    return cell


def structure(cell: str) -> object:
    """A cell of JSON or YAML."""
    try:
        return read_json(cell).value
    except Problem:
        document = read_yaml(cell)
    # Each of thousands of cells could otherwise expand to as much as a whole file may.
    if document.weight > _MOST_GROWTH * len(cell):
        raise Problem("aliases make this cell far larger than its text", "Write its values out.")
    return document.value


def check_value(check: type[Check], cell: str, *, is_dot_decimal: bool) -> object:
    """What would follow the check's key in YAML. Text is taken as it stands, with none of YAML's rules."""
    field = check.model_fields.get(check.shorthand or "")
    if field is None or re.match(rf"(?s)\{{.*\b({'|'.join(check.model_fields)})['\"]?\s*:", cell):
        return structure(cell)
    if cell.casefold() in _BLANKS:
        remedy = f"Empty the cell. If this is what to look for, write {quoted(f'{{{check.shorthand}: {cell!r}}}')}."
        raise Problem(f"{quoted(cell)} may stand for an empty cell", remedy)
    if field.annotation is str:
        return text(cell)
    if field.annotation is date:  # A spreadsheet saves a date in its own locale's spelling.
        return read_date(text(cell)).isoformat()
    if field.annotation in (int, float, Decimal):
        return _amount(check, cell, is_dot_decimal)
    return _TRUTHS[cell.casefold()] if cell.casefold() in _TRUTHS else structure(text(cell))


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
