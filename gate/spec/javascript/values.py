"""What an expression can hold: Python's own texts, numbers, booleans, lists and None, or one of these."""

from dataclasses import dataclass, field
from typing import Any

from tree_sitter import Node

from gate.core.errors import Mistake, quoted
from gate.core.json_values import is_number
from gate.core.run import Place

UNDEFINED: Any = type("Undefined", (), {"__bool__": lambda _: False})()


class NotKnown(Exception):
    """Why a value can be known only by running the code. It is raised, and also stands in the value's place."""

    def __init__(self, reason: str, place: Place | None = None, variable: str | None = None) -> None:
        self.reason, self.place = reason, place
        self.variable = variable  # The one of the agent's `variables` that would supply it.

    def mistake(self, what: str, otherwise: Place) -> Mistake:
        place = self.place or otherwise
        remedy = "Write it with constants, or run the agent with `command`."
        if self.variable:
            remedy = f"Add {quoted(self.variable)} to the agent's `variables`."
        return Mistake(
            place.path, place.line, f"{what} cannot be known without running the code: {self.reason}", remedy
        )


class Members(dict[str, Any]):
    """An object, with the line of each member where the code has one."""

    def __init__(self, *given: Any, place: Place | None = None, variable: str | None = None) -> None:
        super().__init__(*given)
        self.place = place
        self.places: dict[str, Place] = {}
        self.variable = variable  # For one from `variables`, where a member that is left out is not known.
        self.rest: NotKnown | None = None  # Why it may have other members too.


@dataclass(frozen=True, eq=False, repr=False)
class Outside:
    """What comes from a package or is global, and what is made of that: `z`, `z.string` and `z.string()`."""

    name: str  # The export, the global, or the member of `owner`. A default or whole import has none.
    package: str = ""
    owner: "Outside | None" = None
    arguments: tuple[Any, ...] | None = None  # Given when it was called, or used with `new`.
    place: Place | None = None

    @property
    def dotted(self) -> str:
        return ".".join(filter(None, [self.owner.dotted if self.owner else "", self.name]))


@dataclass(frozen=True)
class Pattern:
    text: str
    flags: str


@dataclass(eq=False, repr=False)
class Bindings:
    path: str
    outer: "Bindings | None" = None
    names: dict[str, Any] = field(default_factory=dict)
    changing: dict[str, NotKnown] = field(default_factory=dict)  # The names that a function may change at any time.

    def holding(self, name: str) -> "Bindings | None":
        scope: Bindings | None = self
        while scope and name not in scope.names:
            scope = scope.outer
        return scope

    def get(self, name: str) -> Any:
        return holder.names[name] if (holder := self.holding(name)) else None


@dataclass(frozen=True, eq=False, repr=False)
class Function:
    node: Node
    scope: Bindings


@dataclass(frozen=True)
class Imported:
    """Stands for an import until it is needed. With the name `*` it is the whole module."""

    path: str
    target: str
    name: str


def from_data(value: Any, variable: str | None = None) -> Any:
    if isinstance(value, dict):
        items = ((key, from_data(item, variable and f"{variable}.{key}")) for key, item in value.items())
        return Members(items, variable=variable)
    return [from_data(item) for item in value] if isinstance(value, list) else value


def certain(value: Any) -> Any:
    """Raises `NotKnown` for what only running the code would show."""
    if isinstance(value, NotKnown):
        raise NotKnown(value.reason, value.place, value.variable)
    if isinstance(value, Outside):
        origin = f"comes from {quoted(value.package)}" if value.package else "is set as it runs"
        raise NotKnown(f"{quoted(value.dotted or 'a value')} {origin}", value.place)
    return value


def whole(value: Any) -> Members:
    """An object, all of whose keys are known."""
    if not isinstance(certain(value), Members):
        raise NotKnown("an object is needed here")
    certain(value.rest)
    return value  # type: ignore[no-any-return]


def is_true(value: Any) -> bool:
    return isinstance(certain(value), list | dict) or bool(value)


def as_text(value: Any) -> str:
    if isinstance(certain(value), str):
        return str(value)
    if isinstance(value, bool) or value is None:
        return "null" if value is None else str(value).lower()
    if is_number(value):
        return getattr(value, "spelling", None) or repr(value).removesuffix(".0")
    raise NotKnown("a value is undefined" if value is UNDEFINED else "a value is not text")
