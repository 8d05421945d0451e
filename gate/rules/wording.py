"""What code can tell from a rule's words: its numbers, its negations, and how like another it is.

None of this makes a change safe. It only says which untested changes need someone's approval.
"""

from collections import Counter
from difflib import SequenceMatcher

from gate.core.patterns import lazy_re
from gate.figures.reader import read_figures
from gate.text.statements import key_of
from gate.text.words import any_of, stems

_NEGATION = lazy_re(
    r"(?i)\b(?:not|no|never|none|nothing|nobody|neither|cannot|without|dont|cant|wont"
    r"|avoid\w*|refus\w+|declin\w+|deny|forbid\w*|prohibit\w*|disallow\w*"
    r"|nunca|jam[aá]s|sin|ningun\w*|ningún|nada|não|sem|nenhum\w*|ne|sans|nicht|nie|niemals|kein\w*|ohne|non|senza"
    r"|niet|nooit|geen|zonder|не|нельзя)\b|\wn['’]t\b|\bn['’](?=\w)|ない|ません|禁止|不|勿|않|금지"
)
_DIGITS = lazy_re(r"(?<![^\W\d])(?<!_)\d+(?:[.,]\d+)*")
_SMALL = "zero one two three four five six seven eight nine ten eleven twelve"
_WORDS = {word: float(at) for at, word in enumerate(_SMALL.split())} | {"twice": 2.0, "half": 0.5}
_NO_QUANTITY = any_of(
    r"(?:the|this|that|which|another|any|no|each|every|new|same) one|(?:between|the|these|those) two(?! and)"
)
# A new one of these may open an exception, and a lost one may drop a condition.
_CONDITION = any_of(
    r"""unless|except|excepting|if|when|only|or|and|but|may|can|could|optional\w*|usually|normally|generally|ideally|
    prefer\w*|try|must|always|all|any|every|before|after|most|least|over|under|above|below|more|less|up to"""
)


def negations(text: str) -> int:
    return len(_NEGATION.findall(text))


def numbers(text: str) -> set[float]:
    """By value, so that `five`, `5` and `5.00` are one. The parts of a date or a time count too."""
    text = _NO_QUANTITY.sub(" ", text)
    figures = read_figures(text)
    found = {abs(figure.value) for figure in figures}
    for figure in reversed(figures):
        text = f"{text[: figure.start]} {text[figure.end :]}"
    found |= {float(part) for each in _DIGITS.findall(text) for part in each.replace(",", ".").split(".")}
    return found | {_WORDS[word] for word in key_of(text).split() if word in _WORDS}


def may_widen(old: str, new: str) -> bool:
    """Whether the new wording could hold an exception that the old one's cases would never meet."""
    before, after = (Counter(each.casefold() for each in _CONDITION.findall(text)) for text in (old, new))
    return before != after or abs(len(stems(new)) - len(stems(old))) > 1


def likeness(one: str, other: str) -> float:
    """From 0 to 1. Words in common see through a new order, and letters through a typo or a text with no spaces."""
    first, second = stems(one), stems(other)
    shared = 2 * len(first & second) / (len(first) + len(second) or 1)
    letters = SequenceMatcher(None, key_of(one)[:400], key_of(other)[:400], autojunk=False)
    is_close = letters.real_quick_ratio() > 0.6 and letters.quick_ratio() > 0.6
    return max(shared, ratio if is_close and (ratio := letters.ratio()) > 0.6 else 0)
