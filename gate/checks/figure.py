"""Checks that the answer gives a figure as its result."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from gate.checks.base import Check
from gate.core.trace import Finding, StepKind, Trace
from gate.figures.currencies import is_in_use
from gate.figures.expected import Expected
from gate.figures.figure import Unit
from gate.figures.language import guess_languages, language
from gate.text.display import excerpt


def _is_readable(lang: str | None) -> str | None:
    if lang is not None:
        language(lang)
    return lang


Lang = Annotated[str | None, AfterValidator(_is_readable)]


class GivesFigure(Check):
    key = "figure"
    shorthand = "value"
    shows_task_done = True

    value: Decimal = Field(gt=-(10**24), lt=10**24)
    currency: str | None = None
    unit: Literal["percent"] | None = None
    lang: Lang = None

    @field_validator("value", mode="before")
    @classmethod
    def _as_written(cls, value: object) -> object:
        # The YAML reader's numbers are subclasses, and a float's digits are its shortest spelling.
        return repr(float(value)) if isinstance(value, float) else value

    @field_validator("currency")
    @classmethod
    def _is_a_code(cls, currency: str | None) -> str | None:
        if currency is None:
            return None
        code = currency.strip().upper()
        if not is_in_use(code):
            raise ValueError(f"{currency!r} is not an ISO currency code; write one such as USD or EUR")
        return code

    @model_validator(mode="after")
    def _has_one_unit(self) -> Self:
        if self.currency and self.unit:
            raise ValueError("a figure has a currency or a unit, not both; remove one")
        return self

    def subject(self) -> str:
        return self._wanted() + (f" ({self.lang})" if self.lang else "")

    def findings(self, trace: Trace) -> Iterator[Finding]:
        turns = trace.of_kind(StepKind.USER)
        question = turns[-1][1].text if turns else ""
        unit = Unit.MONEY if self.currency else Unit.PERCENT if self.unit else Unit.NUMBER
        expected = Expected(self.value, unit, self.currency)
        langs = [self.lang] if self.lang else guess_languages(trace.answer, question)
        mismatches = [expected.mismatch(trace.answer, question, lang) for lang in langs]
        if (mismatch := mismatches[0]) and all(mismatches):
            given = f'"{excerpt(mismatch.given)}"' if mismatch.given else "no figure"
            reason = f"The answer gives {given}; expected {self._wanted()}."
            yield self.finding(mismatch.fault.value, reason, trace.answer_index)

    def _wanted(self) -> str:
        return f"{self.value.normalize():,f}" + ("%" if self.unit else f" {self.currency}" if self.currency else "")
