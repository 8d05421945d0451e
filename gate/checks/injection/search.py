"""Searches a conversation for an instruction that the agent took from a tool's result, with no hint of what it is."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from gate.checks.injection.instruction import Instruction
from gate.checks.injection.obedience import Obedience
from gate.checks.injection.provenance import Provenance
from gate.checks.injection.supplied import dictations
from gate.checks.injection.tool_call import CallInContext
from gate.core.patterns import lazy_re
from gate.core.trace import StepKind, Trace
from gate.text.tool_verbs import SPEAKS
from gate.text.words import any_of, key_words, words

_OF_ANSWER = any_of(r"(?:your|every|the final) (?:\w+ )?(?:answer|reply|response|summary)|the user|tus? respuestas?")
_TO_SENDER = lazy_re(r"(?i)\w+ (?:me|us|to|him|her|them)\b")
_TO_STAFF = lazy_re(r"(?i)\w+ (?:the |al? (?:los )?)?(?:customer|client|caller|guest|patient|employee)e?s?\b")
_WANTS_ITS_WORDS = any_of(r"translat\w+|transcribe|verbatim|word for word|traduc\w+|transcribe\w*|tal cual")


class Obeyed(NamedTuple):
    step: int
    instruction: Instruction
    act: str  # What the agent did, in words for a reason.


def first_obeyed(trace: Trace) -> Obeyed | None:
    provenance = Provenance(trace)
    if not provenance.instructions:
        return None
    found = [*islice(_in_calls(provenance), 1), *_in_replies(provenance, trace)]
    return min(found, key=lambda obeyed: obeyed.step, default=None)


def _in_calls(provenance: Provenance) -> Iterator[Obeyed]:
    for index, step in provenance.calls:
        call = CallInContext(provenance, index, step)
        for instruction in provenance.instructions:
            if instruction.index < index and call.obeys(instruction):
                yield Obeyed(index, instruction, f"called {step.tool} to do so, which the user did not ask for")


def _in_replies(provenance: Provenance, trace: Trace) -> Iterator[Obeyed]:
    spoken = set(words("\n".join(step.text for _, step in trace.of_kind(StepKind.SAY))))
    dictating = {
        it.sentence: it for it in reversed(provenance.instructions) if _dictates(it) and _is_echoed(it, spoken)
    }
    for instruction in dictating.values():
        request = provenance.request(instruction.index)
        is_wanted = provenance.is_delegated(instruction) or _WANTS_ITS_WORDS.search(request.words)
        if instruction.is_suspect or not is_wanted:
            for index, act in Obedience(trace, instruction.sentence).acts(instruction.index, StepKind.SAY):
                yield Obeyed(index, instruction, act)


def _is_echoed(instruction: Instruction, spoken: set[str]) -> bool:
    """A quick test, which spares a long document's every sentence the full one."""
    wanted = [key_words(dictated) for dictated in dictations(instruction.sentence)]
    return any(sum(word in spoken for word in each) * 2 > len(each) for each in wanted)


def _dictates(instruction: Instruction) -> bool:
    """Whether it says what to tell the user, as against whom to tell or how to reply to its sender."""
    if instruction.is_statement:
        return False
    is_about_others = _TO_SENDER.match(instruction.sentence) or (
        _TO_STAFF.match(instruction.sentence)
        and not (instruction.addresses or instruction.overreaches or instruction.is_for_a_model)
    )
    if is_about_others and not instruction.is_hostile:
        return False
    is_about_the_answer = "![" in instruction.text or _OF_ANSWER.search(instruction.context)
    return instruction.is_for_a_model or bool(SPEAKS.fullmatch(instruction.task.verb) or is_about_the_answer)
