"""HTTP for artifacts, which PyGithub can neither upload nor download."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import urljoin

from gate.github.failures import TIMEOUT_SECONDS, GitHubError, refusal
from gate.github.rest import USER_AGENT

if TYPE_CHECKING:
    import httpx

MOST_BYTES = 100_000_000


@dataclass(frozen=True)
class TransferReply:
    content: bytes
    location: str | None = None  # Set by a redirect.


def send(
    verb: str, url: str, headers: Mapping[str, str], content: bytes | None = None, *, most_bytes: int = MOST_BYTES
) -> TransferReply:
    """One try. It follows no redirect, so a token goes only where it was sent. No error quotes the signed address."""
    with _stream(verb, url, headers, content) as response:
        body = bytearray()
        for chunk in response.iter_bytes():
            body += chunk
            if len(body) > most_bytes:
                raise GitHubError(f"the download is larger than {most_bytes:,} bytes")
    if verb == "GET" and response.has_redirect_location:
        return TransferReply(b"", urljoin(url, response.headers["location"]))
    if not response.is_success:
        raise refusal(response.status_code, _message(bytes(body)), response.headers)
    return TransferReply(bytes(body))


@contextmanager
def _stream(verb: str, url: str, headers: Mapping[str, str], content: bytes | None) -> Iterator["httpx.Response"]:
    import httpx

    headers = {"User-Agent": USER_AGENT, **headers}
    try:
        with httpx.stream(verb, url, headers=headers, content=content, timeout=TIMEOUT_SECONDS) as response:
            yield response
    except (httpx.InvalidURL, httpx.UnsupportedProtocol):
        raise GitHubError("the artifact service's address is not usable") from None
    except (httpx.HTTPError, OSError) as error:
        raise GitHubError(f"the artifact service gave no usable reply ({type(error).__name__})", wait=0) from None


def _message(body: bytes) -> str:
    try:
        reply = json.loads(body)
    except (ValueError, RecursionError):
        return ""
    return str(reply.get("msg") or reply.get("message") or "") if isinstance(reply, dict) else ""
