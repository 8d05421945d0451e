"""One request to a model's server. The only code that knows the openai SDK, whose import takes about a second."""

import asyncio
import math
import os
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import TYPE_CHECKING, Any, Protocol

from gate.core.json_values import Json, as_text, dump, load
from gate.model.address import Address, extra_headers
from gate.model.faults import FaultKind, ModelError, diagnose
from gate.model.settings import Limits, Model

if TYPE_CHECKING:
    import httpx2

_ANTHROPIC_VERSION = "2023-06-01"
_CONNECT_SECONDS = 5
_SECONDS_BETWEEN_CONNECTIONS = 0.002
_ERROR_BYTES = 64_000
_QUOTED_CHARACTERS = 400


class Endpoint(Protocol):
    async def post(self, path: str, body: Json, limits: Limits) -> Json:
        """Sends one request to a path such as `/responses`, or raises `ModelError`. `/models` takes no body.

        The caller times it out and retries it.
        """

    async def close(self) -> None: ...


class SdkEndpoint:
    """Raises `ModelError` at once when the key or the address is unusable."""

    def __init__(self, model: Model, env: Mapping[str, str]) -> None:
        self._address = address = Address.of(model, env)
        self._in_flight = self._connections = 0
        self._next_connection = 0.0
        import httpx2
        import openai

        # The SDK reads these from the process, where only `env` may speak.
        headers: dict[str, Any] = dict.fromkeys(extra_headers(os.environ), openai.Omit())
        if address.by_deployment:
            self._credentials: dict[str, Any] = {"Authorization": openai.Omit(), "api-key": address.key}
        elif address.betas is not None:
            self._credentials = {
                "Authorization": openai.Omit(),
                "x-api-key": address.key,
                "anthropic-version": _ANTHROPIC_VERSION,
                "anthropic-beta": address.betas or openai.Omit(),
            }
        else:
            self._credentials = {"Authorization": f"Bearer {address.key}"}
        try:
            self._client = openai.AsyncOpenAI(
                api_key=address.key,
                base_url=address.url,
                default_headers=headers | dict(address.headers),
                default_query=dict(address.query),
                max_retries=0,
                timeout=httpx2.Timeout(None, connect=_CONNECT_SECONDS),
                # A redirect would carry the conversation, and Azure's key header, to wherever it points.
                http_client=openai.DefaultAsyncHttpxClient(
                    follow_redirects=False, event_hooks={"response": [_intercept_failure]}
                ),
            )
        except (httpx2.InvalidURL, ValueError, OSError, ImportError) as error:
            problem = f"The model's address, or the proxy or certificate settings, cannot be used: {error}"
            raise ModelError(FaultKind.SETTINGS, address.redact(problem)) from None

    async def post(self, path: str, body: Json, limits: Limits) -> Json:
        self._in_flight += 1
        try:
            await self._spread_out()
            content = await self._send(path, body, limits.reply_bytes)
        except _StatusError as failure:
            raise self._explain(failure.response.status_code, failure.content, body, failure.response.headers) from None
        finally:
            self._in_flight -= 1
        if len(content) > limits.reply_bytes:
            problem = f"The model's reply is over {limits.reply_bytes:,} bytes."
            raise ModelError(FaultKind.REQUEST, f"{problem} Raise `limits.reply_bytes` if that is expected.")
        reply = load(_decode(content))
        if not isinstance(reply, dict):
            problem = f"The server's reply is not a JSON object: {self._quote(_decode(content))}"
            raise ModelError(FaultKind.OUTAGE, f"{problem} Check the model's address, which usually ends in /v1.")
        if reply.get("error"):
            raise self._explain(200, content, body, {})
        return reply

    async def close(self) -> None:
        await self._client.close()

    async def _spread_out(self) -> None:
        """Requests that start together are answered together, and then queue for the processor, round after round."""
        if self._in_flight > self._connections:
            self._connections = self._in_flight
            now = time.monotonic()
            wait = max(0.0, self._next_connection - now)
            self._next_connection = now + wait + _SECONDS_BETWEEN_CONNECTIONS
            await asyncio.sleep(wait)

    async def _send(self, path: str, body: Json, limit: int) -> bytes:
        import httpx2
        import openai

        try:
            if path.startswith("/models"):
                listing = self._client.get(
                    path, cast_to=httpx2.Response, options={"headers": self._credentials}, stream=True
                )
                return await _read(await listing, limit)
            # `post` rather than `create`: it adds nothing to the body and builds no objects from the reply.
            # `stream` concerns only how the body is read here. A whole address is parsed less often than a path.
            response = await self._client.post(
                self._address.url + self._address.route(path, as_text(body.get("model"))),
                cast_to=httpx2.Response,
                content=dump(body).encode(),
                options={"headers": self._credentials},
                stream=True,
            )
            return await _read(response, limit)
        except (openai.OpenAIError, httpx2.HTTPError, httpx2.InvalidURL, OSError, UnicodeError) as error:
            reason = error.__cause__ or error
            cause = FaultKind.TIMEOUT if isinstance(error, openai.APITimeoutError) else FaultKind.OUTAGE
            problem = f"The connection to the model failed: {self._quote(str(reason) or type(reason).__name__)}"
            raise ModelError(cause, f"{problem} Check the address, and that the server is up.") from None

    def _explain(self, status: int, content: bytes, request: Json, headers: Mapping[str, str]) -> ModelError:
        if 300 <= status < 400:
            target = self._quote(headers.get("location", "").partition("?")[0])
            problem = f"The server redirects to {target} Redirects are not followed"
            return ModelError(FaultKind.SETTINGS, f"{problem}: set the model's address to the final one.")
        text = _decode(content)
        cause, words, remedy = diagnose(status, load(text) or text, request)
        message = f"The server answered {status}: {self._quote(words)} {remedy}"
        return ModelError(cause, message.rstrip(), _retry_after(headers))

    def _quote(self, text: str) -> str:
        # Redact first: shortening could leave half a key.
        line = " ".join(self._address.redact(text).split())
        return f'"{line[:_QUOTED_CHARACTERS]}{"..." if len(line) > _QUOTED_CHARACTERS else ""}".'


class _StatusError(Exception):
    def __init__(self, response: "httpx2.Response", content: bytes) -> None:
        self.response = response
        self.content = content


async def _intercept_failure(response: "httpx2.Response") -> None:
    """Takes an error reply before the SDK does, which would read it whatever its size."""
    if not response.is_success:
        raise _StatusError(response, await _read(response, _ERROR_BYTES))


async def _read(response: "httpx2.Response", limit: int) -> bytes:
    """The body, or as soon as that is over the limit, what has come so far."""
    content = bytearray()
    try:
        async for chunk in response.aiter_bytes():
            content += chunk
            if len(content) > limit:
                break
    finally:
        await response.aclose()
    return bytes(content)


def _decode(content: bytes) -> str:
    return content.decode("utf-8-sig", "replace")


def _retry_after(headers: Mapping[str, str]) -> float | None:
    for name, scale in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            seconds = float(headers[name]) * scale
            if 0 <= seconds < math.inf:
                return seconds
    with suppress(KeyError, ValueError, OverflowError):
        return max(0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return None
