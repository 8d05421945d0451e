"""entrypoint.py with an agent that is a program, and the `setup` that it needs."""

import os
import subprocess
import sys

import pytest

from tests.fakes.github.server import TOKEN
from tests.fakes.github.story import BLOCKED, MISTAKEN, PASSED, SKIPPED, breaks, edits_readme, rewords
from tests.fakes.model import KEY
from tests.github.program import SETUP, become_a_program


@pytest.fixture
def job(tmp_path):
    """The job's own Python, behind the gate's on the PATH."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "job"], check=True)
    return {"PATH": os.pathsep.join([f"{sys.prefix}/bin", str(tmp_path / "job/bin"), os.environ["PATH"]])}


@pytest.mark.parametrize("kind", ["command: [python, agent.py]", "python: agent:answer"])
def test_what_setup_installs_serves_both_sides_and_stays_out_of_the_gate(github, repo, job, tmp_path, kind):
    become_a_program(repo, kind)
    pull = github.propose(breaks)
    step = github.pull_request(pull, inputs={"setup": f"{SETUP}\necho ran >> {tmp_path}/runs"}, env=job)
    assert (step.ending, step.run["base"]["source"]) == (BLOCKED, "rerun")
    assert "410.08 million" in pull.comments[0].body
    assert (tmp_path / "runs").read_text() == "ran\n"
    assert list((tmp_path / "job").rglob("model_client.py"))


def test_without_its_dependencies_a_program_does_not_pass(github, repo, job):
    become_a_program(repo)
    repo.replace("agent.py", "import json, sys", "import json, sys; sys.tracebacklimit = 0")  # Only ours are bugs.
    repo.commit()
    pull = github.propose(rewords)
    assert github.pull_request(pull, env=job).outputs["verdict"] == "inconclusive"
    assert "model_client" in pull.comments[0].body


def test_setup_runs_only_when_a_program_will(github, repo):
    failing = {"inputs": {"setup": "false"}}
    assert github.pull_request(github.propose(rewords, number=1), **failing).ending == PASSED
    become_a_program(repo)
    assert github.pull_request(github.propose(edits_readme, number=2), **failing).ending == SKIPPED
    fork = github.pull_request(github.propose(rewords, number=3, fork=True), env={"OPENAI_API_KEY": ""}, **failing)
    assert fork.outputs["verdict"] == "inconclusive"
    assert "`setup`" not in fork.log


def test_a_failed_setup_is_told_and_stores_no_baseline(github, repo, model):
    become_a_program(repo)
    pull = github.propose(rewords)
    step = github.pull_request(pull, inputs={"setup": "echo No such package; exit 7"})
    assert step.ending == MISTAKEN
    assert "No such package" in step.log
    assert "exited with code 7" in pull.comments[0].body
    assert github.push(inputs={"setup": "exit 7"}).ending == MISTAKEN
    assert github.hub.artifacts == model.requests == []


def test_setup_gets_no_key_and_cannot_command_the_runner(github, repo):
    repo.replace("gate.yml", "  name: smollm2\n", "  name: smollm2\n  api_key_env: HOUSE_MODEL\n")
    other = "  other: {prompt: agent/system.md, model: {api_key_env: OTHER_MODEL}}\n"
    repo.replace("gate.yml", "agents:\n", f"agents:\n{other}")
    become_a_program(repo)
    github.propose(rewords)
    pull = github.propose(lambda repo: repo.replace("gate.yml", other, ""))
    keys = {"HOUSE_MODEL": "the-programs-key", "OTHER_MODEL": "a-key-of-the-base", "GH_TOKEN": "a-second-token"}
    setup = r"env > seen; printf '  ::add-mask::a\nx\r::stop-commands::b\ny ##[error]c\n'; false"
    env = {**keys, "COPY": f"Bearer {KEY}", "NPM_TOKEN": "for-a-private-registry"}
    step = github.pull_request(pull, inputs={"setup": setup, "openai-api-key": KEY}, env=env)
    seen = (step.workspace / "seen").read_text()
    assert "NPM_TOKEN=for-a-private-registry" in seen
    assert [text for text in (*keys.values(), KEY, TOKEN, "ACTIONS_", "GITHUB_OUTPUT") if text in seen] == []
    assert "stop-commands" in step.log
    assert step.commands("add-mask::a") == step.commands("stop-commands") == []
    assert "##[" not in step.log


@pytest.mark.skipif(os.geteuid() != 0, reason="Only root makes root's files")
def test_no_file_of_roots_is_left_in_the_workspace(github, repo, job):
    become_a_program(repo)
    repo.append("agent.py", "Path('cache').touch()\n")
    repo.commit()

    def belongs_to_the_runner(clone):
        subprocess.run(["chown", "-R", "1001", clone.path], check=True)
        (clone.path.parent / ".gitconfig").write_text("[safe]\ndirectory = *\n")

    step = github.push(inputs={"setup": f"{SETUP}\nmkdir -p build/lib"}, env=job, prepare=belongs_to_the_runner)
    assert step.ending == PASSED
    assert {"lib", "cache"} & {path.name for path in step.workspace.rglob("*")} == {"lib"}
    assert {path.lstat().st_uid for path in step.workspace.rglob("*")} == {1001}
