"""Labels say whose a value is, of which period, and of which metric. This reads them from running text."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from gate.checks.grounding.words.glossary import BASES, KINDS_OF_METRIC, METRICS, NO_NAMES
from gate.checks.grounding.words.lexicon import Lexicon
from gate.core.patterns import lazy_re
from gate.figures.dates import read_periods

NAMED_IN_PROSE = "prose name"  # The facet of an owner that is guessed from a sentence, and is in no field.
_NAME = r"[A-Z][a-z][\w&-]*(?: [A-Z][\w&-]*){0,3}"
_VERBS = (
    "had|has|reported|posted|generated|made|recorded|booked|earned|closed|brought|billed|paid|spent|owes|sold"
    "|saw|delivered|achieved|logged|shipped|produced|employs|alcanzo|logro"
    "|tuvo|tiene|registro|facturo|genero|obtuvo|cerro|reporto|ingreso|pago|debe|vendio"
)
# Only where an owner stands, since a capital letter alone also starts a sentence.
_OWNER = lazy_re(
    rf"\b({_NAME}|[A-Z]{{3,}}(?= ha[ds] | reported ))(?:'s?(?!\w)| (?:{_VERBS})\b)"
    rf"|\b(?:[Ff]or|of|at|de|[Pp]ara) ({_NAME})"
    rf"|\b([A-Z][a-z][\w&-]* {_NAME}) [a-z]{{2,}}(?:ed|o)\b"
)
# Looser, for a source: there a wrong guess is only a name that no answer uses.
_SUBJECT = lazy_re(r"(?<![\w&-])([A-Z][a-z]+)(?<!ing)(?<!ion)(?<!ent)(?<!ty)(?<!s)(?:, [a-z ]+,)? [a-z]{3,}ed\b")
_OPENING = lazy_re(
    r"(?:^|\. |, (?:while|whereas|and) )([A-Z][a-z]+)(?<!ed)(?<!ly) (?:segment |division )?([a-z]+)\b", re.M
)
_PLACE = lazy_re(rf"\b(?:in|en) ({_NAME})")
_NO_OWNER = METRICS | {"team", "department", "management", "report", "dashboard", "equipo", "informe"}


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

    @property
    def slot(self) -> object:
        """An answer names one owner and one metric for a figure, but may name a year and a month."""
        return self.facet if self.kind is LabelKind.PERIOD else self.kind


def period(part: str, value: object) -> Label:
    """`part` is year, half, quarter, month, week or day; or basis, for "per month" and "year on year"."""
    return Label(LabelKind.PERIOD, part, frozenset({f"{part} {value}"}))


def metric(words: Iterable[str]) -> Label:
    return Label(LabelKind.METRIC, "key", frozenset(words))


def owner(words: frozenset[str]) -> Label:
    return Label(LabelKind.ENTITY, NAMED_IN_PROSE, words)


def of_kind(labels: Iterable[Label], kind: LabelKind) -> tuple[Label, ...]:
    return tuple([label for label in labels if label.kind is kind])


def without(labels: Iterable[Label], *kinds: LabelKind) -> tuple[Label, ...]:
    return tuple([label for label in labels if label.kind not in kinds])


def words_of(labels: Iterable[Label]) -> frozenset[str]:
    return frozenset().union(*[label.words for label in labels])


def labels_in(text: str, lexicon: Lexicon) -> tuple[Label, ...]:
    """Those that can be told without knowing the data: periods, owners, and the glossary's metrics."""
    periods, rest = split_periods(text)
    words = lexicon.words(rest)
    metrics = (
        metric(KINDS_OF_METRIC.intersection(words[max(at - 1, 0) : at + 2]) | {word})
        for at, word in enumerate(words)
        if word in METRICS
    )
    return (*periods, *bases(words), *owners(rest, lexicon), *metrics)


@lru_cache(maxsize=4096)
def split_periods(text: str) -> tuple[tuple[Label, ...], str]:
    """The periods, and the rest of the text."""
    parts, rest = read_periods(text)
    return tuple(period(*part) for part in parts), rest


def bases(words: Iterable[str]) -> tuple[Label, ...]:
    return tuple(period("basis", word) for word in words if word in BASES)


def period_parts(labels: Iterable[Label]) -> dict[str, int]:
    dated = (label for label in labels if label.kind is LabelKind.PERIOD and label.facet != "basis")
    return {label.facet: int(min(label.words).split()[1]) for label in dated}


def titled(line: str, lexicon: Lexicon) -> tuple[Label, ...]:
    """The name that a heading such as "## Acme Corp, Q3" consists of."""
    rest = split_periods(line)[1]
    words = frozenset(lexicon.words(rest))
    is_name = 0 < len(words) < 5 and words.isdisjoint(_NO_OWNER) and rest.lstrip("#* ")[:1].isupper()
    return (owner(words),) if is_name else ()


def owners(text: str, lexicon: Lexicon, owned: Container[str] | None = None) -> tuple[Label, ...]:
    """`text` has had its periods taken out. With `owned`, a name after "for" or "at" must follow one of those words."""

    def is_owner(found: re.Match[str]) -> bool:
        if owned is None or not found[2]:
            return True
        before = text[max(found.start() - 80, 0) : found.start()].rpartition(";")[2]
        return all(word in owned for word in lexicon.words(before)[-1:])

    found = [each for each in _OWNER.finditer(text) if is_owner(each)]
    if owned is None:
        found = found or list(_SUBJECT.finditer(text)) or list(_PLACE.finditer(text))
    names = (frozenset(lexicon.words("".join(each.groups("")))) for each in found)
    owning = (words for words in names if words.isdisjoint(_NO_OWNER) and not words <= NO_NAMES)
    return tuple(map(owner, owning))


def segments(text: str, lexicon: Lexicon) -> tuple[Label, ...]:
    """The words that open sentences about one metric: "Cloud revenue was ... Hardware revenue was ..."."""
    openers = defaultdict(set)
    for first, second in _OPENING.findall(text):
        name, metric = frozenset(lexicon.words(first)), lexicon.words(second)
        is_name = len(name) == 1 and not lexicon.has(first) and name.isdisjoint(NO_NAMES)
        if is_name and metric in (("revenue",), ("profit",), ("booking",)):
            openers[metric].add(name)
    found = (name for names in openers.values() if len(names) > 1 for name in names)
    return tuple(map(owner, found))
