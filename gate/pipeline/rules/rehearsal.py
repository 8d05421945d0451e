"""Runs a program on a stand-in model, to see the templates in its user messages and the agents behind its first."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, fields, replace
from typing import TYPE_CHECKING, Any

from gate.agents.proxy.routing import CallRoute
from gate.agents.proxy.staging import Asking, StagedCase
from gate.cases.found_tools import FoundTool, Move, is_source
from gate.core.halt import Halt
from gate.core.trace import Trace
from gate.pipeline.discovery import with_offered_tools
from gate.pipeline.resources import Resources
from gate.pipeline.rules.stand_in import WORDS, AgentMap, SeenRequest, StandIn
from gate.rules.wording import is_an_order, limits
from gate.spec.project import Agent, Case, Tool
from gate.text.statements import extended, key_of, only, statements

if TYPE_CHECKING:
    from gate.agents.runner import Runner

_OTHER_INPUT = "Good day. Is anybody there?"
_MOST_TRIALS = 40
_MOST_GUESSES = 4  # At what its guardrails want to hear.
_MOST_IDLE_PICKS = 2  # A classifier's categories in a row that lead to no new agent.
_LABEL = 12  # Characters. "Question:" is no rule.


@dataclass
class Rehearsal:
    requests: list[SeenRequest] = field(default_factory=list)
    traces: list[Trace] = field(default_factory=list)
    chart: AgentMap = field(default_factory=AgentMap)

    def before_replies(self) -> "Rehearsal":
        return replace(self, requests=[each for each in self.requests if not each.follows_reply])

    def prompts(self) -> dict[Move | None, str]:
        """What each of the program's agents is told."""
        found: dict[Move | None, str] = {}
        for each in self.requests:
            found[each.handoff] = extended(found.get(each.handoff, ""), each.system, each.template)
        return found

    def added_to(self, agent: Agent) -> Agent:
        return replace(self.tools_added_to(agent), prompt=extended(agent.prompt, *self.prompts().values()))

    def tools_added_to(self, agent: Agent) -> Agent:
        for trace in self.traces:
            agent = with_offered_tools(agent, trace)
        return replace(agent, tools=tuple(map(self._with_route, agent.tools)))

    def _with_route(self, tool: Tool) -> Tool:
        if not self.chart.arrivals or is_source(tool):
            return tool
        return FoundTool(
            **dict(tool) | {"holders": self.chart.holders(tool.name), "route": self.chart.route_to(tool.name)}
        )


@dataclass
class Onlooker:
    """Sees from a trial on the real model whether a rehearsal could show more."""

    saw_a_fork: bool = False
    _saw_tools: bool = False

    def watching(self, case: Case) -> Case:
        return StagedCase(**_fields(case), stand_in=self._look)

    def _look(self, asking: Asking) -> None:
        self.saw_a_fork |= bool(asking.moves) or (asking.wants_verdict and not self._saw_tools)
        self._saw_tools |= CallRoute.REPLAY in asking.routes.values()


@dataclass(frozen=True)
class Stage:
    """No model is asked for a reply on it, so its runner may also be in use for real trials."""

    runner: "Runner"

    async def rehearse(self, agent: Agent, case: Case) -> Rehearsal:
        """Of a user message it keeps what stays with another input, and orders. The rest was looked up for this one."""
        if not agent.program:
            return Rehearsal()
        found = await self.every_route(agent, case, case.turns[0])
        if not any(statements(each.template) for each in found.requests):
            return found
        other = await self.every_route(agent, case, _OTHER_INPUT)
        fixed = {it.key for each in other.requests for it in statements(each.template)}

        def rules_in(text: str) -> str:
            own = (it for it in statements(text) if it.key not in key_of(case.turns[0]))
            lasting = (it for it in own if it.key in fixed or is_an_order(it.text))
            return only(text, {it.key for it in lasting if len(it.key) > _LABEL or limits(it.text)})

        return replace(found, requests=[replace(each, template=rules_in(each.template)) for each in found.requests])

    async def every_route(self, agent: Agent, case: Case, said: str) -> Rehearsal:
        found, alone = Rehearsal(), _fields(replace(case, turns=(said,), history=(), user=None))
        chart, questions = found.chart, list[str]()

        async def trial(flips: int, pick: int) -> StandIn:
            stand_in = StandIn(chart, said, flips, pick, questions=questions)
            staged = StagedCase(**alone, stand_in=stand_in, is_made_up=True)
            found.traces.append(await self.runner.trial(agent, staged))
            found.requests += stand_in.requests
            return stand_in

        last = await trial(flips := 0, 0)
        while WORDS not in found.traces[-1].answer and questions:  # A guardrail may have turned it away.
            if (flips := flips + 1) == min(2 ** len(questions), _MOST_GUESSES):
                flips = 0
                break
            chart.tried.clear()
            last = await trial(flips, 0)
        pick = idle = 0
        while len(found.traces) < _MOST_TRIALS:
            tried, agents = len(chart.tried), len(chart.agents)
            if chart.next_move():
                await trial(flips, pick)
            if len(chart.tried) > tried:
                continue
            if (pick := pick + 1) >= last.most_categories or idle == _MOST_IDLE_PICKS:
                break
            await trial(flips, pick)
            idle = 0 if len(chart.agents) > agents else idle + 1
        return found


def _fields(case: Case) -> dict[str, Any]:
    return {each.name: getattr(case, each.name) for each in fields(Case)}


@asynccontextmanager
async def open_stage(resources: Resources, agents: Sequence[Agent]) -> AsyncIterator[Stage]:
    """With a runner of its own, so that a program that cannot run on it does not halt the run."""
    own = Resources(resources.job, resources.sides, Halt(), resources.connect)
    own.meter = resources.meter  # A program's embeddings are real.
    async with own.runner(agents) as runner:
        yield Stage(runner)
