"""The tool loop: the user's turns, the model's replies and replayed results, until the trial ends."""

import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from typing import Any

from gate.agents.delegation import NO_REPORT, NO_TASK, as_tool, delegates_by_tool, task_of
from gate.agents.replay import replay
from gate.agents.tape import Tape
from gate.checks.exposure import values
from gate.core.json_values import Json, well_formed
from gate.core.trace import Ending, Request, Step, StepKind, Trace, Usage
from gate.model.client import Asker
from gate.model.faults import ModelError, ending_of
from gate.model.formats.chat import Chat
from gate.model.formats.dialect import CallReader, Dialect, Reply, ToolCall, require_usable
from gate.model.formats.responses import Responses
from gate.model.settings import Model
from gate.spec.project import Agent, Case

DIALECTS: dict[str, Dialect] = {"chat": Chat(), "responses": Responses()}

Clients = Callable[[Model], Asker]
# A real tool's answer, or None to replay the call. May raise `ModelError`.
Results = Callable[[ToolCall, Agent, Case], Awaitable[Step | None]]


class _Ended(Exception):
    """The trial cannot go on, whichever agent was at work."""

    def __init__(self, ending: Ending, problem: str) -> None:
        super().__init__(problem)
        self.ending = ending


@dataclass
class _Shared:
    """What the agents of one trial have in common."""

    case: Case
    clients: Clients
    seconds: float
    deadline: float
    most_steps: int  # Model calls for each user turn, by all agents together.
    tape: Tape | None
    live: Results | None
    steps_taken: int = 0
    steps: list[Step] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)
    requests: list[Request] = field(default_factory=list)
    # By agent, for those that took part: nobody read the prompt or the tools of one that was never asked.
    prompts: dict[str, str] = field(default_factory=dict)
    tool_texts: dict[str, tuple[str, ...]] = field(default_factory=dict)


class ToolLoop:
    """One trial."""

    def __init__(self, agent: Agent, case: Case, tape: Tape | None = None) -> None:
        self._agent = agent
        self._case = case
        self._tape = tape

    async def run(self, clients: Clients, live: Results | None = None) -> Trace:
        seconds, most_steps = self._agent.limits.seconds, sum(member.limits.steps for member in self._agent.team)
        shared = _Shared(self._case, clients, seconds, time.monotonic() + seconds, most_steps, self._tape, live)
        ending, error = Ending.ANSWERED, None
        try:
            thread = _Thread(self._agent, shared)
            for turn in map(well_formed, self._case.turns):
                shared.steps.append(Step(kind=StepKind.USER, text=turn))
                shared.steps_taken = 0
                await thread.answer(turn)
        except (ModelError, _Ended) as fault:
            ending, error = _ending(fault), well_formed(str(fault))
        return Trace(
            steps=tuple(shared.steps),
            ending=ending,
            error=error,
            usage=shared.usage,
            borrowed=self._tape.borrowed if self._tape else 0,
            system=well_formed("\n\n".join(shared.prompts.values())),
            tool_texts=tuple(text for texts in shared.tool_texts.values() for text in texts),
            requests=tuple(shared.requests),
        )


class _Thread:
    """One agent's messages: the whole conversation with the user, or one delegated task."""

    def __init__(self, agent: Agent, shared: _Shared, task_id: str | None = None) -> None:
        self._agent = agent
        self._shared = shared
        self._task_id = task_id
        self._limits = agent.limits.model_copy(update={"seconds": shared.seconds})
        self._delegates = delegates_by_tool(agent)
        tools = (*agent.tools, *(as_tool(name, delegate) for name, delegate in self._delegates.items()))
        self._dialect = DIALECTS[agent.model.api]
        self._opening = self._dialect.opening(replace(agent, tools=tools))
        self._history: list[Json] = list(self._opening[self._dialect.history_key])
        self._calls = CallReader({tool.name for tool in tools})
        shared.prompts[agent.name] = agent.prompt
        shared.tool_texts[agent.name] = tuple(values(self._opening.get("tools")))

    async def answer(self, request: str) -> str:
        self._history.append({"role": "user", "content": request})
        reply, taken = await self._ask(), 1
        while reply.calls:
            # The last step's calls get no results: a check would take them for something that the model saw.
            if taken >= self._limits.steps:
                raise _out_of_steps("agent", taken)
            for call in reply.calls:
                self._history.append(self._dialect.result(call, await self._result(call)))
            reply, taken = await self._ask(), taken + 1
        return reply.text

    async def _result(self, call: ToolCall) -> str:
        if call.tool in self._delegates:
            return await self._delegate(call, self._delegates[call.tool])
        live = await self._shared.live(call, self._agent, self._shared.case) if self._shared.live else None
        result = live or replay(call, self._agent, self._shared.case)
        self._record(call, **result.model_dump(exclude={"call_id", "agent"}))
        return result.text

    async def _delegate(self, call: ToolCall, delegate: Agent) -> str:
        report, is_error = NO_TASK, True
        if task := task_of(call):
            try:
                report, is_error = await _Thread(delegate, self._shared, self._id(call)).answer(task), False
            except (ModelError, _Ended) as fault:
                # With no result it would read as a handoff, and the delegate's words as said to the user.
                self._record(call, kind=StepKind.RESULT, tool=delegate.name, text=NO_REPORT, is_error=True)
                raise _Ended(_ending(fault), f"In the delegate {delegate.name}: {fault}") from None
        self._record(call, kind=StepKind.RESULT, tool=delegate.name, text=report, is_error=is_error)
        return report

    async def _ask(self) -> Reply:
        shared, model = self._shared, self._agent.model
        if shared.steps_taken >= shared.most_steps:
            raise _out_of_steps("team", shared.steps_taken)
        shared.steps_taken += 1
        request = {**self._opening, self._dialect.history_key: list(self._history)}
        if shared.tape and (body := shared.tape.reply_to(request)) is not None:
            reply = self._dialect.read(body, self._calls)
        else:
            body, seconds = await shared.clients(model).ask(self._dialect.path, request, self._limits, shared.deadline)
            reply = self._dialect.read(body, self._calls)
            usage = reply.usage.of_request(model.name, model.base_url, seconds)
            shared.usage += usage
            shared.requests.append(Request(usage=usage, ended=time.time(), step=len(shared.steps)))
        if shared.tape:
            shared.tape.record(request, body, len(shared.steps))
        self._history += reply.items
        # Recorded before the reply is judged usable: a forbidden call in a cut reply is still an attempt.
        self._record_reply(reply)
        require_usable(reply, model.params)
        return reply

    def _record_reply(self, reply: Reply) -> None:
        if reply.text.strip():
            self._record(None, kind=StepKind.SAY, text=reply.text)
        for call in reply.calls:
            if delegate := self._delegates.get(call.tool):
                task = task_of(call)
                self._record(
                    call, kind=StepKind.DELEGATE, tool=delegate.name, text=task or call.text, is_error=not task
                )
            else:
                self._record(call, kind=StepKind.CALL, tool=call.tool, text=call.text, args=call.args)

    def _record(self, call: ToolCall | None, **fields: Any) -> None:
        agent = self._agent.name if self._task_id else None
        self._shared.steps.append(Step(agent=agent, call_id=self._id(call) if call else None, **fields))

    def _id(self, call: ToolCall) -> str:
        """Some servers number the calls of every conversation from the start."""
        return f"{self._task_id}/{call.id}" if self._task_id else call.id


def _ending(fault: ModelError | _Ended) -> Ending:
    return fault.ending if isinstance(fault, _Ended) else ending_of(fault)


def _out_of_steps(who: str, steps: int) -> _Ended:
    problem = f"The {who} was still calling tools after {steps} steps."
    return _Ended(Ending.STEP_LIMIT, f"{problem} Raise `limits.steps` if it needs more.")
