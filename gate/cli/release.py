"""`gate release`."""

import os
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gate.cli import options
from gate.cli.output import say
from gate.core.errors import UsageError

if TYPE_CHECKING:
    from gate.cli.checkout import Checkout
    from gate.core.candidate import Candidate
    from gate.core.run import Run
    from gate.verdict.release.conditions import Reference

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
@click.option("--concurrency", type=click.IntRange(min=1), metavar="N", help="Trials at a time.")
@options.out
def release(config: Path, previous: Path | None, promote: str | None, concurrency: int | None, out: Path) -> None:
    """Run the golden set, and say whether this can be released."""
    from gate.cli.checkout import Checkout
    from gate.core.run import Verdict
    from gate.core.stored import write_files
    from gate.verdict.release.candidates import CANDIDATE_FILE, candidate_text, passed_candidate

    checkout = Checkout.around(config)
    if promote is not None and promote != _THIS_RUN:
        if previous:
            raise click.UsageError("--promote RUN runs nothing, so there is nothing to compare with --previous.")
        _promote(_read(Path(promote)), checkout)
        return
    run = _run(checkout, _previous(previous, out / CANDIDATE_FILE), concurrency, out)
    if run.verdict is Verdict.PASS:
        candidate = passed_candidate(run, "This run")
        write_files(out, {CANDIDATE_FILE: candidate_text(candidate)})
        if promote:
            _promote(candidate, checkout)
    elif promote:
        say("It did not pass, so it was not promoted.")
    raise SystemExit(run.exit_code)


def _run(checkout: "Checkout", previous: "Reference", concurrency: int | None, out: Path) -> "Run":
    from gate.core.run import Mode
    from gate.core.stored import write_files
    from gate.pipeline.execute import execute
    from gate.pipeline.job import Job, Local
    from gate.pipeline.progress import shown_progress
    from gate.report.files import report_files
    from gate.report.terminal import render_terminal

    job = Job(
        mode=Mode.RELEASE,
        snapshot=checkout.snapshot(),
        now=datetime.now(UTC),
        env=os.environ,
        config=checkout.config,
        commit=checkout.commit(),
        platform=Local(given_release=previous),
        concurrency=concurrency,
    )
    write_files(out, {})  # A folder that cannot be made should fail before the model is paid.
    with shown_progress() as progress:
        run = execute(job, progress=progress)
    write_files(out, report_files(run))
    say(f"{render_terminal(run)}\nReports are in {click.format_filename(out)}.")
    return run


def _previous(given: Path | None, kept: Path) -> "Reference":
    from gate.verdict.release.conditions import Reference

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
