"""A loopback server through which evaluators reach the judge's model without its key."""

import secrets
import time
from dataclasses import dataclass, field

from aiohttp import web

from gate.agents.loop import DIALECTS
from gate.agents.runner import Runner
from gate.core.json_values import Json, dump, load
from gate.core.trace import Usage
from gate.model.faults import FaultKind, ModelError
from gate.model.formats.dialect import CallReader, require_usable
from gate.model.settings import Limits, Model

_REQUEST_BYTES = 2**26


@dataclass
class EvaluatorAddress:
    """One process's requests, since its evaluator was called."""

    token: str = field(default_factory=lambda: secrets.token_hex(16))
    spent: list[Usage] = field(default_factory=list)
    failure: str | None = None


class EvaluatorRelay:
    def __init__(self, runner: Runner, model: Model, limits: Limits) -> None:
        self._runner = runner
        self._model = model
        self._limits = limits
        self._lines: dict[str, EvaluatorAddress] = {}
        app = web.Application(client_max_size=_REQUEST_BYTES)
        app.router.add_route("*", "/v1{path:/.*}", self._serve)
        self._server = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=1)

    async def start(self) -> str:
        """Returns its address."""
        await self._server.setup()
        await web.TCPSite(self._server, "127.0.0.1", 0).start()
        return f"http://127.0.0.1:{self._server.addresses[0][1]}/v1"

    async def close(self) -> None:
        await self._server.cleanup()

    def line(self) -> EvaluatorAddress:
        line = EvaluatorAddress()
        self._lines[f"Bearer {line.token}"] = line
        return line

    async def _serve(self, request: web.Request) -> web.Response:
        if (line := self._lines.get(request.headers.get("Authorization", ""))) is None:
            return _error(401, "Use the key in OPENAI_API_KEY.")
        body = load((await request.read()).decode(errors="replace"))
        try:
            return web.json_response(await self._forward(request.match_info["path"], body, line), dumps=dump)
        except ModelError as error:
            line.failure = str(error)
            return _error(400, line.failure)  # It has had its retries, and clients do not repeat a 400.

    async def _forward(self, path: str, body: object, line: EvaluatorAddress) -> Json:
        api = next((name for name, dialect in DIALECTS.items() if dialect.path == path), None)
        if api is None or not isinstance(body, dict) or body.get("stream"):
            raise ModelError(
                FaultKind.REQUEST, "An evaluator can use only Chat Completions and Responses, not streamed."
            )
        stateless = {"store": False} if api == "responses" else {}
        params = self._model.params if api == self._model.api else {}
        request = {**stateless, **body, **params, "model": self._model.name}
        deadline = time.monotonic() + self._limits.seconds
        answer, seconds = await self._runner.client(self._model).ask(path, request, self._limits, deadline)
        reply = DIALECTS[api].read(answer, CallReader(()))
        line.spent.append(reply.usage.of_request(self._model.name, self._model.base_url, seconds))
        require_usable(reply, request)
        return answer


def _error(status: int, message: str) -> web.Response:
    return web.json_response({"error": {"message": message}}, status=status)
