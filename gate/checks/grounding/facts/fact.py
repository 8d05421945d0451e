"""A value that the agent was given, and the context from which it takes its labels, scale and unit."""

from collections.abc import Iterable
from dataclasses import dataclass

from gate.checks.grounding.words.glossary import METRICS
from gate.checks.grounding.words.labels import Label, LabelKind, words_of
from gate.checks.grounding.words.symbols import NO_SYMBOLS, Symbols
from gate.figures.figure import Unit

USER, PROMPT = "the user", "the prompt"  # The origins that are not tools.
# These two are told apart from other scales by identity, until the index has seen whether another result has a note.
UNSTATED = (1.0, 1e3, 1e6)  # The scales that a report's table may have, when nothing says.
AS_WRITTEN = (1.0,)  # Those of any other table.


@dataclass(slots=True, eq=False)
class Fact:
    digits: float
    written: str
    origin: str  # The tool, or who said it.
    symbols: Symbols = NO_SYMBOLS
    labels: tuple[Label, ...] = ()
    place: tuple[str, ...] = ()  # Its labels as the source writes them.
    nearby: frozenset[str] = frozenset()  # Other words that an answer may fairly call it by.
    row: object = None  # The same for the values of one record or paragraph,
    column: object = None  # and for one field of the records in a list.
    is_count: bool = False  # The length of a list.
    is_prose: bool = False  # Its labels are a reading of a sentence, and so less sure than a record's.

    @property
    def scales(self) -> tuple[float, ...]:
        return self.symbols.scales or (1,)

    @property
    def amount(self) -> float:
        return self.digits * self.scales[0]

    @property
    def is_data(self) -> bool:
        return self.origin not in (USER, PROMPT)

    @property
    def is_percent(self) -> bool:
        return self.symbols.unit is Unit.PERCENT

    def named(self, kind: LabelKind) -> set[Label]:
        return {label for label in self.labels if label.kind is kind}

    def words(self, kind: LabelKind, facet: str | None = None) -> frozenset[str]:
        return words_of([label for label in self.labels if label.kind is kind and facet in (None, label.facet)])

    def __str__(self) -> str:
        place = ", ".join(" ".join(part.split())[:60] for part in dict.fromkeys(self.place) if part.strip())
        return f"{self.written} ({place}) from {self.origin}" if place else f"{self.written} from {self.origin}"


@dataclass(frozen=True, slots=True)
class Context:
    """What the keys, headings and text around a value say about it. The fields are those of a `Fact`."""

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

    @property
    def has_metric(self) -> bool:
        return any(label.kind is LabelKind.METRIC and not label.words.isdisjoint(METRICS) for label in self.labels)


def joined(contexts: Iterable[Context]) -> Context:
    """Contexts of equal rank, such as the fields of one record."""
    labels: tuple[Label, ...] = ()
    place: tuple[str, ...] = ()
    symbols, nearby = NO_SYMBOLS, frozenset[str]()
    for each in contexts:
        labels, place, nearby = labels + each.labels, place + each.place, nearby | each.nearby
        symbols = symbols if each.symbols is NO_SYMBOLS else each.symbols.over(symbols)
    return Context(labels, symbols, place, nearby)
