"""Rule: a prompt's examples hold no real-looking amount or customer, which models copy into unrelated answers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from gate.changes.lint.written import LintFault, WrittenProject, entries
from gate.core.errors import quoted
from gate.core.patterns import lazy_re
from gate.core.run import Lint

# What looks real.
_SPANISH = lazy_re(r"\b(?:el|la|los|las|de|que|por|para|una?|en)\b", re.I)
_ENGLISH = lazy_re(r"\b(?:the|of|to|and|for|you|is|in)\b", re.I)
_LIMIT = lazy_re(
    r"\b(?:up to|at (?:most|least)|(?:more|less|greater) than|over|above|under|below|exceed\w*|(?:limit\w*|cap|capped"
    r"|max|maximum|minimum|threshold)(?: is| of| to| at|:)?|hasta|(?:m[aá]s|menos|encima|debajo) de|superior(?:es)? a"
    r"|super[ae]n?|(?:l[ií]mite|m[aá]ximo|m[ií]nimo)(?: es)?(?: de|:)?)\s+[\"'“«]?$",
    re.I,
)
_MONEY_FIELD = lazy_re(r"(?:revenue|amount|price|balance|cost|importe|precio|saldo|ingresos)\w*[\"']?: *$", re.I)
_NAME_FIELD = lazy_re(
    r"(?:customer|client|company|account|organi[sz]ation|vendor|supplier|contact|cliente|empresa|full)s?(?:.?name)?"
    r"|name|nombre(?:.\w+)?",
    re.I,
)
_CAPITALISED = lazy_re(r"(?<!\w)[A-ZÀ-ÖØ-Þ]")
_COMPANY = lazy_re(
    r"\b(?!(?:The|Inc|For|Our|Your|An?|El|La|Para|Example|Ejemplo)\b)(?:[A-ZÀ-ÖØ-Þ][\w&-]{1,30},? ){1,3}(?<!Example )"
    r"(?:(?:Inc|Corp|Corporation|LLC|Ltd|GmbH|PLC|Industries|Holdings|Enterprises)\b|S\.[AL]\.|Co\.)"
)
_WORD_END = lazy_re(r"\w\b\.?")
_LONGEST_NAME = 60

_Span = tuple[int, int]

# Where the examples are, by their cues in English and Spanish.
_EXAMPLE = r"(?:examples?|samples?|ejemplos?|few-shot)"
_CUE = lazy_re(
    r"\b(?:for (?:example|instance)\b|e\.\s?g\b\.?|eg[.:,]|such as\b|por ejemplo\b|p\.\s?ej\b\.?|ej[.:]|tales como\b"
    rf"|{_EXAMPLE}\b[^\n.:]{{0,40}}:|(?:like this|like so|as in|así):|(?:like|as in|como)(?= [$€£`]))",
    re.I,
)
_AFTERWARDS = lazy_re(r"\s*[.)]")
_SENTENCE_END = lazy_re(r"[.!?](?=\s|\Z)|\n[ \t]*(?:\n|[-*#] |\d+\. )")
_BLOCK = lazy_re(r"[*_ \t]*\n\s*(?:[^\n]+\n?)+")
_QUOTED = lazy_re(r"\"[^\"\n]{1,400}\"|“[^“”]{1,400}”|«[^«»]{1,400}»|(?<!\w)'[^'\n]{1,400}'(?!\w)|^[ \t]*>.*", re.M)
_FENCED = lazy_re(r"^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)", re.M | re.S)
_TAGGED = lazy_re(rf"<((?:\w{{1,20}}[_-])?{_EXAMPLE})\b.*?(?:</\1>|\Z)", re.I | re.S)
_HEADING = lazy_re(r"^(#{1,6})[ \t](.*)|^(?:\*\*)?([^\W\d][\w ]{0,40}):?(?:\*\*:?|\n[=-]{3,})[ \t]*$", re.M)
_TURN = r"^[-*> \t]*(?:{})\**:.*(?:\n.+)*"
_ASKS = lazy_re(_TURN.format("user|human|customer|q|question|input|usuari[oa]|cliente|p|pregunta|entrada"), re.I | re.M)
_ANSWERS = lazy_re(
    _TURN.format("assistant|agent|ai|bot|you|a|answer|output|asistente|agente|r|respuesta|salida"), re.I | re.M
)
_REACH = 400


@dataclass(frozen=True)
class Example:
    offset: int
    text: str
    identity: object
    noun: str
    placeholder: str


def example_faults(written: WrittenProject, data: WrittenProject) -> Iterator[LintFault]:
    """The customers are those in the fixtures of `data`."""
    customers: set[str] | None = None
    for agent in {agent.prompt: agent for agent in written.project.agents.values()}.values():
        if not any(_in_examples(agent.prompt)):
            continue
        customers = customers_in(data) if customers is None else customers
        passed_over: set[object] = set()
        index = written.prompt_index(agent)
        for each in example_values(agent.prompt, customers):
            if each.identity not in passed_over:
                passed_over.add(each.identity)  # Once is enough.
                text = (
                    f"This example holds the {each.noun} {quoted(each.text)}, which a model may copy into unrelated "
                    f"answers. Write a placeholder, such as {quoted(each.placeholder)}."
                )
                lint = Lint(place=index.place(agent.prompt, each.offset), text=text, blocks=False)
                yield LintFault(lint, each.identity, agent.name)


def example_values(text: str, customers: set[str]) -> list[Example]:
    """Each real-looking amount and name that the text holds only in its examples."""
    marks, found = _in_examples(text), [*_amounts(text), *_names(text, customers)]
    # What it also states outright is a fact that it means the agent to repeat, such as a fee or its firm.
    stated = {each.identity for each in found if not marks[each.offset]}
    return [each for each in found if each.identity not in stated]


def _amounts(prompt: str) -> Iterator[Example]:
    from gate.figures.reader import read_figures

    lang = "es" if len(_SPANISH.findall(prompt)) > len(_ENGLISH.findall(prompt)) else "en"
    for figure in read_figures(prompt, lang):
        before = prompt[max(figure.start - 40, 0) : figure.start]
        is_amount = figure.currency or figure.scale > 1 or _MONEY_FIELD.search(before)
        if is_amount and figure.amount and not _LIMIT.search(before):
            placeholder, count = re.subn(r"\d(?:[\d.,\s]*\d)?", "<amount>", figure.text, count=1)
            yield Example(figure.start, figure.text, figure.amount, "amount", placeholder if count else "<amount>")


def _names(prompt: str, customers: set[str]) -> Iterator[Example]:
    spans = {match.start(): match[0] for match in _COMPANY.finditer(prompt)}
    lowercase = {word for word in re.findall(r"\w+", prompt) if word.islower()}
    for start in (match.start() for match in _CAPITALISED.finditer(prompt)):
        ends = (word.end() for word in _WORD_END.finditer(prompt, start, start + _LONGEST_NAME))
        known = [name for end in ends if (name := prompt[start:end].rstrip(".")) in customers]
        # `Support` is no customer to a prompt that also speaks of support.
        if known and known[-1].lower() not in lowercase:
            spans.setdefault(start, known[-1])
    end = 0
    for start, name in sorted(spans.items()):
        if start >= end:
            end = start + len(name)
            yield Example(start, name, name.split()[0], "name", "<customer>")


def customers_in(written: WrittenProject) -> set[str]:
    pairs = entries([[fixture.args, fixture.result] for _, fixture in written.fixtures])
    values = (item for key, value in pairs if _NAME_FIELD.fullmatch(key) for item in _items(value))
    return {value.strip().rstrip(".") for value in values if isinstance(value, str) and len(value) > 2}


def _items(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _in_examples(prompt: str) -> bytearray:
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
