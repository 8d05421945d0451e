"""The child process in which users' check functions run: a line of JSON in, a line out. It imports nothing of ours."""

import faulthandler
import json
import marshal
import os
import sys
import traceback
from types import ModuleType, SimpleNamespace
from typing import Any

_LONGEST = 2000


def serve(seconds: float, libraries: list[str]) -> None:
    sys.path += [path for path in libraries if path not in sys.path]
    with os.fdopen(os.dup(0), "rb") as requests, os.fdopen(os.dup(1), "w") as replies:
        # A `print` or an `input` in a function must not reach the pipes.
        for stream in (0, 1):
            os.dup2(os.open(os.devnull, os.O_RDWR), stream)
        for line in requests:
            faulthandler.dump_traceback_later(seconds, exit=True)  # For when the gate itself has been killed.
            kind, text = _judge(json.loads(line))
            faulthandler.cancel_dump_traceback_later()
            print(json.dumps({kind: text and text[:_LONGEST]}), file=replies, flush=True)


def _judge(request: dict[str, Any]) -> tuple[str, str | None]:
    name, code = request["name"], marshal.loads(bytes.fromhex(request["code"]))
    # A new module each time, so that no trial's outcome depends on those before it.
    module = sys.modules["gate_user_checks"] = ModuleType("gate_user_checks")
    function = None
    try:
        exec(code, vars(module))
        function = getattr(module, name)
        result = function(_trial(request["trial"]), **request["args"])
    except BaseException as error:
        if function and isinstance(error, AssertionError):
            return "fault", str(error).strip() or f"An assertion in {name} failed."
        lines = [it.lineno for it in traceback.extract_tb(error.__traceback__) if it.filename == code.co_filename]
        where = f"{code.co_filename}:{lines[-1]}" if lines else name
        return "doubt", f"{where} raised {type(error).__name__}: {error}"
    if result is True or result is None:
        return "fault", None
    if result is False:
        return "fault", f"{name} returned False."
    if isinstance(result, str) and result.strip():
        return "fault", result
    given = "an empty string" if isinstance(result, str) else f"a value of type {type(result).__name__}"
    return "doubt", f"{name} returned {given}; return True, False or a reason"


def _trial(view: dict[str, Any]) -> SimpleNamespace:
    records = {key: [SimpleNamespace(**each) for each in view[key]] for key in ("calls", "results")}
    return SimpleNamespace(**view | records)


if __name__ == "__main__":
    serve(float(sys.argv[1]), sys.argv[2:])
