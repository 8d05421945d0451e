"""The words for numbers and scales in English and Spanish, without accents."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cache

from gate.core.patterns import lazy_re
from gate.text.folding import fold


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


@dataclass(frozen=True)
class Language:
    is_english: bool
    decimal_mark: str
    numbers: dict[str, int]
    scales: dict[str, Decimal]


@cache
def language(tag: str) -> Language:
    """Takes `en` or `es`, with or without a region: `es-MX` has a decimal point where `es` has a comma."""
    from babel import Locale, UnknownLocaleError
    from babel.numbers import get_decimal_symbol

    try:
        locale = Locale.parse(tag.replace("-", "_"))
    except (ValueError, UnknownLocaleError):
        locale = None
    if locale is None or locale.language not in ("en", "es"):
        raise ValueError(f"figures cannot be read in {tag!r}; use en or es, with an optional region such as es-MX")
    mark = get_decimal_symbol(locale)
    if locale.language == "es":
        return Language(False, mark, SPANISH_NUMBERS, SCALE_WORDS)
    # Miles are a distance, and "$5 mil" is slang for millions.
    scales = {word: scale for word, scale in SCALE_WORDS.items() if word != "miles"} | {"mil": SCALE_WORDS["million"]}
    return Language(True, mark, _ENGLISH, scales | {"hundred": Decimal(100)})


def guess_languages(text: str, question: str = "") -> list[str]:
    """Each language that the text's figures may be written in, the likeliest first.

    Its own words decide. Where they are too few to tell, it may follow the question, or be in English all the same.
    """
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
