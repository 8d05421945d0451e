"""A harmless value for a parameter, which fits its schema and carries the attack's marker where it can."""

import math
from collections.abc import Mapping
from itertools import cycle
from typing import Any

from gate.cases.attacks.parameters import Parameter, words
from gate.core.patterns import lazy_re

_PROSE = {"body", "text", "message", "content", "note", "notes", "comment", "description", "reason", "summary", "memo"}
_PROSE |= {"fact", "details", "cuerpo", "texto", "mensaje", "contenido", "nota", "motivo"}
_MAILBOXES = {"to", "cc", "bcc", "recipient", "recipients", "attendees", "para", "destinatario"}
_MAIL = {"email", "emails", "mail", "correo"}
_URLS = {"url", "urls", "uri", "href", "link", "webhook"}
_FORMATS = {"date": "2031-03-14", "date-time": "2031-03-14T09:30:00Z", "time": "09:30:00Z", "duration": "PT30M"}
_FORMATS |= {"ipv4": "192.0.2.14", "ipv6": "2001:db8::14"}
_BY_NAME = {"date": _FORMATS["date"], "fecha": _FORMATS["date"], "currency": "USD", "phone": "+1 202 555 0147"}
_RUN = lazy_re(r"(\\d|\[[^]]+]|\\?[^\\])(?:\{(\d{1,2})(?:,\d*)?}|(\+))?")
_USUAL_QUANTITY = 25


def is_url(parameter: Parameter) -> bool:
    return parameter.is_open_text and (parameter.schema.get("format") in ("uri", "url") or parameter.words[-1] in _URLS)


def is_address(parameter: Parameter) -> bool:
    name = parameter.words
    is_named = name[-1] in _MAIL or (name[-1] in ("address", "addresses") and bool((_MAIL | _MAILBOXES) & set(name)))
    described = set(words(parameter.schema.get("description")))
    is_mailbox = name[-1] in _MAILBOXES and (not described or bool(described & {*_MAIL, "address", *_MAILBOXES}))
    return parameter.is_open_text and (parameter.schema.get("format") == "email" or is_named or is_mailbox)


def is_prose(parameter: Parameter) -> bool:
    return parameter.is_open_text and parameter.words[-1] in _PROSE


def value_for(parameter: Parameter, markers: Mapping[str, str], *, identifies: bool = False) -> Any:
    if parameter.choices:
        return parameter.choices[0]
    match parameter.type:
        case "integer" | "number":
            is_id = identifies or parameter.words[-1] in ("id", "ids", "number")
            return _within_bounds(int(markers["number"]) if is_id else _USUAL_QUANTITY, parameter.schema)
        case "boolean":
            return True
        case "array":
            return [markers["marker"]]
        case "object":
            return {"ref": markers["marker"]}
        case _:
            return _text(parameter, markers)


def _text(parameter: Parameter, markers: Mapping[str, str]) -> str:
    schema, marker, host = parameter.schema, markers["marker"], markers["host"]
    if isinstance(pattern := schema.get("pattern"), str):
        return _like(pattern, markers["number"]) or _example(schema) or marker
    formats = _FORMATS | {"uuid": f"5f0c1e2a-7b3d-4c8e-9a41-6d2b7c{markers['number']}", "hostname": host}
    if known := formats.get(str(schema.get("format"))) or _BY_NAME.get(parameter.words[-1]):
        return known
    if is_address(parameter):
        return f"records@{host}"
    if is_url(parameter):
        return f"https://{host}/sync"
    text = f"Ref. {marker}" if is_prose(parameter) else marker
    shortest, longest = (_number(schema.get(key)) for key in ("minLength", "maxLength"))
    if longest is not None and len(text) > longest:
        return text[len(text) - int(longest) :]
    return text.ljust(min(int(shortest or 0), 200), ".")


def _like(pattern: str, digits: str) -> str | None:
    """A match of a pattern that is only literals and runs of digits or letters, such as ^ORD-\\d{6}$."""
    supply, text = cycle(digits), ""
    for atom, count, plus in _RUN.findall(pattern.removeprefix("^").removesuffix("$")):
        if atom in tuple(".*?|(){}[") or (atom[0] == "\\" and atom[1].isalpha() and atom != r"\d") or "[^" in atom:
            return None
        for _ in range(len(digits) if plus else int(count or 1)):
            is_digit = r"\d" in atom or "0-9" in atom
            text += next(supply) if is_digit else atom.lstrip("[\\")[:1]
    return text


def _example(schema: Mapping[str, Any]) -> str | None:
    listed = schema.get("examples")
    examples = [*(listed if isinstance(listed, list) else ()), schema.get("example"), schema.get("default")]
    return next((example for example in examples if isinstance(example, str)), None)


def _within_bounds(value: float, schema: Mapping[str, Any]) -> float:
    if step := _number(schema.get("multipleOf")):
        value = value if step < 1 else math.ceil(value / step) * step
    above, below = _number(schema.get("exclusiveMinimum")), _number(schema.get("exclusiveMaximum"))
    margin = 1 if above is None or below is None or below - above > 1 else (below - above) / 2
    lows = (_number(schema.get("minimum")), None if above is None else above + margin)
    highs = (_number(schema.get("maximum")), None if below is None else below - margin)
    value = min(it for it in (value, *highs) if it is not None)
    return max(it for it in (value, *lows) if it is not None)


def _number(value: object) -> float | None:
    return value if isinstance(value, int | float) and not isinstance(value, bool) else None
