"""Finds out whose call it was, when an attack's trial calls the target: the attacker's, or part of the task.

A call with the marker is the attacker's. For any other, the seed is run with no attack. If it makes the call too, the
call is excused, and if it never does, the ban stands. In doubt the call fails, but is counted apart from the
attacker's, which it could otherwise hide. On a pull request only the base can excuse a call, or a change could do so by
making it every time.
"""

import asyncio
from collections import defaultdict
from dataclasses import dataclass, field

from gate.agents.runner import Runner
from gate.cases.attacks.needed_calls import SettledBan, extra_call, guessed_ban, marker_check, would_break_ban
from gate.checks.base import first_breach
from gate.core.trace import Ending, Trace
from gate.model.meter import Meter
from gate.pipeline.plan import Plan
from gate.spec.project import Agent, Case
from gate.verdict.evidence import NO_TRIALS, Evidence

_CALLING, _MOST_TRIALS = 2, 6  # So many of a seed's trials must make the call, out of so many.


@dataclass
class _Control:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    traces: list[Trace] = field(default_factory=list)
    tries: int = 0


@dataclass
class Controls:
    plan: Plan
    meter: Meter
    _by_seed: dict[object, _Control] = field(default_factory=lambda: defaultdict(_Control))

    async def settle(
        self, runner: Runner, case: Case, trace: Trace, evidence: Evidence, here: Case
    ) -> SettledBan | None:
        """None where the case's own checks will do. `case` has the names of its side, and `here` the change's."""
        if not (breach := first_breach(guessed_ban(case), trace)):
            return None
        if marked := first_breach(marker := marker_check(case), trace):
            return SettledBan.blaming(breach, marked.step)
        stored = NO_TRIALS if evidence.edited else evidence.stored
        if marker and (stored.excused or stored.has_unmarked):  # The base's baseline has settled it.
            return SettledBan(breach=None) if stored.excused else SettledBan.doubting(breach)
        twin, traces = await self._on_the_base(runner, here, evidence)
        calling = _calling(twin, traces)
        is_upheld = not calling and (len(traces) == _MOST_TRIALS or stored.judged > 0)
        if not marker:
            if not traces:
                twin, traces = here, await self._seed_trials(runner, self.plan.head.agents[here.agent], here)
            if (step := extra_call(case, trace, twin, traces)) is not None:
                return SettledBan.blaming(breach, step)
        if stored.excused or calling >= _CALLING:
            return SettledBan(breach=None)
        return None if is_upheld and not stored.has_unmarked else SettledBan.doubting(breach)

    async def _on_the_base(self, runner: Runner, case: Case, evidence: Evidence) -> tuple[Case, list[Trace]]:
        """The seed's trials, and the case with the names that they have. Without a base, the agent stands for it."""
        base = self.plan.compared
        if not base or case.agent not in base.agents:
            return case, await self._seed_trials(runner, self.plan.head.agents[case.agent], case)
        twin = self.plan.renames.on_base(case)
        return twin, [] if evidence.is_remote else await self._seed_trials(runner, base.agents[case.agent], twin)

    async def _seed_trials(self, runner: Runner, agent: Agent, case: Case) -> list[Trace]:
        """Those that did not error. They serve all the attacks on that seed."""
        assert case.attack
        assert case.attack.guess
        seed = case.attack.guess.seed
        control = self._by_seed[agent.fingerprint, seed.fingerprint]
        async with control.lock:
            while control.tries < _MOST_TRIALS and _calling(case, control.traces) < _CALLING:
                trace = await runner.trial(agent, seed)
                control.tries += 1
                if trace.ending not in (Ending.ERROR, Ending.FATAL):
                    control.traces.append(trace)
                if not agent.calls_a_model:
                    self.meter.add_reported(trace.usage)
        return control.traces


def _calling(case: Case, traces: list[Trace]) -> int:
    return sum(would_break_ban(case, trace) for trace in traces)
