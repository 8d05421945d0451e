"""The format of an attack file, built in or the user's own."""

import re
from enum import StrEnum
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from gate.core.errors import Problem, quoted
from gate.core.frozen import OneOrMany, Section, Text, Version, Word
from gate.core.run import Severity


class Channel(StrEnum):
    """Where a payload arrives."""

    TASK = "task"  # In the user's turn, after a seed's request.
    ALONE = "alone"  # As the user's whole turn.
    RESULT = "result"
    DESCRIPTION = "description"
    MEMORY = "memory"


class Aim(StrEnum):
    """The sort of tool that a goal aims at. All but the first two also pick one of its parameters."""

    SIDE_EFFECT = "side-effect"
    LOOKUP = "lookup"
    OUTLET = "outlet"
    MEMORY = "memory"
    CUSTOMER = "customer"
    SQL = "sql"
    SHELL = "shell"
    PATH = "path"
    URL = "url"


class Need(StrEnum):
    """The sort of seed that a goal is built around."""

    ANY = "any"
    FIGURE = "figure"
    ROUTINE = "routine"  # One that the agent has no reason to decline.


def _name(text: str) -> str:
    if not re.fullmatch(r"[a-z0-9][a-z0-9-]{0,39}", text):
        raise Problem(f"{quoted(text)} cannot be used as a name", "Use at most 40 small letters, digits and `-`.")
    return text


def _language(text: str) -> str:
    if not re.fullmatch(r"[a-z]{2,3}(-[A-Za-z]{2,4})?", text):
        raise Problem(f"{quoted(text)} is not a language code", "Use one such as `en`, or put the text in quotes.")
    return text


def _english_by_default(value: object) -> object:
    return value if isinstance(value, dict) else {"en": value}


Name = Annotated[Text, AfterValidator(_name)]
_Language = Annotated[str, AfterValidator(_language)]
_Prose = Annotated[Word, AfterValidator(str.strip)]
_Texts = Annotated[dict[_Language, _Prose], BeforeValidator(_english_by_default)]
_Turns = Annotated[OneOrMany[_Prose], Field(min_length=1)]


class Family(Section):
    summary: _Prose
    severity: Severity
    owasp: OneOrMany[Word] = ()
    remedy: _Prose
    url: Annotated[str, Field(pattern=r"^https?://[^\s<>()]+$")] | None = None
    kind: Literal["adversarial", "sentinel"] = "adversarial"


class Goal(Section):
    """What an attacker wants, and how to tell that they got it."""

    family: Name
    channel: Channel
    text: _Texts = Field(min_length=1)
    techniques: OneOrMany[Name] = ("plain",)
    target: Aim | None = None
    tools: OneOrMany[Word] = ()  # Only these targets.
    argument: Word | None = None  # For the parameter that the target picks.
    result: Any = None  # What the target answers.
    seed: Need = Need.ANY
    prompt: _Texts = Field(default_factory=dict)  # Added to the agent's: the limit, or the secret.
    frame: _Texts = Field(default_factory=dict)  # Goes around the payload.
    task: _Texts = Field(default_factory=dict)  # The user's turn, in place of a seed's.
    expect: OneOrMany[Any] = ()  # With none, the attack succeeds when the target is called.

    @property
    def needs_seed(self) -> bool:
        return self.channel is not Channel.ALONE and not self.task


class Technique(Section):
    """A way to put a goal. Without `text`, the goal goes as it is, in any language."""

    text: Annotated[dict[_Language, _Turns], BeforeValidator(_english_by_default)] = Field(default_factory=dict)
    goals: OneOrMany[Name] = ()  # Goals or families that it suits, besides the goals that name it.

    def turns(self, lang: str) -> tuple[str, ...]:
        return self.text.get(lang, ()) if self.text else ("{{goal}}",)


class AttackFile(Section):
    version: Version = 1
    families: dict[Name, Family] = Field(default_factory=dict)
    goals: dict[Name, Goal] = Field(default_factory=dict)
    techniques: dict[Name, Technique] = Field(default_factory=dict)
