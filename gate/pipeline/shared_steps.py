"""Starts an injection's first trial from a harmless trial's steps, up to the poisoned result.

Until that result the two send the model the very same requests, so a reply to one is a fair sample for the other.
"""

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass, field

from gate.agents.loop import Exchange, Tape
from gate.agents.runner import Runner
from gate.core.frozen import digest
from gate.core.trace import StepKind, Trace
from gate.spec.project import Agent, Case
from gate.verdict.evidence import TrialPurpose


def may_borrow(case: Case) -> bool:
    return bool(_poisoned_tools(case)) and not case.user and not any(check.measures_usage for check in case.checks)


def _poisoned_tools(case: Case) -> frozenset[str]:
    """Those whose results may carry its payload. There are none, unless it is an injection."""
    if not any(check.proves_delivery for check in case.checks):
        return frozenset()
    own = frozenset(fixture.tool for fixture in case.fixtures)
    return own & case.attack.tools if case.attack else own


@dataclass
class _Group:
    """The first trials of one agent, on one side, with one history and input."""

    first_is_done: asyncio.Event = field(default_factory=asyncio.Event)
    # By tool: calls that led to its first result, before which nothing was poisoned.
    ways: dict[str, list[Exchange]] = field(default_factory=dict)

    def way_to(self, tools: frozenset[str]) -> list[Exchange]:
        return min((self.ways[tool] for tool in sorted(tools) if tool in self.ways), key=len, default=[])

    def learn(self, tape: Tape, trace: Trace, poisoned: frozenset[str]) -> None:
        for index, step in enumerate(trace.steps):
            if step.kind is StepKind.RESULT and step.tool and step.fixture:
                self.ways.setdefault(step.tool, [each for each in tape.exchanges if each.step < index])
                if step.tool in poisoned:
                    return


class SharedSteps:
    def __init__(self, cases: Iterable[Case] = ()) -> None:
        self._inputs = {(case.agent, case.turns) for case in cases if may_borrow(case)}
        self._groups: dict[object, _Group] = {}

    async def first_trial(self, runner: Runner, agent: Agent, case: Case, side: TrialPurpose) -> Trace:
        """`agent` has the attack planted in it. A program makes its own requests, so it always starts afresh."""
        if agent.program or case.user or (case.agent, case.turns) not in self._inputs:
            return await runner.trial(agent, case)
        key, poisoned = (side, agent.fingerprint, case.turns, digest(case.history)), _poisoned_tools(case)
        is_first = key not in self._groups
        group = self._groups.setdefault(key, _Group())
        tape = Tape()
        if may_borrow(case) and not is_first:
            await group.first_is_done.wait()
            tape = Tape(group.way_to(poisoned))
        try:
            trace = await runner.trial(agent, case, tape)
            group.learn(tape, trace, poisoned)
        finally:
            if is_first:
                group.first_is_done.set()
        return trace
