"""The methods of texts and lists, and the functions of Node and of packages, that prompts are built with."""

import json
import operator
import posixpath
import re
from collections.abc import Callable, Sequence
from decimal import ROUND_HALF_UP, Decimal
from typing import Any, Protocol

from gate.core.errors import quoted
from gate.core.json_values import is_number
from gate.core.patterns import lazy_re
from gate.spec.javascript.values import (
    UNDEFINED,
    Function,
    Members,
    NotKnown,
    Outside,
    Pattern,
    as_text,
    certain,
    is_true,
    whole,
)


class ScriptEvaluator(Protocol):
    def spend(self, steps: int = 1, characters: int = 0) -> None: ...
    def call(self, function: Any, arguments: Sequence[Any]) -> Any: ...


_SCHEMA_TYPE = lazy_re(r"Type\.(OBJECT|ARRAY|STRING|NUMBER|INTEGER|BOOLEAN)$")  # Gemini's clients have these.
_TEXT_METHODS: dict[str, Callable[..., Any]] = {
    "trim": str.strip,
    "trimStart": str.lstrip,
    "trimEnd": str.rstrip,
    "toUpperCase": str.upper,
    "toLowerCase": str.lower,
    "toString": str,
    "includes": str.__contains__,
    "startsWith": str.startswith,
    "endsWith": str.endswith,
    "split": lambda text, sign: text.split(sign) if sign else list(text),
    "charAt": lambda text, at: text[at : at + 1],
}
_CALLBACK_METHODS = ("map", "forEach", "flatMap", "filter", "find", "some")
METHODS = (*_TEXT_METHODS, *_CALLBACK_METHODS, "slice", "concat", "repeat", "replace", "replaceAll", "join", "flat")
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_ORDER = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_DEDENTS = ("dedent", "ts-dedent", "dedent-js", "outdent", "endent", "string-dedent", "strip-indent", "common-tags")


def joined(evaluator: ScriptEvaluator, pieces: Sequence[str], between: str = "") -> str:
    evaluator.spend(characters=sum(map(len, pieces)) + len(between) * len(pieces))
    return between.join(pieces)


def operate(evaluator: ScriptEvaluator, sign: str, left: Any, right: Any) -> Any:
    left, right = certain(left), certain(right)
    numbers = is_number(left) and is_number(right)
    if sign == "+" and (isinstance(left, str) or isinstance(right, str)):
        return joined(evaluator, [as_text(left), as_text(right)])
    if sign in _ARITHMETIC and numbers and (right or sign != "/") and max(abs(left), abs(right)) < 2**53:
        return _ARITHMETIC[sign](left, right)
    if sign in _ORDER and numbers:
        return _ORDER[sign](left, right)
    if sign in ("===", "!=="):
        return is_same(left, right) == (sign == "===")
    nothing = [each is None or each is UNDEFINED for each in (left, right)]
    if sign in ("==", "!=") and (any(nothing) or numbers or type(left) is type(right)):
        return (all(nothing) or is_same(left, right)) == (sign == "==")
    if sign == "in":
        return as_text(left) in whole(right)
    raise NotKnown(f"it uses {quoted(sign)} on these values")


def unary(sign: str, value: Any) -> Any:
    if sign == "!":
        return not is_true(value)
    if sign == "-" and is_number(value):
        return -value
    if sign == "typeof":
        kinds = ((bool, "boolean"), (int | float, "number"), (str, "string"), (Function, "function"))
        return next(
            (it for kind, it in kinds if isinstance(value, kind)),
            "object" if value is not UNDEFINED else "undefined",
        )
    raise NotKnown(f"it uses {quoted(sign)}")


def number(text: str) -> int | float:
    try:
        value = float(int(text, 0) if text[:2].lower() in ("0x", "0o", "0b") else text)
    except (ValueError, OverflowError):
        raise NotKnown(f"it uses the number {quoted(text)}") from None
    return int(value) if value.is_integer() else value


def is_same(left: Any, right: Any) -> bool:
    by_value = all(map(is_number, (left, right))) or isinstance(left, str)
    return bool(certain(left) == certain(right)) if by_value else certain(left) is certain(right)


def method(evaluator: ScriptEvaluator, owner: Any, name: str, arguments: Sequence[Any]) -> Any:
    evaluator.spend(len(owner) if isinstance(owner, list) else 1, len(owner) if isinstance(owner, str) else 0)
    given = [each if name in ("push", *_CALLBACK_METHODS) else certain(each) for each in arguments]
    match owner, name, given:
        case str() | list(), "slice", [] | [int()] | [int(), int()]:
            return owner[slice(*[*given, None, None][:2])]
        case str(), "concat", _:
            return joined(evaluator, [owner, *map(as_text, given)])
        case str(), "repeat", [int() as times] if times >= 0:
            evaluator.spend(characters=(len(owner) + 1) * times)
            return owner * times
        case str(), "replace" | "replaceAll", [str() | Pattern() as old, str() as new]:
            return _replaced(evaluator, owner, old, new, everywhere=name == "replaceAll")
        case str(), _, _ if name in _TEXT_METHODS:
            try:
                return _TEXT_METHODS[name](owner, *given)
            except TypeError:
                pass
        case int() | float(), "toString", []:
            return as_text(owner)
        case int() | float(), "toFixed", [int() as places] if (
            is_number(owner) and abs(owner) < 2**53 and 0 <= places < 10
        ):
            return f"{Decimal(owner).quantize(Decimal(10) ** -places, ROUND_HALF_UP):f}"
        case list(), "join", [] | [str()]:
            texts = ["" if each is None or each is UNDEFINED else as_text(each) for each in owner]
            return joined(evaluator, texts, given[0] if given else ",")
        case list(), "push", _:
            owner.extend(given)
            return len(owner)
        case list(), "concat", _:
            return _flat(evaluator, [owner, *given])
        case list(), "flat", []:
            return _flat(evaluator, owner)
        case list(), "includes", [wanted]:
            return any(is_same(each, wanted) for each in owner)
    if isinstance(owner, list) and name in _CALLBACK_METHODS and arguments:
        return _each(evaluator, list(owner), name, arguments[0])
    raise NotKnown(f"it calls {quoted(name)}")


def _each(evaluator: ScriptEvaluator, items: list[Any], name: str, function: Any) -> Any:
    results = [evaluator.call(function, [item, index]) for index, item in enumerate(items)]
    if name in ("map", "forEach", "flatMap"):
        return _flat(evaluator, results) if name == "flatMap" else results
    kept = [item for item, result in zip(items, results, strict=True) if is_true(result)]
    return {"filter": kept, "some": bool(kept), "find": kept[0] if kept else UNDEFINED}[name]


def _flat(evaluator: ScriptEvaluator, items: list[Any]) -> list[Any]:
    lists = [each if isinstance(certain(each), list) else [each] for each in items]
    evaluator.spend(sum(map(len, lists)))
    return [item for each in lists for item in each]


def _replaced(evaluator: ScriptEvaluator, text: str, old: str | Pattern, new: str, *, everywhere: bool) -> str:
    import regex

    pattern = old if isinstance(old, Pattern) else Pattern(regex.escape(old), "g" * everywhere)
    if re.search(r"\$[$&`'\d<]", new):
        raise NotKnown("it replaces text with a part of the match")
    count = 0 if "g" in pattern.flags else 1
    flags = "".join(flag for flag in pattern.flags if flag in "ims")
    # A long repeat is written out as it is compiled.
    if re.search(r"\{\d{3}|\}\)+\{", pattern.text):
        raise NotKnown("its pattern is too large")

    def spent(_: object) -> str:
        evaluator.spend(characters=len(new))
        return new

    evaluator.spend(1000 if isinstance(old, Pattern) else 1)
    try:
        return regex.sub(f"(?a{flags}){pattern.text}", spent, text, count=count, timeout=1)
    except (regex.error, TimeoutError):
        evaluator.spend(50_000)
        raise NotKnown(f"the pattern {quoted(pattern.text)} cannot be applied") from None


def outside_call(evaluator: ScriptEvaluator, function: Outside, arguments: Sequence[Any]) -> Any:
    """NotImplemented for a function that is not known here."""
    name = function.dotted
    match function.package.removeprefix("node:"), name, arguments:
        case "", "String", [value]:
            return as_text(value)
        case "", "Boolean", [value, *_]:
            return is_true(value)
        case "", "Number.isInteger", [value]:
            return is_number(certain(value)) and value % 1 == 0
        case "", "Array.isArray", [value]:
            return isinstance(certain(value), list)
        case "", "Object.freeze", [value]:
            return value
        case "", "Object.keys" | "Object.values" | "Object.entries", [value]:
            evaluator.spend(len(pairs := [list(pair) for pair in whole(value).items()]))
            return pairs if name.endswith("entries") else [pair[name.endswith("values")] for pair in pairs]
        case "", "JSON.stringify", [value] | [value, None, int()]:
            indent = min(arguments[2], 10) or None if len(arguments) > 1 else None
            signs = (",", ": " if indent else ":")
            return json.dumps(as_data(evaluator, value), indent=indent, separators=signs, ensure_ascii=False)
        case "path", "join" | "resolve", _:
            pieces = list(map(as_text, arguments))
            return posixpath.normpath(joined(evaluator, pieces, "/") if name == "join" else posixpath.join("", *pieces))
        case "path", "dirname", [value]:
            return posixpath.dirname(as_text(value))
        case "url", "fileURLToPath", [value]:
            return as_text(value)
        case "", "URL", [str() as path, str() as base] if base.startswith("/"):
            return posixpath.normpath(posixpath.join(base, "..", path))
        case package, _, [str() as text] if package in _DEDENTS:
            return tagged(evaluator, function, [text], [text], [])
    return NotImplemented


def tagged(evaluator: ScriptEvaluator, tag: Outside, raw: list[str], texts: list[str], values: list[str]) -> str:
    name = tag.dotted
    if name == "String.raw":
        return _woven(evaluator, raw, values)
    if tag.package == "common-tags" and name in ("oneLine", "stripIndents"):
        lines = [each.lstrip() for each in _woven(evaluator, texts, values).split("\n")]
        return (" ".join(filter(None, lines)) if name == "oneLine" else "\n".join(lines)).strip()
    if tag.package not in _DEDENTS or name not in ("", "dedent", "outdent", "stripIndent", "codeBlock", "source"):
        certain(tag)
    if tag.package in ("dedent", "strip-indent") or name == "stripIndent":
        # These take the margin from the finished text. `dedent` passes over the lines that have none.
        text = _woven(evaluator, texts, values)
        margins = [len(each) for each in re.findall(r"(?m)^[ \t]*+(?=\S)", text) if each or tag.package != "dedent"]
        return re.sub(rf"(?m)^[ \t]{{0,{min(margins, default=0)}}}", "", text).strip()
    # The others take it from the literal, and all but `outdent` indent a value's further lines like its first.
    margin = min(map(len, re.findall(r"\n([ \t]*+)(?=\S)", "x".join(texts))), default=0)
    texts = [re.sub(rf"\n[ \t]{{0,{margin}}}", "\n", text) for text in texts]
    texts[0] = texts[0].removeprefix("\n")
    texts[-1] = re.sub(r"\n[ \t]*+\Z", "", texts[-1])
    if tag.package != "outdent":
        leads = (text.rpartition("\n")[2] for text in texts)
        gaps = ("\n" + ("" if lead.strip() else lead) for lead in leads)
        values = [joined(evaluator, value.split("\n"), gap) for value, gap in zip(values, gaps, strict=False)]
    return _woven(evaluator, texts, values)


def _woven(evaluator: ScriptEvaluator, texts: list[str], values: list[str]) -> str:
    return joined(evaluator, [piece for pair in zip(texts, [*values, ""], strict=True) for piece in pair])


def as_data(evaluator: ScriptEvaluator, value: Any) -> Any:
    """As JSON would have it. Raises `NotKnown` if a part is not known."""
    evaluator.spend(characters=len(value) if isinstance(value, str) else 0)
    if isinstance(value, Outside) and value.package.startswith("@google") and _SCHEMA_TYPE.search(value.dotted):
        return value.name
    if isinstance(certain(value), Members):
        return {key: as_data(evaluator, item) for key, item in whole(value).items() if item is not UNDEFINED}
    if isinstance(value, list):
        return [None if item is UNDEFINED else as_data(evaluator, item) for item in value]
    return value if value is None or isinstance(value, int | float) else as_text(value)
