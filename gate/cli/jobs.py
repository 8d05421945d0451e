"""What `gate run`, `gate plan` and `gate merge` share: from options to a job, and from a job to an exit code."""

import os
from datetime import UTC, datetime
from pathlib import Path
from typing import NoReturn

import click

from gate.cli.checkout import Checkout
from gate.cli.output import say
from gate.core.halt import signals_held
from gate.core.run import Mode, Shard
from gate.core.stored import write_files
from gate.model.settings import Budget
from gate.pipeline.baseline import Baseline
from gate.pipeline.execute import execute
from gate.pipeline.job import Job, Local
from gate.pipeline.progress import shown_progress
from gate.report.files import report_files
from gate.report.terminal import render_terminal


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
    return Job(
        mode=Mode.FULL if base is None else Mode.PR,
        snapshot=checkout.snapshot(),
        now=datetime.now(UTC),
        env=os.environ,
        config=checkout.config,
        commit=checkout.commit(),
        base=None if base is None else checkout.since(base),
        platform=Local(baseline or Baseline()),
        only=cases,
        trials=trials,
        concurrency=concurrency,
        budget=Budget(calls=budget_calls, dollars=budget_dollars),
        shard=shard,
    )


def carry_out(job: Job, out: Path) -> NoReturn:
    write_files(out, {})  # A folder that cannot be made should fail before the model is paid.
    with shown_progress() as progress, signals_held():
        run = execute(job, progress=progress)
        write_files(out, report_files(run))
    say(f"{render_terminal(run)}\nReports are in {click.format_filename(out)}.")
    if run.partial and run.partial.stopped and run.partial.trials and job.shards is None:
        say("To carry on without paying for its trials again, add --resume to the same command.")
    raise SystemExit(run.exit_code)
