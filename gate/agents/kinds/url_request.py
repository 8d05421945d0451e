"""Requests to a deployed agent. Its tools are live, so nothing that may have arrived is sent again."""

import re
import ssl
from collections.abc import Mapping
from functools import partial
from typing import Self
from urllib.parse import quote, quote_plus

import httpx

from gate.agents.kinds.environment import resolved
from gate.core.json_values import dump, load
from gate.core.patterns import lazy_re
from gate.core.trace import Ending
from gate.model.client import Sleep
from gate.model.settings import Limits
from gate.net.http import HttpReply, TooLargeError, send_async
from gate.net.retries import GIVE_UP, retry_async
from gate.spec.programs import Http
from gate.workers.failure import NoAnswerError, ProgramError

_CONNECT_SECONDS = 5
_QUOTED_CHARACTERS = 400
_LASTING_STATUSES = (401, 404, 405)
_OWN_STATUSES = (400, 413, 422, 500)  # The others come from a gateway, a firewall or a rate limit in front of it.
_PROVIDER_FAULT = lazy_re(
    r"(?i)rate.?limit|too many requests|overloaded|insufficient.quota|(service|model).unavailable"
)
_NOT_SENT = (httpx.ConnectError, httpx.ConnectTimeout)
_UNPROXIED = ("all://127.0.0.1", "all://localhost", "all://[::1]")


class Caller:
    """For one trial, so that no cookie carries a conversation into the next. Raises `ProgramError` throughout."""

    def __init__(self, endpoint: Http, env: Mapping[str, str], limits: Limits, tls: ssl.SSLContext, sleep: Sleep):
        self._limits = limits
        self._sleep = sleep
        self._url, headers = resolved(endpoint, env)
        self._secrets = [env[name].strip() for name in endpoint.variables]
        try:
            self._client = httpx.AsyncClient(
                headers={"Content-Type": "application/json", "Accept-Encoding": "identity"},
                timeout=httpx.Timeout(None, connect=_CONNECT_SECONDS),
                verify=tls,
                mounts=dict.fromkeys(_UNPROXIED),
            )
            self._client.headers.update(headers)
        except (ValueError, ImportError, httpx.InvalidURL) as error:
            raise _unusable(error) from None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._client.aclose()

    async def post(self, body: object) -> object:
        """The reply's JSON, or its text."""
        seconds, most_bytes = self._limits.request_seconds, self._limits.reply_bytes
        try:
            request = partial(send_async, self._client, "POST", self._url, content=dump(body).encode())
            reply = await retry_async(
                partial(request, seconds=seconds, most_bytes=most_bytes), _NOT_SENT, self._pause, self._sleep
            )
        except _NOT_SENT as error:
            problem = f"The agent could not be reached ({type(error).__name__})."
            raise ProgramError(f"{problem} Check `url`, its certificate, and that it is up.") from None
        except (httpx.InvalidURL, httpx.UnsupportedProtocol, httpx.LocalProtocolError, ValueError) as error:
            raise _unusable(error) from None
        except httpx.HTTPError as error:
            raise NoAnswerError(f"The agent's reply broke off ({type(error).__name__}).") from None
        except TimeoutError:
            problem = f"The request timed out after {seconds:g} s."
            raise NoAnswerError(f"{problem} Raise `limits.request_seconds` if the agent needs more.") from None
        except TooLargeError:
            problem = f"The agent's reply is over {most_bytes:,} bytes."
            raise NoAnswerError(f"{problem} Raise `limits.reply_bytes` if that is expected.") from None
        return self._read(reply)

    def quote(self, text: str) -> str:
        """One short line without the variables' values, which servers repeat."""
        for secret in sorted(self._secrets, key=len, reverse=True):
            forms = "|".join(map(re.escape, (secret, quote(secret), quote_plus(secret), dump(secret)[1:-1])))
            text = re.sub(forms if len(secret) >= 8 else rf"(?<!\w)(?:{forms})(?!\w)", "[redacted]", text)
        line = " ".join(text.split())
        return line[:_QUOTED_CHARACTERS] + ("..." if len(line) > _QUOTED_CHARACTERS else "")

    def _pause(self, _: Exception, retries: int) -> float:
        return min(0.5 * (1 << retries), 10) if retries < self._limits.retries else GIVE_UP

    def _read(self, reply: HttpReply) -> object:
        status, text, media = reply.status, reply.text, reply.headers.get("content-type", "text/plain").lower()
        if reply.is_redirect:
            raise ProgramError("The agent redirects, and that is not followed. Give the final `url`.", Ending.FATAL)
        if not reply.is_success:
            ending = Ending.FATAL if status in _LASTING_STATUSES else Ending.ERROR
            failure = failure_told_by(text) if status in _OWN_STATUSES else ProgramError
            raise failure(f'The agent answered {status}: "{self.quote(text)}".', ending)
        if isinstance(value := load(text), dict | list | str):
            return value
        if not text.strip() or media.startswith(("text/plain", "text/markdown")):
            return text
        problem = f'The agent\'s reply is neither JSON nor plain text: "{self.quote(text)}".'
        raise ProgramError(f"{problem} Check `url`, and ask in `body` for a reply that is not streamed.")


def failure_told_by(words: str) -> type[ProgramError]:
    """The gate cannot see a deployed agent's provider, so an error is the agent's own unless it says otherwise."""
    return ProgramError if _PROVIDER_FAULT.search(words) else NoAnswerError


def _unusable(error: Exception) -> ProgramError:
    # The library's own words would quote the address or the header.
    problem = f"`url`, a header or the proxy settings cannot be used ({type(error).__name__})."
    return ProgramError(f"{problem} Check the values of their variables.", Ending.FATAL)
