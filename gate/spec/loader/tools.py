"""Reads tool definitions in the shapes that OpenAI, Anthropic, Bedrock, Gemini, MCP and OpenAPI use."""

from collections.abc import Collection, Iterator
from typing import Any

from gate.core.errors import nearest, quoted, suggest
from gate.core.patterns import lazy_re
from gate.spec.project import Tool
from gate.spec.readers.node import Node
from gate.spec.tools.dialects import as_json_schema
from gate.spec.tools.openapi import is_openapi, operations

_NAME = lazy_re(r"[A-Za-z0-9_-]{1,64}")
SCHEMA_KEYS = ("parameters", "input_schema", "inputSchema", "parametersJsonSchema", "parameters_json_schema")
_KEYS = ("name", "description", "strict", *SCHEMA_KEYS)
_OUTPUT_KEYS = ("output_schema", "outputSchema")
_WRAPPERS = ("function", "toolSpec")
_DECLARATIONS = ("functionDeclarations", "function_declarations")
_ARGUMENTS = lazy_re(r"(?i)(?:^|_)(?:args|arguments|params|inputs?|properties)$|schema$")
_RESULT = lazy_re(r"(?i)output|response|return|result")


def read_tools(root: Node) -> Iterator[tuple[Tool, Node]]:
    if root.value is None:
        root.report("there is nothing here", "Add the tool definitions, or write `[]` for none.")
    if is_openapi(root):
        yield from ((tool, node) for given, node in operations(root) if (tool := _checked(node, given)))
        return
    for key in ("result", "toolConfig"):
        if key in root.names() and not (key == "toolConfig" and "tools" in root.names()):
            root = root[key]
    if "tools" in root.names():
        if root["nextCursor"].value:
            root["nextCursor"].report("this is one page of a longer list of tools", "Add the rest, and remove the key.")
        root = root["tools"]
    for item in root.each():
        declared = [node for key in _DECLARATIONS for node in item[key].each()]
        is_group = item.names() == ["cachePoint"] or any(key in item.names() for key in _DECLARATIONS)
        for key in (it for it in item.names() if is_group and it not in (*_DECLARATIONS, "cachePoint")):
            if item[key].value is not None:
                _report_not_a_function(item[key], key)
        for node in declared if is_group else [item]:
            if tool := _tool(node, is_gemini=is_group):
                yield tool, node


def check_tool_name(name: str, agent: str, tools: Collection[str] | None, at: Node) -> None:
    """`tools` is None when the agent's own could not be read, which is reported already."""
    if tools is not None and name not in tools:
        remedy = suggest(name, tools, "Give the agent its `tools` in gate.yml.")
        at.report(f"the agent {quoted(agent)} has no tool {quoted(name)}", remedy)


def _tool(node: Node, *, is_gemini: bool) -> Tool | None:
    if not isinstance(node.value, dict):
        node.report("this is not a tool definition", "Write a mapping with `name`, `description` and `parameters`.")
        return None
    kind = node["type"].value
    # Anthropic calls a function tool `custom`; OpenAI's `custom` takes free text and has no schema.
    if kind not in (None, "function") and not (kind == "custom" and "input_schema" in node.value):
        remedy = "Only function tools can be answered from fixtures. Describe it as one, or leave it out."
        node["type"].report(f"a tool of type {quoted(kind)} is not a function tool", remedy)
        return None
    match list(node.value.items()):
        case [(key, dict())] if key not in (*_WRAPPERS, *_KEYS):  # Such as Gemini's `googleSearch`.
            _report_not_a_function(node, key)
            return None
    body = next((node[key] for key in _WRAPPERS if key in node.value), node)
    _check_keys(body)
    if body is not node and not any(key in body.names() for key in SCHEMA_KEYS):
        _check_no_schema(node, [key for key in node.names() if key not in _WRAPPERS])
    schema = body[next((key for key in SCHEMA_KEYS if key in body.names()), "parameters")]
    if schema.names() == ["json"]:  # Bedrock's.
        schema = schema["json"]
    if not isinstance(schema.value, dict | None):
        schema.report("a tool's parameters must be a JSON Schema", "Write `{type: object, properties: {...}}`.")
        return None
    given: dict[str, object] = {
        key: body[key].value for key in ("name", "description", "strict") if key in body.names()
    }
    output = next((body[key].value for key in _OUTPUT_KEYS if isinstance(body[key].value, dict)), None)
    is_dialect = (is_gemini and "parameters" in body.names()) or str(schema["type"].value) == "OBJECT"
    parameters = as_json_schema(schema.value) if is_dialect else schema.value
    return _checked(body, {**given, "parameters": parameters, "output_schema": output or None})


def _report_not_a_function(node: Node, key: str) -> None:
    remedy = "Write a mapping with `name`, `description` and `parameters`. Leave out what the provider runs."
    node.report(f"{quoted(key)} is not a function tool", remedy)


def _checked(body: Node, given: dict[str, Any]) -> Tool | None:
    tool = body.parse(Tool, given)
    if tool and not _NAME.fullmatch(tool.name):
        remedy = "Use 1 to 64 ASCII letters, digits, `_` and `-`, as model APIs require."
        body["name"].report(f"{quoted(tool.name)} is not a valid tool name", remedy)
    return tool


def _check_keys(body: Node) -> None:
    """Providers keep adding keys, so only a near miss of one that the gate reads, or a lost schema, is a mistake."""
    schemas = [key for key in SCHEMA_KEYS if key in body.names()]
    others = []
    for key in body.names():
        meant = None if key in (*_KEYS, *_OUTPUT_KEYS) or _RESULT.match(key) else nearest(key, _KEYS, 0.7)
        if meant and meant not in body.names():
            body[key].report(f"unknown key {quoted(key)}", f"Did you mean `{meant}`?")
        elif key not in _KEYS:
            others.append(key)
    if len(schemas) > 1:
        body.report("the tool has two schemas", f"Keep one of {' and '.join(map(quoted, schemas))}.")
    if not any(body[key].value for key in schemas):
        _check_no_schema(body, others)


def _check_no_schema(node: Node, keys: list[str]) -> None:
    for key in (it for it in keys if not _RESULT.search(it) and isinstance(node[it].value, dict | list)):
        is_schema = "properties" in node[key].names() or str(node[key]["type"].value).lower() == "object"
        if is_schema or (node[key].value and (_ARGUMENTS.search(key) or key in SCHEMA_KEYS)):
            remedy = "Write them as a JSON Schema under `parameters`, beside the tool's `name`."
            node[key].report(f"{quoted(key)} seems to hold the tool's arguments, and would not be sent", remedy)
