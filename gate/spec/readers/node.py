"""A value in a user's file, which knows its line and can report a mistake there, in the user's terms."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from gate.core.errors import Mistake, Problem, nearest, quoted, suggest
from gate.core.json_values import Route
from gate.core.run import Place
from gate.spec import bounds
from gate.spec.readers.document import Document

M = TypeVar("M", bound=BaseModel)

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


@dataclass(frozen=True, slots=True)
class Node:
    path: str
    document: Document
    mistakes: list[Mistake]  # Shared by all the files of one load.
    value: Any
    route: Route = ()

    def __getitem__(self, step: str | int) -> "Node":
        """Where there is no such key or item, the value is None and the line is this node's."""
        value = None
        if isinstance(self.value, dict):
            value = self.value.get(step)
        elif isinstance(self.value, list) and isinstance(step, int) and step < len(self.value):
            value = self.value[step]
        return Node(self.path, self.document, self.mistakes, value, (*self.route, step))

    def names(self) -> list[str]:
        return list(self.value) if isinstance(self.value, dict) else []

    def each(self) -> list["Node"]:
        """A list's items. A lone value counts as a list of one."""
        if isinstance(self.value, list):
            return [self[index] for index in range(len(self.value))]
        return [] if self.value is None else [self]

    @property
    def place(self) -> Place:
        return Place(path=self.path, line=self.document.line(self.route))

    def report(self, message: str, remedy: str) -> None:
        self.mistakes.append(Mistake(self.path, self.place.line, message, remedy))

    def parse(self, model: type[M], over: dict[str, Any] | None = None) -> M | None:
        """The value as the model, or None once its mistakes are reported. `over` is read in the value's place."""
        try:
            return model.model_validate(self.value if over is None else over)
        except ValidationError as error:
            for route, problem in explain(error, model, self.route):
                self.mistakes.append(Mistake(self.path, self.document.line(route), problem.message, problem.remedy))
            return None


def find_key(root: Node, key: str, at: Node) -> Node | None:
    """Dots separate keys and list positions. A key that itself holds dots is found too."""
    node, rest = root, key
    while rest:
        names = [name for name in node.names() if rest == name or rest.startswith(f"{name}.")]
        first = rest.partition(".")[0]
        if names:
            first = max(names, key=len)
            node = node[first]
        elif isinstance(node.value, list) and first in map(str, range(len(node.value))):
            node = node[int(first)]
        else:
            remedy = suggest(first, node.names(), "Separate keys, and list positions from 0, with dots.")
            at.report(f"{quoted(root.path)} has no key {quoted(key)}", remedy)
            return None
        rest = rest[len(first) + 1 :]
    return node


def explain(error: ValidationError, model: type[BaseModel], start: Route) -> Iterator[tuple[Route, Problem]]:
    """Each of pydantic's errors, with its route from the top of the file. `start` leads to what was validated."""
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
