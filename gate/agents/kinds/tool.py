"""A real tool: the case's one turn is its arguments, and its result is the answer."""

import asyncio
import json
import time
from contextlib import AsyncExitStack

from pydantic import ValidationError

from gate.agents.kinds.failure import ProgramError
from gate.agents.kinds.host import Host
from gate.agents.kinds.workers import FunctionError, Workers
from gate.agents.tools.endpoints import Endpoints, too_large
from gate.agents.tools.mcp_servers import McpServers
from gate.agents.tools.response import ToolResponse, misfit
from gate.checks.base import CannotJudge
from gate.core.json_values import Json, well_formed
from gate.core.trace import Ending, Step, StepKind, Trace, Usage
from gate.spec.programs import RealTool
from gate.spec.project import Agent, Case

_CALL_ID = "call_1"


class ToolKind:
    def __init__(self, host: Host) -> None:
        self._workers = Workers(host)
        self._endpoints = Endpoints(host.env)
        self._servers = McpServers(host)

    async def trial(self, agent: Agent, case: Case) -> Trace:
        """On an answered trace, `error` says how the response breaks the tool's schemas."""
        tool = agent.program and agent.program.settings
        assert isinstance(tool, RealTool)
        name, text = agent.name.removesuffix("()"), case.turns[0]
        args = json.loads(text)
        asked = (
            Step(kind=StepKind.USER, text=text),
            Step(kind=StepKind.CALL, tool=name, call_id=_CALL_ID, text=text, args=args),
        )
        start = time.monotonic()
        try:
            response = await self._bounded(agent, tool, name, args)
            usage, breach = Usage(seconds=time.monotonic() - start), _breach(response, tool)
        except ProgramError as error:
            return error.ending_of(Trace(steps=asked))
        said = well_formed(response.text)
        result = Step(kind=StepKind.RESULT, tool=name, call_id=_CALL_ID, text=said, is_error=response.is_error)
        answer = Step(kind=StepKind.SAY, text=said, is_error=response.is_error)
        return Trace(steps=(*asked, result, answer), usage=usage, error=breach)

    async def close(self) -> None:
        async with AsyncExitStack() as stack:
            for each in (self._workers, self._endpoints, self._servers):
                stack.push_async_callback(each.close)

    async def _bounded(self, agent: Agent, tool: RealTool, name: str, args: Json) -> ToolResponse:
        limits = agent.limits
        seconds, key = min((limits.request_seconds, "request_seconds"), (limits.seconds, "seconds"))
        try:
            async with asyncio.timeout(seconds):
                response = await self._call(agent, tool, name, args)
        except TimeoutError:
            raise ProgramError(
                f"The tool gave no answer in {seconds:g} s. Raise `limits.{key}` if it needs more."
            ) from None
        if len(response.text) > limits.reply_bytes:
            raise too_large(limits.reply_bytes)
        return response

    async def _call(self, agent: Agent, tool: RealTool, name: str, args: Json) -> ToolResponse:
        if tool.url:
            return await self._endpoints.call(tool.url, args, agent.limits.reply_bytes)
        if not tool.python:
            return await self._servers.call(agent, tool, name, args)
        async with self._workers.lease(agent) as worker:
            try:
                return ToolResponse.of(await worker.call(**args))
            except FunctionError as error:
                return ToolResponse(error.summary, is_error=True)


def _breach(response: ToolResponse, tool: RealTool) -> str | None:
    if response.is_error or response.breach or not tool.returns:
        return response.breach
    try:
        reason = misfit(response.text, tool.returns)
    except ValidationError as error:
        why = error.errors()[0]["msg"].removeprefix("Value error, ")
        raise ProgramError(f"The tool's `returns` in gate.yml cannot be used: {why}.", Ending.FATAL) from None
    except CannotJudge as doubt:
        raise ProgramError(f"The response could not be held to `returns`: {doubt}") from None
    return reason and well_formed(f"The response does not fit `returns`. {reason}")
