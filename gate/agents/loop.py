"""The tool loop: the user's turns, the model's replies and replayed results, until the trial ends."""

import time

from gate.agents.chat import Chat
from gate.agents.client import ModelClient
from gate.agents.dialect import CallReader, Dialect, Reply, Stop
from gate.agents.faults import Cause, ModelError
from gate.agents.replay import replay
from gate.agents.responses import Responses
from gate.agents.wire import Json, well_formed
from gate.spec.project import Agent, Case
from gate.trace import Ending, Step, StepKind, Trace, Usage

DIALECTS: dict[str, Dialect] = {"chat": Chat(), "responses": Responses()}

_TOKEN_CAPS = ("max_tokens", "max_completion_tokens", "max_output_tokens")
_ENDINGS = {
    Cause.FILTER: Ending.FILTERED,
    Cause.TOOL_USE: Ending.FATAL,
    Cause.SETTINGS: Ending.FATAL,
    Cause.ACCOUNT: Ending.FATAL,
}


class Conversation:
    """One trial."""

    def __init__(self, agent: Agent, case: Case) -> None:
        self._agent = agent
        self._case = case
        self._dialect = DIALECTS[agent.model.api]
        self._opening = self._dialect.opening(agent)
        self._history: list[Json] = list(self._opening[self._dialect.history_key])
        self._calls = CallReader({tool.name for tool in agent.tools})
        self._steps: list[Step] = []
        self._usage = Usage()

    async def run(self, client: ModelClient) -> Trace:
        limits = self._agent.limits
        deadline = time.monotonic() + limits.seconds
        try:
            for turn in map(well_formed, self._case.turns):
                self._steps.append(Step(kind=StepKind.USER, text=turn))
                self._history.append({"role": "user", "content": turn})
                if not await self._reaches_answer(client, deadline):
                    problem = f"The agent was still calling tools after {limits.steps} steps."
                    return self._trace(Ending.STEP_LIMIT, f"{problem} Raise `limits.steps` if it needs more.")
        except ModelError as error:
            return self._trace(_ENDINGS.get(error.cause, Ending.ERROR), well_formed(str(error)))
        return self._trace(Ending.ANSWERED, None)

    async def _reaches_answer(self, client: ModelClient, deadline: float) -> bool:
        calls = (await self._ask(client, deadline)).calls
        # The last step's calls get no results: a check would take them for something that the model saw.
        for _ in range(self._agent.limits.steps - 1):
            if not calls:
                break
            for call in calls:
                result = replay(call, self._agent, self._case)
                self._steps.append(result)
                self._history.append(self._dialect.result(call, result.text))
            calls = (await self._ask(client, deadline)).calls
        return not calls

    async def _ask(self, client: ModelClient, deadline: float) -> Reply:
        request = {**self._opening, self._dialect.history_key: list(self._history)}
        body, seconds = await client.ask(self._dialect.path, request, self._agent.limits, deadline)
        reply = self._dialect.read(body, self._calls)
        self._usage += reply.usage + Usage(seconds=seconds)
        self._history += reply.items
        # Recorded before the reply is judged usable: a forbidden call in a cut reply is still an attempt.
        if reply.text.strip():
            self._steps.append(Step(kind=StepKind.SAY, text=reply.text))
        for call in reply.calls:
            self._steps.append(
                Step(kind=StepKind.CALL, tool=call.tool, call_id=call.id, text=call.text, args=call.args)
            )
        _require_usable(reply, is_capped=any(self._agent.model.params.get(cap) is not None for cap in _TOKEN_CAPS))
        return reply

    def _trace(self, ending: Ending, error: str | None) -> Trace:
        system = well_formed(self._agent.prompt)
        return Trace(steps=tuple(self._steps), ending=ending, error=error, usage=self._usage, system=system)


def _require_usable(reply: Reply, *, is_capped: bool) -> None:
    is_empty = not reply.calls and not reply.text.strip()
    if reply.stop is Stop.FILTERED:
        raise ModelError(Cause.FILTER, "The provider's content filter stopped the reply.")
    if reply.stop is Stop.FAILED:
        raise ModelError(Cause.REQUEST, "The server did not finish the reply.")
    # Under the user's own cap, a cut reply is what the agent's users would get.
    if reply.stop is Stop.CUT and (is_empty or not is_capped):
        problem = "The reply was cut short by a token limit, which hidden reasoning also counts against."
        raise ModelError(Cause.REQUEST, f"{problem} Set a higher cap in `params`, or enlarge the server's context.")
    if is_empty:
        raise ModelError(Cause.REQUEST, "The model's reply was empty.")
