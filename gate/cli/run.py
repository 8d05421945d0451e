"""`gate run`."""

import os
from datetime import UTC, datetime
from pathlib import Path

import click

from gate.cli import options
from gate.cli.output import say


@click.command()
@options.config
@click.option("--base", metavar="REF", help="Run what the changes since the merge base with REF select, and compare.")
@click.option(
    "--baseline",
    type=click.Path(path_type=Path, dir_okay=False),
    help="An earlier run.json of the base, which saves running the base again.",
)
@click.option("--case", "cases", metavar="ID", multiple=True, help="Run only this case. Can be repeated.")
@click.option("--concurrency", type=click.IntRange(min=1), metavar="N", help="Trials at a time.")
@click.option("--trials", type=click.IntRange(min=1), metavar="N", help="First trials for each case.")
@options.out
def run(
    config: Path,
    base: str | None,
    baseline: Path | None,
    cases: tuple[str, ...],
    concurrency: int | None,
    trials: int | None,
    out: Path,
) -> None:
    """Run the suites and give a verdict."""
    from gate.cli.checkout import Checkout
    from gate.pipeline.execute import execute
    from gate.pipeline.job import Baseline, Job
    from gate.pipeline.progress import shown_progress
    from gate.pipeline.store import read_baseline, write_files
    from gate.report.files import report_files
    from gate.report.terminal import render_terminal
    from gate.run import Mode

    if baseline and base is None:
        raise click.UsageError("--baseline needs --base, which says what it is a baseline of.")
    checkout = Checkout.around(config)
    job = Job(
        mode=Mode.FULL if base is None else Mode.PR,
        snapshot=checkout.snapshot(),
        now=datetime.now(UTC),
        env=os.environ,
        config=checkout.config,
        commit=checkout.commit(),
        base=None if base is None else checkout.since(base),
        find_baseline=(lambda: read_baseline(baseline)) if baseline else Baseline,
        only=cases,
        trials=trials,
        concurrency=concurrency,
    )
    write_files(out, {})  # A folder that cannot be made should fail before the model is paid.
    with shown_progress() as progress:
        result = execute(job, progress=progress)
    write_files(out, report_files(result))
    say(f"{render_terminal(result)}\nReports are in {click.format_filename(out)}.")
    raise SystemExit(result.exit_code)
