"""HTTP requests that cannot wait for ever or fill the memory. No redirect is followed.

httpx's errors pass through, since only the caller knows which parts of an address may be quoted.
"""

from collections.abc import AsyncIterator, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    import ssl

    import httpx
    import httpx2


class TooLargeError(Exception):
    """A body is over its limit. `start` is what had come when that was noticed."""

    def __init__(self, start: bytes) -> None:
        super().__init__("The body is over its limit.")
        self.start = start


@dataclass(frozen=True)
class HttpReply:
    status: int
    headers: Mapping[str, str]  # Names match in any case.
    content: bytes
    encoding: str | None

    @property
    def text(self) -> str:
        return self.content.decode(self.encoding or "utf-8", "replace").lstrip("\ufeff")

    @property
    def is_success(self) -> bool:
        return 200 <= self.status < 300

    @property
    def is_redirect(self) -> bool:
        return 300 <= self.status < 400


class StreamedResponse(Protocol):
    """A response whose body is still to come, from httpx or httpx2."""

    def aiter_bytes(self) -> AsyncIterator[bytes]: ...

    async def aclose(self) -> None: ...


def send(method: str, url: str, *, seconds: float, most_bytes: int, **request: Any) -> HttpReply:
    """Blocks. `seconds` limits each wait for the server, and `request` holds httpx's `headers`, `json` or `content`.

    Raises `TooLargeError`.
    """
    import httpx

    with httpx.stream(method, url, timeout=seconds, verify=_tls(), **request) as response:
        content = capped(response.iter_bytes(), most_bytes)
    return HttpReply(response.status_code, response.headers, content, response.encoding)


def capped(chunks: Iterable[bytes], most_bytes: int) -> bytes:
    """The body, or `TooLargeError`."""
    content = bytearray()
    for chunk in chunks:
        _append(content, chunk, most_bytes)
    return bytes(content)


@cache
def _tls() -> "ssl.SSLContext":
    """Reading the certificates takes longer than most requests."""
    import httpx

    return httpx.create_ssl_context()


async def send_async(
    client: "httpx.AsyncClient | httpx2.AsyncClient",
    method: str,
    url: str,
    *,
    seconds: float | None,
    most_bytes: int,
    **request: Any,
) -> HttpReply:
    """As `send`, but `seconds` limits the whole exchange, with a `TimeoutError`. None leaves that to the caller."""
    import asyncio

    async with asyncio.timeout(seconds), client.stream(method, url, **request) as response:
        content = await read_capped(response, most_bytes)
    return HttpReply(response.status_code, response.headers, content, response.encoding)


async def read_capped(response: StreamedResponse, most_bytes: int) -> bytes:
    """The body, or `TooLargeError`. Either way the response is closed."""
    content = bytearray()
    try:
        async for chunk in response.aiter_bytes():
            _append(content, chunk, most_bytes)
    finally:
        await response.aclose()
    return bytes(content)


def _append(content: bytearray, chunk: bytes, most_bytes: int) -> None:
    content += chunk
    if len(content) > most_bytes:
        raise TooLargeError(bytes(content))
