"""Puts pydantic's errors in the user's terms."""

from collections.abc import Iterator
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from gate.core.problem import Problem, nearest, quoted, suggest
from gate.spec import bounds
from gate.spec.document import Route

_SHAPES = {
    "string": "text",
    "int": "a whole number",
    "float": "a number",
    "decimal": "a number",
    "bool": "true or false",
    "dict": "a mapping",
    "model": "a mapping",
    "list": "a list",
    "tuple": "a list",
}


def explain(error: ValidationError, model: type[BaseModel], start: Route) -> Iterator[tuple[Route, Problem]]:
    """Each problem, with its route from the top of the file. `start` is the route to what was validated."""
    details = error.errors(include_url=False)[: 2 * bounds.MISTAKES]
    # A misspelt key is one mistake, although it is both unknown and missing.
    misspelt = {
        (*detail["loc"][:-1], nearest(str(detail["loc"][-1]), _keys(model, detail["loc"][:-1])))
        for detail in details
        if detail["type"] == "extra_forbidden"
    }
    for detail in details:
        # pydantic also calls a list too short when it has only rejected the items.
        is_echo = detail["type"] == "too_short" and detail["input"] and len(details) > 1
        if not is_echo and (detail["type"] != "missing" or detail["loc"] not in misspelt):
            route = (*start, *detail["loc"])
            yield route, _problem(detail, model, route)


def _problem(detail: ErrorDetails, model: type[BaseModel], route: Route) -> Problem:
    kind, value, cause = detail["type"], detail["input"], detail.get("ctx", {}).get("error")
    key = next((step for step in reversed(route) if isinstance(step, str)), None)
    name = "the file" if not route else "an item" if key is None else quoted(key)
    if key is not None and isinstance(route[-1], int):
        name = f"an item of {name}"
    if isinstance(cause, Problem):
        return cause
    if kind == "extra_forbidden":
        return Problem(f"unknown key {name}", suggest(str(key), _keys(model, detail["loc"][:-1])))
    if kind == "missing":
        return Problem(f"{name} is missing", "Add it, and check the indentation of the keys around it.")
    if kind in ("too_short", "string_too_short") and not value:
        return Problem(f"{name} is empty", "Fill it in.")
    if kind in ("enum", "literal_error"):
        return Problem(f"{name} cannot be {_described(value)}", f"Use {detail['ctx']['expected']}.".replace("'", "`"))
    if kind.endswith(("_type", "_parsing", "_from_float")) and (shape := _SHAPES.get(kind.partition("_")[0])):
        misread = shape == "text" and isinstance(value, dict | list)
        remedy = "Put text in quotes if it holds `: ` or starts with a bracket." if misread else f"Write {shape} here."
        return Problem(f"{name} must be {shape}, but is {_described(value)}", remedy)
    reason = " ".join(str(cause or detail["msg"].replace("Input should", "it should")).split())
    page = "checks" if "expect" in route else "configuration"
    return Problem(f"{name} is not valid: {reason}", f"Correct it. The format is in docs/{page}.md.")


def _described(value: object) -> str:
    if isinstance(value, dict | list):
        return "a mapping" if isinstance(value, dict) else "a list"
    return "empty" if value in (None, "") else quoted(value)


def _keys(model: type[BaseModel], route: Route) -> list[str]:
    """The keys of the model that the route leads to."""
    by_name = False
    for step in route:
        if not by_name and step in model.model_fields:
            annotation = model.model_fields[str(step)].annotation
            model, by_name = _model_in(annotation) or model, getattr(annotation, "__origin__", None) is dict
        else:
            by_name = False
    return [field.alias or name for name, field in model.model_fields.items()]


def _model_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_in, get_args(annotation))), None)
