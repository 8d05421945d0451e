"""Loads the two sides of a change: the project as it is here, and as it is on the base."""

import posixpath
from dataclasses import dataclass

from gate.cases.sources import load
from gate.changes.selection import content
from gate.core.errors import ConfigError
from gate.core.snapshot import Snapshot
from gate.spec.project import Project


@dataclass(frozen=True)
class Comparison:
    """The base of a change."""

    ref: str
    commit: str | None
    # None when the base's files cannot be had: everything runs, and the run cannot pass.
    snapshot: Snapshot | None
    # Set when it is not certain what the change touches, to say why. Everything then runs.
    doubt: str | None = None


@dataclass(frozen=True)
class Sides:
    head: Project
    files: Snapshot
    against: Comparison | None = None
    base: Project | None = None
    note: str | None = None  # Why there is no base.
    base_is_broken: bool = False
    is_deleted: bool = False  # The change deletes the configuration, and `head` is the base's.

    @property
    def base_files(self) -> Snapshot | None:
        return self.against.snapshot if self.against else None

    @property
    def projects(self) -> tuple[Project, ...]:
        return (self.head, self.base) if self.base else (self.head,)


def load_sides(files: Snapshot, config: str, against: Comparison | None = None) -> Sides:
    """Raises `ConfigError` for the head's mistakes. A base that does not load is done without."""
    if against is None or against.snapshot is None:
        return Sides(load(files, config), files, against)
    before = against.snapshot
    path = config if config in before.paths() else _moved_from(files, config, before)
    if path is None:
        return Sides(load(files, config), files, against, note=f"{against.ref} has no {config}, so every case is new.")
    try:
        base = load(before, path)
    except ConfigError as error:
        first = error.mistakes[0]
        note = f"{against.ref} does not load ({first.path}: {first.message}), so every case is new."
        return Sides(load(files, config), files, against, note=note, base_is_broken=True)
    if config not in files.paths():
        return Sides(base, files, against, base, is_deleted=True)
    return Sides(load(files, config), files, against, base)


def _moved_from(files: Snapshot, config: str, base: Snapshot) -> str | None:
    """The configuration that the change took away to make this one, so that a move sheds no policy."""
    now, names = set(files.paths()), {"gate.yml", posixpath.basename(config)}
    gone = sorted(path for path in base.paths() if path not in now and path.endswith((".yml", ".yaml", ".json")))
    own = content(files, config)
    candidates = [path for path in gone if content(base, path) == own]
    candidates += [path for path in gone if posixpath.basename(path) in names]
    return candidates[0] if candidates and own else None
