import pytest


def using(workspace, source):
    return workspace.edit("gate.yml", "prompt.md", source)


def prompt(workspace):
    return workspace.load().agents["shop"].prompt


def test_sources_are_joined_in_order(workspace):
    workspace.write("a.yml", "v1.2:\n  - text: One #1\n").write("b.json", '{"x": "Two\\n"}').write(
        "C#/c.txt", "\nThree"
    )
    using(workspace, "[a.yml#v1.2.0.text, {file: b.json, key: x}, C#/c.txt]")
    assert prompt(workspace) == "One\n\nTwo\n\nThree"


def test_an_empty_prompt_loads(workspace):
    assert prompt(workspace.write("prompt.md", "")) == ""


def test_variables_are_filled_in_one_pass(workspace):
    using(workspace, "prompt.md\n    variables: {a: '{b}', b: 1.50}")
    workspace.write("prompt.md", '{{ a }} {{b}} {b} ${b} {c} ${c} {"b": {}}')
    assert prompt(workspace) == '{b} 1.50 1.50 1.50 {c} ${c} {"b": {}}'


@pytest.mark.parametrize(
    ("key", "code"),
    [
        ("rules", 'def rules(user):\n    return f"Help {user.name} up to {LIMIT}."'),
        ("RULES", 'RULES = "Help {user_name} up to {most}.".format(user_name=whoami(), most=LIMIT)'),
        ("Bot.start.rules", 'class Bot:\n  def start(self, user):\n    self.rules = f"Help {user.name} up to 5."'),
        ("chat.system", 'def chat(user):\n    ask(system=[{"text": f"Help {user.name} up to {LIMIT}."}])'),
    ],
)
def test_a_variable_fills_a_gap_in_python_that_only_running_would(workspace, key, code):
    using(workspace.write("p.py", f"LIMIT = 5\n{code}"), f"p.py#{key}")
    assert workspace.mistake().endswith("| Add `user_name` to the agent's `variables`.")
    workspace.edit("gate.yml", key, f"{key}\n    variables: {{user_name: Jo, LIMIT: 9}}")
    assert prompt(workspace) == "Help Jo up to 5."


def test_a_placeholder_needs_a_value_only_once_there_are_variables(workspace):
    assert prompt(workspace.write("prompt.md", "Hi\n{{ nme }}")) == "Hi\n{{ nme }}"
    mistake = using(workspace, "prompt.md\n    variables: {name: x}").mistake()
    assert mistake.startswith("prompt.md:2: the variable `nme` has no value | Did you mean `name`?")


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("a.yml#systm", "Did you mean `system`?"),
        ("a.yml", "`FILE#system`"),
        ("a.py", "`FILE#SYSTEM`"),
        ("a.py#SYSTM", "Did you mean `SYSTEM`?"),
        ("prompt.md#top", "has no keys"),
    ],
)
def test_a_wrong_key_is_a_mistake(workspace, source, words):
    workspace.write("a.yml", "system: Hi").write("a.py", "SYSTEM = 'Hi'")
    assert words in using(workspace, source).mistake()


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("P = ('a' 'b') + 'c'\nraise SystemExit", "abc"),
        ("N = 3\nA: str = 'x'\nP = f'{A} {N} {{y}}'\nA = 'later'", "x 3 {y}"),
        ("P = 'a'\nP += 'b'", "ab"),
        ("import textwrap as t\nP = t.dedent('  a\\n   b').strip()", "a\n b"),
        ("from inspect import cleandoc\nP = cleandoc('a\\n   b')", "a\nb"),
        ("P = '-'.join(['a', 'b.'.rstrip('.')])", "a-b"),
        ("class C:\n  A = 'a'\n  B = A + 'b'\nP = C.B", "ab"),
        ("P = '\\d'\ndef f():\n  P = 'local'\ndef g():\n  global P\n  return P", "\\d"),
        ("# coding: latin-1\nP = 'é'".encode("latin-1"), "é"),
        ("P = 'é'".encode("utf-16"), "é"),
    ],
)
def test_a_python_constant_is_read(workspace, code, text):
    assert prompt(using(workspace, "a.py#P").write("a.py", code)) == text


@pytest.mark.parametrize(
    ("code", "line"),
    [
        ("P = 'a'\nif debug:\n  P = 'b'", 3),
        ("A = 'a'\nfor x in y:\n  A += x\nP = A", 3),
        ("P = 'a'\ndef f():\n  global P\n  P = 'b'", 4),
        ("P = 'a'\nfrom other import *", 2),
        ("P = 'a'\nP, Q = pair", 2),
        ("P = 'a'\nglobals().update(settings)", 2),
        ("from other import P", 1),
        ("P = f'Today is {today()}'", 1),
        ("P = 'a {}'.format(1)", 1),
        ("from mine import dedent\nP = dedent('a')", 2),
        ("class C:\n  A = 'a'\nC.A = 'b'\nP = C.A", 3),
        ("P = 5", 1),
        ("P = 'ab'\n" + "P += P\n" * 60, 26),
    ],
)
def test_a_value_that_needs_running_is_refused(workspace, code, line):
    mistake = using(workspace, "a.py#P").write("a.py", code).mistake()
    assert mistake.startswith(f"a.py:{line}: the text of `P` cannot be known")


def test_broken_python_is_a_mistake(workspace):
    assert using(workspace, "a.py#P").write("a.py", "\nP = (").mistake().startswith("a.py:2: this cannot be read")


def test_a_python_constant_may_come_from_other_files(workspace):
    workspace.edit("gate.yml", "prompt.md", "a.py#P").write("a.py", "from b import P")
    agent = workspace.write("b.py", "P = open('prompt.md').read()").load().agents["shop"]
    assert (agent.prompt, agent.prompt_files) == ("Help the café.\nBe brief.", ("prompt.md", "a.py", "b.py"))
