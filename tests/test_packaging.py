import ast
import json
import os
import re
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
import yaml
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

ROOT = Path(__file__).parent.parent
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
DECLARED = {"runtime": PYPROJECT["project"]["dependencies"], **PYPROJECT["dependency-groups"]}
EXAMPLES = sorted((ROOT / "examples/workflows").glob("*.yml"))
GATES = ("org/agent-redteam-gate@v1", "org/agent-redteam-gate/host@v1")


def lock_lines(lock):
    return (ROOT / f"requirements/{lock}.txt").read_text(encoding="utf-8").replace("\\\n", "").splitlines()


def locked_versions(lock):
    versions = {}
    for line in lock_lines(lock):
        name, version = line.split()[0].split("==")
        versions.setdefault(name, set()).add(Version(version))
    return versions


def load_yaml(path):
    return yaml.safe_load(path.read_text(encoding="utf-8"))


def imported_modules(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def fake_program(path, script):
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


def make(*arguments):
    # The tests may themselves run under make, whose options would be handed down.
    return subprocess.run(
        ["make", *arguments], cwd=ROOT, env={"PATH": os.environ["PATH"]}, capture_output=True, text=True
    )


@pytest.mark.parametrize("lock", DECLARED)
def test_the_lock_covers_what_pyproject_declares(lock):
    locked = locked_versions(lock)
    for wanted in map(Requirement, DECLARED[lock]):
        versions = locked.get(canonicalize_name(wanted.name))
        assert versions, f"{wanted} is not locked: run `make lock`"
        assert all(version in wanted.specifier for version in versions), f"{wanted} is not met: run `make lock`"


@pytest.mark.parametrize("lock", DECLARED)
def test_a_lock_holds_only_versions_and_hashes(lock):
    pin = re.compile(r"[a-z0-9-]+==[\w.]+( ; [\w .'<>=!()]+?)?( +--hash=sha256:[0-9a-f]{64})+")
    assert [line for line in lock_lines(lock) if not pin.fullmatch(line)] == []


@pytest.mark.parametrize("lock", PYPROJECT["dependency-groups"])
def test_the_tools_replace_nothing_that_the_image_runs(lock):
    runtime = locked_versions("runtime")
    assert [name for name, versions in locked_versions(lock).items() if versions - runtime.get(name, versions)] == []


def test_every_library_that_the_source_imports_is_declared():
    sources = [ROOT / "entrypoint.py", *(ROOT / "gate").rglob("*.py")]
    libraries = {name for path in sources for name in imported_modules(path)} - sys.stdlib_module_names - {"gate"}
    extras = [line for lines in PYPROJECT["project"]["optional-dependencies"].values() for line in lines]
    declared = {canonicalize_name(Requirement(line).name) for line in DECLARED["runtime"] + extras}
    providers = packages_distributions()
    assert {name for name in libraries if declared.isdisjoint(map(canonicalize_name, providers.get(name, [])))} == set()


def test_the_wheel_holds_the_whole_package_and_the_built_in_suites(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        shipped = {name for name in archive.namelist() if ".dist-info/" not in name}
    expected = {
        f"{target}/{path.relative_to(ROOT / folder).as_posix()}"
        for folder, target in {"gate": "gate", "suites": "gate/suites", "examples/workflows": "gate/workflows"}.items()
        for path in (ROOT / folder).rglob("*")
        if path.is_file() and {"__pycache__", ".DS_Store"}.isdisjoint(path.parts)
    }
    assert shipped == expected


def test_the_image_starts_an_isolated_python_without_a_shell():
    (line,) = re.findall(r"^ENTRYPOINT (.*)", (ROOT / "Dockerfile").read_text(encoding="utf-8"), re.MULTILINE)
    python, *options, script = json.loads(line)
    assert re.fullmatch(r"/.*/python", python)
    assert "-I" in options
    assert re.fullmatch(r"/.*/entrypoint\.py", script)


def test_make_explains_an_old_python_and_leaves_nothing_behind(tmp_path):
    old = fake_program(tmp_path / "python3", 'test "$1" = --version && echo Python 3.9.6')
    result = make("demo", f"PYTHON={old}", f"VENV={tmp_path}/venv")
    assert result.returncode != 0
    assert "Python 3.11 or later is needed" in result.stderr
    assert "Python 3.9.6" in result.stderr
    assert not (tmp_path / "venv").exists()


@pytest.mark.parametrize("lock", DECLARED)
def test_make_installs_again_only_when_a_lock_changes(tmp_path, lock):
    (tmp_path / "bin").mkdir()
    for name in ("bin/pip", ".runtime", ".dev"):
        (tmp_path / name).touch()
    plan = ["--dry-run", "test", f"VENV={tmp_path}"]
    assert "pip install" not in make(*plan).stdout
    assert f"-r requirements/{lock}.txt" in make(*plan, f"--what-if=requirements/{lock}.txt").stdout


def test_the_image_is_built_with_docker_where_an_engine_answers(tmp_path):
    fake_program(tmp_path / "docker", 'test "$1" = image && echo 250000000 || echo "docker $*"')
    environment = {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
    output = subprocess.check_output(["bash", "scripts/container.sh", "build"], cwd=ROOT, env=environment, text=True)
    assert output.splitlines() == ["docker build --tag localhost/agent-redteam-gate .", "Image size: 250 MB"]


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.name)
def test_an_example_gives_only_inputs_that_the_action_has(path):
    steps = [step for job in load_yaml(path)["jobs"].values() for step in job["steps"] if step.get("uses") in GATES]
    assert steps
    assert {name for step in steps for name in step.get("with", {})} <= set(load_yaml(ROOT / "action.yml")["inputs"])


def test_the_example_gives_each_event_one_job_that_can_write_only_what_it_must():
    workflow = load_yaml(ROOT / "examples/workflows/gate.yml")
    events = workflow[True]  # YAML 1.1 reads the key `on` as a boolean.
    writes = {
        event: [
            [scope for scope, access in job["permissions"].items() if access == "write"]
            for job in workflow["jobs"].values()
            if f"== '{event}'" in job["if"]
        ]
        for event in events
    }
    assert writes == {
        "pull_request": [["pull-requests"]],
        "merge_group": [["pull-requests"]],
        "push": [[]],
        "schedule": [["issues"]],
        "workflow_dispatch": [["issues"]],
    }
    assert events["pull_request"] is None, "a filter would leave the required check pending"
