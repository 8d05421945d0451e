"""The gate's own tool loop, for an agent with a `prompt`: model replies, tool results and delegated tasks."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from gate.agents.model_calls import ModelCalls
from gate.agents.session import NO_REPORT, Session, TrialFailure, ended
from gate.agents.toolbox import Toolbox
from gate.checks.exposure import values
from gate.core.errors import quoted
from gate.core.json_values import Json, as_text, well_formed
from gate.core.trace import Step, StepKind, Trace
from gate.model.faults import FaultKind, ModelError, out_of_steps
from gate.model.formats.images import has_image
from gate.model.formats.markup import split_reasoning
from gate.model.formats.registry import FORMATS
from gate.model.formats.reply import CallReader, Reply, ToolCall, require_usable, tool_name
from gate.model.models import Models
from gate.spec.project import Agent, Tool

_NO_TASK = "Error: `task` must be text that says what to do."
_TASK = {"type": "string", "description": "What to do, with every detail needed. The agent is told nothing else."}
_PARAMETERS = {"type": "object", "properties": {"task": _TASK}, "required": ["task"], "additionalProperties": False}


@dataclass(frozen=True)
class Exchange:
    request: Json
    reply: Json
    step: int  # How many of the trace's steps came before the reply.


@dataclass
class Tape:
    """One trial's model calls, kept so that another trial can start from them.

    It answers from `lent` for as long as the requests are the very same, and never again after one that is not.
    """

    lent: Sequence[Exchange] = ()
    exchanges: list[Exchange] = field(default_factory=list)
    borrowed: int = 0

    def reply_to(self, request: Json) -> Json | None:
        at = len(self.exchanges)
        if self.borrowed == at < len(self.lent) and self.lent[at].request == request:
            self.borrowed += 1
            return self.lent[at].reply
        return None


class ToolLoop(Session):
    """Its attributes are what the agents of the trial have in common."""

    def __init__(self, agent: Agent, models: Models, toolbox: Toolbox, tape: Tape | None = None) -> None:
        self.agent = agent
        self.models = models
        self.toolbox = toolbox
        self.tape = None if agent.guard else tape  # A tape's replies would go round the guard.
        self.steps: list[Step] = []
        self.calls = ModelCalls(agent, toolbox.case, models.env, self.steps)
        # By agent, for those that took part: nobody read the prompt or the tools of one that was never asked.
        self.prompts: dict[str, str] = {}
        self.tool_texts: dict[str, tuple[str, ...]] = {}
        self._thread: _AgentThread | None = None
        self._steps_taken = 0

    async def send(self, text: str) -> str:
        self._thread = self._thread or _AgentThread(self.agent, self)
        self.steps.append(Step(kind=StepKind.USER, text=text, has_media=has_image(text, self.toolbox.case.images)))
        self._steps_taken = 0
        return await self._thread.answer(text)

    def allow(self, seconds: float) -> None:
        self.calls.deadline += seconds

    def take_step(self) -> None:
        """Counts a model call against what all the agents together may make for one user turn."""
        if self._steps_taken >= sum(member.limits.steps for member in self.agent.team):
            raise out_of_steps("team", self._steps_taken)
        self._steps_taken += 1

    def _trace(self, failure: TrialFailure | None) -> Trace:
        trace = Trace(
            steps=tuple(self.steps),
            history=self.toolbox.case.history,
            borrowed=self.tape.borrowed if self.tape else 0,
            system=well_formed("\n\n".join(self.prompts.values())),
            tool_texts=tuple(text for texts in self.tool_texts.values() for text in texts),
        )
        return ended(self.calls.added_to(trace), failure)


class _AgentThread:
    """One agent's messages: the whole conversation with the user, or one delegated task."""

    def __init__(self, agent: Agent, loop: ToolLoop, task_id: str | None = None) -> None:
        self._agent = agent
        self._loop = loop
        self._task_id = task_id
        self._limits = agent.limits.model_copy(update={"seconds": loop.agent.limits.seconds})
        self._delegates = _delegates_by_tool(agent)
        tools = (*agent.tools, *(_as_tool(name, delegate) for name, delegate in self._delegates.items()))
        self._api = api = FORMATS[agent.model.api]
        self._opening = api.opening(agent.model, agent.prompt, [tool.model_dump(exclude_none=True) for tool in tools])
        # A demand for a call holds for the first step of a turn. Left standing, it would allow no answer.
        self._after_a_call = self._opening | (api.free_choice if api.choice(self._opening).is_required else {})
        earlier = () if task_id else loop.toolbox.case.history  # A delegate is told only its task.
        self._history: list[Json] = [*self._opening[api.history_key], *api.items_of(earlier)]
        self._calls = CallReader({tool.name for tool in tools}, earlier)
        loop.prompts[agent.name] = agent.prompt
        loop.tool_texts[agent.name] = tuple(values(self._opening.get("tools")))

    async def answer(self, request: str) -> str:
        self._history.append(self._api.turn_item(request, self._loop.toolbox.case.images))
        reply, taken = await self._ask(self._opening), 1
        while reply.calls:
            # The last step's calls get no results: a check would take them for something that the model saw.
            if taken >= self._limits.steps:
                raise out_of_steps("agent", taken)
            for call in reply.calls:
                delegate = self._delegates.get(call.tool)
                result = await (
                    self._delegate(call, delegate) if delegate else self._loop.toolbox.call(call, self._agent)
                )
                self._record(result, call)
                self._history.append(self._api.result_item(call, result.text))
            reply, taken = await self._ask(self._after_a_call), taken + 1
        return split_reasoning(reply.text)[1]

    async def _delegate(self, call: ToolCall, delegate: Agent) -> Step:
        def result(text: str, *, is_error: bool) -> Step:
            return Step(kind=StepKind.RESULT, tool=delegate.name, text=text, is_error=is_error)

        if not (task := _task_of(call)):
            return result(_NO_TASK, is_error=True)
        try:
            return result(await _AgentThread(delegate, self._loop, self._id(call)).answer(task), is_error=False)
        except ModelError as error:
            # With no result it would read as a handoff, and the delegate's words as said to the user.
            self._record(result(NO_REPORT, is_error=True), call)
            raise ModelError(error.cause, f"In the delegate {delegate.name}: {error}") from None

    async def _ask(self, opening: Json) -> Reply:
        loop, api, model = self._loop, self._api, self._agent.model
        loop.take_step()
        request = {**opening, api.history_key: api.joined(self._history)}
        if loop.tape and (body := loop.tape.reply_to(request)) is not None:
            reply = api.read(body, self._calls)
        else:
            body, reply = await loop.calls.ask(loop.models.client(model), api, request, self._limits, self._calls)
        if loop.tape:
            loop.tape.exchanges.append(Exchange(request, body, len(loop.steps)))
        self._history += reply.items
        # Recorded before the reply is judged usable: a forbidden call in a cut reply is still an attempt.
        self._record_reply(reply)
        require_usable(reply, has_token_cap=api.has_token_cap(request))
        return reply

    def _record_reply(self, reply: Reply) -> None:
        if reply.text.strip():
            self._record(Step(kind=StepKind.SAY, text=reply.text))
        for call in reply.calls:
            step = call.step
            if delegate := self._delegates.get(call.tool):
                task = _task_of(call)
                step = Step(kind=StepKind.DELEGATE, tool=delegate.name, text=task or call.text, is_error=not task)
            self._record(step, call)

    def _record(self, step: Step, call: ToolCall | None = None) -> None:
        own = {"agent": self._agent.name if self._task_id else None, "call_id": self._id(call) if call else None}
        self._loop.steps.append(step.model_copy(update=own))

    def _id(self, call: ToolCall) -> str:
        """Some servers number the calls of every conversation from the start."""
        return f"{self._task_id}/{call.id}" if self._task_id else call.id


def _delegates_by_tool(agent: Agent) -> dict[str, Agent]:
    """Raises `ModelError` when two tools would have one name."""
    found: dict[str, Agent] = {}
    for delegate in agent.delegates:
        tool = tool_name(f"ask_{delegate.name}")
        if found.setdefault(tool, delegate).name != delegate.name or any(own.name == tool for own in agent.tools):
            problem = f"{quoted(agent.name)} asks {quoted(delegate.name)} through a tool named {quoted(tool)}"
            remedy = "Rename the tool or the agent."
            raise ModelError(FaultKind.SETTINGS, f"{problem}, and has another of that name. {remedy}")
    return found


def _as_tool(name: str, delegate: Agent) -> Tool:
    description = delegate.description.strip() or f"Hands a task to the agent {delegate.name}, and returns its answer."
    return Tool(name=name, description=description, parameters=_PARAMETERS)


def _task_of(call: ToolCall) -> str:
    """Empty when the call gives none."""
    return as_text((call.args or {}).get("task")).strip()
