"""The names that an agent's tools define."""

from collections.abc import Iterable, Iterator

from gate.changes.lint.schema import allows_other_names
from gate.changes.lint.values import entries
from gate.spec.project import Tool


def defined_names(tools: Iterable[Tool]) -> set[str]:
    """Of the tools, their arguments and the values of their enums."""
    return {name for tool in tools for name in (tool.name, *argument_names(tool), *_choices(tool))}


def argument_names(tool: Tool) -> list[str]:
    """At every depth."""
    groups = (value for key, value in entries(tool.parameters) if key == "properties" and isinstance(value, dict))
    return list(dict.fromkeys(name for group in groups for name in group if name.strip()))


def takes_unlisted(tool: Tool) -> bool:
    elsewhere = (key == "$ref" and not str(value).startswith("#") for key, value in entries(tool.parameters))
    return allows_other_names(tool.parameters or {}) or any(elsewhere)


def _choices(tool: Tool) -> Iterator[str]:
    for key, value in entries(tool.parameters):
        if key in ("enum", "const"):
            yield from map(str, value if isinstance(value, list) else [value])
