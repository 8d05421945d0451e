"""Turns a route into a job for the pipeline, and runs it."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property, partial
from pathlib import Path

from gate.changes.sides import Comparison
from gate.core.dossier import Dossier
from gate.core.errors import UsageError
from gate.core.ownership import handing_back
from gate.core.run import Mode, Run, Shard
from gate.core.stored import clear_reports, parse_run, write_files
from gate.github.approvals.approval import Approval
from gate.github.artifacts.baselines import ReleaseArtifacts
from gate.github.artifacts.shards import Shards
from gate.github.checkout import EventCheckout, git_credentials
from gate.github.clients import Clients
from gate.github.event import Event
from gate.github.inputs import Inputs, Workspace
from gate.github.remote_files import HostedRepository
from gate.github.rest import GitHubError
from gate.github.routing import Route, is_base_branch
from gate.github.setup import apart_from_the_gate, set_up
from gate.pipeline.earlier.baseline import Baseline, read_baseline
from gate.pipeline.execute import execute
from gate.pipeline.job import Job
from gate.pipeline.progress import shown_progress
from gate.verdict.release.bar import Reference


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
            run = self._execute(job)
            if not job.weekly:
                return run
            from gate.github.searching import Searching

            return Searching(self.event, self.clients, job, self.workspace.locate(self.inputs.out)).added_to(run)

    @contextmanager
    def job(self, route: Route, now: datetime) -> Iterator[Job]:
        """What `setup` starts lasts for the block."""
        baseline = self.workspace.locate(self.inputs.baseline_file) if self.inputs.baseline_file else None
        clear_reports(self.workspace.locate(self.inputs.out), baseline)
        checkout = self.checkout()
        checkout.require_the_change()
        write_files(self.workspace.locate(self.inputs.out), {})  # Fails before the model is paid, if it is to fail.
        base = checkout.comparison() if route.mode is Mode.PR else None
        env = self.inputs.over(self.env)
        shard = self.inputs.shard if isinstance(self.inputs.shard, Shard) else None
        is_merge = bool(self.inputs.shard) and not shard
        env = apart_from_the_gate(env) if self.inputs.setup else env
        with ExitStack() as cleanup:
            yield Job(
                mode=route.mode,
                snapshot=checkout.files,
                now=now,
                env=env,
                config=self.workspace.config,
                commit=checkout.commit,
                base=base,
                platform=_GitHubPlatform(self, checkout, base, env, cleanup),
                trials=self.inputs.trials,
                concurrency=self.inputs.concurrency,
                weekly=route.weekly,
                from_fork=self.event.from_fork,
                shard=shard,
                shards=Shards(self.clients, self.event, self.workspace.config).collect() if is_merge else None,
            )

    @property
    def store(self) -> str:
        """Empty when the history is carried as an artifact."""
        return self.inputs.store or self.env.get("GATE_STORE", "").strip()

    def located_store(self) -> str:
        from gate.live.history.database import is_url

        return self.store if is_url(self.store) or not self.store else str(self.workspace.locate(self.store))

    def _execute(self, job: Job) -> Run:
        try:
            return _execute(job)
        except GitHubError as error:
            if job.base is None:
                raise
            self.clients.runner.warn(f"The base's files could not be read: {error.advice('contents: read')}")
            return _execute(replace(job, base=replace(job.base, snapshot=None)))

    def checkout(self) -> EventCheckout:
        root = self.workspace.root
        if not root.is_dir() or not any(root.iterdir()):
            raise UsageError("The workspace is empty. Add actions/checkout before this step.")
        credentials = git_credentials(self.event.server_url, self.inputs.github_token)
        repository = HostedRepository(root, credentials, self.clients.rest)
        files, head = repository.work_tree(), repository.resolve("HEAD")
        return EventCheckout(repository, files, head, self.event, self.clients.rest)


@dataclass
class _GitHubPlatform:
    evaluation: Evaluation
    checkout: EventCheckout
    base: Comparison | None
    env: Mapping[str, str] = field(repr=False)
    cleanup: ExitStack
    _is_set_up: bool = False

    def baseline(self) -> Baseline:
        step, base = self.evaluation, self.base
        if step.inputs.baseline_file:
            return _baseline_in(step.workspace.locate(step.inputs.baseline_file), self.checkout, base)
        branch, commit = (base.ref, base.commit) if base else (step.event.branch, self.checkout.commit)
        if branch is None or commit is None:
            return Baseline()
        baseline = step.clients.baselines.find(step.workspace.config, branch, commit)
        if baseline.run and baseline.note:  # The comment gives the note only when there is no run.
            step.clients.runner.warn(baseline.note)
        return baseline

    def previous_release(self) -> Reference:
        step = self.evaluation
        candidates = ReleaseArtifacts(step.clients.baselines, partial(is_base_branch, step.event, step.inputs))
        return candidates.find(step.workspace.config, self.checkout.commit or step.event.sha)

    def approver(self) -> str | None:
        return self._approver

    @cached_property
    def _approver(self) -> str | None:
        step = self.evaluation
        if isinstance(step.inputs.shard, Shard):  # Approval is for the merge to ask about.
            return None
        return Approval(step.workspace.config, self.checkout, step.clients).find_approver()

    def dossier(self) -> Dossier | None:
        return self._dossier

    @cached_property
    def _dossier(self) -> Dossier | None:
        from gate.github.artifacts.dossiers import Dossiers

        step = self.evaluation
        dossiers = Dossiers.of(step.clients, step.event, step.workspace.config) if self.base else None
        return dossiers.find() if dossiers else None

    def set_up(self, secrets: Collection[str]) -> None:
        if self._is_set_up:
            return
        step, self._is_set_up = self.evaluation, True
        mounts = [Path(step.env[name]) for name in ("HOME", "RUNNER_TEMP") if step.env.get(name)]
        self.cleanup.enter_context(handing_back([step.workspace.folder, *mounts]))
        if step.inputs.setup:
            from gate.agents.kinds.environment import child_environment

            env = child_environment(self.env, secrets, {}, {})
            step.clients.runner.log("Running `setup`.")
            self.cleanup.enter_context(set_up(step.inputs.setup, step.workspace.folder, env, step.clients.runner.relay))


def _execute(job: Job) -> Run:
    with shown_progress() as progress:
        return execute(job, progress=progress)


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
