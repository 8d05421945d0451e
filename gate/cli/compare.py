"""`gate compare`."""

import os
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gate.cli import options
from gate.cli.output import say
from gate.core.errors import UsageError

if TYPE_CHECKING:
    from gate.core.run import Run
    from gate.pipeline.job import Job


@click.command()
@click.argument("variants", metavar="VARIANT VARIANT...", nargs=-1)
@options.config
@click.option("--case", "cases", metavar="ID", multiple=True, help="Compare only this case. Can be repeated.")
@click.option("--concurrency", type=click.IntRange(min=1), metavar="N", help="Trials at a time.")
@click.option(
    "--trials", type=click.IntRange(min=1), default=3, show_default=True, metavar="N", help="Trials for each case."
)
@options.out
def compare(
    variants: tuple[str, ...], config: Path, cases: tuple[str, ...], concurrency: int | None, trials: int, out: Path
) -> None:
    """Show variants side by side: safety, quality, latency, cost and operational control.

    A VARIANT is a run.json, a gate.yml, a git ref, or model=NAME. Each is compared with the first.
    """
    from gate.core.run import Run
    from gate.core.stored import write_files
    from gate.pipeline import compare as pipeline
    from gate.pipeline.progress import shown_progress
    from gate.report.scorecard import label, render_scorecard_terminal, scorecard_files
    from gate.text.display import one_line

    if len(variants) < 2:
        raise click.UsageError("Name two variants or more, such as: gate compare main gate.yml")
    sources: list[tuple[str, pipeline.Source]] = []
    for text in variants:
        source = _source(text, config)
        source = source if isinstance(source, Run) else replace(source, trials=trials, concurrency=concurrency)
        sources.append((one_line(text), source))

    def keep(index: int, run: Run) -> None:
        # With the time in its name, it replaces no earlier run, which may be one of these variants.
        name = f"run-{datetime.now(UTC):%Y%m%d-%H%M%S}-{label(index)}.json"
        write_files(out, {name: run.model_dump_json() + "\n"})

    write_files(out, {})  # A folder that cannot be made should fail before the model is paid.
    try:
        with shown_progress() as progress:
            card = pipeline.compare(sources, only=cases, progress=progress, keep=keep)
    except pipeline.Unfinished as stop:
        click.echo(one_line(str(stop), 600), err=True)
        raise SystemExit(3) from None
    write_files(out, scorecard_files(card))
    say(f"{render_scorecard_terminal(card)}\nThe scorecard is in {click.format_filename(out)}.")
    raise SystemExit(card.exit_code)


def _source(text: str, config: Path) -> "Run | Job":
    from gate.core.stored import read_run
    from gate.pipeline.compare import with_model

    if text.startswith("model="):
        if not (model := text.removeprefix("model=").strip()) or not model.isprintable():
            raise UsageError("`model=` needs a model's name after it, such as model=gpt-5-mini.")
        return with_model(_job(config), model)
    path = Path(text)
    # Unlike `Path.is_file`, this is false for a name that is too long to be a file's.
    file = next(filter(os.path.isfile, (path, path / "gate.yml", path / "run.json")), None) if text else None
    if file is None:
        return _job(config, ref=text)
    return _job(file) if file.suffix.lower() in (".yml", ".yaml") or file == config else read_run(file)


def _job(config: Path, ref: str | None = None) -> "Job":
    from gate.cli.checkout import Checkout
    from gate.core.run import Mode
    from gate.pipeline.job import Job

    checkout = Checkout.around(config)
    if ref is None:
        snapshot, commit = checkout.snapshot(), checkout.commit()
    elif checkout.repository and (commit := checkout.repository.resolve(ref)):
        snapshot = checkout.repository.snapshot(commit)
        if checkout.config not in snapshot.paths():
            raise UsageError(f"{ref} has no {checkout.config}. Name a later commit, or another file with --config.")
    else:
        raise UsageError(f"`{ref}` is neither a file nor a git ref here. Give a run.json, gate.yml, ref or model=NAME.")
    return Job(Mode.FULL, snapshot, datetime.now(UTC), env=os.environ, config=checkout.config, commit=commit)
