"""Options that several commands take."""

from pathlib import Path

import click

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
