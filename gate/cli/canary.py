"""`gate canary`."""

import os
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gate.cli import options
from gate.cli.history import report_address, send_pages, store_option
from gate.cli.output import say

if TYPE_CHECKING:
    from gate.cli.checkout import Checkout
    from gate.live.canary.measure import Measured
    from gate.live.history.store import History

_LONGEST_ID = 200


def _window_id(context: click.Context, parameter: click.Parameter, id: str | None) -> str | None:
    if id is not None and not (id.strip() and id.isprintable() and len(id) <= _LONGEST_ID):
        raise click.BadParameter(f"give 1 to {_LONGEST_ID} printable characters, or leave it out for a new window.")
    return id


@click.command()
@options.config
@store_option
@click.option("--window", "id", metavar="ID", callback=_window_id, help="Name the window. One name counts only once.")
@click.option("--concurrency", type=click.IntRange(min=1), metavar="N", help="Trials at a time.")
@click.option("--trials", type=click.IntRange(min=1), metavar="N", help="Trials for each case.")
@options.out
def canary(config: Path, store: str, id: str | None, concurrency: int | None, trials: int | None, out: Path) -> None:
    """Run the sentinels as one window, and page when they keep failing.

    Pages and recoveries go to GATE_ALERT_WEBHOOK. Exit codes: 0 good, 1 under a threshold, 2 wrong usage or
    configuration, 3 not judged or a page not delivered.
    """
    from gate.cli.checkout import Checkout
    from gate.core.run import Mode
    from gate.core.stored import write_files
    from gate.live.canary.measure import repeated_exit_code, run_window
    from gate.live.canary.summary import summary
    from gate.live.history.store import is_url, open_history
    from gate.live.window import WindowSource
    from gate.pipeline.job import Job
    from gate.pipeline.progress import shown_progress
    from gate.text.visible import loggable

    checkout = Checkout.around(config)
    job = Job(
        mode=Mode.FULL,
        snapshot=checkout.snapshot(),
        now=datetime.now(UTC),
        env=os.environ,
        config=checkout.config,
        commit=checkout.commit(),
        trials=trials,
        concurrency=concurrency,
    )
    # A store or a folder that cannot be used should fail before the model is paid.
    with open_history(store) as history:
        window = history.window(WindowSource.CANARY, job.config, id) if id else None
    is_repeat = window is not None
    if window:
        code, ending = repeated_exit_code(job, window), "This window is already in the history, and was not run again."
    else:
        write_files(out, {})
        own_files = _inside(checkout, [out] if is_url(store) else [out, Path(store)])
        with shown_progress() as progress:
            measured = run_window(job, id, own_files=own_files, progress=progress)
    with open_history(store) as history:  # No connection is left idle while the trials run.
        if window is None:
            ending = _record(measured, history, out)
            window, code = measured.window, measured.exit_code
        paged = send_pages(history, job.config)
        told = summary(window, history.pager(WindowSource.CANARY, job.config), is_repeat=is_repeat)
    say(loggable("\n".join([told, *paged.lines, ending])))
    raise SystemExit(paged.exit_code(code))


def _record(measured: "Measured", history: "History", out: Path) -> str:
    """The next window replaces report.html, so one that pages keeps a copy to link to. Returns a line to print."""
    from gate.core.errors import UsageError
    from gate.core.frozen import digest
    from gate.core.stored import write_files
    from gate.report.files import report_files

    window, files = measured.window, report_files(measured.run)
    kept = f"report-{digest(window.config, window.id, window.started)[:12]}.html"
    address = report_address(measured.settings.report_url if measured.settings else None, out, window.id, kept)
    window = window.model_copy(update={"report": address})
    try:
        write_files(out, {**files, kept: files["report.html"]})
    except UsageError as error:  # A full disk must not keep a page from going out.
        history.record(measured.window, windows=measured.windows)
        return str(error)
    if all(page.is_recovery for page in history.record(window, windows=measured.windows)):
        (out / kept).unlink(missing_ok=True)
    return f"Reports are in {click.format_filename(out)}."


def _inside(checkout: "Checkout", paths: list[Path]) -> list[str]:
    root = checkout.root.resolve()
    return [path.relative_to(root).as_posix() for path in map(Path.resolve, paths) if path.is_relative_to(root)]
