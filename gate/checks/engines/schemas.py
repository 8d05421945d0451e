"""Finds the JSON in an answer, and applies a user's JSON Schema in bounded time, which the library alone does not."""

import json
import re
import sys
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any, NoReturn

from jsonschema import Draft202012Validator, SchemaError, ValidationError, validators
from jsonschema.exceptions import best_match
from referencing import Registry, Resource
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012, specification_with

from gate.checks.base import CannotJudge
from gate.checks.engines.patterns import check_pattern, is_found
from gate.core.patterns import lazy_re
from gate.text.display import excerpt

_FENCE = lazy_re(r"^[ \t]*```", re.M)
_SECONDS = 5.0  # Of CPU, for one document.
_deadline: ContextVar[float] = ContextVar("deadline")
_Keyword = Callable[[Any, Any, Any, Any], Any]


def documents_in(answer: str) -> list[Any]:
    """The answer as JSON or, failing that, each of its code fences that is JSON."""
    fences = (fence.removeprefix("json").removeprefix("JSON") for fence in _fences(answer))
    return list(_parsed(answer)) or [document for fence in fences for document in _parsed(fence)]


def _fences(answer: str) -> list[str]:
    """What the fences hold. Backticks in the middle of a line count only when none start one: JSON may quote them."""
    parts = _FENCE.split(answer)
    return [part.strip("`") for part in (parts if len(parts) > 2 else answer.split("```"))[1::2]]


def _parsed(text: str) -> Iterator[Any]:
    try:
        yield json.loads(text.lstrip("\ufeff"), parse_constant=_refuse)
    except (ValueError, RecursionError):
        return


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not JSON")


@cache
def check_schema(schema_json: str) -> None:
    """Raises `ValueError`, with the reason, unless the schema can be applied and could fail."""
    schema = json.loads(schema_json)
    if not isinstance(schema.get("$schema", ""), str):
        raise ValueError("not a JSON Schema: $schema must be text")
    draft = _draft_of(schema)
    if not schema.keys() & draft.VALIDATORS.keys():
        raise ValueError("this schema accepts anything; start it with a keyword such as `type` or `required`")
    try:
        draft.check_schema(schema)
    except OverflowError as error:  # From a pattern's repeat.
        raise ValueError(f"not a JSON Schema: {error}") from None
    except SchemaError as error:
        raise ValueError(f"not a JSON Schema: at {error.json_path}, {excerpt(error.message, 120)}") from None
    root = Resource.from_contents(schema, default_specification=DRAFT202012)
    _check_parts(root, Registry().resolver_with_root(root))


def _check_parts(resource: Any, resolver: Any) -> None:
    keywords = resource.contents if isinstance(resource.contents, dict) else {}
    for pattern in (keywords.get("pattern", ""), *keywords.get("patternProperties", ())):
        check_pattern(pattern)
    if reference := keywords.get("$ref"):
        try:
            resolver.lookup(reference)
        except Unresolvable:
            raise ValueError(
                f"$ref {reference} is not in this schema; copy it into $defs, as none is fetched"
            ) from None
    for part in resource.subresources():
        _check_parts(part, resolver.in_subresource(part))


def first_error(schema_json: str, document: object) -> Any:
    """The most telling `ValidationError`, or None. Raises `CannotJudge` when time runs out, or it cannot be applied."""
    try:
        validator = _validator(schema_json)
        with bounded_patterns():
            return best_match(validator.iter_errors(document))
    except (Unresolvable, RecursionError, OverflowError) as cause:
        raise CannotJudge(f"the schema could not be applied: {excerpt(str(cause))}") from None


@contextmanager
def bounded_patterns() -> Iterator[None]:
    """Within it, any validator of the library raises `CannotJudge` rather than search with a pattern for ever."""
    _replace_searches()
    token = _deadline.set(time.thread_time() + _SECONDS)
    try:
        yield
    finally:
        _deadline.reset(token)


@cache
def _replace_searches() -> None:
    """The library has no setting for its engine, and searches in helpers that no keyword of ours can replace."""
    for name, module in list(sys.modules.items()):
        if name.startswith("jsonschema.") and vars(module).get("re") is re:
            vars(module)["re"] = _BoundedRe()


class _BoundedRe:
    """The module `re`, but for searches within `bounded_patterns`."""

    def __getattr__(self, name: str) -> Any:
        return getattr(re, name)

    def search(self, pattern: str, text: str) -> object:
        return re.search(pattern, text) if _deadline.get(None) is None else _search(pattern, text)


def _search(pattern: str, text: str) -> bool:
    _require_time()
    _require_usable(pattern)
    return is_found(pattern, text)


@cache
def _require_usable(pattern: str) -> None:
    try:
        check_pattern(pattern)
    except ValueError as why:
        raise CannotJudge(f"the pattern {excerpt(pattern)} cannot be applied: {why}") from None


def _require_time() -> None:
    if time.thread_time() > _deadline.get():
        raise CannotJudge(f"the schema took over {_SECONDS:g} s to apply; simplify it")


def _draft_of(schema: dict[str, Any]) -> Any:
    return validators.validator_for(schema, default=Draft202012Validator)


@cache
def _validator(schema_json: str) -> Any:
    schema = json.loads(schema_json)
    draft = _draft_of(schema)
    keywords: dict[str, Any] = dict(draft.VALIDATORS) | {
        "pattern": _pattern,
        "additionalProperties": _beyond_patterns(draft.VALIDATORS["additionalProperties"]),
        "uniqueItems": _unique_items,
    }
    timed = validators.extend(draft, {name: _timed(each) for name, each in keywords.items()})  # type: ignore[no-untyped-call]
    _drop_dialect(specification_with(draft.ID_OF(draft.META_SCHEMA) or "").create_resource(schema), draft)
    # The default registry would download a remote $ref; an empty one cannot.
    return timed(schema, registry=Registry())


def _drop_dialect(resource: Any, draft: Any) -> None:
    """Wherever the library meets `$schema`, it goes back to its own keywords."""
    if isinstance(resource.contents, dict) and validators.validator_for(resource.contents, default=draft) is draft:
        resource.contents.pop("$schema", None)
        for part in resource.subresources():
            _drop_dialect(part, draft)


def _timed(keyword: _Keyword) -> _Keyword:
    def apply(validator: Any, value: Any, instance: Any, schema: Any) -> Any:
        _require_time()
        return keyword(validator, value, instance, schema)

    return apply


def _pattern(_validator: Any, pattern: str, instance: Any, _schema: Any) -> Iterator[Exception]:
    if isinstance(instance, str) and not _search(pattern, instance):
        yield ValidationError(f"{excerpt(instance)!r} does not match {pattern!r}")


def _beyond_patterns(keyword: _Keyword) -> _Keyword:
    def apply(validator: Any, value: Any, instance: Any, schema: Any) -> Any:
        if isinstance(instance, dict) and (patterns := schema.get("patternProperties")):
            instance = {key: item for key, item in instance.items() if not any(_search(it, key) for it in patterns)}
        return keyword(validator, value, instance, {"properties": schema.get("properties", {})})

    return apply


def _unique_items(_validator: Any, is_wanted: bool, instance: Any, _schema: Any) -> Iterator[Exception]:
    """The library compares every pair of objects."""
    if is_wanted and isinstance(instance, list) and len(set(map(_identity, instance))) < len(instance):
        yield ValidationError("the list has non-unique elements")


def _identity(value: object) -> Hashable:
    if isinstance(value, dict):
        return frozenset((key, _identity(item)) for key, item in value.items())
    return ("list", *map(_identity, value)) if isinstance(value, list) else (isinstance(value, bool), value)
