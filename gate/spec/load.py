"""Loads a project from a snapshot, and finds all its mistakes in one go."""

import posixpath

from gate.errors import ConfigError
from gate.run import Acceptance
from gate.snapshot import Snapshot
from gate.spec.acceptances import read_acceptances
from gate.spec.agents import load_agent, settings
from gate.spec.config import Config
from gate.spec.document import Document
from gate.spec.files import DATA_SUFFIXES, Files
from gate.spec.problem import quoted
from gate.spec.project import Project
from gate.spec.spot import Spot
from gate.spec.suites import Suites


def load_config(snapshot: Snapshot, path: str) -> Config:
    """Reads gate.yml alone, at `path` from the repository's root. Raises `ConfigError`."""
    files, root = _open(snapshot, path)
    config = root.parse(Config)
    for name in config.agents if config else ():
        settings(root, name)
    if config is None or files.mistakes:
        raise _error(files)
    return config


def load_project(snapshot: Snapshot, path: str) -> Project:
    """Reads gate.yml and all that it names. Raises `ConfigError` with every mistake."""
    files, root = _open(snapshot, path)
    # The parts are read from the document, not from `config`, so that a mistake in one hides none in another.
    config = root.parse(Config)
    loaded = {name: load_agent(files, root, name) for name in root["agents"].names()}
    acceptances_path, acceptances = _acceptances(files, root["accepted_risks"])
    suites = Suites(files, {name: each.tool_names for name, each in loaded.items()})
    for suite_path, at in _suite_paths(files, root["suites"], {files.config_path, acceptances_path}).items():
        if suite := files.document(suite_path, at):
            suites.add(suite)
    if config is None or files.mistakes:
        raise _error(files)
    agents = {name: each.agent for name, each in loaded.items() if each.agent}
    return Project(files.config_path, config, agents, suites.cases, acceptances, acceptances_path)


def _open(snapshot: Snapshot, path: str) -> tuple[Files, Spot]:
    files = Files(snapshot, posixpath.normpath(path))
    top = Spot(files.config_path, Document(), files.mistakes, None)
    located = files.locate(posixpath.basename(files.config_path), top)
    if located is None or (root := files.document(located, top)) is None:
        raise _error(files)
    return files, root


def _error(files: Files) -> ConfigError:
    return ConfigError(sorted(files.mistakes, key=lambda it: (it.path != files.config_path, it.path, it.line)))


def _suite_paths(files: Files, globs: Spot, others: set[str | None]) -> dict[str, Spot]:
    """Each suite's path, with the first glob that matches it."""
    paths: dict[str, Spot] = {}
    for at in globs.each():
        if not isinstance(at.value, str | int) or (matches := files.glob(str(at.value), at)) is None:
            continue
        suites = [path for path in matches if path.lower().endswith(DATA_SUFFIXES) and path not in others]
        if not suites:
            remedy = "Correct or remove it. Globs are relative to the folder of gate.yml."
            at.report(f"{quoted(at.value)} matches no .yml, .yaml or .json suite", remedy)
        for path in suites:
            paths.setdefault(path, at)
    return paths


def _acceptances(files: Files, at: Spot) -> tuple[str | None, tuple[Acceptance, ...]]:
    path = files.locate(str(at.value), at) if isinstance(at.value, str | int) else None
    root = files.document(path, at) if path and files.exists(path) else None
    return path, read_acceptances(root) if root else ()
