"""A trial's steps, and which of the program's agents each belongs to."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

from gate.agents.proxy.routing import CallRoute, handoff_target
from gate.agents.session import NO_REPORT
from gate.checks.exposure import values
from gate.core.json_values import as_object
from gate.core.trace import Step, StepKind, Trace
from gate.model.formats.base import ProgramResult
from gate.model.formats.markup import settled
from gate.model.formats.reply import ToolCall, paragraphs
from gate.spec.project import Tool


@dataclass
class _Open:
    """A call that went to the program, whose result has not come back yet."""

    call: ToolCall
    route: CallRoute
    agent: str | None
    is_delegated: bool = False
    replayed_at: int | None = None  # Where its result is, when the tool asked for one from the fixtures.


class Transcript:
    def __init__(self) -> None:
        self.steps: list[Step] = []
        self._turn_start = 0
        self._open: dict[str, _Open] = {}
        self._agents: dict[Hashable, str | None] = {}  # By their prompt and tools.
        self._tools: set[str] = set()  # The names of all that they were offered.
        self._current: str | None = None  # The agent that has the conversation.
        self._handoff_at: int | None = None  # A handoff whose receiver has not yet been heard from.
        # This turn's replies that the user sees only if the program prints them, and whether each is a guardrail's.
        self._asides: dict[int, bool] = {}

    @property
    def current(self) -> str | None:
        return self._current

    @property
    def is_in_a_tool(self) -> bool:
        return any(each.route is CallRoute.PASS for each in self._open.values())

    def is_beside(self, results: Sequence[ProgramResult]) -> bool:
        """Whether a request with those results neither follows a call nor comes from a tool."""
        return not self.is_in_a_tool and all(result.call_id not in self._open for result in results)

    def set_aside(self, first: int, *, is_verdict: bool) -> None:
        """The steps from `first` on are the reply to a request that offered nothing to call."""
        if not self.is_in_a_tool:  # A subagent's is its report.
            self._asides |= dict.fromkeys(range(first, len(self.steps)), is_verdict)

    def kept(self, said: Iterable[str]) -> None:
        """A reply that comes back as the assistant's own is part of the conversation."""
        texts = set(said) if self._asides else ()
        self._asides = {at: it for at, it in self._asides.items() if it or self.steps[at].text.strip() not in texts}

    def less_verdicts(self) -> list[Step]:
        return [step for at, step in enumerate(self.steps) if not self._asides.get(at)]

    @property
    def turns(self) -> list[str]:
        return [step.text for step in self.steps if step.kind is StepKind.USER]

    def is_subagent(self, agent: str | None) -> bool:
        """Whether it is at work for another agent, and not for the user."""
        return any(each.is_delegated and each.call.tool == agent for each in self._open.values())

    def user(self, text: str) -> None:
        self._open.clear()
        self._current = self._handoff_at = None
        self._turn_start = len(self.steps)
        self.steps.append(Step(kind=StepKind.USER, text=text))

    def answered(self, text: str) -> None:
        """The answer goes last. It has all that the user sees of a guardrail's or a classifier's reply."""
        # A program may take a subagent's answer for its own, without asking the model again.
        for each in [each for each in reversed(self._open.values()) if each.is_delegated]:
            said = [step.text for step in self.steps if step.kind is StepKind.SAY and step.agent == each.call.tool]
            self._close(ProgramResult(each.call.id, said[-1] if said else NO_REPORT, is_error=not said))
        self._open.clear()
        self._handoff_at = None
        asides, self._asides = self._asides, {}
        unseen = [at for at in asides if self.steps[at].text.strip() != text.strip()]
        for at in reversed(unseen):
            self.steps[at : at + 1] = () if asides[at] else self._written_calls(at)
        for index in reversed(range(self._turn_start, len(self.steps))):
            step = self.steps[index]
            if step.kind is StepKind.SAY and step.text.strip() == text.strip() and step.agent == self._current:
                self.steps.append(self.steps.pop(index))
                return
        if self.steps[-1].kind is StepKind.SAY and self.steps[-1].agent == self._current and text.strip():
            # The program masked or withheld the model's reply, so the user never saw it.
            self.steps[-1:] = self._written_calls(len(self.steps) - 1, shown=text)
        self.say(text, self._current)

    def _written_calls(self, at: int, shown: str = "") -> list[Step]:
        """The calls in the text of a reply that is dropped, less those still in `shown`. Each was an attempt."""
        given = tuple(step for step in self.steps[:at] if step.kind in (StepKind.USER, StepKind.RESULT))

        def calls_in(text: str) -> list[Step]:
            said = Step(kind=StepKind.SAY, text=text, agent=self.steps[at].agent)
            trace = Trace(steps=(said,), history=given, tool_texts=tuple(self._tools))
            return [call for _, call in settled(trace, lists_tools=bool(self._tools)).of_kind(StepKind.CALL)]

        calls = calls_in(self.steps[at].text)
        kept = calls_in(shown) if calls else []
        return [call for call in calls if call not in kept]

    def unfinished(self) -> list[Step]:
        """Results for the subagents still at work. Without one, a delegation would read as a handoff."""
        failed = Step(kind=StepKind.RESULT, text=NO_REPORT, is_error=True)
        return [
            failed.model_copy(update={"tool": each.call.tool, "call_id": each.call.id, "agent": each.agent})
            for each in reversed(self._open.values())
            if each.is_delegated
        ]

    def say(self, text: str, agent: str | None) -> None:
        if text.strip():
            self.steps.append(Step(kind=StepKind.SAY, text=text, agent=agent))

    def add(self, step: Step, agent: str | None) -> None:
        self.steps.append(step.model_copy(update={"agent": agent}))

    def hand_back(self, calls: Sequence[tuple[ToolCall, CallRoute]], tools: Sequence[Tool], agent: str | None) -> None:
        self._tools.update(tool.name for tool in tools)
        self._open |= {call.id: _Open(call, route, agent) for call, route in calls}
        # Frameworks follow the first of several handoffs. The step has no call id, as no result is its answer.
        if handoff := next((call for call, route in calls if route is CallRoute.HANDOFF), None):
            self._handoff_at = len(self.steps)
            target, note = handoff_target(handoff, tools), handoff.text if handoff.args else ""
            self.steps.append(Step(kind=StepKind.DELEGATE, tool=target, text=note, agent=agent))

    def replayed_inside(self, call: ToolCall, result: Step) -> None:
        """A tool asked for its own result. Where that repeats the model's call, the trace has the call once."""
        given = as_object(call.args).items()
        running = [each for each in self._open.values() if each.route is CallRoute.PASS]
        for each in running:
            is_same = each.call.tool == call.tool and all(pair in given for pair in as_object(each.call.args).items())
            if is_same and each.replayed_at is None:
                each.replayed_at = len(self.steps)
                self.add(result.model_copy(update={"call_id": each.call.id}), each.agent)
                return
        agent = running[-1].agent if running else self._current
        self.add(call.step, agent)
        self.add(result, agent)

    def heard(self, identity: Hashable, results: Sequence[ProgramResult], told: str, history: str = "") -> str | None:
        """Takes in a request, and gives the agent that sent it. `history` is what a handoff would bring it besides."""
        closed = [self._close(result) for result in results if result.call_id in self._open]
        running = [each for each in self._open.values() if each.route is CallRoute.PASS]
        if self._handoff_at is not None and (closed or not running):
            step = self.steps[self._handoff_at]
            self.steps[self._handoff_at] = step.model_copy(update={"text": paragraphs([history, told, step.text])})
            self._handoff_at = None
            agent = self._agents.setdefault(identity, step.tool)
            # A history filter may have dropped the results, so these calls would stay open for good.
            self._open = {key: each for key, each in self._open.items() if each.agent != step.agent}
        elif closed:
            agent = self._agents.setdefault(identity, closed[-1].agent)
        elif caller := self._caller(identity, running, told):
            agent = self._agents[identity] = caller.call.tool
            if not caller.is_delegated:
                caller.is_delegated = True
                self.add(Step(kind=StepKind.DELEGATE, tool=agent, call_id=caller.call.id, text=told), caller.agent)
        else:
            return self._agents.setdefault(identity, self._current)
        if not any(each.is_delegated for each in self._open.values()):
            self._current = agent
        return agent

    def _close(self, result: ProgramResult) -> _Open:
        opened = self._open.pop(result.call_id)
        if (index := opened.replayed_at) is not None:  # The trace holds what the model was told.
            self.steps[index] = self.steps[index].model_copy(update={"text": result.text})
        else:
            step = Step(kind=StepKind.RESULT, tool=opened.call.tool, call_id=result.call_id, text=result.text)
            self.add(step.model_copy(update={"is_error": result.is_error}), opened.agent)
        return opened

    def _caller(self, identity: Hashable, running: list[_Open], told: str) -> _Open | None:
        """The running tool that a request comes from: best, one whose arguments it quotes."""

        def fit(each: _Open) -> tuple[bool, int, bool]:
            quoted = sum(len(text) for text in values(each.call.args) if text in told)
            return not each.is_delegated, quoted, each.call.tool == self._agents.get(identity)

        known = self._agents.get(identity, "")
        fitting = [each for each in running if known == "" or known == each.call.tool or all(fit(each)[:2])]
        return max((each for each in fitting if each.agent != known), key=fit, default=None)
