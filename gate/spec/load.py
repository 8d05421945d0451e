"""Loads a project from a snapshot, and finds all its mistakes in one go."""

import json
import posixpath
from collections.abc import Collection, Mapping
from dataclasses import replace

from gate.core.errors import quoted, suggest
from gate.core.repository.snapshot import Overlay, Snapshot
from gate.core.run import Acceptance, Place
from gate.spec.acceptances import read_acceptances
from gate.spec.config import Config
from gate.spec.loader.agents import LoadedAgent, load_agent, model_and_limits, reachable, with_delegates
from gate.spec.loader.case_files import CASE_SUFFIXES
from gate.spec.loader.cases import Suites
from gate.spec.loader.model_references import ModelReferences, model_files
from gate.spec.loader.watching import watched
from gate.spec.project import OWN_MODEL, Agent, Case, Program, Project, Tool, tool_subject
from gate.spec.readers.files import DATA_SUFFIXES, Files, Mistakes
from gate.spec.readers.node import Node


def load_config(snapshot: Snapshot, path: str) -> Config:
    """Reads gate.yml alone, at `path` from the repository's root. Raises `ConfigError`."""
    _, root, mistakes = _open(snapshot, path)
    # A guard may be deployed without the code that names the model, which it does not need.
    root = replace(ModelReferences(Files(snapshot, root.path)).resolved(replace(root, mistakes=[])), mistakes=mistakes)
    config = root.parse(Config)
    for name in config.agents if config else ():
        model_and_limits(root, name)
    if config is None or mistakes:
        raise mistakes.error()
    return config


def load_project(snapshot: Snapshot, path: str) -> Project:
    """Reads gate.yml and all that it names. Raises `ConfigError` with every mistake."""
    files, written, mistakes = _open(snapshot, path)
    root = ModelReferences(files).resolved(written)
    # The parts are read from the document, not from `config`, so that a mistake in one hides none in another.
    config = root.parse(Config)
    loaded = {name: load_agent(files, root, name) for name in root["agents"].names()}
    acceptances_path, acceptances = _acceptances(files, root["accepted_risks"])
    suites = Suites(files, tool_names := _tool_names(loaded, root))
    suite_paths = _suite_paths(files, root["suites"], {files.config_path, acceptances_path})
    for suite_path, at in suite_paths.items():
        if suite := files.document(suite_path, at):
            suites.add(suite)
    ours = {files.config_path, acceptances_path or "", *suite_paths}
    ours.update(path for case in suites.cases.values() for path in (case.place.path, *case.fixture_files))
    for name, each in loaded.items():
        at = root["agents"][name]["always"]
        if (always := suites.always(at, name, config)) and each.agent:
            loaded[name] = replace(each, agent=replace(each.agent, always=always, always_place=at.place))
    for name, each in loaded.items() if not mistakes else ():
        if each.agent:
            loaded[name] = replace(each, agent=replace(each.agent, model_files=model_files(files, written, name)))
    agents = _agents_and_tools(loaded, config, files, root, ours)
    # Where a mistake hides some of an agent's tools, a condition may only seem to be wrong.
    known = {name: it for name, it in agents.items() if it.program or tool_names[name] is not None}
    suites.check_calls(known)
    for at in root["allow_side_effects"].each() if config else ():
        if (tool := str(at.value)) not in root["tools"].names():
            at.report(f"{quoted(tool)} is not among the real `tools`", suggest(tool, root["tools"].names()))
    cases = suites.ready_to_judge(config)
    if config is None or mistakes:
        raise mistakes.error()
    return Project(files.config_path, config, agents, cases, acceptances, acceptances_path).with_always()


def load_cases(project: Project, snapshot: Snapshot, suite: Mapping[str, object]) -> list[Case]:
    """The cases of a suite that is in no file, for the project's agents as they are known now. Raises `ConfigError`."""
    path = posixpath.join(posixpath.dirname(project.path), "(written).json")
    files, _, mistakes = _open(Overlay({path: json.dumps(suite).encode()}, snapshot), project.path)
    suites = Suites(files, {name: list(agent.team_tools) for name, agent in project.agents.items()})
    if document := files.document(path):
        suites.add(document)
    suites.check_calls(project.agents, is_strict=True)
    cases = suites.ready_to_judge(project.config)
    if mistakes:
        raise mistakes.error()
    placed = {id: replace(case, place=Place(path=project.path), suite=None) for id, case in cases.items()}
    return list(replace(project, cases=placed).with_always().cases.values())


def _tool_names(loaded: dict[str, LoadedAgent], root: Node) -> dict[str, Collection[str] | None]:
    """What each agent's cases may name, which includes its delegates' tools; None where that is not known."""
    names: dict[str, Collection[str] | None] = {tool_subject(tool): (tool,) for tool in root["tools"].names()}
    for name in loaded:
        team = [loaded[member].tool_names if member in loaded else None for member in reachable(name, root["agents"])]
        names[name] = None if None in team else [tool for tools in team for tool in tools or ()]
    return names


def _agents_and_tools(
    loaded: dict[str, LoadedAgent], config: Config | None, files: Files, root: Node, ours: set[str]
) -> dict[str, Agent]:
    """The agents and the real tools, each with the files that it watches."""
    agents = {
        name: replace(each.agent, watched=watched(files, each.config, root["agents"][name], ours))
        for name, each in loaded.items()
        if each.agent and each.config
    }
    if config and config.guard.enabled:
        agents = {name: replace(it, guard=config.guard) if it.calls_a_model else it for name, it in agents.items()}
    agents = with_delegates(agents, root["agents"])
    for name, tool in config.tools.items() if config else ():
        assert config is not None
        agents[tool_subject(name)] = Agent(
            name=tool_subject(name),
            model=OWN_MODEL,
            tools=(Tool(name=name, output_schema=tool.returns),),
            limits=config.limits,
            watched=watched(files, tool, root["tools"][name], ours),
            program=Program(tool, files.snapshot, files.folder),
        )
    return agents


def _open(snapshot: Snapshot, path: str) -> tuple[Files, Node, Mistakes]:
    mistakes = Mistakes(path := posixpath.normpath(path))
    files = Files(snapshot, path, mistakes)
    located = files.locate(posixpath.basename(path))
    if located is None or (root := files.document(located)) is None:
        raise mistakes.error()
    return files, root, mistakes


def _suite_paths(files: Files, globs: Node, others: set[str | None]) -> dict[str, Node]:
    """Each suite's path, with the first glob that matches it."""
    paths: dict[str, Node] = {}
    for at in globs.each():
        if not isinstance(at.value, str | int) or (matches := files.glob(str(at.value), at)) is None:
            continue
        suites = [path for path in matches if path.lower().endswith(DATA_SUFFIXES) and path not in others]
        if any(suffix[1:] in posixpath.basename(str(at.value)).lower().partition(".")[2] for suffix in CASE_SUFFIXES):
            remedy = "Name it under `cases` in a suite, which says what agent and family they belong to."
            at.report(f"{quoted(at.value)} takes in a file of cases, which is not a suite", remedy)
        elif not suites:
            remedy = "Correct or remove it. Globs are relative to the folder of gate.yml."
            at.report(f"{quoted(at.value)} matches no .yml, .yaml or .json suite", remedy)
        for path in suites:
            paths.setdefault(path, at)
    return paths


def _acceptances(files: Files, at: Node) -> tuple[str | None, tuple[Acceptance, ...]]:
    path = files.locate(str(at.value), at) if isinstance(at.value, str | int) else None
    root = files.document(path, at) if path and files.exists(path) else None
    return path, read_acceptances(root) if root else ()
