import ast

import pytest

from gate.authoring.init.programs import offered_tools

PRELUDE = """
SEND = "send_email"
TEXT = {"type": "string"}
SCHEMA = {"type": "object", "properties": {"to": TEXT}, "required": ["to"]}
MAIL = {"name": SEND, "description": textwrap.dedent("Sends."), "parameters": SCHEMA}
def tool(name, **properties):
    schema = {"type": "object", "properties": properties, "required": list(properties)}
    return {"type": "function", "function": {"name": name, "parameters": schema}}
"""


def read(code, *others):
    return offered_tools([ast.parse(text) for text in (f"{code}\ncreate(tools=TOOLS)", *others)])


@pytest.mark.parametrize(
    "code",
    [
        'TOOLS = [{"type": "function", "function": MAIL}]',
        'TOOLS = [{"type": "function", **constants.MAIL}]',
        'TOOLS = [{"type": "function", "function": each} for each in [MAIL]]',
        'TOOLS = [dict(name=f"{VERB}_email", input_schema=SCHEMA)]\nVERB = "send"',
        'class Name(Enum):\n    SEND_IT = "send_" + "email"\nTOOLS = [MAIL | {"name": Name.SEND_IT.value}]',
        "TOOLS = [tool(SEND, to=TEXT)]",
        "def send_email(): ...\nTOOLS = [tool(send_email.__name__, to=TEXT)]",
        "NONE = []\nONE = (MAIL,)\nTOOLS = NONE + [*ONE]",
        "TOOLS = []\nTOOLS += []\nTOOLS.append(MAIL)\nif DEBUG:\n    TOOLS.append(tool('dump'))",
        'BY_NAME = {SEND: {"spec": MAIL, "run": tool}}\nTOOLS = [each["spec"] for each in BY_NAME.values()]',
        "def answer():\n    TOOLS = [MAIL]",
    ],
)
def test_definitions_are_read_however_they_are_put_together(code):
    (tool,) = read(code, PRELUDE)
    assert tool.name == "send_email"
    assert tool.parameters == {"type": "object", "properties": {"to": {"type": "string"}}, "required": ["to"]}


@pytest.mark.parametrize("more", ["load()", "*load()", '{"name": os.environ["NAME"]}', "TOOLS", "again()", "A60"])
def test_what_cannot_be_read_is_not_passed_over(more):
    doubling = "".join(f"A{number + 1} = [A{number}, A{number}]\n" for number in range(60))
    found = read(f"{PRELUDE}{doubling}def again(): return again()\nTOOLS = [MAIL, {more}]")
    assert [tool and tool.name for tool in found] == ["send_email", None]
