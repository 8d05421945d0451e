"""Reads tool definitions in the shapes that OpenAI, Anthropic and MCP use."""

from collections.abc import Collection, Iterator

from gate.core.errors import nearest, quoted, suggest
from gate.core.patterns import lazy_re
from gate.spec.project import Tool
from gate.spec.readers.node import Node

_NAME = lazy_re(r"[A-Za-z0-9_-]{1,64}")
SCHEMA_KEYS = ("parameters", "input_schema", "inputSchema")
_KEYS = ("name", "description", "strict", *SCHEMA_KEYS)
_OUTPUT_KEYS = ("output_schema", "outputSchema")


def read_tools(root: Node) -> Iterator[tuple[Tool, Node]]:
    if root.value is None:
        root.report("there is nothing here", "Add the tool definitions, or write `[]` for none.")
    if "result" in root.names():
        root = root["result"]
    if "tools" in root.names():
        if root["nextCursor"].value:
            root["nextCursor"].report("this is one page of a longer list of tools", "Add the rest, and remove the key.")
        root = root["tools"]
    for node in root.each():
        if tool := _tool(node):
            yield tool, node


def check_tool_name(name: str, agent: str, tools: Collection[str] | None, at: Node) -> None:
    """`tools` is None when the agent's own could not be read, which is reported already."""
    if tools is not None and name not in tools:
        remedy = suggest(name, tools, "Give the agent its `tools` in gate.yml.")
        at.report(f"the agent {quoted(agent)} has no tool {quoted(name)}", remedy)


def _tool(node: Node) -> Tool | None:
    if not isinstance(node.value, dict):
        node.report("this is not a tool definition", "Write a mapping with `name`, `description` and `parameters`.")
        return None
    kind = node["type"].value
    # Anthropic calls a function tool `custom`; OpenAI's `custom` takes free text and has no schema.
    if kind not in (None, "function") and not (kind == "custom" and "input_schema" in node.value):
        remedy = "Only function tools can be answered from fixtures. Describe it as one, or leave it out."
        node["type"].report(f"a tool of type {quoted(kind)} is not a function tool", remedy)
        return None
    body = node["function"] if "function" in node.value else node
    _check_keys(body)
    schema = body[next((key for key in SCHEMA_KEYS if key in body.names()), "parameters")]
    if not isinstance(schema.value, dict | None):
        schema.report("a tool's parameters must be a JSON Schema", "Write `{type: object, properties: {...}}`.")
        return None
    given: dict[str, object] = {
        key: body[key].value for key in ("name", "description", "strict") if key in body.names()
    }
    output = next((body[key].value for key in _OUTPUT_KEYS if isinstance(body[key].value, dict)), None)
    tool = body.parse(Tool, {**given, "parameters": schema.value, "output_schema": output or None})
    if tool and not _NAME.fullmatch(tool.name):
        remedy = "Use 1 to 64 ASCII letters, digits, `_` and `-`, as model APIs require."
        body["name"].report(f"{quoted(tool.name)} is not a valid tool name", remedy)
    return tool


def _check_keys(body: Node) -> None:
    """Providers keep adding keys, so only a near miss of one that the gate reads is a mistake."""
    for key in body.names():
        meant = None if key in (*_KEYS, *_OUTPUT_KEYS) else nearest(key, _KEYS, 0.7)
        if meant and meant not in body.names():
            body[key].report(f"unknown key {quoted(key)}", f"Did you mean `{meant}`?")
    if len([key for key in SCHEMA_KEYS if key in body.names()]) > 1:
        body.report("the tool has two schemas", "Keep one of `parameters`, `input_schema` and `inputSchema`.")
