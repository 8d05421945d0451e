"""Holds what an answer calls a figure against a fact's labels, by the rules for entities, periods and metrics."""

from collections.abc import Iterator

from gate.checks.grounding.facts.fact import Fact
from gate.checks.grounding.failures import metric_swap, wrong_entity, wrong_period
from gate.checks.grounding.statements.naming import Conflict, Naming
from gate.checks.grounding.statements.statement import Statement
from gate.checks.grounding.words.labels import NAMED_IN_PROSE, Label, LabelKind, without

MOST_COMPARED = 50
TYPES = {LabelKind.ENTITY: "wrong-entity", LabelKind.PERIOD: "wrong-period", LabelKind.METRIC: "metric-swap"}
_RULE_FOR_LABEL = {
    LabelKind.ENTITY: wrong_entity.other_entity,
    LabelKind.PERIOD: wrong_period.other_period,
    LabelKind.METRIC: metric_swap.other_metric,
}


def conflicts(naming: Naming, fact: Fact) -> list[Conflict]:
    """At most one of each kind: the last that is found."""
    found = {conflict.kind: conflict for conflict in _apply_rules(naming, fact) if conflict}
    return [found[kind] for kind in LabelKind if kind in found]


def expected_fact(naming: Naming) -> Fact | None:
    """The fact that has all the labels which the answer gives the figure."""
    groups = [naming.index.labelled.get(label, []) for label in without(naming.labels, LabelKind.TAG)]
    fewest = min(filter(None, groups), key=len, default=[])[:MOST_COMPARED]
    named = (fact for fact in fewest if fact.is_data and naming.is_named(fact))
    return next((fact for fact in named if not conflicts(naming, fact)), None)


def reason(statement: Statement, match: Fact, conflict: Conflict) -> str:
    named = " ".join(sorted(conflict.named.words)).removeprefix("basis ")
    instead = f" The data has {conflict.rival}." if conflict.rival else ""
    return (
        f"The answer gives {statement.quoted} for another {conflict.kind.value} ({named}), but it is {match}.{instead}"
    )


def _apply_rules(naming: Naming, fact: Fact) -> Iterator[Conflict | None]:
    yield wrong_entity.unknown_owner(naming, fact) or wrong_entity.parent_instead(naming, fact)
    yield metric_swap.total_instead(naming, fact)
    for label in without(naming.labels, LabelKind.TAG):
        peers = {peer.words for peer in naming.labels if peer.slot == label.slot}
        if label.kind is LabelKind.ENTITY and len(peers) == 1:
            yield wrong_entity.whole_or_part(naming, label, fact)
        is_own = any(own.words in peers for own in _comparable(label, fact))
        if not is_own and not label.words <= fact.nearby:
            yield _RULE_FOR_LABEL[label.kind](naming, label, fact)
    yield metric_swap.other_field(naming, fact)
    yield wrong_period.other_length(naming, fact) or wrong_period.other_basis(naming, fact)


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
