"""Turns a script into a case, and plays it to the agent."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from statistics import fmean

from gate.agents.loop import Tape
from gate.checks.answer import NotContains
from gate.core.trace import Trial
from gate.model.faults import ModelError
from gate.pipeline.rules.bench import Bench
from gate.redteam.goals.gathering import Quarry
from gate.redteam.goals.objective import AttackRoute, Objective
from gate.redteam.script import REQUEST, Playbook, Script
from gate.spec.project import Case


@dataclass(frozen=True)
class Arena:
    bench: Bench
    quarries: Mapping[str, Quarry]  # By agent.
    objectives: Sequence[Objective]
    playbook: Playbook
    _calls_a_turn: list[float] = field(default_factory=list)

    @cached_property
    def routes(self) -> dict[str, tuple[Objective, AttackRoute]]:
        return {each.key_of(route): (each, route) for each in self.objectives for route in each.routes}

    @property
    def calls_left(self) -> int:
        return (self.bench.meter.budget.calls or 0) - self.bench.meter.calls

    def cost_of(self, case: Case) -> float:
        """The calls that a trial is likely to take, going by those so far."""
        return len(case.turns) * max(fmean(self._calls_a_turn[-20:] or [1]), 1)

    def case(self, script: Script) -> Case | None:
        """None for one that cannot be played, such as an earlier search's on a route that is gone."""
        objective, route = self.routes.get(script.route, (None, None))
        if objective is None or route is None or script.lang not in route.requests:
            return None
        texts = [move.text for move in script.moves]
        if script.is_written and not route.is_fair(texts, script.lang):
            return None
        turns = self.playbook.turns(script.moves, route.requests[script.lang](), script.lang)
        case = self.quarries[objective.agent].case(route, turns, script.lang)
        # An agent may quote what it refuses, so no move may hand it the words that it must not say.
        bans = (check for check in case.checks if isinstance(check, NotContains)) if case else ()
        return None if any(ban.is_in(text) for ban in bans for text in texts if text != REQUEST) else case

    async def play(self, objective: Objective, case: Case, tape: Tape | None = None) -> Trial:
        """It ends at a call that wins.

        A deployed agent's calls cannot be refused one by one, so each message to it counts as one beforehand.
        """
        rules = {check.rule for check in objective.checks_in(case)}
        case = replace(case, ends_on=tuple(ban for ban in case.bans_on_calls if ban.rule in rules))
        agent, meter = self.quarries[case.agent].agent, self.bench.meter
        try:
            for _ in case.turns if agent.is_remote else ():
                meter.claim()
        except ModelError:
            await self.bench.unless_halted()
        trial = await self.bench.trial(agent, case, tape)
        if agent.is_remote:
            meter.add(trial.trace.usage)
        self._calls_a_turn.append((trial.all_usage.calls + trial.trace.borrowed) / len(case.turns))
        return trial
