"""`gate merge`."""

from pathlib import Path
from typing import Any

import click

from gate.cli import options


@click.command()
@click.argument("shards", nargs=-1, required=True, type=click.Path(path_type=Path))
@options.selection
@options.out
def merge(shards: tuple[Path, ...], out: Path, **selection: Any) -> None:
    """Retest what the shards of a run found, and give its verdict.

    Each of SHARDS is a shard's run.json, or its folder. Use the checkout that they ran on. --base, --case and --trials
    are theirs, unless given.
    """
    from dataclasses import replace

    from gate.cli.jobs import carry_out, job_from
    from gate.errors import UsageError
    from gate.pipeline.store import read_run, run_file
    from gate.report.plain import loggable

    runs = []
    for file in map(run_file, shards):
        if file.resolve() == (out / "run.json").resolve():
            raise UsageError(f"The merge would overwrite the shard {file}. Give it another folder with --out.")
        try:
            runs.append(read_run(file))
        except UsageError as error:  # The merge then finds that shard missing, and says so in its reports.
            click.echo(loggable(str(error)), err=True)
    if first := next((run for run in runs if run.partial and run.partial.shard), None):
        assert first.partial
        theirs = {
            "base": first.base and first.base.ref,
            "cases": first.partial.only,
            "trials": first.partial.first_trials,
        }
        selection |= {name: value for name, value in theirs.items() if not selection[name]}
    carry_out(replace(job_from(**selection), shards=runs), out)
