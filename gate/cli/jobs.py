"""From the user's checkout and options to a job, and from a job to its reports."""

import os
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import click

from gate.changes.sides import Comparison
from gate.cli.output import say
from gate.core.errors import UsageError
from gate.core.halt import signals_held
from gate.core.repository.git import Folder, Repository
from gate.core.repository.snapshot import Snapshot
from gate.core.run import Mode, Run, Shard
from gate.core.stored import write_files
from gate.model.settings import Budget
from gate.pipeline.earlier.baseline import Baseline
from gate.pipeline.execute import execute
from gate.pipeline.job import Job, Local
from gate.pipeline.progress import shown_progress
from gate.report.files import report_files
from gate.report.terminal import render_terminal


@dataclass(frozen=True)
class Checkout:
    root: Path
    config: str
    repository: Repository | None

    @classmethod
    def around(cls, config: Path) -> "Checkout":
        file = config / "gate.yml" if config.is_dir() else config
        if not file.parent.is_dir():
            raise UsageError(f"{config} does not exist. Name the configuration file with --config.")
        file = file.parent.resolve() / file.name
        repository = Repository.holding(file)
        root = repository.root if repository else Path.cwd() if file.is_relative_to(Path.cwd()) else file.parent
        return cls(root, file.relative_to(root).as_posix(), repository)

    def snapshot(self) -> Snapshot:
        return self.repository.work_tree() if self.repository else Folder(self.root)

    def commit(self) -> str | None:
        return self.repository.resolve("HEAD") if self.repository else None

    def job(self, mode: Mode = Mode.FULL, **options: Any) -> Job:
        """A job on the files as they are now."""
        return Job(mode, self.snapshot(), datetime.now(UTC), os.environ, self.config, self.commit(), **options)

    def since(self, ref: str) -> Comparison:
        """The base of the changes made since the branch left `ref`."""
        if self.repository is None:
            raise UsageError(f"--base needs a git repository, and {self.config} is in none. Leave it out to run all.")
        tip = self.repository.resolve(ref)
        if tip is None:
            raise UsageError(f"git does not know `{ref}`. Fetch it, or name another base, such as origin/main.")
        if commit := self.repository.merge_base(tip, "HEAD"):
            return Comparison(ref, commit, self.repository.snapshot(commit))
        doubt = f"This clone's history does not show where the branch left {ref}, so everything ran against its tip."
        return Comparison(ref, tip, self.repository.snapshot(tip), doubt)


def job_from(
    *,
    config: Path,
    base: str | None,
    baseline: Path | None,
    cases: tuple[str, ...],
    concurrency: int | None,
    trials: int | None,
    budget_calls: int | None,
    budget_dollars: float | None,
    shard: Shard | None = None,
) -> Job:
    if baseline and base is None:
        raise click.UsageError("--baseline needs --base, which says what it is a baseline of.")
    checkout = Checkout.around(config)
    return checkout.job(
        Mode.FULL if base is None else Mode.PR,
        base=None if base is None else checkout.since(base),
        platform=Local(baseline or Baseline()),
        only=cases,
        trials=trials,
        concurrency=concurrency,
        budget=Budget(calls=budget_calls, dollars=budget_dollars),
        shard=shard,
    )


def carry_out(job: Job, out: Path) -> Run:
    """Runs it, writes its reports and prints its result. Clear the last run's before making the job, which can fail."""
    write_files(out, {})  # A folder that cannot be made should fail before the model is paid.
    with shown_progress() as progress, signals_held():
        run = execute(job, progress=progress)
        write_files(out, report_files(run))
    shown = render_terminal(run, run_file=str(out / "run.json"))
    say(f"{shown}\nReports are in {click.format_filename(out)}.")
    if (
        run.partial
        and run.partial.stopped
        and run.partial.trials
        and job.shards is None
        and job.mode is not Mode.RELEASE
    ):
        say("To carry on without paying for its trials again, add --resume to the same command.")
    return run
