"""Rule: a fixture's `result` fits its tool's output schema, so that cases run on data that the real tool could give."""

import json
import re
from collections.abc import Iterator
from typing import Any

from gate.changes.lint.written import LintFault, WrittenProject
from gate.checks.base import CannotJudge
from gate.checks.engines.patterns import is_found
from gate.core.errors import quoted
from gate.core.json_values import Json, Route
from gate.core.run import Lint
from gate.spec.readers.document import unquoted
from gate.spec.suite_format import Fixture
from gate.text.display import excerpt


def result_faults(written: WrittenProject) -> Iterator[LintFault]:
    by_tool: dict[tuple[str, str], list[Fixture]] = {}
    for agent, fixture in written.fixtures:
        if fixture.error is None:
            by_tool.setdefault((agent, fixture.tool), []).append(fixture)
    for (agent, name), fixtures in by_tool.items():
        if (tool := written.tool(agent, name)) and tool.output_schema:
            yield from _of_tool(written, agent, fixtures, tool.output_schema)


def _of_tool(written: WrittenProject, agent: str, fixtures: list[Fixture], schema: Json) -> list[LintFault]:
    import regex
    from jsonschema import SchemaError
    from referencing.exceptions import Unresolvable

    from gate.checks.engines.schemas import bounded_patterns

    try:
        validator = _validator(schema)
        faults: list[LintFault] = []
        for fixture in fixtures:
            with bounded_patterns():
                faults += _of_fixture(written, fixture, validator)
        return faults
    except SchemaError as error:
        why, remedy = f"is not a JSON Schema at {quoted(error.json_path)}", "Correct it."
    except Unresolvable as error:
        why, remedy = f"refers to {quoted(error.ref)}, which is not in it", "Copy that into `$defs`: none is fetched."
    except (CannotJudge, RecursionError, ArithmeticError, re.error, regex.error):
        why, remedy = "has a pattern, a number or a loop of references that cannot be applied", "Simplify it."
    tool = fixtures[0].tool
    text = f"The output schema of {quoted(tool)} {why}, so its fixtures are not checked. {remedy}"
    return [LintFault(Lint(place=written.tool_place(agent, tool), text=text, blocks=False), why, tool)]


def _of_fixture(written: WrittenProject, fixture: Fixture, validator: Any) -> Iterator[LintFault]:
    if (structured := _structured(fixture.result, validator.schema)) is None:
        return
    start, data = structured
    # A list of rows has each fault once for each row, and one telling is enough.
    errors: dict[object, Any] = {}
    for error in validator.iter_errors(data):
        if not _is_number_kept_as_text(error):
            fields = tuple(step for step in error.absolute_path if isinstance(step, str))
            names = error.message if error.validator in ("required", "additionalProperties") else None
            errors.setdefault((fields, error.validator, names), error)
    for what, error in errors.items():
        where = f" at {quoted('.'.join(map(str, error.absolute_path)))}" if error.absolute_path else ""
        text = (
            f"This result does not fit the output schema of {quoted(fixture.tool)}{where}: "
            f"{excerpt(error.message, 160)}. Give the fixture what the tool returns now, or correct the schema."
        )
        place = written.in_fixture(fixture, ("result", *start, *error.absolute_path))
        yield LintFault(Lint(place=place, text=text, blocks=True), what, fixture.fingerprint)


def _structured(result: object, schema: Json) -> tuple[Route, object] | None:
    """The part of a result that the schema describes. An MCP tool also answers in prose, which it does not."""
    fields = schema.get("properties", {})
    if isinstance(result, str):
        try:
            result = json.loads(result)
        except ValueError:
            return None
    if isinstance(result, dict) and result.get("isError") is True:
        return None
    if isinstance(result, dict) and "structuredContent" in result:
        return ("structuredContent",), result["structuredContent"]
    if isinstance(result, dict) and isinstance(result.get("content"), list) and "content" not in fields:
        return None
    if list(fields) == ["result"] and not (isinstance(result, dict) and "result" in result):
        return (), {"result": result}  # As servers wrap a value that is not an object.
    return (), result


def _is_number_kept_as_text(error: Any) -> bool:
    """A fixture holds as text a number whose digits a float would lose."""
    if error.validator != "type" or not isinstance(error.instance, str):
        return False
    number = unquoted(error.instance)
    return isinstance(number, float) and isinstance(Fixture(tool="", result=number).result, str)


def _validator(schema: Json) -> Any:
    from jsonschema import Draft202012Validator, ValidationError, validators
    from referencing import Registry

    draft = validators.validator_for({"$schema": str(schema.get("$schema"))}, default=Draft202012Validator)
    draft.check_schema(dict(schema), format_checker=None)  # type: ignore[call-arg]

    def pattern(_validator: Any, wanted: str, instance: Any, _schema: Any) -> Iterator[ValidationError]:
        if isinstance(instance, str) and not is_found(wanted, instance):
            yield ValidationError(f"{instance!r} does not match {wanted!r}")

    def type_or_null(validator: Any, wanted: Any, instance: Any, part: Any) -> Iterator[ValidationError]:
        if instance is not None or not part.get("nullable"):  # OpenAPI's way to allow null.
            yield from draft.VALIDATORS["type"](validator, wanted, instance, part)

    extended = validators.extend(draft, {"pattern": pattern, "type": type_or_null})  # type: ignore[no-untyped-call]
    # The default registry would download a remote $ref; an empty one cannot.
    return extended({key: value for key, value in schema.items() if key != "$schema"}, registry=Registry())
