"""Loads a job's project, and its base's."""

import posixpath
from dataclasses import dataclass, replace

from gate.cases.attacks.generate import with_attacks
from gate.changes.selection import content
from gate.core.errors import ConfigError
from gate.core.snapshot import Snapshot
from gate.pipeline.job import Job
from gate.spec.load import load_project
from gate.spec.project import Project


@dataclass(frozen=True)
class Sides:
    head: Project
    base: Project | None = None
    note: str | None = None  # Why there is no base.
    base_is_broken: bool = False
    is_deleted: bool = False  # The change deletes the configuration, and `head` is the base's.


def load(snapshot: Snapshot, config: str) -> Project:
    """A project with its generated attacks. Raises `ConfigError`."""
    return with_attacks(load_project(snapshot, config), snapshot)


def with_fresh_attacks(project: Project, snapshot: Snapshot) -> Project:
    own = {id: case for id, case in project.cases.items() if not case.attack}
    return with_attacks(replace(project, cases=own), snapshot)


def load_sides(job: Job) -> Sides:
    files = job.base.snapshot if job.base else None
    if job.base is None or files is None:
        return Sides(load(job.snapshot, job.config))
    path = job.config if job.config in files.paths() else _moved_from(job, files)
    if path is None:
        return Sides(load(job.snapshot, job.config), note=f"{job.base.ref} has no {job.config}, so every case is new.")
    try:
        base = load(files, path)
    except ConfigError as error:
        first = error.mistakes[0]
        note = f"{job.base.ref} does not load ({first.path}: {first.message}), so every case is new."
        return Sides(load(job.snapshot, job.config), note=note, base_is_broken=True)
    if job.config not in job.snapshot.paths():
        return Sides(base, base, is_deleted=True)
    return Sides(load(job.snapshot, job.config), base)


def _moved_from(job: Job, base: Snapshot) -> str | None:
    """The configuration that the change took away to make this one, so that a move sheds no policy."""
    now, names = set(job.snapshot.paths()), {"gate.yml", posixpath.basename(job.config)}
    gone = sorted(path for path in base.paths() if path not in now and path.endswith((".yml", ".yaml", ".json")))
    own = content(job.snapshot, job.config)
    candidates = [path for path in gone if content(base, path) == own]
    candidates += [path for path in gone if posixpath.basename(path) in names]
    return candidates[0] if candidates and own else None
