"""The kinds of value that several of the user's files share."""

import unicodedata
from typing import Annotated, Literal, TypeVar

from pydantic import AfterValidator, BeforeValidator, model_validator

from gate.core.frozen import Strict, Text
from gate.core.problem import Problem, quoted

T = TypeVar("T")
_NAME_LENGTH = 120


class Section(Strict):
    """A mapping in which a key with nothing after it counts as left out."""

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, value: object) -> object:
        if not isinstance(value, dict):
            return value
        return {key: item for key, item in value.items() if item is not None or key not in cls.model_fields}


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


OneOrMany = Annotated[
    tuple[T, ...], BeforeValidator(lambda value: value if isinstance(value, list | tuple) else [value])
]
Word = Annotated[Text, AfterValidator(_word)]
CaseId = Annotated[Text, AfterValidator(lambda text: _name(text, "-_.:/+"))]
Label = Annotated[Text, AfterValidator(lambda text: _name(text, "-_.:/+ "))]
Version = Annotated[Literal[1], BeforeValidator(lambda value: 1 if value in ("1", 1) else value)]
