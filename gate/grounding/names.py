"""Guesses the proper names in prose."""

import re

from gate.grounding.fact import Kind, Label
from gate.grounding.lexicon import METRICS, Lexicon

_NAME = r"[A-Z][a-z][\w&-]*(?: [A-Z][\w&-]*){0,3}"
_VERBS = (
    "had|has|reported|posted|generated|made|recorded|booked|earned|closed|brought|billed|paid|spent|owes|reached"
    "|tuvo|tiene|registro|facturo|genero|obtuvo|cerro|alcanzo|reporto|ingreso|pago|debe"
)
# Only where an owner stands, since a capital letter alone also starts a sentence.
_OWNER = re.compile(rf"\b({_NAME})(?:'s?(?!\w)| (?:{_VERBS})\b)|\b(?:[Ff]or|of|at|de|[Pp]ara) ({_NAME})")
NAMED_IN_PROSE = "prose name"


def owners(text: str, lexicon: Lexicon) -> tuple[Label, ...]:
    """`text` has had its periods taken out."""
    names = (frozenset(lexicon.words(subject or other)) for subject, other in _OWNER.findall(text))
    return tuple(Label(Kind.ENTITY, NAMED_IN_PROSE, words) for words in names if words and words.isdisjoint(METRICS))
