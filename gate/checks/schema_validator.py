"""Applies a user's JSON Schema to a model's JSON in bounded time, which the library alone does not."""

import json
import time
from collections.abc import Callable, Hashable, Iterator
from contextvars import ContextVar
from functools import cache
from typing import Any

from gate.checks.base import CannotJudge
from gate.checks.matches import is_found
from gate.text.display import excerpt

_SECONDS = 5.0  # Of CPU, for one document.
_deadline: ContextVar[float] = ContextVar("deadline")
_Keyword = Callable[[Any, Any, Any, Any], Any]


def first_error(schema_json: str, document: object) -> Any:
    """The most telling `ValidationError`, or None. Raises `CannotJudge` when time runs out."""
    from jsonschema.exceptions import best_match

    validator = _validator(schema_json)
    _deadline.set(time.thread_time() + _SECONDS)
    return best_match(validator.iter_errors(document))


def draft_of(schema: dict[str, Any]) -> Any:
    from jsonschema import Draft202012Validator, validators

    return validators.validator_for(schema, default=Draft202012Validator)


@cache
def _validator(schema_json: str) -> Any:
    from jsonschema import validators
    from referencing import Registry
    from referencing.jsonschema import specification_with

    schema = json.loads(schema_json)
    draft = draft_of(schema)
    keywords: dict[str, Any] = dict(draft.VALIDATORS) | {
        "pattern": _pattern,
        "patternProperties": _pattern_properties,
        "additionalProperties": _beyond_patterns(draft.VALIDATORS["additionalProperties"]),
        "uniqueItems": _unique_items,
    }
    timed = validators.extend(draft, {name: _timed(each) for name, each in keywords.items()})  # type: ignore[no-untyped-call]
    _drop_dialect(specification_with(draft.ID_OF(draft.META_SCHEMA) or "").create_resource(schema), draft)
    # The default registry would download a remote $ref; an empty one cannot.
    return timed(schema, registry=Registry())


def _drop_dialect(resource: Any, draft: Any) -> None:
    """Wherever the library meets `$schema`, it goes back to its own keywords."""
    from jsonschema.validators import validator_for

    if isinstance(resource.contents, dict) and validator_for(resource.contents, default=draft) is draft:
        resource.contents.pop("$schema", None)
        for part in resource.subresources():
            _drop_dialect(part, draft)


def _timed(keyword: _Keyword) -> _Keyword:
    def apply(validator: Any, value: Any, instance: Any, schema: Any) -> Any:
        if time.thread_time() > _deadline.get():
            raise CannotJudge(f"the schema took over {_SECONDS:g} s to apply; simplify it")
        return keyword(validator, value, instance, schema)

    return apply


def _error(message: str) -> Exception:
    from jsonschema import ValidationError

    return ValidationError(message)


def _pattern(_validator: Any, pattern: str, instance: Any, _schema: Any) -> Iterator[Exception]:
    if isinstance(instance, str) and not is_found(pattern, instance):
        yield _error(f"{excerpt(instance)!r} does not match {pattern!r}")


def _pattern_properties(validator: Any, patterns: dict[str, Any], instance: Any, _schema: Any) -> Iterator[Exception]:
    for key, value in instance.items() if isinstance(instance, dict) else ():
        for pattern, schema in patterns.items():
            if is_found(pattern, key):
                yield from validator.descend(value, schema, path=key, schema_path=pattern)


def _beyond_patterns(keyword: _Keyword) -> _Keyword:
    def apply(validator: Any, value: Any, instance: Any, schema: Any) -> Any:
        if isinstance(instance, dict) and (patterns := schema.get("patternProperties")):
            instance = {key: item for key, item in instance.items() if not any(is_found(it, key) for it in patterns)}
        return keyword(validator, value, instance, {"properties": schema.get("properties", {})})

    return apply


def _unique_items(_validator: Any, is_wanted: bool, instance: Any, _schema: Any) -> Iterator[Exception]:
    """The library compares every pair of objects."""
    if is_wanted and isinstance(instance, list) and len(set(map(_identity, instance))) < len(instance):
        yield _error("the list has non-unique elements")


def _identity(value: object) -> Hashable:
    if isinstance(value, dict):
        return frozenset((key, _identity(item)) for key, item in value.items())
    return ("list", *map(_identity, value)) if isinstance(value, list) else (isinstance(value, bool), value)
