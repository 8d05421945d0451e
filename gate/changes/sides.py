"""Loads the two sides of a change: the project as it is here, and as it is on the base."""

import posixpath
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property

from gate.cases.sources import load, with_generated
from gate.changes.loosening import new_connections
from gate.changes.renames.following import Renames, follow
from gate.changes.selection import changed_agents, content, select
from gate.core.errors import ConfigError, UsageError
from gate.core.repository.snapshot import (
    Gapped,
    Overlay,
    Snapshot,
    Unreadable,
    lfs_id,
    not_checked_out,
    read_whole,
    unread_submodules,
)
from gate.spec.load import load_config, load_project
from gate.spec.loader.elsewhere import agents_in
from gate.spec.project import Case, Project
from gate.spec.readers.files import Unavailable


class UnreadBase(UsageError):
    """Nothing can be compared with the base, and the change is not to blame."""

    def __init__(self, ref: str, why: str) -> None:
        self.reason, self.why = f"the files of {ref} could not be read", why
        super().__init__(f"The files of {ref} could not be read. {why}")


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
    def renamed_base(self) -> Project | None:
        """With the names that the change gives to its tools, agents, cases and families."""
        return self._followed[0]

    @property
    def renames(self) -> Renames:
        return self._followed[1]

    def with_real_agents(self, renamed: Project) -> Project:
        """The renamed base, with the base's agents as they are, each under its name here."""
        agents = self.base.agents if self.base else {}
        return replace(renamed, agents={self.renames.names.agent(name): agent for name, agent in agents.items()})

    @cached_property
    def _followed(self) -> tuple[Project | None, Renames]:
        if self.base is None or self.base_files is None:
            return None, Renames()
        return follow(self.head, self.base, self.files, self.base_files)

    @property
    def projects(self) -> tuple[Project, ...]:
        return (self.head, self.base) if self.base else (self.head,)


def with_existing_agents(base: Project | None, sides: Sides, cases: Collection[Case]) -> Project | None:
    """The base, with the agents that it has the files of and does not list, under the change's configuration.

    It is only something to run the cases on. Its settings may be the change's, so no policy may be taken from it.
    """
    head = sides.head
    unlisted = {case.agent for case in cases}.difference(base.agents if base else ())
    if not sides.base_files or not (agents := agents_in(sides.base_files, head, sides.files, unlisted)):
        return base
    # A case about a tool that the change adds would fail there, and be excused for failing here.
    fitting = {
        case.id: case
        for case in cases
        if case.agent in agents
        and case.tools.isdisjoint(head.agents[case.agent].team_tools.keys() - agents[case.agent].team_tools.keys())
    }
    base = base or replace(head, agents={}, cases={})
    return replace(base, agents={**agents, **base.agents}, cases={**fitting, **base.cases})


def load_sides(files: Snapshot, config: str, against: Comparison | None = None, *, may_skip: bool = False) -> Sides:
    """Raises `ConfigError` for the head's mistakes, `Unreadable` and `UnreadBase`.

    A base that has mistakes of its own is done without. With `may_skip`, sides that are the same get no generated case.
    """
    sides = _load(files, config, against, may_skip=may_skip)
    return sides if sides.is_deleted else _with_what_programs_need(sides, config)


def _load(files: Snapshot, config: str, against: Comparison | None, *, may_skip: bool = False) -> Sides:
    if against is None or against.snapshot is None:
        head = load(files, config)
        if against and new_connections(head, None):
            raise UnreadBase(against.ref, "No secret is sent to an address that the base is not known to use.")
        return Sides(head, files, against)
    before = against.snapshot
    written = load_project(files, config) if config in files.paths() else None

    def here() -> Project:
        return with_generated(written or load_project(files, config), files)

    try:
        with _reading(against):
            path = config if config in before.paths() else _moved_from(files, config, before)
            base = load_project(before, path) if path else None
            if written and base and may_skip and not against.doubt and _are_the_same(written, base):
                return Sides(written, files, against, base)
            base = base and with_generated(base, before)
    except ConfigError as error:
        first = error.mistakes[0]
        note = f"{against.ref} does not load ({first.path}: {first.message}), so no case is skipped."
        return Sides(here(), files, against, note=note, base_is_broken=True)
    if base is None:
        return Sides(here(), files, against, note=f"{against.ref} has no {config}, so no case is skipped.")
    return Sides(here() if written else base, files, against, base, is_deleted=written is None)


def _are_the_same(head: Project, base: Project) -> bool:
    """Then so are the cases that they would generate. `==` alone would take 1 for true, and 92.5 for 92.50."""
    is_equal = head == base and not head.config.attacks.files
    return is_equal and not changed_agents(head, base) and not any(select(head, base))


@contextmanager
def _reading(base: Comparison) -> Iterator[None]:
    try:
        yield
    except Unreadable as error:
        raise UnreadBase(base.ref, str(error)) from error
    except ConfigError as error:
        if first := next((each for each in error.mistakes if isinstance(each, Unavailable)), None):
            raise UnreadBase(base.ref, f"{first.path}: {first.message}. {first.remedy}") from error
        raise


def _with_what_programs_need(sides: Sides, config: str) -> Sides:
    """A program reads from disk. Where the checkout lacks one of its files, it runs in a copy that has it."""
    files, against = sides.files, sides.against
    here = _lacking(sides.head, sides.base, files)
    if against and against.snapshot and sides.base:
        with _reading(against):
            if there := _lacking(sides.base, sides.head, against.snapshot):
                against = replace(against, snapshot=Overlay(there, against.snapshot))
    if not here and against is sides.against:
        return sides
    return _load(Overlay(here, files) if here else files, config, against)


def _lacking(project: Project, other: Project | None, files: Snapshot) -> dict[str, bytes]:
    """The content of such files. Raises `Unreadable` for one that changed, since no trial would test the change."""
    lacking: dict[str, bytes] = {}
    unread = unread_submodules(files)
    for name, agent in project.agents.items():
        if not isinstance(files, Gapped) or agent.program is None or agent.program.settings.endpoint:
            continue
        theirs = other.agents[name].watched if other and name in other.agents else agent.watched
        for path, version in agent.watched.items():
            is_changed = theirs.get(path) != version
            if is_changed and path in unread:
                raise not_checked_out(path)
            if is_changed or agent.program.settings.watch:
                with suppress(FileNotFoundError, PermissionError, *([] if is_changed else [Unreadable])):
                    if lfs_id(files.read(path)) or files.is_left_out(path):
                        lacking[path] = read_whole(files, path)
    return lacking


def _moved_from(files: Snapshot, config: str, base: Snapshot) -> str | None:
    """The configuration that the change took away to make this one, so that a move sheds no policy."""
    now, names = set(files.paths()), {"gate.yml", posixpath.basename(config)}
    gone = sorted(path for path in base.paths() if path not in now and path.endswith((".yml", ".yaml", ".json")))
    own = content(files, config)
    for path in gone:
        with suppress(FileNotFoundError, PermissionError):
            base.read(path)  # One that cannot be read may be it.
    candidates = [path for path in gone if content(base, path) == own]
    candidates += [path for path in gone if posixpath.basename(path) in names]
    candidates += [path for path in gone if _is_configuration(base, path)]
    return candidates[0] if candidates and own else None


def _is_configuration(files: Snapshot, path: str) -> bool:
    try:
        load_config(files, path)
    except ConfigError:
        return False
    return True
