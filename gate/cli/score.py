"""`gate score`."""

import os
from io import BufferedReader
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gate.core.errors import UsageError

if TYPE_CHECKING:
    from gate.pipeline.line_judge import LineJudge


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option("--config", type=click.Path(exists=True, path_type=Path), help="A gate.yml whose judge to use.")
@click.option("--judge-model", metavar="NAME", help="The judge's model, at OPENAI_BASE_URL.")
def score(file: BufferedReader, config: Path | None, judge_model: str | None) -> None:
    """Judge recorded conversations.

    FILE is JSON Lines of {id, messages, expect, lang}, or - for standard input. Prints a line of findings for each.
    No model is called unless a judge check asks for one.
    Exit codes: 0 no findings, 1 findings, 2 a line could not be read, 3 a line could not be judged.
    """
    from gate.pipeline.score import LineFault, read_lines, score_line
    from gate.text.display import loggable

    judge = click.get_current_context().with_resource(_judge(config, judge_model))
    count, has_findings, faults, unchecked = 0, False, set(), []
    for number, line in read_lines(iter(file.read1, b"")):
        result = score_line(line, judge.finish)
        click.echo(result.as_line())
        if result.fault:
            click.echo(loggable(f"line {number}: {result.error}"), err=True)
            faults.add(result.fault)
        if result.is_unchecked:
            unchecked.append(number)
        count += 1
        has_findings |= bool(result.findings)
    if not count:
        raise UsageError("The input is empty, so nothing was judged. Give one JSON object on each line.")
    if unchecked:
        lines = f"{len(unchecked):,} of {count:,} lines (the first is line {unchecked[0]})"
        click.echo(f"No check applied to {lines}, so they were not judged. Give them an `expect`.", err=True)
    raise SystemExit(1 if has_findings else 2 if LineFault.BAD_INPUT in faults else 3 if faults else 0)


def _judge(config: Path | None, name: str | None) -> "LineJudge":
    from gate.model.settings import Limits, Model
    from gate.pipeline.line_judge import LineJudge

    if config is None:
        return LineJudge(os.environ, Model(name=name) if name and name.strip() else None, Limits())
    if name is not None:
        raise click.UsageError("--config and --judge-model both name the judge. Give one of them.")
    from gate.cli.checkout import Checkout
    from gate.spec.load import load_config

    checkout = Checkout.around(config)
    settings = load_config(checkout.snapshot(), checkout.config)
    return LineJudge(os.environ, settings.judging_model, settings.limits)
