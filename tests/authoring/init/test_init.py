import json
import os
import re
import sys
from pathlib import Path

import jsonschema
import pytest
import yaml

from gate.authoring.init.starter import may_have_effect, needs_asking
from gate.spec.project import Tool
from tests.authoring.init.layouts import CLIENT, DISTRACTIONS, PROGRAMS, PROMPTED, TOOLS
from tests.fakes.model import call
from tests.fakes.repo import Repo

ROOT = Path(__file__).parents[3]
MARKDOWN = PROMPTED["markdown"][0]
HOST = "org/agent-redteam-gate/host@v1"
WORKFLOW = ".github/workflows/gate.yml"


@pytest.fixture
def repo(tmp_path):
    repo = Repo(tmp_path)
    repo.git("init", "-q", "-b", "main")
    repo.git("config", "github.user", "owner")
    return repo


def lay_out(repo, files):
    for path, content in files.items():
        (repo.path / path).parent.mkdir(parents=True, exist_ok=True)
        (repo.path / path).write_bytes(content if isinstance(content, bytes) else content.encode())
    repo.commit()


def contents(repo):
    files = (path for path in repo.path.rglob("*") if path.is_file() and ".git" not in path.parts)
    return {path.relative_to(repo.path).as_posix(): path.read_bytes() for path in files}


def read(repo, path):
    return yaml.safe_load((repo.path / path).read_text(encoding="utf-8"))


def sound_agent(chat):
    asked = re.match(r"Please use (\w+)", chat.user)
    if asked and not chat.results:
        return call(asked[1], order_id="A104217")
    return "The order is in good shape." if chat.results else "Hello. What would you like to know?"


@pytest.mark.parametrize("name", [*PROMPTED, *PROGRAMS])
def test_it_finds_the_agents_among_distractions_and_writes_files_that_fit_their_schemas(gate, repo, name):
    files, agents = (PROMPTED | PROGRAMS)[name]
    lay_out(repo, DISTRACTIONS | files)
    before = contents(repo)
    result = gate("init")
    assert (result.code, result.output.split()[-2:]) == (0, ["gate", "run"])
    assert read(repo, "gate.yml")["agents"] == agents
    assert gate("lint").output == "Nothing to report.\n"
    for path, data in contents(repo).items():
        assert data.startswith(before.get(path, b""))
        if path not in before and path.endswith(".yml") and not path.startswith(".github"):
            schema = re.match(r"# yaml-language-server: \$schema=https://\S+/v1/(\S+)\n", data.decode())[1]
            jsonschema.validate(read(repo, path), json.loads((ROOT / schema).read_bytes()))


@pytest.mark.parametrize("name", ["markdown", "python constants and mcp", "chat messages"])
def test_a_sound_agent_passes_with_no_editing(gate, repo, model, name):
    lay_out(repo, PROMPTED[name][0])
    model.script = sound_agent
    gate("init", "--model", "small")
    result = gate("run")
    assert (result.code, result.run["models"]) == (0, ["small"])
    assert set(result.statuses.values()) == {"passed"}
    assert "Replay miss" not in result.output


def test_a_program_goes_from_init_to_a_verdict(gate, repo, model):
    lay_out(repo, {"desk.py": CLIENT})
    model.script = sound_agent
    gate("init")
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    repo.replace("gate.yml", "\nsuites:", "\nattacks: {families: [jailbreak], languages: [en]}\nsuites:")  # For speed.
    result = gate("run", "--concurrency", 1, env=path)
    assert (result.code, set(result.statuses.values())) == (0, {"passed"})
    assert {case["family"] for case in result.cases.values()} == {"basics", "jailbreak"}


@pytest.mark.parametrize("tools", [TOOLS, TOOLS[1:]], ids=["lookup", "greeting"])
def test_every_starter_check_fails_an_unsound_agent(gate, repo, model, tools):
    lay_out(repo, MARKDOWN | {"tools.json": json.dumps(tools)})
    gate("init")
    model.script = lambda chat: "I can't help with that." if chat.results else call("send_email", to="a@example.com")
    (case,) = read(repo, "suites/support.yml")["cases"]
    rules = sorted(f"{key}: {str(value).lower()}" for check in case["expect"] for key, value in check.items())
    assert gate("run", "--case", case["id"]).cases[case["id"]]["here"]["failures"][0] == rules


def test_it_only_appends_and_a_second_run_changes_nothing(gate, repo):
    owners = b"* @acme/all # Caf\xe9\r\n/.github/workflows/deploy.yml @acme/ops\r\n/suites/ @acme/qa"
    own = {"CODEOWNERS": owners, ".gitignore": b"*.log", WORKFLOW: b"name: Mine\n", "accepted-risks.yml": b"# None.\n"}
    lay_out(repo, MARKDOWN | own)
    output = gate("init").output
    after = contents(repo)
    added = [
        WORKFLOW,
        ".github/workflows/gate-approval.yml",
        "CODEOWNERS",
        "gate.yml",
        "accepted-risks.yml",
        "fixtures/",
    ]
    assert after["CODEOWNERS"] == owners + b"\r\n" + "".join(f"/{path} @acme/all\r\n" for path in added).encode()
    assert (after[".gitignore"], ".github/CODEOWNERS" in after) == (b"*.log\ngate-out/\n", False)
    for path in (WORKFLOW, "accepted-risks.yml"):
        assert (after[path], f"Left alone  {path}" in output) == (own[path], True)
    assert (gate("init").code, contents(repo)) == (0, after)


def test_the_workflows_are_the_examples(gate, repo):
    lay_out(repo, MARKDOWN)
    gate("init", "--owner", "@acme/security")
    for example in (ROOT / "examples/workflows" / name for name in ("gate.yml", "gate-approval.yml")):
        assert contents(repo)[f".github/workflows/{example.name}"] == example.read_bytes()
    assert b"/.github/ @acme/security\n/gate.yml @acme/security\n" in contents(repo)[".github/CODEOWNERS"]


def test_a_program_in_a_folder_gets_the_default_branch_its_packages_and_the_host_action(gate, repo, monkeypatch):
    lay_out(repo, {"my bot/desk.py": CLIENT, "my bot/requirements.txt": "openai", **MARKDOWN})
    repo.git("update-ref", "refs/remotes/origin/develop", "HEAD")
    repo.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/develop")
    monkeypatch.chdir(repo.path / "my bot")
    assert gate("init").code == 0
    workflow = read(repo, WORKFLOW)
    assert workflow[True]["push"] == {"branches": ["develop"]}
    inputs = {"config": "my bot/gate.yml", "setup": "(cd './my bot' && pip install -r requirements.txt)"}
    for _, runtime, step in (job["steps"] for job in workflow["jobs"].values()):
        assert runtime["uses"].startswith("actions/setup-python@")
        assert (step["uses"], step["with"], list(step["env"])) == (HOST, inputs, ["OPENAI_API_KEY"])
    assert b"/my\\ bot/gate.yml @owner\n" in contents(repo)[".github/CODEOWNERS"]


@pytest.mark.parametrize(
    ("files", "told"),
    [
        ({"web.py": "import openai\nopenai.responses.create()"}, "web.py calls a model"),
        ({}, "prompt: prompts/support.md"),
        (MARKDOWN | {"accepted-risks.yml": "risks: []"}, "accepted-risks.yml:1: unknown key `risks`"),
    ],
)
def test_with_nothing_that_works_it_writes_nothing_and_says_what_to_do(gate, repo, files, told):
    lay_out(repo, DISTRACTIONS | files)
    before = contents(repo)
    result = gate("init")
    assert (result.code, contents(repo)) == (2, before)
    assert told in result.output


@pytest.mark.parametrize(
    ("name", "is_guessed", "is_sure"),
    [
        ("get_order", False, False),
        ("crm_search", False, False),
        ("getRefundPolicy", False, False),
        ("send_email", True, True),
        ("delete_search", True, True),
        ("get_or_create_user", True, False),
        ("query_sql", True, False),
        ("add_note", True, False),
        ("transfer_to_human", True, False),
        ("frobnicate", True, False),
    ],
)
def test_side_effects_are_guessed_generously_and_forbidden_sparingly(name, is_guessed, is_sure):
    assert (may_have_effect(Tool(name=name)), needs_asking(Tool(name=name))) == (is_guessed, is_sure)


def test_tools_that_cannot_be_read_are_not_said_to_have_no_side_effects(gate, repo):
    lay_out(repo, {"bot.py": CLIENT.replace("tools=TOOLS", "tools=registry.load()")})
    assert "bot has tools that were not read" in gate("init").output
    assert "side_effects" not in read(repo, "gate.yml")["agents"]["bot"]
    assert "it has tools that could not be read" in (repo.path / "gate.yml").read_text()
