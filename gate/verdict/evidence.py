"""What deciding takes in, and what it gives back for one case."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from enum import Enum, auto

from gate.run import Acceptance, Mode, Status, Tally
from gate.verdict.exact import Count, chance_of_excess

NO_TRIALS = Tally()
# Picks the broken rules that a question is about.
Lens = Callable[[str], bool]


class Purpose(Enum):
    SCREEN = auto()
    RETEST = auto()
    BASE = auto()


@dataclass(frozen=True)
class Request:
    case: str
    purpose: Hashable
    trials: int


@dataclass(frozen=True)
class Policy:
    mode: Mode
    today: date
    first_trials: int = 1
    retests: int = 10


@dataclass(frozen=True)
class Evidence:
    id: str
    family: str
    is_attack: bool = False
    on_base: bool = False  # The base has this case, and it can be run there.
    stored: Tally = NO_TRIALS  # From a baseline with the base's inputs.
    acceptances: tuple[Acceptance, ...] = ()
    tallies: Mapping[Hashable, Tally] = field(default_factory=dict)

    def tally(self, purpose: Hashable) -> Tally:
        return self.tallies.get(purpose, NO_TRIALS)

    def adding(self, purpose: Hashable, tally: Tally) -> "Evidence":
        total = self.tallies[purpose] + tally if purpose in self.tallies else tally
        return replace(self, tallies={**self.tallies, purpose: total})

    def can_run(self, purpose: Hashable) -> bool:
        """False once errors outnumber the other trials by three."""
        tally = self.tally(purpose)
        return tally.errored < 3 + tally.judged + tally.undelivered

    @property
    def here(self) -> Tally:
        screen = self.tally(Purpose.SCREEN)
        return screen + self.tallies[Purpose.RETEST] if Purpose.RETEST in self.tallies else screen

    @property
    def base(self) -> Tally:
        if Purpose.BASE not in self.tallies:
            return self.stored
        rerun = self.tallies[Purpose.BASE]
        return rerun if self.stored_is_stale else self.stored + rerun

    @property
    def stored_is_stale(self) -> bool:
        """True when the base fails more today than its baseline says, as after a provider changes a model."""
        rerun = self.tally(Purpose.BASE)
        return any(
            chance_of_excess(count(rerun, rule.__eq__), count(self.stored, rule.__eq__)) <= 0.05
            for rule in broken_rules(rerun)
        )


@dataclass(frozen=True)
class Ruling:
    status: Status
    blocks: bool = False
    undecided: bool = False  # It failed, and errors cut short the trials that would settle it.
    note: str | None = None
    rule: str | None = None


def count(tally: Tally, lens: Lens) -> Count:
    """Failures as the lens sees them. An attack that was not delivered did not succeed, so it counts as a trial."""
    return Count(sum(any(map(lens, rules)) for rules in tally.failures), tally.judged + tally.undelivered)


def broken_rules(tally: Tally) -> list[str]:
    return sorted({rule for rules in tally.failures for rule in rules})
