"""Checks that the answer is JSON that fits a schema."""

import json
import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NoReturn

from pydantic import field_validator, model_validator

from gate.checks.base import CannotJudge, Check, label
from gate.checks.matches import check_pattern
from gate.checks.schema_validator import draft_of, first_error
from gate.core.patterns import lazy_re
from gate.core.trace import Finding, Trace
from gate.text.display import as_json, excerpt

_FENCE = lazy_re(r"^[ \t]*```", re.M)


class JsonSchema(Check):
    key = "json_schema"
    shows_task_done = True

    definition: dict[str, Any]

    @model_validator(mode="before")
    @classmethod
    def _expand_shorthand(cls, value: Any) -> Any:
        """The mapping that the user writes is the schema itself."""
        return value if isinstance(value, Check) else {"definition": value}

    @field_validator("definition")
    @classmethod
    def _is_a_schema(cls, definition: dict[str, Any]) -> dict[str, Any]:
        _check_schema(as_json(definition))
        return definition

    def subject(self) -> str:
        return label(as_json(self.definition))

    def findings(self, trace: Trace) -> Iterator[Finding]:
        from referencing.exceptions import Unresolvable

        documents = _documents(trace.answer)
        if not documents:
            yield self.finding("not-json", "The answer is not JSON.", trace.answer_index)
        for document in documents:
            try:
                error = first_error(as_json(self.definition), document)
            except (Unresolvable, RecursionError, OverflowError) as cause:
                raise CannotJudge(f"the schema could not be applied: {excerpt(str(cause))}") from None
            if error:
                reason = f"At {excerpt(error.json_path)}: {excerpt(error.message, 120)}"
                yield self.finding("wrong-shape", reason, trace.answer_index)
                return


def _documents(answer: str) -> list[Any]:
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
def _check_schema(schema_json: str) -> None:
    from jsonschema import SchemaError
    from referencing import Registry, Resource
    from referencing.jsonschema import DRAFT202012

    schema = json.loads(schema_json)
    if not isinstance(schema.get("$schema", ""), str):
        raise ValueError("not a JSON Schema: $schema must be text")
    draft = draft_of(schema)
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
    from referencing.exceptions import Unresolvable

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
