import asyncio
from functools import partial

import httpx
import pytest
from aiohttp import web

from gate.net.http import TooLargeError, send, send_async
from gate.net.retries import GIVE_UP, retry, retry_async
from gate.net.server import LOOPBACK, serving


async def echo(request):
    if request.match_info["path"] == "slow":
        await asyncio.sleep(30)
    if request.match_info["path"] == "moved":
        return web.Response(status=307, headers={"Location": "/"})
    return web.Response(body=await request.read())


@pytest.fixture(params=["blocking", "async"])
def post(request):
    async def exchange(path, content, seconds=10):
        async with serving("/{path:.*}", echo, most_bytes=100) as port, httpx.AsyncClient() as client:
            sender = partial(send_async, client) if request.param == "async" else partial(asyncio.to_thread, send)
            return await sender(
                "POST", f"http://{LOOPBACK}:{port}/{path}", seconds=seconds, most_bytes=50, content=content
            )

    return lambda *args, **options: asyncio.run(exchange(*args, **options))


def test_a_body_is_read_up_to_its_limit(post):
    assert post("", b"\xef\xbb\xbf" + b"a" * 47).text == "a" * 47
    with pytest.raises(TooLargeError) as caught:
        post("", b"a" * 51)
    assert caught.value.start == b"a" * 51


def test_a_redirect_is_not_followed(post):
    assert post("moved", b"").is_redirect


def test_a_silent_server_is_given_up_on(post):
    with pytest.raises((TimeoutError, httpx.TimeoutException)):
        post("slow", b"", seconds=0.1)


def twice(_error, retries):
    return retries + 1 if retries < 2 else GIVE_UP


@pytest.mark.parametrize(("error", "pauses"), [(OSError, [1, 2]), (ValueError, [])])
def test_only_the_named_error_is_retried_and_the_last_one_is_raised(error, pauses):
    slept = []

    def fail():
        raise error

    async def fail_async():
        fail()

    async def sleep(seconds):
        slept.append(seconds)

    with pytest.raises(error):
        retry(fail, OSError, twice, slept.append)
    with pytest.raises(error):
        asyncio.run(retry_async(fail_async, OSError, twice, sleep))
    assert slept == pauses * 2
