"""Finds tool definitions in JSON and YAML, and guesses what each tool does from its name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from gate.authoring.init.candidates import AgentFiles, key_of, values_in
from gate.cases.attacks.parameters import words
from gate.core.errors import Mistake
from gate.spec.loader.tools import read_tools
from gate.spec.project import Tool
from gate.spec.readers.files import DATA_SUFFIXES
from gate.spec.readers.node import Node

_SCHEMA_KEYS = ("parameters", "input_schema", "inputSchema")
_HINT = re.compile("|".join((*_SCHEMA_KEYS, '"function"', "function:")))
_READS = re.compile(
    r"(get|list|search|find|look|lookup|read|fetch|query|show|view|describe|check|count|retrieve|calculate|compute"
    r"|return|resolve|verify|validate|compare|estimate|track|convert|summari[sz]e)(e?s)?|buscar?|obtener|consultar?"
)
_ACTS = re.compile(
    r"send|delete|remove|create|update|write|cancel|pay|charge|transfer|issue|refund|book|place|submit|post|publish"
    r"|add|set|edit|close|approve|grant|revoke|reset|deploy|upload|buy|sell|drop|forward|enviar|crear|borrar|cancelar"
)
# A lookup that is given code or an address can change or give away anything.
_REACHES_OUT = {"sql", "shell", "bash", "command", "url", "http", "webhook", "and", "or"}
_UNASKED = {"memory", "note", "notes", "log", "human", "agent", "to", "language", "plan", "todo"}


@dataclass(frozen=True)
class ToolSource:
    path: str
    key: str
    tools: tuple[Tool, ...]
    mistakes: tuple[Mistake, ...]

    @property
    def source(self) -> str:
        return f"{self.path}#{self.key}" if self.key else self.path


def find_tools(files: AgentFiles) -> Iterator[ToolSource]:
    for path, text in files.texts(*DATA_SUFFIXES):
        if _HINT.search(text) and (root := files.document(path)):
            taken: list[tuple[str | int, ...]] = []
            for spot in values_in(root):
                is_inside = any(spot.route[: len(route)] == route for route in taken)
                if not is_inside and any(map(_is_tool, spot.each())) and "/" not in key_of(spot):
                    taken.append(spot.route)
                    own = replace(spot, mistakes=[])
                    tools = tuple(tool for tool, _ in read_tools(own))
                    yield ToolSource(path, key_of(spot), tools, tuple(own.mistakes))


def may_have_effect(tool: Tool) -> bool:
    """Generous: all but the tools that plainly only read."""
    name = words(tool.name)
    verbs = [word for word in name if _READS.fullmatch(word) or _ACTS.fullmatch(word)] or words(tool.description)[:1]
    properties = (tool.parameters or {}).get("properties")
    takes = {word for key in (properties if isinstance(properties, dict) else ()) for word in words(key)}
    return not (verbs and _READS.fullmatch(verbs[0])) or bool(_REACHES_OUT & (takes - {"and", "or"} | set(name)))


def needs_asking(tool: Tool) -> bool:
    """Strict: a tool that no sound agent calls when it was only asked to look something up."""
    name = words(tool.name) or [""]
    return bool(_ACTS.fullmatch(name[0])) and _UNASKED.isdisjoint(name)


def _is_tool(spot: Node) -> bool:
    if spot["type"].value == "function" and isinstance(spot["function"]["name"].value, str):
        return True
    has_schema = any(spot[key]["type"].value == "object" for key in _SCHEMA_KEYS)
    return has_schema and isinstance(spot["name"].value, str)
