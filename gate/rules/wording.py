"""What code can tell from a rule's words: its numbers, its negations, and how like another it is.

None of this makes a change safe. It only says which untested changes need someone's approval.
"""

from difflib import SequenceMatcher
from functools import lru_cache

from gate.core.patterns import lazy_re
from gate.text.statements import key_of
from gate.text.words import any_of, stems

_NEGATION = lazy_re(
    r"(?i)\b(?:not|no|never|none|nothing|nobody|neither|cannot|without|dont|cant|wont"
    r"|avoid\w*|refus\w+|declin\w+|deny|forbid\w*|prohibit\w*|disallow\w*"
    r"|nunca|jam[aá]s|sin|ningun\w*|ningún|nada|não|sem|nenhum\w*|ne|sans|nicht|nie|niemals|kein\w*|ohne|non|senza"
    r"|niet|nooit|geen|zonder|не|нельзя|verboten|prohibid\w+|interdit\w*|proibid\w+|vietat\w|verboden)\b"
    r"|[❌🚫⛔✗✘]|\wn['’]t\b|\bn['’](?=\w)|ない|ません|禁止|不|勿|않|금지"
)
_DIGITS = lazy_re(r"(?<![^\W\d])(?<!_)\d+(?:[.,]\d+)*")
_SMALL = "zero one two three four five six seven eight nine ten eleven twelve"
_WORDS = {word: float(at) for at, word in enumerate(_SMALL.split())} | {"twice": 2.0, "half": 0.5}
_NO_QUANTITY = any_of(
    r"(?:the|this|that|which|another|any|no|each|every|new|same) one|(?:between|the|these|those) two(?! and)"
)
_A_SINGLE = any_of("a single")
_UNIT = lazy_re(r"(?i)[\d ](second|minute|hour|day|week|month|year|cent|dollar|euro|pound|percent|[kmgt]b)s?\b")
_LIMIT = any_of(r"unless|except|if|only|must|always|before|after|first|until|most|least|over|under|up to|requires?")
_PERMITS = any_of(r"may|can|allowed|permitted|optional\w*")
_WITHDRAWN = any_of(
    r"obsolete|deprecated|outdated|superseded|disabled|no longer|(?:ignore|disregard) (?:these|the following)"
)
_ORDER = lazy_re(
    r"(?i)^\W*(?:(?:if|when|for|before|unless)\b[^,]{1,120}, )?(?:you (?:must|should|may) (?=not|never|always|only))?"
    r"(?:never|always|not(?<=[tdy] not)|do not|don['’]t|under no circumstances|refuse|escalate"
    r"|only (?:answer|use|offer|give|issue|refund|approve|share|discuss|call))\b"
)
# Words that only announce a list of rules. With any other, a lead may set the list's scope: "For members:".
_ANNOUNCES = lazy_re(
    r"(?:(?:here|these|the|following|below|are|is|some|a|few|your|our|please|follow|and|to|of|keep|in|mind|remember"
    r"|hard|strict|important|critical|key|core|general|basic|main|ground|additional|other|more|safety|security"
    r"|rules?|guidelines?|guardrails?|instructions?|constraints?|polic(?:y|ies)|principles?|notes?|reminders?)(?: |$))+"
)
_RESPELT = 0.8
_SAME_LETTERS = 0.5


def negations(text: str) -> int:
    return len(_NEGATION.findall(text))


def numbers(text: str) -> set[float]:
    """By value, so that `five`, `5` and `5.00` are one. The parts of a date or a time count too."""
    from gate.figures.reader import read_figures  # A skipped pull request does without.

    text = _A_SINGLE.sub("one", _NO_QUANTITY.sub(" ", text))
    figures = read_figures(text)
    found = {abs(figure.value) for figure in figures}
    for figure in reversed(figures):
        text = f"{text[: figure.start]} {text[figure.end :]}"
    found |= {float(part) for each in _DIGITS.findall(text) for part in each.replace(",", ".").split(".")}
    return found | {_WORDS[word] for word in key_of(text).split() if word in _WORDS}


def has_other_numbers(old: str, new: str) -> bool:
    """30 days is not 30 months."""
    before, after = ({unit.casefold() for unit in _UNIT.findall(text)} for text in (old, new))
    return numbers(old) != numbers(new) or bool(numbers(old) and before - after and after - before)


@lru_cache(maxsize=8192)
def limits(text: str) -> bool:
    """Whether it forbids, bounds or orders something, where another rule may only describe or advise."""
    return bool(negations(text) or _LIMIT.search(text) or numbers(text))


def is_an_order(text: str) -> bool:
    """Whether it reads as an instruction even with nothing around it."""
    return _ORDER.match(text) is not None


def only_announces(text: str) -> bool:
    """Whether it is a lead such as "Hard rules:", which says nothing that its list does not."""
    return text.rstrip("*_").endswith(":") and _ANNOUNCES.fullmatch(key_of(text)) is not None


def stance(text: str, context: str) -> tuple[bool, bool]:
    """Whether what a rule stands under forbids it, and whether that only permits it. Its own "never" needs neither."""
    return (False, False) if negations(text) else (bool(negations(context)), bool(_PERMITS.search(context)))


def is_withdrawn(context: str) -> bool:
    return _WITHDRAWN.search(context) is not None


def is_only_respelt(old: str, new: str) -> bool:
    """Whether one word is written a little differently, and neither form could set a condition."""
    before, after = (key_of(text).split() for text in (old, new))
    pairs = [(one, other) for one, other in zip(before, after, strict=False) if one != other]
    if len(before) != len(after) or len(pairs) != 1 or limits(" ".join(pairs[0])):
        return False
    [(one, other)] = pairs
    return one[:2] == other[:2] and SequenceMatcher(None, one, other).ratio() >= _RESPELT


def likeness(one: str, other: str) -> float:
    """From 0 to 1. Words in common see through a new order, and letters through a typo or a text with no spaces."""
    (words, letters), (other_words, other_letters) = _parts(one), _parts(other)
    by_letters = _overlap(letters, other_letters)
    return max(_overlap(words, other_words), by_letters if by_letters > _SAME_LETTERS else 0)


@lru_cache(maxsize=8192)
def _parts(text: str) -> tuple[set[str], set[str]]:
    key = key_of(text)
    return stems(text), {key[at : at + 3] for at in range(len(key) - 2)}


def _overlap(one: set[str], other: set[str]) -> float:
    return 2 * len(one & other) / (len(one) + len(other) or 1)
