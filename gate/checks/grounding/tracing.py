"""Where one figure of the answer comes from."""

from dataclasses import dataclass, field

from gate.checks.grounding.arithmetic import Calculation, Computed
from gate.checks.grounding.fact import Fact, LabelKind
from gate.checks.grounding.naming import Conflict
from gate.checks.grounding.statement import Statement

_SHOWN = 3


@dataclass(frozen=True)
class Tracing:
    """At most one of `match`, `lookalike` and `results` is set. With none, the figure has no source."""

    statement: Statement
    match: Fact | None = None  # The same value.
    conflict: Conflict | None = None  # How the answer mislabels the match.
    lookalike: Fact | None = None  # The same digits.
    results: list[Computed] = field(default_factory=list)
    allowed: frozenset[Calculation] = frozenset()
    expected: Fact | None = None  # What the data has under the name that the answer uses.
    is_from_example: bool = False

    @property
    def quoted(self) -> str:
        return f'"{" ".join(self.statement.passage.figure.text.split())}"'

    @property
    def source(self) -> str:
        """The value that it matched, or the calculation that gives it."""
        if not self.results:
            return str(self.match or self.lookalike or "no source")
        _, calculation, operands = next((it for it in self.results if it.calculation in self.allowed), self.results[0])
        more = f" and {len(operands) - _SHOWN:,} more" if len(operands) > _SHOWN else ""
        return f"its own {calculation} of {' and '.join(map(str, operands[:_SHOWN]))}{more}"

    def mislabelled(self, kind: LabelKind, what: str) -> str | None:
        if self.conflict is None or self.conflict.kind is not kind:
            return None
        named = " ".join(sorted(self.conflict.named.words)).removeprefix("basis ")
        instead = f" The data has {self.conflict.rival}." if self.conflict.rival else ""
        return f"The answer gives {self.quoted} for another {what} ({named}), but it is {self.match}.{instead}"
