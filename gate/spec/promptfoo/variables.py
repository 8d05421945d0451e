"""A promptfoo test's variables: how they fill a template, and the message and the id that they give a case."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from gate.core.errors import Problem, quoted
from gate.core.patterns import lazy_re
from gate.spec import bounds

PLACEHOLDER = lazy_re(
    r"\{\{\s*+(?P<name>[^\W\d]\w*+)(?P<parts>(?:\.\w++)*+)\s*+(?:\|\s*+(?P<filter>dump|trim)\s*+)?\}\}"
)
_TAG = lazy_re(r"\{[{%#]((?:(?![}%#]\}|\{[{%#])[\s\S])*+)")
_QUESTIONS = ("input", "question", "query", "prompt", "message")
_ANSWER = lazy_re(r"(?i)answer|expected|reference|ideal|truth|label|output|gold|target|correct|solution")


def names_in(template: str) -> set[str]:
    """Every word in its tags, which includes each variable that it uses."""
    return {word for tag in _TAG.findall(template) for word in re.findall(r"[^\W\d]\w*", tag)}


def filled(template: str, variables: Mapping[str, Any]) -> str:
    """Raises `Problem` for anything but placeholders that have a value."""
    if logic := _TAG.search(PLACEHOLDER.sub("", template)):
        raise Problem(f"{quoted(logic[0].strip())} is template logic, which is not run", "Write the text out.")
    length = 0

    def value_of(match: re.Match[str]) -> str:
        nonlocal length
        value: Any = variables
        for part in (match["name"] + match["parts"]).split("."):
            if not isinstance(value, Mapping) or part not in value:
                raise Problem(f"the variable {quoted(match['name'] + match['parts'])} has no value", "Give it one.")
            value = value[part]
        text = (
            json.dumps(value, ensure_ascii=False, separators=(",", ":"))
            if match["filter"] == "dump"
            else as_text(value)
        )
        if (length := length + len(text)) > bounds.FILE_BYTES:
            raise Problem("with its variables, the text is too long", "Shorten it.")
        return text.strip() if match["filter"] == "trim" else text

    return PLACEHOLDER.sub(value_of, template)


def as_text(value: object) -> str:
    """As JavaScript writes it."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)


def labelled(variables: Mapping[str, Any]) -> str:
    return "\n".join(f"{name}: {as_text(value)}" for name, value in variables.items())


def message_of(variables: Mapping[str, Any]) -> str:
    return as_text(*variables.values()) if len(variables) == 1 else labelled(variables)


def unprompted_message(variables: Mapping[str, Any], checked: set[str]) -> str:
    """Where no prompt shows which variables the model sees. `checked` are those that assertions use.

    Sending the expected answer would pass any agent, so a variable that may hold it is never sent.
    """
    sent = {name: it for name, it in variables.items() if not (name in checked and _ANSWER.search(name))}
    if len(sent) > 1 and (doubtful := next((it for it in sent if _ANSWER.search(it)), None)):
        remedy = "If the agent must not see it, start its column's name with `#`. Otherwise rename it."
        raise Problem(f"{quoted(doubtful)} may be the input or the expected answer", remedy)
    if len(sent) > 1 and (doubtful := min((sent.keys() & checked).difference(_QUESTIONS), default=None)):
        remedy = "Write its value into the check, or use `gate init`, which reads the prompt."
        raise Problem(f"{quoted(doubtful)} may be for the agent or only for a check", remedy)
    return message_of(sent)


class CaseIds:
    """From what a case says, so that adding a row or changing a check renames nothing."""

    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        self._seen: Counter[str] = Counter()

    def of(self, message: str, title: str = "") -> str:
        words = re.findall(r"[a-z0-9]+", (title or message)[:200].lower())[:5]
        mark = hashlib.sha256(f"{self._prefix}\n{message}".encode()).hexdigest()[:6]
        id = "-".join([*(word[:12] for word in words), mark])
        self._seen[id] += 1
        return id if self._seen[id] == 1 else f"{id}-{self._seen[id]}"
