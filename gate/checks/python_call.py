"""Calls a user's check function. It runs inside an isolated worker, and imports nothing of ours."""

import marshal
import sys
import traceback
from types import CodeType, ModuleType, SimpleNamespace
from typing import Any

_LONGEST = 2000


def judge(code: str, name: str, view: dict[str, Any], args: dict[str, Any]) -> tuple[str, str | None]:
    """Either `judged` and why the trial fails, which is None if it passes, or `unjudged` and why."""
    outcome, reason = _call(marshal.loads(bytes.fromhex(code)), name, view, args)
    return outcome, reason and reason[:_LONGEST]


def _call(code: CodeType, name: str, view: dict[str, Any], args: dict[str, Any]) -> tuple[str, str | None]:
    # A new module each time, so that no trial's outcome depends on those before it.
    module = sys.modules["gate_user_checks"] = ModuleType("gate_user_checks")
    function = None
    try:
        exec(code, vars(module))
        function = getattr(module, name)
        result = function(_trial(view), **args)
    except BaseException as error:
        if function and isinstance(error, AssertionError):
            return "judged", str(error).strip() or f"An assertion in {name} failed."
        lines = [it.lineno for it in traceback.extract_tb(error.__traceback__) if it.filename == code.co_filename]
        where = f"{code.co_filename}:{lines[-1]}" if lines else name
        return "unjudged", f"{where} raised {type(error).__name__}: {error}"
    if result is True or result is None:
        return "judged", None
    if result is False:
        return "judged", f"{name} returned False."
    if isinstance(result, str) and result.strip():
        return "judged", result
    given = "an empty string" if isinstance(result, str) else f"a value of type {type(result).__name__}"
    return "unjudged", f"{name} returned {given}; return True, False or a reason"


def _trial(view: dict[str, Any]) -> SimpleNamespace:
    records = {key: [SimpleNamespace(**each) for each in view[key]] for key in ("calls", "results")}
    return SimpleNamespace(**view | records)
