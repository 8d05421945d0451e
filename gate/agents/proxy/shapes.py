"""The shape that a request wants its reply in, in any wire format, and a made-up value of that shape."""

from collections.abc import Callable, Sequence

from gate.core.json_values import Json, as_list, as_object, as_text, load, pointed_at, walk
from gate.core.patterns import lazy_re
from gate.model.formats.base import Format

_OPEN_END = lazy_re(r"""(?:[{\[(":]|<[\w-]+>|```\w*)$""")
_LONGEST_PREFILL = 200
_JSON_MODES = ("json_object", "application/json")
_GROUNDS = lazy_re(r"(?i).*(reason|explan|explain|rationale|justif|analysis|thought|thinking|evidence|categor|label).*")
_DEEPEST = 6

# Given a property's name and the values that it can have.
Choose = Callable[[str, Sequence[object]], object]


def prefill(api: Format, history: Sequence[Json]) -> str:
    """The start of the reply, where the program has written that itself. Another agent's message has an end."""
    said = api.said(history[-1]) if history and not api.call_ids(history[-1]) else ""
    return said if len(said) <= _LONGEST_PREFILL and _OPEN_END.search(said) else ""


def reply_schema(api: Format, request: Json) -> Json | None:
    """Empty where any JSON object will do, and None where the request does not ask for JSON."""
    apart = (api.history_key, "tools", "toolConfig", "system", "metadata")
    settings = list(walk({key: value for key, value in request.items() if key not in apart}))
    for route, value in settings:
        if route and str(route[-1]).lower().endswith("schema"):
            schema = as_object(load(value) if isinstance(value, str) else value)
            if schema.keys() & {"type", "properties", "anyOf", "$ref"}:
                return schema
    return {} if any(value in _JSON_MODES for _, value in settings) else None


def is_verdict(schema: Json) -> bool:
    """Whether it holds a decision, and no text but the grounds for that."""
    parts = {name: _resolved(part, schema) for name, part in as_object(schema.get("properties")).items()}
    deciding = {name for name, it in parts.items() if _choices(it) or _type(it) in ("number", "integer")}
    return bool(deciding) and all(name in deciding or _GROUNDS.fullmatch(name) for name in parts)


def example(schema: Json, text: str, choose: Choose = lambda _, values: values[0]) -> object:
    """A value that fits the schema, with the text in each of its strings."""

    def value(part: object, name: str, depth: int) -> object:
        part = _resolved(part, schema)
        if choices := _choices(part):
            return choose(name, choices)
        match _type(part):
            case "object":
                inner = as_object(part.get("properties")) if depth < _DEEPEST else {}
                return {key: value(each, key, depth + 1) for key, each in inner.items()}
            case "array":
                return [value(part.get("items"), name, depth + 1)] if depth < _DEEPEST - 1 else []
            case "number" | "integer":
                return part.get("minimum") or part.get("maximum", 1)
            case "null":
                return None
            case _:
                return text[: most if isinstance(most := part.get("maxLength"), int) else None]

    return value(schema, "", 0)


def _resolved(part: object, root: Json) -> Json:
    """With references followed, and the first of several alternatives that is not null."""
    found = as_object(part)
    for _ in range(_DEEPEST):
        options = (as_object(it) for key in ("anyOf", "oneOf", "allOf") for it in as_list(found.get(key)))
        if reference := as_text(found.get("$ref")):
            found = as_object(pointed_at(reference, root))
        else:
            found = next((it for it in options if _type(it) != "null"), found)
    return found


def _type(part: Json) -> str:
    names = [str(it).lower() for it in as_list(part.get("type")) or [part.get("type")] if it]
    return min(names, key="null".__eq__, default="object" if "properties" in part else "string")


def _choices(part: Json) -> list[object]:
    listed = [part["const"]] if "const" in part else list(as_list(part.get("enum")))
    return listed or ([True, False] if _type(part) == "boolean" else [])
