"""The guard as a server in front of a real model. It holds no key, and replays nothing."""

import asyncio
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from secrets import token_hex

import httpx
from aiohttp import web

from gate.core.json_values import Json, dump, load
from gate.core.patterns import lazy_re
from gate.guard.library import Guard, Screening
from gate.guard.shield import RulesFor, Shield
from gate.model.faults import ModelError
from gate.model.formats.base import MAX_BODY_BYTES, Format, Provider, error_body
from gate.model.formats.converse import BEDROCK
from gate.model.formats.registry import format_at, provider_of, unversioned
from gate.model.formats.streams import STREAM, events_in
from gate.net.http import TooLargeError, read_capped
from gate.net.server import serving

_VERDICT, _ID, _HOP = "x-gate-guard", "x-gate-guard-id", "x-gate-guard-hop"
# No model writes text at these.
_PASSED = {
    "GET": lazy_re(r"/models(/\w[\w.:@-]*)*", re.ASCII),
    "POST": lazy_re(
        "/embeddings|/moderations|/messages/count_tokens|/responses/input_tokens"
        r"|/models/\w[\w.-]*:(countTokens|embedContent|batchEmbedContents)"
    ),
}
_OWN_HEADERS = lazy_re(
    r"host|connection|keep-alive|te|trailer|upgrade|expect|transfer-encoding|proxy-.*|date|server"
    r"|content-(?:length|encoding)|accept-encoding",
    re.IGNORECASE,
)
_TIMEOUT = httpx.Timeout(600, connect=10)


class _Refused(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class _Exchange:
    """One request, and what was found in it and in its reply."""

    def __init__(self, path: str, log: Callable[[Json], None]) -> None:
        self.headers = {_VERDICT: "passed", _ID: token_hex(8)}
        self._path, self._log = path, log

    def hear(self, place: str, screening: Screening) -> None:
        if self.headers[_VERDICT] != "blocked":
            self.headers[_VERDICT] = "blocked" if screening.blocked else "flagged"
        head = {"version": 1, "time": datetime.now(UTC).isoformat(timespec="seconds"), "id": self.headers[_ID]}
        findings = [finding._asdict() for finding in screening.findings]
        self._log({**head, "path": self._path, "place": place, "blocked": screening.blocked, "findings": findings})


class GuardServer:
    """`upstreams` has each provider's address, as its SDK takes it."""

    def __init__(
        self,
        guard: Guard,
        upstreams: Mapping[Provider, str],
        log: Callable[[Json], None],
        rules_for: RulesFor | None = None,
    ) -> None:
        self._shield = Shield(guard, rules_for)
        self._upstreams = {provider: url.rstrip("/") + provider.version for provider, url in upstreams.items()}
        self._log = log
        self._name = token_hex(8)
        self._client = httpx.AsyncClient(timeout=_TIMEOUT, limits=httpx.Limits(max_connections=None))

    @asynccontextmanager
    async def serving(self, host: str, port: int) -> AsyncIterator[int]:
        """Gives the port."""
        server = serving(
            "/{path:.*}", self._handle, most_bytes=MAX_BODY_BYTES, host=host, port=port, shutdown_seconds=30
        )
        async with self._client, server as bound:
            yield bound

    async def _handle(self, request: web.Request) -> web.StreamResponse:
        path = unversioned(request.match_info["path"])
        try:
            if self._name in request.headers.getall(_HOP, ()):
                raise _Refused(400, "The guard's upstream is the guard itself. Give it the model's own address.")
            # A signature covers the host and the body, and the guard has no key with which to sign anew.
            if request.method == "POST" and (api := format_at(path)) and api.provider is not BEDROCK:
                return await self._converse(request, path, api)
            if request.method in _PASSED and _PASSED[request.method].fullmatch(path):
                async with self._upstream(request, path, await request.read()) as reply:
                    return _copy(reply, await read_capped(reply, MAX_BODY_BYTES), {})
            raise _Refused(404, f"The guard cannot screen {request.method} {dump(path[:100])}, so it refuses it.")
        except _Refused as error:
            status, message = error.status, str(error)
        except (ModelError, RecursionError) as error:
            status, message = 400, str(error)
        except TooLargeError:
            status, message = 502, f"The model's reply is over {MAX_BODY_BYTES >> 20} MB."
        except httpx.HTTPError as error:
            status, message = 502, f"The guard got no whole reply from the model's server: {type(error).__name__}."
        return web.json_response(text=error_body(message), status=status)

    async def _converse(self, request: web.Request, path: str, api: Format) -> web.StreamResponse:
        sent = load((await request.read()).decode("utf-8-sig", "replace"))
        if not isinstance(sent, dict):
            raise _Refused(400, "The request is not a JSON object.")
        if (key := api.background_key) and sent.get(key):
            raise _Refused(400, f"The guard would never see the reply to a `{key}` request. Leave that out.")
        exchange, asked = _Exchange(path, self._log), api.received(path, sent)
        screened = await asyncio.to_thread(self._shield.request, api, asked, exchange.hear)
        # Unless it is asked for events, Gemini sends a stream as one JSON array.
        is_array = path.endswith(":streamGenerateContent") and request.query.get("alt") != "sse"
        if screened is None:
            return _refusal(api, asked, [], exchange, is_array=is_array)

        async def allows(events: list[Json]) -> bool:
            screens = self._shield.allows, self._shield.allows_calls
            return await asyncio.to_thread(lambda: all(each(api, screened, events, exchange.hear) for each in screens))

        # What was read is what is sent: a server might take the other of two keys with one name.
        content = dump(sent if screened == asked else api.outgoing(screened)).encode(errors="replace")
        async with self._upstream(request, path, content) as reply:
            if not reply.is_success:
                return _copy(reply, await read_capped(reply, MAX_BODY_BYTES), exchange.headers)
            is_stream = STREAM in reply.headers.get("content-type", "")
            if is_stream and not self._shield.guard.blocks:
                return await _relay(request, reply, exchange.headers, allows)
            content = await read_capped(reply, MAX_BODY_BYTES)
        events = _events(content, is_stream=is_stream)
        if await allows(events):
            return _copy(reply, content, exchange.headers)
        return _refusal(api, asked, events, exchange, is_array=is_array)

    @asynccontextmanager
    async def _upstream(self, request: web.Request, path: str, content: bytes) -> AsyncIterator[httpx.Response]:
        url, query = self._upstreams[provider_of(path, request.headers)] + path, tuple(request.query.items())
        headers = [(name.encode(), value.encode(errors="surrogateescape")) for name, value in _shared(request.headers)]
        headers.append((_HOP.encode(), self._name.encode()))
        async with self._client.stream(request.method, url, params=query, headers=headers, content=content) as it:
            yield it


async def _relay(
    request: web.Request,
    reply: httpx.Response,
    headers: dict[str, str],
    screen: Callable[[list[Json]], Awaitable[bool]],
) -> web.StreamResponse:
    """Where nothing is blocked, a stream goes on as it comes, and is screened when it ends or breaks off."""
    response = web.StreamResponse(headers=[*_shared(reply.headers), *headers.items()])
    await response.prepare(request)
    content = bytearray()
    try:
        async for chunk in reply.aiter_bytes():
            content += chunk if len(content) < MAX_BODY_BYTES else b""
            await response.write(chunk)
    except httpx.HTTPError:
        if request.transport:
            request.transport.close()  # So that the program sees a broken stream, and not a short one.
    finally:  # A client may hang up as soon as it has the last event.
        await asyncio.shield(screen(events_in(content.decode(errors="replace"), is_strict=False)))
    return response


def _shared(headers: Mapping[str, str]) -> list[tuple[str, str]]:
    return [(name, value) for name, value in headers.items() if not _OWN_HEADERS.fullmatch(name)]


def _events(content: bytes, *, is_stream: bool) -> list[Json]:
    text = content.decode("utf-8-sig", "replace")
    body = events_in(text, is_strict=True) if is_stream else load(text)
    events = body if isinstance(body, list) else [body]
    if not events or not all(isinstance(event, dict) for event in events):
        raise _Refused(502, "The guard could not read the model's reply, and so could not screen it.")
    return events


def _copy(reply: httpx.Response, content: bytes, headers: dict[str, str]) -> web.Response:
    # A redirect would lead the program round the guard.
    if 300 <= reply.status_code < 400:
        raise _Refused(502, "The model's server answered with a redirect. Give the guard its final address.")
    return web.Response(body=content, status=reply.status_code, headers=[*_shared(reply.headers), *headers.items()])


def _refusal(api: Format, request: Json, events: list[Json], exchange: _Exchange, *, is_array: bool) -> web.Response:
    refusal = Shield.refusal(api, request, events)
    body, content_type = (dump([refusal]).encode(), "application/json") if is_array else api.encoded(refusal, request)
    return web.Response(body=body, headers={"Content-Type": content_type, **exchange.headers})
