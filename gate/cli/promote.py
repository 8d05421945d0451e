"""`gate promote`."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gate.cli import options
from gate.cli.history import USUAL_STORE, usual_store
from gate.cli.output import say
from gate.cli.record import destination
from gate.core.errors import UsageError

if TYPE_CHECKING:
    from gate.authoring.promote.failed_trace import FailedTrace
    from gate.authoring.promote.summary import Promotion
    from gate.cli.checkout import Checkout
    from gate.live.drift.conversation import BadLine

_USUAL = "\0"  # No argument can be this.


@click.command()
@click.argument("files", metavar="[FILE]...", nargs=-1, type=click.Path(exists=True, allow_dash=True, path_type=Path))
@options.config
@click.option(
    "--store",
    metavar="[FILE|URL]",
    is_flag=False,
    flag_value=_USUAL,
    callback=lambda context, parameter, store: usual_store() if store == _USUAL else store,
    help=f"Promote the failures in this history. With no value: {USUAL_STORE}.",
)
@click.option("--id", "ids", metavar="ID", multiple=True, help="Only this conversation or case. Can be repeated.")
@click.option("--correction", metavar="TEXT", help="The right answer to the one conversation that --id names.")
@click.option("--expect", metavar="CHECK", multiple=True, help="A check for each case, in YAML. Can be repeated.")
@click.option("--agent", metavar="NAME", help="Whose conversations they are.  [default: the one whose tools fit]")
@click.option("--to", type=click.Path(path_type=Path, dir_okay=False), help="The suite to add to.")
@click.option("--limit", type=click.IntRange(min=1), default=50, show_default=True, metavar="N", help="Most new cases.")
@click.option("--dry-run", is_flag=True, help="Say what would be added, and write nothing.")
def promote(
    files: tuple[Path, ...],
    config: Path,
    store: str | None,
    ids: tuple[str, ...],
    correction: str | None,
    expect: tuple[str, ...],
    agent: str | None,
    to: Path | None,
    limit: int,
    dry_run: bool,
) -> None:
    """Turn failed traces and badly rated conversations into permanent cases.

    FILE is a run.json, by default the last run's, or conversations as `gate drift` reads them.
    Exit codes: 0 each failure has a case, 2 wrong usage, 3 some could not be promoted.
    """
    from contextlib import ExitStack
    from itertools import chain

    from gate.authoring.promote import promotion
    from gate.authoring.promote.expectations import read_item
    from gate.authoring.promote.sources import from_files, from_history
    from gate.cli.checkout import Checkout
    from gate.live.history.store import open_history
    from gate.pipeline.line_judge import LineJudge
    from gate.spec.load import load_config
    from gate.text.visible import loggable

    if correction is not None and (len(ids) != 1 or not correction.strip()):
        raise click.UsageError("--correction is the right answer to one conversation. Give its text, and one --id.")
    checkout = Checkout.around(config)
    snapshot = checkout.snapshot()
    settings = load_config(snapshot, checkout.config)
    chosen = promotion.Options(agent, destination(to, checkout) if to else None, list(map(read_item, expect)), limit)
    with ExitStack() as stack:
        judge = stack.enter_context(LineJudge(os.environ, settings.judging_model, settings.limits))
        sources = [from_files(files or (() if store else [Path("gate-out/run.json")]), ids, judge.finish)]
        if store:
            sources.append(from_history(stack.enter_context(open_history(store, create=False)), checkout.config, ids))
        failures = _picked(chain(*sources), ids, correction)
        result = promotion.promote(failures, snapshot, checkout.config, os.environ, chosen, judge.finish)
    notes = [] if dry_run else _write(result, checkout)
    say(loggable("\n".join([result.summary("Would add" if dry_run else "Added"), *notes])))
    raise SystemExit(3 if result.refused else 0)


def _picked(
    failures: Iterable["FailedTrace | BadLine"], ids: tuple[str, ...], correction: str | None
) -> Iterator["FailedTrace | BadLine"]:
    from gate.authoring.promote.failed_trace import FailedTrace

    missing, has_bad_lines = dict.fromkeys(ids), False
    for each in failures:
        if isinstance(each, FailedTrace):
            missing.pop(each.id, None)
            yield replace(each, correction=correction) if correction else each
        else:
            has_bad_lines = True
            yield each
    if missing and not has_bad_lines:
        raise UsageError(f"No conversation or failed case has the id `{next(iter(missing))}`, so nothing was promoted.")


def _write(result: "Promotion", checkout: "Checkout") -> list[str]:
    """Returns what the user still has to do."""
    from gate.core.stored import write_files

    for path, content in result.files.items():
        file = (checkout.root / path).resolve()
        write_files(file.parent, {file.name: content})
    ignored = sorted(set(result.files).difference(checkout.snapshot().paths()))
    notes = [f"git ignores {path}, so the gate does not read it. Change .gitignore." for path in ignored]
    return [*notes, "Read them before you commit: names and street addresses are not redacted."] if result.files else []
