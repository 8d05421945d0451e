"""The paths that a program can use during one trial."""

import re
from dataclasses import dataclass

from gate.agents.proxy.guarded import TrialGuard
from gate.agents.proxy.relay import Relay
from gate.agents.proxy.session import Session
from gate.agents.proxy.upstream import Upstream
from gate.core.json_values import Json, dump, load
from gate.core.patterns import lazy_re
from gate.model.faults import FaultKind, ModelError
from gate.model.formats.api import Api
from gate.model.formats.apis import APIS, CHAT, MESSAGES, RESPONSES, history_of
from gate.model.formats.legacy import LegacyCalls

REPLAY_PATH = "/replay"
MAX_BYTES = 64 << 20

_LISTING = lazy_re(r"/models(/\w[\w.:@-]*)*", re.ASCII)


@dataclass(frozen=True)
class ProxyRequest:
    method: str
    path: str  # Within the line's address, and without /v1.
    content: bytes
    betas: str | None  # The `anthropic-beta` header, and None unless the request is for Anthropic.


@dataclass(frozen=True)
class ProxyResponse:
    text: str
    status: int = 200
    content_type: str = "application/json"


def refusal(status: int, message: str) -> ProxyResponse:
    """In a shape that both providers' clients read."""
    return ProxyResponse(
        dump({"type": "error", "error": {"type": "invalid_request_error", "message": message}}), status
    )


class Service:
    def __init__(self, session: Session, upstream: Upstream) -> None:
        self.session = session
        self._upstream = upstream
        self._relay = Relay(session)
        self._legacy = LegacyCalls()
        self._guard = session.agent.guard and TrialGuard(session.agent.guard, upstream.env, session.blocked)

    async def respond(self, request: ProxyRequest) -> ProxyResponse:
        """A failure ends the trial, so that a program cannot hide it behind an apology."""
        is_listing = request.method == "GET" and _LISTING.fullmatch(request.path)
        try:
            self.session.require_running()
            return await (self._forward(request, {}) if is_listing else self._post(request))
        except ModelError as error:
            if not is_listing:  # Many servers have none, and clients carry on without.
                self.session.fail(error)
            return refusal(400, str(error))

    async def _post(self, request: ProxyRequest) -> ProxyResponse:
        if request.method != "POST" or request.path not in (*APIS, REPLAY_PATH, "/embeddings", "/moderations"):
            problem = f"The program asked for {request.method} {dump(request.path[:100])}, which the proxy refuses."
            raise ModelError(FaultKind.SETTINGS, f"{problem} It serves model replies, embeddings and moderations.")
        body = load(request.content.decode("utf-8-sig", "replace"))
        if not isinstance(body, dict):
            raise ModelError(FaultKind.REQUEST, f"The program's request to {request.path} is not a JSON object.")
        if request.path == REPLAY_PATH:
            return ProxyResponse(dump(self._relay.replay_inside(body)))
        if api := APIS.get(request.path):
            return await self._converse(api, body, (request.betas or "") if api is MESSAGES else None)
        response = await self._forward(request, body)
        if request.path == "/moderations":  # A program may rightly go no further with a flagged message.
            self.session.served(None, is_final=False)
        return response

    async def _forward(self, request: ProxyRequest, body: Json) -> ProxyResponse:
        agent = self.session.agent
        client = self._upstream.client(agent.model, request.path, body, request.betas)
        limits = agent.limits.model_copy(update={"reply_bytes": max(agent.limits.reply_bytes, MAX_BYTES)})
        reply, _ = await client.ask(request.path, body, limits, self.session.deadline)
        return ProxyResponse(dump(reply))

    async def _converse(self, api: Api, sent: Json, betas: str | None) -> ProxyResponse:
        request = {key: value for key, value in sent.items() if key not in ("stream", "stream_options")}
        request[api.history_key] = history_of(api, sent)
        if api is CHAT:
            request = self._legacy.modern(request)
        elif api is RESPONSES:
            request = self._stateless(request)
        client = self._upstream.client(self.session.agent.model, api.path, request, betas)
        answer, shown = await self._relay.answer(api, request, self._guard.around(client) if self._guard else client)
        if api is CHAT and sent.get("functions") and not sent.get("tools"):
            answer = self._legacy.dated(answer)
        elif api is RESPONSES:
            answer["id"] = self.session.memory.keep_response(answer.get("id"), [*request["input"], *shown])
            answer["previous_response_id"] = sent.get("previous_response_id")
        if sent.get("stream"):
            return ProxyResponse("".join(api.events(answer, sent)), content_type="text/event-stream")
        return ProxyResponse(dump(answer))

    def _stateless(self, request: Json) -> Json:
        """The proxy keeps the state, as only it knows which steps the program saw."""
        for key in ("conversation", "background"):
            if request.get(key):
                problem = f"The program uses `{key}`, which keeps state with the provider, beyond the proxy's sight."
                raise ModelError(FaultKind.SETTINGS, f"{problem} Leave it out when the gate runs the program.")
        if previous := request.pop("previous_response_id", None):
            return request | {"input": [*self.session.memory.response(previous), *request["input"]]}
        return request
