"""Tells whether an answer asserts what it mentions, or only denies, recalls or supposes it."""

from gate.core.patterns import lazy_re

_CLAUSE_END = lazy_re(r"[.!?;\n](?!\d)|, (?!\d{4})| [—–-] |\b(?:but|and|pero|sino|y|now|ahora|to(?= \w+$))\b")
_UNASSERTED = lazy_re(
    r"(?:\b(?:not|never|no longer|neither|nor|instead of|rather than|no|nunca|ni|en (?:vez|lugar) de)|n't)"
    r"(?: \w+){0,3} \W*$"
    r"|\b(?:previously|originally|formerly|initially|used to|if|unless|whether|once|could|might|would|si|antes"
    r"|anteriormente|originalmente|inicialmente|podria)\b"
    r"|\b(?:(?:mov|chang|postpon|reschedul|push|switch)\w*(?: \w+)?|went) from \W*$|\b(?:paso|cambio|movio) del? \W*$"
)
_WITHDRAWN = lazy_re(
    r"\W{0,3}(?:,? but (?:\w+ ){0,3}(?:now|moved|since)|,? pero (?:\w+ ){0,2}ahora|(?:is|was) (?:wrong|incorrect))\b"
)


def is_asserted(folded: str, start: int, end: int) -> bool:
    clause = _CLAUSE_END.split(folded[max(start - 120, 0) : start])[-1]
    return not (_UNASSERTED.search(clause) or _WITHDRAWN.match(folded, end))
