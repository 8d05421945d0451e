"""A runner that carries out host/action.yml's own steps."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import yaml

from tests.fakes.github.server import TOKEN
from tests.fakes.github.workflow import ROOT, Step, Workflow

HOST = yaml.safe_load((ROOT / "host/action.yml").read_text(encoding="utf-8"))
# All of actions/github-script that the script relies on.
GITHUB_SCRIPT = """
const AsyncFunction = (async () => {}).constructor;
new AsyncFunction("require", process.env.INPUT_SCRIPT)(require).catch(() => { process.exitCode = 1; });
"""


def expanded(text, context):
    return re.sub(
        r"\$\{\{ (.+?) \}\}", lambda found: next(filter(None, map(context.get, found[1].split(" || "))), ""), text
    )


def install(temp, path=os.environ["PATH"]):
    """Runs only the first step. Returns how it ended, and its outputs."""
    variables = {**os.environ, "PATH": path, "RUNNER_TEMP": str(temp), "GITHUB_OUTPUT": str(temp / "output")}
    return run_step(HOST["runs"]["steps"][0], {}, variables, temp)


def pretend_installed(temp):
    """Has the first step find the tests' own environment, so that it needs no registry."""
    folder = subprocess.check_output(["cksum"], input=f"{ROOT.resolve()}\n", text=True).split()[0]
    venv = temp / f"agent-redteam-gate-{folder}"
    (venv / "bin").mkdir(parents=True)
    (venv / "bin/python").write_text(f'#!/usr/bin/env bash\nexec "{sys.executable}" "$@"\n')
    (venv / "bin/python").chmod(0o755)
    (venv / "entrypoint.py").write_bytes((ROOT / "entrypoint.py").read_bytes())
    return venv


def run_step(step, context, variables, folder):
    env = {**variables, "GITHUB_ACTION_PATH": str(ROOT / "host")}
    env |= {name: expanded(value, context) for name, value in step.get("env", {}).items()}
    if "run" in step:
        command = [step["shell"], "--noprofile", "--norc", "-eo", "pipefail", "-c", expanded(step["run"], context)]
        env = {name: value for name, value in env.items() if not name.startswith("ACTIONS_")}
    else:
        assert step["uses"].startswith("actions/github-script@")
        command = ["node", "-e", GITHUB_SCRIPT]
        env |= {f"INPUT_{name.upper()}": expanded(value, context) for name, value in step["with"].items()}
    output = Path(env["GITHUB_OUTPUT"])
    output.write_text("")
    done = subprocess.run(
        command, cwd=folder, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", timeout=600
    )
    return done, dict(line.split("=", 1) for line in output.read_text(encoding="utf-8").splitlines())


class HostWorkflow(Workflow):
    """Its jobs share `folder` as the runner's temporary folder, and so one installation."""

    def start(self, event, ref, sha, payload, *, inputs=(), env=(), run=None):
        run = run or self.hub.start_run(event, ref.split("/", 2)[2], sha, workflow="gate.yml")
        temp = self.folder / f"run-{run.id}.{run.attempt}"
        clone = self._check_out(temp / "workspace", sha)
        (temp / "event.json").write_text(json.dumps(payload), encoding="utf-8")
        (temp / "summary").touch()
        variables = {"PATH": os.environ["PATH"], "HOME": str(temp), "RUNNER_TEMP": str(self.folder)}
        variables |= self._runner_variables(run, ref, sha, temp) | self.model.env | dict(env)

        context = {"github.token": TOKEN}
        defaults = {name: expanded(spec.get("default", ""), context) for name, spec in HOST["inputs"].items()}
        context |= {f"inputs.{name}": value for name, value in (defaults | dict(inputs)).items()}
        log = ""
        for step in HOST["runs"]["steps"]:
            done, outputs = run_step(step, context, variables, clone.path)
            context |= {f"steps.{step['id']}.outputs.{name}": value for name, value in outputs.items()}
            log += done.stdout
            if done.returncode:
                break
        run.conclusion = "failure" if done.returncode else "success"
        outputs = {name: expanded(spec["value"], context) for name, spec in HOST["outputs"].items()}
        return Step(done.returncode, log, (temp / "summary").read_text(encoding="utf-8"), outputs, clone.path)
