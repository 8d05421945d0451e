"""What the keys and the text fields of a record say about the values in it."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from gate.checks.grounding.facts.fact import UNSTATED, Context
from gate.checks.grounding.words.glossary import AMOUNTS, BASES, COUNTS, METRICS, RATES
from gate.checks.grounding.words.labels import (
    Label,
    LabelKind,
    bases,
    of_kind,
    period,
    period_parts,
    split_periods,
    without,
    words_of,
)
from gate.checks.grounding.words.lexicon import Lexicon, split_words
from gate.checks.grounding.words.symbols import (
    NO_SYMBOLS,
    Symbols,
    currency_symbols,
    heading_symbols,
    note_in,
    without_symbols,
)
from gate.core.patterns import lazy_re
from gate.figures.figure import Unit

_PERIOD_KEY = lazy_re(
    r"(?:fiscal |report(?:ing)? )?(?:(?P<year>year|fy|ano|anio|ejercicio)|(?P<quarter>quarter|trimestre)"
    r"|(?P<month>month|mes)|(?P<week>week|semana)|period|periodo|date|fecha|as of|day)"
)
_UNIT_KEY = lazy_re(
    r"(?:\w+ )?(?:units?|scale|currency|currency code|ccy|denomination|moneda|divisa|unidad(?:es)?|escala)"
    r"|(?:amounts|values|figures) in|(?:cifras|importes|valores) en"
)
_METRIC_KEY = lazy_re(r"(?:metric|kpi|measure|indicator|line item|line|metrica|indicador|concepto|partida)(?: name)?")
_ENTITY_KEY = lazy_re(
    r"\b(?:customer|client|cliente|account|cuenta|company|empresa|entity|entidad|subsidiary|filial|org|organi[sz]ation"
    r"|vendor|supplier|proveedor|region|country|pais|segment|store|tienda|product|producto|team|rep|plan|campaign|id|sku)\b"
)
_BASIS_KEY = lazy_re(r"basis|comparison|compared? to|interval|frequency|billing|cadence|period|type|periodicidad")
_QUERY_KEY = lazy_re(r"q|query|search|title|subject|titulo|asunto")
_IS_CHANGE = lazy_re(r"\b(?:yoy|mom|qoq|wow|inter(?:anual|mensual|trimestral))\b")
_FOOTNOTE = lazy_re(r"\(\w\)|\(notes? \d+\)")
_PER_UNIT = lazy_re(r"\bper\b|price|\beps\b|\brate\b|ratio|\bpor accion|precio|average.*(?:value|life|term)", re.I)
_COUNT = lazy_re(r"\b(?:count|number of|num|qty|quantity|cantidad)\b")
_NO_NAME = lazy_re(r"(?:stat|estado|note|nota).*=|[:$€£%]|\d[.,]\d")
_LONGEST_LABEL = 16  # Words.
_NO_VALUE_KEY = lazy_re(r"(?:\w+ )?(?:id|zip|post(?:al )?code|phone|sku|scale|last (?:four|4))")
_COUNT_WORDS = frozenset({*COUNTS, "active", "open", "new"})


@lru_cache(maxsize=4096)
def key_words(key: str) -> str:
    return " ".join(split_words(key))


def is_entity_key(key: str) -> bool:
    return _ENTITY_KEY.search(key_words(key)) is not None


def is_period_key(key: str) -> bool:
    return _PERIOD_KEY.fullmatch(key_words(key)) is not None


@lru_cache(maxsize=4096)
def is_text_key(key: str) -> bool:
    """True where even a number is no value: a year, an id."""
    return is_period_key(key) or _NO_VALUE_KEY.fullmatch(key_words(key)) is not None


def of_key(key: str, lexicon: Lexicon, facet: str = "key", *, may_be_name: bool = False) -> Context:
    """For the key of a value, or the heading of its row or column."""
    periods, rest = split_periods(_FOOTNOTE.sub(" ", key))
    symbols, words = heading_symbols(key), frozenset(lexicon.words(without_symbols(rest)))
    labels = (*periods, *bases(words))
    words = words.difference(BASES) or frozenset({"growth"} if _IS_CHANGE.search(key_words(key)) else ())
    if words:
        is_name = may_be_name and words.isdisjoint(METRICS)
        labels += (
            Label(LabelKind.ENTITY, f"{facet} name", words) if is_name else Label(LabelKind.METRIC, facet, words),
        )
    if symbols.unit is None and not symbols.scales:
        symbols = _implied(key, words, symbols)
    return Context(labels, symbols, (key,))


def _implied(key: str, words: frozenset[str], symbols: Symbols) -> Symbols:
    """What a key implies without naming it: `revenue_m` is in millions, and `active_users` is a count."""
    if key_words(key).endswith(" m") and not words.isdisjoint(AMOUNTS):
        return replace(symbols, scales=(1e6,))
    if symbols.codes:
        return symbols
    is_plural = " " not in key and key.endswith("s") and len(words) == 2 and words.isdisjoint(AMOUNTS)
    if is_plural and split_words(key)[-1][:-1] in COUNTS:
        return replace(symbols, unit=Unit.NUMBER)
    if (words and words <= _COUNT_WORDS) or _COUNT.search(key_words(key)):
        return replace(symbols, unit=Unit.NUMBER if words <= _COUNT_WORDS else None)
    return symbols


def of_field(key: str, value: str, lexicon: Lexicon, *, names_metric: bool = False) -> Context:
    """For a text field beside a value. `names_metric` says that the keys of the values do not."""
    name = key_words(key)
    if _UNIT_KEY.fullmatch(name):
        return Context(symbols=_unit_symbols(name, value), place=(value,))
    if (part := _PERIOD_KEY.fullmatch(name)) and part.lastgroup and value.isdigit() and len(value) < 5:
        return Context((period(part.lastgroup, int(value)),), place=(f"{key} {value}",))
    if len(value.split()) > _LONGEST_LABEL:
        return Context(symbols=note_in(value))
    periods, rest = split_periods(value)
    words = frozenset(lexicon.words(rest))
    if _BASIS_KEY.search(name) and bases(words):
        return Context((*periods, *bases(words)), place=(value,))
    if periods and (part or not words):
        is_event = not part and any(label.facet == "day" for label in periods)
        return Context(nearby=words_of(periods)) if is_event else Context(periods, place=(value,))
    if _is_metric_field(name, words, names_metric=names_metric):
        return of_key(value, lexicon, "row")
    if _is_name_field(name, value, words):
        return Context((Label(LabelKind.ENTITY, name or "name", words),), note_in(value), (value,))
    tags = (Label(LabelKind.TAG, name, words),) if 0 < len(words) < 3 else ()
    return Context(tags, note_in(value), nearby=words | words_of(periods))


def _unit_symbols(name: str, value: str) -> Symbols:
    if re.fullmatch("10{3,9}", value):
        return Symbols((float(value),))
    is_thousands = value.lower().startswith("miles") and not re.search(r"\bunits?$", name)  # Spanish, no distance.
    heading = f"en {value}" if is_thousands else f"({value})" if len(value) < 3 else value
    return currency_symbols(value) or heading_symbols(heading)


def _is_metric_field(name: str, words: frozenset[str], *, names_metric: bool) -> bool:
    if _METRIC_KEY.fullmatch(name):
        return True
    return names_metric and not _ENTITY_KEY.search(name) and (not words.isdisjoint(METRICS) or not name)


def _is_name_field(name: str, value: str, words: frozenset[str]) -> bool:
    is_query = _QUERY_KEY.fullmatch(name) and not words.isdisjoint(METRICS)
    looks_like_name = 0 < len(words) < 7 and bool(_ENTITY_KEY.search(name) or not value.islower())
    return looks_like_name and not is_query and not _NO_NAME.search(f"{name}={value}")


def shifted(context: Context, key: str) -> Context:
    """The context for a key such as `prior_year` or `next_month`, which is not of its record's period."""
    others = without(context.labels, LabelKind.PERIOD)
    if "next" in split_words(key):
        return replace(context, labels=others)
    step = next((part.lastgroup for word in split_words(key) if (part := _PERIOD_KEY.fullmatch(word))), None)
    return replace(context, labels=(*others, *_period_before(context.labels, step)))


def _period_before(labels: Iterable[Label], step: str | None) -> list[Label]:
    """The year, quarter or month before the one that the labels name. Empty if they name none."""
    parts = period_parts(labels)
    if step not in parts:
        return []
    parts = {facet: value for facet, value in parts.items() if step == "year" or facet in (step, "year")}
    parts[step] -= 1
    if not parts[step]:
        parts[step] = {"quarter": 4, "week": 52}.get(step, 12)
        parts |= {"year": parts["year"] - 1} if "year" in parts else {}
    return [period(*part) for part in parts.items()]


def value_symbols(own: Symbols, context: Context) -> Symbols:
    """Those that a value shows, completed by as much of its context as can be meant for it."""
    symbols = context.symbols if own is NO_SYMBOLS else own.over(context.symbols)
    if own.codes:
        symbols = own if context.symbols.unit is Unit.PERCENT else symbols
        symbols = replace(symbols, measure=None) if symbols.measure else symbols
    if not own.scales:
        symbols = _perhaps_unscaled(symbols, context)
    if symbols.unit is Unit.NUMBER and (own.codes or not context.nearby.isdisjoint(AMOUNTS)):
        symbols = replace(symbols, unit=None)  # "Licences" under "Revenue" is no count.
    return own if symbols.scales is UNSTATED and own.scales else symbols


def _perhaps_unscaled(symbols: Symbols, context: Context) -> Symbols:
    """A note such as "in thousands of euros" may not be meant for a price, a rate or a number of days."""
    if symbols.scales and min(symbols.scales) > 1 and _is_per_unit(context):
        symbols = replace(symbols, scales=(*symbols.scales, 1))
    return replace(symbols, scales=(1, *symbols.scales)) if symbols.measure and symbols.codes else symbols


def _is_per_unit(context: Context) -> bool:
    is_rate = any(label.words <= RATES.keys() for label in of_kind(context.labels, LabelKind.METRIC))
    return is_rate or any(map(_PER_UNIT.search, context.place))
