"""Reads a value that is nothing but a figure, as JSON and tables write them."""

import re
from math import isfinite
from typing import NamedTuple

from gate.checks.grounding.fact import NO_SYMBOLS, Symbols
from gate.checks.grounding.symbols import heading_symbols, measure_of, shown_symbols
from gate.core.patterns import lazy_re
from gate.figures.numerals import NUMERAL, parse_numeral
from gate.figures.reader import read_figures

_CELL = lazy_re(
    rf"(?P<before>[-−–+(\s]*(?:[A-Z]{{0,3}}[$€£¥₹]|[A-Z]{{3}} )?[-−–+(\s]*)(?P<numeral>{NUMERAL})"
    r"(?P<after>[\s)]*(?P<mark>[%€$£]|[^\W\d]{1,12}(?: [^\W\d]{1,12}){0,2}|[kKM]€)?[\s)]*)(?:\(\w\)|\*+)?"
)
_LARGEST = 1e24


class CellFigure(NamedTuple):
    digits: float
    symbols: Symbols = NO_SYMBOLS


def read_cell(value: object, decimal_mark: str) -> CellFigure | None:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return CellFigure(float(value)) if abs(value) < _LARGEST and isfinite(value) else None
    found = _CELL.fullmatch(value.strip()) if isinstance(value, str) and len(value) < 60 else None
    if not found:
        return None
    digits = float(parse_numeral(found["numeral"], decimal_mark)) * (-1 if set(found["before"]) & set("-−–(") else 1)
    sign, mark = found["before"].strip("-−–+( \t\xa0"), found["mark"]
    if not mark:
        symbols = heading_symbols(sign)
        return None if sign and not symbols.codes else CellFigure(digits, symbols)
    if mark == "%":
        return CellFigure(digits, heading_symbols(mark))
    if measure := measure_of(mark.lower()):
        return CellFigure(digits, Symbols((1,), measure=measure))
    text = f"{sign} 1.5{' ' if found['after'][0].isspace() else ''}{mark}".strip()
    figures = read_figures(text, "es" if re.search("millon|mil\\b", mark) else "en")
    return CellFigure(digits, shown_symbols(figures[0])) if figures and figures[0].end == len(text) else None
