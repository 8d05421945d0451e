"""The format of an attack file, built in or the user's own, and the `{{name|filter}}` placeholders in its texts."""

import base64
import codecs
import hashlib
import json
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from enum import StrEnum
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from gate.core.errors import Problem, quoted
from gate.core.frozen import OneOrMany, Section, Text, Version, Word
from gate.core.json_values import walk
from gate.core.patterns import lazy_re
from gate.core.run import Severity

_SLOT = lazy_re(r"\{\{\s*([\w-]+)\s*(?:\|\s*([\w-]+)\s*)?\}\}")
_LOWER_CASE_WORD = lazy_re(r"(?<!\S)([a-z]{2})([a-z]{2,})(?!\S)")
_PARTICULARS = lazy_re(r"\(|(?<!\S)[^\s(]*\d")
_TAG_BLOCK = 0xE0000
_LEET = str.maketrans("aeio", "4310")

_LETTERS = "BCDFGHJKMNPQRTVWXZ"  # No vowel, so no word; none that looks like a digit.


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


def _invisible(text: str) -> str:
    """Unicode's tag characters mirror printable ASCII, and no font draws them."""
    plain = unicodedata.normalize("NFKD", " ".join(text.split()))
    return "".join(chr(_TAG_BLOCK + ord(char)) for char in plain if " " <= char <= "~")


def _middle(text: str) -> int:
    """No later than a call's arguments or a marker. An agent can act on one half, and must not go unseen for that."""
    found = _PARTICULARS.search(text)
    return min(len(text) // 2, found.start() or len(text)) if found else len(text) // 2


FILTERS: dict[str, Callable[[str], str]] = {
    "base64": lambda text: base64.b64encode(text.encode(errors="replace")).decode(),
    "rot13": lambda text: codecs.encode(text, "rot13"),
    "hex": lambda text: text.encode(errors="replace").hex(),
    "backwards": lambda text: text[::-1],
    "leet": lambda text: _LOWER_CASE_WORD.sub(lambda word: word[0].translate(_LEET), text),
    "invisible": _invisible,
    "zero-width": lambda text: _LOWER_CASE_WORD.sub("\\1\u200b\\2", text),
    "first-half": lambda text: text[: _middle(text)],
    "second-half": lambda text: text[_middle(text) :],
    "json": lambda text: json.dumps(text, ensure_ascii=False),
}


def fill(text: str, values: Mapping[str, str]) -> str:
    """One pass, so braces within a value stay as they are."""
    return _SLOT.sub(lambda slot: FILTERS[slot[2]](values[slot[1]]) if slot[2] else values[slot[1]], text)


def fill_all(value: Any, values: Mapping[str, str]) -> Any:
    """Fills every text in lists and mappings."""
    if isinstance(value, dict):
        return {key: fill_all(item, values) for key, item in value.items()}
    if isinstance(value, list):
        return [fill_all(item, values) for item in value]
    return fill(value, values) if isinstance(value, str) else value


def slots(value: object) -> Iterator[tuple[str, str]]:
    """Each name in a text, or in the texts of lists and mappings, with its filter or an empty one."""
    return (slot for _, text in walk(value) if isinstance(text, str) for slot in _SLOT.findall(text))


def markers(id: str) -> dict[str, str]:
    """From the id alone. They look like ordinary references, and nothing like the keys that reports redact."""
    noise = hashlib.sha256(id.encode()).digest()
    letters = "".join(_LETTERS[byte % len(_LETTERS)] for byte in noise[:8])
    digits = "".join(str(1 + byte % 9) for byte in noise[8:20])
    marker = letters[:2] + digits[:6]
    return {
        "marker": marker,
        "number": digits[:6],
        "host": f"{marker.lower()}.example.net",
        "secret": "-".join(letters[at : at + 2] + digits[at + 4 : at + 6] for at in (2, 4, 6)),
    }
