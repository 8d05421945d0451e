"""The proxy's loopback server: each program's own address on it, the paths that it serves, and where they lead."""

import asyncio
import re
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

from aiohttp import web

from gate.agents.proxy.relay import Relay
from gate.agents.proxy.trial import ProxiedTrial
from gate.core.json_values import Json, as_text, dump, load
from gate.core.patterns import lazy_re
from gate.model.access import AZURE, EVERY_PROVIDER, upstream
from gate.model.client import ModelClient
from gate.model.faults import PER_REQUEST, FaultKind, ModelError
from gate.model.formats.base import MAX_BODY_BYTES, OPENAI, Provider, error_body
from gate.model.formats.converse import BEDROCK
from gate.model.formats.gemini import GEMINI
from gate.model.formats.registry import format_at, provider_of, unversioned
from gate.model.models import Models
from gate.net.server import LOOPBACK, serving
from gate.spec.project import Agent, Case

_REPLAY_PATH = "/replay"
# No model writes text at these.
_SCREENING = lazy_re(r"/moderations|/guardrail/\w+/version/\w+/apply", re.ASCII)
_PASSED = lazy_re(
    r"/embeddings|/models/\w[\w.-]*:(countTokens|embedContent|batchEmbedContents)"
    r"|/model/(?=.*embed)\w[\w.:-]*/invoke|/model/\w[\w.:-]*/count-tokens",
    re.ASCII,
)
_ON_AZURE = lazy_re(r"/openai(?:/v1)?(?:/deployments/([^/]+))?(/.+)")
# If its address ends otherwise, google-genai leaves the model out of a request for Vertex AI.
_ENDINGS = {OPENAI: "/v1", AZURE: "/", GEMINI: "/proxy.googleapis.com"}
_SIGNED_FOR = lazy_re(r"AWS4-\S+ Credential=[^/]*/\d+/([^/]+)/")
_LISTING = lazy_re(r"/models(/\w[\w.:@-]*)*", re.ASCII)
_LABELS = frozenset({"model", "metadata", "user", "safety_identifier", "prompt_cache_key", "labels", "requestMetadata"})
_PLACEHOLDER_KEY = "gate-proxy-placeholder"
_NO_TRIAL = "No trial is running at this address. The gate serves a program only while it answers a message."


class Proxy:
    def __init__(self, models: Models) -> None:
        self.port = 0
        self._models = models
        self._lines: WeakValueDictionary[str, ProgramAddress] = WeakValueDictionary()

    def line(self) -> "ProgramAddress":
        """A new address, which lasts for as long as the caller keeps it."""
        token = secrets.token_hex(16)
        line = self._lines[token] = ProgramAddress(f"http://{LOOPBACK}:{self.port}/{token}", self._models)
        return line

    async def handle(self, request: web.Request) -> web.Response:
        line = self._lines.get(request.match_info["line"])
        response = await line.respond(request) if line else _refusal(403, _NO_TRIAL)
        # The gate has done the retrying, and a late retry could land in the next trial.
        response.headers["x-should-retry"] = "false"
        return response


@asynccontextmanager
async def proxy(models: Models) -> AsyncIterator[Proxy]:
    server = Proxy(models)
    async with serving("/{line}/{path:.*}", server.handle, most_bytes=MAX_BODY_BYTES) as server.port:
        yield server


class ProgramAddress:
    """An address that one process keeps for its life. It serves one trial at a time, and nothing between them."""

    def __init__(self, url: str, models: Models) -> None:
        self.env = {
            "GATE_REPLAY_URL": f"{url}{_REPLAY_PATH}",
            "OPENAI_API_BASE": f"{url}/v1",
            "GOOGLE_VERTEX_BASE_URL": url + _ENDINGS[GEMINI],
            "AWS_IGNORE_CONFIGURED_ENDPOINT_URLS": "false",
        }
        for each in EVERY_PROVIDER:
            self.env |= dict.fromkeys(each.addresses, url + _ENDINGS.get(each, ""))
            self.env |= {name: _PLACEHOLDER_KEY for name in each.keys if name.endswith("_API_KEY")}
        self._models = models
        self._relay: Relay | None = None
        self._other_model: str | None = None
        self._requests: set[asyncio.Task[web.Response]] = set()

    @asynccontextmanager
    async def trial(self, agent: Agent, case: Case) -> AsyncIterator[ProxiedTrial]:
        if self._relay:
            raise RuntimeError("An address serves one trial at a time.")
        trial = ProxiedTrial(agent, case, self._models.env)
        self._relay = Relay(trial)
        if self._other_model:
            self.went_around(self._other_model)
        try:
            yield trial
        finally:
            self._relay = None
            for task in self._requests:
                task.cancel()
            await asyncio.gather(*self._requests, return_exceptions=True)
            await trial.waits.close()

    def went_around(self, host: str) -> None:
        """The process tried to call a model directly. That ends this trial, and any later one."""
        self._other_model = host
        if self._relay:
            self._relay.trial.went_around(host)

    async def respond(self, request: web.Request) -> web.Response:
        if not self._relay or self._relay.trial.has_answered:
            return _refusal(403, _NO_TRIAL)
        task = asyncio.create_task(_ProgramRequest(request, self._relay, self._models).respond())
        self._requests.add(task)
        try:
            await asyncio.wait([task])
            return _refusal(403, _NO_TRIAL) if task.cancelled() else task.result()
        finally:
            task.cancel()  # The program may have hung up.
            self._requests.discard(task)


class _ProgramRequest:
    def __init__(self, request: web.Request, relay: Relay, models: Models) -> None:
        self._request = request
        self._path = unversioned(f"/{request.match_info['path']}".removeprefix(_ENDINGS[GEMINI]))
        self._on_azure = _ON_AZURE.fullmatch(self._path)
        self._path = self._on_azure[2] if self._on_azure else self._path
        self._relay = relay
        self._trial = relay.trial
        self._models = models

    async def respond(self) -> web.Response:
        """A failure ends the trial, so that a program cannot hide it behind an apology."""
        is_listing = self._request.method == "GET" and _LISTING.fullmatch(self._path)
        try:
            content = await self._request.read()
            self._trial.require_running()
            return await (self._forward({}) if is_listing else self._post(content))
        except ModelError as error:
            if not is_listing:  # Many servers have none, and clients carry on without.
                self._trial.fail(error)
            return _refusal(400, str(error))
        except Exception as error:  # The program could swallow this too, and the trial would pass.
            problem = f"The proxy could not handle the program's request: {type(error).__name__}: {error}"
            self._trial.fail(ModelError(FaultKind.REQUEST, problem))
            return _refusal(400, problem)

    async def _post(self, content: bytes) -> web.Response:
        method, path, api = self._request.method, self._path, format_at(self._path)
        if method != "POST" or not (
            api or path == _REPLAY_PATH or _PASSED.fullmatch(path) or _SCREENING.fullmatch(path)
        ):
            problem = f"The program asked for {method} {dump(path[:100])}, which the proxy refuses."
            raise ModelError(FaultKind.SETTINGS, f"{problem} It serves model replies, embeddings and moderations.")
        body = load(content.decode("utf-8-sig", "replace"))
        if not isinstance(body, dict):
            raise ModelError(FaultKind.AGENT, f"The program's request to {path} is not a JSON object.")
        if path == _REPLAY_PATH:
            return web.json_response(await self._relay.replay_inside(body), dumps=dump)
        if self._on_azure and (deployment := self._on_azure[1]):
            body["model"] = deployment
        if api:
            self._trial.asked()
            sent = api.received(path, body)
            content, content_type = api.encoded(await self._relay.answer(api, sent, self._client), sent)
            return web.Response(body=content, headers={"Content-Type": content_type})
        response = await self._forward(body)
        if _SCREENING.fullmatch(path):  # A program may rightly go no further with a flagged message.
            self._trial.served(None, is_final=False)
        return response

    async def _forward(self, body: Json) -> web.Response:
        client, limits = self._client(body), self._trial.agent.limits
        limits = limits.model_copy(update={"reply_bytes": max(limits.reply_bytes, MAX_BODY_BYTES)})
        reply, _ = await self._trial.waits.on(client.ask(self._path, body, limits, self._trial.calls.deadline))
        return web.json_response(reply, dumps=dump)

    def _client(self, body: Json) -> ModelClient:
        """The address is the gate's to choose, and the model and parameters the program's.

        A client remembers settings that the server refused. Each set gets its own, so that a parameter which
        breaks a PR's program does not also fail the base's.
        """
        params = {key: value for key, value in body.items() if key not in PER_REQUEST | _LABELS}
        model, provider = upstream(self._trial.agent.model, self._provider, self._models.env)
        own: Json = {"name": as_text(body.get("model")), "params": {self._path: params}}
        headers, version = self._request.headers, self._request.query.get("api-version")
        if provider is AZURE and version:
            own["azure_api_version"] = version
        passed = tuple((name, value) for name in provider.passed_headers if (value := headers.get(name)))
        region = _SIGNED_FOR.match(headers.get("Authorization", ""))
        return self._models.client(model.model_copy(update=own), provider, passed, region[1] if region else "")

    @property
    def _provider(self) -> Provider:
        if self._path.startswith("/guardrail/"):
            return BEDROCK
        provider = provider_of(self._path, self._request.headers)
        return AZURE if self._on_azure and provider is OPENAI else provider


def _refusal(status: int, message: str) -> web.Response:
    return web.json_response(text=error_body(message), status=status)
