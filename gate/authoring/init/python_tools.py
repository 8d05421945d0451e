"""Reads the tools that a Python program gives its model, from its syntax tree."""

import ast
from collections.abc import Iterator, Sequence
from typing import Any

from gate.spec.loader.tools import read_tools
from gate.spec.project import Tool
from gate.spec.readers.document import Document
from gate.spec.readers.node import Node
from gate.spec.readers.python_values import FunctionNode, LikelyValues

_TYPES = {"str": "string", "int": "integer", "float": "number", "bool": "boolean"}
_WIRING = ("tools", "handoffs")


def offered_tools(modules: Sequence[ast.Module]) -> list[Tool | None]:
    """Of the last agent in the first module that makes one, with None for what cannot be read.

    A tool behind a handoff may never be offered.
    """
    values = LikelyValues(modules)
    listed = next(filter(None, map(_last_listed, modules)), [])
    tools = [tool for node in listed for tool in _tools(values.of(node))]
    attached = [(owner, it) for it in values.top.values() if isinstance(it, FunctionNode) for owner in _owners(it)]
    if len({owner for owner, _ in attached}) == 1:
        tools += [_from_function(function) for _, function in attached]
    return list({tool and tool.name: tool for tool in tools}.values())


def required_parameters(function: FunctionNode) -> list[ast.arg]:
    positional = [*function.args.posonlyargs, *function.args.args]
    keywords = zip(function.args.kwonlyargs, function.args.kw_defaults, strict=True)
    return [*positional[: len(positional) - len(function.args.defaults)], *(it for it, value in keywords if not value)]


def _last_listed(module: ast.Module) -> list[ast.expr]:
    calls = sorted((node for node in ast.walk(module) if isinstance(node, ast.Call)), key=lambda call: -call.lineno)
    for call in calls:
        if wiring := {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg in _WIRING}:
            return [wiring.get("tools", ast.List([], ast.Load()))]
        if ast.unparse(call.func).endswith(("bind_tools", "create_react_agent", "create_agent")):
            return call.args[-1:]
    return []


def _tools(value: object) -> Sequence[Tool | None]:
    match value:
        case list():
            return [tool for item in value for tool in _tools(item)]
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            return [_from_function(value)]
        case dict():
            return [tool for tool, _ in read_tools(Node("", Document(), [], _as_json(value)))] or [None]
    return [None]


def _as_json(value: Any) -> Any:
    def is_data(part: object) -> bool:
        return part is not None and not isinstance(part, FunctionNode)

    if isinstance(value, dict):
        return {key: _as_json(part) for key, part in value.items() if is_data(part)}
    return [_as_json(part) for part in value if is_data(part)] if isinstance(value, list) else value


def _owners(function: FunctionNode) -> Iterator[str]:
    """The agents that `@agent.tool` attaches it to."""
    for decorator in function.decorator_list:
        match decorator.func if isinstance(decorator, ast.Call) else decorator:
            case ast.Attribute(ast.Name(owner), "tool" | "tool_plain") if owner not in ("mcp", "server"):
                yield owner


def _from_function(function: FunctionNode) -> Tool:
    calls = [decorator for decorator in function.decorator_list if isinstance(decorator, ast.Call)]
    given = [it.value for call in calls for it in call.keywords if it.arg in ("name", "name_override")]
    given += [argument for call in calls for argument in call.args[:1]]
    name = next((it.value for it in given if isinstance(it, ast.Constant) and isinstance(it.value, str)), function.name)
    annotations = {
        it.arg: ast.unparse(it.annotation) if it.annotation else "str" for it in required_parameters(function)
    }
    types = {key: _TYPES.get(text) for key, text in annotations.items() if "Context" not in text and key != "ctx"}
    properties = {key: {"type": kind} for key, kind in types.items()}
    schema: dict[str, Any] = {"type": "object", "properties": properties, "required": list(types)}
    # With a parameter of some other type, no case can say what to call it with.
    return Tool(name=name, description=ast.get_docstring(function), parameters=schema if all(types.values()) else None)
