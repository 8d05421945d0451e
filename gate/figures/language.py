"""The words for numbers and scales in English and Spanish, without accents, and which language a text is in."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

from gate.core.patterns import lazy_re
from gate.figures.locales import locale_of, months, scales
from gate.text.folding import fold
from gate.text.languages import UNKNOWN, signs_in


def _counting(words: str, first: int, step: int = 1) -> dict[str, int]:
    return {word: first + place * step for place, same in enumerate(words.split()) for word in same.split("/")}


def _powers(table: dict[int, str]) -> dict[str, Decimal]:
    return {word: Decimal(10**power) for power, words in table.items() for word in words.split()}


_ENGLISH = {
    **_counting("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen", 0),
    **_counting("fifteen sixteen seventeen eighteen nineteen", 15),
    **_counting("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10),
}
SPANISH_NUMBERS = {
    **_counting("cero un/uno/una dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince", 0),
    **_counting("dieciseis diecisiete dieciocho diecinueve veinte veintiun/veintiuno/veintiuna veintidos", 16),
    **_counting("veintitres veinticuatro veinticinco veintiseis veintisiete veintiocho veintinueve", 23),
    **_counting("treinta cuarenta cincuenta sesenta setenta ochenta noventa cien/ciento", 30, 10),
    **{
        stem + ending: value
        for stem, value in _counting(
            "doscient trescient cuatrocient quinient seiscient setecient ochocient novecient", 200, 100
        ).items()
        for ending in ("os", "as")
    },
}
SCALE_WORDS = _powers(
    {
        3: "thousand thousands mil miles",
        5: "lakh lakhs",
        6: "million millions millon millones mn mln mio",
        7: "crore crores",
        9: "billion billions millardo millardos bn bln",
        12: "trillion trillions billon billones tn trn",
        18: "trillon trillones",
    }
)
# What another language's scales are respelt as. The last four are only for that.
POWER_NAMES = {3: "thousand", 5: "lakh", 6: "million", 7: "crore", 9: "billion", 12: "trillion"}
POWER_NAMES |= {2: "hundred", 4: "myriad", 8: "oku", 11: "kharab"}
SCALE_LETTERS = _powers({3: "k", 6: "m mm mill", 7: "cr", 9: "b", 12: "t"})
# "Week 41" and "2026-W41", but not "last week 41 orders shipped".
WEEK = (
    r"\b(?<!last )(?<!this )(?<!next )(?<!each )(?<!per )(?<!\ba )(?<!esta )(?<!cada )(?<!por )(?<!ltima )"
    r"(?:week |wk ?|semana |(?-i:W))(?:5[0-3]|[0-4]?\d)(?![.,]?\d|\w| ?[%€])"
)
MONTHS = (
    "january|february|march|april|may|june|july|august|september|october|november|december"
    "|enero|febrero|marzo|abril|mayo|junio|julio|agosto|septiembre|octubre|noviembre|diciembre"
)

_SPANISH_SIGNS = lazy_re(
    r"\b(?:el|la|los|las|del?|que|es|fue|fueron|son|en|por|con|para|una?|y|hay|millon|millones|mil|dolares|cual"
    r"|hubo|tiene|tuvo|unos|se|mas|est[ae]|quien|como|cuant[oa]s?)\b|[¿¡]"
)
_ENGLISH_SIGNS = lazy_re(
    r"\b(?:the|of|is|was|were|are|in|for|and|to|with|it|had|at|that|this|your|about|million|dollars|what)\b"
)
_CLEAR_LEAD = 2  # One sign may be part of a name.
_GROUPED_BY_POINTS = lazy_re(r"\d\.\d{3} ?[$€]")
_GROUPED_DOLLARS = lazy_re(r"\$ ?\d{1,3},\d{3}(?![.,]?\d| ?mil)")
# Most languages in Latin letters have scale words like these, which tell even a very short text's language.
_LIKE_A_SCALE = lazy_re(r"\d ?((?:m|b|tr)il+[ihjy]+[aou][a-z]*|m[rl]ds?|mds?(?= ?[€$]))\b")
_LIKE_A_DATE = lazy_re(r"\b\d\d?(?:\.|er|º)? (?:de )?([a-z]{3,})\.? (?:de )?20\d\d\b")
_LATIN = ("de", "fr", "pt", "it", "nl", "pl", "sv", "tr", "id", "da", "nb", "fi", "cs", "ro", "hu", "hr", "ca")
_SHORT_OR_LONG_SCALE = lazy_re(r"\b(?:b|tr)illion", re.I)


@dataclass(frozen=True)
class Language:
    is_english: bool
    decimal_mark: str
    numbers: dict[str, int]
    scales: dict[str, Decimal]
    is_respelt: bool = False  # It is neither English nor Spanish.


@cache
def language(tag: str) -> Language:
    """Takes any locale of CLDR, with or without a region: `es-MX` has a decimal point where `es` has a comma."""
    from babel.numbers import get_decimal_symbol

    locale = locale_of(tag)
    mark = get_decimal_symbol(locale)
    if locale.language == "es":
        return Language(False, mark, SPANISH_NUMBERS, SCALE_WORDS)
    # Miles are a distance, and "$5 mil" is slang for millions.
    words = {word: scale for word, scale in SCALE_WORDS.items() if word != "miles"}
    if locale.language == "en":
        return Language(True, mark, _ENGLISH, words | _powers({2: "hundred", 6: "mil", 9: "bil", 15: "quadrillion"}))
    return Language(False, mark, {}, words | _powers(POWER_NAMES), is_respelt=True)


def guess_languages(text: str, question: str = "") -> list[str]:
    """Each language that the text's figures may be written in, the likeliest first.

    Its own words decide. Where they are too few to tell, it may follow the question, or be in English all the same.
    """
    signs, following = signs_in(text), [tag for tag in signs_in(question).languages if tag != UNKNOWN]
    others = [tag for tag in signs.languages if tag != UNKNOWN]
    if by_word := _by_scale_word(text, [*others, *following]):
        return by_word
    if not (signs.own or others or following) and (by_word := _by_month(text)):
        return by_word
    if shared := [tag for tag in others if tag in following]:
        return shared
    if others and signs.foreign - signs.own >= _CLEAR_LEAD:
        return others
    others = others or ([] if signs.own else following)
    return others if others and _SHORT_OR_LONG_SCALE.search(text) else [*others, *_english_or_spanish(text, question)]


def _by_scale_word(text: str, likely: list[str]) -> list[str]:
    """The first language that has all of its scale words, if English and Spanish lack one."""
    words = set(_LIKE_A_SCALE.findall(fold(text)))
    if words <= SCALE_WORDS.keys():
        return []
    return next(([tag] for tag in (*likely, *_LATIN) if words <= {word.lower() for word in scales(tag)}), [])


def _by_month(text: str) -> list[str]:
    """The first language that has the month of a date, if English and Spanish lack it."""
    date = _LIKE_A_DATE.search(fold(text))
    if not date or any(date[1] in (name, name[:3], "sept") for name in MONTHS.split("|")):
        return []
    return next(([tag] for tag in _LATIN if date[1] in months(tag)), [])


def _english_or_spanish(text: str, question: str) -> list[str]:
    lead, asked = _spanish_lead(text), "es" if _spanish_lead(question) > 0 else "en"
    own = "es" if lead > 0 else "en"
    tags = [own] if abs(lead) >= _CLEAR_LEAD else [own, asked] if lead else [asked, own]
    if not lead and _GROUPED_BY_POINTS.search(text):
        tags.append("es")
    # Much of Latin America writes $1,500 as English does.
    if "es" in tags and _GROUPED_DOLLARS.search(text):
        tags.append("es-MX")
    return list(dict.fromkeys(tags))


def _spanish_lead(text: str) -> int:
    folded = fold(text)
    return len(_SPANISH_SIGNS.findall(folded)) - len(_ENGLISH_SIGNS.findall(folded))
