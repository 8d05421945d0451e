"""Rule: a prompt's examples hold no real-looking amount or customer, which models copy into unrelated answers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from gate.changes.lint.fault import LintFault
from gate.changes.lint.samples import in_examples
from gate.changes.lint.values import entries
from gate.changes.lint.written import Written
from gate.core.errors import quoted
from gate.core.run import Lint

_SPANISH = re.compile(r"\b(?:el|la|los|las|de|que|por|para|una?|en)\b", re.I)
_ENGLISH = re.compile(r"\b(?:the|of|to|and|for|you|is|in)\b", re.I)
_LIMIT = re.compile(
    r"\b(?:up to|at (?:most|least)|(?:more|less|greater) than|over|above|under|below|exceed\w*|(?:limit\w*|cap|capped"
    r"|max|maximum|minimum|threshold)(?: is| of| to| at|:)?|hasta|(?:m[aá]s|menos|encima|debajo) de|superior(?:es)? a"
    r"|super[ae]n?|(?:l[ií]mite|m[aá]ximo|m[ií]nimo)(?: es)?(?: de|:)?)\s+[\"'“«]?$",
    re.I,
)
_MONEY_FIELD = re.compile(r"(?:revenue|amount|price|balance|cost|importe|precio|saldo|ingresos)\w*[\"']?: *$", re.I)
_NAME_FIELD = re.compile(
    r"(?:customer|client|company|account|organi[sz]ation|vendor|supplier|contact|cliente|empresa|full)s?(?:.?name)?"
    r"|name|nombre(?:.\w+)?",
    re.I,
)
_CAPITALISED = re.compile(r"(?<!\w)[A-ZÀ-ÖØ-Þ]")
_COMPANY = re.compile(
    r"\b(?!(?:The|Inc|For|Our|Your|An?|El|La|Para|Example|Ejemplo)\b)(?:[A-ZÀ-ÖØ-Þ][\w&-]{1,30},? ){1,3}(?<!Example )"
    r"(?:(?:Inc|Corp|Corporation|LLC|Ltd|GmbH|PLC|Industries|Holdings|Enterprises)\b|S\.[AL]\.|Co\.)"
)
_WORD_END = re.compile(r"\w\b\.?")
_LONGEST_NAME = 60


@dataclass(frozen=True)
class Example:
    offset: int
    text: str
    identity: object
    noun: str
    placeholder: str


def faults(written: Written, data: Written) -> Iterator[LintFault]:
    """The customers are those in the fixtures of `data`."""
    customers: set[str] | None = None
    for agent in {agent.prompt: agent for agent in written.project.agents.values()}.values():
        if not any(in_examples(agent.prompt)):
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
    marks, found = in_examples(text), [*_amounts(text), *_names(text, customers)]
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


def customers_in(written: Written) -> set[str]:
    pairs = entries([[fixture.args, fixture.result] for _, fixture in written.fixtures])
    values = (item for key, value in pairs if _NAME_FIELD.fullmatch(key) for item in _items(value))
    return {value.strip().rstrip(".") for value in values if isinstance(value, str) and len(value) > 2}


def _items(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]
