import json

import pytest
import yaml

from gate.authoring.init.completion import with_item, with_key
from tests.authoring.init.layouts import CLIENT, OPENAI_TOOLS, VOICE

GROQ = {"name": "llama-3.1-8b", "base_url": "https://api.groq.com/openai/v1", "api_key_env": "GROQ_API_KEY"}
NOVA = {"name": "eu.amazon.nova-pro-v1:0", "api": "converse"}
BY_HAND = "version: 1 # Mine.\nmodel: small\nagents:\n  a:\n    prompt: wiki.md\n    tools: defs.json # Mine too.\n"
FILES = {"wiki.md": VOICE, "defs.json": OPENAI_TOOLS}


@pytest.mark.parametrize(
    ("code", "model", "names"),
    [
        ('GUARD_MODEL = "gpt-4.1-nano"\n# model="o3"\nMODEL = "gpt-5"', "gpt-5", ["OPENAI_API_KEY"]),
        ('make("anthropic/claude-opus-4")', {"name": "claude-opus-4", "api": "messages"}, ["ANTHROPIC_API_KEY"]),
        (
            'm = "gemini-2.5-pro"; env["GOOGLE_API_KEY"]',
            {"name": "gemini-2.5-pro", "api": "gemini"},
            ["GOOGLE_API_KEY"],
        ),
        (f'Model(model_id="{NOVA["name"]}", region="eu-west-1")', NOVA, ["AWS_BEARER_TOKEN_BEDROCK", "AWS_REGION"]),
        (
            'OpenAI(base_url="https://llm.example.com/v1", api_key=os.getenv("GEMINI_API_KEY"))\nm = "gemini-2.5-pro"',
            {"name": "gemini-2.5-pro", "base_url": "https://llm.example.com/v1", "api_key_env": "GEMINI_API_KEY"},
            ["GEMINI_API_KEY"],
        ),
        ('OpenAI().create(model="deepseek/deepseek-chat")', "deepseek/deepseek-chat", ["OPENAI_API_KEY"]),
        ('ChatGroq(model="llama-3.1-8b")', GROQ, ["GROQ_API_KEY"]),
        (
            'AzureOpenAI().create(model="gpt-4o")',
            {"name": "gpt-4o", "api_key_env": "AZURE_OPENAI_API_KEY"},
            ["AZURE_OPENAI_API_KEY", "AZURE_OPENAI_ENDPOINT"],
        ),
        (
            'OpenAI(api_key=os.environ["LLM_KEY"]).create(model="o3")',
            {"name": "o3", "api_key_env": "LLM_KEY"},
            ["LLM_KEY"],
        ),
    ],
)
def test_the_model_and_its_secrets_come_from_the_code(init, code, model, names):
    written = init({"prompts/desk.md": VOICE, "llm.py": code})
    assert (written.config["model"], list(written.step["env"])) == (model, names)
    assert written.agents["desk"]["watch"] == ["llm.py"]
    assert any("`org/`" in line for line in written.outcome.advice)


def test_a_program_gets_placeholders_only_for_what_it_needs(init):
    reads = 'import os\nA = os.environ["SHOP_TOKEN"]\nB = os.getenv("DEBUG")\nC = os.getenv("OPENAI_API_KEY")\n'
    written = init({"desk.py": reads + CLIENT})
    assert written.agents["desk"]["env"] == {"SHOP_TOKEN": "placeholder"}
    assert list(written.step["env"]) == ["OPENAI_API_KEY"]


@pytest.mark.parametrize(
    ("files", "version", "install"),
    [
        ({"api/pyproject.toml": '[tool.poetry.dependencies]\npython = "~3.11"'}, "3.11", "poetry install"),
        ({"pyproject.toml": 'requires-python = ">=3.10,<=3.13"', "uv.lock": ""}, "3.12", "uv export"),
        ({"api/requirements.txt": "openai", ".python-version": "3.10.4"}, "3.10", "(cd ./api && pip install -r"),
    ],
)
def test_the_workflow_installs_as_the_project_does(init, files, version, install):
    written = init({"api/desk.py": CLIENT, **files})
    assert written.python["with"]["python-version"] == version
    assert install in written.step["with"]["setup"]


@pytest.mark.parametrize("suites", ["", "suites: [checks/*.yml]\n"])
def test_it_fills_in_a_file_written_by_hand_and_keeps_every_line(init, suites):
    written = init(FILES | {"gate.yml": (BY_HAND + suites).replace("\n", "\r\n")})
    lines = (written.root / "gate.yml").read_bytes().decode().split("\r\n")
    assert [it for it in lines if it in (BY_HAND + suites).split("\n")] == (BY_HAND + suites).split("\n")
    assert written.agents["a"]["side_effects"] == ["send_email"]
    assert "calls: get_order" in written.text(written.config["suites"][0].replace("*", "a"))
    assert "tool: get_order" in written.text("fixtures/a.yml")
    before = written.text("gate.yml")
    assert init({}).text("gate.yml") == before


def test_a_program_written_by_hand_gets_the_tools_in_its_code(init):
    written = init({"desk.py": CLIENT, "gate.yml": "version: 1\nagents:\n  a: {python: 'desk:answer'}"})
    assert written.agents == {"a": {"python": "desk:answer", "side_effects": ["send_email"]}}
    assert not (written.root / "gate_agent.py").exists()


@pytest.mark.parametrize(
    "text",
    [
        "a:\n  x: |\n    words\n\n# Next.\nb: 1",
        "a: {x: 1}",
        "a:\n  k:\n  x: [1,\n    2]",
        "b: &b 1\na:\n  x: *b",
        "a:\n  x:",
    ],
)
def test_a_key_is_added_to_any_layout(text):
    before = yaml.safe_load(text)
    assert yaml.safe_load(with_key(text, ["a"], "k", ["v"], "Why.")) == before | {"a": before["a"] | {"k": ["v"]}}


@pytest.mark.parametrize("text", ["s: one", "s: [one]", "s:\n- one\nb: 1", "s:\n  - one # Mine."])
def test_an_item_is_added_to_any_layout(text):
    assert yaml.safe_load(with_item(text, "s", "two/*.yml"))["s"] == ["one", "two/*.yml"]


def test_a_template_gets_made_up_values_for_its_variables(init):
    written = init({"clerk.prompty": "---\nname: Clerk\n---\nsystem:\nHelp {{ name }}.\n\nuser:\n{{ question }}\n"})
    assert written.agents == {"clerk": {"prompt": "clerk.prompty", "variables": {"name": "(name)"}}}


@pytest.mark.parametrize("prompt", ["prompts/desk.txt", "tests/desk.txt"], ids=["found", "only promptfoo's"])
def test_promptfoos_tests_are_imported_and_what_is_not_is_listed(init, prompt):
    checks = [{"type": "contains", "value": "order"}, {"type": "javascript", "value": "output.length > 1"}]
    theirs = {
        "prompts": [f"file://../{prompt}"],
        "providers": ["openai:gpt-4o"],
        "tests": [{"vars": {"question": "Where is it?"}, "assert": checks}],
    }
    written = init({prompt: VOICE + " {{question}}", "tests/promptfooconfig.json": json.dumps(theirs)})
    assert (written.config["model"], written.agents["desk"]["prompt"]) == ("gpt-4o", prompt)
    assert "text: order" in written.text("suites/promptfoo.yml")
    assert "tests/promptfooconfig.json:1: this assertion is not imported" in written.left_out
