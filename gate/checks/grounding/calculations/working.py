"""Reads the working that an answer shows for an amount, as in "($53 + $99) x 3 passengers = $456", and redoes it."""

import ast
import operator
import re
from collections.abc import Sequence
from typing import NamedTuple

from gate.checks.grounding.calculations.arithmetic import Calculation
from gate.core.patterns import lazy_re
from gate.figures.figure import Figure, Unit

_LONGEST = 30  # Figures.
_SIGNS = str.maketrans({"×": "*", "x": "*", "·": "*", "÷": "/", "−": "-", "–": "-", "‑": "-"})
# What a figure is called: "(flights)", "/passenger", "checked bags".
_LABEL = r"(?P<label>(?:(?: ?/ ?| )(?!x )[^\W\d_]+){0,4}(?: ?\([^()=\n]{1,60}\))?)"
_LINK = lazy_re(rf"{_LABEL}(?P<signs>[ )]{{0,6}}(?:[-+*/×÷·−–‑]|\bx)[ (]{{0,6}})")
_EQUALS = lazy_re(rf"{_LABEL}(?P<signs>[ )]{{0,6}})[=≈] ?")
# More of the formula, which was not read.
_STARTS_EARLIER = lazy_re(r"(?:[+*/×÷·−]|\bx|\S +[-–]|[\d)]|\b(?:plus|minus|times|of|mas|menos|por|de))[ (]*$")
_GOES_ON = lazy_re(rf"{_LABEL}[ )]*(?:[-+*/×÷·−–]|\bx)[ (]*\W?\d")
_OPERATIONS = {
    ast.Add: (operator.add, Calculation.SUM),
    ast.Sub: (operator.sub, Calculation.DIFFERENCE),
    ast.Mult: (operator.mul, Calculation.PRODUCT),
    ast.Div: (operator.truediv, Calculation.RATIO),
}


class Working(NamedTuple):
    text: str
    value: float
    operands: Sequence[Figure]
    steps: tuple[Calculation, ...]  # The last one first.
    is_false: bool  # It is beyond doubt that it does not give the amount.


def shown_working(answer: str, figures: Sequence[Figure], at: int) -> Working | None:
    """For the figure at that index, if it follows a formula and an equals sign."""
    equals = _EQUALS.fullmatch(_between(answer, figures[at - 1], figures[at])) if at > 1 else None
    if not equals:
        return None
    first, links = at - 1, [equals]
    while first > max(at - _LONGEST, 0) and (
        link := _LINK.fullmatch(_between(answer, *figures[first - 1 : first + 1]))
    ):
        first, links = first - 1, [link, *links]
    operands = figures[first:at]
    formula = "".join(f"f{place}{link['signs'].translate(_SIGNS)}" for place, link in enumerate(links))
    formula = "(" * (formula.count(")") - formula.count("(")) + formula
    values = {
        f"f{place}": each.value / (100 if each.unit is Unit.PERCENT else 1) for place, each in enumerate(operands)
    }
    values |= {name: abs(value) for name, value in values.items() if name != "f0"}  # Their signs are in the formula.
    try:
        tree = ast.parse(formula, mode="eval").body
        value = _value(tree, values)
        # Each amount may have been rounded.
        steps = ((f"f{place}", float(it.precision) / 2) for place, it in enumerate(operands) if it.unit is Unit.MONEY)
        slack = sum(abs(_value(tree, values | {name: values[name] + step}) - value) for name, step in steps)
    except (SyntaxError, ArithmeticError):
        return None
    if not (done := tuple(_OPERATIONS[type(it.op)][1] for it in ast.walk(tree) if isinstance(it, ast.BinOp))):
        return None
    is_bare = not any(link["label"] for link in links) and _is_whole(answer, operands[0], figures[at])
    is_false = is_bare and _differs(abs(value), slack, operands, figures[at])
    return Working(answer[operands[0].start : operands[-1].end], abs(value), operands, done, is_false)


def _between(answer: str, one: Figure, following: Figure) -> str:
    """Without markup, and with the minus sign that was read as part of the second figure."""
    text = re.sub(r"\*\*|`", "", answer[one.end : min(following.start, one.end + 200)])
    text = re.sub(r"[^\S\n]+", " ", text)
    return f"{text}-" if following.digits < 0 and not re.search("[=≈]", text) else text


def _value(node: ast.expr, values: dict[str, float]) -> float:
    if isinstance(node, ast.Name) and node.id in values:
        return values[node.id]
    if isinstance(node, ast.BinOp) and type(node.op) in _OPERATIONS:
        return float(_OPERATIONS[type(node.op)][0](_value(node.left, values), _value(node.right, values)))
    raise SyntaxError


def _is_whole(answer: str, first: Figure, result: Figure) -> bool:
    before, after = answer[max(first.start - 20, 0) : first.start], answer[result.end : result.end + 100]
    return not (_STARTS_EARLIER.search(before.replace("**", "")) or _GOES_ON.match(after.replace("**", "")))


def _differs(value: float, slack: float, operands: Sequence[Figure], result: Figure) -> bool:
    """A scale, a rate, another currency or a quantity that it leaves out could each explain a difference."""
    is_plain = all(it.scale == 1 and it.unit is not Unit.PERCENT for it in (*operands, result))
    if not (is_plain and value and {it.currency for it in operands} - {None} == {result.currency}):
        return False
    size = abs(result.value)
    return abs(size - value) > slack + float(result.precision) / 2 and not round(size / value, 6).is_integer()
