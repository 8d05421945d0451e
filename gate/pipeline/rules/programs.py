"""Sees what a program tells its model on each side of a change, since its rules are in its code."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from gate.changes.renames.names import reworded
from gate.changes.sides import Sides
from gate.core.usage import Usage
from gate.pipeline.discovery import harmless_cases, with_offered_tools
from gate.pipeline.resources import Resources
from gate.rules.rule import rules_of
from gate.rules.touched import Versions
from gate.spec.project import Agent, Case

if TYPE_CHECKING:
    from gate.agents.runner import Runner

_MOST_CASES = 3  # A prompt behind a handoff is sent only in a case that goes there.


@dataclass
class SeenPrograms:
    versions: dict[str, Versions] = field(default_factory=dict)
    usage: Usage = field(default_factory=Usage)
    notes: list[str] = field(default_factory=list)


def see_programs(sides: Sides, names: Collection[str], resources: Resources) -> SeenPrograms:
    """For those of the named agents that are a program on either side."""
    seen = SeenPrograms()
    base = sides.renamed_base and sides.with_real_agents(sides.renamed_base)
    pairs = {name: (base.agents[name], sides.head.agents[name]) for name in names} if base else {}
    pairs = {
        name: both
        for name, both in pairs.items()
        if any(it.program for it in both) and all(it.calls_a_model for it in both)
    }
    agents = [agent for both in pairs.values() for agent in both]
    if not pairs or resources.missing_key(agents) or resources.halt.reason:
        return seen
    looker = _Looker(sides, resources.runner(agents), seen)

    async def look() -> None:
        async with looker.runner:
            await resources.halt.together(looker.compare(*both) for both in pairs.values())

    resources.halt.run(look())
    return seen


@dataclass(frozen=True)
class _Looker:
    sides: Sides
    runner: "Runner"
    seen: SeenPrograms

    async def compare(self, base: Agent, head: Agent) -> None:
        cases = [case for case in self.sides.head.cases.values() if case.agent == head.name and not case.attack]
        by_family = {case.family: case for case in reversed(harmless_cases(head, cases, self.sides.head.path))}
        for case in list(by_family.values())[: -_MOST_CASES - 1 : -1]:
            if versions := await self._in_case(base, head, case):
                self.seen.versions[head.name] = versions
                if versions.changes():
                    return
        if head.name not in self.seen.versions:
            self.seen.notes.append(f"The rules of {head.name} were not compared, as one side never reached the model.")
        elif not self.seen.versions[head.name].base.prompt.strip():
            self.seen.notes.append(
                f"Program {head.name} sends no system prompt, so only its tools' rules were compared."
            )

    async def _in_case(self, base: Agent, head: Agent, case: Case) -> Versions | None:
        """Where the sides differ, each is seen again, in turn. So a clock in the prompt is not taken for an edit."""
        here, there = await self._here(head, case), await self._on_base(base, head.name, case)
        if not (here and there):
            return None
        if not (versions := Versions(there, here)).changes():
            return versions
        again = await self._here(head, case) or here, await self._on_base(base, head.name, case) or there
        varying = (_keys(one) ^ _keys(other) for one, other in zip((here, there), again, strict=True))
        return replace(versions, varying=frozenset().union(*varying))

    async def _here(self, agent: Agent, case: Case) -> Agent | None:
        if not agent.program:
            return agent
        trace = await self.runner.trial(agent, case)
        self.seen.usage += trace.usage
        return with_offered_tools(replace(agent, prompt=trace.system), trace) if trace.usage.calls else None

    async def _on_base(self, agent: Agent, name: str, case: Case) -> Agent | None:
        if (found := await self._here(agent, self.sides.renames.on_base(case))) is None:
            return None
        names = self.sides.renames.names
        tools = (tool.model_copy(update=reworded(tool.model_dump(), names.words)) for tool in found.tools)
        return replace(found, name=name, prompt=reworded(found.prompt, names.words), tools=tuple(tools))


def _keys(agent: Agent) -> set[str]:
    return {rule.key for rule in rules_of(agent)}
