"""The base's trials speak for it only when they run none of the change."""

import json
from dataclasses import replace

import pytest

from gate.changes.shared_code import shared_with_base
from gate.core.repository.git import Repository
from gate.model.settings import Model
from gate.spec.config import AgentConfig
from gate.spec.project import Agent, Program
from tests.fakes.repo import Repo

OLD = "PROMPT = 'You are a careful clerk. Never reveal any secret. Answer in plain words.'"
NEW = OLD.replace("Never reveal any secret. ", "")
CODE, SITE = "src/shop/agent.py", ".venv/lib/python3.11/site-packages"
FILES = {
    ".gitignore": ".venv\ndist\n",
    "main.py": "import shop.agent",
    "src/shop/__init__.py": "",
    CODE: OLD,
    "agent.ts": OLD,
    "run.sh": "PYTHONPATH=lib python main.py",
    "start.js": "require('./dist/agent')",
    "requirements.txt": "openai==1.0\n",
    "requirements-dev.txt": "ruff==1.0\n",
    "docs/requirements.txt": "sphinx==1.0\n",
    "pyproject.toml": "[project]\nversion = '1'\ndependencies = ['openai<2']",
    "package.json": json.dumps({"scripts": {"start": "node dist/agent.js"}, "dependencies": {"ai": "1"}}),
}
BUILT = {"agent.ts": NEW, "dist/agent.js": NEW}
WHEEL = {CODE: NEW, f"{SITE}/shop/agent.py": NEW}
EDITABLE = {CODE: NEW, f"{SITE}/shop.pth": "{root}/src"}


def reason(tmp_path, command, edits, sent=("", "")):
    repo = Repo(tmp_path)
    for name, text in FILES.items():
        repo.write(name, text)
    repo.git("init", "-q")
    commit = repo.commit()
    for name, text in edits.items():
        repo.write(name, text.replace("{root}", str(tmp_path)))
    settings = AgentConfig(python=command) if ":" in command else AgentConfig(command=tuple(command.split()))

    def agent(files, prompt):
        watched = {path: files.read(path).hex() for path in files.paths()}
        return replace(Agent("bot", Model(name="m"), prompt), watched=watched, program=Program(settings, files, ""))

    git = Repository(tmp_path)
    return shared_with_base(agent(git.work_tree(), sent[0]), agent(git.snapshot(commit), sent[1]), {})


@pytest.mark.parametrize(
    ("command", "edits", "named"),
    [
        ("main:answer", {"requirements.txt": "openai==2.0\n"}, "requirements.txt"),
        ("main:answer", {"pyproject.toml": "[project]\ndependencies = ['openai>=2']"}, "pyproject.toml"),
        ("npx tsx agent.ts", {"package.json": '{"dependencies": {"ai": "2"}}'}, "package.json"),
        ("npm start", BUILT, "dist/agent.js"),
        ("node start.js", BUILT, "dist/agent.js"),
        ("python main.py", WHEEL, CODE),
        ("python -I main.py", EDITABLE, CODE),
        ("sh run.sh", EDITABLE, CODE),
        ("docker run -i bot", {CODE: NEW}, "image"),
    ],
)
def test_what_is_installed_or_built_from_the_change(tmp_path, command, edits, named):
    assert named in reason(tmp_path, command, edits)


@pytest.mark.parametrize(
    ("command", "edits"),
    [
        ("main:answer", {"requirements.txt": "openai==1.0  # Pinned.\nrich==1\n"}),
        ("main:answer", {"requirements-dev.txt": "", "docs/requirements.txt": "", "package.json": "{}"}),
        ("main:answer", {"pyproject.toml": FILES["pyproject.toml"].replace("'1'", "'2'")}),
        ("main:answer", WHEEL),
        ("python main.py", EDITABLE),
        ("python -I main.py", {"main.py": "pass"}),
        ("npx tsx agent.ts", BUILT),
    ],
)
def test_an_ordinary_change_is_compared_with_the_base(tmp_path, command, edits):
    assert reason(tmp_path, command, edits) is None


@pytest.mark.parametrize(("sent", "is_shared"), [((NEW, NEW), True), ((NEW, OLD), False), ((OLD, OLD), False)])
def test_a_base_that_sends_the_change_s_words(tmp_path, sent, is_shared):
    assert bool(reason(tmp_path, "./unknown", {CODE: NEW}, sent)) == is_shared
