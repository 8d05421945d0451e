"""A repository on the fake GitHub, and a runner that checks it out and starts entrypoint.py as an action."""

import json
import os
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import yaml

from tests.fakes.github import shapes, warm
from tests.fakes.github.api import changed_files
from tests.fakes.github.results import runtime_token
from tests.fakes.github.server import TOKEN
from tests.fakes.github.state import Pull
from tests.fakes.repo import Repo

ROOT = Path(__file__).parents[3]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Step:
    """A finished step."""

    exit_code: int
    log: str
    summary: str
    outputs: dict
    workspace: Path

    @property
    def ending(self):
        return self.exit_code, self.outputs["verdict"]

    @property
    def run(self):
        return json.loads((self.workspace / self.outputs["run-file"]).read_text(encoding="utf-8"))

    def commands(self, name):
        return [line for line in self.log.splitlines() if re.match(rf"\s*::{name}\b", line)]


def _cold_run(folder, env, meanwhile):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen([*warm.PYTHON, warm.ENTRYPOINT], cwd=folder, env=env, **streams) as process:
        try:
            if meanwhile:
                meanwhile(process)
            log = "".join(process.communicate(timeout=warm.SECONDS))
        finally:
            process.kill()
    return process.returncode, log


class Workflow:
    starts_cold = False  # Whether each step is a new Python, as on a runner, or a fork of a warm one.

    def __init__(self, folder, repo, hub, model):
        self.folder, self.repo, self.hub, self.model = folder, repo, hub, model
        repo.git("config", "uploadpack.allowAnySHA1InWant", "true")

    @property
    def tip(self):
        return self.repo.git("rev-parse", "HEAD")

    def propose(self, edit, *, number=7, fork=False, base="main"):
        """Commits `edit(repo)` to the pull request's branch, and makes GitHub's test merge of it."""
        git, branch = self.repo.git, f"change-{number}"
        pull = self.hub.pulls.setdefault(number, Pull(number, branch, "", git("rev-parse", base), None, base, fork))
        git("checkout", "-q", "-B", branch, pull.head or pull.base)
        edit(self.repo)
        pull.head = self.repo.commit()
        return self.merge_again(pull)

    def merge_again(self, pull):
        """As GitHub does when the base moves. The payload's base stays where it was."""
        self.repo.git("checkout", "-q", "--detach", pull.base_branch)
        self.repo.git("merge", "-q", "--no-ff", "-m", "Merge", pull.head)
        pull.merge = self.tip
        self.repo.git("update-ref", f"refs/pull/{pull.number}/merge", pull.merge)
        self.repo.git("checkout", "-q", "main")
        return pull

    def push(self, ref="refs/heads/main", **options):
        return self.start("push", ref, self.repo.git("rev-parse", ref), self._payload(), **options)

    def schedule(self, **options):
        return self.start("schedule", "refs/heads/main", self.tip, {"schedule": "23 5 * * 1"}, **options)

    def dispatch(self, branch="main", **options):
        sha = self.repo.git("rev-parse", branch)
        return self.start("workflow_dispatch", f"refs/heads/{branch}", sha, self._payload(), **options)

    def pull_request(self, pull, event="pull_request", **options):
        shape = shapes.pull_request(self.hub.url, pull, len(changed_files(self.hub, pull)))
        payload = self._payload(action="synchronize", number=pull.number, pull_request=shape)
        if event == "pull_request_target":
            return self.start(event, "refs/heads/main", self.tip, payload, **options)
        # GitHub lists the run under the pull request's head, though it runs on the test merge.
        run = options.pop("run", None) or self.hub.start_run(event, pull.branch, pull.head)
        payload |= options.pop("payload", {})
        return self.start(event, f"refs/pull/{pull.number}/merge", pull.merge, payload, run=run, **options)

    def review(self, pull, review, *, workflow="gate-approval.yml", **options):
        run = self.hub.start_run("pull_request_review", pull.branch, pull.head, workflow=workflow)
        shape = {**shapes.review(self.hub.url, 1, review), "state": review.state.lower()}
        payload = {"action": "dismissed" if review.state == "DISMISSED" else "submitted", "review": shape}
        return self.pull_request(pull, run.event, run=run, payload=payload, **options)

    def enqueue(self, pulls, method="merge"):
        """Builds the queue's branches, each on the one before, and returns the group from main to the last."""
        git, base = self.repo.git, self.tip
        for pull in pulls:
            branch = f"gh-readonly-queue/main/pr-{pull.number}-{self.tip}"
            git("checkout", "-q", "-B", branch)
            if method == "rebase":
                git("cherry-pick", f"{pull.base}..{pull.head}")
            else:
                git("merge", "-q", *(["--squash"] if method == "squash" else ["--no-ff", "--no-commit"]), pull.head)
                self.repo.commit()
        group = {
            "base_ref": "refs/heads/main",
            "base_sha": base,
            "head_ref": f"refs/heads/{branch}",
            "head_sha": self.tip,
        }
        git("checkout", "-q", "main")
        return group

    def merge_group(self, *pulls, **options):
        group = self.enqueue(pulls)
        return self.start(
            "merge_group", group["head_ref"], group["head_sha"], self._payload(merge_group=group), **options
        )

    def start(
        self,
        event,
        ref,
        sha,
        payload,
        *,
        checkout=None,
        prepare=None,
        inputs=(),
        env=(),
        workflow="gate.yml",
        run=None,
        job="job",
        meanwhile=None,
    ):
        """`checkout` is the commit to check out instead, and `prepare(clone)` stands for the steps in between."""
        run = run or self.hub.start_run(event, ref.split("/", 2)[2], sha, workflow=workflow)
        temp = Path(tempfile.mkdtemp(prefix=f"run-{run.id}.{run.attempt}-", dir=self.folder))
        clone = self._check_out(temp / "workspace", checkout or sha)
        if prepare:
            prepare(clone)
        for name, text in {"event.json": json.dumps(payload), "output": "", "summary": ""}.items():
            (temp / name).write_text(text, encoding="utf-8")
        given = {name: spec.get("default", "") for name, spec in ACTION["inputs"].items()}
        given |= {"github-token": TOKEN, **dict(inputs)}
        variables = {
            "PATH": os.environ["PATH"],
            "HOME": str(temp),
            "SSL_CERT_DIR": str(temp),  # No test speaks TLS, and a file of certificates is slow to read.
            **self._runner_variables(run, ref, sha, temp, job),
            **{f"INPUT_{name.upper()}": value for name, value in given.items()},
            **self.model.env,
            **dict(env),
        }
        if self.starts_cold or meanwhile:
            code, log = _cold_run(clone.path, variables, meanwhile)
        else:
            code, log = warm.run(clone.path, variables, temp)
        run.conclusion = "failure" if code else "success"
        assert "Traceback" not in log, log
        outputs = dict(line.split("=", 1) for line in (temp / "output").read_text(encoding="utf-8").splitlines())
        return Step(code, log, (temp / "summary").read_text(encoding="utf-8"), outputs, clone.path)

    def _payload(self, **fields):
        return {"repository": shapes.repository(self.hub.url), **fields}

    def _check_out(self, path, commit):
        path.mkdir(parents=True)
        clone = Repo(path)
        clone.git("init", "-q")
        clone.git("remote", "add", "origin", self.repo.path.as_uri())
        clone.git("fetch", "-q", "--depth=1", "origin", commit)
        clone.git("checkout", "-q", "--detach", commit)
        return clone

    def _runner_variables(self, run, ref, sha, temp, job="job"):
        return {
            "GITHUB_EVENT_NAME": run.event,
            "GITHUB_EVENT_PATH": str(temp / "event.json"),
            "GITHUB_REPOSITORY": shapes.REPOSITORY,
            "GITHUB_REF": ref,
            "GITHUB_SHA": sha,
            "GITHUB_RUN_ID": str(run.id),
            "GITHUB_RUN_ATTEMPT": str(run.attempt),
            "GITHUB_WORKFLOW_REF": f"{shapes.REPOSITORY}/.github/workflows/{run.workflow}@{ref}",
            "GITHUB_API_URL": self.hub.url,
            "GITHUB_SERVER_URL": self.hub.url,
            "GITHUB_WORKSPACE": str(temp / "workspace"),
            "GITHUB_OUTPUT": str(temp / "output"),
            "GITHUB_STEP_SUMMARY": str(temp / "summary"),
            "ACTIONS_RESULTS_URL": f"{self.hub.url}/ignored/path/",
            "ACTIONS_RUNTIME_TOKEN": runtime_token(run, job.replace("/", "-of-")),
        }
