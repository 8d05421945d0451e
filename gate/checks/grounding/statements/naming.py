"""What an answer calls a figure: the owner, period and metric that its clause, its headings or the question name."""

import re
from functools import cached_property
from typing import NamedTuple

from gate.checks.grounding.facts.fact import Fact
from gate.checks.grounding.facts.index import FactIndex
from gate.checks.grounding.statements.statement import Statement
from gate.checks.grounding.words.glossary import BASES, LEGAL_FORMS, METRICS, SITES
from gate.checks.grounding.words.labels import Label, LabelKind, bases, of_kind, owners, split_periods, words_of
from gate.checks.grounding.words.lexicon import places
from gate.checks.grounding.words.passages import without_references
from gate.core.patterns import lazy_re
from gate.figures.figure import Unit
from gate.text.folding import Unformatted

MOST_RIVALS = 200
_MOST_SEARCHED = 10_000
_SCALE_WORDS = {
    1e3: lazy_re(r"thousand|\bmil(?:es)?\b|\dk\b|000s?\b(?<![\d,]000)", re.I),
    1e6: lazy_re(r"mill[ioó]|\dm{1,2}\b", re.I),
    1e9: lazy_re(r"billion|mil millones|\dbn?\b", re.I),
}
_OPENER = lazy_re(r"\w+(?:ly|ing)|meanwhile|however|although|though|today|because|since|when|both|even|yet|aunque|solo")
_UP_TO_A_FIGURE = lazy_re(r"[\d;|\n]|(?<!vs)\.|, (?!compared|versus|vs|frente|respecto)| (?:and|y) ")
_NO_DIGIT = lazy_re(r"\D|$")
_PRONOUN = lazy_re(r"(?i)\W*(?:its?|they|their|sus?)\b")
_ANOTHER = lazy_re(r"(?i)\b(?:other|former|latter|rival|parent|subsidiary|sister|otr[oa]|matriz|filial)\b")
# A plan that the figure is held against, and that does not name it: "over budget at $5M".
_AGAINST_PLAN = lazy_re(
    r"(?i)\b(?:over|under|above|below|within|on|off|beat|missed|exceeded|past|(?:encima|debajo|dentro) del?)"
    r" (?:(?:the|its|their|your|su) )?(budget|target|quota|goal|forecast|presupuesto|objetivo)\b(?! (?:of|de)\b|:| $)"
)
# What an amount is given with or without: "before tax it is $90".
_ADJUSTED_FOR = lazy_re(
    r"(?i)\b(?:before|after|pre|ex|excl\.?|incl\.?|net of|without|with|antes de|despues de|sin|con)[ -]"
    r"(tax(?:es)?|vat|iva|impuestos|discounts?|descuentos?|refunds|devoluciones|fees|shipping)\b"
    r"(?! (?:of|de|at)\b|:| $)"
)
_NEW_CLAUSE = lazy_re(r"[,;] (?:(?:yet|but|and|while|though|although|pero|aunque|y) )?$")
_VERB = lazy_re(r" (?:is|are|was|were|has|have|remains?|estan?|siguen?|quedan?)\b")


class Scope(NamedTuple):
    """The labels and words in a stretch of the answer or the question."""

    labels: tuple[Label, ...]
    words: frozenset[str]

    @classmethod
    def of(cls, text: str, index: FactIndex) -> "Scope":
        periods, rest = split_periods(text)
        words = index.lexicon.words(rest)
        # Spanish has "la filial peruana" in lower case.
        capitalised = (*index.lexicon.capitalised(rest), *places().intersection(words))
        labels = [*periods, *index.named(tuple(word for word in words if word not in BASES), capitalised)]
        found = owners(rest, index.lexicon, words_of(of_kind(labels, LabelKind.METRIC)) | SITES)
        labels = [label for label in labels if not any(_is_namesake(name, label, index) for name in found)]
        known = words_of(of_kind(labels, LabelKind.ENTITY))
        return cls((*labels, *(name for name in found if name.words.isdisjoint(known))), frozenset(words))

    @property
    def unread(self) -> frozenset[str]:
        """The words that name none of its labels."""
        return self.words.difference(*(label.words for label in self.labels), BASES, LEGAL_FORMS, {"growth"})

    @property
    def mentions(self) -> frozenset[str]:
        """Its words and its periods."""
        return self.words | words_of(of_kind(self.labels, LabelKind.PERIOD))


class QuestionAndAnswer:
    """What holds for every figure of an answer."""

    def __init__(self, question: str, answer: str, index: FactIndex) -> None:
        plain = Unformatted.of(question).text
        self.asked, self._index = question, index
        self.answer, self.answer_words = answer, frozenset(index.lexicon.words(answer))
        self.question = Scope.of(without_references(plain), index)  # Less what it compares with.
        self.question_words = Scope.of(plain, index).mentions
        self.scales = {scale for scale, word in _SCALE_WORDS.items() if word.search(f"{question} {answer}")}

    @cached_property
    def mentions(self) -> frozenset[str]:
        """The words and periods of both."""
        return self.question_words | self.answer_words | words_of(split_periods(self.answer[:_MOST_SEARCHED])[0])


class Conflict(NamedTuple):
    """A label that the answer gives to a figure, and that the fact with its value does not have."""

    kind: LabelKind
    named: Label
    rival: Fact | None = None  # The value that goes with what the answer names.


class Naming:
    def __init__(self, statement: Statement, index: FactIndex, exchange: QuestionAndAnswer) -> None:
        self.statement, self.passage, self.index, self.exchange = statement, statement.passage, index, exchange
        self._words = index.lexicon.words

    @cached_property
    def own(self) -> Scope:
        """That of the figure's own clause."""
        if self.passage.turn:
            return _in_turn(self._sentence, *self.passage.turn)
        scope = Scope.of(self.passage.clause, self.index)
        labels = (label for label in scope.labels if label.words != self.yardstick)
        kept = (label for label in labels if label.kind is not LabelKind.METRIC or self._may_be_called(label))
        return Scope((*kept, *self._bases()), scope.words)

    @cached_property
    def outer(self) -> list[Scope]:
        return [Scope.of(without_references(text), self.index) for text in self.passage.outer]

    @cached_property
    def labels(self) -> tuple[Label, ...]:
        """Those of its own clause, and for each facet that it leaves out, the nearest ones around it."""
        if self.passage.is_apart:
            return self.own.labels
        labels, unread = self.own.labels, self.own.unread
        for scope in (*self.outer, self.exchange.question):
            taken = {label.slot for label in labels}
            labels += tuple(
                label
                for label in scope.labels
                if label.slot not in taken
                and label.words != self.yardstick
                and not (label.kind is LabelKind.METRIC and unread)
                and not (label.kind is LabelKind.PERIOD and unread & {"previous", "next"})
            )
            # The words that open its sentence may name a metric that the data spells in another way.
            unread |= scope.unread - {"previous", "next"} if scope is self.outer[0] else frozenset()
        return labels

    @cached_property
    def said(self) -> frozenset[str]:
        """All that its sentence and its headings say."""
        return self.own.mentions.union(*(it.mentions for it in (self._sentence, *self.outer)))

    @cached_property
    def words(self) -> frozenset[str]:
        """With those of the question."""
        return self.exchange.question_words | self.said

    @cached_property
    def noun(self) -> frozenset[str]:
        """The words that follow the figure directly."""
        following = self.passage.after.split()[:3]
        return frozenset(self._words(" ".join(following)) if following and self._words(following[0]) else ())

    @cached_property
    def yardstick(self) -> frozenset[str] | None:
        """The metric that the figure is held against or adjusted for, which is not its name."""
        found = _AGAINST_PLAN.search(self.passage.lead) or _ADJUSTED_FOR.search(self.passage.before)
        found = found or _ADJUSTED_FOR.search(self.passage.after.rstrip())
        return frozenset(self._words(found[1])) if found else None

    @property
    def is_subject(self) -> bool:
        """Whether the figure opens a clause of its own."""
        return bool(_VERB.match(self.passage.rest) and _NEW_CLAUSE.search(self.passage.lead[-14:]))

    def is_named(self, fact: Fact) -> bool:
        return any(label in fact.labels for label in self.labels if label.kind is LabelKind.METRIC)

    def is_also_said(self, own: frozenset[str], label: Label) -> bool:
        """Whether the answer has a word that only the fact's own label has."""
        is_near = label in self.own.labels and not label.words < own
        if is_near:
            return not self.passage.turn and not (own - label.words).isdisjoint(self.own.words)
        said = self._words_up_to(label) if label.kind is LabelKind.ENTITY else self.words
        return not (own - label.words).isdisjoint(said)

    def rival(self, label: Label, fact: Fact) -> Fact | None:
        """The fact with that label that is most like this one."""
        shared = set(fact.labels) | set(self.labels)
        holders = self.index.labelled.get(label, [])
        if len(holders) > MOST_RIVALS:
            groups = (self.index.labelled[own] for own in fact.labels if own.kind is not label.kind)
            holders = [each for each in min(groups, key=len, default=holders)[:MOST_RIVALS] if label in each.labels]
        metric = fact.words(LabelKind.METRIC)
        holders = [each for each in holders if each.is_data]
        alike = (each for each in holders if label.kind is LabelKind.METRIC or each.words(LabelKind.METRIC) == metric)
        return max(alike, key=lambda each: len(shared.intersection(each.labels)), default=None)

    @cached_property
    def _sentence(self) -> Scope:
        return Scope.of(f"{self.passage.lead} ; {self.passage.rest}", self.index)

    def _may_be_called(self, metric: Label) -> bool:
        if self.statement.unit is Unit.NUMBER and self.noun and not self.statement.symbols.measure:
            # "120 seats" are seats, whatever else the clause speaks of.
            verb = frozenset(self._words(self.passage.before.rstrip().rpartition(" ")[2])) - METRICS
            return bool(metric.words & self.noun) or metric.words == verb
        # "Revenue is healthy, yet $90 is late" does not call the $90 revenue.
        return not self.is_subject or not metric.words.isdisjoint(self._words(self.passage.after))

    def _bases(self) -> tuple[Label, ...]:
        """What a rate is compared with can follow its clause: "up 4%, against the same month last year"."""
        passage = self.passage
        if own := bases(frozenset(self._words(f"{passage.before} ; {passage.after}"))):
            return own
        after = _UP_TO_A_FIGURE.split(passage.rest)[0] if self.statement.unit is Unit.PERCENT else ""
        return bases(frozenset(self._words(after))) if _NO_DIGIT.match(passage.rest, len(after)) else ()

    def _words_up_to(self, owner: Label) -> frozenset[str]:
        """Under a heading or after a pronoun, what was said before the owner was named is of no account."""
        passage = self.passage
        at = next((at for at, scope in enumerate(self.outer) if owner in scope.labels), None)
        is_tied = _PRONOUN.match(passage.lead) or not self.own.unread
        if at is None or owner in self.own.labels or not is_tied or _ANOTHER.search(passage.lead):
            return self.words
        sentence = self._words(f"{passage.lead} ; {passage.rest}")
        return self.own.words.union(sentence, *(scope.words for scope in self.outer[: at + 1]))


def _is_namesake(name: Label, label: Label, index: FactIndex) -> bool:
    """Halcyon Retail shares only the last word of Lumen Retail, and is another firm."""
    shared, new, unsaid = name.words & label.words, name.words - label.words, label.words - name.words - LEGAL_FORMS
    if label.kind is not LabelKind.ENTITY or not len(shared) == len(new) == len(unsaid) == 1:
        return False
    is_new = min(new) not in index.text and not _OPENER.fullmatch(min(new))
    return is_new and re.search(rf"{min(unsaid)}s? {min(shared)}", index.text) is not None


def _in_turn(scope: Scope, turn: int, count: int) -> Scope:
    """With "respectively", the second figure takes the second year, where there are as many years as figures."""
    names: dict[object, list[frozenset[str]]] = {}
    for label in scope.labels:
        if label.words not in names.setdefault(label.slot, []):
            names[label.slot].append(label.words)
    kept = (each for each in scope.labels if len(turns := names[each.slot]) != count or turns[turn] == each.words)
    return Scope(tuple(kept), scope.words)
