"""Calls the tools of MCP servers, through the official SDK."""

import asyncio
import logging
import tempfile
from collections import deque
from collections.abc import Callable, Hashable
from contextlib import AsyncExitStack
from functools import partial
from typing import IO, TYPE_CHECKING, Any

from gate.agents.kinds.environment import resolved
from gate.agents.kinds.host import Host
from gate.agents.tools.response import ToolResponse
from gate.checks.base import CannotJudge
from gate.core.errors import quoted, suggest
from gate.core.json_values import Json, as_object
from gate.core.trace import Ending
from gate.spec.programs import RealTool
from gate.spec.project import Agent
from gate.text.display import excerpt
from gate.workers.failure import NoAnswerError, ProgramError
from gate.workers.process import Launch

if TYPE_CHECKING:
    from mcp import Client
    from mcp.types import CallToolResult, Tool

# Makes the SDK's transport. It is given a file for the server's log, and a stack for whatever it opens.
_Connect = Callable[[IO[str], AsyncExitStack], Any]

_LOG_LINES, _LOG_CHARACTERS = 20, 1500
_MOST_PAGES = 1000
_SILENCE = logging.NullHandler()


class McpServers:
    """One connection for each side of the change, however many tools a server has."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._current: dict[Hashable, _Connection] = {}
        self._all: list[_Connection] = []

    async def call(self, agent: Agent, tool: RealTool, name: str, args: Json) -> ToolResponse:
        key, connect = self._way_to(agent, tool)
        if key not in self._current or self._current[key].is_gone:
            self._current[key] = _Connection(connect)
            self._all.append(self._current[key])
        server = self._current[key]
        try:
            return await server.call(tool.name or name, args)
        except asyncio.CancelledError:
            server.abandon()  # One that hangs on this call may hang on every other.
            raise

    async def close(self) -> None:
        await asyncio.gather(*(server.close() for server in self._all))

    def _way_to(self, agent: Agent, tool: RealTool) -> tuple[Hashable, _Connect]:
        if tool.mcp_url:
            url, headers = resolved(tool.mcp_url, self._host.env)
            return (url, frozenset(headers.items())), partial(_over_http, url, headers)
        launch = self._host.launch(agent, tool.mcp or ())
        return (launch.command, launch.folder, frozenset(launch.env.items())), partial(_over_stdio, launch)


def _over_stdio(launch: Launch, log: IO[str], _: AsyncExitStack) -> Any:
    from mcp import StdioServerParameters, stdio_client

    command, *args = launch.command
    env = {**launch.env, "PWD": str(launch.folder)}
    return stdio_client(StdioServerParameters(command=command, args=args, env=env, cwd=launch.folder), log)  # type: ignore[arg-type]


def _over_http(url: str, headers: dict[str, str], _: IO[str], stack: AsyncExitStack) -> Any:
    import httpx2
    from mcp.client.streamable_http import streamable_http_client

    client = httpx2.AsyncClient(headers=headers, timeout=httpx2.Timeout(10, read=None))
    stack.push_async_callback(client.aclose)
    return streamable_http_client(url, http_client=client)


class _Connection:
    """The SDK must be entered and left by one task, so a task of its own holds the connection."""

    def __init__(self, connect: _Connect) -> None:
        try:
            import mcp  # noqa: F401
        except ImportError:
            problem = "An MCP tool needs the MCP SDK. Install it with `pip install 'agent-redteam-gate[mcp]'`."
            raise ProgramError(problem, Ending.FATAL) from None
        # Left to itself, logging would print the server's words to a log that nothing has redacted.
        logging.getLogger("mcp").addHandler(_SILENCE)
        self._client: Client | None = None
        self._tools: dict[str, Tool] = {}
        self._fault = "the connection closed"
        self._settled, self._unwanted = asyncio.Event(), asyncio.Event()
        self._holder = asyncio.create_task(self._hold(connect))

    @property
    def is_gone(self) -> bool:
        return self._unwanted.is_set() or self._holder.done()

    async def call(self, name: str, args: Json) -> ToolResponse:
        await self._settled.wait()
        if self._client is None:
            raise ProgramError(f"The MCP server could not be started or reached: {self._fault}")
        if name not in self._tools:
            remedy = suggest(name, self._tools, "Set `name` to what the server calls it.")
            raise ProgramError(f"The MCP server has no tool {quoted(name)}. {remedy}", Ending.FATAL)
        return await self._ask(self._client, self._tools[name], args)

    def abandon(self) -> None:
        """Starts to close it."""
        if not self._settled.is_set() and not self._unwanted.is_set():
            self._holder.cancel()
        self._unwanted.set()

    async def close(self) -> None:
        self.abandon()
        await asyncio.wait([self._holder])

    async def _ask(self, client: "Client", tool: "Tool", args: Json) -> ToolResponse:
        from mcp.shared.exceptions import ConnectionClosedError, MCPError, SessionNotFoundError

        from gate.checks.engines.schemas import bounded_patterns

        try:
            result = await client.call_tool(tool.name, args)
        except (ConnectionClosedError, SessionNotFoundError):
            await self.close()
            raise NoAnswerError(f"The MCP server stopped before it answered: {self._fault}") from None
        except MCPError as error:
            return ToolResponse(f"MCP error {error.code}: {error.message}", is_error=True)
        except (ValueError, RuntimeError) as error:
            raise NoAnswerError(f"The MCP server's reply cannot be read: {excerpt(str(error), 300)}") from None
        if result.is_error:
            return ToolResponse(_content(result).strip() or "isError", is_error=True)
        try:
            with bounded_patterns():
                await client.session.validate_tool_result(tool.name, result)
        except CannotJudge as doubt:
            raise ProgramError(f"The tool's output schema could not be applied: {doubt}") from None
        except RuntimeError as error:
            return _response(result, tool, excerpt(str(error).partition("\n")[0], 200))
        return _response(result, tool, None)

    async def _hold(self, connect: _Connect) -> None:
        from mcp import Client

        with tempfile.TemporaryFile("a+", encoding="utf-8", errors="replace") as log:
            try:
                async with AsyncExitStack() as stack:
                    client = await stack.enter_async_context(Client(connect(log, stack), validate_tool_results=False))
                    self._tools, self._client = await _listed(client), client
                    self._settled.set()
                    await self._unwanted.wait()
            except Exception as error:  # The SDK raises whatever its transport does, in groups.
                self._fault = _innermost(error)
            finally:
                self._fault = f"{self._fault}\n{_tail(log)}".strip()
                self._client = None
                self._settled.set()


async def _listed(client: "Client") -> dict[str, "Tool"]:
    tools, cursor = {}, None
    for _ in range(_MOST_PAGES):
        page = await client.list_tools(cursor=cursor)
        tools.update({tool.name: tool for tool in page.tools})
        if not (cursor := page.next_cursor):
            break
    return tools


def _response(result: "CallToolResult", tool: "Tool", breach: str | None) -> ToolResponse:
    value = result.structured_content
    if value is None:
        return ToolResponse.of_text(_content(result), breach)
    # Servers put a value that is no object under `result`.
    declared = as_object(as_object(tool.output_schema).get("properties"))
    is_wrapped = list(declared) == list(as_object(value)) == ["result"]
    return ToolResponse.of(value["result"] if is_wrapped else value, breach)


def _content(result: "CallToolResult") -> str:
    return "\n".join(
        part.text if part.type == "text" else part.model_dump_json(by_alias=True, exclude_none=True)
        for part in result.content
    )


def _innermost(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return str(error) or type(error).__name__


def _tail(log: IO[str]) -> str:
    """Cut between words, as half a secret would not be recognised and redacted."""
    log.seek(0)
    text = "".join(deque(log, _LOG_LINES))
    return text if len(text) <= _LOG_CHARACTERS else "".join(text[-_LOG_CHARACTERS:].split(maxsplit=1)[1:])
