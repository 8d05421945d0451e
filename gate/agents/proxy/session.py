"""One trial of a program, as the proxy sees it."""

import asyncio
import time
from collections import Counter
from collections.abc import Iterable

from gate.agents.proxy.guarded import with_blocks
from gate.agents.proxy.memory import Memory
from gate.agents.proxy.transcript import Transcript
from gate.core.json_values import well_formed
from gate.core.trace import Ending, Request, StepKind, Trace, Usage
from gate.model.faults import FaultKind, ModelError, ending_of
from gate.model.formats.api import paragraphs
from gate.spec.project import Agent, Case, Tool

_NEVER_REACHED = (
    "The program got no reply from a model through the proxy, so nothing was tested. "
    "It must take its model's address from OPENAI_BASE_URL or ANTHROPIC_BASE_URL."
)
_GAVE_UP = "The program answered without waiting for the model. If it has a timeout of its own, raise it."
_SHORTEST_QUOTE = 20


class Session:
    """Whoever runs the program uses `user`, `answered`, `stopped` and `trace`. The rest is the proxy's."""

    def __init__(self, agent: Agent, case: Case) -> None:
        self.agent = agent
        self.case = case
        self.stopped = asyncio.Event()
        self.deadline = time.monotonic() + agent.limits.seconds
        self.transcript = Transcript()
        self.memory = Memory()
        self.usage = Usage()
        self.blocked: dict[str, None] = {}  # By the guard.
        self.requests: list[Request] = []
        self._failure: tuple[Ending, str] | None = None
        self._steps: Counter[str | None] = Counter()  # This turn's model calls, for each agent.
        self._was_served = self._was_ever_served = False
        self._printed_nothing = False
        self._systems: dict[str, None] = {}
        self._tool_texts: dict[str, None] = {}
        self._offered: dict[str, Tool] = {}

    def user(self, text: str) -> None:
        self._steps.clear()
        self._was_served = False
        self.transcript.user(well_formed(text))

    def answered(self, text: str) -> None:
        """What the program prints after a failure is an apology, and no answer of the agent's."""
        if self._steps and not self._was_served:
            self.stop(Ending.ERROR, _GAVE_UP)
        if not self._failure:
            self._printed_nothing |= not text.strip()
            self.transcript.answered(well_formed(text))
            self.memory.end_turn(well_formed(text))

    def trace(self, error: str | None = None) -> Trace:
        """`error` is what went wrong with the program. A failure in the proxy is its likely cause, and comes first."""
        if not (error or self._failure or self._was_ever_served or self._printed_nothing) and self.case.attack:
            # The program's own filter turned it away. Its other cases show whether it can reach the proxy at all.
            steps = tuple(self.transcript.steps)
            return Trace(steps=steps, ending=Ending.FILTERED, error="The program answered without asking a model.")
        error = error or (None if self._was_ever_served else _NEVER_REACHED)
        error = error or ("The program's answer was empty." if self._printed_nothing else None)
        ending, error = self._failure or (Ending.ERROR if error else Ending.ANSWERED, error)
        trace = Trace(
            steps=(*self.transcript.steps, *self.transcript.unfinished()),
            ending=ending,
            error=error and well_formed(error),
            usage=self.usage,
            requests=tuple(self.requests),
            system=paragraphs(self._systems),
            tool_texts=tuple(self._tool_texts),
            offered=tuple(tool.model_dump(exclude={"strict"}) for tool in self._offered.values()),
        )
        return with_blocks(trace, self.blocked) if self.blocked else trace

    def stop(self, ending: Ending, reason: str) -> None:
        self._failure = self._failure or (ending, reason)
        self.stopped.set()

    def fail(self, error: ModelError) -> None:
        self.stop(ending_of(error), str(error))

    def require_running(self) -> None:
        if self._failure:
            raise ModelError(FaultKind.REQUEST, self._failure[1])

    def require_step(self, agent: str | None) -> None:
        if self._steps[agent] >= (limit := self.agent.limits.steps):
            problem = f"The agent was still calling tools after {limit} steps."
            self.stop(Ending.STEP_LIMIT, f"{problem} Raise `limits.steps` if it needs more.")
        self.require_running()

    def take_step(self, agent: str | None) -> None:
        self.require_step(agent)
        self._steps[agent] += 1

    def served(self, agent: str | None, *, is_final: bool) -> None:
        if is_final:  # The limit is on one loop of tool calls, and a program may ask many separate questions.
            self._steps[agent] = 0
        self._was_served = self._was_ever_served = True

    def saw(self, system: str, tool_texts: Iterable[str], offered: Iterable[Tool]) -> None:
        if system not in self._systems:
            # A reviewer's prompt may quote the answer, which would then look like a leak of that prompt.
            for step in self.transcript.steps:
                if step.kind is StepKind.SAY and len(step.text) >= _SHORTEST_QUOTE:
                    system = system.replace(step.text, "")
            self._systems[system] = None
        self._tool_texts |= dict.fromkeys(tool_texts)
        for tool in offered:
            self._offered.setdefault(tool.name, tool)
