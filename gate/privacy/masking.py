"""Makes up the words, numbers and dates of one conversation, other than those known to be public.

Each stand-in has the shape of its value and is the same wherever that stands, so the conversation still hangs together.
It comes from the order in which values are met, and gives away nothing but their length and which amount is larger.
"""

import hashlib
import re
from collections.abc import Iterator
from datetime import date, timedelta
from enum import Enum, auto
from functools import lru_cache
from itertools import count
from typing import Any

from gate.core.json_values import is_number
from gate.core.patterns import lazy_re
from gate.figures.dates import Date, read_dates
from gate.figures.language import MONTHS
from gate.privacy.amounts import Amounts, essence, significant
from gate.privacy.plain_words import PLAIN_WORDS
from gate.privacy.wording import is_everyday
from gate.text.words import WORD, base_forms

_TOKEN = r"""
      \\[nrtbdsw] | (?i:q[1-4]|h[12]|fy\d\d(?:\d\d)?)(?![^\W_])
    | (?P<number>(?:\d{1,3}(?:[,.]\d{3})+|\d+)(?:\.\d+|,\d\d?)?) (?P<suffix>(?i:[kmb]|bn|st|nd|rd|th|[ap]m|e[+-]\d+)?)
      (?![^\W_])
    | (?P<word>[^\W_]+)
"""
_RECENT_YEAR = lazy_re(r"20[1-3]\d")
# An address, a handle or a code, whose lower-case parts are no ordinary words.
_CODE = lazy_re(r"[^\W\d_]\d|\d[^\W\d_]{3}|\w[@/_.#$!]\w|^@")
INTRODUCED = lazy_re(
    r"(?i)\b(?:pass(?:word|code|phrase)|pin|(?:user|sur)?name|contraseña|clave|nombre|llamo)(?: is| es|:|(?<=llamo))"
    r" ((?:\S+ ?){1,2})"
)
_STREET = r"(?!(?:the|an?|to|on|of|in|by|for|from|per|and|or|down|up|my|this|that)\b)[^\W\d_]+"
# Its groups hold the number and the name, which may be everyday words.
ADDRESS = lazy_re(
    rf"(?i)(?<![\w.,])(\d{{1,5}}[a-z]?,?(?: {_STREET}){{1,3}}) (?:street|st|road|rd|avenue|ave|lane|boulevard|blvd)\b"
    r"|\b(?:calle|avenida|plaza|paseo) ((?:[^\W\d_]+,? ){1,4}\d{1,5})\b"
)
# Only a verb opens a sentence before one of these.
_OPENING_VERB = lazy_re(r"(?:^|(?<=[.!?:] )|(?<=\n))[A-Z][a-z]+(?= (?:the|an?|my|me|us|our|your|all|these|every)\b)")
_FIELD_NAME = lazy_re(r"[a-z_$@][A-Za-z_]*\d?|(?:[A-Z][a-z]+)+(?:Id|Name|Date|Type|Code|At)")
_FIRST_DAY, _DAYS_APART = date(2021, 1, 13), 37
_DIGITS, _LETTERS = "12345678", ("bdfgklmnprstvz", "aeiou")
_TRIES = 20
_LONG = 5000  # Characters.


class Doubt(Enum):
    """Which words of a text are taken for private, of those that are neither plain nor public."""

    NAMES = auto()  # Those with a capital or a digit.
    RARE = auto()  # Also those that are no everyday words. The rest are the wording that the agent responds to.
    UNSPOKEN = auto()  # Also those that are in no such wording.
    ALL = auto()


class Masks:
    """Tell it what to `allow` and what is `spoken`, then what to `hide`, and then ask what is `masked`."""

    def __init__(self, made_up: str) -> None:
        """`made_up` is a pattern for the stand-ins that the texts already have."""
        self.skip(made_up)
        self.amounts = Amounts()
        self._public: set[str] = set()
        self._spoken: set[str] = set()
        self._everyday: set[str] = set()
        self._values: set[str] = set()
        self._words: dict[str, str] = {}
        self._days: set[Date] = set()
        self._public_days: set[Date] = set()
        self._taken: set[str] = set()
        self._serial = count()

    def skip(self, made_up: str) -> None:
        self._token = re.compile(rf"(?:{made_up}) | {_TOKEN}", re.VERBOSE)

    def allow(self, text: str) -> None:
        tokens, days = (_long_contents if len(text) > _LONG else _contents)(text)
        self._public.update(tokens)
        self._public_days.update(days)

    def allow_amounts(self, text: str) -> None:
        """However they are written."""
        self.amounts.public.update(map(essence, self.numbers_in(text)))

    def allow_respellings(self, text: str) -> None:
        """Of its public amounts, so that 410,080,000 is still 410.08 on the wrong scale."""
        known = (number for number in self.numbers_in(text) if number in self._public)
        self.amounts.public.update(essence(number) for number in known if len(significant(number)) > 2)

    def numbers_in(self, text: str) -> list[str]:
        """Other than those of its dates."""
        numbers = (found["number"] for found in self._token.finditer(_without_days(text)))
        return [number for number in numbers if number and not _RECENT_YEAR.fullmatch(number)]

    def follow(self, text: str) -> bool:
        """Gives its sums and roundings of the data the stand-ins that go with the data's. False if it has others."""
        return all([self._stays(number) or self.amounts.follow(number) for number in self.numbers_in(text)])  # noqa: C419

    def spoken(self, text: str) -> None:
        self._spoken.update(WORD.findall(text.casefold()))

    def allow_wording(self, text: str) -> None:
        """Its words count as everyday ones."""
        self._everyday.update(WORD.findall(text.casefold()))

    def hide(self, text: str, doubt: Doubt) -> set[str]:
        """Returns the lower-case words that it took."""
        if doubt is Doubt.ALL:
            self._values.add(text.casefold())
        days, numbers, words = self._private(text, doubt)
        self._days.update(days)
        for number in numbers:
            self.amounts.hide(number)
        return self._take(words)

    def hide_words(self, text: str, doubt: Doubt) -> None:
        """And not its numbers or dates."""
        self._take(self._private(text, doubt)[2])

    def _take(self, words: list[str]) -> set[str]:
        for word in map(str.casefold, words):
            if word not in self._words:
                self._words[word] = self._made_up(word)
        return {word for word in words if word.isalpha() and word.islower()}

    def would_hide(self, text: str, doubt: Doubt) -> bool:
        return any(self._private(text, doubt))

    @property
    def hides_days(self) -> bool:
        return bool(self._days)

    def hide_key(self, key: str) -> None:
        if not is_field_name(key):
            self.hide(key.replace("_", " "), Doubt.RARE)

    def masked(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {self._key(key): self.masked(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.masked(item) for item in value]
        if isinstance(value, str | date):
            return self._text(str(value))
        if is_number(value):
            text = self._text(str(value))
            return value if text == str(value) else _as_number(text, type(value))
        return value

    def masked_words(self, text: str) -> str:
        return self._token.sub(lambda found: self._word(found["word"]) if found["word"] else found[0], text)

    def _key(self, key: object) -> object:
        """A field keeps its name though a value shares a word with it, unless the name is no more than that value."""
        is_field = isinstance(key, str) and is_field_name(key) and key.casefold() not in self._values
        return key if is_field else self.masked(key)

    def _is_public(self, word: str) -> bool:
        forms = (word, word.removesuffix("s"), *base_forms(word))
        is_letter = len(word) == 1 and word.isascii()
        return is_letter or word in self._public or not PLAIN_WORDS.isdisjoint(forms)

    def _stays(self, number: str) -> bool:
        is_plain = len(number) == 1 or not number.strip("0.,") or _RECENT_YEAR.fullmatch(number) is not None
        return is_plain or number in self._public or essence(number) in self.amounts.public

    def _private(self, text: str, doubt: Doubt) -> tuple[set[Date], list[str], list[str]]:
        """Its days, numbers and words."""
        days = {day for _, _, day in _days_in(text)}
        text = _OPENING_VERB.sub(lambda found: found[0].lower(), _without_days(text))
        address = WORD.findall(" ".join(part for found in ADDRESS.findall(text) for part in found))
        numbers = [each for each in address if each.isdigit() and not self._stays(each)]
        words = [each for each in address if each[2:] and each.isalpha() and each.casefold() not in self._public]
        suspects = set(WORD.findall(" ".join([*INTRODUCED.findall(text), *filter(_CODE.search, text.split())])))
        for found in self._token.finditer(text):
            if number := found["number"]:
                if not self._stays(number) and (len(number) > 2 or doubt not in (Doubt.NAMES, Doubt.RARE)):
                    numbers.append(number)
            elif (word := found["word"]) and not self._is_public(word.casefold()):
                is_wording = word == word.lower() and word.isalpha() and word not in suspects
                if not is_wording or self._is_doubted(word, doubt):
                    words.append(word)
        return days - self._public_days, numbers, words

    def _is_doubted(self, word: str, doubt: Doubt) -> bool:
        if doubt is Doubt.ALL or (doubt is Doubt.UNSPOKEN and word not in self._spoken):
            return True
        return doubt is not Doubt.NAMES and word not in self._everyday and not is_everyday(word, self._public)

    def _made_up(self, real: str) -> str:
        """Short values can outnumber their stand-ins, and then share them."""
        for _ in range(_TRIES):
            draws = hashlib.shake_128(str(next(self._serial)).encode()).digest(len(real))
            kinds = (_DIGITS if each.isdigit() else _LETTERS[at % 2] for at, each in enumerate(real))
            fake = "".join(kind[draw % len(kind)] for kind, draw in zip(kinds, draws, strict=True))
            if fake != real and not any(fake in used for used in (self._taken, self._public, PLAIN_WORDS)):
                break
        self._taken.add(fake)
        return fake

    def _text(self, text: str) -> str:
        parts, done = [], 0
        for start, end, day in _days_in(text):
            parts += [self._tokens(text[done:start]), self._day(text[start:end], day)]
            done = end
        return "".join(parts) + self._tokens(text[done:])

    def _tokens(self, text: str) -> str:
        def replace(found: re.Match[str]) -> str:
            if number := found["number"]:
                return (number if self._stays(number) else self.amounts.masked(number)) + found["suffix"]
            return self._word(found["word"]) if found["word"] else found[0]

        return self._token.sub(replace, text)

    def _word(self, word: str) -> str:
        if fake := self._words.get(word.casefold()):
            return fake.upper() if word.isupper() else fake.capitalize() if word[0].isupper() else fake
        if word.lower() == word.upper():  # Scripts without capitals may have no spaces either.
            for real in sorted((each for each in self._words if each in word), key=len, reverse=True):
                word = word.replace(real, self._words[real])
        return word

    def _day(self, written: str, day: Date) -> str:
        """Days keep their order. One without a year is taken for the same day with one."""
        days = sorted(self._days, key=lambda each: tuple(part or 0 for part in each))
        same = [at for at, each in enumerate(days) if each[2:] == day[2:] and len({each.year, day.year} - {None}) < 2]
        if not same:
            return written
        fake = self._made_up_day(days[same[-1]], same[-1])
        if re.search(r"[^\W\d_]{3}", written):
            return f"{MONTHS.split('|')[fake.month - 1].title()} {fake.day}{f', {fake.year}' if day.year else ''}"
        return f"{fake}T12:00:00Z" if "T" in written else str(fake)

    def _made_up_day(self, _day: Date, rank: int) -> date:
        return _FIRST_DAY + timedelta(days=_DAYS_APART * (rank % 50_000))


class LastingMasks(Masks):
    """For texts that come one after another, and join earlier ones. No stand-in changes, or stands for two values."""

    def __init__(self, made_up: str, public: str) -> None:
        super().__init__(made_up)
        self.allow(public)
        self.amounts.reserve(self.numbers_in(public))
        self._fake_days: dict[Date, date] = {}
        self._ranks = count()

    def _made_up_day(self, day: Date, _rank: int) -> date:
        while day not in self._fake_days:
            fake = super()._made_up_day(day, next(self._ranks))
            if not any(each.day == fake.day and each.year == fake.year for each in self._public_days):
                self._fake_days[day] = fake
        return self._fake_days[day]


def looks_made_up(word: str) -> bool:
    """Whether a word in lower case has the shape that all made-up words have."""
    return all(each in _DIGITS + _LETTERS[at % 2] for at, each in enumerate(word))


def is_field_name(key: str) -> bool:
    """Any other key of an object is data, such as a person's name or an id."""
    return _FIELD_NAME.fullmatch(key) is not None


def _days_in(text: str) -> Iterator[tuple[int, int, Date]]:
    for found in sorted(read_dates(text)):
        if found.readings and found.readings[0].day:
            yield found.start, found.end, found.readings[0]


def _without_days(text: str) -> str:
    for start, end, _ in _days_in(text):
        text = text[:start] + " " * (end - start) + text[end:]
    return text


def _contents(text: str) -> tuple[set[str], set[Date]]:
    tokens = {found[0].casefold() for found in re.finditer(_TOKEN, text, re.VERBOSE)}
    return tokens, {day for _, _, day in _days_in(text)}


_long_contents = lru_cache(maxsize=4)(_contents)  # The repository's text is the same for each conversation.


def _as_number(text: str, kind: type[int | float]) -> int | float | str:
    if not re.fullmatch(r"-?\d+(?:\.\d+)?", text):
        return text
    return float(text) if "." in text else kind(text)
