"""A value that the agent was given, with what its source says about it."""

from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from gate.figures.figure import Unit

USER, PROMPT = "the user", "the prompt"  # The origins that are not tools.


class LabelKind(Enum):
    ENTITY = "entity"
    PERIOD = "period"
    METRIC = "metric"
    TAG = "tag"  # A status or a category: it selects values, and is no name of theirs.

    __hash__ = object.__hash__  # Labels are hashed for every value of a large result.


class Label(NamedTuple):
    """Labels compete only within a facet: a customer with customers, a year with years."""

    kind: LabelKind
    facet: str
    words: frozenset[str]


class Measure(NamedTuple):
    dimension: str
    size: float


@dataclass(frozen=True, slots=True)
class Symbols:
    """What a source says of a value's size and unit. What it leaves unsaid is empty, and agrees with anything."""

    scales: tuple[float, ...] = ()  # The likeliest first.
    unit: Unit | None = None
    codes: frozenset[str] = frozenset()
    measure: Measure | None = None

    def over(self, outer: "Symbols") -> "Symbols":
        """These, completed by those of the row, table or record around them."""
        if self.unit is Unit.PERCENT or outer is NO_SYMBOLS:
            return self
        if self.unit is Unit.NUMBER:
            return Symbols(self.scales or (1, *outer.scales), self.unit, measure=self.measure or outer.measure)
        codes = (self.codes & outer.codes) or self.codes or outer.codes
        return Symbols(self.scales or outer.scales, self.unit or outer.unit, codes, self.measure or outer.measure)


NO_SYMBOLS = Symbols()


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

    def named(self, kind: LabelKind) -> set[Label]:
        return {label for label in self.labels if label.kind is kind}

    def words(self, kind: LabelKind, facet: str | None = None) -> frozenset[str]:
        chosen = (label.words for label in self.labels if label.kind is kind and facet in (None, label.facet))
        return frozenset().union(*chosen)

    def __str__(self) -> str:
        place = ", ".join(" ".join(part.split())[:60] for part in dict.fromkeys(self.place) if part.strip())
        return f"{self.written} ({place}) from {self.origin}" if place else f"{self.written} from {self.origin}"
