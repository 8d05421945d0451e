"""The base classes of everything that is validated once and then passed around."""

import hashlib
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict
from pydantic_core import to_json


class Record(BaseModel):
    """Something that the gate wrote. Unknown keys are ignored, so a later release's additions do no harm."""

    model_config = ConfigDict(frozen=True, defer_build=True)


class Strict(BaseModel):
    """Something that a user wrote. An unknown key is a mistake."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, allow_inf_nan=False)


def _as_written(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return getattr(value, "spelling", str(value))
    return value


# Numbers from the YAML reader carry their `spelling`, so that an unquoted 92.50 or 007 keeps every digit.
Text = Annotated[str, BeforeValidator(_as_written)]


def digest(*parts: object) -> str:
    """A short, stable hash of models and plain values."""
    return hashlib.sha256(to_json(parts, serialize_as_any=True)).hexdigest()[:20]
