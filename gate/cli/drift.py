"""`gate drift`."""

import os
from contextlib import nullcontext
from datetime import UTC, datetime
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gate.cli import options
from gate.cli.history import Paged, report_address, send_pages, store_option
from gate.cli.output import say
from gate.core.errors import UsageError

if TYPE_CHECKING:
    from gate.live.drift.watch import Watch
    from gate.live.history.store import History

_BAD_LINES_SHOWN = 100


@click.command()
@click.argument("paths", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--config", type=click.Path(path_type=Path), help="The configuration file.  [default: gate.yml, if any]")
@store_option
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
    from gate.core.stored import write_files
    from gate.live.drift.sources import files_in
    from gate.live.history.store import open_history

    job = _job(files_in(paths), config, out, {key: value for key, value in given.items() if value is not None})
    write_files(out, {})
    with nullcontext() if dry_run else open_history(store) as history:
        raise SystemExit(_run(job, history, out))


def _run(job: "Watch", history: "History | None", out: Path) -> int:
    from gate.core.stored import write_files
    from gate.live.drift.result import summary
    from gate.live.drift.watch import watch
    from gate.live.window import WindowSource
    from gate.text.visible import loggable

    result, lines = watch(job, history), []
    try:
        write_files(out, result.files)
        lines += [f"Reports are in {click.format_filename(out)}."] if result.files else []
    except UsageError as error:  # A full disk must not keep a page from going out.
        lines.append(str(error))
    paged = send_pages(history, job.config_path) if history else Paged()
    pager = history.pager(WindowSource.DRIFT, job.config_path) if history else None
    say(loggable("\n".join([summary(result, pager), *paged.lines, *lines])))
    return paged.exit_code(result.exit_code)


def _job(paths: list[Path], path: Path | None, out: Path, given: dict[str, str]) -> "Watch":
    from pydantic import ValidationError

    from gate.cli.checkout import Checkout
    from gate.live.drift.watch import Watch
    from gate.spec.drift import Drift
    from gate.spec.load import load_config
    from gate.spec.validation import explain
    from gate.text.visible import loggable

    checkout = Checkout.around(path or Path("gate.yml")) if path or Path("gate.yml").exists() else None
    snapshot, name = (checkout.snapshot(), checkout.config) if checkout else (None, "gate.yml")
    config = load_config(snapshot, name) if snapshot else None
    try:
        settings = Drift.model_validate((config.drift.model_dump() if config else {}) | given)
    except ValidationError as error:
        problems = explain(error, Drift, ())
        lines = (f"--{str(at[0]).replace('_', '-')}: {each.message}. {each.remedy}" for at, each in problems)
        raise UsageError("\n".join(lines)) from None
    report_url = partial(report_address, config.canary.report_url if config else None, out)
    numbers = count(1)

    def bad_line(problem: str) -> None:
        if (number := next(numbers)) <= _BAD_LINES_SHOWN + 1:
            click.echo(
                loggable(problem) if number <= _BAD_LINES_SHOWN else "Further bad lines are only counted.", err=True
            )

    return Watch(paths, datetime.now(UTC), os.environ, settings, config, name, report_url, bad_line, snapshot)
