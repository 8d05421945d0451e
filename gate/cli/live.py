"""The commands for after the merge: `gate canary`, `gate drift`, `gate pulse` and `gate promote`."""

import os
from collections.abc import Callable
from contextlib import ExitStack, suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gate.cli import options
from gate.cli.output import say
from gate.cli.record import destination
from gate.live.pulse import CHARTED_WINDOWS

if TYPE_CHECKING:
    from gate.authoring.promote.promotion import Promotion
    from gate.cli.jobs import Checkout
    from gate.live.host import LocalHost, Watched

_STORE_HELP = "The history: a SQLite file, or a PostgreSQL URL."
_USUAL_STORE = "GATE_STORE, or gate-history.db"
_LONGEST_ID = 200
_BAD_LINES_SHOWN = 100
_NO_VALUE = "\0"  # Stands for `--store` on its own. No argument can be this.


def _usual_store() -> str:
    return os.environ.get("GATE_STORE") or "gate-history.db"


_store_option = click.option(
    "--store", metavar="FILE|URL", default=_usual_store, show_default=_USUAL_STORE, help=_STORE_HELP
)


def _window_id(context: click.Context, parameter: click.Parameter, id: str | None) -> str | None:
    if id is not None and not (id.strip() and id.isprintable() and len(id) <= _LONGEST_ID):
        raise click.BadParameter(f"give 1 to {_LONGEST_ID} printable characters, or leave it out for a new window.")
    return id


@click.command()
@options.config
@_store_option
@click.option("--window", "id", metavar="ID", callback=_window_id, help="Name the window. One name counts only once.")
@options.concurrency
@click.option("--trials", type=click.IntRange(min=1), metavar="N", help="Trials for each case.")
@options.out
def canary(config: Path, store: str, id: str | None, concurrency: int | None, trials: int | None, out: Path) -> None:
    """Run the sentinels as one window, and page when they keep failing.

    Pages and recoveries go to GATE_ALERT_WEBHOOK. Exit codes: 0 good, 1 under a threshold, 2 wrong usage or
    configuration, 3 not judged or a page not delivered.
    """
    from gate.cli.jobs import Checkout
    from gate.core.errors import UsageError
    from gate.core.stored import clear_reports
    from gate.live.canary import watch_canary
    from gate.live.host import LocalHost

    host, is_repeat = LocalHost(store, out, os.environ), False
    try:
        checkout = Checkout.around(config)
        is_repeat = bool(id and host.earlier_window(checkout.config, id))
    finally:
        if not is_repeat:  # A repeat writes no reports.
            with suppress(UsageError):  # That must not keep a page from going out. Writing them will say why.
                clear_reports(out)
    job = checkout.job(trials=trials, concurrency=concurrency)
    _end(watch_canary(job, host, id, host.own_files(checkout.root)), host)


@click.command()
@click.argument("paths", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--config", type=click.Path(path_type=Path), help="The configuration file.  [default: gate.yml, if any]")
@_store_option
@click.option("--dry-run", is_flag=True, help="Leave the history alone, and page nobody.")
@click.option("--sample", metavar="SHARE", help="The share of conversations to score.  [default: 10%]")
@click.option("--window", metavar="LENGTH", help="Such as 30m, 6h or 1d.  [default: 1h]")
@click.option("--min-samples", metavar="N", help="With fewer judged, it cannot tell.  [default: 20]")
@click.option("--threshold", metavar="SHARE", help="The lowest good pass rate.  [default: 90%]")
@click.option("--control", metavar="VARIANT", help="In an A/B split, the variant that the others must match.")
@options.out
def drift(paths: tuple[Path, ...], config: Path | None, store: str, dry_run: bool, out: Path, **given: str) -> None:
    """Score a sample of live conversations, and page when they keep failing.

    A FILE is JSON Lines as for `gate score`, an OTLP export, a folder of those, or - for standard input. Pages and
    recoveries go to GATE_ALERT_WEBHOOK. Exit codes: 0 good, 1 the last window is under a threshold or a candidate
    loses, 2 wrong usage or nothing readable, 3 cannot tell or a page not delivered.
    """
    from gate.cli.jobs import Checkout
    from gate.live.drift.files import files_in
    from gate.live.drift.watch import DriftJob, watch_drift
    from gate.live.host import LocalHost

    files = files_in(paths)
    checkout = Checkout.around(config or Path("gate.yml")) if config or Path("gate.yml").exists() else None
    snapshot, name = (checkout.snapshot(), checkout.config) if checkout else (None, "gate.yml")
    chosen = {key: value for key, value in given.items() if value is not None}
    job = DriftJob(files, datetime.now(UTC), os.environ, snapshot, name, _bad_line_printer(), chosen)
    host = LocalHost(None if dry_run else store, out, os.environ)
    _end(watch_drift(job, host), host)


def _bad_line_printer() -> Callable[[str], None]:
    from gate.text.display import loggable

    numbers = count(1)

    def show(problem: str) -> None:
        if (number := next(numbers)) <= _BAD_LINES_SHOWN:
            click.echo(loggable(problem), err=True)
        elif number == _BAD_LINES_SHOWN + 1:
            click.echo("Further bad lines are only counted.", err=True)

    return show


def _end(watched: "Watched", host: "LocalHost") -> None:
    from gate.text.display import loggable

    say(loggable("\n".join([watched.summary, *host.lines()])))
    raise SystemExit(watched.exit_code)


@click.command()
@click.option(
    "--store",
    "stores",
    metavar="FILE|URL",
    multiple=True,
    default=lambda: [_usual_store()],
    show_default=_USUAL_STORE,
    help=f"{_STORE_HELP} Can be repeated.",
)
@click.option(
    "--last",
    type=click.IntRange(min=1),
    metavar="N",
    default=CHARTED_WINDOWS,
    show_default=True,
    help="How many windows each chart shows.",
)
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    default="gate-out",
    show_default=True,
    help="A file ending in .html, or the folder for pulse.html.",
)
def pulse(stores: tuple[str, ...], last: int, out: Path) -> None:
    """Draw the history of the canary and of drift as one page."""
    from gate.core.stored import write_files
    from gate.live.history.store import open_history
    from gate.live.pulse.page import PULSE_FILE, draw_pulse
    from gate.text.display import loggable

    with ExitStack() as held:
        histories = (held.enter_context(open_history(store, create=False)) for store in dict.fromkeys(stores))
        headline, page = draw_pulse(histories, datetime.now(UTC), last)
    file = out if out.suffix.lower() in (".html", ".htm") else out / PULSE_FILE
    write_files(file.parent, {file.name: page})
    say(loggable(f"{headline}. The page is {click.format_filename(file)}."))


@click.command()
@click.argument("files", metavar="[FILE]...", nargs=-1, type=click.Path(exists=True, allow_dash=True, path_type=Path))
@options.config
@click.option(
    "--store",
    metavar="[FILE|URL]",
    is_flag=False,
    flag_value=_NO_VALUE,
    callback=lambda context, parameter, store: _usual_store() if store == _NO_VALUE else store,
    help=f"Promote the failures in this history. With no value: {_USUAL_STORE}.",
)
@click.option("--id", "ids", metavar="ID", multiple=True, help="Only this conversation or case. Can be repeated.")
@click.option("--correction", metavar="TEXT", help="The right answer to the one conversation that --id names.")
@click.option("--expect", metavar="CHECK", multiple=True, help="A check for each case, in YAML. Can be repeated.")
@click.option("--keep", metavar="NAME", multiple=True, help="A field or tool with nothing private. Can be repeated.")
@click.option("--keep-wording", is_flag=True, help="Keep every lower-case word of questions and planted orders.")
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
    keep: tuple[str, ...],
    keep_wording: bool,
    agent: str | None,
    to: Path | None,
    limit: int,
    dry_run: bool,
) -> None:
    """Turn failed traces and badly rated conversations into permanent cases.

    FILE is a run.json, by default the last run's, or conversations as `gate drift` reads them.
    Exit codes: 0 each failure has a case, 2 wrong usage, 3 some could not be promoted.
    """
    from gate.authoring.promote.expectations import read_item
    from gate.authoring.promote.gather import FailureSources, promote_failures
    from gate.authoring.promote.promotion import Options
    from gate.cli.jobs import Checkout
    from gate.live.history.store import open_history
    from gate.text.display import loggable

    if correction is not None and (len(ids) != 1 or not correction.strip()):
        raise click.UsageError("--correction is the right answer to one conversation. Give its text, and one --id.")
    checkout = Checkout.around(config)
    suite = destination(to, checkout) if to else None
    chosen = Options(agent, suite, list(map(read_item, expect)), limit, keep, keep_wording)
    history = open_history(store, create=False) if store else None
    sources = FailureSources(files or (() if store else [Path("gate-out/run.json")]), history, ids, correction)
    result = promote_failures(sources, checkout.snapshot(), checkout.config, os.environ, chosen, asks_judge=True)
    notes = [] if dry_run else _write_cases(result, checkout)
    say(loggable("\n".join([result.summary("Would add" if dry_run else "Added"), *notes])))
    raise SystemExit(3 if result.refused else 0)


def _write_cases(result: "Promotion", checkout: "Checkout") -> list[str]:
    """Returns what the user still has to do."""
    from gate.core.stored import write_files

    for path, content in result.files.items():
        file = (checkout.root / path).resolve()
        write_files(file.parent, {file.name: content})
    ignored = sorted(set(result.files).difference(checkout.snapshot().paths()))
    notes = [f"git ignores {path}, so the gate does not read it. Change .gitignore." for path in ignored]
    return [*notes, "Read them before you commit: they keep users' everyday words."] if result.files else []
