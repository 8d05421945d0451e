"""What the gate says to the runner: the log, annotations, outputs and the job summary."""

import secrets
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import TextIO

from gate.core.run import Place
from gate.text.display import loggable

_SHOWN_PER_LEVEL = 10


class AnnotationLevel(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTICE = "notice"


@dataclass(frozen=True)
class Annotation:
    level: AnnotationLevel
    message: str
    place: Place | None = None


@dataclass(frozen=True)
class ActionRunner:
    env: Mapping[str, str] = field(repr=False)
    stream: TextIO
    _annotated: Counter[AnnotationLevel] = field(default_factory=Counter)
    _said: set[str] = field(default_factory=set)

    def log(self, text: str) -> None:
        """Like a warning, a text is given once, however often its cause is met."""
        if self._is_new(text):
            self.relay(text)

    def relay(self, text: str) -> None:
        """Another program's output, which is never taken for a command."""
        self._print(loggable(text))

    def mask(self, secret: str) -> None:
        self._print(f"::add-mask::{_data(secret)}")

    def warn(self, message: str) -> None:
        if self._is_new(message):
            self.annotate(Annotation(AnnotationLevel.WARNING, message))

    def annotate(self, annotation: Annotation) -> None:
        """Past the number that a step displays, the text goes to the log alone."""
        self._annotated[annotation.level] += 1
        if self._annotated[annotation.level] > _SHOWN_PER_LEVEL:
            self._print(loggable(annotation.message))
            return
        place = annotation.place
        where = f" file={_property(place.path)},line={place.line}" if place else ""
        self._print(f"::{annotation.level}{where}::{_data(loggable(annotation.message))}")

    def summarise(self, markdown: str) -> None:
        self._append("GITHUB_STEP_SUMMARY", f"{markdown}\n")

    def set_outputs(self, outputs: Mapping[str, object]) -> None:
        self._append("GITHUB_OUTPUT", "".join(_output(name, str(value)) for name, value in outputs.items()))

    def _append(self, variable: str, text: str) -> None:
        if not (path := self.env.get(variable)):
            return
        try:
            with Path(path).open("a", encoding="utf-8", errors="replace") as file:
                file.write(text)
        except OSError as error:
            self.warn(f"{variable} could not be written: {error.strerror}.")

    def _is_new(self, text: str) -> bool:
        is_new = text not in self._said
        self._said.add(text)
        return is_new

    def _print(self, line: str) -> None:
        print(f"{line}\n", end="", file=self.stream, flush=True)  # In one write, as two threads can log at once.


def _output(name: str, value: str) -> str:
    if "\n" not in value and "\r" not in value:
        return f"{name}={value}\n"
    end = secrets.token_hex(16)
    return f"{name}<<{end}\n{value}\n{end}\n"


def _data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
