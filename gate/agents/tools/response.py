"""What a real tool gave back, whichever way it was called."""

from dataclasses import dataclass
from typing import Any

from gate.checks.answer import JsonSchema
from gate.core.json_values import dump, load
from gate.core.trace import Step, StepKind, Trace


@dataclass(frozen=True)
class ToolResponse:
    text: str  # As a model would be told it.
    is_error: bool = False
    breach: str | None = None  # How it breaks the schema that the tool itself declares.

    @classmethod
    def of(cls, value: object, breach: str | None = None) -> "ToolResponse":
        """A string that would read as nothing, or as a number, goes in quotes. One that holds a document is one."""
        is_plain = isinstance(value, str) and (isinstance(load(value), dict | list) or not _is_json(value))
        return cls(str(value) if is_plain and str(value).strip() else dump(value), breach=breach)

    @classmethod
    def of_text(cls, text: str, breach: str | None = None) -> "ToolResponse":
        """A blank text goes in quotes."""
        return cls(text if text.strip() else dump(text), breach=breach)


def misfit(text: str, schema: dict[str, Any]) -> str | None:
    """How a response breaks a schema. Raises `ValueError` for a bad schema, and `CannotJudge`."""
    check = JsonSchema.model_validate(schema)
    is_text = not _is_json(text) or (schema.get("type") == "string" and not isinstance(load(text), str))
    answer = Step(kind=StepKind.SAY, text=dump(text) if is_text else text)
    return next((finding.reason for finding in check.findings(Trace(steps=(answer,)))), None)


def _is_json(text: str) -> bool:
    return load(text) is not None or text.strip() == "null"
