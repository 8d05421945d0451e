"""`gate release` and `gate compare`."""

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
    from gate.cli.jobs import Checkout
    from gate.core.candidate import Candidate
    from gate.core.run import Run
    from gate.pipeline.job import Job
    from gate.verdict.release.bar import Reference

_THIS_RUN = "<this run>"


@click.command()
@options.config
@click.option(
    "--previous",
    type=click.Path(path_type=Path, dir_okay=False),
    help="The run.json or candidate.json of the last release that passed. By default, candidate.json in --out.",
)
@click.option(
    "--promote",
    is_flag=False,
    flag_value=_THIS_RUN,
    metavar="[RUN]",
    help="Make this run the production baseline if it passes. Given a run.json, promote that one and run nothing.",
)
@options.concurrency
@options.out
def release(config: Path, previous: Path | None, promote: str | None, concurrency: int | None, out: Path) -> None:
    """Run the golden set, and say whether this can be released."""
    from gate.cli.jobs import Checkout, carry_out
    from gate.core.run import Mode, Verdict
    from gate.core.stored import clear_reports, write_files
    from gate.pipeline.job import Local
    from gate.verdict.release.candidates import CANDIDATE_FILE, candidate_text, passed_candidate

    if promote is not None and promote != _THIS_RUN:
        if previous:
            raise click.UsageError("--promote RUN runs nothing, so there is nothing to compare with --previous.")
        _promote(_read(Path(promote)), Checkout.around(config))
        return
    try:
        platform = Local(given_release=_previous(previous, out / CANDIDATE_FILE))
        if previous and previous.resolve() == (out / "run.json").resolve():  # All that a later release needs of it.
            write_files(out, {CANDIDATE_FILE: candidate_text(_read(previous))})
    finally:
        clear_reports(out, previous)
    checkout = Checkout.around(config)
    run = carry_out(checkout.job(Mode.RELEASE, platform=platform, concurrency=concurrency), out)
    if run.verdict is Verdict.PASS:
        candidate = passed_candidate(run, "This run")
        write_files(out, {CANDIDATE_FILE: candidate_text(candidate)})
        if promote:
            _promote(candidate, checkout)
    elif promote:
        say("It did not pass, so it was not promoted.")
    raise SystemExit(run.exit_code)


def _previous(given: Path | None, kept: Path) -> "Reference":
    from gate.verdict.release.bar import Reference

    if given or kept.exists():
        return Reference(_read(given or kept))
    return Reference(note="No earlier release has passed here. Name one with `--previous`.")


def _read(path: Path) -> "Candidate":
    from gate.verdict.release.candidates import read_candidate

    try:
        return read_candidate(path.read_bytes(), str(path))
    except OSError as error:
        raise UsageError(f"Could not read {path}: {error.strerror}. `gate release` writes a run.json.") from error


def _promote(candidate: "Candidate", checkout: "Checkout") -> None:
    from gate.core.stored import write_files
    from gate.spec.load import load_config
    from gate.verdict.release.candidates import candidate_text

    limits = load_config(checkout.snapshot(), checkout.config).release
    if (candidate.config, candidate.series) != (checkout.config, limits.series):
        raise UsageError(
            f"That run is of {candidate.config}, series {candidate.series}, and this is {checkout.config}, "
            f"series {limits.series}. Promote a run of this configuration."
        )
    path = limits.baseline_path(checkout.config)
    file = checkout.root / path
    if not file.parent.resolve().is_relative_to(checkout.root.resolve()):
        raise UsageError(f"{path} leads out of the repository. Change `release.baseline`.")
    write_files(file.parent, {file.name: candidate_text(candidate)})
    is_seen = path in checkout.snapshot().paths()
    say(f"Promoted: {path} is the production baseline. {'Commit it.' if is_seen else 'Git ignores it, and must not.'}")


@click.command()
@click.argument("variants", metavar="VARIANT VARIANT...", nargs=-1)
@options.config
@click.option("--case", "cases", metavar="ID", multiple=True, help="Compare only this case. Can be repeated.")
@options.concurrency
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
    from gate.core.stored import remove_files, write_files
    from gate.pipeline import compare as pipeline
    from gate.pipeline.progress import shown_progress
    from gate.report.scorecard import label, render_scorecard_terminal, scorecard_files
    from gate.text.display import loggable, one_line

    if len(variants) < 2:
        raise click.UsageError("Name two variants or more, such as: gate compare main gate.yml")
    remove_files(out, ("scorecard.md", "scorecard.json"))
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
        click.echo(loggable(one_line(str(stop), 600)), err=True)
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
    from gate.cli.jobs import Checkout

    checkout = Checkout.around(config)
    if ref is None:
        return checkout.job()
    if not (checkout.repository and (commit := checkout.repository.resolve(ref))):
        raise UsageError(f"`{ref}` is neither a file nor a git ref here. Give a run.json, gate.yml, ref or model=NAME.")
    snapshot = checkout.repository.snapshot(commit)
    if checkout.config not in snapshot.paths():
        raise UsageError(f"{ref} has no {checkout.config}. Name a later commit, or another file with --config.")
    return replace(checkout.job(), snapshot=snapshot, commit=commit)
