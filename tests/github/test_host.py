"""host/action.yml is the container action's twin."""

import os
import re
import shutil
import subprocess

import pytest

from tests.fakes.github.server import FakeGitHub, files_in
from tests.fakes.github.story import BLOCKED, PASSED, accepts, baselines, breaks
from tests.fakes.github.workflow import ACTION, ROOT
from tests.github.composite import HOST, HostWorkflow, install, pretend_installed

IS_CI = os.environ.get("GATE_REQUIRE_FRAMEWORKS") == "1"
needs_node = pytest.mark.skipif(not (IS_CI or shutil.which("node")), reason="Node.js is not installed")


@pytest.fixture
def github(tmp_path, repo, model):
    with FakeGitHub(repo.path) as hub:
        yield HostWorkflow(tmp_path, repo, hub, model)


def test_the_inputs_and_outputs_are_the_same():
    assert HOST["inputs"] == ACTION["inputs"]
    assert HOST["outputs"] == {
        name: {**spec, "value": f"${{{{ steps.gate.outputs.{name} }}}}"} for name, spec in ACTION["outputs"].items()
    }


def test_each_input_reaches_the_gate_as_data():
    step = HOST["runs"]["steps"][-1]
    given = step["env"] | {f"INPUT_{name.upper()}": value for name, value in step["with"].items()}
    for name in ACTION["inputs"]:
        assert re.match(rf"\$\{{\{{ inputs\.{name} ", given[f"INPUT_{name.upper()}"])
    assert "${{" not in step["with"]["script"]


def test_the_example_differs_from_the_container_one_only_in_its_steps():
    def outside_steps(name):
        text = (ROOT / "examples/workflows" / name).read_text(encoding="utf-8")
        return [line for line in text.splitlines() if not line.startswith(("#", "      - uses", "        "))]

    assert outside_steps("gate-host.yml") == outside_steps("gate.yml")


@needs_node
def test_baselines_reports_and_answers_are_uploaded_and_found_again(github, tmp_path):
    pretend_installed(tmp_path)
    assert github.push().ending == PASSED
    assert len(baselines(github.hub)) == 1

    pull = github.propose(breaks)
    step = github.pull_request(pull, inputs={"out": "reports"})
    assert (step.ending, step.run["base"]["source"], step.outputs["out"]) == (BLOCKED, "artifact", "reports")
    assert [name for name, value in step.outputs.items() if not value] == ["pull-request-url"]
    assert "report.html" in files_in(github.hub.artifacts[-1])
    assert step.outputs["report-url"].endswith(f"/artifacts/{github.hub.artifacts[-1].id}")
    assert step.outputs["report-url"] in pull.comments[0].body

    assert github.pull_request(github.propose(accepts)).outputs["awaits-approval"] == "true"
    assert any(each.name.startswith("gate-approval-") for each in github.hub.artifacts)


@needs_node
@pytest.mark.parametrize("fault", ["killed", "gone"])
def test_a_gate_that_does_not_finish_fails_the_step(github, tmp_path, fault):
    python = pretend_installed(tmp_path) / "bin/python"
    python.write_text("#!/bin/sh\nkill -9 $$\n")
    if fault == "gone":
        python.unlink()
    step = github.push()
    assert step.exit_code != 0
    assert step.outputs["verdict"] == ""


def test_a_job_with_only_an_old_python_is_told_what_to_add(tmp_path):
    for name in ("bash", "dirname", "cksum", "cut"):
        (tmp_path / name).symlink_to(shutil.which(name))
    (tmp_path / "python3").symlink_to(shutil.which("false"))
    done, outputs = install(tmp_path, path=str(tmp_path))
    assert (done.returncode, outputs) == (2, {})
    assert re.fullmatch(r"::error::.*Python 3\.11 or later.*actions/setup-python.*\n", done.stdout)


@pytest.mark.skipif(not IS_CI, reason="It installs from the registry")
def test_the_real_installation_gates_a_pull_request(github, tmp_path, monkeypatch):
    monkeypatch.setenv("PIP_TARGET", str(tmp_path / "the-jobs-packages"))
    done, outputs = install(tmp_path)
    assert done.returncode == 0, done.stdout
    assert not (tmp_path / "the-jobs-packages").exists()
    where = [f"{outputs['venv']}/bin/python", "-I", "-c", "import gate.agents.proxy.server as it; print(it.__file__)"]
    assert subprocess.check_output(where, text=True).startswith(outputs["venv"])
    assert github.pull_request(github.propose(breaks)).ending == BLOCKED
