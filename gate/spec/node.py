"""A value in a user's file, which knows its line and can report a mistake there."""

from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from gate.core.errors import Mistake
from gate.core.run import Place
from gate.spec.document import Document
from gate.spec.validation import explain

M = TypeVar("M", bound=BaseModel)


@dataclass(frozen=True, slots=True)
class Node:
    path: str
    document: Document
    mistakes: list[Mistake]  # Shared by all the files of one load.
    value: Any
    route: tuple[str | int, ...] = ()

    def __getitem__(self, step: str | int) -> "Node":
        """Where there is no such key or item, the value is None and the line is this spot's."""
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
