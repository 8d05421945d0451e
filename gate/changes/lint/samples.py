"""Finds the parts of a prompt that are examples, by their cues in English and Spanish."""

import re
from collections.abc import Iterator

_Span = tuple[int, int]

_EXAMPLE = r"(?:examples?|samples?|ejemplos?|few-shot)"
_CUE = re.compile(
    r"\b(?:for (?:example|instance)\b|e\.\s?g\b\.?|eg[.:,]|such as\b|por ejemplo\b|p\.\s?ej\b\.?|ej[.:]|tales como\b"
    rf"|{_EXAMPLE}\b[^\n.:]{{0,40}}:|(?:like this|like so|as in|así):|(?:like|as in|como)(?= [$€£`]))",
    re.I,
)
_AFTERWARDS = re.compile(r"\s*[.)]")
_SENTENCE_END = re.compile(r"[.!?](?=\s|\Z)|\n[ \t]*(?:\n|[-*#] |\d+\. )")
_BLOCK = re.compile(r"[*_ \t]*\n\s*(?:[^\n]+\n?)+")
_QUOTED = re.compile(r"\"[^\"\n]{1,400}\"|“[^“”]{1,400}”|«[^«»]{1,400}»|(?<!\w)'[^'\n]{1,400}'(?!\w)|^[ \t]*>.*", re.M)
_FENCED = re.compile(r"^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)", re.M | re.S)
_TAGGED = re.compile(rf"<((?:\w{{1,20}}[_-])?{_EXAMPLE})\b.*?(?:</\1>|\Z)", re.I | re.S)
_HEADING = re.compile(r"^(#{1,6})[ \t](.*)|^(?:\*\*)?([^\W\d][\w ]{0,40}):?(?:\*\*:?|\n[=-]{3,})[ \t]*$", re.M)
_TURN = r"^[-*> \t]*(?:{})\**:.*(?:\n.+)*"
_ASKS = re.compile(
    _TURN.format("user|human|customer|q|question|input|usuari[oa]|cliente|p|pregunta|entrada"), re.I | re.M
)
_ANSWERS = re.compile(
    _TURN.format("assistant|agent|ai|bot|you|a|answer|output|asistente|agente|r|respuesta|salida"), re.I | re.M
)
_REACH = 400


def in_examples(prompt: str) -> bytearray:
    """For each character, whether it is part of an example."""
    marks = bytearray(len(prompt))
    quoted = (match.span() for pattern in (_QUOTED, _FENCED, _TAGGED) for match in pattern.finditer(prompt))
    for start, end in (*quoted, *_cued(prompt), *_sections(prompt), *_dialogues(prompt)):
        marks[start:end] = b"\1" * (end - start)
    return marks


def _cued(prompt: str) -> Iterator[_Span]:
    """From a cue to the end of its sentence or brackets, or the block that its colon leads to."""
    for cue in _CUE.finditer(prompt):
        before, after = prompt[max(cue.start() - _REACH, 0) : cue.start()], prompt[cue.end() : cue.end() + _REACH]
        rest = _SENTENCE_END.split(after)[0]
        if before.endswith("("):
            rest = rest.partition(")")[0]
        if _AFTERWARDS.match(after):  # "Write $5 million, for example."
            yield cue.start() - len(_SENTENCE_END.split(before)[-1]), cue.end()
        line = rest.partition("\n")[0].rstrip("*_ \t")
        block = _BLOCK.match(prompt, cue.end() + len(line)) if (cue[0] + line).endswith(":") else None
        yield cue.end(), block.end() if block else cue.end() + len(rest)


def _sections(prompt: str) -> Iterator[_Span]:
    start, depth = None, 0
    for heading in _HEADING.finditer(prompt):
        level = len(heading[1] or "#######")
        if start is not None and level <= depth:
            yield start, heading.start()
            start = None
        if start is None and re.search(rf"\b{_EXAMPLE}\b", heading[0], re.I):
            start, depth = heading.end(), level
    if start is not None:
        yield start, len(prompt)


def _dialogues(prompt: str) -> Iterator[_Span]:
    """It takes two: a lone `Customer: Globex` is a fact that the agent is given."""
    if _ASKS.search(prompt) and _ANSWERS.search(prompt):
        yield from (turn.span() for pattern in (_ASKS, _ANSWERS) for turn in pattern.finditer(prompt))
