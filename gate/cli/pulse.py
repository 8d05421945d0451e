"""`gate pulse`."""

from datetime import UTC, datetime
from pathlib import Path

import click

from gate.cli.history import STORE_HELP, USUAL_STORE, usual_store
from gate.cli.output import say


@click.command()
@click.option(
    "--store",
    "stores",
    metavar="FILE|URL",
    multiple=True,
    default=lambda: [usual_store()],
    show_default=USUAL_STORE,
    help=f"{STORE_HELP} Can be repeated.",
)
@click.option(
    "--last",
    type=click.IntRange(min=1),
    metavar="N",
    default=336,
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
    from gate.live.pulse.page import PULSE_FILE, render_pulse, summary
    from gate.live.pulse.stream import read_streams
    from gate.text.visible import loggable

    streams, now = [], datetime.now(UTC)
    for store in dict.fromkeys(stores):
        with open_history(store, create=False) as history:
            streams += read_streams(history, last)
    file = out if out.suffix.lower() in (".html", ".htm") else out / PULSE_FILE
    write_files(file.parent, {file.name: render_pulse(streams, now)})
    say(loggable(f"{summary(streams, now)[1]}. The page is {click.format_filename(file)}."))
