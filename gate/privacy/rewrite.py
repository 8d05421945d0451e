"""A copy of a run with its free text rewritten, which JSON can always carry."""

import json
import math
from collections.abc import Callable
from typing import Any, TypeVar

from pydantic import BaseModel

from gate.core.candidate import Candidate, GoldenSet
from gate.core.patterns import lazy_re
from gate.core.run import Acceptance, Base, CaseResult, Cause, FamilyResult, Partial, Place, Run, Tally
from gate.core.trace import Finding, Step, Trace, Trial, Usage

M = TypeVar("M", bound=BaseModel)

# What later runs and other programs match on. All of it comes from the repository, and none from a model.
# Any other field is free text, so one that is added later is rewritten unless it is listed here.
_IDENTIFIERS: dict[type[BaseModel], set[str]] = {
    Run: {"config", "commit", "gate_version"},
    Base: {"ref", "commit"},
    FamilyResult: {"name"},
    CaseResult: {"id", "family", "agent", "fingerprint", "rule"},
    Candidate: set(Candidate.model_fields),
    GoldenSet: set(GoldenSet.model_fields),
    Tally: set(Tally.model_fields),
    Usage: set(Usage.model_fields),
    Partial: {"only"},
    Place: {"path"},
    Cause: {"path"},
    Acceptance: {"case", "check"},
    Finding: {"check", "rule", "type"},
    Step: {"fixture"},
    Trial: {"scores"},
}
_SURROGATE = lazy_re(r"[\ud800-\udfff]")
_DEEPEST = 50  # JSON readers give up on deep nesting.


def rewritten(record: M, rewrite: Callable[[str], str]) -> M:
    """The record itself where nothing changes, so a large run is not held twice."""
    if isinstance(record, Trace) and (record.system or record.tool_texts or record.requests):
        # No report carries the prompt.
        record = record.model_copy(update={"system": "", "tool_texts": (), "requests": ()})
    kept = _IDENTIFIERS.get(type(record), ())
    changes = {
        name: new
        for name, value in vars(record).items()
        if value and name not in kept and (new := _field(value, rewrite)) is not value
    }
    if isinstance(record, Step) and "args" in changes:
        # The arguments as sent may spell the same value in a way that `rewrite` does not know.
        changes["text"] = json.dumps(changes["args"], ensure_ascii=False)
    return record.model_copy(update=changes) if changes else record


def _field(value: Any, rewrite: Callable[[str], str]) -> Any:
    new: Any
    if type(value) is str or type(value) is dict:
        new = _json(value, rewrite, _DEEPEST)
        return value if new == value else new
    if type(value) is tuple:
        new = tuple(_field(item, rewrite) for item in value)
        return value if all(after is before for after, before in zip(new, value, strict=True)) else new
    return rewritten(value, rewrite) if isinstance(value, BaseModel) else value


def _json(value: Any, rewrite: Callable[[str], str], depth: int) -> Any:
    if isinstance(value, str):
        return rewrite(value if value.isascii() else _SURROGATE.sub("\ufffd", value))
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, int | float):
        text = rewrite(str(value))
        return value if text == str(value) and (isinstance(value, int) or math.isfinite(value)) else text
    if depth == 0:
        return "[nested too deeply]"
    if isinstance(value, dict):
        return {_json(key, rewrite, depth): _json(item, rewrite, depth - 1) for key, item in value.items()}
    return [_json(item, rewrite, depth - 1) for item in value]
