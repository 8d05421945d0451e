"""Replaces the names of people and places in a live conversation, which someone on call must still be able to read."""

import re
from collections.abc import Iterator

from gate.core.json_values import walk
from gate.core.patterns import lazy_re
from gate.core.trace import Step, StepKind, Trace, Trial
from gate.privacy.masking import is_field_name
from gate.privacy.plain_words import STATES, SUBJECTS
from gate.privacy.pseudonyms import content_of
from gate.privacy.redact import rewritten
from gate.privacy.wording import is_everyday
from gate.text.words import WORD, name_words

LONGEST_VALUE = 4  # Words. A longer one is prose.
_TOKEN = lazy_re(r"\\[nrt]|(?P<word>[^\W_]+)(?P<cut>…?)")
# Stand-ins, and short codes such as `USD`, `Q3` and the parts of a time.
_NO_NAME = lazy_re(r"(?i:(?:person|domain|name)\d+|redacted)|[A-Z]{1,3}|[a-z]|(?=.*\d)\d*(?:[A-Za-z]\d*){0,2}")


def without_names(trial: Trial, public: str) -> Trial:
    """Each becomes `Name1`, `Name2` and so on, in any letter case. The words in `public` stay.

    A name is a word that is not an everyday one, and is capitalised somewhere or stands in a tool's short value.
    """
    trace = trial.trace
    known = {*WORD.findall(public.casefold()), *map(str.casefold, subjects_of(trace)), *_own_words(trace)}
    numbers: dict[str, int] = {}
    for word in _candidates(trial):
        if not _NO_NAME.fullmatch(word) and not is_everyday(word.casefold(), known):
            numbers.setdefault(word.casefold(), len(numbers) + 1)

    def replace(found: re.Match[str]) -> str:
        word = (found["word"] or "").casefold()
        if word in numbers:
            return f"{'name' if found[0].islower() else 'Name'}{numbers[word]}{found['cut']}"
        return "…" if found["cut"] and any(name.startswith(word) for name in numbers) else found[0]

    clean = rewritten(trial, lambda text: _TOKEN.sub(replace, text))
    findings = tuple(each.model_copy(update={"rule": _TOKEN.sub(replace, each.rule)}) for each in clean.findings)
    return clean.model_copy(update={"findings": findings})


def _own_words(trace: Trace) -> Iterator[str]:
    """The program's: those in the names of its tools, agents and fields."""
    for step in trace.steps:
        fields = {key for field, _ in leaves_of(step) for key in field if is_field_name(key)}
        for name in filter(None, (step.tool, step.agent, *fields)):
            yield from (*name_words(name), *WORD.findall(name.casefold()))


def _candidates(trial: Trial) -> Iterator[str]:
    for text in (*(step.text for step in trial.trace.steps), *(finding.rule for finding in trial.findings)):
        yield from (word for word, _ in _TOKEN.findall(text) if word[:1].isupper() and not word.isupper())
    for step in trial.trace.steps:
        for field, value in leaves_of(step):
            if len(value.split()) <= LONGEST_VALUE and not (field and field[-1].lower() in STATES):
                yield from WORD.findall(value)


def leaves_of(step: Step) -> Iterator[tuple[list[str], str]]:
    """Each value of a call or a result as text, with the keys that lead to it."""
    content = step.args if step.kind is StepKind.CALL else content_of(step) if step.kind is StepKind.RESULT else None
    for route, value in walk(content):
        if isinstance(value, str | int | float) and not isinstance(value, bool):
            yield [key for key in route if isinstance(key, str)], str(value)


def subjects_of(trace: Trace) -> Iterator[str]:
    """A firm, ticker or product that the user asked about. A made-up one would mean nothing to the model.

    Only a name that is one word throughout the conversation counts, as one of several may be a person's.
    """
    typed = "\n".join(step.text for _, step in trace.of_kind(StepKind.USER))
    said = "\n".join([*(step.text for step in trace.steps), *(it for step in trace.steps for _, it in leaves_of(step))])
    said = WORD.sub(lambda it: it[0].lower() if is_everyday(it[0].lower(), ()) else it[0], said)
    named = {
        value for step in trace.steps for field, value in leaves_of(step) if field and field[-1].lower() in SUBJECTS
    }
    for name in named:
        if re.fullmatch(r"[A-Z][A-Za-z]+", name) and re.search(rf"\b{name}\b", typed):
            personal = rf"\b[A-Z]\w*\.? {name}\b|\b{name} [A-Z][a-z]|(?i:\b(?:am|i['’]m|name is|soy|llamo)) {name}\b"
            if not re.search(personal, said):
                yield name
