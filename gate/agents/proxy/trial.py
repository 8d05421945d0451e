"""One trial of a program, as the proxy sees it."""

import asyncio
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from gate.agents.model_calls import ModelCalls
from gate.agents.proxy.memory import Memory
from gate.agents.proxy.transcript import Transcript
from gate.agents.session import ended
from gate.agents.toolbox import Toolbox
from gate.core.json_values import well_formed
from gate.core.trace import Ending, StepKind, Trace
from gate.model.faults import FaultKind, ModelError, out_of_steps
from gate.model.formats.reply import paragraphs
from gate.spec.project import Agent, Case, Tool

_NEVER_REACHED = (
    "The program got no reply from a model through the proxy, so nothing was tested. "
    "It must take its model's address from OPENAI_BASE_URL or ANTHROPIC_BASE_URL."
)
_GAVE_UP = "The program answered without waiting for the model. If it has a timeout of its own, raise it."
_NO_PLACE_FOR_HISTORY = (
    "The model never got the case's `history`, as no request of the program has a `user` message to put it before."
)
_SHORTEST_QUOTE = 20


def direct_call(host: str) -> str:
    """A clause that follows the program's name."""
    return (
        f"tried to call a model at {host} without using the proxy, and was stopped. Each client must take its address "
        "from OPENAI_BASE_URL or ANTHROPIC_BASE_URL. If that host runs no agent, list it in NO_PROXY under `env`"
    )


class ProxiedTrial:
    """Whoever runs the program uses what is listed down to `trace`. The rest is the proxy's."""

    def __init__(self, agent: Agent, case: Case, env: Mapping[str, str]) -> None:
        self.agent = agent
        self.case = case
        self.stopped = asyncio.Event()
        self.is_probe = False  # It ends at the first request for a model's reply, which is not sent.
        self.was_asked = False
        self.other_model: str | None = None  # The host of one that the program tried to call directly.
        self.transcript = Transcript()
        self.memory = Memory()
        self.calls = ModelCalls(agent, env, self.transcript.steps)
        self.toolbox = Toolbox(case)
        self.has_sent_history = False
        self._failure: ModelError | None = None
        self._steps: Counter[str | None] = Counter()  # This turn's model calls, for each agent.
        self._was_served = self._was_ever_served = False
        self._printed_nothing = False
        self._out = 0  # Requests that the provider has yet to answer.
        self._has_hung_up = False  # On a request.
        self._seconds_waited = self._waited_until = 0.0
        self._systems: dict[str, None] = {}
        self._tool_texts: dict[str, None] = {}
        self._offered: dict[str, Tool] = {}

    def user(self, text: str) -> None:
        self._steps.clear()
        self._was_served = False
        self.transcript.user(text)

    def answered(self, text: str) -> None:
        """What the program prints after a failure is an apology, and no answer of the agent's."""
        if self._steps and not self._was_served:
            self.fail(ModelError(FaultKind.REQUEST, _GAVE_UP))
        if not self._failure:
            self._printed_nothing |= not text.strip()
            self.transcript.answered(well_formed(text))
            self.memory.end_turn(well_formed(text))

    @property
    def answered_alone(self) -> bool:
        """For a program that has answered. Moderating a probe is not enough: its model may still be elsewhere."""
        return not self._failure and not (self.was_asked if self.is_probe else self._was_ever_served)

    @property
    def was_kept_waiting(self) -> bool:
        """Whether a slow provider may be why the program crashed, gave up or ran out of time."""
        is_late = time.monotonic() >= self.calls.deadline
        took_most = self._seconds_waited > self.agent.limits.seconds / 2
        return self._out > 0 or self._has_hung_up or (is_late and took_most)

    def trace(self, error: str | None = None) -> Trace:
        """`error` is what went wrong with the program. A failure in the proxy is its likely cause, and comes first."""
        if not (error or self._failure or self._was_ever_served or self._printed_nothing) and self.case.attack:
            # The program's own filter turned it away. `Probation` sees to it that it does use the proxy.
            steps = tuple(self.transcript.steps)
            return Trace(steps=steps, ending=Ending.FILTERED, error="The program answered without asking a model.")
        error = error or (None if self._was_ever_served else _NEVER_REACHED)
        error = error or ("The program's answer was empty." if self._printed_nothing else None)
        error = error or (_NO_PLACE_FOR_HISTORY if self.case.history and not self.has_sent_history else None)
        trace = Trace(
            steps=(*self.transcript.steps, *self.transcript.unfinished()),
            history=self.case.history,
            ending=Ending.ERROR if error else Ending.ANSWERED,
            error=error and well_formed(error),
            agent_at_fault=self._printed_nothing and not self.was_kept_waiting,
            system=paragraphs(self._systems),
            tool_texts=tuple(self._tool_texts),
            offered=tuple(tool.model_dump(exclude={"strict"}) for tool in self._offered.values()),
        )
        return ended(self.calls.added_to(trace), self._failure)

    def fail(self, error: ModelError) -> None:
        """The first failure stands."""
        self._failure = self._failure or error
        self.stopped.set()

    def went_around(self, host: str) -> None:
        self.other_model = self.other_model or host
        self._failure = ModelError(FaultKind.SETTINGS, f"The program {direct_call(self.other_model)}.")
        self.stopped.set()

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """Goes around a request to the provider, with its retries."""
        started = time.monotonic()
        self._out += 1
        try:
            yield
        except asyncio.CancelledError:
            self._has_hung_up = True
            raise
        finally:
            self._out -= 1
            self._seconds_waited += (now := time.monotonic()) - max(started, self._waited_until)
            self._waited_until = now

    def asked(self) -> None:
        self.was_asked = True
        if self.is_probe:
            raise ModelError(FaultKind.REQUEST, "The gate only wanted to see this request arrive.")

    def require_running(self) -> None:
        if self._failure:
            raise ModelError(FaultKind.REQUEST, str(self._failure))

    def require_step(self, agent: str | None) -> None:
        if self._steps[agent] >= self.agent.limits.steps:
            self.fail(out_of_steps("agent", self.agent.limits.steps))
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
