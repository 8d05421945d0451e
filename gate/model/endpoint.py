"""One request to a model's server: where it goes, with which credentials, and what a failure is called.

The formats build each body and read each reply, so no provider's SDK is needed. OpenAI's takes half a second and
20 MiB to load.
"""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Protocol, Self
from urllib.parse import SplitResult, parse_qsl, quote, urlsplit

from gate.core.json_values import Json, as_text, dump, load
from gate.model.access import AZURE, Access
from gate.model.aws import Signer
from gate.model.faults import FaultKind, ModelError, diagnose, retry_delay
from gate.model.formats.base import OPENAI, Provider
from gate.model.formats.converse import BEDROCK
from gate.model.formats.registry import VERSION, format_at
from gate.model.settings import Limits, Model
from gate.net.http import TooLargeError, read_capped
from gate.net.retries import retry_after
from gate.version import USER_AGENT

if TYPE_CHECKING:
    import httpx2

Headers = tuple[tuple[str, str], ...]

_ACCOUNT_HEADERS = {"OPENAI_ORG_ID": "OpenAI-Organization", "OPENAI_PROJECT_ID": "OpenAI-Project"}
_PLAIN_HEADERS = {"Accept": "application/json", "Content-Type": "application/json", "User-Agent": USER_AGENT}
_CONNECT_SECONDS = 5
_LAST_PORT = 65_535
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
    provider: Provider = OPENAI
    signer: Signer | None = None

    @classmethod
    def of(
        cls,
        model: Model,
        env: Mapping[str, str],
        provider: Provider | None = None,
        passed: Headers = (),
        region: str = "",
    ) -> Self:
        """The provider is that of the model's `api`, unless given. Raises `ModelError` for a bad key or address."""
        access = Access.of(model, env, provider, region)
        provider, variable, key = access.provider, access.key_variable, access.key
        if provider is AZURE and not access.url:
            problem = f"A model on Azure needs an address. Set `base_url` or {AZURE.address_variable}"
            raise ModelError(FaultKind.SETTINGS, f"{problem}, and the key in {variable}.")
        if not access.has_key:
            other = ", or give the job AWS credentials and AWS_REGION" if access.signer else ""
            raise ModelError(FaultKind.ACCOUNT, f"{variable} is not set. Set it to the model's key{other}.")
        extra = account_headers(env) if provider in (OPENAI, AZURE) else {}
        account = tuple((name, value) for name, value in extra.items() if value and name.lower() != "authorization")
        if not all(text.isascii() and text.isprintable() for text in (key, *map("".join, account))):
            problem = f"{variable} or an extra header holds a line break or a character outside ASCII."
            raise ModelError(FaultKind.ACCOUNT, f"{problem} Copy it again.")
        parts = _base_url(access)
        path, query = parts.path.rstrip("/"), dict(parse_qsl(parts.query))
        credentials = provider.credentials(key) if key else {}
        if model.azure_api_version:
            query["api-version"] = model.azure_api_version
        if by_deployment := bool(model.azure_api_version) and not path.endswith("/openai/v1"):
            path = re.sub(r"/openai(/deployments/.*)?$", "", path) + "/openai"
            credentials = credentials if variable.endswith("_AD_TOKEN") else {"api-key": key}
        elif provider is AZURE and path in ("", "/openai"):
            path = "/openai/v1"
        elif provider.version and not VERSION.search(path):
            path += provider.version
        url, headers = f"{parts.scheme}://{parts.netloc}{path}", (*credentials.items(), *passed)
        return cls(url, tuple(query.items()), key, account, headers, by_deployment, provider, access.signer)

    def route(self, path: str, model_name: str) -> str:
        if self.by_deployment and model_name and path != "/responses":
            return f"/deployments/{quote(model_name, safe='', errors='replace')}{path}"
        return self.provider.compatible_path + path if self.is_foreign(path) else path

    def is_foreign(self, path: str) -> bool:
        """Whether it is one of OpenAI's, at a provider with a format of its own."""
        api = format_at(path)
        return bool(api and api.provider is OPENAI and self.provider not in (OPENAI, AZURE))

    def redact(self, text: str, *others: str) -> str:
        """Servers and libraries quote what they were sent."""
        for secret in filter(None, (self.key, *(value for _, value in self.account_headers), *others)):
            # A placeholder such as "x" is hidden only as a whole word, so that the rest stays readable.
            pattern = re.escape(secret) if len(secret) >= 8 else rf"(?<!\w){re.escape(secret)}(?!\w)"
            text = re.sub(pattern, "[redacted]", text)
        return text


def account_headers(env: Mapping[str, str]) -> dict[str, str]:
    """The headers that the openai SDK's own variables ask for."""
    pairs = [line.split(":", 1) for line in env.get("OPENAI_CUSTOM_HEADERS", "").splitlines() if ":" in line]
    pairs += [[header, env[name]] for name, header in _ACCOUNT_HEADERS.items() if name in env]
    return {header.strip(): value.strip() for header, value in pairs}


def _base_url(access: Access) -> SplitResult:
    url, variable, default = access.url, access.provider.address_variable, access.provider.default_address
    if access.provider is BEDROCK and (access.signer or not url):
        # A program chooses the region, and other words in its place would name hosts that anyone can own.
        if not re.fullmatch(r"[a-z]{2,4}(-[a-z]+)+-\d+", access.region):
            raise ModelError(FaultKind.SETTINGS, "Bedrock needs a region. Set AWS_REGION to one such as us-east-1.")
        default = default.replace("REGION", access.region)
    try:
        parts = urlsplit(url or default)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable():
            return parts
    except ValueError:
        pass
    problem = "The model's address is not an http or https URL."
    raise ModelError(FaultKind.SETTINGS, f"{problem} Write `base_url` or {variable} like {default}.")


def _proxy_for(url: str) -> str | None:
    """Left to itself, httpx sets up every proxy in the environment, and fails on one that it would never use."""
    from urllib.request import getproxies, proxy_bypass

    import httpx2

    parts, proxies = urlsplit(url), getproxies()
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    if not proxy or proxy_bypass(parts.netloc) or proxy_bypass(parts.hostname or ""):
        return None
    proxy = proxy if "://" in proxy else f"http://{proxy}"
    if (httpx2.URL(proxy).port or 0) > _LAST_PORT:
        raise ValueError("the proxy's port is out of range")
    return proxy


class HttpEndpoint:
    """Raises `ModelError` at once when the address is unusable.

    It follows no redirect, which would carry the conversation, and Azure's key header, to wherever it points.
    """

    def __init__(self, address: Address) -> None:
        import httpx2

        self._address = address
        self._next_connection = 0.0
        self._signed_with: set[str] = set()
        self._url = cache(lambda route: httpx2.URL(address.url + route, params=address.query or None))
        try:
            self._url("")
            self._tls, self._proxy = httpx2.create_ssl_context(), _proxy_for(address.url)
            self._clients = [self._new_client()]
            self._idle = self._clients.copy()
        except (httpx2.InvalidURL, ValueError, OSError, ImportError) as error:
            problem = f"The model's address, or the proxy or certificate settings, cannot be used: {error}"
            raise ModelError(FaultKind.SETTINGS, address.redact(problem)) from None

    async def post(self, path: str, body: Json, limits: Limits) -> Json:
        try:
            async with self._client() as client:
                content = await self._send(client, path, body, limits.reply_bytes)
        except TooLargeError:
            problem = f"The model's reply is over {limits.reply_bytes:,} bytes."
            raise ModelError(FaultKind.REQUEST, f"{problem} Raise `limits.reply_bytes` if that is expected.") from None
        reply = load(_decode(content))
        if not isinstance(reply, dict):
            problem = f"The server's reply is not a JSON object: {self._quote(_decode(content))}"
            raise ModelError(FaultKind.OUTAGE, f"{problem} Check the model's address, which usually ends in /v1.")
        if reply.get("error"):
            raise self._explain(200, content, body, {})
        return api.completed(body, reply) if (api := format_at(path)) else reply

    async def close(self) -> None:
        for client in self._clients:
            await client.aclose()

    @asynccontextmanager
    async def _client(self) -> AsyncIterator["httpx2.AsyncClient"]:
        """One for each connection, as a client looks over all of its connections twice for every request."""
        if self._idle:
            client = self._idle.pop()
        else:
            await self._spread_out()
            self._clients.append(client := self._new_client())
        try:
            yield client
        finally:
            self._idle.append(client)

    def _new_client(self) -> "httpx2.AsyncClient":
        import httpx2

        return httpx2.AsyncClient(
            headers=_PLAIN_HEADERS,
            timeout=httpx2.Timeout(None, connect=_CONNECT_SECONDS),
            transport=httpx2.AsyncHTTPTransport(verify=self._tls, proxy=self._proxy),
        )

    async def _spread_out(self) -> None:
        """Requests that start together are answered together, and then queue for the processor, round after round."""
        now = time.monotonic()
        wait = max(0.0, self._next_connection - now)
        self._next_connection = now + wait + _SECONDS_BETWEEN_CONNECTIONS
        await asyncio.sleep(wait)

    async def _send(self, client: "httpx2.AsyncClient", path: str, body: Json, limit: int) -> bytes:
        import httpx2
        from socksio import SOCKSError

        try:
            response = await client.send(await self._request(client, path, body), stream=True)
            if response.is_success:
                return await read_capped(response, limit)
            try:
                content = await read_capped(response, _ERROR_BYTES)
            except TooLargeError as error:
                content = error.start
        except (httpx2.HTTPError, httpx2.InvalidURL, SOCKSError, OSError, UnicodeError) as error:
            cause = FaultKind.TIMEOUT if isinstance(error, httpx2.TimeoutException) else FaultKind.OUTAGE
            problem = f"The connection to the model failed: {self._quote(str(error) or type(error).__name__)}"
            raise ModelError(cause, f"{problem} Check the address, and that the server is up.") from None
        raise self._explain(response.status_code, content, body, response.headers)

    async def _request(self, client: "httpx2.AsyncClient", path: str, body: Json) -> "httpx2.Request":
        address, api = self._address, format_at(path)
        if path.startswith("/models") and not body:
            method, url, content = "GET", self._url(path), b""
        else:
            method, url = "POST", self._url(address.route(path, as_text(body.get("model"))))
            content = dump(api.outgoing(body) if api else body).encode()
        foreign = OPENAI.credentials(address.key) if address.is_foreign(path) and address.key else {}
        given = (*address.account_headers, *address.headers, *foreign.items())
        headers = {name.lower(): value for name, value in given}
        request = client.build_request(method, url, headers=headers, content=content)
        if address.signer:
            signed, secrets = await asyncio.to_thread(address.signer.signed, str(url), content)
            self._signed_with.update(secrets)
            request.headers.update(signed)
        return request

    def _explain(self, status: int, content: bytes, request: Json, headers: Mapping[str, str]) -> ModelError:
        if 300 <= status < 400:
            target = self._quote(headers.get("location", "").partition("?")[0])
            problem = f"The server redirects to {target} Redirects are not followed"
            return ModelError(FaultKind.SETTINGS, f"{problem}: set the model's address to the final one.")
        text = _decode(content)
        reply = load(text) or text
        cause, words, remedy = diagnose(status, reply, request)
        message = f"The server answered {status}: {self._quote(words)} {remedy}"
        wait = retry_after(headers)
        return ModelError(cause, message.rstrip(), retry_delay(reply) if wait is None else wait)

    def _quote(self, text: str) -> str:
        # Redact first: shortening could leave half a key.
        line = " ".join(self._address.redact(text, *self._signed_with).split())
        return f'"{line[:_QUOTED_CHARACTERS]}{"..." if len(line) > _QUOTED_CHARACTERS else ""}".'


def _decode(content: bytes) -> str:
    return content.decode("utf-8-sig", "replace")
