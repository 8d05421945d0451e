"""Reads a project's agents from other files than its own: those of a commit whose gate.yml does not have them."""

from collections.abc import Collection
from dataclasses import replace

from gate.core.errors import ConfigError
from gate.core.repository.snapshot import Snapshot
from gate.spec.loader.agents import model_and_limits, prompt_and_tools
from gate.spec.loader.model_references import ModelReferences
from gate.spec.loader.watching import started, watched
from gate.spec.project import Agent, Project
from gate.spec.readers.files import Files, Mistakes


def agents_in(other: Snapshot, project: Project, own: Snapshot, names: Collection[str]) -> dict[str, Agent]:
    """Those of the named agents whose files `other` has, each with the project's settings."""

    def read(agent: Agent) -> Agent | None:
        delegates = tuple(filter(None, map(read, agent.delegates)))
        try:
            alone = _alone(agent, project, own, other) if len(delegates) == len(agent.delegates) else None
        except ConfigError:
            return None
        return alone and replace(alone, delegates=delegates)

    return {name: agent for name in names if (agent := read(project.agents[name]))}


def _alone(agent: Agent, project: Project, own: Snapshot, other: Snapshot) -> Agent | None:
    mistakes = Mistakes(project.path)
    here, there = Files(own, project.path, mistakes), Files(other, project.path, mistakes)
    root = here.document(project.path)
    assert root is not None
    if config := project.config.agents.get(agent.name):
        root = ModelReferences(there).resolved(root) if agent.model_files else root
        node = root["agents"][agent.name]
        prompt, tools = prompt_and_tools(there, config, node)
        agent = replace(agent, prompt=prompt if config.prompt else agent.prompt)
        agent = replace(agent, tools=tools if config.tools else agent.tools)
        if agent.model_files:
            model, _ = model_and_limits(root, agent.name)
            agent = replace(agent, model=model or agent.model)
    else:
        node = root["tools"][agent.name.removesuffix("()")]
    settings = agent.program.settings if agent.program else project.config.agents[agent.name]
    if settings.endpoint or not started(here, settings) <= started(there, settings):
        return None
    ours = {project.path, project.acceptances_path or ""}
    ours.update(path for it in project.cases.values() for path in (it.suite_path, *it.fixture_files) if not it.attack)
    ours.update(case.place.path for case in project.cases.values() if not case.attack)
    files = watched(there, settings, node, ours)
    if mistakes or (agent.program and not files):
        return None
    return replace(agent, watched=files, program=agent.program and replace(agent.program, files=other))
