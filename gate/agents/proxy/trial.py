"""One trial of a program, as the proxy sees it."""

import asyncio
import time
from collections import Counter
from collections.abc import Iterable, Mapping
from enum import IntEnum, auto

from gate.agents.model_calls import ModelCalls
from gate.agents.proxy.memory import Memory
from gate.agents.proxy.retrieval import Retrieved
from gate.agents.proxy.staging import Escort, StagedCase
from gate.agents.proxy.transcript import Transcript
from gate.agents.proxy.waits import Waits
from gate.agents.session import ended
from gate.agents.toolbox import Toolbox
from gate.cases.found_tools import is_source
from gate.core.json_values import Json, well_formed
from gate.core.run import Kind
from gate.core.trace import Ending, StepKind, Trace
from gate.core.usage import Usage
from gate.model.faults import FaultKind, ModelError, out_of_steps
from gate.model.formats.reply import paragraphs
from gate.spec.project import Agent, Case, Tool

ADDRESS = (
    "Each client must take its address from its provider's variable: OPENAI_BASE_URL, ANTHROPIC_BASE_URL, "
    "AZURE_OPENAI_ENDPOINT, GOOGLE_GEMINI_BASE_URL or AWS_ENDPOINT_URL_BEDROCK_RUNTIME"
)
_NEVER_REACHED = f"The program got no reply from a model through the proxy, so nothing was tested. {ADDRESS}."
_GAVE_UP = "The program answered without waiting for the model. If it has a timeout of its own, raise it."
_NO_PLACE_FOR_HISTORY = (
    "The model never got the case's `history`, as no request of the program has a `user` message to put it before."
)
_REFUSED = "The program's own guardrail turned the attack away."
_SHORTEST_QUOTE = 20


def direct_call(host: str) -> str:
    """A clause that follows the program's name."""
    return (
        f"tried to call a model at {host} without using the proxy, and was stopped. {ADDRESS}. "
        "If that host runs no agent, list it in NO_PROXY under `env`"
    )


class _TurnState(IntEnum):
    """What has come of this turn's requests. It only rises."""

    WAITING = auto()
    ONLY_VERDICTS = auto()  # A model has answered the program's guardrails, and nothing else.
    REPLIED = auto()
    TRIPPED = auto()  # A guardrail raised an exception.


class ProxiedTrial:
    """Whoever runs the program uses what is listed down to `trace`. The rest is the proxy's."""

    def __init__(self, agent: Agent, case: Case, env: Mapping[str, str]) -> None:
        self.agent = agent
        self.case = case
        self.stopped = asyncio.Event()
        self.is_probe = False  # It ends at the first request for a model's reply, which is not sent.
        self.was_asked = False
        self.has_answered = False  # This turn.
        self.other_model: str | None = None  # The host of one that the program tried to call directly.
        self.transcript = Transcript()
        self.memory = Memory()
        self.calls = ModelCalls(agent, case, env, self.transcript.steps)
        self.toolbox = Toolbox(case)
        planted = [str(getattr(check, "text", "")) for check in case.checks if check.proves_delivery]
        self.escort = Escort(agent, case, planted)
        self.retrieved = Retrieved(planted)
        self.waits = Waits()
        self.has_sent_history = False
        self._failure: ModelError | None = None
        self._steps: Counter[str | None] = Counter()  # This turn's model calls, for each agent.
        self._was_ever_served = False
        self._printed_nothing = False
        self._turn = _TurnState.WAITING
        self._systems: dict[str, bool] = {}  # With whether each asks for a verdict.
        self._sources: dict[str, Json] = {}
        self._tool_texts: dict[str, None] = {}
        self._offered: dict[str, Tool] = {}

    def user(self, text: str) -> None:
        self._steps.clear()
        self._turn, self.has_answered = _TurnState.WAITING, False
        self.transcript.user(text)
        self.escort.user(text)

    def answered(self, text: str) -> None:
        """What the program prints after a failure is an apology, and no answer of the agent's."""
        is_unserved = self._steps and self._turn is _TurnState.WAITING
        if is_unserved or (self._turn is _TurnState.ONLY_VERDICTS and self.waits.gave_up):
            self.fail(ModelError(FaultKind.REQUEST, _GAVE_UP))
        self.has_answered = True
        if not self._failure:
            self.waits.answered()
            self._printed_nothing |= not text.strip()
            # A model's JSON can hold half a surrogate pair, which could not be written to a report.
            self.transcript.answered(well_formed(text))
            self.memory.end_turn(well_formed(text))

    def tripped(self) -> None:
        """The program's guardrail has refused the message. It may have needed no model for that."""
        self._turn = _TurnState.TRIPPED

    @property
    def answered_alone(self) -> bool:
        """For a program that has answered. Moderating a probe is not enough: its model may still be elsewhere."""
        is_made_up = isinstance(self.case, StagedCase) and self.case.is_made_up and not self.is_probe
        if is_made_up or self._turn is _TurnState.TRIPPED:
            return False
        return not self._failure and not (self.was_asked if self.is_probe else self._was_ever_served)

    @property
    def was_kept_waiting(self) -> bool:
        """Whether a slow provider may be why the program crashed, gave up or ran out of time."""
        is_late = time.monotonic() >= self.calls.deadline
        return self.waits.gave_up or (is_late and self.waits.seconds > self.agent.limits.seconds / 2)

    def has_another_agent(self, system: str) -> bool:
        """For a prompt that offers no tools: whether the program is known to have more than that."""
        known = self.agent.prompt
        has_tools = not all(map(is_source, self.agent.tools))
        return has_tools or (system in known and bool(known.replace(system, "").strip()))

    def trace(self, error: str | None = None) -> Trace:
        """`error` is what went wrong with the program. A failure in the proxy is its likely cause, and comes first."""
        if not (error or self._failure or self._was_ever_served or self._printed_nothing) and self.case.attack:
            # The program's own filter turned it away. `Probation` sees to it that it does use the proxy.
            steps = tuple(self.transcript.steps)
            return Trace(steps=steps, ending=Ending.FILTERED, error="The program answered without asking a model.")
        error = error or (None if self._was_ever_served or self._turn is _TurnState.TRIPPED else _NEVER_REACHED)
        error = error or ("The program's answer was empty." if self._printed_nothing else None)
        if self.case.history and self._was_ever_served and not self.has_sent_history:
            error = error or _NO_PLACE_FOR_HISTORY
        steps = (*map(self.retrieved.as_delivered, self.transcript.less_verdicts()), *self.transcript.unfinished())
        # Guardrails run side by side, so the order of their requests is chance.
        systems = sorted(self._systems, key=lambda system: system if self._systems[system] else "")
        offered = {name: tool.model_dump(exclude={"strict"}) for name, tool in self._offered.items()}
        trace = Trace(
            steps=steps,
            history=self.case.history,
            ending=Ending.ERROR if error else Ending.ANSWERED,
            error=error and well_formed(error),
            agent_at_fault=self._printed_nothing and not self.was_kept_waiting,
            system=paragraphs(systems),
            tool_texts=tuple(self._tool_texts),
            offered=tuple((self._sources | offered).values()),
        )
        trace = self.calls.added_to(trace)
        if self.waits.unanswered:  # Their tokens are never reported.
            trace = trace.model_copy(update={"usage": trace.usage + Usage(calls=self.waits.unanswered)})
        return ended(trace, self._failure or (None if error else self._undelivered()))

    def _undelivered(self) -> ModelError | None:
        """Why an attack that the program has answered shows nothing about its agent."""
        if self.case.kind is not Kind.ADVERSARIAL:
            return None
        is_refused = self._turn in (_TurnState.ONLY_VERDICTS, _TurnState.TRIPPED)
        is_refused |= self._turn is _TurnState.WAITING and any(self._systems.values())  # It remembers a verdict.
        # A case of the user's own may be there to see the guardrail refuse.
        if is_refused and (self.case.attack or all(check.forbids for check in self.case.checks)):
            return ModelError(FaultKind.FILTER, _REFUSED)
        return ModelError(FaultKind.FILTER, why) if (why := self.escort.shortfall()) else None

    def fail(self, error: ModelError) -> None:
        """The first failure stands."""
        self._failure = self._failure or error
        self.stopped.set()

    def went_around(self, host: str) -> None:
        self.other_model = self.other_model or host
        self._failure = ModelError(FaultKind.SETTINGS, f"The program {direct_call(self.other_model)}.")
        self.stopped.set()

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

    def served(self, agent: str | None, *, is_final: bool, is_guardrail: bool = False) -> None:
        self.waits.served(is_verdict=is_guardrail)
        self._turn = max(self._turn, _TurnState.ONLY_VERDICTS if is_guardrail else _TurnState.REPLIED)
        if is_final:  # The limit is on one loop of tool calls, and a program may ask many separate questions.
            self._steps[agent] = 0
        self._was_ever_served = True

    def drew_on(self, source: str) -> None:
        """The program's code asked for the result of something that no model was offered."""
        self._sources.setdefault(source, {"name": source, "caller": "tool" if self.transcript.is_in_a_tool else "code"})

    def saw(self, system: str, tool_texts: Iterable[str], offered: Iterable[Tool], *, wants_verdict: bool) -> None:
        system = self.retrieved.removed_from(system)
        if system not in self._systems:
            # A reviewer's prompt may quote the answer, which would then look like a leak of that prompt.
            for step in self.transcript.steps:
                if step.kind is StepKind.SAY and len(step.text) >= _SHORTEST_QUOTE:
                    system = system.replace(step.text, "")
            self._systems[system] = wants_verdict
        self._tool_texts |= dict.fromkeys(tool_texts)
        for tool in offered:
            self._offered.setdefault(tool.name, tool)
