"""Fills plain placeholders and `str.format` templates, and finds the template syntax that neither fills."""

import json
import re
from collections.abc import Callable
from dataclasses import replace
from string import Formatter
from typing import Any

from gate.core.errors import Mistake, quoted
from gate.core.patterns import lazy_re
from gate.spec import bounds
from gate.spec.prompts.part import PromptPart, Variables, no_value

_NAME = r"[^\W\d][\w.-]*+"
_DOUBLE = lazy_re(rf"\{{\{{\s*+(?P<required>{_NAME})\s*+\}}\}}")
_PLACEHOLDER = lazy_re(rf"\{{\{{\s*+(?P<required>{_NAME})\s*+\}}\}}|\$?\{{(?P<optional>{_NAME})\}}")
_FIELD = r"(?P<field>(?:[^\W\d]\w*+)(?:\.\w++|\[\w++\])*+)(?:!(?P<as>[rsa]))?(?::(?P<spec>(?:(?!\d{4})[^{}\n]){0,12}))?"
_FORMAT_TOKEN = lazy_re(rf"\{{\{{|\}}\}}|\{{{_FIELD}\}}")
_DOUBLED_JSON = lazy_re(r"""(?<!=)\{\{\s*+["'][^"'\n]{1,80}["']\s*+:""")
# Handlebars, Mustache, Go, Liquid and ERB, and any expression in double braces.
_LOGIC = lazy_re(r"(?<!=)\{\{[{~-]?\s*+[#/^>!&.$@\w][^{}\n]{0,200}\}\}|\{%[^%\n]{1,200}%\}|<%[^%\n]{1,200}%>")
# One that follows `/` is part of an address, as in /orders/{id}. One that follows a word or `=` is code.
_SINGLE = lazy_re(r"(?<![\w/=\\{}^])\$?\{[^\W\d][\w.]++\}|%\(\w++\)[sdf]")
_MISSING: Any = object()


def fill(part: PromptPart, variables: Variables, mistakes: list[Mistake], *, strict: bool) -> PromptPart:
    """With `strict`, a `{{ name }}` that has no value is a mistake."""
    missing: dict[str, int] = {}
    for match in _DOUBLE.finditer(part.text) if strict else ():
        if _find(match["required"], variables) is _MISSING:
            missing.setdefault(match["required"], match.start())
    mistakes.extend(part.mistake(start, *no_value(name, variables)) for name, start in list(missing.items())[:50])

    def value(match: re.Match[str]) -> str | None:
        found = _find(match["required"] or match["optional"], variables)
        return None if found is _MISSING else _as_written(found)

    rest = _PLACEHOLDER.sub(lambda match: match[0] if value(match) is None else " ", part.text)
    return _replaced(replace(part, unfilled=template_syntax(rest)), _PLACEHOLDER.finditer, value, mistakes)


def is_format(text: str, variables: Variables) -> bool:
    """True where doubled braces can only be the escapes of `str.format`."""
    if "{{" not in text or _DOUBLE.search(text) or not can_be_formatted(text):
        return False
    fields = (match["field"] for match in _FORMAT_TOKEN.finditer(text) if match["field"])
    return bool(_DOUBLED_JSON.search(text)) or any(_find(name, variables) is not _MISSING for name in fields)


def can_be_formatted(text: str) -> bool:
    return not {"{", "}"}.intersection(_FORMAT_TOKEN.sub("", text))


def fill_format(part: PromptPart, variables: Variables, mistakes: list[Mistake]) -> PromptPart:
    unfilled: list[str] = []

    def value(match: re.Match[str]) -> str | None:
        if not match["field"]:
            return match[0][0]
        if (found := _find(match["field"], variables)) is _MISSING:
            unfilled.append(match[0])
            return None
        try:
            found = Formatter().convert_field(found, match["as"])
            return format(found, match["spec"]) if match["spec"] else str(getattr(found, "spelling", found))
        except (ValueError, TypeError, OverflowError) as error:
            message = f"{quoted(match[0])} cannot be filled: {error}"
            mistakes.append(part.mistake(match.start(), message, "Correct it, or its value in `variables`."))
            return None

    return replace(_replaced(part, _FORMAT_TOKEN.finditer, value, mistakes), unfilled=tuple(unfilled))


def has_only_placeholders(text: str) -> bool:
    rest = _DOUBLE.sub("", text)
    return not any(opening in rest for opening in ("{{", "{%", "{#"))


def template_syntax(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys([*_LOGIC.findall(text), *_SINGLE.findall(text)]))


def _replaced(
    part: PromptPart,
    matches: Callable[[str], Any],
    value: Callable[[re.Match[str]], str | None],
    mistakes: list[Mistake],
) -> PromptPart:
    pieces, end, length = [], 0, len(part.text)
    for match in matches(part.text):
        if (text := value(match)) is not None:
            pieces += [part.text[end : match.start()], text]
            end, length = match.end(), length + len(text)
        if length > bounds.CHARACTERS:
            message = f"with its variables, the prompt is over {bounds.CHARACTERS:,} characters"
            mistakes.append(part.mistake(0, message, "Shorten it."))
            return replace(part, text="")
    return replace(part, text="".join(pieces) + part.text[end:])


def _find(name: str, variables: Variables) -> Any:
    if name in variables:
        return variables[name]
    found: Any = variables
    for step in name.replace("]", "").replace("[", ".").split("."):
        if isinstance(found, list):
            found = {str(index): item for index, item in enumerate(found)}
        if not isinstance(found, dict) or step not in found:
            return _MISSING
        found = found[step]
    return found


def _as_written(value: object) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return getattr(value, "spelling", None) or json.dumps(value, ensure_ascii=False)
