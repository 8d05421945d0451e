"""Sees what a program tells its model on each side of a change, since its rules are in its code."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from gate.changes.renames.names import reworded
from gate.changes.sides import Sides
from gate.pipeline.discovery import harmless_cases, with_offered_tools
from gate.pipeline.resources import Resources
from gate.rules.rule import rules_of
from gate.rules.touched import Versions
from gate.spec.project import Agent, Case

if TYPE_CHECKING:
    from gate.agents.runner import Runner
    from gate.pipeline.rules.rehearsal import Stage

_MOST_CASES = 3  # A program may choose its prompt by the question.


@dataclass
class SeenPrograms:
    versions: dict[str, Versions] = field(default_factory=dict)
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

    async def look() -> None:
        from gate.pipeline.rules.rehearsal import open_stage

        async with resources.runner(agents) as runner, open_stage(resources, agents) as stage:
            looker = _Looker(sides, runner, stage, seen)
            await resources.halt.together(looker.compare(*both) for both in pairs.values())

    resources.halt.run(look())
    return seen


@dataclass(frozen=True)
class _Looker:
    sides: Sides
    runner: "Runner"
    stage: "Stage"
    seen: SeenPrograms

    async def compare(self, base: Agent, head: Agent) -> None:
        cases = [case for case in self.sides.head.cases.values() if case.agent == head.name and not case.attack]
        by_family = {case.family: case for case in reversed(harmless_cases(head, cases, self.sides.head.path))}
        elsewhere = ""
        for case in list(by_family.values())[: -_MOST_CASES - 1 : -1]:
            if versions := await self._in_case(base, head, case):
                self.seen.versions[head.name] = self._with_unsent(versions, elsewhere)
                if versions.changes():
                    return
                elsewhere += _told(versions.base, versions.varying)
        if head.name not in self.seen.versions:
            self.seen.notes.append(
                f"The rules of {head.name} were not compared, as one side got no reply from the model."
            )
        elif not self.seen.versions[head.name].base.prompt.strip():
            self.seen.notes.append(f"Program {head.name} sends no prompt, so only its tools' rules were compared.")

    def _with_unsent(self, versions: Versions, elsewhere: str) -> Versions:
        """What either side sends is left out of both, or a text left in the code would hide that it is dropped."""
        from gate.rules.unsent import unsent

        sent = elsewhere + _told(versions.base, versions.varying) + _told(versions.head, versions.varying)
        before = self._renamed(unsent(versions.base, versions.edited_code, sent))
        after = unsent(versions.head, versions.edited_code, sent, before)
        return replace(versions, parts=(*versions.parts, (before, after)))

    async def _in_case(self, base: Agent, head: Agent, case: Case) -> Versions | None:
        """Where the sides differ, each is seen again, in turn. So a clock in the prompt is not taken for an edit."""
        if not (versions := await self._both(base, head, case)) or not versions.changes():
            return versions
        real, staged = self.runner.host.workers, self.stage.runner.host.workers
        with real.importing_anew(base, head), staged.importing_anew(base, head):  # The clock may be read at import.
            again = await self._both(base, head, case) or versions
        varying = _keys(versions.base) ^ _keys(again.base) | _keys(versions.head) ^ _keys(again.head)
        return replace(versions, varying=frozenset(varying))

    async def _both(self, base: Agent, head: Agent, case: Case) -> Versions | None:
        old_case = self.sides.renames.on_base(case)
        here, there = await self._here(head, case), await self._here(base, old_case)
        if not (here and there):
            return None
        new, old = await self.stage.rehearse(head, case), await self.stage.rehearse(base, old_case)
        if len(old.requests) != len(new.requests):  # One side may only have choked on the stand-in's reply.
            old, new = old.before_replies(), new.before_replies()
        here, there, after = new.added_to(here), old.added_to(there), new.prompts()
        parts = [(self._renamed(text), after[key]) for key, text in old.prompts().items() if key in after]
        words = self.sides.renames.names.words
        tools = (tool.model_copy(update=reworded(tool.model_dump(), words)) for tool in there.tools)
        there = replace(there, name=head.name, prompt=self._renamed(there.prompt), tools=tuple(tools))
        return Versions(there, here, parts=tuple(parts) if len(parts) > 1 else ())

    def _renamed(self, text: str) -> str:
        return reworded(text, self.sides.renames.names.words)

    async def _here(self, agent: Agent, case: Case) -> Agent | None:
        if not agent.program:
            return agent
        trace = await self.runner.trial(agent, replace(case, user=None))
        return with_offered_tools(replace(agent, prompt=trace.system), trace) if trace.usage.calls else None


def _told(agent: Agent, varying: Collection[str]) -> str:
    """Without what varies between trials, which can only be compared as the code has it."""
    return "".join(f"{rule.text}\n" for rule in rules_of(agent, with_titles=True) if rule.key not in varying)


def _keys(agent: Agent) -> set[str]:
    return {rule.key for rule in rules_of(agent)}
