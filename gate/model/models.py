"""The one way to a model, for agents, for programs behind the proxy, and for the gate's own questions."""

import asyncio
import time
from collections.abc import Callable, Mapping
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field
from typing import Self

from gate.core.json_values import Json, load, well_formed
from gate.core.usage import Usage
from gate.model.client import ModelClient, Sleep
from gate.model.endpoint import Address, Endpoint, Headers, HttpEndpoint
from gate.model.faults import FaultKind, ModelError
from gate.model.formats.base import Format, Provider
from gate.model.formats.registry import FORMATS
from gate.model.formats.reply import CallReader, Reply, require_usable
from gate.model.meter import Meter, MeteredEndpoint
from gate.model.settings import Limits, Model

Connect = Callable[[Model], Endpoint]


class Models:
    """Holds the connections, and passes every call through the meter. After `close` it can be used again.

    `connect` is called once for each set of model settings. Without it, requests go over HTTP.
    """

    def __init__(
        self,
        env: Mapping[str, str],
        connect: Connect | None = None,
        *,
        meter: Meter | None = None,
        sleep: Sleep = asyncio.sleep,
    ) -> None:
        self.env = env
        self.sleep = sleep
        self._connect = connect
        self._meter = meter or Meter()
        self._endpoints: dict[object, Endpoint] = {}
        self._clients: dict[object, ModelClient] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    def role(self, name: str, model: Model, limits: Limits) -> "ModelRole":
        return ModelRole(name, model, limits, self)

    def client(
        self, model: Model, provider: Provider | None = None, passed: Headers = (), region: str = "", role: str = ""
    ) -> ModelClient:
        """Raises `ModelError` for a bad key or address. A program chooses its provider, headers and AWS region."""
        settings = repr(model), provider, passed, region
        if (settings, role) not in self._clients:
            if self._connect:
                endpoint = self._endpoints[settings] = self._endpoints.get(settings) or self._connect(model)
            else:
                address = Address.of(model, self.env, provider, passed, region)
                endpoint = self._endpoints[address] = self._endpoints.get(address) or HttpEndpoint(address)
            metered = MeteredEndpoint(endpoint, model, self._meter, role)
            self._clients[settings, role] = ModelClient(model, metered, self.sleep)
        return self._clients[settings, role]

    async def close(self) -> None:
        endpoints, self._endpoints, self._clients = self._endpoints, {}, {}
        async with AsyncExitStack() as stack:  # It closes the rest when one fails.
            for endpoint in endpoints.values():
                stack.push_async_callback(endpoint.close)


@dataclass
class ModelRole:
    """A model at work for the gate itself, as the judge or the adviser. Its methods raise `ModelError`."""

    name: str
    model: Model
    limits: Limits
    _models: Models
    usage: Usage = field(default_factory=Usage)  # Of its calls so far.

    async def ask(self, instructions: str, message: str) -> str:
        """The model's answer. It is offered no tool, so no text in the message can make it do anything."""
        api = FORMATS[self.model.api]
        request = api.opening(self.model, instructions, ())
        request[api.history_key].append(api.user_item(well_formed(message)))
        _, reply = await self.send(api, request)
        if reply.calls:
            raise ModelError(FaultKind.STEP_LIMIT, f"the {self.name} asked for a tool")
        return reply.text

    async def send(self, api: Format, request: Json) -> tuple[Json, Reply]:
        """For a request that someone else has written: the reply as it came, and as it reads."""
        client, deadline = self._models.client(self.model, role=self.name), time.monotonic() + self.limits.seconds
        body, seconds = await client.ask(api.route(request), request, self.limits, deadline)
        reply = api.read(body, CallReader())
        self.usage += api.usage(body).of_request(self.model.name, self.model.base_url, seconds, self.name)
        require_usable(reply, has_token_cap=api.has_token_cap(request))
        return body, reply


def object_in(answer: str) -> Json:
    """Models put it in a fence, or after their reasoning. Raises `ValueError`."""
    text = answer.rpartition("</think>")[2]
    with suppress(ValueError, RecursionError):
        if isinstance(found := load(text[max(text.find("{"), 0) : text.rfind("}") + 1]), dict):
            return found
    raise ValueError("the reply is not one valid JSON object")
