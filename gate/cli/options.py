"""Options that several commands take."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

if TYPE_CHECKING:
    from gate.core.run import Shard

F = TypeVar("F", bound=Callable[..., None])


def _shard(context: click.Context, parameter: click.Parameter, text: str | None) -> "Shard | None":
    from gate.core.run import Shard

    try:
        return None if text is None else Shard.from_text(text)
    except ValueError as error:
        raise click.BadParameter(f"write it as {error}.") from None


def _finite(context: click.Context, parameter: click.Parameter, amount: float | None) -> float | None:
    if amount is not None and not math.isfinite(amount):
        raise click.BadParameter("give an amount in US dollars, such as 2.50.")
    return amount


def _together(*options: Callable[[F], F]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


config = click.option(
    "--config", type=click.Path(path_type=Path), default="gate.yml", show_default=True, help="The configuration file."
)
out = click.option(
    "--out",
    type=click.Path(path_type=Path, file_okay=False),
    default="gate-out",
    show_default=True,
    help="The folder for run.json and the reports.",
)
concurrency = click.option("--concurrency", type=click.IntRange(min=1), metavar="N", help="Trials at a time.")
shard = click.option(
    "--shard", metavar="I/N", callback=_shard, help="Only screen this share of the cases, for `gate merge` to decide."
)


def selection(command: F) -> F:
    """The arguments of `gate.cli.jobs.job_from`, less `shard`."""
    return _together(
        config,
        click.option(
            "--base", metavar="REF", help="Run what the changes since the merge base with REF select, and compare."
        ),
        click.option(
            "--baseline",
            type=click.Path(path_type=Path),
            metavar="FILE",
            help="An earlier run.json of the base, or its folder, which saves running the base again.",
        ),
        click.option("--case", "cases", metavar="ID", multiple=True, help="Run only this case. Can be repeated."),
        concurrency,
        click.option("--trials", type=click.IntRange(min=1), metavar="N", help="First trials for each case."),
        click.option("--budget-calls", type=click.IntRange(min=1), metavar="N", help="Stop after N model calls."),
        click.option(
            "--budget-dollars",
            type=click.FloatRange(min=0, min_open=True),
            callback=_finite,
            metavar="USD",
            help="Stop once the model calls have cost this much.",
        ),
    )(command)
