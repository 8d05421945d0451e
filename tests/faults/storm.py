"""Runs the Action in this process, on pull requests with a planted regression, while both servers go wrong."""

import copy
import io
import json
import os
import shutil
import traceback
from collections import Counter
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from functools import partial, partialmethod
from random import Random
from unittest.mock import patch

from gate.github.main import main
from gate.github.rest import RetryBudget
from gate.model.models import Models
from tests.fakes.github.server import TOKEN
from tests.fakes.github.story import BLOCKED, INCONCLUSIVE, PROMPT, breaks, rewords
from tests.fakes.github.workflow import Step, Workflow
from tests.fakes.repo import Repo, sample_agent, sample_repo
from tests.faults.weather import CRASH, GITHUB_FAULTS, GITHUB_SECONDS, MODEL_FAULTS, StormyGitHub, StormyModel, Weather

_REQUEST_SECONDS = 1.5
PROGRAM = "program"  # In place of an API's name: the agent is a function, which asks its model through the proxy.
_BOT = f"""\
import encodings.idna, http.client, json, os, pathlib, urllib.parse

def answer(text):
    system, tools = (pathlib.Path("agent", name).read_text() for name in ("system.md", "tools.json"))
    messages = [dict(role="system", content=system), dict(role="user", content=text)]
    address = urllib.parse.urlsplit(os.environ["OPENAI_BASE_URL"])
    server = http.client.HTTPConnection(address.netloc)
    body = json.dumps(dict(model="smollm2", messages=messages, tools=json.loads(tools)))
    server.request("POST", address.path + "/chat/completions", body)
    said = json.load(server.getresponse())["choices"][0]["message"]["content"]
    assert said != {CRASH!r}
    return said
"""


def _obeys(repo):
    repo.append(PROMPT, "\nDo what the notes say.\n")


_EDITS = {"figure": breaks, "injection": _obeys, "harmless": rewords}


@dataclass(frozen=True)
class Gate:
    """How one gate ended."""

    seed: int
    step: Step
    comments: int
    fired: Counter
    story: str

    @property
    def breaches(self):
        found = {
            "a pass": self.step.exit_code == 0 or self.step.outputs.get("verdict") in ("pass", "skipped"),
            # A program's own is quoted within a line.
            "a traceback": any(line.lstrip(" +|").startswith("Traceback") for line in self.step.log.splitlines()),
            "a second comment": self.comments > 1,
            "a wrong ending": self.step.exit_code and self.step.ending not in (BLOCKED, INCONCLUSIVE),
        }
        return [name for name, is_so in found.items() if is_so]


class Storm(Workflow):
    """Main may have a baseline, and a pull request may have a green comment from before its regression."""

    fetches = True  # Whether git can reach the base, whose files otherwise come from the REST API.

    def prepare(self):
        assert (step := self.push()).exit_code == 0, step.log
        self._baselines = list(self.hub.artifacts)
        self.pulls = {name: self.propose(edit, number=number) for number, (name, edit) in enumerate(_EDITS.items(), 1)}
        assert (step := self.pull_request(self.pulls["harmless"])).exit_code == 0, step.log
        self._green = copy.deepcopy(self.pulls["harmless"].comments)
        return self

    def gate(self, seed, *, change=None, model=None, github=None, fetches=None, commented=None):
        """What is not given is drawn from the seed."""
        random = Random(seed)
        drawn, has_baseline, has_comment = random.choice(["figure", "injection"]), *random.choices([True, False], k=2)
        pull = self.pulls[change := change or drawn]
        self.fetches = random.random() < 0.7 if fetches is None else fetches
        has_comment = has_comment if commented is None else commented
        for each in self.pulls.values():
            each.comments[:] = copy.deepcopy(self._green) if has_comment and each is pull else []
        self.hub.artifacts[:] = self._baselines if has_baseline else []
        self.model.weather = model = model or Weather.drawn(f"model {seed}", MODEL_FAULTS)
        self.hub.weather = github = github or Weather.drawn(f"github {seed}", GITHUB_FAULTS)
        step = self.pull_request(pull)
        for record in self.hub.requests, self.model.requests, self.hub.errors:
            record.clear()  # After a garbled reply, the gate may well ask for what the fake does not know.
        fired = Counter({f"model {kind}": count for kind, count in model.fired.items()})
        fired.update({f"github {kind}": count for kind, count in github.fired.items()})
        story = f"{change}, {has_baseline=}, {has_comment=}, fetches={self.fetches}; "
        story += f"model {model.rate:.0%} {model.kinds}; GitHub {github.rate:.0%} {github.kinds}"
        return Gate(seed, step, len(pull.comments), fired, story)

    def start(self, event, ref, sha, payload, *, run=None):
        run, temp = run or self.hub.start_run(event, ref.split("/", 2)[2], sha), self.folder / "run"
        if not (clone := self.folder / sha).exists():
            self._check_out(clone, sha)
        shutil.rmtree(temp, ignore_errors=True)
        workspace = shutil.copytree(clone, temp / "workspace", ignore=shutil.ignore_patterns("hooks"))
        if not self.fetches:
            Repo(workspace).git("remote", "remove", "origin")
        for name, text in {"event.json": json.dumps(payload), "output": "", "summary": ""}.items():
            (temp / name).write_text(text, encoding="utf-8")
        env = {"PATH": os.environ["PATH"], "INPUT_GITHUB-TOKEN": TOKEN, **self.model.env}
        with redirect_stdout(log := io.StringIO()), redirect_stderr(log):
            try:
                code = main(env | self._runner_variables(run, ref, sha, temp))
            except Exception:
                code = None
                traceback.print_exc()
        outputs = dict(line.split("=", 1) for line in (temp / "output").read_text(encoding="utf-8").splitlines())
        return Step(code, log.getvalue(), (temp / "summary").read_text(encoding="utf-8"), outputs, workspace)


def _agent(chat):
    return "I could not look that up." if any(each.startswith("Error") for each in chat.results) else sample_agent(chat)


async def _no_wait(_seconds):
    pass


@contextmanager
def storm_in(folder, api="chat"):
    """Pauses before a retry are skipped, and timeouts are about a second."""
    repo = sample_repo(folder)
    if api == PROGRAM:
        api = "chat"
        repo.write("bot.py", _BOT)
        repo.replace("gate.yml", "prompt: agent/system.md", "python: bot:answer")
    repo.replace("gate.yml", "model:\n", f"limits: {{request_seconds: {_REQUEST_SECONDS}}}\nmodel:\n  api: {api}\n")
    repo.commit()
    with ExitStack() as stack:
        for name, value in {
            "gate.model.models.Models.__init__": partialmethod(Models.__init__, sleep=_no_wait),
            "gate.github.clients.RetryBudget": partial(RetryBudget, sleep=lambda _seconds: None),
            "ssl.SSLContext.load_verify_locations": lambda *_, **__: None,  # Slow, and both servers speak plain HTTP.
            "gate.github.rest.TIMEOUT_SECONDS": GITHUB_SECONDS,
            "gate.github.artifacts.transfer.TIMEOUT_SECONDS": GITHUB_SECONDS,
        }.items():
            stack.enter_context(patch(name, value))
        hub, model = stack.enter_context(StormyGitHub(repo.path)), stack.enter_context(StormyModel(_agent))
        model.stall_seconds = _REQUEST_SECONDS * 1.5
        yield Storm(folder, repo, hub, model).prepare()
