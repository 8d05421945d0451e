"""The labels and words in a stretch of the answer or the question."""

import re
from typing import NamedTuple

from gate.checks.grounding.evidence import FactIndex
from gate.checks.grounding.fact import Label, LabelKind
from gate.checks.grounding.glossary import BASES, LEGAL_FORMS, SITES
from gate.checks.grounding.lexicon import places
from gate.checks.grounding.names import owners
from gate.checks.grounding.passages import without_references
from gate.checks.grounding.periods import split_periods
from gate.core.patterns import lazy_re
from gate.text.plain import Plain

_SCALE_WORDS = {
    1e3: lazy_re(r"thousand|\bmil(?:es)?\b|\dk\b|000s?\b(?<![\d,]000)", re.I),
    1e6: lazy_re(r"mill[ioó]|\dm{1,2}\b", re.I),
    1e9: lazy_re(r"billion|mil millones|\dbn?\b", re.I),
}
_OPENER = lazy_re(r"\w+(?:ly|ing)|meanwhile|however|although|though|today|because|since|when|both|even|yet|aunque|solo")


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
        return self.words.union(*(label.words for label in self.labels if label.kind is LabelKind.PERIOD))


class Talk(NamedTuple):
    """What holds for every figure of an answer."""

    question: Scope  # Less what it compares with.
    asked: frozenset[str]  # All that the question mentions.
    answer: frozenset[str]
    scales: frozenset[float]  # Those that either names.

    @classmethod
    def of(cls, answer: str, question: str, evidence: FactIndex) -> "Talk":
        plain = Plain.of(question).text
        scales = frozenset(scale for scale, word in _SCALE_WORDS.items() if word.search(f"{question} {answer}"))
        asked = read_scope(plain, evidence).mentions
        return cls(
            read_scope(without_references(plain), evidence), asked, frozenset(evidence.lexicon.words(answer)), scales
        )


def _is_namesake(name: Label, label: Label, evidence: FactIndex) -> bool:
    """Halcyon Retail shares only the last word of Lumen Retail, and is another firm."""
    shared, new, unsaid = name.words & label.words, name.words - label.words, label.words - name.words - LEGAL_FORMS
    if label.kind is not LabelKind.ENTITY or not len(shared) == len(new) == len(unsaid) == 1:
        return False
    is_new = min(new) not in evidence.text and not _OPENER.fullmatch(min(new))
    return is_new and re.search(rf"{min(unsaid)}s? {min(shared)}", evidence.text) is not None


def read_scope(text: str, evidence: FactIndex) -> Scope:
    periods, rest = split_periods(text)
    words = evidence.lexicon.words(rest)
    capitalised = evidence.lexicon.words(" ".join(word for word in rest.split() if not word.islower()))
    capitalised += tuple(places().intersection(words))  # Spanish has "la filial peruana" in lower case.
    labels = [*periods, *evidence.named(tuple(word for word in words if word not in BASES), capitalised)]
    found = owners(
        rest, evidence.lexicon, {word for it in labels if it.kind is LabelKind.METRIC for word in it.words} | SITES
    )
    labels = [label for label in labels if not any(_is_namesake(name, label, evidence) for name in found)]
    known = {word for label in labels if label.kind is LabelKind.ENTITY for word in label.words}
    strangers = (name for name in found if name.words.isdisjoint(known))
    return Scope((*labels, *strangers), frozenset(words))
