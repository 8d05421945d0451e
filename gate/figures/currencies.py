"""The codes, symbols and names of currencies, from the Unicode CLDR data in Babel."""

import unicodedata
from collections import Counter, defaultdict
from functools import cache

from gate.figures.figure import Currency
from gate.text.folding import fold

_OLDEST_YEAR = 1999  # Keeps the currencies that the euro replaced.
# Where a word or sign that many currencies share is taken to mean one of them.
_USUAL = {"USD", "GBP", "JPY", "CNY", "INR", "KRW", "RUB", "BRL", "EUR", "ILS", "PEN", "TRY"}
# Everyday spellings that CLDR's English and Spanish data lack, each with one that it has.
_ALIASES = {
    **dict.fromkeys(("u$s", "u$d", "u.s.$", "u.s$", "us dollar", "u.s. dollar", "u.s. dollars"), "usd"),
    **dict.fromkeys(("american dollars", "united states dollars", "dolares americanos"), "usd"),
    **dict.fromkeys(("buck", "bucks", "dlls"), "dollar"),
    **dict.fromkeys(("rmb", "renminbi", "元"), "cny"),
    **dict.fromkeys(("quid", "sterling", "pounds sterling"), "gbp"),
    **dict.fromkeys(("rs", "rs."), "rupee"),
    **dict.fromkeys(("s/", "s/."), "pen"),
    **{"c$": "cad", "s$": "sgd", "rd$": "dop", "円": "jpy", "zł": "pln", "reais": "brl", "rouble": "rub"},
    **{"roubles": "rub", "kr": "krone", "kr.": "krone", "₡": "crc"},
}
_COINS = {"BTC": ("btc", "bitcoin", "bitcoins"), "ETH": ("eth",), "USDT": ("usdt",), "USDC": ("usdc",)}


def find_currency(spelling: str) -> Currency | None:
    """The currency that a code, symbol or name without accents stands for, in any letter case."""
    found = _table().get(spelling.lower())
    if found is None and len(spelling) == 1 and unicodedata.category(spelling) == "Sc":
        name = unicodedata.name(spelling).lower().removesuffix(" sign")
        return _table().get(name) or _table().get(name.split()[-1]) or Currency(name, frozenset())
    return found


def is_in_use(code: str) -> bool:
    """The usual codes are answered without loading the table, since every suite that names one asks."""
    return code in _USUAL or ((known := find_currency(code)) is not None and code in known.codes)


def is_code(spelling: str) -> bool:
    from babel.numbers import is_currency

    return is_currency(spelling) or spelling in _COINS


@cache
def _table() -> dict[str, Currency]:
    table = {spelling: currency_of(codes) for spelling, codes in _spellings().items()}
    table["$"] = Currency("USD", table["dollar"].codes | table["peso"].codes | {"BRL"})
    table["£"] = table["pound"]
    table["¥"] = Currency("JPY", frozenset({"JPY", "CNY"}))
    table["kr"] = Currency("krone", table["corona"].codes)
    for code in sorted(table["$"].codes):
        for prefix in (code, code[:2]):
            table.setdefault(f"{prefix.lower()}$", table[code.lower()])
    for code, names in _COINS.items():
        table |= dict.fromkeys(names, Currency(code, frozenset({code})))
    return {alias: table[known] for alias, known in _ALIASES.items()} | table


def currency_of(codes: set[str]) -> Currency:
    from babel.numbers import get_currency_name

    if usual := codes if len(codes) == 1 else codes & _USUAL:
        return Currency(min(usual), frozenset(codes))
    nouns = Counter(get_currency_name(code, 1, "en").partition(" (")[0].split()[-1] for code in sorted(codes))
    return Currency(nouns.most_common(1)[0][0], frozenset(codes))


def _spellings() -> dict[str, set[str]]:
    from babel import Locale
    from babel.numbers import get_currency_name

    spellings: dict[str, set[str]] = defaultdict(set)
    english, spanish = Locale("en"), Locale("es")
    for code in recent_codes():
        spellings[code.lower()].add(code)
        # English ends a name with its noun ("Swiss francs"), and Spanish starts with it ("francos suizos").
        for locale, noun in ((english, -1), (spanish, 0)):
            spellings[fold(locale.currency_symbols.get(code, code))].add(code)
            for count in (1, 2):
                name = fold(get_currency_name(code, count, locale)).partition(" (")[0]
                spellings[name].add(code)
                spellings[name.split()[noun]].add(code)
    return spellings


def recent_codes() -> set[str]:
    from babel.core import get_global

    return {
        code
        for history in get_global("territory_currencies").values()
        for code, _start, end, is_tender in history
        if is_tender and (end is None or end[0] >= _OLDEST_YEAR)
    }
