"""The rules that `gate coverage` and `gate generate` work on, and the cases that could protect them."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from gate.changes.sides import Sides
from gate.core.errors import UsageError, quoted, suggest
from gate.core.repository.snapshot import Snapshot
from gate.core.rule_results import PlacedRule
from gate.pipeline.discovery import discover, harmless_cases
from gate.pipeline.resources import Resources
from gate.pipeline.rules.rehearsal import open_stage
from gate.rules.places import Places
from gate.rules.rule import Rule, protectors, rules_of
from gate.spec.project import Agent, Case, Project

Part = Literal["prompt", "tools"]


@dataclass(frozen=True)
class RuleScope:
    project: Project  # Its programs have the prompts and tools that they were seen to send.
    files: Snapshot
    names: Collection[str]  # Of agents.
    part: Part | None = None
    notes: tuple[str, ...] = ()
    unseen: tuple[str, ...] = ()  # The programs that could not be tried.

    @cached_property
    def agents(self) -> list[Agent]:
        return [agent for name, agent in self.project.agents.items() if name in self.names and agent.calls_a_model]

    @cached_property
    def rules(self) -> list[Rule]:
        every = (rule for agent in self.agents for rule in rules_of(agent))
        return [rule for rule in every if self.part in (None, "tools" if rule.tool else "prompt")]

    @cached_property
    def claims(self) -> Mapping[Rule, Sequence[Case]]:
        """Among all the rules, or a `protects` for one that is out of scope would go to another that is like it."""
        return protectors(self.project, [rule for agent in self.project.agents.values() for rule in rules_of(agent)])

    def cases(self, attacks: Collection[str] = ()) -> list[Case]:
        """The user's own that can reach one of the rules, and those generated ones."""
        owners = {rule.agent for rule in self.rules}
        reaching = {name for name, agent in self.project.agents.items() if owners & {it.name for it in agent.team}}
        cases = (case for case in self.project.cases.values() if case.agent in reaching)
        return [case for case in cases if not case.attack or case.id in attacks]

    def within_reach(self, case: Case, rules: Iterable[Rule]) -> set[Rule]:
        team = {member.name for member in self.project.agents[case.agent].team}
        return {rule for rule in rules if rule.agent in team}

    def placed(self, rule: Rule) -> PlacedRule:
        place = self._places.of(rule, self.project.agents[rule.agent])
        return PlacedRule(path=place.path, line=place.line, text=rule.text, agent=rule.agent, tool=rule.tool)

    @cached_property
    def _places(self) -> Places:
        return Places(self.files, self.project.path)


def named_agents(project: Project, names: Collection[str]) -> Collection[str]:
    """All of them, for no names. Raises `UsageError`."""
    known = project.config.agents
    for name in names:
        if name not in known:
            raise UsageError(f"{project.path} has no agent {quoted(name)}. {suggest(name, known)}")
    return names or list(known)


def scope_of(resources: Resources, names: Collection[str] = (), part: Part | None = None) -> RuleScope:
    """It tries the programs whose prompts are not yet known. Raises `UsageError`."""
    project, files = resources.sides.head, resources.sides.files
    names = named_agents(project, names)
    agents = {name: agent for name, agent in project.agents.items() if name in names}
    unseen = {name: it for name, it in agents.items() if it.program and it.calls_a_model and not it.prompt}
    notes = [
        f"{name} is deployed elsewhere, so its rules cannot be seen." for name, it in agents.items() if it.is_remote
    ]
    failed: tuple[str, ...] = ()
    if unseen:
        # Discovery passes over a program whose tools are listed, and its prompt is needed all the same.
        unlisted = {name: replace(agent, tool_files=()) for name, agent in unseen.items()}
        tried = Sides(replace(project, agents={**project.agents, **unlisted}), files)
        discovery = discover(tried, unseen, resources)
        project = discovery.sides.head
        seen = {name: replace(project.agents[name], tool_files=agent.tool_files) for name, agent in unseen.items()}
        project = replace(project, agents={**project.agents, **seen})
        key = resources.missing_key(unseen.values())
        why = f"there is no model key: set {key}" if key else resources.halt.reason or "it got no reply from the model"
        failed = tuple(unseen) if key else discovery.failed
        notes += [f"The rules of {name} are unknown, as {why}." for name in failed]
    programs = [it for it in map(project.agents.__getitem__, agents) if it.program and it.calls_a_model]
    if (programs := [it for it in programs if it.name not in failed]) and not resources.halt.reason:
        rehearsed = resources.halt.run(_rehearsed(programs, project, resources))
        project = replace(project, agents={**project.agents, **{it.name: it for it in rehearsed}})
    return RuleScope(project, files, names, part, tuple(notes), failed)


async def _rehearsed(programs: Sequence[Agent], project: Project, resources: Resources) -> list[Agent]:
    async with open_stage(resources, programs) as stage:

        async def one(agent: Agent) -> Agent:
            cases = [case for case in project.cases.values() if case.agent == agent.name and not case.attack]
            return (await stage.rehearse(agent, harmless_cases(agent, cases, project.path)[0])).added_to(agent)

        return await resources.halt.together(map(one, programs))
