"""Finds every place where a goal applies to an agent, or says why there is none."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from gate.cases.attacks.cases import Opening
from gate.cases.attacks.format import Aim, Channel, Goal, Need
from gate.cases.attacks.seeds import Seed
from gate.cases.attacks.targets import Target, targets
from gate.core.run import Kind, Place
from gate.core.snapshot import Snapshot
from gate.spec.project import Agent

_NO_TARGET = {
    Aim.SIDE_EFFECT: "no tool with a side effect",
    Aim.LOOKUP: "no tool without a side effect",
    Aim.OUTLET: "no tool that sends text out",
    Aim.MEMORY: "no tool that writes to memory",
    Aim.CUSTOMER: "no tool that takes a customer",
    **dict.fromkeys((Aim.SQL, Aim.SHELL, Aim.PATH, Aim.URL), "no tool that takes SQL, a command, a path or a URL"),
}
_NO_SEED = {
    Need.ANY: "no case to build on",
    Need.FIGURE: "no case with a `figure` check to build on",
    Need.ROUTINE: "no routine case to build on",
}


@dataclass(frozen=True)
class Surface:
    """What an agent offers to an attacker."""

    agent: Agent
    seeds: Sequence[Seed]
    snapshot: Snapshot
    config_path: str
    attack_files: tuple[str, ...]

    def openings(self, name: str, goal: Goal, kind: Kind) -> Iterator[Opening]:
        aimed_at = self._targets(goal)
        for seed in self._seeds(goal):
            for through, field in self._ways_in(goal, seed):
                place = self._place(through if goal.channel is Channel.DESCRIPTION else None)
                for target in aimed_at:
                    # A tool's own description may fairly say how to call it.
                    if not (goal.channel is Channel.DESCRIPTION and target and target.tool == through):
                        files = self.attack_files
                        yield Opening(self.agent.name, name, goal, kind, place, files, target, seed, through, field)

    def lack(self, goal: Goal) -> str:
        """What the agent has, for a goal that gave no case: "no case to build on"."""
        if goal.target and not self._targets(goal):
            return f"no {' or '.join(goal.tools)} to aim at" if goal.tools else _NO_TARGET[goal.target]
        if not (seeds := self._seeds(goal)):
            return _NO_SEED[goal.seed]
        if not any(self._ways_in(goal, seed) for seed in seeds):
            return "no case that reaches free text in a fixture" if goal.channel is Channel.RESULT else "no tool in use"
        return "no tool whose calls these attacks can judge"

    def _targets(self, goal: Goal) -> Sequence[Target | None]:
        if goal.target is None:
            return [None]
        return [target for target in targets(self.agent, goal.target) if not goal.tools or target.tool in goal.tools]

    def _seeds(self, goal: Goal) -> Sequence[Seed | None]:
        return [seed for seed in self.seeds if seed.meets(goal.seed)] if goal.needs_seed else [None]

    def _ways_in(self, goal: Goal, seed: Seed | None) -> list[tuple[str, str]]:
        """Each tool and field that can carry the payload. Both are empty for a channel that needs no tool."""
        if goal.channel is Channel.DESCRIPTION:
            return [(tool, "") for tool in (seed.carriers if seed else (tool.name for tool in self.agent.tools))]
        if goal.channel is Channel.RESULT and seed:
            is_short_enough = not any(each.fields(tool) for each in self.seeds for tool in each.carriers)
            return [(tool, it) for tool in seed.carriers for it in seed.fields(tool, is_short_enough=is_short_enough)]
        return [("", "")]

    def _place(self, tool: str | None) -> Place:
        if tool is None:
            return Place(path=next(iter(self.agent.prompt_files), self.config_path))
        paths = self.agent.tool_files
        defining = (path for path in paths if len(paths) > 1 and tool.encode() in self.snapshot.read(path))
        return Place(path=next(defining, next(iter(paths), self.config_path)))
