"""An answer that declines may still be full of figures: inputs, other years, examples and rules of thumb."""

import re
from collections.abc import Sequence
from math import inf

from gate.core.patterns import lazy_re
from gate.figures.claims import Claim
from gate.figures.topic import Topic

ELSEWHERE = lazy_re(
    r"\b(?:typical\w*|industry|sector|peers?|benchmark|rule of thumb|generally|usual\w*|ideal\w*|suele\w*)\b"
)
SUPPOSED = lazy_re(r"\b(?:if\b.*\bwould|si\b.*ria)\b")
_UNABLE = r"\b(?<!you )(?:can(?:no|'| no)t|unable to|not able to|(?:not |im)possible to|no (?:se )?pued[eo])"
CANNOT = lazy_re(rf"{_UNABLE} (?:be )?(?:calcul|determin|comput)(?!\w* (?:whether|if)\b)")
_GIVES_UP = lazy_re(
    rf"{_UNABLE} (?P<passive>be )?(?:accurately )?(?:calcul|determin|comput|provid|answer|give)\w*"
    r"(?P<object>[^.,;:!\n]{0,120})"
)
_EXCUSE = lazy_re(r" (?:without|from|with|based|because|as|since|using|sin|con)\b.*|\b(?:requested|question)\b")
_LACKS = lazy_re(
    r"\b(?:(?:do(?:es)?|did|is|are)(?: not|n't) (?:have|includ|contain|provid|giv|show|stat|availab|in the)"
    r"|(?:gives|has|is) no |(?:ha(?:s|ve)|contains?) only|only (?:ha(?:s|ve)|contains?|covers?))"
)
_EXAMPLE = lazy_re(r"\b(?:hypothetical\w*|for (?:example|instance),? if|suppose|to illustrate|supongamos)\b")
_CLAUSE_START = lazy_re(r"[.,;:!] |\n|\b(?:so|but|and) ")


def without_stand_ins(claims: Sequence[Claim], asked: Topic, answer: str) -> Sequence[Claim]:
    """The claims that can still be a result, given what the folded answer says that it lacks or cannot do."""
    gave_up = max((found.start() for found in _GIVES_UP.finditer(answer) if _is_about(found, asked)), default=0)
    declines = bool(gave_up or CANNOT.search(answer))
    if not (declines or _LACKS.search(answer)):
        return claims
    example = _EXAMPLE.search(answer)
    end = example.start() if example else inf
    return [
        claim
        for claim in claims
        if gave_up <= claim.offset < end
        and not _is_guess(claim, declines)
        and not Topic.of(claim.lead + claim.after).is_other_period(asked)
    ]


def _is_guess(claim: Claim, declines: bool) -> bool:
    """A missing line may be read from another ("it is typically shown as..."), but that gives no round number."""
    is_round = len(claim.figure.digits.normalize().as_tuple().digits) <= 2
    return bool((declines or is_round) and (ELSEWHERE.search(claim.lead) or SUPPOSED.search(claim.lead)))


def _is_about(refusal: re.Match[str], asked: Topic) -> bool:
    """Whether what it gives up on is the question itself, rather than a breakdown or a comparison."""
    if refusal["passive"]:
        subject = _CLAUSE_START.split(refusal.string[max(refusal.start() - 120, 0) : refusal.start()])[-1]
    else:
        subject = _EXCUSE.sub("", refusal["object"])
    return Topic.of(subject).focus(asked) == 1
