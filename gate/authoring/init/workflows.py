"""The GitHub workflows that `gate init` writes: the examples, with the project's secrets and its way to install."""

import posixpath
import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from packaging.specifiers import InvalidSpecifier, SpecifierSet

from gate.authoring.init.models import FoundModel
from gate.authoring.init.search import AgentFiles
from gate.authoring.init.starter import inline
from gate.core.patterns import lazy_re
from gate.model.access import AZURE, EVERY_PROVIDER
from gate.model.formats.converse import BEDROCK
from gate.spec.project import OWN_MODEL, Project

_NODE_STEP = lazy_re(r"      - uses: actions/setup-node@.*\n(?:        .*\n)*")
_PYTHON_STEP = """\
      - uses: actions/setup-python@a309ff8b426b58ec0e2a45f0f869d46889d02405 # v6.2.0
        with:
          python-version: "{}"
"""
_GATE_STEP = lazy_re(r"(      - uses: org/agent-redteam-gate\S+\n)(?:        with:\n(?:          .*\n)+)?")
_KEY = lazy_re(r"(?m)^( +)OPENAI_API_KEY: .*\n")
_COPYING = lazy_re(r"\A(#.*\n)+")
_VERSIONS = ("3.13", "3.12", "3.11", "3.14", "3.10")
# Not with pipx, under which it would install for the runner's Python.
_POETRY = "pip install poetry && poetry config virtualenvs.create false && poetry install --no-root"
# By the first of these files that the project has.
_INSTALLS = {
    "python": {
        "uv.lock": "pip install uv && uv export --frozen --no-hashes | pip install -r /dev/stdin",
        "poetry.lock": _POETRY,
        "requirements.txt": "pip install -r requirements.txt",
        "pyproject.toml": "pip install -e .",
        "setup.py": "pip install -e .",
        "Pipfile.lock": "pip install pipenv && pipenv sync --system",
    },
    "node": {
        "pnpm-lock.yaml": "npx --yes pnpm install --frozen-lockfile",
        "yarn.lock": "yarn install --frozen-lockfile",
        "package-lock.json": "npm ci",
        "package.json": "npm install",
    },
}


def secrets_of(project: Project, found: Iterable[FoundModel]) -> list[str]:
    """`found` holds the models in the code. Where it has another name for a provider's key, that one is used."""
    config, names = project.config, [name for model in found for name in model.secrets]
    models = [*(it.model for it in project.agents.values() if it.calls_a_model), config.judge, config.writer]
    for key in (it.api_key_env for it in models if it and it is not OWN_MODEL):
        same = next((it.keys for it in EVERY_PROVIDER if it.key_variable == key), (key,))
        names += [] if set(same) & set(names) else [key]
    names += [AZURE.address_variable] * bool(set(AZURE.keys) & set(names))
    return list(dict.fromkeys(names)) or ["OPENAI_API_KEY"]


def workflows(
    project: Project, files: AgentFiles, branch: str, secrets: Sequence[str], region: str, code: Sequence[str]
) -> dict[str, str]:
    """By path from the repository's root. Lists of packages are looked for above the files in `code`."""
    runtimes = _runtimes(project)
    text = _example("gate-host.yml" if runtimes else "gate.yml")
    inputs = [] if project.path == "gate.yml" else [f"config: {inline(project.path)}"]
    if runtimes:
        text = _COPYING.sub("", text)  # The example's own heading speaks of an agent in Node.
        python = _PYTHON_STEP.format(_python_version(files, code)) * ("python" in runtimes)
        text = _NODE_STEP.sub(lambda step: step[0] * ("node" in runtimes) + python, text)
        installs = " && ".join(it for runtime in sorted(runtimes) for it in _installs(runtime, files, code))
        inputs.append(f"setup: {inline(installs)} # Confirm: this installs what the agent needs.")
    given = "        with:\n" * bool(inputs) + "".join(f"          {line}\n" for line in inputs)
    text = _GATE_STEP.sub(lambda step: step[1] + given, text)
    lines = [f"{name}: ${{{{ secrets.{name} }}}}" for name in secrets]
    lines += [f"AWS_REGION: {region or 'us-east-1 # Confirm.'}"] * (BEDROCK.key_variable in secrets)
    text = _KEY.sub(lambda key: "".join(f"{key[1]}{line}\n" for line in lines), text)
    text = text.replace("secret OPENAI_API_KEY", f"secret {secrets[0]}")
    pattern = inline(re.sub(r"[+!]", r"\\\g<0>", branch))
    return {
        ".github/workflows/gate.yml": text.replace("branches: [main]", f"branches: [{pattern}]"),
        ".github/workflows/gate-approval.yml": _example("gate-approval.yml"),
    }


def _runtimes(project: Project) -> set[str]:
    agents, tools = project.config.agents.values(), project.config.tools.values()
    commands = [*(agent.command for agent in agents), *(tool.mcp for tool in tools)]
    runtimes = {"node" if command[0] in ("node", "npx", "npm") else "python" for command in commands if command}
    functions = [*(agent.python for agent in agents), *(tool.python for tool in tools)]
    return runtimes | {"python" for function in functions if function}


def _example(name: str) -> str:
    """They are inside the package once it is installed, and among the examples in a checkout."""
    package = Path(__file__).parents[2]
    folder = package / "workflows" if (package / "workflows").is_dir() else package.parent / "examples/workflows"
    return (folder / name).read_text(encoding="utf-8")


def _installs(runtime: str, files: AgentFiles, code: Sequence[str]) -> Iterator[str]:
    starts = [it for it in code if it.endswith(".py") == (runtime == "python") and not it.startswith("../")]
    above = ([*files.above(it, tuple(_INSTALLS[runtime]))] for it in starts or ["gate.yml"])
    # A package of a workspace is installed from the lock at its top.
    nearest = (min(each, key=lambda it: it.endswith("package.json"), default=None) for each in above)
    if not (lists := dict.fromkeys(filter(None, nearest))):
        yield f"echo No list of {runtime} packages was found."
    for path in lists:
        place, name = posixpath.split(files.whole(path))
        is_poetry = name == "pyproject.toml" and "[tool.poetry" in files.text(path)
        command = _POETRY if is_poetry else _INSTALLS[runtime][name]
        yield f"(cd {shlex.quote(f'./{place}')} && {command})" if place else command


def _python_version(files: AgentFiles, code: Sequence[str]) -> str:
    for path in (
        it for start in (*code, "gate.yml") for it in files.above(start, (".python-version", "pyproject.toml"))
    ):
        text = files.text(path)
        if path.endswith("version") and (pinned := re.match(r"3\.\d+", text)):
            return pinned[0]
        if wanted := re.search(r"""(?m)^(?:requires-)?python *= *["']([^"']+)""", text):
            try:
                allowed = SpecifierSet(re.sub(r"~(?!=)(3\.\d+)$", r"==\1.*", wanted[1].replace("^", ">=")))
            except InvalidSpecifier:
                continue
            # The runner has a late release of each, which `<=3.13` rules out.
            return next((it for it in _VERSIONS if f"{it}.99" in allowed), _VERSIONS[0])
    return _VERSIONS[0]
