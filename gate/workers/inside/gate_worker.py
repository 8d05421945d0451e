"""Imports the function that its argument names, and calls it for each line of input.

The argument is a user's `module:function`, or a `/path/file.py:function` of the gate's and folders to import from.
A request is `{args, kwargs}`. A reply is a marked line: `{value}`, or `{error}` with the stage that failed.
"""

from __future__ import annotations

import asyncio
import dataclasses
import datetime
import decimal
import enum
import functools
import importlib
import inspect
import json
import os
import runpy
import sys
import traceback
import uuid
from pathlib import Path
from typing import Any, BinaryIO

MARK = b"gate-reply "  # Python itself, or a wrapper around it, may print before this script starts.


def private_pipes() -> tuple[BinaryIO, BinaryIO]:
    """From here on, the function and its children read nothing, and print to standard error."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return requests, replies


def find(target: str, *libraries: str) -> Any:
    del sys.argv[1:]
    module, _, name = target.rpartition(":")
    if libraries:
        sys.path += [path for path in libraries if path not in sys.path]
        return runpy.run_path(module)[name]
    # A package may keep its __init__.py in src itself, whose modules must not hide others.
    folders = [Path.cwd()] + ([] if Path("src/__init__.py").exists() else [Path.cwd() / "src"])
    sys.path[:] = [*map(str, folders), *(entry for entry in sys.path if Path(entry) != Path(__file__).parent)]
    function: Any = functools.reduce(getattr, name.split("."), importlib.import_module(module))
    if not callable(function):
        raise TypeError(f"{target} is a {type(function).__name__}, not a function")
    return function


def joined(parts: list[Any]) -> Any:
    """A generator of text is an answer that is streamed."""
    return "".join(parts) if parts and all(isinstance(part, str) for part in parts) else parts


async def settled(value: Any) -> Any:
    return joined([part async for part in value]) if inspect.isasyncgen(value) else await value


def plain(value: Any) -> Any:
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json")
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if hasattr(value, "tolist"):
        return value.tolist()
    for types, convert in (
        ((datetime.date, datetime.time), lambda: value.isoformat()),
        ((enum.Enum,), lambda: value.value),
        ((decimal.Decimal,), lambda: float(value)),
        ((uuid.UUID, Path), lambda: str(value)),
        ((set, frozenset), lambda: sorted(value, key=repr)),
    ):
        if isinstance(value, types):
            return convert()
    raise TypeError(f"a {type(value).__name__} is neither text nor JSON")


def failure(stage: str, error: BaseException) -> str:
    traceback.print_exc()
    return json.dumps({"stage": stage, "error": f"{type(error).__name__}: {error}"})


def answer(function: Any, request: Any, loop: asyncio.AbstractEventLoop) -> str:
    stage = "call"
    try:
        value = function(*request["args"], **request["kwargs"])
        if inspect.isawaitable(value) or inspect.isasyncgen(value):
            value = loop.run_until_complete(settled(value))
        elif inspect.isgenerator(value):
            value = joined(list(value))
        stage = "result"
        return json.dumps({"value": value}, default=plain)
    except Exception as error:
        return failure(stage, error)


def main() -> None:
    requests, replies = private_pipes()

    def reply(text: str) -> None:
        replies.write(b"\n" + MARK + text.encode() + b"\n")
        replies.flush()

    # One loop for all calls, since a client that a module keeps is tied to the loop that first used it.
    loop = asyncio.new_event_loop()
    asyncio.set_event_loop(loop)
    try:
        function = find(*sys.argv[1:])
    except Exception as error:
        reply(failure("import", error))
        return
    for line in requests:
        reply(answer(function, json.loads(line), loop))


if __name__ == "__main__":
    main()
