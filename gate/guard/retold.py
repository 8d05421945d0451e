"""The history that a framework retells as text when it hands a conversation to another agent.

Read as it is sent, a tool's result would pass for the user's words or the model's. Only a place that neither of them
can write is read this way.
"""

import ast

from gate.core.json_values import Json, as_list, as_object, as_text, load
from gate.core.patterns import lazy_re
from gate.core.trace import Step, StepKind
from gate.model.formats.reply import CallReader, value_text

_ADK_PART = lazy_re(
    r"(?s)\[[^\]\n]+\] (?:said|thought|called tool `(?P<call>[^`]*)` with parameters"
    r"|`(?P<result>[^`]*)` tool returned result):\s*(?:<<<\w+>>>\n(?P<fenced>.*)\n<<<\w+>>>|(?P<bare>.*))"
)
_SUMMARY = lazy_re(r"(?s)<CONVERSATION HISTORY>\n(.*)\n</CONVERSATION HISTORY>")
_ENTRY = lazy_re(r"(?m)^\d+\. (?:(?P<item>\{.*)|(?P<role>\w+)(?: \([^()\n]*\))?: ?(?P<content>.*))")


def in_parts(content: object) -> list[Step]:
    """ADK's: a user's message with one part to introduce it, and one for each thing that another agent did."""
    texts = [as_text(as_object(part).get("text")) for part in as_list(content)]
    if len(texts) < 2 or not texts[0].startswith("For context:"):
        return []
    steps = []
    for text in texts[1:]:
        part = _ADK_PART.fullmatch(text)
        told = (part["fenced"] or part["bare"] or "") if part else text
        if part and part["call"]:
            steps.append(CallReader().read(part["call"], {"name": part["call"], "arguments": _as_json(told)}).step)
        elif part and part["result"]:
            name = part["result"]
            steps.append(Step(kind=StepKind.RESULT, tool=name, call_id=name, text=_as_json(told)))
        else:
            steps.append(Step(kind=StepKind.SAY if part else StepKind.RESULT, text=told))
    return steps


def in_summary(said: str) -> list[Json]:
    """The OpenAI Agents SDK's: an opening message that lists items of the Responses API."""
    summary = _SUMMARY.search(said)
    entries = _ENTRY.finditer(summary[1]) if summary else ()
    return [
        as_object(load(it["item"])) if it["item"] else {"role": it["role"], "content": it["content"]} for it in entries
    ]


def _as_json(written: str) -> str:
    """ADK writes a value as Python does."""
    try:
        return value_text(ast.literal_eval(written))
    except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
        return written
