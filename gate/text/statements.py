"""Cuts a prompt into its statements: sentences, list items and table rows, each with its place in the text."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from gate.core.patterns import lazy_re

_MARKER = r"(?:[-*+•–]|\(?(?:\d{1,3}(?:\.\d{1,3}){0,3}|[A-Za-z])[.)])[ \t]+(?:\[[ xX]\][ \t]+)?"
_LINE = lazy_re(rf"(?m)^[ \t>]*(?:(?P<heading>#{{1,6}}[ \t]+)|(?P<item>{_MARKER}))?(?P<text>[^\r\n]*?)[ \t\r]*$")
_LAYOUT = lazy_re(r"(?:```|~~~)\S*|</?[\w-]+(?: [^<>]*)?>|[\W_]*")  # A fence, a tag, a ruled line or nothing.
_END = lazy_re(r"[.!?]+[\"'”’)\]*_`]*(?=\s)|[。！？]+")
_ABBREVIATED = lazy_re(r"(?i)(?<![\w.])(?:(?:[a-z]\.){2,}|(?:vs|mrs?|ms|dr|st|inc|approx|incl|cf|ca|max|min)\.)$")
_GOES_ON = lazy_re(r"(?i:\betc\.)\s+[a-z]|\bN[or]\.\s+\d|(?:\.\.\.|[\"”)])\s+[a-z]")
# Words, numbers, and the signs that carry meaning.
_TOKEN = lazy_re(r"(?<![\w-])-(?=\d)|\d+(?:[.,:]\d+)+|[^\W_]+(?:_[^\W_]+)*|[$€£¥%=≤≥≠]|[<>](?=[ =]{0,2}[$€£¥\d])")
_EMPTIED_LINE = lazy_re(rf"(?m)^[ \t>]*(?:#{{1,6}}[ \t]+|{_MARKER})?[\0 \t]*\0[ \t\r]*(?:\n|\Z)")
_WRAPPED = 50  # A shorter line was ended on purpose.


@dataclass(frozen=True)
class PromptStatement:
    text: str  # On one line.
    start: int
    end: int
    is_heading: bool
    key: str
    nth: int  # How many with the same key come before it.


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(unicodedata.normalize("NFKC", text).casefold())


def key_of(text: str) -> str:
    """The same however a text is wrapped, capitalised, punctuated or emphasised."""
    return " ".join(tokens(text))


def statements(text: str) -> list[PromptStatement]:
    spans = ((*span, is_heading) for *block, is_heading in _blocks(text) for span in _sentences(text, *block))
    found: list[PromptStatement] = []
    seen = Counter[str]()
    for start, end, is_heading in spans:
        if key := key_of(text[start:end]):
            found.append(PromptStatement(" ".join(text[start:end].split()), start, end, is_heading, key, seen[key]))
            seen[key] += 1
    return found


def rewritten(text: str, replacements: Mapping[tuple[str, int], str]) -> str:
    """With statements replaced, by their `key` and `nth`. One that is replaced by nothing takes its bullet with it."""
    for each in reversed(statements(text)) if replacements else ():
        if (new := replacements.get((each.key, each.nth))) is not None:
            text = text[: each.start] + (new or "\0") + text[each.end :]
    return re.sub(r"\0[ \t]*", "", _EMPTIED_LINE.sub("", text)) if "\0" in text else text


def _blocks(text: str) -> Iterator[tuple[int, int, bool]]:
    """Runs of lines that were only wrapped."""
    run: list[re.Match[str]] = []
    for line in _LINE.finditer(text):
        is_layout = _LAYOUT.fullmatch(line["text"]) is not None
        if run and (is_layout or not _continues(run[-1], line)):
            yield run[0].start("text"), run[-1].end("text"), bool(run[0]["heading"])
            run = []
        if not is_layout:
            run.append(line)
    if run:
        yield run[0].start("text"), run[-1].end("text"), bool(run[0]["heading"])


def _continues(above: re.Match[str], line: re.Match[str]) -> bool:
    if line["heading"] or line["item"] or above["heading"] or "|" in (above["text"][0], line["text"][0]):
        return False
    was_ended = len(above["text"]) < _WRAPPED and not above["text"].endswith(",")
    return not (line["text"].lstrip("*_\"'“")[:1].isupper() and (was_ended or above["text"].endswith(":")))


def _sentences(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    for stop in _END.finditer(text, start, end):
        is_abbreviation = _ABBREVIATED.search(text, max(start, stop.end() - 12), stop.end())
        goes_on = _GOES_ON.search(text[max(start, stop.end() - 4) : stop.end() + 4])
        is_quoted = text.count('"', start, stop.end()) % 2 and '"' in text[stop.end() : end]
        if not (is_abbreviation or goes_on or is_quoted):
            yield start, stop.end()
            start = end - len(text[stop.end() : end].lstrip())
    if start < end:
        yield start, end
