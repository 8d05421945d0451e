"""Reads back the JSON files that the gate wrote. Each function raises `UsageError`."""

import json
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from gate.core.encoding import decode
from gate.core.errors import UsageError

M = TypeVar("M", bound=BaseModel)


def stored_document(data: bytes, origin: str, remedy: str) -> object:
    try:
        document = json.loads(decode(data))
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{origin} is not JSON ({error}). {remedy}") from error
    version = document.get("version") if isinstance(document, dict) else None
    if isinstance(version, int) and version > 1:
        raise UsageError(f"{origin} has format version {version}, which a later release wrote. Upgrade the gate.")
    return document


def stored_record(model: type[M], document: object, refusal: str, remedy: str) -> M:
    """`refusal` says what the document is not: "main.json is not a run"."""
    try:
        return model.model_validate(document)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "top level"
        raise UsageError(f"{refusal} ({where}: {first['msg']}). {remedy}") from error
