"""The files that the release wrote."""

import json
import re
from datetime import UTC, datetime

from click.testing import CliRunner

from gate.cli.main import main
from tests.released.surfaces import V1

FILES = V1 / "files"


def version():
    return CliRunner().invoke(main, ["--version"]).output.split()[-1]


def as_of_today(name):
    """The file's text with its times moved to now, since the gate lets go of old trials."""
    now = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
    text = (FILES / name).read_text(encoding="utf-8")
    return re.sub(r'("(?:created|since|measured)": ?)"[^"]+"', rf'\1"{now}"', text)


def baseline():
    """Counts are used only by the version that made them. With today's, they still test all else in the file."""
    return json.dumps(json.loads(as_of_today("baseline.json")) | {"gate_version": version()})
