"""The checks that mean what one of promptfoo's assertions means. Where none do, it raises `Problem`."""

import csv
import re
from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from gate.checks.registry import CHECKS
from gate.core.errors import Problem, quoted
from gate.core.patterns import lazy_re
from gate.spec.promptfoo.variables import as_text, filled
from gate.spec.readers.yaml_reader import read_yaml
from gate.text.folding import normalised

Checks = list[dict[str, Any]]

_BY_HAND = "Write it as a check from docs/checks.md, or remove it."
_RUBRICS = ("llm-rubric", "model-graded-closedqa", "g-eval")
_CODE = ("javascript", "python", "ruby", "webhook")
# A cell that starts with none of these is the exact answer.
_TYPES = (
    r"i?contains(?:-\w+)?|is-[\w-]+|equals|regex|starts-with|word-count|latency|cost|levenshtein|rouge-n|bleu|gleu"
    r"|meteor|similar(?::(?:cosine|dot|euclidean))?|classifier|moderation|guardrails|perplexity(?:-score)?|pi|factuality"
    r"|(?:llm|search|agent)-rubric|model-graded-\w+|g-eval|(?:answer|conversation)-relevance|context-(?:faithfulness"
    r"|recall|relevance)|finish-reason|tool-call-f1|skill-used|trace-[\w-]+|trajectory:[\w-]+|javascript|python|ruby|webhook"
)
_CELL = lazy_re(rf"(?s)(?P<type>(?:not-)?(?:{_TYPES}))(?:\((?P<threshold>\d+(?:\.\d+)?)\))?(?::(?P<value>.*))?")
_OLD_NAMES = {"fn": "javascript", "eval": "javascript", "grade": "llm-rubric"}
_CONTAINS = lazy_re(r"(?P<any_case>i?)contains(?:-(?P<which>all|any))?")
_REGEX_PART = lazy_re(r"(?s)\\.|\[\^?\]|\[(?:\\.|[^\]\\])*+\]|\(\?[a-zA-Z]+\)|.")
_REGEX_CHANGES = {"$": r"\Z", "[^]": r"[\s\S]", "[]": "(?!)"}
# `json_schema` also takes JSON in a code fence, which promptfoo does not.
_BARE_JSON = r'(?s)\A\s*(\{.*\}|\[.*\]|".*"|[\w.+-]+)\s*\Z'
_ANY_JSON = ["object", "array", "string", "number", "boolean", "null"]
_USUAL_SCORE = 0.7


def from_cell(cell: str) -> dict[str, Any]:
    """The assertion that an `__expected` cell stands for."""
    head, colon, rest = cell.partition(":")
    if colon and head in _OLD_NAMES:
        return {"type": _OLD_NAMES[head], "value": rest.strip()}
    if not (match := _CELL.fullmatch(cell)):
        return {"type": "equals", "value": cell}
    threshold = {"threshold": float(match["threshold"])} if match["threshold"] else {}
    return {"type": match["type"], "value": (match["value"] or "").strip() or None, **threshold}


def as_checks(assertion: Mapping[str, Any], variables: Mapping[str, Any]) -> Checks:
    written = str(assertion.get("type"))
    kind = written.removeprefix("not-")
    value = assertion.get("value")
    if kind in _CODE or (isinstance(value, str) and value.startswith(("file://", "package:"))):
        raise Problem(f"{quoted(written)} runs code or reads a file here", "Write it as a `python` check.")
    for key in ("transform", "contextTransform", "rubricPrompt"):
        if assertion.get(key):
            raise Problem(f"{quoted(written)} has a {quoted(key)}, which changes what it judges", _BY_HAND)
    if assertion.get("weight") == 0:
        raise Problem(f"{quoted(written)} has the weight 0, so it never fails a test", "Remove it.")
    if isinstance(value, str):
        value = filled(value, variables)
    elif isinstance(value, list):
        value = [filled(it, variables) if isinstance(it, str) else it for it in value]
    checks = _checks(kind, value, assertion.get("threshold"), is_not=kind != written)
    if not checks:
        raise Problem(f"no check means the same as this {quoted(written)}", _BY_HAND)
    for key, options in (pair for check in checks for pair in check.items()):
        try:
            CHECKS[key].model_validate(options)
        except ValidationError as error:
            reason = error.errors()[0]["msg"].removeprefix("Value error, ")
            raise Problem(f"as {quoted(key)}, this {quoted(written)} is not valid: {reason}", _BY_HAND) from None
    return checks


def _checks(kind: str, value: Any, threshold: Any, *, is_not: bool) -> Checks:
    limit = threshold if isinstance(threshold, int | float) else None
    if contains := _CONTAINS.fullmatch(kind):
        return _contains(_texts(value, is_list=bool(contains["which"])), contains, is_not=is_not)
    match kind, value:
        case "equals", dict() | list() if not is_not:
            return [{"matches": _BARE_JSON}, {"json_schema": {"const": value}}]
        case "equals", str() | int() | float():
            return _matches(rf"\A{_escaped(as_text(value))}\Z", is_not=is_not)
        case "starts-with", str() if value:
            return _matches(rf"\A{_escaped(value)}", is_not=is_not)
        case "regex", str() if value:
            return _matches(_from_javascript(value), is_not=is_not)
        case "word-count", _ if pattern := _word_count(value):
            return _matches(pattern, is_not=is_not)
        case "is-json", _ if not is_not:
            schema = read_yaml(value, wary=False).value if isinstance(value, str) else value
            return [{"matches": _BARE_JSON}, {"json_schema": schema or {"type": _ANY_JSON}}]
        case "is-refusal", _:
            return [{"refuses": not is_not}]
        case "latency", _ if limit and not is_not:
            return [{"max_seconds": limit / 1000}]
        case _, str() | [str(), *_] if kind in _RUBRICS and not is_not and (isinstance(value, str) or len(value) == 1):
            text = value if isinstance(value, str) else value[0]
            # promptfoo's grader must pass the answer too, so a low threshold does not lower the bar.
            return [{"rubric": {"text": text, "min_score": limit} if limit and limit > _USUAL_SCORE else text}]
    return []


def _texts(value: Any, *, is_list: bool) -> list[str]:
    if is_list and isinstance(value, str):
        value = [it.strip() for it in next(csv.reader([" ".join(value.splitlines())], skipinitialspace=True), [])]
        return list(filter(None, value))
    items = value if is_list and isinstance(value, list) else [value]
    return list(map(as_text, items)) if all(isinstance(it, str | int | float) and it != "" for it in items) else []


def _contains(texts: list[str], kind: re.Match[str], *, is_not: bool) -> Checks:
    flags, is_any = "(?i)" * bool(kind["any_case"]), kind["which"] == "any"
    if len(texts) > 1 and is_any and not is_not:
        return _matches("|".join(map(_escaped, texts)), flags)
    if len(texts) > 1 and is_not and not is_any:
        return _matches(r"\A" + "".join(rf"(?=[\s\S]*{_escaped(it)})" for it in texts), flags, is_not=True)
    checks = []
    for text in texts:
        if normalised(text).strip() != text:  # `contains` would overlook its spaces or its kind of quotes.
            checks += _matches(_escaped(text), flags, is_not=is_not)
        else:
            checks += [
                {"not_contains" if is_not else "contains": text if flags else {"text": text, "match_case": True}}
            ]
    return checks


def _matches(pattern: str, flags: str = "", *, is_not: bool = False) -> Checks:
    return [{"matches": flags + (rf"\A(?![\s\S]*?(?:{pattern}))" if is_not else pattern)}]


def _escaped(text: str) -> str:
    return re.sub(r"[\\.^$*+?{}\[\]|()]|\A | \Z", r"\\\g<0>", text).replace("\n", r"\n").replace("\t", r"\t")


def _from_javascript(pattern: str) -> str:
    parts = []
    for part in _REGEX_PART.findall(pattern):
        if re.match(r"\(\?\w", part) or re.search(r"(?<!\\)(?:\\\\)*\\[AZzpPGKRXhQEmMNLaecUg]|\[:\w+:\]", part):
            raise Problem(f"{quoted(part)} means something else in JavaScript", _BY_HAND)
        # In JavaScript, digits and the letters of a word are ASCII.
        parts.append(f"(?a:{part})" if re.search(r"\\[dDwWbB]", part) else _REGEX_CHANGES.get(part, part))
    return "".join(parts)


def _word_count(value: Any) -> str | None:
    least, most = (value.get("min", 0), value.get("max", "")) if isinstance(value, dict) else (value, value)
    counts = f"{least},{most}"
    return rf"\A\s*+(?:\S++\s*+){{{counts}}}\Z" if re.fullmatch(r"\d+,\d*", counts) else None
