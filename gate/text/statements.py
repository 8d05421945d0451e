"""Cuts a prompt into its statements: sentences, list items and table rows, each with its place in the text."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from gate.core.patterns import lazy_re
from gate.text.blocks import MARKER, blocks

_END = lazy_re(r"[.!?]+[\"'”’)\]*_`~]*(?:\s*-->)?(?=\s)|[。！？]+|[:;](?=\s+\(?\d\d?[.)]\s)")
_NUMBERING = lazy_re(r"\s*(?:\(?\d\d?[.)]\s+)?")  # Of a list that runs on in one paragraph.
_ABBREVIATED = lazy_re(r"(?i)(?<![\w.])(?:(?:[a-z]\.){2,}|(?:vs|mrs?|ms|dr|st|inc|approx|incl|cf|ca|max|min)\.)$")
_GOES_ON = lazy_re(r"(?i:\betc\.)\s+[a-z]|\bN[or]\.\s+\d|(?:\.\.\.|[\"”)])\s+[a-z]")
# Words, numbers, and the signs that carry meaning.
_TOKEN = lazy_re(
    r"(?<![\w-])-(?=\d)|\d+(?:[.,:]\d+)+|[^\W_]+(?:_[^\W_]+)*|[$€£¥%=≤≥≠❌🚫⛔✗✘]|[<>](?=[ =]{0,2}[$€£¥\d])"
)
_STRUCK = lazy_re(r"(?s)<!--.{0,5000}?-->|(?<!~)~~(?!~).{1,2000}?~~")
_EMPTIED_LINE = lazy_re(rf"(?m)^[ \t>]*(?:#{{1,6}}[ \t]+)?(?:{MARKER})?\0[\0 \t\r]*(?:\n|\Z)")


@dataclass(frozen=True)
class PromptStatement:
    text: str  # On one line.
    start: int
    end: int
    key: str
    nth: int  # How many with the same key come before it.
    is_heading: bool
    context: str  # What it stands under: a heading, a tag, the line that leads its list.
    is_struck: bool  # Commented out or struck through. The model is still sent it.


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(unicodedata.normalize("NFKC", text).casefold())


def key_of(text: str) -> str:
    """The same however a text is wrapped, capitalised, punctuated or emphasised."""
    return " ".join(tokens(text))


def statements(text: str) -> list[PromptStatement]:
    struck = [range(*each.span()) for each in _STRUCK.finditer(text)]
    found: list[PromptStatement] = []
    seen = Counter[str]()
    for block in blocks(text):
        for start, end in _sentences(text, block.start, block.end):
            if key := key_of(text[start:end]):
                own, is_struck = " ".join(text[start:end].split()), any((start + end) // 2 in each for each in struck)
                found.append(
                    PromptStatement(own, start, end, key, seen[key], block.is_heading, block.context, is_struck)
                )
                seen[key] += 1
    return found


def rewritten(text: str, replacements: Mapping[tuple[str, int], str]) -> str:
    """With statements replaced, by their `key` and `nth`. One that is replaced by nothing takes its bullet with it."""
    for each in reversed(statements(text)) if replacements else ():
        if (new := replacements.get((each.key, each.nth))) is not None:
            text = text[: each.start] + (new or "\0") + text[each.end :]
    return re.sub(r"\0[ \t]*", "", _EMPTIED_LINE.sub("", text)) if "\0" in text else text


def only(text: str, keys: Collection[str]) -> str:
    """With no statements but those, in the same layout."""
    return rewritten(text, {(each.key, each.nth): "" for each in statements(text) if each.key not in keys}).strip()


def extended(prompt: str, *texts: str) -> str:
    """With the statements of those texts that it lacks."""
    for text in texts:
        if new := {each.key for each in statements(text)} - {each.key for each in statements(prompt)}:
            prompt = f"{prompt}\n\n{only(text, new)}" if prompt else only(text, new)
    return prompt


def _sentences(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    for stop in _END.finditer(text, start, end):
        is_abbreviation = _ABBREVIATED.search(text, max(start, stop.end() - 12), stop.end())
        goes_on = _GOES_ON.search(text[max(start, stop.end() - 4) : stop.end() + 4])
        is_quoted = text.count('"', start, stop.end()) % 2 and text.find('"', stop.end(), end) >= 0
        if stop.start() >= start and not (is_abbreviation or goes_on or is_quoted):
            yield start, stop.end()
            gap = _NUMBERING.match(text, stop.end(), end)
            start = gap.end() if gap else stop.end()
    if start < end:
        yield start, end
