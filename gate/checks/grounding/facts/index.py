"""Everything that the agent was given, indexed by value and by name."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from gate.checks.grounding.facts.fact import AS_WRITTEN, PROMPT, UNSTATED, USER, Context, Fact
from gate.checks.grounding.facts.records import ResultReader
from gate.checks.grounding.words.glossary import GENERIC_NAMES, LEGAL_FORMS, METRICS
from gate.checks.grounding.words.labels import Label, LabelKind, of_kind, owners, segments
from gate.checks.grounding.words.lexicon import Lexicon, Words
from gate.checks.grounding.words.symbols import note_in
from gate.core.patterns import lazy_re
from gate.text.folding import Unformatted
from gate.text.words import WORD

KNOWN_METRIC = "glossary"  # The facet of a metric that is named although the data lacks it.
_LONGEST_NAME = 10
_MOST_SEARCHED = 100_000
_OF_A_PLACE = lazy_re(r"([a-z]{4,}?)(?:i?an|ese)")
_NUMBER = lazy_re(r"\d+(?:\.\d+)?")
_KNOWN = {
    words: [Label(LabelKind.METRIC, KNOWN_METRIC, words)]
    for word in METRICS
    for words in map(frozenset, ({word}, {word, "net"}, {word, "gross"}, {word, "operating"}))
}


class FactSource(NamedTuple):
    origin: str
    text: str
    arguments: tuple[tuple[str, str | float], ...] = ()


class FactIndex:
    def __init__(self, sources: Iterable[FactSource], lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.facts: list[Fact] = []
        self._sources = list(dict.fromkeys(sources))
        records: list[Context] = []
        for source in self._sources:
            reader = ResultReader(source.text, source.origin, lexicon)
            self.facts += reader.facts(source.arguments)
            records += reader.records
        self._name_ids(records)
        self._settle_scales()
        self._sorted = sorted(self.facts, key=lambda fact: abs(fact.digits))
        self._sizes = [abs(fact.digits) for fact in self._sorted]
        self.labelled: dict[Label, list[Fact]] = defaultdict(list)
        for fact in self.facts:
            for label in fact.labels:
                self.labelled[label].append(fact)
        self._names = _names([*self.labelled, *(label for record in records for label in record.labels)])
        self._short_names = _short_names(self._names)
        _add_without_legal_forms(self._names)

    def between(self, low: float, high: float) -> list[Fact]:
        """The facts whose digits, whatever their sign, are in the range."""
        return self._sorted[bisect_left(self._sizes, low) : bisect_right(self._sizes, high)]

    def crowding(self, size: float, width: float) -> float:
        """How many values a range of that width would catch by chance, around that size."""
        others = bisect_right(self._sizes, size * 2) - bisect_left(self._sizes, size / 2) - 1
        return others * width / (1.5 * size) if size else 0

    def named(self, words: Words, capitalised: Container[str] = ()) -> Iterator[Label]:
        """The labels that the words spell, in any order. The longest wins: "Acme Europe" does not name Acme."""
        at = 0
        while at < len(words):
            for size in range(min(_LONGEST_NAME, len(words) - at), 0, -1):
                if labels := self._names.get(frozenset(words[at : at + size])):
                    yield from labels
                    at += size - 1
                    break
            else:
                yield from self._shortened(words[at]) if words[at] in capitalised else ()
            at += 1

    def qualified(self, metric: Label) -> list[Label]:
        """The data's names for a metric that it has only with more words: "subscription revenue" for revenue."""
        return [label for label in self._metrics if metric.words < label.words]

    @cached_property
    def rows(self) -> dict[object, list[Fact]]:
        rows = defaultdict(list)
        for fact in self.facts:
            rows[fact.row].append(fact)
        return rows

    @cached_property
    def text(self) -> str:
        return "\n".join(f"{source.text} {source.arguments}" for source in self._sources).lower()

    @cached_property
    def results(self) -> str:
        return "\n".join(source.text for source in self._sources if source.origin != USER).lower()

    @cached_property
    def subjects(self) -> set[frozenset[str]]:
        """The names that the tools' prose has as the subject of a sentence."""
        texts = (
            Unformatted.of(each.text[:_MOST_SEARCHED]).text
            for each in self._sources
            if each.origin not in (USER, PROMPT)
        )
        return {it.words for text in texts for it in (*owners(text, self.lexicon, ()), *segments(text, self.lexicon))}

    @cached_property
    def numbers(self) -> frozenset[float]:
        """Every run of digits, also in ids, addresses and dates."""
        return frozenset(map(float, _NUMBER.findall(self.text)))

    @cached_property
    def tokens(self) -> frozenset[str]:
        """Every run of letters and digits."""
        return frozenset(WORD.findall(self.text))

    @cached_property
    def _metrics(self) -> tuple[Label, ...]:
        return of_kind(self.labelled, LabelKind.METRIC)

    def _shortened(self, word: str) -> list[Label]:
        """Also by a name's adjective: "the Canadian subsidiary"."""
        if word not in self._short_names and (adjective := _OF_A_PLACE.fullmatch(word)):
            word = next((name for name in self._short_names if name.startswith(adjective[1])), word)
        return self._short_names.get(word, [])

    def _name_ids(self, records: list[Context]) -> None:
        """A value filed under a customer's id also has the name that another record gives to that id."""
        names = _names_of_ids(records)
        for fact in self.facts if names else ():
            facets = {label.facet for label in fact.labels}
            linked = (name for label in fact.labels for name in names.get(label.words, ()))
            fact.labels += tuple(name for name in linked if name.facet not in facets)

    def _settle_scales(self) -> None:
        """A table with no note takes one from another result, or the scale at which the prose quotes its values."""
        unsettled = [
            fact for fact in self.facts if fact.symbols.scales is UNSTATED or fact.symbols.scales is AS_WRITTEN
        ]
        if not unsettled:
            return
        scales = note_in(self.text[:_MOST_SEARCHED]).scales or _quoted_scales(unsettled, self.facts)
        for fact in unsettled if scales else ():
            fact.symbols = replace(fact.symbols, scales=(*scales, 1))


def _names_of_ids(records: list[Context]) -> dict[frozenset[str], tuple[Label, ...]]:
    names: dict[frozenset[str], tuple[Label, ...]] = {}
    for record in records:
        entities = of_kind(record.labels, LabelKind.ENTITY)
        ids = [label for label in entities if label.facet.endswith("id")]
        if len(ids) == 1 and len(entities) > 1:
            names.setdefault(ids[0].words, tuple(label for label in entities if label not in ids))
    return names


def _quoted_scales(cells: list[Fact], facts: list[Fact]) -> tuple[float, ...]:
    quoted = {round(abs(fact.amount), -5) for fact in facts if fact.is_prose and abs(fact.amount) >= 1e7}
    telling = {amount for amount in quoted if amount % 1e6}
    hits = {scale: len(telling & {round(abs(cell.digits) * scale, -5) for cell in cells}) for scale in UNSTATED}
    return (max(hits, key=hits.__getitem__),) if any(hits.values()) else ()


def _names(labels: list[Label]) -> dict[frozenset[str], list[Label]]:
    names: dict[frozenset[str], list[Label]] = defaultdict(list)
    for label in dict.fromkeys(labels):
        if label.kind is not LabelKind.PERIOD and not all(map(str.isdigit, label.words)):
            names[label.words].append(label)
    return _KNOWN | names


def _short_names(names: dict[frozenset[str], list[Label]]) -> dict[str, list[Label]]:
    """Stark is Stark Industries, if no other name has the word."""
    names = {words: labels for words, labels in names.items() if words not in _KNOWN}
    uses = Counter(word for words in names for word in words)
    uses.update(METRICS)
    return {
        word: [label for label in labels if label.kind is LabelKind.ENTITY]
        for words, labels in names.items()
        for word in words
        if uses[word] == 1 and len(words - LEGAL_FORMS) < 4 and (len(word) > 2 or word == "uk") and word.isalpha()
        if word not in LEGAL_FORMS and word not in GENERIC_NAMES
    }


def _add_without_legal_forms(names: dict[frozenset[str], list[Label]]) -> None:
    for words in [words for words in names if words & LEGAL_FORMS and words - LEGAL_FORMS]:
        names[words - LEGAL_FORMS] = [*names.get(words - LEGAL_FORMS, ()), *names[words]]
