"""The MCP servers of a run: one for each side of the change, however many tools it has."""

import asyncio
from collections.abc import Hashable
from contextlib import AsyncExitStack
from functools import partial
from typing import IO, Any

from gate.agents.kinds.host import Host
from gate.agents.kinds.process import Launch
from gate.agents.tools.endpoints import resolved
from gate.agents.tools.mcp_server import Connect, McpServer
from gate.agents.tools.response import ToolResponse
from gate.core.json_values import Json
from gate.spec.programs import RealTool
from gate.spec.project import Agent


class McpServers:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._current: dict[Hashable, McpServer] = {}
        self._all: list[McpServer] = []

    async def call(self, agent: Agent, tool: RealTool, name: str, args: Json) -> ToolResponse:
        key, connect = self._way_to(agent, tool)
        if key not in self._current or self._current[key].is_gone:
            self._current[key] = McpServer(connect)
            self._all.append(self._current[key])
        server = self._current[key]
        try:
            return await server.call(tool.name or name, args)
        except asyncio.CancelledError:
            server.abandon()  # One that hangs on this call may hang on every other.
            raise

    async def close(self) -> None:
        await asyncio.gather(*(server.close() for server in self._all))

    def _way_to(self, agent: Agent, tool: RealTool) -> tuple[Hashable, Connect]:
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
