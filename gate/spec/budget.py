"""The `budget` section of gate.yml."""

from pydantic import Field

from gate.spec.fields import Section


class Budget(Section):
    """The most that one run may spend on models. A run that needs more stops, and is inconclusive."""

    calls: int | None = Field(default=None, ge=1)
    dollars: float | None = Field(default=None, gt=0)

    def or_else(self, other: "Budget") -> "Budget":
        return Budget(calls=self.calls or other.calls, dollars=self.dollars or other.dollars)
