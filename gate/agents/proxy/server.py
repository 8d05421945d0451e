"""The loopback server, and each program's own address on it."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from gate.agents.proxy.service import MAX_BYTES, REPLAY_PATH, ProxyRequest, ProxyResponse, Service, refusal
from gate.agents.proxy.session import Session
from gate.agents.proxy.upstream import Upstream
from gate.core.trace import Ending
from gate.model.client import ModelClient
from gate.model.settings import Model
from gate.spec.project import Agent, Case

if TYPE_CHECKING:
    from aiohttp import web

_HOST = "127.0.0.1"
_PLACEHOLDER_KEY = "gate-proxy-placeholder"
_NO_TRIAL = "No trial is running at this address. The gate serves a program only while it answers a message."


class ProgramAddress:
    """An address that one process keeps for its life. It serves one trial at a time, and nothing between them."""

    def __init__(self, url: str, upstream: Upstream) -> None:
        self.env = {
            "OPENAI_BASE_URL": f"{url}/v1",
            "OPENAI_API_BASE": f"{url}/v1",
            "OPENAI_API_KEY": _PLACEHOLDER_KEY,
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": _PLACEHOLDER_KEY,
            "GATE_REPLAY_URL": f"{url}{REPLAY_PATH}",
        }
        self._upstream = upstream
        self._service: Service | None = None
        self._requests: set[asyncio.Task[ProxyResponse]] = set()

    @asynccontextmanager
    async def trial(self, agent: Agent, case: Case) -> AsyncIterator[Session]:
        if self._service:
            raise RuntimeError("A line serves one trial at a time.")
        self._service = Service(Session(agent, case), self._upstream)
        try:
            yield self._service.session
        finally:
            self._service = None
            for task in self._requests:
                task.cancel()
            await asyncio.gather(*self._requests, return_exceptions=True)

    async def respond(self, request: "web.Request") -> ProxyResponse:
        if not self._service:
            return refusal(403, _NO_TRIAL)
        task = asyncio.create_task(_respond(self._service, request))
        self._requests.add(task)
        try:
            await asyncio.wait([task])
            return refusal(403, _NO_TRIAL) if task.cancelled() else task.result()
        finally:
            task.cancel()  # The program may have hung up.
            self._requests.discard(task)


class Proxy:
    """`client_for` may raise `ModelError`, which ends the trial that needed the client."""

    def __init__(self, env: Mapping[str, str], client_for: Callable[[Model], ModelClient]) -> None:
        self._upstream = Upstream(env, client_for)
        self._lines: WeakValueDictionary[str, ProgramAddress] = WeakValueDictionary()
        self._runner: web.AppRunner | None = None

    async def start(self) -> None:
        from aiohttp import web

        app = web.Application(client_max_size=MAX_BYTES)
        app.router.add_route("*", "/{line}/{path:.*}", self._handle)
        self._runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=1)
        await self._runner.setup()
        await web.TCPSite(self._runner, _HOST, 0).start()

    async def close(self) -> None:
        runner, self._runner = self._runner, None
        if runner:
            await runner.cleanup()

    def line(self) -> ProgramAddress:
        """The address lasts for as long as the caller keeps the line."""
        if not self._runner:
            raise RuntimeError("The proxy is not running.")
        token = secrets.token_hex(16)
        line = self._lines[token] = ProgramAddress(
            f"http://{_HOST}:{self._runner.addresses[0][1]}/{token}", self._upstream
        )
        return line

    async def _handle(self, request: "web.Request") -> "web.Response":
        from aiohttp import web

        line = self._lines.get(request.match_info["line"])
        response = await line.respond(request) if line else refusal(403, _NO_TRIAL)
        # The gate has done the retrying, and a late retry could land in the next trial.
        headers = {"x-should-retry": "false"}
        return web.Response(
            text=response.text, status=response.status, content_type=response.content_type, headers=headers
        )


async def _respond(service: Service, request: "web.Request") -> ProxyResponse:
    path = "/" + request.match_info["path"].strip("/").removeprefix("v1/")
    betas = request.headers.get("anthropic-beta", "") if "anthropic-version" in request.headers else None
    try:
        return await service.respond(ProxyRequest(request.method, path, await request.read(), betas))
    except Exception as error:  # The program could swallow this too, and the trial would pass.
        problem = f"The proxy could not handle the program's request: {type(error).__name__}: {error}"
        service.session.stop(Ending.ERROR, problem)
        return refusal(400, problem)
