import pytest

from gate.core.run import Place
from gate.spec.loader.sources import tools_in
from gate.spec.python.values import python_text
from gate.spec.readers.document import Document
from gate.spec.readers.files import Files
from gate.spec.readers.node import Node
from gate.spec.readers.python_values import Unknown

IMPORTS = (
    "import enum, json, os, typing as t; from dataclasses import dataclass, field; "
    "from typing import Annotated, Literal, NotRequired, Optional, TypedDict; from pathlib import Path; "
    "from pydantic import BaseModel, Field; from datetime import date; import lib\n"
)
TEXT = {"type": "string"}
SCHEMA = {"type": "object", "properties": {"id": TEXT}, "required": ["id"]}
WRITTEN = {"name": "get_order", "description": "Look it up.", "parameters": SCHEMA}
BODY = '(id: str):\n    """Look it up."""\n'
MODEL = "class Args(BaseModel):\n    id: str\n"


@pytest.fixture
def read(workspace):
    def read(code, source="t.py"):
        files = Files(workspace.write("t.py", IMPORTS + code).snapshot(), "gate.yml")
        path, _, key = source.partition("#")
        found = tools_in(files, path, key or None, Node("gate.yml", Document(), files.mistakes, None))
        mistakes = [f"{it.path}:{it.line}: {it.message}" for it in files.mistakes]
        return mistakes or [tool.model_dump(exclude_none=True) for tool, _ in found.tools]

    return read


@pytest.mark.parametrize(
    "code",
    [
        f"def get_order{BODY}def _helper(x): ...\ndef main(): ...",
        f"@lib.function_tool\nasync def get_order{BODY}def helper(x): ...",
        '@lib.function_tool(name_override="get_order", description_override="Look it up.")\n'
        "def f(ctx: lib.RunContextWrapper[lib.State], id: str): ...",
        f'from lib import tool as lc\n@lc("get_order")\ndef f{BODY}',
        f'{MODEL}@lib.tool("get_order", args_schema=Args)\ndef f(**given):\n    "Look it up."',
        "@lib.tool\ndef get_order(id: str, s: Annotated[dict, lib.InjectedState], c: lib.RunnableConfig | None = None):"
        '\n    "Look it up."',
        'from strands import tool\n@tool(context="c")\ndef get_order(id: str, agent, c):\n    "Look it up."',
        'def build(mcp):\n    @mcp.tool()\n    def get_order(id: str, ctx: lib.Context):\n        "Look it up."',
        '@lib.tool("get_order", "Look it up.", {"id": str})\ndef f(args): ...',
        f'def f{BODY}TOOLS = [lib.StructuredTool.from_function(f, name="get_order")]',
        f'def f{BODY}mcp = lib.FastMCP()\nmcp.tool(name="get_order")(f)',
        f"def get_order{BODY}def helper(): ...\nagent = lib.Agent(tools=[get_order])",
        f"TOOLS = [{{'type': 'function', 'function': {WRITTEN}}}]\ndef get_order(id): ...",
        f"def run():\n    lib.create(tools=[{WRITTEN}])\ndef f(t):\n    return {{'name': t.a, 'parameters': t.b}}",
        f"class A(lib.Tool):\n    @staticmethod\n    def get_info():\n        return {WRITTEN}",
        "class Base:\n    def spec(self):\n"
        f"        return {{'name': self.name, 'description': 'Look it up.', 'input_schema': {SCHEMA}}}\n"
        "class A(Base):\n    name = 'get_order'",
        f"{MODEL}class A(lib.BaseTool):\n    name: str = 'get_order'\n    description: str = 'Look it up.'\n"
        "    args_schema: type[BaseModel] = Args\n    def _run(self, **given): ...",
        "class Base:\n    description = ''\n    @property\n    def name(self): ...\n    def run(self): ...\n"
        "class A(Base):\n    def __init__(self):\n        super().__init__(name='get_order')\n"
        "        self.description = 'Look it up.'\n    def run(self, id: str): ...",
        "class A(lib.Tool):\n    name = 'get_order'\n    description = 'Look it up.'\n"
        "    inputs = {'id': {'type': 'string'}}",
        f"{MODEL}T = dict(name='get_order', description='Look ' + 'it up.', parameters=Args.model_json_schema())",
    ],
)
def test_each_way_to_define_a_tool(read, code):
    assert read(code) == [WRITTEN]


@pytest.mark.parametrize(
    "code",
    [
        f"def get_order{BODY}IT = []\nIT.append(get_order)",
        f"def get_order{BODY}def all_tools():\n    return [*[get_order]]\nIT = all_tools()",
        f"def get_order{BODY}IT = {{'get_order': get_order}}",
        f"IT = lib.Agent()\nOTHER = lib.Agent()\n@IT.tool_plain\ndef get_order{BODY}@OTHER.tool\ndef no(): ...",
        'class get_order(BaseModel):\n    "Look it up."\n    id: str\nIT = [get_order]',
        'class Shop:\n    def get_order(self, id: str):\n        "Look it up."\nIT = Shop().get_order',
        f"class A:\n    @classmethod\n    def info(cls):\n        return {WRITTEN}\nIT = [it.info() for it in [A]]",
    ],
)
def test_a_name_leads_to_its_tools(read, code):
    assert read(code, "t.py#IT") == [WRITTEN]


@pytest.mark.parametrize(
    ("parameter", "schema"),
    [
        ("x", {}),
        ("x: 'int' = -1", {"type": "integer", "default": -1}),
        ("x: Optional[str] = None", {"anyOf": [TEXT, {"type": "null"}], "default": None}),
        ("x: t.Union[str, bool | str]", {"anyOf": [TEXT, {"type": "boolean"}]}),
        ("x: Literal['a', 'b']", {"type": "string", "enum": ["a", "b"]}),
        ("x: Size = Size.S", {"type": "string", "enum": ["s", "large"], "default": "s"}),
        ("x: t.List[date]", {"type": "array", "items": {"type": "string", "format": "date"}}),
        ("x: dict[str, str]", {"type": "object", "additionalProperties": TEXT}),
        ("x: Annotated[str, 'The id']", {**TEXT, "description": "The id"}),
        ("x: Annotated[int, Field(ge=1)] = lib.now()", {"type": "integer", "minimum": 1}),
        ("x: list[str] = Field(max_length=2)", {"type": "array", "items": TEXT, "maxItems": 2}),
        ("x: Data", {**SCHEMA, "properties": {"id": TEXT, "note": TEXT}}),
        ("x: Typed", {**SCHEMA, "properties": {"id": TEXT, "note": TEXT}}),
        ("x: More", {**SCHEMA, "properties": {"id": TEXT, "from": {**TEXT, "default": "a"}}}),
    ],
)
def test_a_type_becomes_a_schema(read, parameter, schema):
    types = (
        f"{MODEL}class More(Args):\n    start: str = Field('a', alias='from')\n"
        "class Size(enum.StrEnum):\n    S = 's'\n    LARGE = enum.auto()\n"
        "@dataclass\nclass Data:\n    id: str\n    note: str = field(default_factory=str)\n"
        "class Typed(TypedDict):\n    id: str\n    note: NotRequired[str]\n"
    )
    (tool,) = read(f"{types}def f({parameter}, *more, **rest): ...")
    assert tool["parameters"]["properties"] == {"x": schema}
    assert ("required" in tool["parameters"]) == (" = " not in parameter or "Field(max" in parameter)


def test_a_class_that_holds_itself_is_written_once(read):
    (tool,) = read("class Tree(BaseModel):\n    parts: list['Tree']\ndef f(x: Tree): ...")
    assert tool["parameters"]["properties"]["x"] == {"$ref": "#/$defs/Tree"}
    assert tool["parameters"]["$defs"]["Tree"]["properties"]["parts"]["items"] == {"$ref": "#/$defs/Tree"}


@pytest.mark.parametrize(
    "section",
    [
        "Args:\n    id (str): Its\n        id.\n",
        "Parameters\n----------\nid : str\n    Its\n    id.\n",
        ":param id: Its\n    id.\n",
    ],
)
def test_a_docstring_describes_the_parameters(read, section):
    rest = "Notes\n-----\nAsk first."
    (tool,) = read(f'def f(id: str):\n    """Look it up.\n\n{section}\n{rest}"""')
    assert tool["description"] == f"Look it up.\n\n{rest}"
    assert tool["parameters"]["properties"]["id"]["description"] == "Its\nid."


def test_words_about_no_parameter_stay_in_the_description(read):
    (tool,) = read('def f(id: str):\n    """Look.\n\n    Args:\n        Careful: ask first.\n    """')
    assert "Careful: ask first." in tool["description"]


@pytest.mark.parametrize(
    ("code", "source", "words"),
    [
        ("def f(x: lib.Frame): ...", "t.py", "the type `lib.Frame`"),
        ("class Own: ...\ndef f(x: list[Own]): ...", "t.py", "the type `Own`"),
        ("class Own(BaseModel, lib.Mixin): ...\ndef f(x: Own): ...", "t.py", "the type `Own`"),
        ("@lib.tool(description=lib.text())\ndef f(): ...", "t.py", "`lib.text()`"),
        ("T = {'name': 'a', 'parameters': lib.SCHEMA}", "t.py", "`lib.SCHEMA`"),
        ("IT = [lib.search]", "t.py#IT", "`lib.search` is not defined in the repository"),
        ("IT = [lib.Search(depth=2)]", "t.py#IT", "makes its tools when it runs"),
        ("IT = []\nif lib.on: IT.append(lib.a)", "t.py#IT", "`IT` is also changed here"),
        ("IT = []\nif lib.on: IT = [lib.a]", "t.py#IT", "`IT` is set by code that has to run"),
        ("@lib.tool\ndef f(): ...\nf.description = 'x'", "t.py#f", "`f` is also changed here"),
        ("S = {'a'}\nS.add(lib.b)\nT = {'name': 'a', 'parameters': {'enum': sorted(S)}}", "t.py", "also changed"),
        ("T = {'name': 'a', 'parameters': {'enum': list({'a', 'b'})}}", "t.py", "without running"),
        ("IT = B\nB = IT", "t.py#IT", "refers to itself"),
        ("TOOLS = []", "t.py#TOLS", "has no `TOLS`"),
        ("X = 1", "t.py", "defines no tools"),
    ],
)
def test_what_cannot_be_read_is_a_mistake(read, code, source, words):
    (mistake,) = read(code, source)
    assert words in mistake


@pytest.mark.parametrize("source", ["src/app/tools", "src/app/tools/*.py", "src/app/tools/__init__.py#ALL"])
def test_every_file_that_is_read_is_an_input(workspace, source):
    workspace.edit("gate.yml", "tools.json", source).write("src/app/shapes.py", IMPORTS + MODEL)
    workspace.write("src/app/tools/__init__.py", "from .orders import *\nALL = [get_order]")
    workspace.write("src/app/tools/test_orders.py", "def test_it(): ...")
    workspace.write("src/app/tools/orders.py", "from app import shapes\ndef get_order(x: shapes.Args): ...")
    agent = workspace.load().agents["shop"]
    assert [tool.parameters["properties"] for tool in agent.tools] == [{"x": SCHEMA}]
    assert agent.tool_files == ("src/app/tools/orders.py", "src/app/tools/__init__.py", "src/app/shapes.py")
    assert (
        workspace.edit("src/app/shapes.py", "id: str", "id: int").load().agents["shop"].fingerprint != agent.fingerprint
    )


def text_of(workspace, code):
    workspace.write("app/p.py", IMPORTS + code).write("app/words.py", "\nHI = 'Hello'").write("app/hi.md", "Hello")
    files = Files(workspace.snapshot(), "gate.yml")
    return python_text(files, "app/p.py", "P", Node("gate.yml", Document(), files.mistakes, None))


@pytest.mark.parametrize(
    "code",
    [
        "from .words import HI as P",
        "from app import words\nP = words.HI",
        "A = 'Bye'\nif on:\n    A = open('app/hi.md').read()\n    go(P=A)",
        "P = (Path(__file__).resolve().parent / 'hi.md').read_text(encoding='utf-8')",
        "P = open('app/hi.md').read().strip()",
        "with open(os.path.join(os.path.dirname(__file__), 'hi.md'), 'r') as f:\n    P = f.read()",
        "def load(name):\n    return Path(__file__).with_name(f'{name}.md').read_text()\nP = load('hi')",
    ],
)
def test_a_text_may_come_from_another_file(workspace, code):
    found = text_of(workspace, code)
    place = Place(path="app/words.py", line=2) if "words" in code else Place(path="app/hi.md")
    assert (found.text, found.place, found.files) == ("Hello", place, (place.path, "app/p.py"))


@pytest.mark.parametrize(
    "code",
    [
        "P = open('/etc/hostname').read()",
        "P = open('none.md').read()",
        "P = open('hi.md').read(2)",
        "P = f'In {__file__}'",
        "from .words import HI as P\ndef later():\n    global P\n    P = ''",
        "from . import words\nwords.HI = 'Bye'\nP = words.HI",
        "if lib.on:\n    from .words import HI as P\nelse:\n    P = ''",
        "P = 'Hello'\nfrom lib import *",
        "A = 'Hello'\nwhile on:\n    go(P=A)\n    A = 'Bye'",
        "A = 'Hello'\ntry:\n    A = 'Bye'\nexcept OSError:\n    go(P=A)",
    ],
)
def test_a_text_that_is_not_certain_is_refused(workspace, code):
    with pytest.raises(Unknown):
        text_of(workspace, code)


@pytest.mark.parametrize("values", ["{'b', 'c'} | A", "frozenset(['c', 'a', 'b', 'a'])", "{'c': 1, 'b': 2, 'a': 3}"])
def test_choices_may_be_sorted(read, values):
    schema = "{'type': 'object', 'properties': {'x': {'enum': sorted(ALL)}}}"
    [tool] = read(f"A = {{'a', 'b'}}\nALL = {values}\nT = {{'name': 'pick', 'parameters': {schema}}}")
    assert tool["parameters"]["properties"]["x"]["enum"] == ["a", "b", "c"]
