"""A real function, endpoint or MCP tool: the case's one turn is its arguments, and its result is the answer."""

import asyncio
import json
import time
from contextlib import AsyncExitStack
from functools import cached_property
from typing import TYPE_CHECKING

from pydantic import ValidationError

from gate.agents.kinds.environment import resolved
from gate.agents.kinds.host import Host
from gate.agents.tools.mcp_servers import McpServers
from gate.agents.tools.response import ToolResponse, misfit
from gate.checks.base import CannotJudge
from gate.core.json_values import Json, dump, well_formed
from gate.core.trace import Ending, Step, StepKind, Trace
from gate.core.usage import Usage
from gate.net.http import TooLargeError, send_async
from gate.spec.programs import RealTool, ToolEndpoint
from gate.spec.project import Agent, Case
from gate.workers.failure import FunctionError, NoAnswerError, ProgramError

if TYPE_CHECKING:
    import httpx2

_CALL_ID = "call_1"


class ToolKind:
    def __init__(self, host: Host) -> None:
        self._env = host.env
        self._workers = host.workers
        self._servers = McpServers(host)
        self._opened = AsyncExitStack()
        self._opened.push_async_callback(self._servers.close)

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
        await self._opened.aclose()

    async def _bounded(self, agent: Agent, tool: RealTool, name: str, args: Json) -> ToolResponse:
        limits = agent.limits
        seconds, key = min((limits.request_seconds, "request_seconds"), (limits.seconds, "seconds"))
        try:
            async with asyncio.timeout(seconds):
                response = await self._call(agent, tool, name, args)
        except TimeoutError:
            raise NoAnswerError(
                f"The tool gave no answer in {seconds:g} s. Raise `limits.{key}` if it needs more."
            ) from None
        if len(response.text) > limits.reply_bytes:
            raise _too_large(limits.reply_bytes)
        return response

    async def _call(self, agent: Agent, tool: RealTool, name: str, args: Json) -> ToolResponse:
        if tool.url:
            return await self._request(tool.url, args, agent.limits.reply_bytes)
        if not tool.python:
            return await self._servers.call(agent, tool, name, args)
        async with self._workers.lease(agent) as worker:
            try:
                return ToolResponse.of(await worker.call(**args))
            except FunctionError as error:
                return ToolResponse(error.summary, is_error=True)

    async def _request(self, endpoint: ToolEndpoint, args: Json, most_bytes: int) -> ToolResponse:
        import httpx2

        url, headers = resolved(endpoint, self._env)
        try:
            self._client.cookies.clear()  # No case depends on another.
            if endpoint.method == "GET":
                url, body = str(httpx2.URL(url).copy_merge_params(_query(args))), None
            else:
                body = args
            reply = await send_async(
                self._client, endpoint.method, url, seconds=None, most_bytes=most_bytes, headers=headers, json=body
            )
        except TooLargeError:
            raise _too_large(most_bytes) from None
        except (httpx2.ReadError, httpx2.RemoteProtocolError) as error:
            raise NoAnswerError(f"The tool's response broke off ({type(error).__name__}).") from None
        except (httpx2.HTTPError, httpx2.InvalidURL, OSError, ValueError) as error:
            raise ProgramError(f"The tool could not be reached: {str(error) or type(error).__name__}") from None
        if reply.status >= 400:
            return ToolResponse(f"HTTP {reply.status} {reply.text}".strip(), is_error=True)
        if reply.is_redirect:
            # It would carry the headers, and so the credentials, to wherever it points.
            problem = f"The tool answered {reply.status}. Redirects are not followed: give the final `url`."
            raise ProgramError(problem, Ending.FATAL)
        return ToolResponse.of_text(reply.text)

    @cached_property
    def _client(self) -> "httpx2.AsyncClient":
        import httpx2

        # Unlike httpx, it trusts the system's authorities, and unpacks a compressed body a little at a time.
        client = httpx2.AsyncClient(timeout=None)
        self._opened.push_async_callback(client.aclose)
        return client


def _query(args: Json) -> dict[str, list[str]]:
    lists = {name: value if isinstance(value, list) else [value] for name, value in args.items() if value is not None}
    return {name: [each if isinstance(each, str) else dump(each) for each in items] for name, items in lists.items()}


def _too_large(most_bytes: int) -> ProgramError:
    return NoAnswerError(f"The tool's response is over {most_bytes:,} bytes. Raise `limits.reply_bytes` to allow it.")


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
