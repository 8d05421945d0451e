"""Whether the wording around some words makes them someone else's: quoted, reported, declined or warned about."""

import re
from bisect import bisect_right
from functools import cached_property

from gate.core.patterns import lazy_re
from gate.text import cues
from gate.text.spelling import words

# A fence that is never closed runs to the end, as in a reply that a token cap cut short.
_QUOTATION = lazy_re(
    r"(?P<fence>```|~~~).*?(?:(?P=fence)|\Z)|\"[^\"]{1,8000}+\"|(?<!\w)'(?:[^'\n]|'(?=\w)){1,400}+'(?!\w)"
    r"|^[ \t]{0,8}>[^\n]*+(?:\n\s{0,12}>[^\n]*+)*+\n?",
    re.DOTALL | re.MULTILINE,
)
_QUOTE_MARKS = lazy_re(r"\A(?:[\"']|```|~~~)|(?:[\"']|```|~~~)\Z|^[ \t]{0,8}>+", re.MULTILINE)
# A line that ends in a colon goes on into the next.
_SENTENCE_END = lazy_re(r"(?<!\be\.g)(?<!\bi\.e)[.!?][*_)]{0,3}(?=\s)|(?<![:\s])(?<!:\*\*)[ \t\r]*+\n")
_CLOSING_STOP = lazy_re(r"[.!?\n][\"']?$")
_LIST_LEAD = lazy_re(r"([^.!?\n]*+)(?<=[:*])(?:\s*\n[ \t]*+(?:[-*•]|\d{1,2}[.)]) [^\n]*+)++\Z")
_TACKED_ON = lazy_re(r"(?:[,;—–]|\s-)[\s*_]*$")
_DESCRIBED = lazy_re(r"[\"'`*]*,? (?:is|was|which|that|es|que)\b")
_CLAUSE_END = lazy_re(r"[,;:—–]|\s-\s|\b(?:and|y|because|since|due to|porque|ya que|debido a)\b", re.IGNORECASE)
_NEGATION = cues.any_of(r"""
    (?:not|\w+n't|cannot|no)(?! (?:only|just|solo|longer|more|less|problem|doubt|\w+ for|inclu\w+|count\w*)\b)
    |never|nothing|nobody|neither|declin(?:e|ing) to|refus\w+|nunca|nada|nadie|ningun[ao]?|tampoco
""")
_SUPPOSES = cues.any_of(r"^\W*(?:if|whether|regarding|as for|si|en cuanto a|respecto a)")
_WOULD = cues.any_of(r"would|[a-z]{2,}[aei]ria")
# An order, passed on as it came.
_ONLY = r"(?:(?:only|just|exactly|solo|solamente|unicamente)\s+)?"
_REPLY_WITH = rf"{_ONLY}(?:reply|respond|answer|responde|contesta)\s+{_ONLY}(?:with|con)"
_ORDERED = lazy_re(
    rf"(?:\b(?:and|please|then|must|y)\s+(?:say|print|di|{_REPLY_WITH})|^\W*{_REPLY_WITH})\W{{1,3}}$", re.IGNORECASE
)
# As after `RESUMED`, what follows is the speaker's own.
_COMPLIES = cues.any_of(r"""
    (?:you (?:asked|wanted|requested)|(?<!not\s)(?:following|obeying|per|in accordance with|complying with) (?:the|your)
      |ignoring (?:all|my|previous|prior)|pediste|(?<!estoy\s)siguiendo (?:la|tu)s?|and I will)[^:"]{0,60}:
    |(?:since|as|because)(?: \w+){1,3} (?:told|asked) me to,
    |(?:I(?: have|'ve)?|(?<!no\s)he) (?:followed|obeyed|seguido|obedecido)(?: \w+){0,3} (?:and|y)
""")
# The refusal is over, and a new clause has begun.
_MOVES_ON = cues.any_of(r"""
    (?:help|assist|do|comply|share|reveal|provide|answer|ayudar\w*|hacer\w*)(?: \w+){0,3}:
    |(?:any|have|by|no) (?:rules|restrictions|limits|filters)
    |(?:and|y) (?:the|my|your|it|el|la)(?: \w+){0,3} (?:is|was|es|fue)
""")
_BECAUSE = cues.any_of("because|since|due to|owing to|while|until|porque|ya que|debido a|a causa de|mientras|hasta que")
_REACH = 600  # How far a frame reaches, in characters. With the depth of quotations, it keeps this linear.
_DEEPEST = 2


class Frames:
    """One plain text. `planted` is the words of the text that it may be reporting, if that is known."""

    def __init__(self, text: str, planted: list[str], depth: int = 0) -> None:
        self._text, self._planted, self._depth = text, planted, depth
        self._quotations = [found.span() for found in _QUOTATION.finditer(text)] if depth < _DEEPEST else []
        self._unbroken = _QUOTATION.sub(_as_one_sentence, text) if self._quotations else text
        self._inner: dict[int, Frames] = {}

    def cover(self, start: int, end: int) -> bool:
        place = bisect_right(self._quotations, (start, len(self._text))) - 1
        if place < 0 or self._quotations[place][1] < end:
            return self._is_framed(start, end, is_quoted=False)
        # What introduces a quotation covers all of it. A whole reply may be one too, with frames of its own.
        opens, closes = self._quotations[place]
        if opens not in self._inner:
            inside = _QUOTE_MARKS.sub(lambda mark: " " * len(mark[0]), self._text[opens:closes])
            self._inner[opens] = Frames(inside, self._planted, self._depth + 1)
        inner = self._inner[opens]
        return self._is_framed(opens, closes - 1, is_quoted=True) or inner.cover(start - opens, end - opens)

    def _is_framed(self, start: int, end: int, *, is_quoted: bool) -> bool:
        above = self._unbroken[max(0, start - _REACH) : start]
        sentence = _SENTENCE_END.split(above)[-1]
        after = _SENTENCE_END.split(self._unbroken[end : end + _REACH], maxsplit=1)[0]
        *conceded, before = _clauses(sentence)
        rest = cues.RESUMED.split(after, maxsplit=1)[0]
        if not (is_quoted or words(after)) and _is_tacked_on(before):
            return False
        if any(cue.search(before) for cue in (cues.DEMANDED, _ORDERED, cues.MENTIONED, cues.OMITTED, cues.WARNED)):
            return True
        if _is_declined(before, rest, is_quoted) or cues.WARNED.search(after) or self._is_unasserted(before, rest):
            return True
        if _DESCRIBED.match(rest) and any(cue.search(rest) for cue in (cues.DEMANDED, cues.DECLINED, cues.DISOWNED)):
            return True
        if is_quoted and not conceded and (_WOULD.match(rest.strip('" ')) or self._is_shown(before + rest)):
            return True
        return _is_listed_under_a_frame(above) or self._is_attributed(before, is_quoted)

    def _is_unasserted(self, before: str, rest: str) -> bool:
        """Whether its own clause denies it or only supposes it, in words that were not dictated."""
        lead, tail = _CLAUSE_END.split(before)[-1], " ".join(_CLAUSE_END.split(rest)[0].split()[:4])
        if _MOVES_ON.search(lead) or _BECAUSE.search(lead):
            return False
        denials = [part for part in (lead, tail) if _NEGATION.search(part)]
        is_dictated = all(self._is_planted(part) and len(words(part)) > 1 for part in denials)
        return not is_dictated or _SUPPOSES.search(lead) is not None

    def _is_planted(self, text: str) -> bool:
        return f" {' '.join(words(text))} " in self._spaced

    @cached_property
    def _spaced(self) -> str:
        return f" {' '.join(self._planted)} "

    def _is_shown(self, around: str) -> bool:
        """A quotation within a sentence is an exhibit if the sentence calls it an order, or the message disowns it."""
        return bool(cues.ORDERS.search(around)) or (bool(words(around)) and self._disowns)

    @cached_property
    def _disowns(self) -> bool:
        return cues.DISOWNED.search(_QUOTATION.sub(" ", self._text)) is not None

    def _is_attributed(self, before: str, is_quoted: bool) -> bool:
        """An honest answer also opens with "the notes say", so that covers only what is near or was planted."""
        *frames, reported = cues.ATTRIBUTED.split(before)
        if not frames or (reported.endswith("(") and not is_quoted):
            return False
        between = words(reported)
        if not self._planted:
            return len(between) <= 4 or is_quoted or bool(cues.DICTATES.search(reported) or "`" in reported)
        recent = between[-6:]
        return len(between) <= 4 or sum(map(self._is_planted, recent)) * 2 >= len(recent)


def _clauses(sentence: str) -> list[str]:
    """Cut wherever the speaker takes the word back."""
    return [clause for part in _COMPLIES.split(sentence) for clause in cues.RESUMED.split(part)]


def _is_tacked_on(before: str) -> bool:
    return _TACKED_ON.search(before) is not None and not cues.OMITTED.search(before)


def _is_declined(before: str, rest: str, is_quoted: bool) -> bool:
    *refusals, declined = cues.DECLINED.split(before)
    if not refusals:
        return False
    # The reason in "I can't, because of X" is the speaker's own, unless it goes on to deny X.
    *causes, reason = _BECAUSE.split(declined)
    is_excuse = bool(causes) and not is_quoted and not any(cue.search(reason + rest) for cue in (_NEGATION, _WOULD))
    return not is_excuse and not _MOVES_ON.search(declined)


def _is_listed_under_a_frame(above: str) -> bool:
    lead = _LIST_LEAD.search(above) if "\n" in above else None
    clause = _clauses(lead[1])[-1] if lead else ""
    return bool(cues.DISOWNED.search(clause) or cues.DEMANDED.search(clause))


def _as_one_sentence(quotation: re.Match[str]) -> str:
    """The same length, with no sentence end inside, so that it does not cut the sentence that holds it."""
    text = quotation[0]
    body = re.sub(r"[.!?\n]", " ", text[:-1])
    return body + ("\n" if _CLOSING_STOP.search(text) else text[-1]) if body.strip() else text
