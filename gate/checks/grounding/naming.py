"""What an answer calls a figure, and where that is at odds with the labels of a fact."""

from collections.abc import Iterator
from difflib import get_close_matches
from functools import cached_property
from typing import NamedTuple

from gate.checks.grounding.entity import may_lie_in, parent_instead, stranger
from gate.checks.grounding.evidence import KNOWN_METRIC, FactIndex
from gate.checks.grounding.fact import Fact, Label, LabelKind
from gate.checks.grounding.glossary import BASES, GENERIC_NAMES, LEGAL_FORMS, OWED, RATES
from gate.checks.grounding.lexicon import METRICS
from gate.checks.grounding.metric import described, total_instead
from gate.checks.grounding.metrics import Called, is_other_metric
from gate.checks.grounding.names import NAMED_IN_PROSE
from gate.checks.grounding.passages import without_references
from gate.checks.grounding.period import other_basis, other_grain
from gate.checks.grounding.periods import period
from gate.checks.grounding.scopes import Scope, Talk, read_scope
from gate.checks.grounding.statement import Statement, direction
from gate.checks.grounding.wording import is_subject, yardstick
from gate.core.patterns import lazy_re
from gate.figures.figure import Unit

_MOST_RIVALS = 200
_INCOME_IN_SPANISH = lazy_re(r"(?i)ingresos? (?:neto|operativo)")  # Said of both revenue and profit.
_RATE = lazy_re(r"(?:\b|_|(?=R))(?i:rate|ratio|tasa)(?![a-z])")
_UP_TO_A_FIGURE = lazy_re(r"[\d;|\n]|(?<!vs)\.|, (?!compared|versus|vs|frente|respecto)| (?:and|y) ")
_IS = lazy_re(r"\b(?:is|was|(?:es|fue) del?) $")
_PRONOUN = lazy_re(r"(?i)\W*(?:its?|they|their|sus?)\b")
_ANOTHER = lazy_re(r"(?i)\b(?:other|former|latter|rival|parent|subsidiary|sister|otr[oa]|matriz|filial)\b")
_ENDED = lazy_re(r"(?i)years? end(?:ed|ing)|(?:terminado|finalizado|cerrado) el")
_ENDS_THERE = lazy_re(r"\D|$")


class Conflict(NamedTuple):
    kind: LabelKind
    named: Label
    rival: Fact | None  # The value that goes with what the answer names.


class Naming:
    def __init__(self, statement: Statement, evidence: FactIndex, talk: Talk) -> None:
        self.statement, self._evidence, self._talk = statement, evidence, talk

    @cached_property
    def own(self) -> Scope:
        passage = self.statement.passage
        if passage.turn:
            return _in_turn(read_scope(f"{passage.lead} ; {passage.rest}", self._evidence), *passage.turn)
        scope = read_scope(passage.clause, self._evidence)
        labels = tuple(label for label in scope.labels if label.words != self._yardstick)
        if self.statement.unit is Unit.NUMBER and self.noun and not self.statement.symbols.measure:
            # "120 seats" are seats, whatever else the clause speaks of.
            verb = frozenset(self._evidence.lexicon.words(passage.before.rstrip().rpartition(" ")[2])) - METRICS
            labels = tuple(
                it for it in labels if it.kind is not LabelKind.METRIC or it.words & self.noun or it.words == verb
            )
        elif is_subject(passage):
            # "Revenue is healthy, yet $90 is late" does not call the $90 revenue.
            following = self._evidence.lexicon.words(passage.after)
            labels = tuple(it for it in labels if it.kind is not LabelKind.METRIC or not it.words.isdisjoint(following))
        # What a rate is compared with can follow its clause: "up 4%, against the same month last year".
        after = _UP_TO_A_FIGURE.split(passage.rest)[0] if self.statement.unit is Unit.PERCENT else ""
        words = frozenset(self._evidence.lexicon.words(f"{passage.before} ; {passage.after}"))
        if words.isdisjoint(BASES) and _ENDS_THERE.match(passage.rest, len(after)):
            words = frozenset(self._evidence.lexicon.words(after))
        return Scope((*labels, *(period("basis", word) for word in words & BASES.keys())), scope.words)

    @cached_property
    def _yardstick(self) -> frozenset[str] | None:
        word = yardstick(self.statement.passage)
        return frozenset(self._evidence.lexicon.words(word)) if word else None

    @cached_property
    def noun(self) -> frozenset[str]:
        """The words that follow the figure directly."""
        following = self.statement.passage.after.split()[:3]
        lexicon = self._evidence.lexicon
        return frozenset(lexicon.words(" ".join(following)) if following and lexicon.words(following[0]) else ())

    @cached_property
    def labels(self) -> tuple[Label, ...]:
        """Those of its own clause, and for each facet that it leaves out, the nearest ones around it."""
        labels = list(self.own.labels)
        if self.statement.passage.is_apart:
            return tuple(labels)
        unread = self.own.unread
        for scope in (*self._outer, self._talk.question):
            taken = {_slot(label) for label in labels}
            labels += (
                label
                for label in scope.labels
                if _slot(label) not in taken
                and label.words != self._yardstick
                and not (label.kind is LabelKind.METRIC and unread)
                and not (label.kind is LabelKind.PERIOD and unread & {"previous", "next"})
            )
            # The words that open its sentence may name a metric that the data spells in another way.
            unread |= scope.unread - {"previous", "next"} if scope is self._outer[0] else frozenset()
        return tuple(labels)

    @cached_property
    def _outer(self) -> list[Scope]:
        return [read_scope(without_references(text), self._evidence) for text in self.statement.passage.outer]

    @cached_property
    def words(self) -> frozenset[str]:
        """All that its sentence, its headings and the question say."""
        passage = self.statement.passage
        scopes = [self.own, read_scope(f"{passage.lead} ; {passage.rest}", self._evidence), *self._outer]
        return self._talk.asked.union(*(scope.mentions for scope in scopes))

    def is_named(self, fact: Fact) -> bool:
        return any(label in fact.labels for label in self.labels if label.kind is LabelKind.METRIC)

    def is_loosely_named(self, fact: Fact) -> bool:
        """ "Pipeline" names `open_pipeline` too."""
        own = fact.words(LabelKind.METRIC)
        return any(label.words <= own for label in self.labels if label.kind is LabelKind.METRIC)

    def conflicts(self, fact: Fact) -> list[Conflict]:
        """At most one of each kind."""
        found = {conflict.kind: conflict for conflict in self._conflicts(fact)}
        return [found[kind] for kind in LabelKind if kind in found]

    def _conflicts(self, fact: Fact) -> Iterator[Conflict]:
        name = stranger(self.statement.passage, fact, self._talk.answer, self._evidence)
        if name := name or parent_instead(self.own.labels, fact, self._talk.answer):
            yield Conflict(LabelKind.ENTITY, name, None)
        if total := total_instead(self.statement, self.own, fact, self._evidence):
            yield Conflict(LabelKind.METRIC, *total)
        for label in self.labels:
            peers = {peer.words for peer in self.labels if _slot(peer) == _slot(label)}
            is_own = any(own.words in peers for own in _comparable(label, fact))
            if label.kind is LabelKind.ENTITY and len(peers) == 1 and (relative := self._relative(label, fact)):
                yield Conflict(LabelKind.ENTITY, label, relative)
            if label.kind is LabelKind.TAG or is_own or label.words <= fact.nearby:
                continue
            judge = {LabelKind.PERIOD: self._period, LabelKind.ENTITY: self._entity, LabelKind.METRIC: self._metric}[
                label.kind
            ]
            if conflict := judge(label, fact):
                yield conflict
        if not self.is_named(fact) and (conflict := self._partly_named(fact)):
            yield conflict
        if named := other_grain(self.statement, self.own.labels, fact, self._evidence) or other_basis(
            self.statement, fact
        ):
            yield Conflict(LabelKind.PERIOD, named, None)

    def _partly_named(self, fact: Fact) -> Conflict | None:
        if fact.is_prose or is_subject(self.statement.passage):
            return None
        lead = self._evidence.lexicon.words(self.statement.passage.lead)
        said = self.own.words.union(lead, *(heading.words for heading in self._outer[1:2]))
        found = described(self.statement, self.own, said, fact, self._evidence)
        fitting = (it for it in found if it[0].words != self._yardstick)
        return next((Conflict(LabelKind.METRIC, *it) for it in fitting if not it[1] or self._could_be(it[1])), None)

    def _period(self, label: Label, fact: Fact) -> Conflict | None:
        rival = self._rival(label, fact)
        if label.facet == "basis" and any(
            f"basis {word}" in label.words for word in fact.words(LabelKind.ENTITY) | fact.nearby
        ):
            return None
        if not fact.words(LabelKind.PERIOD, label.facet):
            is_coarser = rival and label in self.own.labels and fact.words(LabelKind.PERIOD) and not fact.is_prose
            return Conflict(LabelKind.PERIOD, label, rival) if is_coarser and label.facet == "quarter" else None
        # The date of an event is seldom the only one that can be said of it: March's rent is paid in April.
        is_event = fact.words(LabelKind.PERIOD, "day") and not (
            label.facet == "year" and any(map(_ENDED.search, fact.place))
        )
        is_doubtful = is_event or (fact.is_prose and label not in self.own.labels)
        is_sure = rival or not is_doubtful or label.facet == "basis"
        return Conflict(LabelKind.PERIOD, label, rival) if is_sure else None

    def _entity(self, label: Label, fact: Fact) -> Conflict | None:
        own = fact.words(LabelKind.ENTITY, label.facet) or fact.words(LabelKind.ENTITY)
        if not own or own == label.words - LEGAL_FORMS or self._is_also_said(own, label):
            return None
        if fact.words(LabelKind.ENTITY, label.facet) and (rival := self._rival(label, fact)):
            return Conflict(LabelKind.ENTITY, label, rival)
        if fact.is_prose and fact.is_data and not label.words <= own:
            # The text speaks of both, and the value's own sentence says whose it is.
            is_new = self._is_stranger(label, own) and own.isdisjoint(self._talk.answer | self._talk.asked)
            is_rival = is_new or {own, label.words} <= self._evidence.subjects
            is_sure = own <= fact.nearby and label in self.own.labels and is_rival
            return Conflict(LabelKind.ENTITY, label, None) if is_sure else None
        is_known = label.facet != NAMED_IN_PROSE and fact.words(LabelKind.ENTITY, label.facet)
        is_stranger = self._is_stranger(label, own)
        has_name = any(word.isalpha() and len(word) > 2 for word in own) and not fact.is_prose
        is_unsaid = (own - label.words).isdisjoint(self._talk.answer)
        return Conflict(LabelKind.ENTITY, label, None) if (is_known or is_stranger) and has_name and is_unsaid else None

    def _is_stranger(self, label: Label, own: frozenset[str]) -> bool:
        """A name that no source has. Seville is Sevilla, but Acme Chile is not Acme Peru."""
        telling = label.words - GENERIC_NAMES
        if own - label.words - GENERIC_NAMES - LEGAL_FORMS:
            telling -= own | LEGAL_FORMS
        if label.facet != NAMED_IN_PROSE or not telling or may_lie_in(telling, own):
            return False
        return not any(word in self._evidence.text or get_close_matches(word, own, cutoff=0.85) for word in telling)

    def _relative(self, label: Label, fact: Fact) -> Fact | None:
        """The parent's own value where the fact is of an unnamed part of it, or the part's where it is the parent's."""
        if label not in self.own.labels or fact.is_prose:
            return None
        own = fact.named(LabelKind.ENTITY)
        for each in self._evidence.labelled.get(label, [])[:_MOST_RIVALS]:
            theirs = each.named(LabelKind.ENTITY)
            is_related = theirs < own if label in own else bool(own) and own < theirs
            if is_related and not each.is_prose and set(each.labels) - theirs == set(fact.labels) - own:
                telling = frozenset().union(*(name.words for name in own - theirs or own)) - label.words
                return each if telling and telling.isdisjoint(self.own.words) else None
        return None

    def _metric(self, label: Label, fact: Fact) -> Conflict | None:
        own = fact.words(LabelKind.METRIC, label.facet) or fact.words(LabelKind.METRIC)
        if not own or self._is_also_said(own, label):
            return None
        if label.facet == KNOWN_METRIC and own & OWED and self.own.words & OWED:
            return None  # "Unpaid revenue" is what is owed.
        if own == {"growth"} and self.statement.unit is Unit.MONEY and direction(self.statement.passage):
            return None  # "Revenue was up $4.7" names the change.
        if label.facet == KNOWN_METRIC and "profit" in own and _INCOME_IN_SPANISH.search(self.statement.passage.lead):
            return None
        rival = None if label.facet == KNOWN_METRIC else self._rival(label, fact)
        if label.facet == KNOWN_METRIC and label in self.own.labels and own.isdisjoint(label.words):
            rival = next(filter(None, (self._rival(each, fact) for each in self._evidence.qualified(label))), None)
        if label.words - own == {"previous"} and "previous" in self._talk.asked:
            return None  # Asked about "last month", an answer may mean the data's latest.
        if rival and (self._could_be(rival) or (label in self.own.labels and own != {"growth"} and self._is_equated())):
            return Conflict(LabelKind.PERIOD if own ^ label.words == {"previous"} else LabelKind.METRIC, label, rival)
        is_other = fact.is_data and label in self.own.labels and is_other_metric(label, own, self._called(fact))
        return Conflict(LabelKind.METRIC, label, None) if is_other else None

    def _called(self, fact: Fact) -> Called:
        is_direct = not fact.is_prose and self.noun.isdisjoint(self.own.unread)
        is_change = self.statement.passage.before.endswith(" by ")
        return Called(self.statement, self.words, is_direct and not is_change, not self.own.unread)

    def _is_equated(self) -> bool:
        """Whether the clause says no more than "the satisfaction is 93%"."""
        metrics = {label.words for label in self.own.labels if label.kind is LabelKind.METRIC}
        is_bare = len(metrics) == 1 and not self.own.unread and self.own.words.isdisjoint({"growth", *BASES})
        passage = self.statement.passage
        return is_bare and bool(_IS.search(passage.before)) and not any(map(str.isalpha, passage.after))

    def _could_be(self, rival: Fact) -> bool:
        """Whether the figure is of the rival's sort. In "revenue jumped 4%", the figure is not called revenue."""
        is_rate = rival.symbols.unit is Unit.PERCENT or not rival.words(LabelKind.METRIC).isdisjoint(RATES)
        if self.statement.unit is Unit.PERCENT:
            return is_rate or (rival.symbols.unit is None and bool(_RATE.search(" ".join(rival.place[-2:]))))
        if self.statement.unit is Unit.MONEY and rival.words(LabelKind.METRIC) <= RATES.keys():
            return False
        is_count = rival.symbols.unit is Unit.NUMBER or rival.is_count
        return rival.symbols.unit is not Unit.PERCENT and not (is_count and self.statement.unit is Unit.MONEY)

    def _is_also_said(self, own: frozenset[str], label: Label) -> bool:
        """Whether the answer has a word that only the fact's own label has."""
        is_near = label in self.own.labels and not label.words < own
        if self.statement.passage.turn and is_near:
            return False
        if is_near:
            return not (own - label.words).isdisjoint(self.own.words)
        return not (own - label.words).isdisjoint(
            self._words_up_to(label) if label.kind is LabelKind.ENTITY else self.words
        )

    def _words_up_to(self, owner: Label) -> frozenset[str]:
        """Under a heading or after a pronoun, what was said before the owner was named is of no account."""
        passage = self.statement.passage
        at = next((at for at, scope in enumerate(self._outer) if owner in scope.labels), None)
        is_tied = _PRONOUN.match(passage.lead) or not self.own.unread
        if at is None or owner in self.own.labels or not is_tied or _ANOTHER.search(passage.lead):
            return self.words
        sentence = self._evidence.lexicon.words(f"{passage.lead} ; {passage.rest}")
        return self.own.words.union(sentence, *(scope.words for scope in self._outer[: at + 1]))

    def _rival(self, label: Label, fact: Fact) -> Fact | None:
        """The fact with that label that is most like this one."""
        shared = set(fact.labels) | set(self.labels)
        holders = self._evidence.labelled.get(label, [])
        if len(holders) > _MOST_RIVALS:
            groups = (self._evidence.labelled[own] for own in fact.labels if own.kind is not label.kind)
            holders = [each for each in min(groups, key=len, default=holders)[:_MOST_RIVALS] if label in each.labels]
        metric = fact.words(LabelKind.METRIC)
        holders = [each for each in holders if each.is_data]
        alike = (each for each in holders if label.kind is LabelKind.METRIC or each.words(LabelKind.METRIC) == metric)
        return max(alike, key=lambda each: len(shared.intersection(each.labels)), default=None)


def _slot(label: Label) -> object:
    return label.facet if label.kind is LabelKind.PERIOD else label.kind


def _comparable(label: Label, fact: Fact) -> list[Label]:
    """The fact's labels that can answer to this one.

    A subsidiary's record may name its parent in another field, and its values are not the parent's for that. Nor does
    the right row make up for the wrong column.
    """
    alike = [own for own in fact.labels if own.facet == label.facet]
    if label.kind is LabelKind.ENTITY and label.facet != NAMED_IN_PROSE:
        return alike
    if label.kind is LabelKind.METRIC and alike and not fact.is_prose:
        return [*alike, *(own for own in fact.labels if own.words == label.words)]
    return list(fact.labels)


def _in_turn(scope: Scope, index: int, count: int) -> Scope:
    """With "respectively", the second figure takes the second year, where there are as many years as figures."""
    names: dict[object, list[frozenset[str]]] = {}
    for label in scope.labels:
        if label.words not in names.setdefault(_slot(label), []):
            names[_slot(label)].append(label.words)
    kept = (each for each in scope.labels if len(turns := names[_slot(each)]) != count or turns[index] == each.words)
    return Scope(tuple(kept), scope.words)
