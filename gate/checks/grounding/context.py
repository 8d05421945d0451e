"""What the keys and the text fields around a value say about it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

from gate.checks.grounding.fact import NO_SYMBOLS, Label, LabelKind, Symbols
from gate.checks.grounding.glossary import AMOUNTS, BASES, COUNTS, RATES
from gate.checks.grounding.lexicon import METRICS, Lexicon, split_words
from gate.checks.grounding.periods import period, period_before, split_periods
from gate.checks.grounding.symbols import currency_symbols, heading_symbols, note_in, without_symbols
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


@dataclass(frozen=True, slots=True)
class Context:
    labels: tuple[Label, ...] = ()
    symbols: Symbols = NO_SYMBOLS
    place: tuple[str, ...] = ()
    nearby: frozenset[str] = frozenset()

    def within(self, outer: "Context") -> "Context":
        """An inner label replaces the outer ones of its facet, as a subsidiary's name does its parent's."""
        facets = {label.facet for label in self.labels}
        return Context(
            (*(label for label in outer.labels if label.facet not in facets), *self.labels),
            outer.symbols if self.symbols is NO_SYMBOLS else self.symbols.over(outer.symbols),
            (*outer.place[-4:], *self.place),
            self.nearby | outer.nearby if self.nearby else outer.nearby,
        )

    def named(self, kind: LabelKind) -> list[Label]:
        return [label for label in self.labels if label.kind is kind]

    def has(self, kind: LabelKind) -> bool:
        return any(label.kind is kind for label in self.labels)

    @property
    def has_metric(self) -> bool:
        return any(label.kind is LabelKind.METRIC and not label.words.isdisjoint(METRICS) for label in self.labels)


def is_counted(label: Label) -> bool:
    """True for a key such as `customers`, around the records of the things that it counts."""
    return label.facet == "outer" and not label.words.isdisjoint(COUNTS) and label.words.isdisjoint(AMOUNTS)


def uncounted(context: Context) -> Context:
    """The revenue in a list of `customers` is revenue, and no number of customers."""
    return replace(context, labels=tuple(label for label in context.labels if not is_counted(label)))


def joined(contexts: Iterable[Context]) -> Context:
    """Contexts of equal rank, such as the fields of one record."""
    labels: tuple[Label, ...] = ()
    place: tuple[str, ...] = ()
    symbols, nearby = NO_SYMBOLS, frozenset[str]()
    for each in contexts:
        labels, place, nearby = labels + each.labels, place + each.place, nearby | each.nearby
        symbols = symbols if each.symbols is NO_SYMBOLS else each.symbols.over(symbols)
    return Context(labels, symbols, place, nearby)


def shifted(context: Context, key: str) -> Context:
    """The context for a key such as `prior_year` or `next_month`, which is not of its record's period."""
    others = (label for label in context.labels if label.kind is not LabelKind.PERIOD)
    if "next" in split_words(key):
        return replace(context, labels=tuple(others))
    step = next((part.lastgroup for word in split_words(key) if (part := _PERIOD_KEY.fullmatch(word))), None)
    return replace(context, labels=(*others, *period_before(context.named(LabelKind.PERIOD), step)))


@lru_cache(maxsize=4096)
def key_words(key: str) -> str:
    return " ".join(split_words(key))


def is_entity_key(key: str) -> bool:
    return _ENTITY_KEY.search(key_words(key)) is not None


def is_period_key(key: str) -> bool:
    return _PERIOD_KEY.fullmatch(key_words(key)) is not None


def of_key(key: str, lexicon: Lexicon, facet: str = "key", *, may_be_name: bool = False) -> Context:
    """For the key of a value, or the heading of its row or column."""
    periods, rest = split_periods(_FOOTNOTE.sub(" ", key))
    symbols, words = heading_symbols(key), frozenset(lexicon.words(without_symbols(rest)))
    bases = tuple(period("basis", word) for word in words & BASES.keys())
    words = words.difference(BASES) or frozenset({"growth"} if _IS_CHANGE.search(key_words(key)) else ())
    is_name = may_be_name and words.isdisjoint(METRICS)
    labels = (Label(LabelKind.ENTITY if is_name else LabelKind.METRIC, f"{facet} name" if is_name else facet, words),)
    if symbols.unit is None and not symbols.scales:
        symbols = _implied(key, words, symbols)
    return Context((*periods, *bases, *(labels if words else ())), symbols, (key,))


def _implied(key: str, words: frozenset[str], symbols: Symbols) -> Symbols:
    """A note such as "in millions" may not be meant for a count, a rate or a price."""
    if key_words(key).endswith(" m") and not words.isdisjoint(AMOUNTS):
        return replace(symbols, scales=(1e6,))
    is_field = " " not in key and key.endswith("s") and len(words) == 2 and words.isdisjoint(AMOUNTS)
    if is_field and not symbols.codes and split_words(key)[-1][:-1] in COUNTS:
        return replace(symbols, unit=Unit.NUMBER)
    if not symbols.codes and ((words and words <= {*COUNTS, "active", "open", "new"}) or _COUNT.search(key_words(key))):
        return replace(symbols, unit=Unit.NUMBER if words <= {*COUNTS, "active", "open", "new"} else None)
    return symbols


def is_per_unit(context: Context) -> bool:
    """A note such as "in millions" may not be meant for a price or a rate."""
    words = (label.words for label in context.labels if label.kind is LabelKind.METRIC)
    return any(map(_PER_UNIT.search, context.place)) or any(each <= RATES.keys() for each in words)


def of_field(key: str, value: str, lexicon: Lexicon, *, names_metric: bool = False) -> Context:
    """For a text field beside a value. `names_metric` says that the keys of the values do not."""
    name = key_words(key)
    if _UNIT_KEY.fullmatch(name):
        is_thousands = value.lower().startswith("miles") and not re.search(r"\bunits?$", name)  # Spanish, no distance.
        heading = f"en {value}" if is_thousands else f"({value})" if len(value) < 3 else value
        symbols = currency_symbols(value) or heading_symbols(heading)
        return Context(symbols=Symbols((float(value),)) if re.fullmatch("10{3,9}", value) else symbols, place=(value,))
    if (part := _PERIOD_KEY.fullmatch(name)) and part.lastgroup and value.isdigit() and len(value) < 5:
        return Context((period(part.lastgroup, int(value)),), place=(f"{key} {value}",))
    if len(value.split()) > _LONGEST_LABEL:
        return Context(symbols=note_in(value))
    periods, rest = split_periods(value)
    words = frozenset(lexicon.words(rest))
    if _BASIS_KEY.search(name) and (bases := words & BASES.keys()):
        return Context((*periods, *(period("basis", word) for word in bases)), place=(value,))
    if periods and (part or not words):
        is_event = not part and any(label.facet == "day" for label in periods)
        dates = frozenset().union(*(label.words for label in periods))
        return Context(nearby=dates) if is_event else Context(periods, place=(value,))
    is_entity = _ENTITY_KEY.search(name) is not None
    if _METRIC_KEY.fullmatch(name) or (names_metric and not is_entity and (not words.isdisjoint(METRICS) or not name)):
        return of_key(value, lexicon, "row")
    is_query = _QUERY_KEY.fullmatch(name) and not words.isdisjoint(METRICS)
    if (
        words
        and not is_query
        and (is_entity or not value.islower())
        and len(words) < 7
        and not _NO_NAME.search(f"{name}={value}")
    ):
        return Context((Label(LabelKind.ENTITY, name or "name", words),), note_in(value), (value,))
    tags = (Label(LabelKind.TAG, name, words),) if 0 < len(words) < 3 else ()
    return Context(tags, note_in(value), nearby=words.union(*(label.words for label in periods)))
