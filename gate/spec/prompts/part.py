"""A prompt's text on its way from a file to the model."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from gate.core.encoding import decode
from gate.core.errors import Mistake, nearest, quoted
from gate.core.run import Place

Variables = Mapping[str, Any]


@dataclass(frozen=True)
class PromptPart:
    text: str
    place: Place
    has_files_lines: bool = False  # True while its lines are those of its file.
    template: str | None = None  # How it is filled, where its file shows that.
    defaults: Variables = field(default_factory=dict)
    read: tuple[str, ...] = ()  # The other files that went into it.
    watched: tuple[str, ...] = ()  # Those with text that other variables would bring in.
    unfilled: tuple[str, ...] = ()  # Template syntax that is still in it.

    def line(self, number: int) -> int:
        """The file's line for one of the text's."""
        return number if self.has_files_lines else self.place.line

    def mistake(self, offset: int, message: str, remedy: str) -> Mistake:
        return Mistake(self.place.path, self.line(self.text.count("\n", 0, offset) + 1), message, remedy)


def no_value(name: str, variables: Variables) -> tuple[str, str]:
    """A message and its remedy."""
    hint = f"Did you mean {quoted(close)}? If not, add" if (close := nearest(name, variables)) else "Add"
    return f"the variable {quoted(name)} has no value", f"{hint} it to the agent's `variables`."


def read_text(_path: str, data: bytes) -> str:
    return decode(data)
