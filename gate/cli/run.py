"""`gate run`."""

from pathlib import Path
from typing import Any

import click

from gate.cli import options

_IN_OUT = "\0"  # No path can be this.


@click.command()
@options.selection
@options.shard
@click.option(
    "--resume",
    is_flag=False,
    flag_value=_IN_OUT,
    metavar="[RUN]",
    help="Carry on from a run that was stopped. By default, the run.json in --out, if there is one.",
)
@options.out
def run(resume: str | None, out: Path, **selection: Any) -> None:
    """Run the suites and give a verdict."""
    from dataclasses import replace

    from gate.cli.jobs import carry_out, job_from
    from gate.core.stored import read_run, run_file

    job = job_from(**selection)
    if resume == _IN_OUT and not (out / "run.json").exists():
        click.echo(f"There is no run to resume in {click.format_filename(out)}, so this one starts afresh.", err=True)
    elif resume is not None:
        job = replace(job, resumed=read_run(run_file(out if resume == _IN_OUT else Path(resume))))
    carry_out(job, out)
