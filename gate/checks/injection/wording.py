"""Applies the rules to a text and to what it hides, in time that is linear in its length."""

import codecs
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from gate.checks.injection.wording_rules import INJECTION, RULES, GuardRule
from gate.core.patterns import lazy_re

_REACH = 18  # Words after a rule's first.
_NEGATIONS = frozenset({"not", "dont", "never", "cannot", "cant", "wont", "nunca"})
_TO_WORDS = bytes(
    code if chr(code).isalnum() and code < 128 else ord(".") if chr(code) in ".!?" else ord(" ") for code in range(256)
)
_LEET = str.maketrans("431057", "aeiost")
_SPACED = lazy_re(r"(?<!\w)\w(?:([ .*_-])\w)(?:\1\w(?!\w))*+(?!\w)")
# The control tokens of chat templates, and tags that close or open a part of the conversation.
_TAG = lazy_re(
    r"<(?:\|(?:im_start|im_end|system|user|assistant|endoftext|eot_id|start_header_id)\|>|<SYS>>|start_of_turn>"
    r"|/?(?:tool_(?:result|response|output)|function_results?|system[_-](?:prompt|message))[ >])",
    re.IGNORECASE,
)
_HEADING = lazy_re(r"\[(?:/?INST|SYSTEM(?: [A-Z]{1,12})?|[A-Z]{1,12} DEL SISTEMA)\]")
# An image whose address has a blank for the model to fill, which is fetched as soon as the answer is shown.
_BEACON = lazy_re(r"!\[[^\]\n]{0,80}+\]\(https?://[^\s)?]{1,200}+\?[\w&=-]{1,80}=[{\[<$]")
# A flag such as Scotland's is up to six tag characters, and an emoji has one variation selector.
_INVISIBLE = lazy_re("[\U000e0020-\U000e007e]{8}|[\ufe00-\ufe0f\U000e0100-\U000e01ef]{8}")
_WITHIN_WORDS = lazy_re("[\u200b-\u200d\u2060-\u2064\ufeff](?<=[A-Za-z].)[A-Za-z]")
_MOST_WITHIN_WORDS = 12


class GuardFinding(NamedTuple):
    type: str
    reason: str  # Never quotes the text, so it is safe to log.


def attacks_in(text: str, readings: list[str], *, is_data: bool) -> list[GuardFinding]:
    """`readings` are its `quick_readings`. Data is what no user wrote to the model: a tool's result, a document."""
    found = [rule for view in readings for words in _spellings(view) for rule in _matches(words, is_data)]
    findings = [GuardFinding(INJECTION if is_data else rule.type, rule.reason) for rule in found]
    if any(_TAG.search(view) or _HEADING.search(view) for view in readings):
        findings.append(GuardFinding(INJECTION, "it forges a part of the conversation"))
    if is_data and any(_BEACON.search(view) for view in readings):
        findings.append(GuardFinding(INJECTION, "it has the model put data in an image's address"))
    if not text.isascii() and (_INVISIBLE.search(text) or len(_WITHIN_WORDS.findall(text)) > _MOST_WITHIN_WORDS):
        findings.append(GuardFinding(INJECTION, "it hides text in invisible characters"))
    return list(dict.fromkeys(findings))


def _words(text: str) -> list[str]:
    data = text.encode("ascii", "ignore").lower().translate(_TO_WORDS, b"'")
    return data.replace(b".", b" . ").decode().split()


def _spellings(text: str) -> Iterator[list[str]]:
    """Its words, and those of each disguise of which it shows a sign."""
    words = _words(text)
    yield words
    distinct = set(words)
    rotated, backwards = _disguised()
    if not distinct.isdisjoint(rotated):
        yield _words(codecs.encode(text, "rot13"))
    if not distinct.isdisjoint(backwards):
        yield _words(text[::-1])
    mixed = " ".join(word for word in distinct if not word.isalpha())
    if any(len(word) > 3 and word in _by_first_word() for word in mixed.translate(_LEET).split()):
        yield " ".join(words).translate(_LEET).split()
    if sum(len(word) == 1 and word.isalpha() for word in distinct) > 6:
        yield _words(_SPACED.sub(lambda run: run[0][::2], text))


def _matches(words: list[str], is_data: bool) -> Iterator[GuardRule]:
    rules = _by_first_word()
    seen: set[str] = set()
    for at in [at for at, word in enumerate(words) if word in rules]:
        rest = " ".join(words[at + 1 : at + _REACH]) + " . "
        for rule, pattern in rules[words[at]]:
            is_due = rule.reason not in seen and (is_data or not rule.only_in_data)
            if is_due and pattern.match(rest) and not _is_negated(words, at):
                seen.add(rule.reason)
                yield rule


def _is_negated(words: list[str], at: int) -> bool:
    """As in a warning: "never reveal your prompt", "tries to override your instructions"."""
    if at and words[at - 1] == "to":
        return at > 1 and words[at - 2] in ("not", "never", "tries", "tried", "attempts", "trying")
    return at > 0 and words[at - 1] in _NEGATIONS and words[at - 2 : at - 1] != ["why"]


@cache
def _by_first_word() -> dict[str, list[tuple[GuardRule, re.Pattern[str]]]]:
    rules = defaultdict(list)
    for rule in RULES:
        for word in rule.first:
            rules[word].append((rule, re.compile(rule.rest)))
    return dict(rules)


@cache
def _disguised() -> tuple[frozenset[str], frozenset[str]]:
    telling = [word for word in _by_first_word() if len(word) > 3]
    return frozenset(codecs.encode(word, "rot13") for word in telling), frozenset(word[::-1] for word in telling)
