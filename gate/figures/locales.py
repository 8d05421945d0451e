"""How a locale writes scales, percentages, currencies and dates, from the Unicode CLDR data in Babel.

Every spelling is folded as the text that it is looked for in, and is in lower case unless it is a short abbreviation.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from gate.figures.currencies import currency_of, recent_codes
from gate.figures.figure import Currency
from gate.text.folding import Unformatted, fold

if TYPE_CHECKING:
    from babel import Locale

# A text seldom shows which of these it is in: "bilhão" is Brazil's, and "bilião" Portugal's.
_VARIANTS = {"pt": ("pt", "pt_PT"), "zh": ("zh", "zh_Hant")}
# The currencies that are known by their noun alone. Others' nouns are too often ordinary words.
_MAJOR = ("USD", "CAD", "EUR", "GBP", "JPY", "CNY", "CHF", "BRL", "RUB", "INR", "KRW", "MXN", "SEK", "PLN", "TRY")
# Everyday spellings that CLDR lacks.
_MORE_SCALES = {"de": {"tsd": 3, "mia": 9}, "fr": {"mds": 9, "mrd": 9, "mrds": 9}, "ar": {"الفا": 3, "مليارات": 9}}
_MORE_CURRENCIES = {
    "ja": {"人民元": "CNY"},
    "zh": {"元": "CNY", "美金": "USD", "块": "CNY"},
    "ko": {"엔": "JPY", "위안": "CNY"},
    "ru": {"руб": "RUB", "долл": "USD"},
    "hi": {"रुपये": "INR"},
    "tr": {"tl": "TRY", "lira": "TRY"},
}
_DATE_SKELETONS = ("yMMMd", "MMMMd", "MMMd", "yMMMM", "yMMM")
SHORT = 2  # In an abbreviation of so few letters, case counts: in Portuguese, "bi" is not "Bi".


@cache
def locale_of(tag: str) -> "Locale":
    from babel import Locale, UnknownLocaleError

    try:
        return Locale.parse(tag.strip().replace("-", "_"))
    except (ValueError, UnknownLocaleError):
        raise ValueError(f"{tag!r} is not a known locale; write one such as en, fr or pt-BR") from None


@cache
def scales(tag: str) -> dict[str, int]:
    """The power of ten of each word: 9 for "milliarden"."""
    found = {fold(word): power for word, power in _MORE_SCALES.get(locale_of(tag).language, {}).items()}
    for locale in reversed(_family(tag)):
        for width in ("short", "long"):
            for patterns in locale.compact_decimal_formats.get(width, {}).values():
                for size, pattern in patterns.items():
                    written = Unformatted.of(pattern.pattern.replace("'", "")).text
                    if parts := re.fullmatch(r"(0+) ?([^0; .][^0;]*?)\.?", written):
                        word = parts[2] if len(parts[2]) <= SHORT else parts[2].lower()
                        found[word] = len(size) - len(parts[1])
    return found


def percent_marks(tag: str) -> tuple[set[str], set[str]]:
    """Those that come before the number, and those that come after it."""
    from babel.numbers import format_percent
    from babel.units import format_unit

    written = [format_unit(n, "concentr-percent", "long", locale=it) for it in _family(tag) for n in (1, 2, 5)]
    sides = [re.split(r"\d+", fold(each)) for each in (*written, format_percent(0.05, locale=locale_of(tag)))]
    before, after = ({each[at].strip() for each in sides if len(each) == 2} for at in (0, -1))
    return before - {""} | {"百分之"}, after - {"", "%"}


def currencies(tag: str) -> dict[str, Currency]:
    """By name, by noun ("dollars") and by the locale's own symbol ("$US")."""
    codes: dict[str, set[str]] = defaultdict(set)
    for locale in _family(tag):
        names = {code: set(_names(code, locale)) for code in recent_codes()}
        nouns = _nouns(names)
        for code, spellings in names.items():
            symbol = fold(locale.currency_symbols.get(code, code)).replace("$", "$ ").strip()
            is_telling = len(symbol) > 1 and not (symbol.isascii() and symbol.isalpha())
            parts = {word for name in spellings for word in name.split()}
            # Where words are not spaced, the noun ends the name: 米ドル.
            parts |= {noun for noun in nouns for name in spellings if " " not in name and name.endswith(noun)}
            for spelling in (*spellings, *nouns & parts, *[symbol] * is_telling):
                codes[spelling].add(code)
    for spelling, code in _MORE_CURRENCIES.get(locale_of(tag).language, {}).items():
        codes[fold(spelling)].add(code)
    return {spelling: currency_of(each) for spelling, each in codes.items()}


def months(tag: str) -> dict[str, int]:
    return {
        fold(name).rstrip(".॰"): month
        for locale in _family(tag)
        for context in ("format", "stand-alone")
        for width in ("abbreviated", "wide")
        for month, name in locale.months[context][width].items()
    }


def quarters(tag: str) -> dict[str, int]:
    widths = (locale.quarters["format"][width] for locale in _family(tag) for width in ("abbreviated", "wide"))
    return {fold(name): quarter for names in widths for quarter, name in names.items() if not name.isdigit()}


def date_patterns(tag: str) -> list[str]:
    """Such as "d 'de' MMMM 'de' y", the fullest first."""
    locale = locale_of(tag)
    whole = [locale.date_formats[width] for width in ("long", "medium", "short")]
    parts = [locale.datetime_skeletons[it] for it in _DATE_SKELETONS if it in locale.datetime_skeletons]
    # Of days with no year in digits, only "15.3." cannot be a fraction or a range.
    dotted = [it for it in (locale.datetime_skeletons["Md"],) if it.pattern.endswith(".")]
    return list(dict.fromkeys(each.pattern for each in (*whole, *parts, *dotted)))


def is_month_first(tag: str) -> bool:
    pattern: str = locale_of(tag).date_formats["short"].pattern
    return pattern.find("M") < pattern.find("d")


def _family(tag: str) -> list["Locale"]:
    locale = locale_of(tag)
    return [locale, *map(locale_of, _VARIANTS.get(locale.language, ()))]


def _names(code: str, locale: "Locale") -> Iterator[str]:
    from babel.numbers import get_currency_name

    # Between them, these counts take every plural form.
    for count in (None, 1, 2, 5, 11, 1.5):
        if (name := get_currency_name(code, count, locale)) != code:
            yield fold(name).partition("(")[0].replace("-", " ").strip()


def _nouns(names: dict[str, set[str]]) -> set[str]:
    """Two countries' dollars show at which end of a name its noun is."""
    firsts = [{name.split()[0] for name in names[code]} for code in ("CAD", "AUD")]
    at = 0 if firsts[0] & firsts[1] else -1
    return {name.split()[at] for code in _MAJOR for name in names[code]}
