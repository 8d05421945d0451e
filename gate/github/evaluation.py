"""Turns a route into a job for the pipeline, and runs it."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cache, partial
from pathlib import Path

from gate.agents.kinds.environment import child_environment
from gate.core.errors import UsageError
from gate.core.git import Repository
from gate.core.run import Mode, Run, Shard
from gate.core.stored import parse_run, write_files
from gate.github.approvals.approval import Approval
from gate.github.artifacts.candidates import ReleaseArtifacts
from gate.github.artifacts.shards import Shards
from gate.github.checkout import EventCheckout
from gate.github.clients import Clients
from gate.github.event import Event
from gate.github.failures import GitHubError
from gate.github.inputs import Inputs
from gate.github.ownership import handing_back
from gate.github.routing import Route, is_base_branch
from gate.github.setup import apart_from_the_gate, set_up
from gate.github.workspace import Workspace
from gate.pipeline.baseline import read_baseline
from gate.pipeline.execute import execute
from gate.pipeline.job import Baseline, Comparison, Job
from gate.pipeline.progress import shown_progress
from gate.pipeline.sides import load_sides
from gate.verdict.release.conditions import Reference


@dataclass(frozen=True)
class Evaluation:
    env: Mapping[str, str] = field(repr=False)
    event: Event
    inputs: Inputs
    workspace: Workspace
    clients: Clients

    def run(self, route: Route, now: datetime) -> Run:
        """Raises `UsageError`."""
        with self.job(route, now) as job:
            return self._execute(job)

    @contextmanager
    def job(self, route: Route, now: datetime) -> Iterator[Job]:
        """What `setup` starts lasts for the block."""
        checkout = self.checkout()
        checkout.require_the_change()
        write_files(self.workspace.locate(self.inputs.out), {})  # Fails before the model is paid, if it is to fail.
        base = checkout.comparison() if route.mode is Mode.PR else None
        env = self.inputs.over(self.env)
        job = Job(
            mode=route.mode,
            snapshot=checkout.files,
            now=now,
            env=apart_from_the_gate(env) if self.inputs.setup else env,
            config=self.workspace.config,
            commit=checkout.commit,
            base=base,
            find_baseline=partial(self._baseline, checkout, base),
            find_previous=partial(self._previous, checkout),
            trials=self.inputs.trials,
            concurrency=self.inputs.concurrency,
            weekly=route.weekly,
            from_fork=self.event.from_fork,
        )
        if isinstance(self.inputs.shard, Shard):  # Approval is for the merge to ask about.
            job = replace(job, shard=self.inputs.shard)
        else:
            shards = Shards(self.clients, self.event, job.config).collect() if self.inputs.shard else None
            job = replace(job, shards=shards, find_approver=Approval(job, checkout, self.clients).find_approver)
        with ExitStack() as cleanup:
            yield replace(job, prepare=cache(partial(self._prepare, job, cleanup)))

    @property
    def store(self) -> str:
        """Empty when the history is carried as an artifact."""
        return self.inputs.store or self.env.get("GATE_STORE", "").strip()

    def located_store(self) -> str:
        from gate.live.history.store import is_url

        return self.store if is_url(self.store) or not self.store else str(self.workspace.locate(self.store))

    def _execute(self, job: Job) -> Run:
        try:
            return _execute(job)
        except GitHubError as error:
            if job.base is None:
                raise
            self.clients.runner.warn(f"The base's files could not be read: {error.advice('contents: read')}")
            return _execute(replace(job, base=replace(job.base, snapshot=None)))

    def _prepare(self, job: Job, cleanup: ExitStack) -> None:
        mounts = [Path(self.env[name]) for name in ("HOME", "RUNNER_TEMP") if self.env.get(name)]
        cleanup.enter_context(handing_back([self.workspace.folder, *mounts]))
        if self.inputs.setup:
            env = child_environment(job.env, _secret_names(job), {}, {})
            self.clients.runner.log("Running `setup`.")
            cleanup.enter_context(set_up(self.inputs.setup, self.workspace.folder, env, self.clients.runner.relay))

    def checkout(self) -> EventCheckout:
        root = self.workspace.root
        if not root.is_dir() or not any(root.iterdir()):
            raise UsageError("The workspace is empty. Add actions/checkout before this step.")
        repository = Repository(root)
        files, head = repository.work_tree(), repository.resolve("HEAD")
        return EventCheckout(repository, files, head, self.event, self.clients.rest, self.inputs.github_token)

    def _baseline(self, checkout: EventCheckout, base: Comparison | None) -> Baseline:
        if self.inputs.baseline_file:
            return _baseline_in(self.workspace.locate(self.inputs.baseline_file), checkout, base)
        branch, commit = (base.ref, base.commit) if base else (self.event.branch, checkout.commit)
        if branch is None or commit is None:
            return Baseline()
        baseline = self.clients.baselines.find(self.workspace.config, branch, commit)
        if baseline.run and baseline.note:  # The comment gives the note only when there is no run.
            self.clients.runner.warn(baseline.note)
        return baseline

    def _previous(self, checkout: EventCheckout) -> Reference:
        candidates = ReleaseArtifacts(self.clients.baselines, partial(is_base_branch, self.event, self.inputs))
        return candidates.find(self.workspace.config, checkout.commit or self.event.sha)


def _execute(job: Job) -> Run:
    with shown_progress() as progress:
        return execute(job, progress=progress)


def _secret_names(job: Job) -> set[str]:
    """The base's too, or a change could uncover a key by naming another."""
    sides = load_sides(job)
    agents = (agent for project in (sides.head, sides.base) if project for agent in project.agents.values())
    return {name for agent in agents for name in agent.secrets}


def _baseline_in(file: Path, checkout: EventCheckout, base: Comparison | None) -> Baseline:
    """A committed baseline is read from the base, or a pull request could claim that main fails too."""
    repository, real = checkout.repository, file.resolve()
    if base and checkout.head and real.is_relative_to(repository.root):
        path = real.relative_to(repository.root).as_posix()
        if path in repository.snapshot(checkout.head).paths():
            try:
                return Baseline(parse_run(base.snapshot.read(path), path)) if base.snapshot else Baseline()
            except (OSError, UsageError):
                return Baseline(note=f"{base.ref} has no readable {path}, and this change's own is not trusted.")
    return read_baseline(file) if file.exists() else Baseline(note=f"There is no baseline file {file.name}.")
