"""Trying a request again, and how long its server asked us to wait."""

import math
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")
E = TypeVar("E", bound=Exception)
Errors = type[E] | tuple[type[E], ...]

GIVE_UP = math.inf  # A pause that ends the tries, with the last error.


def retry(call: Callable[[], T], on: Errors[E], pause: Callable[[E, int], float], sleep: Callable[[float], None]) -> T:
    """After each of the errors in `on`, `pause` gets it and the number of retries so far, and gives the wait."""
    from tenacity import Retrying

    return Retrying(sleep=sleep, **_policy(on, pause))(call)


async def retry_async(
    call: Callable[[], Awaitable[T]],
    on: Errors[E],
    pause: Callable[[E, int], float],
    sleep: Callable[[float], Awaitable[None]],
) -> T:
    """As `retry`. `call` is an `async def`, or a `partial` of one."""
    from tenacity import AsyncRetrying

    return await AsyncRetrying(sleep=sleep, **_policy(on, pause))(call)


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that a reply asks for, as a number or as a date. Header names are looked up in lower case."""
    from email.utils import parsedate_to_datetime

    for name, scale in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            seconds = float(headers[name]) * scale
            if 0 <= seconds < math.inf:
                return seconds
    with suppress(KeyError, ValueError, OverflowError):
        return max(0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return None


def _policy(on: Errors[E], pause: Callable[[E, int], float]) -> dict[str, Any]:
    return {
        "retry": lambda state: isinstance(state.outcome.exception(), on),
        "wait": lambda state: pause(state.outcome.exception(), state.attempt_number - 1),
        "stop": lambda state: state.upcoming_sleep == GIVE_UP,
        "reraise": True,
    }
