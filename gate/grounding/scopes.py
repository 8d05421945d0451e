"""The labels and words in a stretch of the answer or the question."""

import re
from typing import NamedTuple

from gate.figures.plain import Plain
from gate.grounding.evidence import Evidence
from gate.grounding.fact import Kind, Label
from gate.grounding.glossary import BASES, LEGAL_FORMS
from gate.grounding.names import owners
from gate.grounding.passages import without_references
from gate.grounding.periods import split_periods
from gate.patterns import lazy_re

_SCALE_WORDS = {
    1e3: lazy_re(r"thousand|\bmil(?:es)?\b|\dk\b|000s?\b(?<![\d,]000)", re.I),
    1e6: lazy_re(r"mill[ioó]|\dm{1,2}\b", re.I),
    1e9: lazy_re(r"billion|mil millones|\dbn?\b", re.I),
}


class Scope(NamedTuple):
    labels: tuple[Label, ...]
    words: frozenset[str]

    @property
    def unread(self) -> frozenset[str]:
        """The words that name none of its labels."""
        return self.words.difference(*(label.words for label in self.labels), BASES, LEGAL_FORMS, {"growth"})

    @property
    def mentions(self) -> frozenset[str]:
        """Its words and its periods."""
        return self.words.union(*(label.words for label in self.labels if label.kind is Kind.PERIOD))


class Talk(NamedTuple):
    """What holds for every figure of an answer."""

    question: Scope  # Less what it compares with.
    asked: frozenset[str]  # All that the question mentions.
    answer: frozenset[str]
    scales: frozenset[float]  # Those that either names.

    @classmethod
    def of(cls, answer: str, question: str, evidence: Evidence) -> "Talk":
        plain = Plain.of(question).text
        scales = frozenset(scale for scale, word in _SCALE_WORDS.items() if word.search(f"{question} {answer}"))
        asked = read_scope(plain, evidence).mentions
        return cls(
            read_scope(without_references(plain), evidence), asked, frozenset(evidence.lexicon.words(answer)), scales
        )


def read_scope(text: str, evidence: Evidence) -> Scope:
    periods, rest = split_periods(text)
    words = evidence.lexicon.words(rest)
    capitalised = evidence.lexicon.words(" ".join(word for word in rest.split() if not word.islower()))
    labels = [*periods, *evidence.named(tuple(word for word in words if word not in BASES), capitalised)]
    known = {word for label in labels if label.kind is Kind.ENTITY for word in label.words}
    metrics = {word for label in labels if label.kind is Kind.METRIC for word in label.words}
    strangers = (name for name in owners(rest, evidence.lexicon, metrics) if name.words.isdisjoint(known))
    return Scope((*labels, *strangers), frozenset(words))
