"""Takes the personal data out of real tools' responses, which are to be committed as fixtures.

Unlike a conversation, they answer cases that are already written. So amounts, recent dates and ids stay true, unless
their field or the words before them say that they are a person's.
"""

import re
from collections.abc import Callable, Collection, Iterable
from functools import partial
from typing import Any

from gate.core.json_values import Route, walk
from gate.core.patterns import lazy_re
from gate.figures.currencies import is_in_use
from gate.figures.dates import read_dates
from gate.privacy.fields import Fields
from gate.privacy.masking import ADDRESS, INTRODUCED, Doubt, LastingMasks, is_field_name, looks_made_up
from gate.privacy.plain_words import IDS, NOT_PEOPLE, PERSONAL, PERSONAL_OBJECTS, PLAIN_WORDS, STATES, TALLIES
from gate.privacy.pseudonyms import Pseudonyms, stand_ins
from gate.privacy.redact import REDACTED, Redactor
from gate.privacy.wording import is_everyday
from gate.text.words import WORD, name_words

_PERSONAL_PHRASE = lazy_re(
    r"(?i)\b(?:born|birth(?:day|date)?|dob|naci(?:d[oa]|ó|miento)|zip|postcode|cv[vc]|passport|ending in)\b"
    r"[^\d\n.]{0,20}\d[\w/-]*(?:,? (?:of |de )?(?:[a-z]+ (?:de )?)?\d{4}\b)?|(?-i:\b[A-Z]{2} \d{5}\b)"
    r"|(?<![\w.])(?:\d{1,3}\.){3}\d{1,3}(?!\.?\w)"
)
_CAPITALISED = lazy_re(r"[A-Z][A-Za-z]*(?: [A-Z][A-Za-z]*)*")
_ERROR_NAME = lazy_re(r"\w+(?:Error|Exception)\b")
_NUMBER = lazy_re(r"\d(?:[ ().-]{0,2}\d)*")
_SHORTEST_SUSPECT = 3
_FIRST_RECENT_YEAR = 2010
_SHORTEST_RESTORED = 4  # Within a longer text. A shorter stand-in may be there by chance.


class PrivateResponses:
    """Those of one recording. A value has the same stand-in in all of them."""

    def __init__(self, public: str, kept: Collection[str]) -> None:
        """`public` is what the repository says, and `kept` the fields and tools that hold nothing private."""
        self.changed: dict[str, None] = {}  # The fields in which something was replaced, or else the tools.
        self._kept = kept
        self._names = Pseudonyms(Redactor((), ()), public, taken=public)
        self._masks = LastingMasks(self._names.made_up, f"{public}\n{REDACTED}")
        self._real: dict[str, str] = {}

    def masked(self, tool: str, args: object, response: Any) -> Any:
        """`args` are as the fixture will have them."""
        if tool in self._kept:
            return response
        self._masks.allow(" ".join(text for _, text in _leaves(args)))
        self._names.learn([response])
        leaves = [(route, self._names.replaced(text)) for route, text in _leaves(response) if not self._is_kept(route)]
        self._masks.skip(self._names.made_up)
        for route, text in leaves:
            self._masks.allow_wording(" ".join(word for key in _keys(route) for word in name_words(key)))
            if _is_personal(route):
                self._masks.hide(text, Doubt.ALL)
            else:
                for start, end in _personal_spans(text):
                    self._masks.spoken(" ".join(it for it in text[start:end].split() if is_everyday(it, ())))
                    self._masks.hide(text[start:end], Doubt.UNSPOKEN)
        for route, text in leaves:
            own = filter(is_in_use, re.findall(r"\b[A-Z]{3}\b", text))
            self._masks.allow(text if _is_programs(route, text) else " ".join([*own, *_ERROR_NAME.findall(text)]))
        for _, text in leaves:
            self._masks.hide_words(_CAPITALISED.sub(_as_wording, text), Doubt.RARE)
        return _fields(partial(self._rewritten, tool), self._key).rewritten(response)

    def restored(self, args: Any) -> Any:
        """For the real tool, when the agent passes on a stand-in from an earlier response."""
        if isinstance(args, dict):
            return {key: self.restored(item) for key, item in args.items()}
        if isinstance(args, list):
            return list(map(self.restored, args))
        if (real := self._real.get(str(args).casefold())) is not None:
            return _like(args, real)
        if not isinstance(args, str):
            return args
        longest = sorted((it for it in self._real if len(it) >= _SHORTEST_RESTORED), key=len, reverse=True)
        pattern = "|".join(map(re.escape, (it for it in longest if it in args.casefold()))) or "(?!)"
        return re.sub(rf"(?i)\b(?:{pattern})\b", lambda found: self._real.get(found[0].casefold(), found[0]), args)

    def unrestored(self, args: object, heard: Iterable[tuple[str, object]], true: str) -> str | None:
        """The first tool in `heard` whose response seems to have given `args` a stand-in from another recording.

        Nothing stores what that stands for. `true` is the text that has no stand-ins.
        """
        passed = {piece for _, text in _leaves(self.restored(args)) for piece in _pieces(text)} - _pieces(true)
        for tool, response in heard:
            leaves = () if tool in self._kept else (it for it in _leaves(response) if not self._is_kept(it[0]))
            keys = (it for route, _ in walk(response) for it in route[-1:] if isinstance(it, str))
            data = [((), key) for key in keys if not key.isidentifier() and tool not in self._kept]
            if any(passed & _suspects(route, text) for route, text in (*leaves, *data)):
                return tool
        return None

    def _is_kept(self, route: Route) -> bool:
        return any(key in self._kept for key in route)

    def _rewritten(self, tool: str, route: Route, value: object) -> object:
        if self._is_kept(route):
            return value
        real = str(value)
        text = self._names.replaced(real)
        if _is_personal(route):
            fake = self._masks.masked(text)
        else:
            fake = _by_spans(text, self._masks.masked, self._masks.masked_words)
        if fake == real:
            return value
        self.changed[next(reversed(_keys(route)), tool)] = None
        self._remember(real, fake, is_whole=_is_personal(route))
        return _like(value, fake)

    def _key(self, route: Route, key: str) -> str:
        if self._is_kept(route) or is_field_name(key) or key.isidentifier():
            return key
        text = self._names.replaced(key)
        self._masks.hide_words(_CAPITALISED.sub(_as_wording, text), Doubt.RARE)
        self._remember(key, fake := self._masks.masked_words(text))
        return fake

    def _remember(self, real: str, fake: str, *, is_whole: bool = False) -> None:
        if len(fake) >= _SHORTEST_RESTORED or (is_whole and not fake.isdigit()):
            self._real[fake.casefold()] = real
        for pair in zip(real.split(), fake.split(), strict=False):
            old, new = (word.strip(".,;:!?()\"'") for word in pair)
            if old != new and len(real.split()) == len(fake.split()) and not new.isdigit():
                self._real.setdefault(new.casefold(), old)


def _fields(value: Callable[[Route, Any], object], key: Callable[[Route, str], str]) -> Fields:
    return Fields(value, key, _is_a_heading, lambda name: _is_personal((name,)))


def _is_a_heading(text: str) -> bool:
    words = name_words(text)
    return all(it in PERSONAL | PERSONAL_OBJECTS | PLAIN_WORDS or is_everyday(it, ()) for it in words)


def _leaves(response: object) -> list[tuple[Route, str]]:
    found = []

    def note(route: Route, value: object) -> object:
        found.append((route, str(value)))
        return value

    _fields(note, lambda _, key: key).rewritten(response)
    return found


def _pieces(text: str) -> set[str]:
    """Its words, and its numbers and dates without their spacing."""
    numbers = (re.sub(r"\D", "", it) for it in _NUMBER.findall(text))
    return {*(it for it in WORD.findall(text.casefold()) if not it.isdigit()), *numbers, *stand_ins(text)}


def _suspects(route: Route, text: str) -> set[str]:
    """The pieces that a recording may have made up."""
    if _is_programs(route, text):
        return set()
    personal = [text] if _is_personal(route) else [text[start:end] for start, end in _personal_spans(text)]
    numbers = (it for part in personal for it in _pieces(part) if it.isdigit())
    words = (it for it in _pieces(text) - PLAIN_WORDS if not it.isdigit() and looks_made_up(it))
    rare = (it for it in words if not is_everyday(it, ()))
    return {it for it in (*numbers, *rare, *stand_ins(text)) if len(it) >= _SHORTEST_SUSPECT}


def _keys(route: Route) -> list[str]:
    return [key for key in route if isinstance(key, str) and key.isidentifier()]


def _field_words(key: str) -> set[str]:
    words = name_words(re.sub(r"\d+", " ", key))
    return {*words, *(word.removesuffix("s") for word in words), "".join(words)}


def _is_personal(route: Route) -> bool:
    """By the name of its field, or of the object that has it: `address: {line1: ...}`."""
    *outer, own = [set[str](), *map(_field_words, [key for key in route if isinstance(key, str)])]
    if own & (STATES | TALLIES):
        return False
    if "name" in own and not (own | outer[-1]) & NOT_PEOPLE:
        return True
    return bool(own & (PERSONAL | PERSONAL_OBJECTS) or (any(it & PERSONAL_OBJECTS for it in outer) and not own & IDS))


def _is_programs(route: Route, text: str) -> bool:
    """An id or a state, which later calls and the checks go by."""
    words = name_words(next(reversed(_keys(route)), ""))[-1:]
    is_id = any(word.removesuffix("s") in IDS for word in words) and (text.isupper() or re.search(r"\d", text))
    return bool(is_id or STATES.intersection(words)) and len(text.split()) == 1 and not _is_personal(route)


def _personal_spans(text: str) -> list[tuple[int, int]]:
    """The parts of any other text whose numbers and dates are a person's."""
    spans = [found.span() for found in _PERSONAL_PHRASE.finditer(text)]
    spans += (found.span() for found in INTRODUCED.finditer(text))
    spans += (found.span() for found in ADDRESS.finditer(text))
    days = ((it, it.readings[0]) for it in read_dates(text) if it.readings)
    spans += ((it.start, it.end) for it, day in days if day.day and day.year and day.year < _FIRST_RECENT_YEAR)
    merged: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        first, last = merged.pop() if merged and start <= merged[-1][1] else (start, end)
        merged.append((first, max(last, end)))
    return merged


def _by_spans(text: str, personal: Callable[[str], str], other: Callable[[str], str]) -> str:
    parts, done = [], 0
    for start, end in _personal_spans(text):
        parts += [other(text[done:start]), personal(text[start:end])]
        done = end
    return "".join(parts) + other(text[done:])


def _as_wording(found: re.Match[str]) -> str:
    """A heading or the start of a sentence is no name, unless one of its words is."""
    words = found[0].lower().split()
    return found[0].lower() if all(is_everyday(word, ()) for word in words) else found[0]


def _like(value: object, text: str) -> object:
    if isinstance(value, int | float) and re.fullmatch(r"-?[1-9]\d*(?:\.\d+)?", text):
        return float(text) if "." in text else int(text)
    return text
