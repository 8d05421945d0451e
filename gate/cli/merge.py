"""`gate merge`."""

from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from gate.cli import options


@click.command()
@click.argument("shards", nargs=-1, required=True, type=click.Path(path_type=Path))
@options.selection
@options.out
def merge(shards: tuple[Path, ...], out: Path, **selection: Any) -> None:
    """Retest what the shards of a run found, and give its verdict.

    Each of SHARDS is a shard's run.json, its folder, or a folder of those. Use the checkout that they ran on.
    --config, --base, --case and --trials are theirs, unless given.
    """
    from dataclasses import replace

    from gate.cli.checkout import Checkout
    from gate.cli.jobs import carry_out, job_from
    from gate.core.errors import UsageError
    from gate.core.stored import read_run
    from gate.text.display import loggable

    runs = []
    for file in (file for shard in shards for file in _run_files(shard, out)):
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
        if click.get_current_context().get_parameter_source("config") is ParameterSource.DEFAULT:
            config = Checkout.around(selection["config"]).root / first.config
            selection["config"] = config if config.is_file() else selection["config"]
    carry_out(replace(job_from(**selection), shards=runs), out)


def _run_files(path: Path, out: Path) -> list[Path]:
    from gate.core.stored import run_file

    own = run_file(path)
    inner = [] if own.exists() else sorted(path.glob("*/run.json"))
    return [file for file in inner if file.parent.resolve() != out.resolve()] or [own]
