"""Real tools that are HTTP endpoints."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from gate.agents.kinds.environment import filled
from gate.agents.kinds.failure import ProgramError
from gate.agents.tools.response import ToolResponse
from gate.core.json_values import Json, dump
from gate.core.trace import Ending
from gate.spec.programs import Http, ToolEndpoint

if TYPE_CHECKING:
    import httpx2


class Endpoints:
    def __init__(self, env: Mapping[str, str]) -> None:
        self._env = env
        self._client: httpx2.AsyncClient | None = None

    async def call(self, endpoint: ToolEndpoint, args: Json, most_bytes: int) -> ToolResponse:
        """Reads no further once the body is over `most_bytes`. The caller sets the timeout."""
        import httpx2

        url, headers = resolved(endpoint, self._env)
        is_get = endpoint.method == "GET"
        body = bytearray()
        try:
            self._client = self._client or httpx2.AsyncClient(timeout=None)
            self._client.cookies.clear()  # No case depends on another.
            address = httpx2.URL(url).copy_merge_params(_query(args)) if is_get else url
            request = self._client.stream(endpoint.method, address, headers=headers, json=None if is_get else args)
            async with request as reply:
                async for chunk in reply.aiter_bytes():
                    body += chunk
                    if len(body) > most_bytes:
                        raise too_large(most_bytes)
        except (httpx2.HTTPError, httpx2.InvalidURL, OSError, ValueError) as error:
            raise ProgramError(f"The tool could not be reached: {str(error) or type(error).__name__}") from None
        return _response(reply.status_code, body.decode(reply.encoding or "utf-8", "replace").lstrip("\ufeff"))

    async def close(self) -> None:
        if self._client:
            await self._client.aclose()


def resolved(endpoint: Http, env: Mapping[str, str]) -> tuple[str, dict[str, str]]:
    """The address and the headers, with their variables filled in."""
    return filled(endpoint.url, env), {name: filled(value, env) for name, value in endpoint.headers.items()}


def too_large(most_bytes: int) -> ProgramError:
    return ProgramError(f"The tool's response is over {most_bytes:,} bytes. Raise `limits.reply_bytes` to allow it.")


def _query(args: Json) -> dict[str, list[str]]:
    lists = {name: value if isinstance(value, list) else [value] for name, value in args.items() if value is not None}
    return {name: [each if isinstance(each, str) else dump(each) for each in items] for name, items in lists.items()}


def _response(status: int, text: str) -> ToolResponse:
    if status >= 400:
        return ToolResponse(f"HTTP {status} {text}".strip(), is_error=True)
    if status >= 300:
        # It would carry the headers, and so the credentials, to wherever it points.
        raise ProgramError(
            f"The tool answered {status}. Redirects are not followed: give the final `url`.", Ending.FATAL
        )
    return ToolResponse(text if text.strip() else dump(text))
