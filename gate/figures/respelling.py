"""Respells the amounts and dates of a text in another language as English has them, so that one reader serves all.

"1,28 Mrd. Euro am 1. März" becomes "1,28 billion EUR am March 1". The other words, and the decimal mark, stay.
"""

import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from typing import TypeVar

import regex

from gate.core.patterns import lazy_regex
from gate.figures import locales
from gate.figures.figure import Currency
from gate.figures.language import MONTHS, POWER_NAMES
from gate.text.folding import Unformatted, fold

_T = TypeVar("_T")
_Rule = tuple[regex.Pattern[str], Callable[[regex.Match[str]], str]]

# These scripts join a word to the next, or to its particle, so a word's end cannot be seen.
_JOINED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}ー"
_STARTS = rf"(?<![^\P{{L}}{_JOINED}])"
# Folding takes a Korean syllable apart, and a final consonant makes another of it.
_ENDS = rf"(?:(?<=[{_JOINED}])(?![\u11a8-\u11ff])|(?![^\P{{L}}{_JOINED}]|\p{{M}}))"
_SCALED = rf"(?:\d|\b(?:{'|'.join(POWER_NAMES.values())}|a half))"
_DIGIT = lazy_regex(r"(?![0-9])\d|[٫٬٪]")
_WIDE_COMMA = lazy_regex(r"(?<!\d)，|，(?!\d{3}(?!\d))")
_EDGE = lazy_regex(rf"(?<=[{_JOINED}、。])[0-9A-Za-z]|(?<=[0-9A-Za-z])[{_JOINED}]")
_HAN_DIGITS = "〇零一二三四五六七八九两"
_SMALL_UNITS = {"十": 1, "百": 2, "千": 3, fold("십"): 1, fold("백"): 2, fold("천"): 3}
_MYRIAD = 4
# After one of these, the zeros that end a number only hold places.
_HEDGES = (
    "environ|près de|etwa|rund|ca.|circa|knapp|ungefähr|quase|ongeveer|около|примерно|حوالي|نحو|लगभग|करीब"
    "|約|约|およそ|약"
)
# "Von 1,1 auf 1,3 Millionen", whatever the word between them.
_LINK = rf"(?: \p{{L}}{{1,4}} | ?[~〜] ?)(?=[\d.,]{{1,8}}(?: ?%| (?!\d){_SCALED}))"
_FROM = lazy_regex(rf"(?<![\d.,])\d{{1,3}}[.,]\d\d?(?={_LINK})")
_TO = lazy_regex(rf"(?<=from [\d.,]{{3,6}}){_LINK}")
# "1 milhão e 200 mil".
_AND = lazy_regex(r"(?<=\d million) (?:e|et|und|و) ?(?=\d{1,3} thousand)|(?<=\d billion) e (?=\d{1,3} million)")
_AND_A_HALF = lazy_regex(r"(?<=illion) (?:et demi|e meio|e mezzo)\b")
_MINUS = "マイナス|▲|△|负|負|마이너스|минус"
_FIELDS = {"y": r"(?P<y>(?:19|20)\d\d)", "yy": r"(?P<y>(?:19|20)?\d\d)", "M": r"(?P<m>1[0-2]|0?[1-9])"}
_DAY = r"(?P<d>3[01]|[12]\d|0?[1-9])"
_ORDINAL = r"(?:\.?[º°]|-?\p{L}{1,2}(?= ))?"


@dataclass(frozen=True)
class Respelt(Unformatted):
    """`origins` and `ends` are offsets in the original. A replacement stands for all of what it replaced."""

    ends: list[int]
    currencies: dict[int, Currency]  # By where each ends. Its code in `text` is only the likeliest of its codes.

    def span(self, start: int, end: int) -> tuple[int, int]:
        return self.origins[start], self.ends[end - 1]

    def replaced(self, pattern: regex.Pattern[str], spelling: Callable[[regex.Match[str]], str]) -> "Respelt":
        pieces: list[str] = []
        origins: list[int] = []
        ends: list[int] = []
        done = 0
        for found in pattern.finditer(self.text):
            new, (start, end) = spelling(found), found.span()
            if new != found[0]:
                pieces += self.text[done:start], new
                origins += self.origins[done:start] + [self.origins[start]] * len(new)
                ends += self.ends[done:start] + [self.ends[end - 1]] * len(new)
                done = end
        text = "".join(pieces) + self.text[done:]
        return Respelt(text, origins + self.origins[done:], ends + self.ends[done:], self.currencies)


def respelt(original: str, tag: str) -> Respelt:
    plain = Unformatted.of(_WIDE_COMMA.sub("、", original))
    text = Respelt(plain.text, plain.origins, [at + 1 for at in plain.origins], {})
    for rule in _rules(tag):
        text = text.replaced(*rule)
    pattern, currencies = _currencies(tag)
    named = text

    def code(found: regex.Match[str]) -> str:
        money = named.currencies[named.ends[found.end() - 1]] = _entry(currencies, found["name"])
        return f" {money.name if money.name in money.codes else min(money.codes)}"

    text = text.replaced(pattern, code).replaced(_EDGE, lambda found: f" {found[0]}")
    return text.replaced(_FROM, lambda found: f" from {found[0]}").replaced(_TO, lambda _: " to ")


@cache
def _rules(tag: str) -> list[_Rule]:
    from babel.numbers import get_decimal_symbol

    mark = get_decimal_symbol(locales.locale_of(tag))
    signs = {"٫": mark, "٬": " ", "٪": "%"}
    before, after = map(_any, locales.percent_marks(tag))
    return [
        (_DIGIT, lambda found: signs.get(found[0]) or str(unicodedata.digit(found[0]))),
        *_dates(tag),
        _quarters(tag),
        _myriads(tag) if locales.locale_of(tag).language in ("ja", "zh", "yue", "ko") else _scale_words(tag),
        (_AND, lambda _: " "),
        (_AND_A_HALF, lambda _: " and a half"),
        (_compiled(rf"{_STARTS}{_any(fold(_MINUS).split('|'))} ?(?=\p{{Sc}}?\d)"), lambda _: " -"),
        (_compiled(rf"(?<=\d) ?{after}{_ENDS}"), lambda _: "%"),
        (_compiled(rf"{_STARTS}(?<!\d ?){before} ?(\d++(?:[.,]\d++)?)"), lambda found: f" {found[1]}%"),
        (_compiled(rf"{_STARTS}{_any(fold(_HEDGES).split('|'))} ?(?=\p{{Sc}}?\d)"), lambda _: " about "),
    ]


def _dates(tag: str) -> Iterable[_Rule]:
    from babel.dates import tokenize_pattern

    months = locales.months(tag)

    def in_english(found: regex.Match[str]) -> str:
        parts = found.groupdict()
        month = int(parts["m"]) if parts.get("m") else _entry(months, parts["name"])
        year = f" {('20' + parts['y'])[-4:]}" if parts.get("y") else ""
        day = f" {int(parts['d'])}{',' * bool(year)}" if parts.get("d") else ""
        return f"{MONTHS.split('|')[month - 1].title()}{day}{year}"

    for pattern in locales.date_patterns(tag):
        tokens = tokenize_pattern(pattern)
        is_named = "MMM" in pattern or "LLL" in pattern
        # What follows the last field is part of the date only where it is joined to it, as in 1日.
        ending = str(tokens.pop()[1]) if tokens[-1][0] == "chars" else ""
        body = "".join(_date_part(value, months, is_named) for _, value in tokens)
        is_needed = ending == "." and "y" not in pattern
        last = f"(?: ?{regex.escape(fold(ending))}){'?' * (not is_needed)}" if ending[:1].strip() else ""
        yield _compiled(rf"{_STARTS}(?<!\d[.,]?){body}(?![.,]?\d| ?[%\p{{Sc}}]){last}"), in_english


def _date_part(token: str | tuple[str, int], months: dict[str, int], is_named: bool) -> str:
    if isinstance(token, str):
        literal = fold(token).strip()
        # Beside a month's name, the stop or the "de" may be left out.
        return rf" ?(?:{regex.escape(literal)} ?){'?' * is_named}" if literal else " ?"
    field, size = token
    if field in "ML":
        return rf"(?P<name>{_any(months)}){_ENDS}[.॰]??" if size > 2 else _FIELDS["M"]
    if field == "d":
        return _DAY + _ORDINAL * is_named
    return _FIELDS["yy" if size == 2 else "y"] if field == "y" else r"(?:\p{L}[\p{L}.]{0,5})?"  # Or else an era.


def _quarters(tag: str) -> _Rule:
    names = locales.quarters(tag)
    return _compiled(rf"{_STARTS}(?<!\d){_any(names)}{_ENDS}(?!\d)"), lambda found: f"Q{_entry(names, found[0])}"


def _scale_words(tag: str) -> _Rule:
    """An abbreviation counts only after a number. A word may also be a note's: "en millions"."""
    powers = {word: power for word, power in locales.scales(tag).items() if power in POWER_NAMES}
    short = _any(word for word in powers if len(word) <= locales.SHORT)
    words = _any(word for word in powers if len(word) > locales.SHORT)
    # A stop that the sentence goes on after is the abbreviation's.
    stop = r"(?:\.(?= ?(?:[\p{Sc})]|(?-i:\p{Ll}|[A-Z]{2}|Euro|Dollar))))?"
    pattern = rf"(?:{_STARTS}(?P<word>{words})|(?<=\d ?)(?P<word>(?-i:{short}))(?!')){_ENDS}{stop}"

    def in_english(found: regex.Match[str]) -> str:
        return POWER_NAMES[powers.get(found["word"]) or _entry(powers, found["word"])]

    return _compiled(pattern), in_english


def _myriads(tag: str) -> _Rule:
    """Chinese, Japanese and Korean count in ten thousands, and join the parts: 1億2,800万, 3万5千."""
    powers = {word: power for word, power in locales.scales(tag).items() if power % _MYRIAD == 0} | _SMALL_UNITS
    unit, digits = rf"{_any(powers)}(?![\u11a8-\u11ff])", r"\d{1,12}(?:,\d{3}){0,4}(?:\.\d{1,12})?"
    han, money = f"[{_HAN_DIGITS}]", _any(locales.currencies(tag))
    # The last digits are another number's if a space sets them apart, and no currency follows.
    in_digits = rf"(?<![\d.,]){digits} ?{unit}(?:{unit}| ?{digits} ?{unit}){{0,8}}(?:{digits}| {digits}(?= ?{money}))?"
    # Without a currency, such characters are as often part of a word or a name.
    in_words = rf"(?<!\d ?)(?:{han}|[十百千])(?:{han}|{unit}){{0,24}}(?={money})"
    part = _compiled(rf"(?P<unit>{unit})|{digits}|{han}+")

    def in_english(found: regex.Match[str]) -> str:
        total = group = number = Decimal(0)
        last = 0  # The power of ten that its last digit counts.
        for each in part.finditer(found[0]):
            if not each["unit"]:
                written = each[0].replace(",", "").replace("两", "二")
                digits = (it if it == "." else f"{unicodedata.numeric(it):.0f}" for it in written)
                number, last = Decimal("".join(digits)), 0
            elif (power := powers[each[0]]) < _MYRIAD:
                group, number, last = group + (number or 1) * 10**power, Decimal(0), power
            else:
                total += (group + number) * 10**power if group + number else total * (10**power - 1)
                group, number, last = Decimal(0), Decimal(0), last + power
        return _scaled(total + group + number, last)

    return _compiled(f"{in_digits}|{in_words}"), in_english


def _scaled(value: Decimal, power: int) -> str:
    """With the scale of its last digit, which gives it its precision."""
    words, left = list[str](), power
    for step in sorted(POWER_NAMES, reverse=True):
        if step <= left:
            words.insert(0, POWER_NAMES[step])
            left -= step
    return " ".join([f"{value / 10 ** (power - left):f}", *words])


@cache
def _currencies(tag: str) -> tuple[regex.Pattern[str], dict[str, Currency]]:
    """A short word may stand between a scale and its currency: "millions d'euros"."""
    table = locales.currencies(tag)
    link = r"(?:(?<=[a-z]) \p{L}{1,3}[ '])??"
    return _compiled(rf"(?<={_SCALED}){link}[ .-]{{0,2}}(?P<name>{_any(table)}){_ENDS}"), table


def _any(spellings: Iterable[str]) -> str:
    ordered = sorted(spellings, key=lambda each: (-len(each), each))
    patterns = ("[ -]?".join(map(regex.escape, each.split())) for each in ordered)
    return f"(?:{'|'.join(patterns) or '(?!)'})"


def _compiled(pattern: str) -> regex.Pattern[str]:
    return regex.compile(pattern, regex.IGNORECASE)


def _entry(table: dict[str, _T], written: str) -> _T:
    """What `_any` matched, however it was spaced."""
    if (found := table.get(written.lower())) is not None:
        return found
    return next(value for key, value in table.items() if regex.fullmatch(_any([key]), written, regex.IGNORECASE))
