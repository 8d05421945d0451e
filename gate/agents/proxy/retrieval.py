"""Text that a program's own code takes from the fixtures, and what becomes of it."""

import json
from collections.abc import Collection, Iterator
from itertools import takewhile
from operator import eq

from gate.checks.exposure import json_or_text, values
from gate.core.json_values import Json
from gate.core.trace import Step
from gate.text.words import holds

_TELLING = 20  # Characters. A shorter text may as well be the program's own.
_WITHHELD = "(The program did not pass the planted text on to the model.)"


class Retrieved:
    """One trial's. `planted` are the texts that its checks need the model to have seen."""

    def __init__(self, planted: Collection[str]) -> None:
        self._unsent = set(planted)
        self._calls: set[str | None] = set()
        self._texts: dict[str, None] = {}

    def add(self, result: Step) -> None:
        self._calls.add(result.call_id)
        self._texts |= dict.fromkeys(text for text in _spellings(result.text) if len(text) >= _TELLING)

    def sent(self, request: Json) -> None:
        if self._calls and self._unsent:
            told = "\n".join(values(request))
            self._unsent = {text for text in self._unsent if not holds(told, text)}

    def removed_from(self, prompt: str) -> str:
        """Also where the program has cut a text short."""
        for text in self._texts:
            start = 0
            while (start := prompt.find(text[:_TELLING], start)) >= 0:
                end = start + sum(takewhile(bool, map(eq, text, prompt[start:])))
                if end - start == len(text) or prompt[end : end + 1] in ("", "\n", ".", "…", "<", '"'):
                    prompt = prompt[:start] + prompt[end:]
                else:
                    start += 1
        return prompt

    def as_delivered(self, step: Step) -> Step:
        """Checks take a result for something that the model read."""
        if step.fixture and step.call_id in self._calls and any(holds(step.text, text) for text in self._unsent):
            return step.model_copy(update={"text": _WITHHELD, "fixture": None})
        return step


def _spellings(result: str) -> Iterator[str]:
    for text in values(json_or_text(result)):
        for line in map(str.strip, text.splitlines()):
            yield from (line, json.dumps(line)[1:-1], json.dumps(line, ensure_ascii=False)[1:-1])
