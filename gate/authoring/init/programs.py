"""Finds programs that use a known framework, a way to hand each one a message, and the tools that it offers."""

import ast
import posixpath
import re
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from gate.authoring.init.found import Findings, FoundAgent, name_for
from gate.authoring.init.search import AgentFiles
from gate.core.patterns import lazy_re
from gate.spec.loader.tools import read_tools
from gate.spec.project import Tool
from gate.spec.readers.document import Document
from gate.spec.readers.node import Node
from gate.spec.readers.python_values import FunctionNode, LikelyValues
from gate.spec.readers.source_code import imported_names, module_paths, read_module

ADAPTER = "gate_agent"
_FRAMEWORKS = lazy_re(r"agents|pydantic_ai|langgraph|langchain\w*|crewai|llama_index|autogen\w*|smolagents")
_CLIENTS = lazy_re(r"openai|anthropic|litellm")
_MESSAGE = lazy_re(r"(user_?)?(message|msg|question|query|input|prompt|text|request)")
_ENTRY = lazy_re(r"(ask|answer|reply|respond|chat|run|handle|invoke|main)(_\w+)?")
# For the object that each framework makes: what an adapter imports, and its expression for the answer.
_OBJECTS = {
    ("agents", "Agent"): ("from agents import Runner\n", "(await Runner.run(agent, message)).final_output"),
    ("pydantic_ai", "Agent"): ("", "(await agent.run(message)).output"),
    **dict.fromkeys(
        [("langgraph", "create_react_agent"), ("langgraph", "compile"), ("langchain", "create_agent")],
        ("", '(await agent.ainvoke({"messages": [("user", message)]}))["messages"][-1].content'),
    ),
}

_JSON_TYPES = {"str": "string", "int": "integer", "float": "number", "bool": "boolean"}
_WIRING = ("tools", "handoffs")


@dataclass(frozen=True)
class FoundProgram:
    path: str
    is_framework: bool  # Rather than a provider's bare client.
    setting: tuple[str, str | list[str]] | None  # Its key and value in gate.yml; None when nothing takes a message.
    tools: tuple[Tool, ...] = ()
    adapter: str = ""  # The source of a module that the setting needs.
    files: frozenset[str] = frozenset()
    hides_tools: bool = False  # It may have more than could be read.


def find(files: AgentFiles) -> Findings:
    found = sorted(_Python(files).programs(), key=lambda it: (bool(it.adapter), not it.is_framework))
    inner = {path for it in found if it.setting for path in it.files - {it.path}}
    found = [it for it in found if it.path not in inner] or found
    agents = [
        FoundAgent(
            name_for(it.path),
            f"the program {it.path}",
            dict([it.setting]),
            it.tools,
            code=it.files,
            adapter={f"{ADAPTER}.py": it.adapter} if it.adapter else {},
            hides_tools=it.hides_tools,
        )
        for it in found
        if it.setting
    ]
    why = "calls a model. To test it whole, give `python` a function from a message to its answer."
    own = [it for it in agents if not it.adapter]
    return Findings(own or agents[:1], {it.path: why for it in found if not it.setting})


def _hides_tools(code: str, tools: Sequence[Tool | None]) -> bool:
    return "handoffs" in code or None in tools or (not tools and "tools" in code)


class _Python:
    def __init__(self, files: AgentFiles) -> None:
        self._files = files
        self._trees = {path: tree for path, _ in files.texts(".py") if (tree := files.parse(path, read_module))}
        self._imports = {path: list(dict.fromkeys(_imported(tree, path))) for path, tree in self._trees.items()}
        self._own = {
            path: [own for name in names if (own := self._file(name, path))] for path, names in self._imports.items()
        }

    def programs(self) -> Iterator[FoundProgram]:
        for path in self._trees:
            # Only one import away: what is further out, such as a web server, is not the agent.
            near = [path, *self._own[path]]
            libraries = {library for each in near for library in self._libraries(each)}
            is_framework = any(map(_FRAMEWORKS.fullmatch, libraries))
            if is_framework or any(map(_CLIENTS.fullmatch, libraries)):
                reached = list(dict.fromkeys([*near, *(further for each in near for further in self._own[each])]))
                tools = offered_tools([self._trees[each] for each in reached])
                hides = _hides_tools("".join(map(self._files.text, reached)), tools)
                setting, adapter = self._way_in(path)
                yield FoundProgram(
                    path, is_framework, setting, tuple(filter(None, tools)), adapter, frozenset(reached), hides
                )

    def _libraries(self, path: str) -> set[str]:
        tops = {name.partition(".")[0] for name in self._imports[path]}
        own = {name.partition(".")[0] for name in self._imports[path] if self._file(name, path)}
        return tops - own

    def _file(self, module: str, importer: str) -> str | None:
        paths = module_paths(module, ("", "src", posixpath.dirname(importer)))
        return next((path for path in paths if path in self._trees and path != importer), None)

    def _way_in(self, path: str) -> tuple[tuple[str, str | list[str]] | None, str]:
        tree, text = self._trees[path], self._files.text(path)
        module = path.removeprefix("src/").removesuffix(".py").removesuffix("/__init__").replace("/", ".")
        is_importable = all(map(str.isidentifier, module.split(".")))
        reads_input = re.search(r"\bstdin\.read", text)
        entries = [it.name for it in tree.body if isinstance(it, FunctionNode) and _takes_message(it)]
        # A function's process serves many trials, but a script with no guard would run as it is imported.
        if entries and is_importable and ("__main__" in text or not reads_input):
            return ("python", f"{module}:{entries[-1]}"), ""
        if reads_input:
            in_package = is_importable and posixpath.join(posixpath.dirname(path), "__init__.py") in self._trees
            script = ["-m", path.removesuffix(".py").replace("/", ".")] if in_package else [path]
            return ("command", ["python" if shutil.which("python") else "python3", *script]), ""
        adapter = _adapter(tree, module, self._libraries(path)) if is_importable else ""
        return ("python", f"{ADAPTER}:answer") if adapter else None, adapter


def _imported(tree: ast.Module, path: str) -> Iterator[str]:
    for level, module, member, _ in imported_names(tree):
        start = [*(path.split("/")[:-level] if level else ()), *filter(None, [module])]
        yield from (".".join(name) for name in (start, member and [*start, member]) if name)


def _takes_message(function: FunctionNode) -> bool:
    """A decorated function is a tool or a web route. A tool could really run, so the name must say what it is too."""
    parameters = _required_parameters(function)
    is_text = len(parameters) == 1 and (not (kind := parameters[0].annotation) or ast.unparse(kind) == "str")
    gives = any(isinstance(node, ast.Return | ast.Yield) and node.value for node in ast.walk(function))
    asks = re.search(
        r"\.(a?run\w*|a?invoke|a?stream|create|parse|kickoff|a?completion|a?chat)\(", ast.unparse(function)
    )
    is_named = is_text and _MESSAGE.fullmatch(parameters[0].arg) and _ENTRY.fullmatch(function.name)
    is_tool = re.search(r"sql|query|search|shell|command|tool", function.name)
    return bool(is_named and gives and asks and not is_tool and not function.decorator_list)


def _adapter(tree: ast.Module, module: str, libraries: set[str]) -> str:
    for statement in reversed(tree.body):
        match statement:
            case ast.Assign([ast.Name(name)], ast.Call(maker)) | ast.AnnAssign(ast.Name(name), _, ast.Call(maker)):
                made_by = ast.unparse(maker).partition("[")[0].rpartition(".")[2]
                for (library, function), (imports, answer) in _OBJECTS.items():
                    if library in libraries and function == made_by and ast.unparse(maker) != "re.compile":
                        own = f"from {module} import {name}{'' if name == 'agent' else ' as agent'}\n"
                        about = '"""Hands the gate\'s message to the agent, and gives back its answer."""'
                        return f"{about}\n\n{imports}{own}\n\nasync def answer(message):\n    return {answer}\n"
    return ""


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


def _required_parameters(function: FunctionNode) -> list[ast.arg]:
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
        it.arg: ast.unparse(it.annotation) if it.annotation else "str" for it in _required_parameters(function)
    }
    types = {key: _JSON_TYPES.get(text) for key, text in annotations.items() if "Context" not in text and key != "ctx"}
    properties = {key: {"type": kind} for key, kind in types.items()}
    schema: dict[str, Any] = {"type": "object", "properties": properties, "required": list(types)}
    # With a parameter of some other type, no case can say what to call it with.
    return Tool(name=name, description=ast.get_docstring(function), parameters=schema if all(types.values()) else None)
