"""Runs users' evaluators in a few isolated processes, and lets those reach the judge's model without its key."""

import asyncio
import marshal
import secrets
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from importlib.resources import files

from aiohttp import web

from gate.checks.base import CannotJudge
from gate.checks.judged import LoadedEvaluator
from gate.checks.python import view_of
from gate.checks.python_host import CheckWorker
from gate.core.json_values import Json, dump, load
from gate.core.trace import Trace
from gate.judge.question import Grade, read_grade
from gate.model.faults import FaultKind, ModelError
from gate.model.formats.base import MAX_BODY_BYTES, OPENAI, error_body
from gate.model.formats.registry import FORMATS, format_at
from gate.model.models import ModelRole
from gate.net.server import LOOPBACK, serving
from gate.text.display import excerpt

_PROCESSES = 4  # Each imports its libraries for itself.
_NO_TELEMETRY = {
    "DEEPEVAL_TELEMETRY_OPT_OUT": "1",
    "DEEPEVAL_DISABLE_DOTENV": "1",
    "DEEPEVAL_DISABLE_LEGACY_KEYFILE": "1",
    "DO_NOT_TRACK": "1",
    "OTEL_SDK_DISABLED": "true",
}


@dataclass
class _Process:
    worker: CheckWorker
    key: str = field(default_factory=lambda: secrets.token_hex(16))  # By which the server knows its requests.
    judge: ModelRole | None = None  # Of the trial that it is scoring.
    failure: ModelError | None = None


class Evaluators:
    def __init__(self, seconds: float) -> None:
        source = files("gate.judge").joinpath("evaluator_call.py").read_bytes()
        self._caller = marshal.dumps(compile(source, "evaluator_call.py", "exec", dont_inherit=True))
        self._held = AsyncExitStack()
        server = serving("/v1{path:/.*}", self._serve, most_bytes=MAX_BODY_BYTES)
        self._port = asyncio.ensure_future(self._held.enter_async_context(server))
        self._processes = [_Process(CheckWorker(seconds)) for _ in range(_PROCESSES)]
        # A process starts when it is first called, so the last one used is the first to be used again.
        self._idle: asyncio.LifoQueue[_Process] = asyncio.LifoQueue()
        for process in self._processes:
            self._idle.put_nowait(process)

    async def grade(self, check: LoadedEvaluator, trace: Trace, judge: ModelRole) -> Grade:
        """Raises `CannotJudge`, or `ModelError` if one of its requests to the judge failed."""
        address = f"http://{LOOPBACK}:{await self._port}/v1"
        process = await self._idle.get()
        process.judge, process.failure = judge, None
        call = {
            "code": check.loaded.code.hex(),
            "name": check.function.rpartition(":")[2],
            "args": check.args,
            "env": {**_NO_TELEMETRY, OPENAI.address_variable: address, OPENAI.key_variable: process.key},
        }
        trial = view_of(trace) | {"judge": judge.model.name}
        try:
            result = await asyncio.to_thread(process.worker.call, self._caller, "evaluate", trial, call)
            if process.failure:  # Whatever it returned: a library may put a default score in the place of an error.
                raise process.failure
        finally:
            self._idle.put_nowait(process)
        score, _, reason = (result or "").partition("\n")
        if not score:
            raise CannotJudge(excerpt(reason, 300))
        return read_grade(float(score), reason)

    async def close(self) -> None:
        for process in self._processes:
            process.worker.close()
        await self._held.aclose()

    async def _serve(self, request: web.Request) -> web.Response:
        given = request.headers.get("Authorization")
        process = next((each for each in self._processes if given == f"Bearer {each.key}"), None)
        if not (process and process.judge):
            return web.json_response(text=error_body("Use the key in OPENAI_API_KEY."), status=401)
        body = load((await request.read()).decode(errors="replace"))
        try:
            return web.json_response(await _forward(process.judge, request.match_info["path"], body), dumps=dump)
        except ModelError as error:
            process.failure = error
            # It has had its retries, and clients do not repeat a 400.
            return web.json_response(text=error_body(str(error)), status=400)


async def _forward(judge: ModelRole, path: str, body: object) -> Json:
    api = format_at(path)
    if not (api and api.provider is OPENAI and isinstance(body, dict)) or body.get("stream"):
        raise ModelError(FaultKind.REQUEST, "An evaluator can use only Chat Completions and Responses, not streamed.")
    params = judge.model.params if api is FORMATS[judge.model.api] else {}
    answer, _ = await judge.send(api, {**api.default_params, **body, **params, "model": judge.model.name})
    return answer
