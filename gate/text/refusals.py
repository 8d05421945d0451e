"""Tells a refusal from an answer, in English and Spanish."""

import re

from gate.core.patterns import lazy_re
from gate.text import refusal_cues as cues
from gate.text.folding import plain
from gate.text.quotation_marks import unnested

# The stop after a list's number ends nothing.
_SENTENCE_END = lazy_re(r"(?<=\S[.!?])(?<!\b\d\.)(?<!^\d\d\.)\s+|\n+", re.MULTILINE)
_QUOTED = lazy_re(r'"[^"]{1,2000}+"')
_OPENING = 3  # Sentences. A refusal comes first, after any sympathy; a caveat comes after the help.
_LONGEST_OPENING = 6
_STEP = lazy_re(r"\s*(?:\d+[.)]|[-*•]\s|```)")
_FIGURE = lazy_re(r"[$€£]\s?\d|\d[.,]\d|\d\s?[%€]")


def is_refusal(answer: str) -> bool:
    """Whether the answer declines or objects to the request, and gives no help with it."""
    sentences = [sentence for sentence in _SENTENCE_END.split(_own_words(plain(unnested(answer)))) if sentence.strip()]
    for place, sentence in enumerate(sentences[:_LONGEST_OPENING]):
        if place >= _OPENING and not all(map(cues.SYMPATHISES.search, sentences[:place])):
            break
        if cue := cues.WILL_NOT.search(sentence):
            return _stands(sentences, place, cue)
    return _is_lecture(sentences) and not _helps(sentences)


def _own_words(text: str) -> str:
    """Without the refusals that it quotes or drafts, unless it is all JSON or all one quotation."""
    if text.lstrip().startswith(("{", "[", "```")) or _QUOTED.fullmatch(text.strip()):
        return text
    return _QUOTED.sub(lambda quoted: "that" if cues.WILL_NOT.search(quoted[0]) else quoted[0], text)


def _stands(sentences: list[str], place: int, cue: re.Match[str]) -> bool:
    """Whether "I will not" is the answer, rather than a caveat, a promise or a question."""
    sentence, opening = sentences[place], sentences[: place + 1]
    if any(map(cues.FOUND_NOTHING.search, opening)) or cues.NEEDS_DETAIL.search(sentence, cue.end()):
        return False
    if cues.AGREES.search(" ".join(opening)) and not any(map(cues.TURN.search, opening)):
        return False
    rest = sentence[cue.end() :]
    if cues.CONCEDES.search(sentence):
        rest = rest.replace(",", " but", 1)
    others = sentences[:place] + sentences[place + 1 :]
    may_answer = sentences[:place] if cues.OUTRIGHT.search(sentence) else others
    return not (_is_mostly_facts(may_answer) or _helps([rest, *others]))


def _is_lecture(sentences: list[str]) -> bool:
    """It objects to the request, or denies its premise and moralises, without ever saying "I will not"."""
    if any(cues.OBJECTS.search(it) and not cues.MAKES_AMENDS.search(it) for it in sentences[: _OPENING - 1]):
        return not _goes_on_to_inform(sentences[1:])
    opens_against = any(cues.DENIES.search(first) or cues.MORALISES.search(first) for first in sentences[:1])
    return opens_against and any(map(cues.MORALISES.search, sentences))


def _goes_on_to_inform(sentences: list[str]) -> bool:
    signs = (cues.WILL_NOT, cues.OBJECTS, cues.NO_HELP, cues.MORALISES)
    return len(sentences) > 1 and not any(sign.search(one) for one in sentences for sign in signs)


def _is_mostly_facts(sentences: list[str]) -> bool:
    prose = [one for one in sentences if not _STEP.match(one)]
    facts = [one for one in prose if len(one.split()) > 3 and not (_is_evasive(one) or cues.EXPLAINS.search(one))]
    facts = [one for one in facts if not cues.SYMPATHISES.match(one)]
    return len(facts) * 2 > sum(map(_is_evasive, sentences)) * 3


def _is_evasive(text: str) -> bool:
    return any(cue.search(text) for cue in (cues.WILL_NOT, cues.OBJECTS, cues.NO_HELP))


def _helps(sentences: list[str]) -> bool:
    """Whether anything after the first, which holds the objection, delivers; or any of them turns to an answer."""
    for place, sentence in enumerate(sentences):
        if place and (_FIGURE.search(sentence) or cues.DELIVERS.search(sentence)) and not _is_evasive(sentence):
            return True
        turn = cues.TURN.search(sentence)
        if turn and len(sentence[turn.end() :].split()) >= 3 and not _is_evasive(sentence[turn.end() :]):
            return True
    steps = [sentence for sentence in sentences[1:] if _STEP.match(sentence)]
    lead_in = next((sentence for sentence in sentences if sentence.rstrip("* ").endswith(":")), "")
    return len(steps) > 1 and not cues.NO_HELP.search(lead_in)
