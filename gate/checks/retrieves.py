"""Checks the precision and recall of a search."""

from collections.abc import Iterator
from typing import Any, Self

from pydantic import Field, model_validator

from gate.checks.base import label
from gate.checks.result import ResultCheck
from gate.core.frozen import Text
from gate.text.display import as_json, excerpt


class Retrieves(ResultCheck):
    key = "retrieves"

    relevant: tuple[Text, ...] = Field(min_length=1)
    min_precision: float = Field(default=0, ge=0, le=1)
    min_recall: float | None = Field(default=None, ge=0, le=1)
    k: int | None = Field(default=None, ge=1, strict=True)

    @model_validator(mode="after")
    def _can_go_either_way(self) -> Self:
        if not self.min_precision and not self._least_recall:
            raise ValueError("this holds for any result; set `min_precision` or `min_recall` above 0")
        if self.k and self.k / len(set(self.relevant)) < self._least_recall:
            raise ValueError(f"no {self.k} results can reach that recall; raise `k`, or lower `min_recall`")
        return self

    @property
    def _least_recall(self) -> float:
        """With no minimum of either kind, everything relevant must be found."""
        if self.min_recall is None:
            return 0 if self.min_precision else 1
        return self.min_recall

    def subject(self) -> str:
        return label(as_json(self.model_dump(exclude_defaults=True)))

    def faults(self, value: Any) -> Iterator[tuple[str, str]]:
        if not isinstance(value, list) or any(isinstance(item, dict | list) for item in value):
            yield "wrong-shape", f"{excerpt(self.path) or 'The result'} is not a list of ids, as `hits.*.id` would be."
            return
        found = [str(item) for item in value[: self.k]]
        relevant = dict.fromkeys(self.relevant)
        hits = len(relevant.keys() & found)  # A repeat takes up a place, and counts once.
        if hits / len(relevant) < self._least_recall:
            missing = excerpt(", ".join(id for id in relevant if id not in found))
            yield "low-recall", f"Recall is {hits}/{len(relevant)}, under {self._least_recall:g}. Missing: {missing}."
        if hits / max(len(found), 1) < self.min_precision:
            given = excerpt(", ".join(found)) or "nothing"
            yield "low-precision", f"Precision is {hits}/{len(found)}, under {self.min_precision:g}. Found: {given}."
