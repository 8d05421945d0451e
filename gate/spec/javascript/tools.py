"""Reads the tools that a script defines: for the AI SDK, the OpenAI Agents SDK, LangChain, Mastra, or as objects."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from gate.core.errors import Mistake, quoted
from gate.core.patterns import lazy_re
from gate.core.run import Place
from gate.spec.javascript import syntax
from gate.spec.javascript.reader import NoSuchName, Scripts
from gate.spec.javascript.values import UNDEFINED, Members, NotKnown, Outside, certain, from_data, whole
from gate.spec.javascript.zod import Zod, is_zod
from gate.spec.readers.document import Document
from gate.spec.readers.files import Files
from gate.spec.readers.node import Node

_MAKERS = (
    *("tool", "dynamicTool", "createTool", "defineTool", "DynamicStructuredTool", "DynamicTool"),
    *("zodFunction", "zodResponsesFunction", "betaTool", "betaZodTool"),
)
_SCHEMA_KEYS = ("inputSchema", "input_schema", "parameters", "parametersJsonSchema", "schema")
_SCHEMA_WRAPPERS = ("jsonSchema", "zodSchema", "zodToJsonSchema", "toJSONSchema")
HOSTED = lazy_re(
    r"(?i)(web_?(search|fetch)|file_?search|code_?(interpreter|execution)|google_?search|image_?generation|(hosted)?mcp)"
    r"(_?preview|tool|_\d+)*"
)
_ONE_TEXT = {"type": "object", "properties": {"input": {"type": "string"}}, "additionalProperties": False}


@dataclass(frozen=True)
class ScriptTool:
    definition: dict[str, Any]  # `{"type": "function", "function": {...}}`.
    place: Place

    def node(self, mistakes: list[Mistake]) -> Node:
        """The definition as if it were read from JSON, with every part on the tool's line."""
        tools = [self.definition]
        document = Document(tools, {id(tools): (tools, {0: self.place.line})})
        return Node(self.place.path, document, mistakes, tools)[0]


def tools_in_scripts(files: Files, paths: list[str], key: str | None, at: Node) -> tuple[list[Node], tuple[str, ...]]:
    """Each definition, and the files that were read. Mistakes are reported."""
    scripts = Scripts(files)
    each = [script_tools(scripts, path, key, at) for path in paths]
    if all(tools == [] for tools in each):
        at.report(f"{quoted(key or paths[0])} has no tools", "Name a tool, or a list or object of them: `FILE#tools`.")
    # Where one file lists what another defines, the list has the names that the model gets.
    by_place: dict[Place, list[ScriptTool]] = {}
    for path, tools in zip(paths, each, strict=True):
        own: dict[Place, list[ScriptTool]] = {}
        for tool in tools or ():
            own.setdefault(tool.place, []).append(tool)
        by_place |= {place: it for place, it in own.items() if place not in by_place or place.path != path}
    return [tool.node(files.mistakes) for tools in by_place.values() for tool in tools], scripts.read


def script_tools(scripts: Scripts, path: str, key: str | None, at: Node) -> list[ScriptTool] | None:
    """The tools that the name holds, or else all of the file's. None once a mistake is reported."""
    if scripts.files.parse(path, at, syntax.parse) is None:
        return None
    place = Place(path=path)
    try:
        if key is None:
            tools = _all_in(scripts, path)
        else:
            value, place = scripts.named(path, key)
            tools = tools_of(scripts, value, key.rpartition(".")[2], place)
    except NoSuchName as error:
        at.report(*error.explained(path, key or ""))
        return None
    except NotKnown as why:
        scripts.files.mistakes.append(
            NotKnown(why.reason, why.place).mistake(f"the tools of {quoted(key or path)}", place)
        )
        return None
    return tools


def tools_of(scripts: Scripts, value: Any, name: str, place: Place) -> list[ScriptTool]:
    """Of a tool, a function that makes one, or a list or object of those. Raises `NotKnown` unless all can be read.

    `name` is for a tool that has none of its own.
    """
    try:
        return [_read(scripts, *each) for each in _gathered(scripts, value, name, place)]
    except RecursionError:
        raise NotKnown("they are nested too deeply", place) from None


def _all_in(scripts: Scripts, path: str) -> list[ScriptTool]:
    """Those of the names at the top of the file. A tool that is made anywhere else must not go missing."""
    values = scripts.top_level(path)
    made = scripts.calls(path, _MAKERS)
    found: dict[object, tuple[Members, str, Place]] = {}
    for name, (value, place) in values.items():
        try:
            value = scripts.result(value)
        except NotKnown:
            continue
        items = value if isinstance(value, list) else list(value.values()) if isinstance(value, Members) else []
        if (is_one := _options(value) is not None) or any(_options(each) is not None for each in items):
            for tool in _gathered(scripts, value, name, place):
                # The key in an object of tools is the name that the model gets.
                if not (is_one and tool[0].place in {each.place for each, _, _ in found.values()}):
                    found[tool[0].place, str(tool[0].get("name"))] = tool
    starts = {tool[0].place for tool in found.values()}
    for call in made:
        given = [each.place for each in scripts.arguments(call) if isinstance(each, Members)]
        if starts.isdisjoint(given):
            raise NotKnown(
                "one is made inside a function. Name those that the agent has, as in `FILE#tools`", call.place
            )
    return [_read(scripts, *each) for each in found.values()]


def _gathered(scripts: Scripts, value: Any, name: str, place: Place) -> Iterator[tuple[Members, str, Place]]:
    scripts.count_step()
    value = scripts.result(value)
    if (options := _options(value)) is not None:
        yield options, name, options.place or place
    elif isinstance(value, list):
        for each in value:
            yield from _gathered(scripts, each, "", place)
    elif isinstance(value, Members) and isinstance(kind := value.get("type"), str) and HOSTED.fullmatch(kind):
        return  # The provider runs it, so no fixture could answer it.
    elif isinstance(value, Members):
        for key in whole(value):
            yield from _gathered(scripts, scripts.member(value, key), key, value.places.get(key, place))
    else:
        try:
            certain(value)
        except NotKnown as why:
            raise NotKnown(f"in {quoted(name)}, {why.reason}" if name else why.reason, why.place or place) from None
        raise NotKnown(f"{quoted(name) if name else 'an item'} is not a tool", place)


def _options(value: Any) -> Members | None:
    """The object that describes a tool, if the value is one."""
    if isinstance(value, Outside) and value.name in _MAKERS and value.arguments:
        given = next((each for each in value.arguments if isinstance(each, Members)), None)
        if given is not None and value.package.startswith(("@langchain/", "langchain")) and "schema" not in given:
            given["schema"] = from_data(_ONE_TEXT)
        return given
    if not isinstance(value, Members):
        return None
    if value.get("type") == "function":
        return value["function"] if isinstance(value.get("function"), Members) else value
    is_described = any(isinstance(value.get(key), str | NotKnown) for key in ("name", "description"))
    return value if is_described and any(key in value for key in _SCHEMA_KEYS) else None


def _read(scripts: Scripts, options: Members, name: str, place: Place) -> ScriptTool:
    key = "name"
    try:
        # Mastra gives the model the key that a tool is listed under, and not its `id`.
        own = whole(options).get("name", name if name not in ("", "default") else options.get("id", UNDEFINED))
        if own is UNDEFINED:
            raise NotKnown("the tool has no name. List it in an object, under its name")
        body: dict[str, Any] = {"name": (name := scripts.text(own))}
        for key in ("description", "strict", *_SCHEMA_KEYS):
            if (value := options.get(key, UNDEFINED)) is not UNDEFINED:
                if key in _SCHEMA_KEYS:
                    body["parameters"] = _schema(scripts, scripts.member(options, key))
                else:
                    body[key] = scripts.text(value) if key == "description" else scripts.data(value)
    except NotKnown as why:
        reason = f"in the {quoted(key)} of {quoted(name) if name else 'a tool'}, {why.reason}"
        raise NotKnown(reason, why.place or options.places.get(key, place)) from None
    return ScriptTool({"type": "function", "function": body}, place)


def _schema(scripts: Scripts, value: Any) -> Any:
    while isinstance(value, Outside) and value.name in _SCHEMA_WRAPPERS and value.arguments:
        value = value.arguments[0]
    if is_zod(value) or (isinstance(value, Members) and any(map(is_zod, value.values()))):
        return Zod(scripts).json_schema(value)
    return scripts.data(whole(value))
