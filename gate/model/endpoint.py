"""One request to a model's server: where it goes, with which credentials, and what a failure is called.

This is the only code that knows the openai SDK, whose import takes about a second.
"""

import asyncio
import os
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol, Self
from urllib.parse import SplitResult, parse_qsl, quote, urlsplit

from gate.core.json_values import Json, as_text, dump, load
from gate.model.faults import FaultKind, ModelError, diagnose
from gate.model.formats.base import OPENAI, Provider
from gate.model.formats.registry import FORMATS, format_at
from gate.model.settings import Limits, Model, missing_key
from gate.net.http import TooLargeError, read_capped
from gate.net.retries import retry_after

if TYPE_CHECKING:
    import httpx2

Headers = tuple[tuple[str, str], ...]

_ACCOUNT_HEADERS = {"OPENAI_ORG_ID": "OpenAI-Organization", "OPENAI_PROJECT_ID": "OpenAI-Project"}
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


@dataclass(frozen=True)
class Address:
    """Models with equal addresses can share an endpoint."""

    url: str = field(repr=False)
    query: tuple[tuple[str, str], ...] = field(repr=False)
    key: str = field(repr=False)
    account_headers: Headers = field(repr=False)  # As secret as the key.
    headers: Headers = field(repr=False)  # Those that carry the key, and those passed on from a program.
    by_deployment: bool  # Azure's older style, with the deployment in the path and the key in `api-key`.

    @classmethod
    def of(cls, model: Model, env: Mapping[str, str], provider: Provider | None = None, passed: Headers = ()) -> Self:
        """The provider is that of the model's `api`, unless given. Raises `ModelError` for a bad key or address."""
        provider = provider or FORMATS[model.api].provider
        if missing_key(model, env):
            raise ModelError(FaultKind.ACCOUNT, f"{model.api_key_env} is not set. Set it to the model's key.")
        key = env[model.api_key_env].strip()
        account = tuple((name, value) for name, value in _account_headers(env).items() if value and provider is OPENAI)
        if not all(text.isascii() and text.isprintable() for text in (key, *map("".join, account))):
            problem = f"{model.api_key_env} or an extra header holds a line break or a character outside ASCII."
            raise ModelError(FaultKind.ACCOUNT, f"{problem} Copy it again.")
        parts = _base_url(model, env, provider)
        path = parts.path.rstrip("/").removesuffix(provider.version) + provider.version
        query, credentials = dict(parse_qsl(parts.query)), provider.credentials(key)
        if model.azure_api_version:
            query["api-version"] = model.azure_api_version
        if by_deployment := bool(model.azure_api_version) and not path.endswith("/openai/v1"):
            path, credentials = re.sub(r"/openai(/deployments/.*)?$", "", path) + "/openai", {"api-key": key}
        url = f"{parts.scheme}://{parts.netloc}{path}"
        return cls(url, tuple(query.items()), key, account, (*credentials.items(), *passed), by_deployment)

    def route(self, path: str, model_name: str) -> str:
        if self.by_deployment and model_name and path != "/responses":
            return f"/deployments/{quote(model_name, safe='', errors='replace')}{path}"
        return path

    def redact(self, text: str) -> str:
        """Servers and libraries quote what they were sent."""
        for secret in (self.key, *(value for _, value in self.account_headers)):
            # A placeholder such as "x" is hidden only as a whole word, so that the rest stays readable.
            pattern = re.escape(secret) if len(secret) >= 8 else rf"(?<!\w){re.escape(secret)}(?!\w)"
            text = re.sub(pattern, "[redacted]", text)
        return text


def _account_headers(env: Mapping[str, str]) -> dict[str, str]:
    """The headers that the openai SDK's own variables ask for."""
    pairs = [line.split(":", 1) for line in env.get("OPENAI_CUSTOM_HEADERS", "").splitlines() if ":" in line]
    pairs += [[header, env[name]] for name, header in _ACCOUNT_HEADERS.items() if name in env]
    return {header.strip(): value.strip() for header, value in pairs}


def _base_url(model: Model, env: Mapping[str, str], provider: Provider) -> SplitResult:
    variable, default = provider.address_variable, provider.default_address
    # In a workflow, a secret that does not exist becomes an empty variable.
    url = (model.base_url or "").strip() or env.get(variable, "").strip()
    if not url and model.azure_api_version:
        raise ModelError(FaultKind.SETTINGS, "`azure_api_version` needs an address. Set `base_url` or OPENAI_BASE_URL.")
    try:
        parts = urlsplit(url or default)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable():
            return parts
    except ValueError:
        pass
    problem = "The model's address is not an http or https URL."
    raise ModelError(FaultKind.SETTINGS, f"{problem} Write `base_url` or {variable} like {default}.")


class SdkEndpoint:
    """Raises `ModelError` at once when the address is unusable."""

    def __init__(self, address: Address) -> None:
        self._address = address
        self._in_flight = self._connections = 0
        self._next_connection = 0.0
        import httpx2
        import openai

        # The SDK reads these from the process, where only the address may speak.
        headers: dict[str, Any] = dict.fromkeys(_account_headers(os.environ), openai.Omit())
        self._credentials: dict[str, Any] = {"Authorization": openai.Omit(), **dict(address.headers)}
        try:
            self._client = openai.AsyncOpenAI(
                api_key=address.key,
                base_url=address.url,
                default_headers=headers | dict(address.account_headers),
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
        except TooLargeError:
            problem = f"The model's reply is over {limits.reply_bytes:,} bytes."
            raise ModelError(FaultKind.REQUEST, f"{problem} Raise `limits.reply_bytes` if that is expected.") from None
        finally:
            self._in_flight -= 1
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
            if path.startswith("/models") and not format_at(path):
                listing = self._client.get(
                    path, cast_to=httpx2.Response, options={"headers": self._credentials}, stream=True
                )
                return await read_capped(await listing, limit)
            # `post` rather than `create`: it adds nothing to the body and builds no objects from the reply.
            # `stream` concerns only how the body is read here. A whole address is parsed less often than a path.
            response = await self._client.post(
                self._address.url + self._address.route(path, as_text(body.get("model"))),
                cast_to=httpx2.Response,
                content=dump(body).encode(),
                options={"headers": self._credentials},
                stream=True,
            )
            return await read_capped(response, limit)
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
        return ModelError(cause, message.rstrip(), retry_after(headers))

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
        try:
            content = await read_capped(response, _ERROR_BYTES)
        except TooLargeError as error:
            content = error.start
        raise _StatusError(response, content)


def _decode(content: bytes) -> str:
    return content.decode("utf-8-sig", "replace")
