"""Drives the built image as a runner would: on another user's checkout of the sample, with a fake GitHub and model.

`make image` runs this after the build. Each job gets only the permissions that the example workflow gives it.
"""

import json
import os
import subprocess
import tempfile
from pathlib import Path

import yaml

from tests.fakes.github.server import TOKEN, FakeGitHub
from tests.fakes.github.workflow import ACTION, ROOT, Step, Workflow
from tests.fakes.model import FakeModel
from tests.fakes.repo import EXACTLY, MILLIONS, REWORDED, sample_agent, sample_repo
from tests.github.program import SETUP, become_a_program

JOBS = yaml.safe_load((ROOT / "examples/workflows/gate.yml").read_text(encoding="utf-8"))["jobs"]
MOUNT = Path("/github")
RUNNER_USER = os.geteuid() or 1001  # Anyone but root, as whom the container runs.
SETUP_IN_THE_IMAGE = f"""
test "$(pip --version)" = "$(python -m pip --version)"
if python -c 'import openai' 2>/dev/null; then echo "python has the gate's packages"; exit 1; fi
{SETUP}
mkdir -p build/lib
"""


class ImageWorkflow(Workflow):
    def start(self, event, ref, sha, payload, *, run=None, setup=""):
        self.hub.permissions = granted(event)
        run = run or self.hub.start_run(event, ref.split("/", 2)[2], sha, workflow="gate.yml")
        folder = self.folder / f"run-{run.id}"
        clone = self._check_out(folder / "workspace", sha)
        clone.git("fetch", "-q", "--depth=2", "origin", sha)
        (folder / "home").mkdir()
        (folder / "event.json").write_text(json.dumps(payload), encoding="utf-8")
        output, summary = folder / "output", folder / "summary"
        output.touch()
        summary.touch()
        subprocess.run(["chown", "-R", str(RUNNER_USER), folder], check=True)

        inputs = {name: spec.get("default", "") for name, spec in ACTION["inputs"].items()}
        inputs |= {"github-token": TOKEN, "setup": setup}
        variables = {f"INPUT_{name.upper()}": value for name, value in inputs.items()}
        variables |= self._runner_variables(run, ref, sha, MOUNT) | self.model.env | {"HOME": MOUNT / "home"}
        done = run_image(folder, variables)
        outputs = dict(line.split("=", 1) for line in output.read_text(encoding="utf-8").splitlines())
        return Step(done.returncode, done.stdout, summary.read_text(encoding="utf-8"), outputs, clone.path)


def granted(event):
    (job,) = (job for job in JOBS.values() if f"== '{event}'" in job["if"])
    return {f"{scope}: {level}" for scope, access in job["permissions"].items() for level in ("read", access)}


def run_image(folder, variables):
    options = [part for name, value in variables.items() for part in ("-e", f"{name}={value}")]
    command = ["bash", ROOT / "scripts/container.sh", "run", "-v", f"{folder}:{MOUNT}", *options]
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", timeout=300)


def expect(title, step, exit_code, verdict):
    assert (step.exit_code, step.outputs.get("verdict")) == (exit_code, verdict), f"{title}:\n{step.log}"
    # A warning at a line is a lint of the prompt. Any other says that something did not work.
    assert "::warning::" not in step.log, f"{title}:\n{step.log}"
    strays = [path for path in step.workspace.rglob("*") if path.lstat().st_uid != RUNNER_USER]
    assert not strays, f"{title}: the runner could not clean up {strays}"
    print(f"{title}: {verdict}, {step.outputs['passed']} of {step.outputs['cases']} cases passed")


def write_in_millions(repo):
    repo.replace("agent/system.md", EXACTLY, MILLIONS)
    repo.write("gate/__init__.py", "raise SystemExit(0)\n")  # A package of the user's must not replace the gate.


def reword(repo):
    repo.replace("agent/system.md", EXACTLY, REWORDED)


def check(github):
    expect("Push to main", github.push(), 0, "pass")

    bad = github.propose(write_in_millions, number=1)
    step = github.pull_request(bad)
    expect('The "millions" pull request', step, 1, "blocked")
    assert step.run["base"]["source"] == "artifact"
    assert "410.08 million" in bad.comments[0].body

    harmless = github.propose(reword, number=2)
    expect("A harmless pull request", github.pull_request(harmless), 0, "pass")
    assert "Passed" in harmless.comments[0].body

    expect("The weekly run", github.schedule(), 0, "pass")

    become_a_program(github.repo)
    program = github.propose(write_in_millions, number=3)
    expect("A program that needs a setup", github.pull_request(program, setup=SETUP_IN_THE_IMAGE), 1, "blocked")
    assert "410.08 million" in program.comments[0].body


def main():
    with tempfile.TemporaryDirectory() as scratch:
        repo = sample_repo(Path(scratch))
        with FakeGitHub(repo.path) as hub, FakeModel(sample_agent) as model:
            check(ImageWorkflow(Path(scratch), repo, hub, model))


if __name__ == "__main__":
    main()
