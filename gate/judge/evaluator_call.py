"""Calls a user's evaluator. It is sent to the process for Python checks as one of them, and imports nothing of ours."""

import marshal
import os
import sys
from types import ModuleType
from typing import Any


def evaluate(trial: Any, code: str, name: str, args: dict[str, Any], env: dict[str, str]) -> str:
    """The score on one line, and then the reason. With no score, what went wrong."""
    os.environ.update(env)
    module = sys.modules["gate_user_evaluators"] = ModuleType("gate_user_evaluators")
    try:
        exec(marshal.loads(bytes.fromhex(code)), vars(module))
        return _described(name, getattr(module, name)(trial, **args))
    except BaseException as error:  # A failed assertion too, which is a fault of the library and not of the answer.
        return f"\n{name} raised {type(error).__name__}: {error}"


def _described(name: str, result: Any) -> str:
    score, reason = result if isinstance(result, tuple) and len(result) == 2 else (result, None)
    if isinstance(score, str) or not hasattr(score, "__float__"):
        return f"\n{name} returned a value of type {type(score).__name__}; return a score, or a score and a reason"
    return f"{float(score)!r}\n{reason or ''}"
