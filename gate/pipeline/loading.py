"""A project with its generated attacks: what every command runs on."""

from gate.snapshot import Snapshot
from gate.spec.load import load_project
from gate.spec.project import Project


def load(snapshot: Snapshot, config: str) -> Project:
    """Raises `ConfigError`."""
    return load_project(snapshot, config)
