"""The base classes of everything that is validated once and then passed around, and the fields that they share."""

import hashlib
import unicodedata
from typing import Annotated, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, model_validator
from pydantic_core import to_json

from gate.core.errors import Problem, quoted

T = TypeVar("T")
_NAME_LENGTH = 120

OneOrMany = Annotated[
    tuple[T, ...], BeforeValidator(lambda value: value if isinstance(value, list | tuple) else [value])
]

Version = Annotated[Literal[1], BeforeValidator(lambda value: 1 if value in ("1", 1) else value)]


class Record(BaseModel):
    """Something that the gate wrote. Unknown keys are ignored, so a later release's additions do no harm."""

    model_config = ConfigDict(frozen=True, defer_build=True)


class Strict(BaseModel):
    """Something that a user wrote. An unknown key is a mistake."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, allow_inf_nan=False)


class Section(Strict):
    """A mapping in which a key with nothing after it counts as left out."""

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, value: object) -> object:
        if not isinstance(value, dict):
            return value
        return {key: item for key, item in value.items() if item is not None or key not in cls.model_fields}


def digest(*parts: object) -> str:
    """A short, stable hash of models and plain values."""
    return hashlib.sha256(to_json(parts, serialize_as_any=True)).hexdigest()[:20]


def _as_written(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return getattr(value, "spelling", str(value))
    return value


def _name(text: str, signs: str) -> str:
    """Names go into commands and tables, so they hold nothing that a shell or Markdown acts on."""
    name = unicodedata.normalize("NFC", text)
    is_safe = all(char.isalnum() or char in signs or unicodedata.category(char)[0] == "M" for char in name)
    if not (is_safe and name[:1].isalnum() and len(name) <= _NAME_LENGTH):
        allowed = f"letters, digits{', spaces' * (' ' in signs)} and `{signs.strip()}`"
        remedy = f"Use at most {_NAME_LENGTH} {allowed}, and start with a letter or digit."
        raise Problem(f"{quoted(text)} cannot be used as a name", remedy)
    return name


def _word(text: str) -> str:
    if not text.strip():
        raise ValueError("it is empty")
    return text


# Numbers from the YAML reader carry their `spelling`, so that an unquoted 92.50 or 007 keeps every digit.
Text = Annotated[str, BeforeValidator(_as_written)]
Word = Annotated[Text, AfterValidator(_word)]
CaseId = Annotated[Text, AfterValidator(lambda text: _name(text, "-_.:/+"))]
Label = Annotated[Text, AfterValidator(lambda text: _name(text, "-_.:/+ "))]
