"""Starting an HTTP server."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from aiohttp import web

LOOPBACK = "127.0.0.1"


@asynccontextmanager
async def serving(
    route: str,
    handler: "Callable[[web.Request], Awaitable[web.StreamResponse]]",
    *,
    most_bytes: int,
    host: str = LOOPBACK,
    port: int = 0,
    shutdown_seconds: float = 1,
) -> AsyncIterator[int]:
    """Serves every method at an aiohttp route such as `/{path:.*}`, and gives the port. Port 0 is any free one.

    A handler is cancelled when its client hangs up, and cannot read a body of over `most_bytes`.
    """
    from aiohttp import web

    app = web.Application(client_max_size=most_bytes)
    app.router.add_route("*", route, handler)
    runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=shutdown_seconds)
    await runner.setup()
    try:
        await web.TCPSite(runner, host, port).start()
        yield runner.addresses[0][1]
    finally:
        await runner.cleanup()
