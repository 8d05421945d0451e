"""The checks of a promoted case, as a suite writes them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any

from pydantic import ValidationError

from gate.checks.base import Check, Standalone
from gate.checks.grounding.failures import unauthorized_calculation
from gate.checks.registry import CHECKS
from gate.core.encoding import EncodingError
from gate.core.errors import Problem, UsageError, quoted, suggest
from gate.core.json_values import load
from gate.core.patterns import lazy_re
from gate.core.trace import Finding
from gate.figures.figure import Unit
from gate.figures.language import guess_languages
from gate.figures.reader import read_figures
from gate.spec.readers.node import explain
from gate.spec.readers.yaml_reader import read_yaml

Item = dict[str, Any]

_FIGURE = lazy_re(r"(?P<value>-?[\d,.]+)(?:(?P<percent>%)| (?P<currency>[A-Z]{3}))?(?: \((?P<lang>[\w-]+)\))?")
_LONGEST_PHRASE = 5  # Words. A longer correction can be put in too many ways to look for it.


class NoCase(Exception):
    """Why a failed trace cannot become a case, and what to do about it."""


def read_item(text: str) -> Item:
    """One check as it is typed on the command line. Raises `UsageError`."""
    try:
        return written(read_yaml(text).value, None)
    except (Problem, EncodingError, NoCase) as error:
        why = error.message if isinstance(error, Problem) else error
        raise UsageError(f"--expect {quoted(text)}: {why} Write one check, such as 'contains: March'.") from None


def written(item: object, lang: str | None) -> Item:
    """The item in plain values that mean the same. Raises `NoCase`."""
    if not isinstance(item, dict) or len(item) != 1:
        raise NoCase("This is not exactly one check.")
    [(key, value)] = item.items()
    if key not in CHECKS:
        raise NoCase(f"There is no check {quoted(key)}. {suggest(key, CHECKS)}")
    kind = CHECKS[key]
    if kind.runs_code:  # A line of a log must not choose code for the gate to run.
        raise NoCase(f"`{key}` runs code, so it is never promoted. Add that check by hand.")
    if lang and "lang" in kind.model_fields:
        value = {"lang": lang} | (value if isinstance(value, dict) else {kind.shorthand: value})
    try:
        check = kind.model_validate(value)
    except ValidationError as error:
        raise NoCase(" ".join(f"{key}: {it.message}." for _, it in explain(error, kind, ("expect", key)))) from None
    # 92.50 is a number to `figure`, and five characters to `contains`.
    numbers = _plain(value, as_text=False)
    return {key: numbers if kind.model_validate(numbers) == check else _plain(value, as_text=True)}


def of_check(check: Check) -> Item:
    fields = check.model_dump(mode="json", by_alias=True, exclude_defaults=True)
    if isinstance(check, Standalone) and not fields:
        return {check.key: True}
    bare = fields.get(check.shorthand or "", fields)
    return {check.key: bare if len(fields) == 1 and not isinstance(bare, dict) else fields}


def of_findings(findings: Sequence[Finding], lang: str | None, *, is_live: bool = False) -> Iterator[Item]:
    """The checks that found them, where a finding's rule says all that the check does.

    A check that ran unasked on a live conversation keeps the leeway that it had there.
    """
    was_asked = not is_live or any(finding.type == unauthorized_calculation.TYPE for finding in findings)
    for finding in findings:
        kind = CHECKS.get(finding.check)
        if kind and issubclass(kind, Standalone):
            yield written({finding.check: was_asked or kind.unasked}, lang)
        elif kind and not kind.runs_code:
            for value in _readings(finding.check, finding.rule.partition(": ")[2]):
                with suppress(ValidationError):
                    if kind.model_validate(value).rule == finding.rule:
                        yield {finding.check: value}
                        break


def of_correction(answer: str, lang: str | None) -> Item:
    """A check that an answer agrees with the right one. Raises `NoCase`."""
    answer = answer.strip()
    try:
        figures = read_figures(answer, lang or guess_languages(answer, "")[0])
    except ValueError as error:
        raise NoCase(f"Its correction cannot be read: {error}.") from None
    results = [each for each in figures if each.unit is not Unit.NUMBER or each.text == answer.rstrip(".")]
    if len(results) == 1:
        [figure] = results
        unit = {"unit": "percent"} if figure.unit is Unit.PERCENT else {}
        currency = {"currency": figure.currency} if figure.money and figure.currency in figure.money.codes else {}
        return written({"figure": {"value": _number(figure.amount), **currency, **unit}}, lang)
    if len(answer.split()) <= _LONGEST_PHRASE:
        return written({"contains": answer.rstrip(".") or answer}, None)
    return {"rubric": f"The answer agrees in substance with this correct answer: {answer}"}


def _readings(key: str, subject: str) -> Iterator[object]:
    if re.search(r" #[0-9a-f]{6}\b", subject):  # A part of it has been cut out.
        return
    tool, _, args = subject.partition(" ")
    yield {"tool": tool, "args": load(args)}
    yield {"text": subject.removesuffix(" (match case)"), "match_case": True}
    if not subject.endswith(")"):  # Options come in brackets, and must not be taken for text.
        yield from (subject, load(subject), subject.split(", "))
    if score := re.fullmatch(r"(?:(.+) \()?at least ([01](?:\.\d+)?)\)?", subject):
        yield {"min_score": float(score[2])} | ({"text": score[1]} if score[1] else {})
    if key == "figure" and (figure := _FIGURE.fullmatch(subject)):
        more = {"currency": figure["currency"], "unit": figure["percent"] and "percent", "lang": figure["lang"]}
        with suppress(ArithmeticError):
            value = _number(Decimal(figure["value"].replace(",", "")))
            yield {"value": value} | {name: given for name, given in more.items() if given}


def _number(value: Decimal) -> int | float | str:
    return int(value) if value == int(value) else float(value) if Decimal(repr(float(value))) == value else f"{value:f}"


def _plain(value: Any, *, as_text: bool) -> Any:
    if isinstance(value, dict):
        return {key: _plain(item, as_text=as_text) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item, as_text=as_text) for item in value]
    if hasattr(value, "spelling"):
        return value.spelling if as_text else float(value)
    return value
