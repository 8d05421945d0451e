"""Finds where a text names a tool or an argument, in English or Spanish, and does not just use the same word."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from enum import StrEnum


class Named(StrEnum):
    TOOL = "tool"
    ARGUMENT = "argument"


@dataclass(frozen=True)
class Mention:
    offset: int
    sentence: str
    is_called_one: bool  # "the to argument"
    call_of: str | None  # `send`, for the keyword in `send(to="a")`.


_ENGLISH = {Named.TOOL: "tool|function", Named.ARGUMENT: "argument|arg|parameter|param"}
_SPANISH = {Named.TOOL: "herramienta|funci[oó]n", Named.ARGUMENT: "argumento|par[aá]metro"}
# What follows the noun in ordinary prose: "pass the argument to", "the parameter name", "el argumento de".
_RUNS_ON = re.compile(
    r"to|from|for|in|on|of|as|at|by|with|is|and|or|that|when|if|(?:name|value|type|list|order|description|call|result"
    r"|output|input|response|error|id)s?|de|del|a|al|para|en|con|por|que|es|y|o"
)
_IDENTIFIER = re.compile(r"_|[a-z][A-Z]|\w\w-(?!(?:up|in|out|on|off|to|by)$)\w")
# Not part of a longer name, a path, an address or a variable.
_WORD_START, _WORD_END = re.compile(r"(?<![\w/@$-])"), re.compile(r"(?![\w@]|[-./]\w)")
_SENTENCE_END = re.compile(r"[.!?]\s|\n\s*\n|\n\s*(?:[-*#]|\d+\.)")
_OPEN_CALL = re.compile(r"""([\w-]+)\(\s*(?:\w+=(?:"[^"]*"|'[^']*'|[^\s,()"']+),\s*)*$""")
_OPENS, _CLOSES = "[`\"'“‘«*]", "[`\"'”’»*]"
_REACH = 200


def mentions(text: str, name: str, kind: Named, tools: Collection[str]) -> Iterator[Mention]:
    """`tools` are the names beside which a JSON key is an argument, and not part of an answer's format."""
    for match in re.finditer(re.escape(name), text):
        if not _WORD_START.match(text, match.start()) or not _WORD_END.match(text, match.end()):
            continue
        before = _SENTENCE_END.split(text[max(match.start() - _REACH, 0) : match.start()])[-1]
        after = _SENTENCE_END.split(text[match.end() : match.end() + _REACH])[0]
        if _is_placeholder(before, after):
            continue
        sentence = f"{before}{name}{after}"
        is_call = not set(re.findall(r"[\w-]+", sentence)).isdisjoint(tools)
        is_code = _is_in_call(before, after, kind, is_call=is_call) or (before.endswith("`") and after.startswith("`"))
        is_called_one = _is_called_one(before, name, after, kind)
        if is_called_one or is_code or _IDENTIFIER.search(name):
            call = _OPEN_CALL.search(before) if kind is Named.ARGUMENT and after.startswith("=") else None
            yield Mention(match.start(), sentence, is_called_one, call[1] if call else None)


def _is_placeholder(before: str, after: str) -> bool:
    """Or a tag: {customer_id}, <customer_id>."""
    return bool(re.search(r"[{<]\s*$", before) and re.match(r"\s*[}>]", after))


def _is_called_one(before: str, name: str, after: str, kind: Named) -> bool:
    english, noun = _ENGLISH[kind], f"(?:{_ENGLISH[kind]}|{_SPANISH[kind]})"
    if re.match(rf"{_CLOSES}*\s+(?:{english})\b", after, re.I):
        return bool(re.search(rf"(?:\b(?:the|its|your)\s+|{_OPENS})$", before, re.I))
    if re.search(rf"\b{noun}(?:\s+(?:named|called|llamad[oa])\s+{_OPENS}*|:?\s+{_OPENS}+)$", before, re.I):
        return not re.search(f"{_OPENS}$", before) or bool(re.match(_CLOSES, after))
    return bool(re.search(rf"\b(?:the|el|la|al|del)\s+{noun}\s+$", before, re.I)) and not _RUNS_ON.fullmatch(name)


def _is_in_call(before: str, after: str, kind: Named, *, is_call: bool) -> bool:
    if kind is Named.TOOL:
        return bool(re.match(r"\((?!e?s\))", after))  # Not "search(es)".
    if re.match(r"=(?!=)", after):
        return not before.endswith(("?", "&"))  # Not in an address.
    is_key = re.search(r"[{,(`]\s*[\"']?$", before) and re.match(r"[\"']?\s*[:=]", after)
    is_listed = re.search(r"\w\((?:\w+,\s*)*$", before) and re.match(r"[,)]", after)
    return is_call and bool(is_listed or (is_key and re.search(r"[{`]|\w\(", before)))
