"""The statements that a mutant has in place of an agent's own."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from gate.text.statements import rewritten


class Rewrite(NamedTuple):
    tool: str | None  # None in the prompt.
    key: str
    nth: int
    text: str


@dataclass(frozen=True)
class Rewrites:
    entries: tuple[Rewrite, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.entries)

    def in_prompt(self, text: str) -> str:
        return self._in_text(None, text)

    def in_tool(self, tool: str, definition: Any) -> Any:
        """In each `description`, however deep, and whatever the definition's shape."""
        if isinstance(definition, list):
            return [self.in_tool(tool, item) for item in definition]
        if not isinstance(definition, dict):
            return definition
        inner = {key: self.in_tool(tool, item) for key, item in definition.items()}
        text = definition.get("description")
        return inner | {"description": self._in_text(tool, text)} if isinstance(text, str) else inner

    def _in_text(self, tool: str | None, text: str) -> str:
        return rewritten(text, {(it.key, it.nth): it.text for it in self.entries if it.tool == tool})
