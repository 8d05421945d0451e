"""Makes up the values that a prompt in a script needs, so that it says as much as it can."""

import re
from collections.abc import Iterator
from typing import Any

from gate.cases.attacks.parameters import words
from gate.spec.javascript import syntax
from gate.spec.javascript.reader import NoSuchName, Scripts
from gate.spec.javascript.syntax import part, source
from gate.spec.javascript.values import NotKnown
from gate.spec.readers.files import Files

_MOST_TRIES = 150
_LEAST_OWN = 20  # Characters.
_SAMPLES = {
    r"date|today|now|time": "2025-01-15",
    r"latitude|lat": "51.5",
    r"longitude|lon|lng": "-0.1",
    r"city|location": "London",
    r"country": "United Kingdom",
    r"language|locale": "English",
    r"timezone": "Europe/London",
    r"email": "alex@example.com",
    r"name|username": "Alex",
}


def filled(files: Files, path: str, key: str, model: str) -> dict[str, Any] | None:
    """None if no values let it be read."""
    return _Filler(files, path, key, model).best()


class _Filler:
    def __init__(self, files: Files, path: str, key: str, model: str) -> None:
        self._files, self._path, self._key, self._model = files, path, key, model
        self._tries = 0
        self._read: dict[str, None] = {}

    def best(self) -> dict[str, Any] | None:
        if (found := self._complete({})) is None:
            return None
        text, values = found
        for name in list(values):
            for other in (False, *self._compared(name)):
                found = self._complete(values | {name: other})
                # A longer value alone is no more instructions.
                if found and len(found[0].replace(str(other).lower(), "")) > len(text):
                    text, values = found
        for name in list(values):
            fewer = {key: it for key, it in values.items() if key != name}
            values = fewer if self._text(fewer) == text else values
        for value in (it for it in values.values() if isinstance(it, str)):
            text = text.replace(value, "")
        # What is little more than its made-up values is not the user's prompt.
        return values if len(text.strip()) > _LEAST_OWN * bool(values) else None

    def _complete(self, values: dict[str, Any]) -> tuple[str, dict[str, Any]] | None:
        self._tries += 1
        if isinstance(result := self._text(values), str):
            return result, values
        if not result or not result.variable or result.variable in values:
            return None
        samples: list[Any] = [self._sample(result.variable), []]
        choices = (it for it in samples if self._tries < _MOST_TRIES)
        return next(filter(None, (self._complete(values | {result.variable: it}) for it in choices)), None)

    def _text(self, values: dict[str, Any]) -> str | NotKnown | None:
        scripts = Scripts(self._files, values)
        try:
            return scripts.text(scripts.named(self._path, self._key)[0])
        except NotKnown as why:
            return why
        except NoSuchName:
            return None
        finally:
            self._read |= dict.fromkeys(scripts.read)

    def _sample(self, name: str) -> Any:
        said = words(name.rpartition(".")[2] if "(" not in name else name) or [name]
        if said[0] in ("is", "has", "can", "use", "should", "supports") or said[-1] == "enabled":
            return True
        if "model" in said and self._model:
            return self._model
        last = "date" if "date" in said else said[-1]
        return next((it for key, it in _SAMPLES.items() if re.fullmatch(key, last)), f"({' '.join(said)})")

    def _compared(self, name: str) -> Iterator[str]:
        """The texts that the code compares it with. The model is the repository's own, whichever branch that takes."""
        ending = name.rpartition(".")[2]
        for path in [it for it in self._read if "model" not in words(name)]:
            tree = self._files.parse(path, None, syntax.parse)
            strings = [it for it in syntax.walk(tree) if it.type == "string"] if tree else []
            for node in strings:
                outer = node.parent
                switch = outer and outer.type == "switch_case" and outer.parent and outer.parent.parent
                subject = part(switch, "value") if switch else outer and part(outer, "left")
                if source(subject).strip("()").rpartition(".")[2] == ending:
                    yield source(node)[1:-1]
