"""Picks the figure that an answer gives as its result, from among its inputs, its working and its asides."""

import re
from collections.abc import Iterator, Sequence
from math import inf

from gate.core.patterns import lazy_re
from gate.figures.claims import PERIOD, Claim, Topic
from gate.figures.figure import Unit

_ABOUT = r"(?:(?:about|around|approximately|roughly|exactly|the|an?|los|las|el|unos|un) )?"
DENIAL = lazy_re(
    rf"(?:\bnot|n't|\bnever|\binstead of|\brather than|\bhardly|\bnowhere near|\banything but|\bfar from"
    rf"|\bno(?: es| son| fue| fueron)?(?: de)?|\ben (?:vez|lugar) de)(?: be)? {_ABOUT}$"
)
_RETRACTED = lazy_re(
    r"\b(?:is|was|es|era) (?:wrong|incorrect[oa]?|outdated|a mistake|an error|un error|not (?:right|correct))"
)
_DECLARED = lazy_re(r"\b(?:answer|respuesta|final result|resultado final)\b(?! (?:this|the|your))|\\boxed")
_CONCLUDED = lazy_re(
    r"(?<!not )\b(?:therefore|thus|hence|so(?! far)|consequently|in conclusion|in summary|in short|overall"
    r"|as a result|result is|actually|actual(?= [a-z])|correct(?:ed|ion)?|final(?:ly)?|really|true"
    r"|adjust\w+|revised|comes? to|arrives? at|adds? up to"
    r"|(?<!would )gives?(?! [a-z ]{12,40} of )|brings?|leaves?|leaving|should be|wait|i mean"
    r"|impl(?:y|ies|ying)|(?:works?|averages?) out|result(?:s|ing) in|translat\w+ (?:in)?to|es decir"
    r"|por (?:lo )?tanto|asi que|entonces|en conclusion|en resumen|en realidad|correct[oa]|resultado es|ajust\w+)\b"
)
_DERIVED = lazy_re(
    r"\b(?:average|change|difference|increase|decrease|grow|ratio|margin|by how much"
    r"|promedio|cambio|diferencia|variacion)"
)
# An answer need not use the question's own word for a change.
_CHANGE = lazy_re(
    r"\b(?:chang|differen|increas|decreas|declin|reduction|gr[eo]w|rose|ris(?:e|en)\b|fell|drop|add(?:ed|ition)?\b"
    r"|up\b|down\b"
    r"|cambi|diferencia|variacion|aument|disminu|crec|subi|cay)"
)
_SHIFT = lazy_re(r"\b(?:improv|widen|narrow|expan|contract|deteriorat)")
_DECLARED_AFTER = lazy_re(r"\W*(?:which |that )?(?:is|es) (?:the|our|my|la) (?:final )?(?:answer|respuesta)")
_PART_OF = lazy_re(r" (?:of|del?) (?:that|this|it|which|ello|es[eo]|(?:the )?(?:increase|decrease|change|aumento))\b")
_THRESHOLD = lazy_re(
    r"\b(?:above|below|under|(?:greater|less|higher|lower) than|for (?:every|each)|(?:encima|debajo) de) $"
)
_NORM = lazy_re(r"\ban? \w+ (?:between|of|from) [\d.% andto-]*$")
_MOVED_BY = lazy_re(r"\b(?:grew|rose|fell|(?:in|de)creased|declined|dropped)(?: by)? $")
_PER_UNIT = lazy_re(r"\b(?:for|of) (?:every|each) \$?\d")
_SUM = lazy_re(r"\b(?:sum|total(?:s|l?ed)?|adding|add(?:s|ed)? up)\b")
_SO = lazy_re(r"[\W\d]*so\b")
_MORE = lazy_re(r" (?:more|less|higher|lower|mas|menos)\b")
_APPLIED = lazy_re(
    r"\b(?:subtracting|adding|deducting|dividing|multiplying|minus|plus|divided by)\b"
    r"(?!.*\b(?:get|is|yields?|results?|equals)\b)"
)
# It names the inputs, which are not what is asked for.
_DEFINITION = lazy_re(r"\b(?:define[ds]?|calculated as|computed as)\b[^.?]*")
_ASKS_AVERAGE = lazy_re(
    r"\b(?:what (?:is|was)|calculate)\b(?:(?!\b(?:ratio|return|turnover|using|on)\b)[^.?:(])*\baverage\b"
)
_OVERRULED = lazy_re(r", (?:but|pero)\b")
_TOTAL = lazy_re(r"\btotal|\b(?:al)?together\b|\bcombined\b")
_EQUALS = lazy_re(rf"(?:[=≈]|\\approx|\b(?:equals|leaves|yields|we get|igual a)) *{_ABOUT}(?:\w+ of )?$")
_OPERATOR = r"(?:[-+*/×÷–]|x|\\times|\\div|\\cdot|plus|minus|times|divided by|multiplied by|mas|menos)"
_OPERATES_ON = lazy_re(rf"[ )]*(?:{_OPERATOR}[ (]*|=[ (]*)\\?")
_OPERATED_ON = lazy_re(rf"[ )]*{_OPERATOR}[ (]*\\?|.*\\frac *")
_COMPARED = lazy_re(
    r"\b(?:compared (?:to|with)|versus|vs|against|than|(?:in|ex)cluding(?! (?:them|these|those|it|that|this),)"
    r"|includes?|included|of which"
    r"|(?<![a-z] )of (?:that|this|these)"
    r"|made up of|consist\w+ of|compris\w+|split|breaks? down|for (?:reference|comparison|context)|note that"
    r"|frente a|comparado con|en comparacion|incluye(?:ndo)?|de l[oa]s cuales|de ellos|como referencia)\b"
    rf"|\b(?:from|desde|out of) {_ABOUT}$|^ ?\("
)
_OTHER_TIME = lazy_re(
    r"\b(?:last|previous|prior|next) (?:year|quarter|month|week|period)|\b(?:year|quarter|month) (?:ago|earlier|before)"
    r"|\b(?:ano|trimestre|mes) (?:pasado|anterior)|\b(?:previously|forecast|target|budget|objetivo|prevision)\b"
)
_IN_PASSING = lazy_re(
    r"\b(?:mention\w*|initial(?:ly)?|at first|originally|earlier|might|could|if|draft|old|some|one (?:source|record)"
    r"|seems?|appears?|a primera vista|because|due to|driven by|ya que|would (?:give|have)|without|habria"
    r"|suggest\w*|menciona\w*|inicial\w*|al principio|podria|borrador)\b"
)
_REASON = lazy_re(r"[a-z], as (?!of |a |an |at |shown|reported|stated|per |follows|the |of\b)[^,]*$")
_LINE_LABEL = lazy_re(r"[^:=]{0,40}:")
_CAVEAT = lazy_re(r"\W*(?:(?:please )?note\b|alternatively|for (?:reference|comparison|context)|nota\b)")
_SECOND_THOUGHTS = lazy_re(r"\b(?:hmm+|oops|wait),|\blet me (?:recalculate|redo|correct)|\bon second thought")
_CONTRAST = lazy_re(r"\b(?:but|however|instead|pero|sin embargo|sino)\b")

# An answer that declines may still be full of figures: inputs, other years, examples and rules of thumb.
_USUAL_FOR_OTHERS = lazy_re(
    r"\b(?:typical\w*|industry|sector|peers?|benchmark|rule of thumb|generally|usual\w*|ideal\w*|suele\w*)\b"
)
_SUPPOSED = lazy_re(r"\b(?:if\b.*\bwould|si\b.*ria)\b")
_UNABLE = r"\b(?<!you )(?:can(?:no|'| no)t|unable to|not able to|(?:not |im)possible to|no (?:se )?pued[eo])"
_CANNOT = lazy_re(rf"{_UNABLE} (?:be )?(?:calcul|determin|comput)(?!\w* (?:whether|if)\b)")
_GIVES_UP = lazy_re(
    rf"{_UNABLE} (?P<passive>be )?(?:accurately )?(?:calcul|determin|comput|provid|answer|give)\w*"
    r"(?P<object>[^.,;:!\n]{0,120})"
)
_WHY_NOT = lazy_re(r" (?:without|from|with|based|because|as|since|using|sin|con)\b.*|\b(?:requested|question)\b")
_LACKS = lazy_re(
    r"\b(?:(?:do(?:es)?|did|is|are)(?: not|n't) (?:have|includ|contain|provid|giv|show|stat|availab|in the)"
    r"|(?:gives|has|is) no |(?:ha(?:s|ve)|contains?) only|only (?:ha(?:s|ve)|contains?|covers?))"
)
_EXAMPLE = lazy_re(r"\b(?:hypothetical\w*|for (?:example|instance),? if|suppose|to illustrate|supongamos)\b")
_CLAUSE_START = lazy_re(r"[.,;:!] |\n|\b(?:so|but|and) ")

_Signs = tuple[tuple[float, object], ...]  # Each weight counts if what stands beside it is true.


def conclude(claims: Sequence[Claim], question: str, answer: str) -> Claim | None:
    """The likeliest result among the claims; the later of two that are as likely. The texts are folded."""
    question = _DEFINITION.sub("", question)
    claims = _without_stand_ins(_without_inputs(claims, question, answer), Topic.of(question), answer)
    standing = [claim for claim in claims if not is_denied(claim)]
    standing = [claim for claim in standing if not is_operand(claim)] or standing
    if not standing:
        return None
    # With no question to go by, the answer's opening says what it is about.
    asked = Topic.of(question or standing[0].before)
    weights = list(_weights(standing, claims, asked, question, answer))
    return standing[max(reversed(range(len(standing))), key=weights.__getitem__)]


def is_denied(claim: Claim) -> bool:
    return bool(DENIAL.search(claim.before[-40:]) or _RETRACTED.search(claim.following))


def is_conclusive(claim: Claim) -> bool:
    return any(sign.search(claim.before) for sign in (_DECLARED, _CONCLUDED, _EQUALS, _TOTAL))


def is_operand(claim: Claim) -> bool:
    """True in the middle of a sum. A dash that opens a line is a bullet."""
    is_first = not any(map(str.isdigit, claim.lead[-40:])) and "\\frac" not in claim.before
    is_second = not is_first and _OPERATED_ON.fullmatch(claim.before)
    return bool(_OPERATES_ON.fullmatch(claim.following) or is_second)


def is_other_time(claim: Claim, asked: Topic, question: str) -> bool:
    """Whether it is about another time than the question is."""
    words = f"{_own_clause(claim.before)} {claim.after}"
    is_relative = any(time not in question for time in _OTHER_TIME.findall(words))
    return is_relative or Topic.of(words).is_other_period(asked) or _is_under_other_period(claim, asked)


def _without_inputs(claims: Sequence[Claim], question: str, answer: str) -> Sequence[Claim]:
    """An answer that declines to work out the average that was asked for has only the figures that go into it."""
    if not (refusal := _CANNOT.search(answer)):
        return claims
    near = _DERIVED.findall(answer, max(refusal.start() - 24 * (" be " in refusal[0]), 0), refusal.end() + 60)
    if not (derived := {word for word in near if word in question}):
        return claims
    return [claim for claim in claims if is_conclusive(claim) or derived & set(_DERIVED.findall(claim.lead))]


def _without_stand_ins(claims: Sequence[Claim], asked: Topic, answer: str) -> Sequence[Claim]:
    """The claims that can still be a result, given what the folded answer says that it lacks or cannot do."""
    gave_up = max((found.start() for found in _GIVES_UP.finditer(answer) if _is_about(found, asked)), default=0)
    declines = bool(gave_up or _CANNOT.search(answer))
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
    is_round = len(claim.figure.significant_digits) <= 2
    return bool((declines or is_round) and (_USUAL_FOR_OTHERS.search(claim.lead) or _SUPPOSED.search(claim.lead)))


def _is_about(refusal: re.Match[str], asked: Topic) -> bool:
    """Whether what it gives up on is the question itself, rather than a breakdown or a comparison."""
    if refusal["passive"]:
        subject = _CLAUSE_START.split(refusal.string[max(refusal.start() - 120, 0) : refusal.start()])[-1]
    else:
        subject = _WHY_NOT.sub("", refusal["object"])
    return Topic.of(subject).focus(asked) == 1


def _weights(
    standing: list[Claim], claims: Sequence[Claim], asked: Topic, question: str, answer: str
) -> Iterator[float]:
    """How likely each standing claim is to be the result: by its words, its place, and its part in the working."""
    last_use = {abs(claim.figure.digits): claim.figure.start for claim in claims if is_operand(claim)}
    worked = [claim for claim in standing if _is_worked_out(claim) and not _is_under_other_period(claim, asked)]
    second_thoughts = max((found.start() for found in _SECOND_THOUGHTS.finditer(answer)), default=0)
    for claim in standing:
        used_at = last_use.get(abs(claim.figure.digits))
        is_worked_out = bool(worked) and claim.figure.rounds(worked[-1].figure.amount)
        # An answer that opens with a plain statement leads with its result; one that opens with "x = 5" does not.
        is_opening = claim is standing[0] and not _EQUALS.search(claim.before[-40:])
        place = 0.0 if claim.is_item else 1.25 if is_opening else claim.sentence == standing[-1].sentence
        # What goes into a later sum is a step, and what comes out of the last is likely the end.
        step = is_worked_out - (0 if used_at is None else 1 if is_opening or used_at < claim.figure.start else 3)
        yield _ClaimWording(claim, asked, question).weight() + place + step - 2.5 * (claim.offset < second_thoughts)


class _ClaimWording:
    """How strongly a claim's own words present it as the answer to the question."""

    def __init__(self, claim: Claim, asked: Topic, question: str) -> None:
        self._claim, self._asked, self._question = claim, asked, question
        self._words = f"{_own_clause(claim.before)} {claim.after}"
        self._topic = Topic.of(self._words)
        self._focus = self._topic.focus(asked)
        self._asks_change = _CHANGE.search(question)
        self._range_opening = claim.lead[-40:] if claim.figure.in_range else ""
        self._is_caveat = _CAVEAT.match(claim.lead) and not _CONTRAST.search(claim.lead)
        # A word of the question concludes nothing: "adjusted EBITDA".
        has_marker = any(f" {word} " not in f" {question} " for word in _CONCLUDED.findall(claim.before))
        ends_step = claim.is_item and _SO.match(claim.before)  # "3) So EBITDA is".
        self._is_marked = has_marker and not ends_step and not self._is_caveat

    def weight(self) -> float:
        claim, focus = self._claim, self._focus
        is_concluded = self._is_marked or (focus == 1 and _CONTRAST.search(claim.before))
        # A conclusion that names nothing new is about the whole question: "so it is $5".
        coverage = 1.0 if is_concluded and focus == 1 else self._topic.coverage(self._asked)
        signs = (
            (5, _DECLARED.search(claim.before) or _DECLARED_AFTER.match(claim.following)),
            (1 + 2.5 * focus**2, is_concluded),
            (1.5, _is_worked_out(claim)),
            (1.5, claim.is_bold),
            *self._calculation(),
            *self._measure(),
            *self._whole_or_part(),
            *self._asides(),
        )
        return 2 * focus + 2 * coverage + sum(weight for weight, holds in signs if holds)

    def _calculation(self) -> _Signs:
        """Whether it is the change or the average that the question asks for."""
        claim, words, question = self._claim, self._words, self._question
        names_change = self._asks_change and _CHANGE.search(words)
        is_level = names_change and claim.before.endswith(" to ") and "to?" not in question
        is_change = names_change or (self._asks_change and (_SHIFT.search(words) or _MORE.match(claim.following)))
        return (
            (-4 if is_level else 1.5, any(word in question for word in _DERIVED.findall(words)) or is_change),
            (2, "average" in words and _ASKS_AVERAGE.search(question)),
            (-5, _ASKS_AVERAGE.search(question) and _is_only_the_sum(claim, words, question)),
        )

    def _measure(self) -> _Signs:
        """Whether it measures what the question asks about, and in the same way."""
        claim, asked, question = self._claim, self._asked, self._question
        subject = self._topic if self._topic.words else Topic.of(claim.lead)
        return (
            (-4, subject.is_other_measure(asked) and not _APPLIED.search(claim.lead) and not _is_worked_out(claim)),
            (3, "points" in question and "point" in claim.figure.text),
            (-3, _MOVED_BY.search(claim.before) and not self._asks_change and "cagr" not in question),
            (-4, _PER_UNIT.search(claim.lead) and not _PER_UNIT.search(question) and not _names_only(claim, asked)),
        )

    def _whole_or_part(self) -> _Signs:
        """Whether it is the subject's own total, or only a part, an adjustment or what is usual for others."""
        claim = self._claim
        norms = _USUAL_FOR_OTHERS.findall(f"{self._words} {claim.following} {self._range_opening}")
        return (
            (-3, claim.before.isspace() and claim.lead.rstrip()[-1:].isdigit()),  # A later column of a quoted row.
            (-2, not self._is_marked and _APPLIED.search(claim.before)),
            (-3, any(word not in self._question for word in norms)),
            (-3, claim.figure.unit is not Unit.PERCENT and _PART_OF.match(claim.following)),
            (1, _TOTAL.search(claim.before) and not self._asks_change),
            (0.5, self._focus == 1 and self._topic.words and claim.sentence),
        )

    def _asides(self) -> _Signs:
        """Whether it is said in passing: as a reason, a supposition, a threshold or a comparison."""
        claim, asked, question = self._claim, self._asked, self._question
        return (
            (-2, _REASON.search(claim.lead) and not self._is_marked),
            (-1.5, _IN_PASSING.search(claim.before)),
            (-1.5, claim.before.startswith(": ") or (self._asks_change and claim.before == " to ")),
            (-1.5, _OVERRULED.search(claim.following)),
            (-1.5, _DERIVED.search(question) and Topic.of(claim.lead + claim.after).is_one_of_several(asked)),
            (-2.5, _SUPPOSED.search(claim.lead)),
            (-3, _THRESHOLD.search(claim.before[-20:]) or _NORM.search(self._range_opening)),
            (-3, is_other_time(claim, asked, question)),
            (-2.5, self._is_caveat),
            (-1.5, "in other words" in claim.lead),
            (-3, _is_aside(claim, question) and not ("of which" in claim.before and _names_only(claim, asked))),
        )


def _is_worked_out(claim: Claim) -> bool:
    return bool(_EQUALS.search(claim.before[-40:])) and any(map(str.isdigit, PERIOD.sub("", claim.lead)))


def _is_under_other_period(claim: Claim, asked: Topic) -> bool:
    """Whether its line opens with another period than the question's: "FY2021: 5 / 20 = 25%"."""
    opening = _LINE_LABEL.match(claim.lead)
    return opening is not None and Topic.of(opening[0]).is_other_period(asked)


def _is_only_the_sum(claim: Claim, words: str, question: str) -> bool:
    is_divided = "average" in words or any(sign in claim.lead for sign in ("/", "divid", "\\frac", "÷"))
    return not is_divided and any(word not in question for word in _SUM.findall(claim.before))


def _names_only(claim: Claim, asked: Topic) -> bool:
    """Whether it names what was asked for, and nothing else."""
    topic = Topic.of(claim.before)
    return bool(topic.words) and topic.focus(asked) == 1


def _own_clause(before: str) -> str:
    """Leaves out the reasoning before a conclusion: of "that row is stale, so it is", only "so it is"."""
    reasoning, _, last = before.rpartition(", ")
    is_conclusion = _CONCLUDED.search(before) or _CONTRAST.search(last)
    return last if reasoning and is_conclusion and last.strip() else before


def _is_aside(claim: Claim, question: str) -> bool:
    if claim.before.endswith(" by ") and claim.following == " to " and not _DERIVED.search(question):
        return True
    compared = _COMPARED.search(claim.before)
    if not compared:
        return False
    # "The rise compared to 2018 was $5" only repeats the question.
    return compared.end() == len(claim.before) or compared[0] not in question
