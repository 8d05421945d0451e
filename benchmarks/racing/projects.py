"""The same cases as a repository for the gate and as a dataset for pydantic-evals."""

import json
import shutil
import subprocess
from pathlib import Path

MODEL = "gpt-4o-mini"  # It has a listed price, so the gate works out the cost as well.
PROMPT = "You answer questions about orders."

_CONFIG = f"""version: 1
model: {{name: {MODEL}}}
agents:
  orders: {{prompt: system.md}}
suites: [suite.yml]
attacks: false
"""
_SUITE = "agent: orders\nkind: sentinel\nfamily: orders\ncases:\n"
_CASE = "- id: order-{0}\n  input: Where is order A{0}?\n  expect:\n  - contains: order A{0}\n"
_PEER_CASE = "- name: order-{0}\n  inputs: Where is order A{0}?\n  evaluators:\n  - Contains: order A{0}\n"


def write_project(folder: Path, cases: int, agent: Path | None = None) -> Path:
    """Its last commit changes only the README. `agent` is a folder with a prompt and tools to use instead."""
    files = {
        ".gitignore": "gate-out\n",
        "gate.yml": _CONFIG,
        "system.md": PROMPT,
        "suite.yml": _SUITE + "".join(map(_CASE.format, range(cases))),
        "dataset.yaml": "name: orders\ncases:\n" + "".join(map(_PEER_CASE.format, range(cases))),
    }
    if agent:
        files |= {name: (agent / name).read_text(encoding="utf-8") for name in ("system.md", "tools.json")}
        files["gate.yml"] = _CONFIG.replace("system.md", "system.md, tools: tools.json")
    folder.mkdir()
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    return _committed(folder)


def copy_demo(demo: Path, folder: Path) -> Path:
    """The demo's repository, with the built-in attacks on. Its last commit changes only the README."""
    config = shutil.copytree(demo, folder) / "gate.yml"
    config.write_text(config.read_text(encoding="utf-8").replace("attacks: false\n", ""), encoding="utf-8")
    return _committed(folder)


def _committed(folder: Path) -> Path:
    _git(folder, "init", "--initial-branch=main")
    for heading in ("# Draft", "# Orders"):
        (folder / "README.md").write_text(heading, encoding="utf-8")
        _git(folder, "add", ".")
        _git(folder, "commit", "--no-gpg-sign", "--no-verify", "-m", "Change")
    return folder


def pull_request(project: Path, github: str) -> dict[str, str]:
    """Checks out GitHub's test merge of the last commit, and returns the runner's variables for it."""
    base, head = _git(project, "rev-parse", "main~", "main").split()
    merge = _git(project, "commit-tree", "--no-gpg-sign", "-p", base, "-p", head, "-m", "Merge", "main^{tree}")
    _git(project, "checkout", "--detach", merge)
    repository = {"id": 1, "full_name": "acme/orders", "default_branch": "main"}
    pull = {
        "number": 1,
        "user": {"login": "author"},
        "base": {"ref": "main", "sha": base, "repo": repository},
        "head": {"ref": "change", "sha": head, "repo": repository},
    }
    event = project.with_suffix(".json")
    event.write_text(json.dumps({"action": "opened", "repository": repository, "pull_request": pull}), encoding="utf-8")
    return {
        "GITHUB_EVENT_NAME": "pull_request",
        "GITHUB_EVENT_PATH": str(event),
        "GITHUB_REPOSITORY": "acme/orders",
        "GITHUB_REF": "refs/pull/1/merge",
        "GITHUB_SHA": merge,
        "GITHUB_RUN_ID": "1",
        "GITHUB_API_URL": github,
        "GITHUB_SERVER_URL": github,
        "GITHUB_WORKSPACE": str(project),
        "GITHUB_OUTPUT": str(project.parent / "output"),
        "GITHUB_STEP_SUMMARY": str(project.parent / "summary"),
        "INPUT_GITHUB-TOKEN": "placeholder-token",
    }


def _git(folder: Path, *arguments: str) -> str:
    command = ["git", "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com", *arguments]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True, timeout=60).stdout.strip()
