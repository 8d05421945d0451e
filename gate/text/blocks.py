"""The layout of a prompt: its headings, paragraphs and list items, and what each stands under."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from gate.core.patterns import lazy_re

_NUMBER = r"\d{1,3}(?:\.\d{1,3}){0,3}"
MARKER = (
    rf"(?:[-*+•–]|\(?(?:{_NUMBER}|[A-Za-z])[.)]|\d\d?(?:\.\d\d?){{1,3}}(?=[ \t]+[A-Z])"
    rf"|\**(?i:rule|step|section|part|example|item|policy) #?{_NUMBER}\**[ \t]?[:.)–—-]\**)[ \t]+(?:\[[ xX]\][ \t]+)?"
)
_LINE = lazy_re(rf"(?m)^(?P<indent>[ \t>]*)(?P<heading>#{{1,6}}[ \t]+)?(?P<item>{MARKER})?(?P<text>(?:[^\r\n]*\S)?)")
_TAG = lazy_re(r"<(?P<closes>/?)(?P<name>[\w-]+)(?P<attributes> [^<>]*?)?(?P<is_empty>/?)>")
_LAYOUT = lazy_re(r"(?:```|~~~)\S*|[\W_]*")  # A fence, a ruled line or nothing.
_STOP = lazy_re(r"[.!?][\"'”’)*_]*\s+\S")
_UNFINISHED = lazy_re(r"(?i)(?:,|\b(?:a|an|the|of|to|and|or|with|for|in|on|at|by|from|than|is|are|be|if|that|not))$")
_WRAPPED = 50  # In prose, a shorter line was ended on purpose.

_Line = re.Match[str]


@dataclass(frozen=True)
class TextBlock:
    start: int
    end: int
    is_heading: bool
    context: str


def blocks(text: str) -> Iterator[TextBlock]:
    heading, tags = "", list[str]()
    leads: list[tuple[int, str]] = []  # Each line that ends in a colon and has a list under it, with its depth.
    for first, last in _runs(text):
        own, tag = text[first.start("text") : last.end("text")], _TAG.fullmatch(first["text"])
        depth = len(first["indent"]) if first["item"] else -1
        leads = [lead for lead in leads if lead[0] < depth]
        context = " ".join(filter(None, (heading, *tags, *(words for _, words in leads))))
        if not tag or tag["attributes"]:
            is_heading = bool(first["heading"] or (tag and not tag["is_empty"]))
            yield TextBlock(first.start("text"), last.end("text"), is_heading, "" if first["heading"] else context)
        if first["heading"]:
            heading = own
        elif tag and not tag["is_empty"]:
            heading, tags = "", tags[:-1] if tag["closes"] else [*tags, f"<{tag['name'].replace('_', ' ')}>"]
        elif own.rstrip("*_").endswith(":"):
            leads.append((depth, " ".join(re.split(r"(?<=[.!?])\s+", own)[-1].split())))


def _runs(text: str) -> Iterator[tuple[_Line, _Line]]:
    """The first and last of each run of lines that were only wrapped."""
    for paragraph in _paragraphs(text):
        is_prose = any(_STOP.search(line["text"]) for line in paragraph)
        is_bare = not any(line["text"][0].isupper() or line["text"][-1] in ".!?" for line in paragraph) and not is_prose
        first = paragraph[0]
        for above, line in pairwise(paragraph):
            starts_anew = is_bare or line["text"].lstrip("*_\"'“❌✅ ")[:1].isupper()
            is_full = is_prose and len(above["text"]) >= _WRAPPED and not above["text"].endswith(":")
            if starts_anew and not is_full and not _UNFINISHED.search(above["text"][-8:]):
                yield first, above
                first = line
        yield first, paragraph[-1]


def _paragraphs(text: str) -> Iterator[list[_Line]]:
    run: list[_Line] = []
    for line in _LINE.finditer(text):
        is_layout = _LAYOUT.fullmatch(line["text"]) is not None
        if run and (is_layout or line["item"] or _stands_alone(line) or _stands_alone(run[-1])):
            yield run
            run = []
        if not is_layout:
            run.append(line)
    if run:
        yield run


def _stands_alone(line: _Line) -> bool:
    return bool(line["heading"] or line["text"].startswith("|") or _TAG.fullmatch(line["text"]))
