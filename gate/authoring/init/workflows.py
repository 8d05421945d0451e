"""The example workflows, fitted to a repository."""

import posixpath
import re
import shlex
from collections.abc import Collection
from pathlib import Path

from gate.authoring.init.starter import flow

_NODE_STEP = re.compile(r"      - uses: actions/setup-node@.*\n(?:        .*\n)*")
_PYTHON_STEP = """\
      - uses: actions/setup-python@a309ff8b426b58ec0e2a45f0f869d46889d02405 # v6.2.0
        with:
          python-version: "3.13"
"""
_GATE_STEP = re.compile(r"(      - uses: org/agent-redteam-gate\S+\n)(?:        with:\n(?:          .*\n)+)?")
_COPYING = re.compile(r"\A(#.*\n)+")
# By the first of these files that the project has.
_INSTALLS = {
    "python": {
        "uv.lock": "pip install uv && uv export --frozen --no-hashes | pip install -r /dev/stdin",
        "requirements.txt": "pip install -r requirements.txt",
        "pyproject.toml": "pip install -e .",
        "setup.py": "pip install -e .",
    },
    "node": {
        "pnpm-lock.yaml": "npx --yes pnpm install --frozen-lockfile",
        "yarn.lock": "yarn install --frozen-lockfile",
        "package-lock.json": "npm ci",
        "package.json": "npm install",
    },
}


def workflows(branch: str, config: str, runtimes: Collection[str], paths: Collection[str]) -> dict[str, str]:
    """By path from the repository's root. `runtimes` are those of the programs: `python`, `node`."""
    text = _example("gate-host.yml" if runtimes else "gate.yml")
    inputs = [] if config == "gate.yml" else [f"config: {flow(config)}"]
    if runtimes:
        text = _COPYING.sub("", text)  # The example's own heading speaks of an agent in Node.
        text = _NODE_STEP.sub(lambda step: step[0] * ("node" in runtimes) + _PYTHON_STEP * ("python" in runtimes), text)
        installs = " && ".join(_install(runtime, posixpath.dirname(config), paths) for runtime in sorted(runtimes))
        inputs.append(f"setup: {flow(installs)} # Confirm: this installs what the agent needs.")
    given = "        with:\n" * bool(inputs) + "".join(f"          {line}\n" for line in inputs)
    text = _GATE_STEP.sub(lambda step: step[1] + given, text)
    pattern = flow(re.sub(r"[+!]", r"\\\g<0>", branch))
    return {
        ".github/workflows/gate.yml": text.replace("branches: [main]", f"branches: [{pattern}]"),
        ".github/workflows/gate-approval.yml": _example("gate-approval.yml"),
    }


def _example(name: str) -> str:
    """They are inside the package once it is installed, and among the examples in a checkout."""
    package = Path(__file__).parents[2]
    folder = package / "workflows" if (package / "workflows").is_dir() else package.parent / "examples/workflows"
    return (folder / name).read_text(encoding="utf-8")


def _install(runtime: str, folder: str, paths: Collection[str]) -> str:
    for place in (folder, ""):
        for name, command in _INSTALLS[runtime].items():
            if posixpath.join(place, name) in paths:
                return f"(cd {shlex.quote(f'./{place}')} && {command})" if place else command
    return f"echo No list of {runtime} packages was found."
