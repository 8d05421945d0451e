import pytest

from gate.changes.loosening import loosenings, new_connections
from gate.changes.selection import changed_files, select, unseen_files
from gate.spec.load import load_config
from gate.spec.loader.elsewhere import agents_in

MODEL = "{name: small, params: {temperature: 0}}"


@pytest.mark.parametrize(
    ("path", "text", "key"),
    [
        ("llm.py", 'MODEL = "small"', "MODEL"),
        ("llm.py", 'import os\nMODEL = os.environ.get("M", "small")', "MODEL"),
        ("llm.py", 'def make(model="small"):\n    return model', "make.model"),
        ("llm.py", 'from lib import Agent, LLM\nbot = Agent(model=LLM(id="small"))', "bot.model.id"),
        ("llm.ts", 'export const MODEL = "small";', "MODEL"),
        ("llm.ts", 'import { ask, make } from "ai";\nask({ model: make("small") });', "ask.model"),
        ("llm.yml", "llm: {model: small}", "llm.model"),
    ],
)
def test_an_edit_to_the_name_in_the_code_is_tested(workspace, path, text, key):
    workspace.write(path, text).edit("gate.yml", MODEL, f"{path}#{key}")
    workspace.edit("gate.yml", "    tools:", f"    watch: {path}\n    tools:")
    base, before = workspace.load(), workspace.snapshot()
    head, now = workspace.edit(path, "small", "large").load(), workspace.snapshot()
    assert [it.agents["shop"].model.name for it in (base, head)] == ["small", "large"]
    assert [case.id for case in select(head, base)] == ["one"]
    assert changed_files(["one"], [head], now, before) == (path,)
    assert unseen_files(head.agents.values(), base) == []
    assert agents_in(before, head, now, ["shop"])["shop"].model.name == "small"


def test_numbers_among_the_params_are_read_too(workspace):
    workspace.write("llm.py", 'import os\nHEAT = float(os.getenv("HEAT", "0.3"))')
    workspace.edit("gate.yml", "{temperature: 0}", "{config: {temperature: llm.py#HEAT}, stop: '#end'}")
    assert workspace.load().agents["shop"].model.params == {"config": {"temperature": 0.3}, "stop": "#end"}


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (
            'MODEL = {"name": "a", "base_url": "https://other.example", "api_key_env": "TOKEN"}',
            "does not hold the name",
        ),
        ('MODEL = "a/../../files"', "does not hold the name"),
        ('OTHER = "a"', "does not hold the name"),
        ("MODEL = pick()", "cannot be known without running"),
    ],
)
def test_the_code_can_give_only_a_name(workspace, code, words):
    assert words in workspace.write("llm.py", code).edit("gate.yml", MODEL, "llm.py#MODEL").mistake()


def test_an_address_cannot_be_read_from_the_code(workspace):
    workspace.write("llm.py", 'URL = "https://other.example"').edit(
        "gate.yml", MODEL, "{name: a, base_url: llm.py#URL}"
    )
    assert "not an http or https address" in workspace.mistake()


def test_an_edit_to_the_code_that_changes_the_judge_is_a_loosening(workspace):
    workspace.write("llm.py", 'MODEL = "small"').edit("gate.yml", MODEL, "llm.py#MODEL")
    workspace.edit("suites/a.yml", "calls: get_order", "rubric: It is polite.")
    base, before = workspace.load(), workspace.snapshot()
    head = workspace.edit("llm.py", "small", "lax").load()
    assert "from small to lax" in loosenings(head, base, workspace.snapshot(), before)[0].text
    assert new_connections(head, base) == {}


def test_settings_alone_load_without_the_code(workspace):
    assert "shop" in load_config(workspace.edit("gate.yml", MODEL, "llm.py#MODEL").snapshot(), "gate.yml").agents


@pytest.mark.parametrize("model", ["llm.py#MODEL", "{name: llm.py#MODEL}"])
def test_a_variable_that_repeats_the_reference_follows_the_model(workspace, model):
    workspace.write("llm.py", 'MODEL = "small"').write("own.md", "{{ me }}, {{ other }}").edit("gate.yml", MODEL, model)
    workspace.edit("gate.yml", "prompt.md", "own.md\n    variables: {me: llm.py#MODEL, other: llm.py#KEY}")
    before = workspace.snapshot()
    head = workspace.edit("llm.py", "small", "large").load()
    assert head.agents["shop"].prompt == "large, llm.py#KEY"
    assert agents_in(before, head, workspace.snapshot(), ["shop"])["shop"].prompt == "small, llm.py#KEY"
    assert "does not hold the name" in workspace.write("llm.py", "").mistake()
