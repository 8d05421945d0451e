"""`@gate.replayed`: a tool that answers from fixtures under the gate, so that the code around it runs.

It runs inside the user's program, so it needs only the standard library.
"""

import functools
import inspect
import json
import os
from collections.abc import Callable
from typing import Any, TypeVar, cast, overload

_Tool = TypeVar("_Tool", bound=Callable[..., Any])

_ADDRESS = "GATE_REPLAY_URL"
_SECONDS = 60


class ReplayError(RuntimeError):
    """The fixture is an error, no fixture fits, or the gate did not answer."""


@overload
def replayed(function: _Tool, /) -> _Tool: ...
@overload
def replayed(*, name: str) -> Callable[[_Tool], _Tool]: ...
def replayed(function: _Tool | None = None, /, *, name: str | None = None) -> _Tool | Callable[[_Tool], _Tool]:
    """Under the gate, calls get the fixtures of the tool `name` (by default the function's), and the body never runs.

    Anywhere else, the function is returned as it is.
    """
    if function is None:
        return lambda function: _replaying(function, name or function.__name__)
    return _replaying(function, function.__name__)


def _replaying(function: _Tool, tool: str) -> _Tool:
    address = os.environ.get(_ADDRESS)
    if not address:
        return function

    def call(*args: Any, **kwargs: Any) -> Any:
        text = _ask(address, tool, _arguments(function, args, kwargs))
        return text if inspect.signature(function).return_annotation in (str, "str") else _value(text)

    async def call_async(*args: Any, **kwargs: Any) -> Any:
        import asyncio

        return await asyncio.to_thread(call, *args, **kwargs)

    return cast(_Tool, functools.wraps(function)(call_async if inspect.iscoroutinefunction(function) else call))


def _arguments(function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> dict[str, Any]:
    """By name, as the model gives them. What is not data, such as a framework's context, is left out."""
    bound = inspect.signature(function).bind(*args, **kwargs)
    bound.apply_defaults()
    named: dict[str, Any] = {}
    for name, value in bound.arguments.items():
        is_rest = bound.signature.parameters[name].kind is inspect.Parameter.VAR_KEYWORD
        named.update(value if is_rest else {name: value})
    return {name: value for name, value in named.items() if name not in ("self", "cls") and _is_data(value)}


def _is_data(value: object) -> bool:
    try:
        json.dumps(value, default=_plain)
    except (TypeError, ValueError, RecursionError):
        return False
    return True


def _plain(value: Any) -> Any:
    import dataclasses
    import datetime
    import decimal
    import enum
    import pathlib
    import uuid

    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json")
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, enum.Enum):
        return value.value
    if isinstance(value, decimal.Decimal):
        return float(value)
    if isinstance(value, uuid.UUID | pathlib.PurePath):
        return str(value)
    raise TypeError


def _value(text: Any) -> Any:
    """The gate sends a result as the model would read it."""
    try:
        return json.loads(text)
    except (TypeError, ValueError):
        return text


def _ask(address: str, tool: str, args: dict[str, Any]) -> Any:
    from http.client import HTTPException
    from urllib.request import ProxyHandler, Request, build_opener

    body = json.dumps({"tool": tool, "args": args}, default=_plain).encode()
    request = Request(address, body, {"Content-Type": "application/json"})
    try:
        with build_opener(ProxyHandler({})).open(request, timeout=_SECONDS) as response:
            reply = json.load(response)
    except (OSError, ValueError, HTTPException) as error:
        raise ReplayError(f"The gate could not replay {tool}: {error}") from None
    if "result" not in reply:
        raise ReplayError(reply.get("error"))
    return reply["result"]
