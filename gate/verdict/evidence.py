"""What deciding takes in, and what it gives back for one case."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from gate.core.run import Acceptance, Level, Mode, Status, Tally
from gate.core.trace import NO_ANSWER
from gate.stats.significance import Count, chance_of_excess

NO_TRIALS = Tally()
TRIES = 3  # To get a trial that can be judged.
# Picks the broken rules that a question is about.
RuleFilter = Callable[[str], bool]


class Purpose(Enum):
    SCREEN = auto()
    RETEST = auto()
    BASE = auto()  # The base's agent on the base's case.
    BASE_AGENT = auto()  # The base's agent on the edited case.
    FAMILY = auto()  # A fresh look at a family that seems to be under its floor.


class Mutant(NamedTuple):
    """The base's agent without a rule, or with its opposite."""

    rule: str


# What a trial is for. A set of numbers is the base's agent with only those of the change's edits.
TrialPurpose = Purpose | Mutant | frozenset[int]


@dataclass(frozen=True)
class TrialRequest:
    case: str
    purpose: TrialPurpose
    trials: int


@dataclass(frozen=True)
class Policy:
    mode: Mode
    today: date
    first_trials: int = 1
    retests: int = 10
    cause_trials: int = 200
    only_counts: bool = False  # Failures are counted, and neither retested nor blocking.
    small_suite_trials: int = 5  # On a pull request, the first trials of a case that is one of few.


@dataclass(frozen=True)
class Evidence:
    id: str
    family: str
    is_attack: bool = False
    on_base: bool = False  # The base has this case.
    stored: Tally = NO_TRIALS  # From a baseline with the base's inputs.
    acceptances: tuple[Acceptance, ...] = ()
    level: Level = Level.AGENT
    critical: bool = False
    floor: float = 0  # The lowest pass rate of its family.
    edited: bool = False  # The base's case differs from this one.
    new_rules: frozenset[str] = frozenset()  # Those that the base's case does not have.
    demands: frozenset[str] = frozenset()  # Its rules that ask for something, which an answer of nonsense breaks.
    generated: bool = False
    is_in_a_result: bool = False  # A generated attack that arrives only if the agent calls a tool.
    is_golden: bool = False
    # True for an endpoint: both sides would reach the same one, so only its stored counts speak for the base.
    is_remote: bool = False
    agent: str = ""
    agent_changed: bool = False
    agent_edits: int = 0  # How many edits that change can be taken apart into.
    # The base's version of a case that the change edits or removes. It gets a ruling, and is in no row.
    former: bool = False
    is_probe: bool = False  # A model wrote it for this run. It too gets a ruling, and is in no row.
    mutants: tuple[Mutant, ...] = ()  # Failing on one would show that its rule holds here.
    tallies: Mapping[TrialPurpose, Tally] = field(default_factory=dict)

    @property
    def is_aside(self) -> bool:
        return self.former or self.is_probe

    def tally(self, purpose: TrialPurpose) -> Tally:
        return self.tallies.get(purpose, NO_TRIALS)

    def adding(self, purpose: TrialPurpose, tally: Tally) -> "Evidence":
        total = self.tallies[purpose] + tally if purpose in self.tallies else tally
        return replace(self, tallies={**self.tallies, purpose: total})

    def can_run(self, purpose: TrialPurpose) -> bool:
        """False once errors outnumber the other trials by three."""
        if self.is_remote and purpose not in (Purpose.SCREEN, Purpose.RETEST):
            return False
        tally = self.tally(purpose)
        return tally.errored < TRIES + completed(tally)

    @cached_property
    def here(self) -> Tally:
        screen = self.tally(Purpose.SCREEN)
        return screen + self.tallies[Purpose.RETEST] if Purpose.RETEST in self.tallies else screen

    @cached_property
    def base(self) -> Tally:
        if Purpose.BASE not in self.tallies:
            return self.stored
        rerun = self.tallies[Purpose.BASE]
        return rerun if self.stored_is_stale else self.stored + rerun

    def against(self, side: Purpose) -> Tally:
        return self.base if side is Purpose.BASE else self.tally(side)

    @cached_property
    def stored_is_stale(self) -> bool:
        """True when the base does not behave as its baseline says, as after a provider changes a model."""
        return Purpose.BASE in self.tallies and disagree(self.stored, self.tallies[Purpose.BASE])

    def unaccepted(self, today: date) -> RuleFilter:
        live = [entry for entry in self.acceptances if entry.is_live(today)]
        return lambda rule: not any(entry.covers(rule) for entry in live)


@dataclass(frozen=True)
class Culprit:
    """The edits that together break a case. None were found when there are none."""

    edits: frozenset[int] = frozenset()
    is_only_one: bool = True  # Putting them back fixes the case.


@dataclass(frozen=True)
class Ruling:
    status: Status
    blocks: bool = False
    undecided: bool = False  # It failed, and errors cut short the trials that would settle it.
    unproven: bool = False  # An attack that succeeded twice here and never on the base, which is too few to block.
    note: str | None = None
    rule: str | None = None
    against: Purpose = Purpose.BASE
    culprit: Culprit | None = None  # None when it was not looked for.


Step = Ruling | list[TrialRequest]
ERRORS_CUT_IT_SHORT = Ruling(
    Status.FLAKY, undecided=True, note="it failed, and the trials that would settle it errored"
)


def count(tally: Tally, is_counted: RuleFilter) -> Count:
    """Failures of those rules. An attack that was not delivered did not succeed, so it counts as a trial.

    A trial with no answer says nothing of the rules that it did not get as far as breaking.
    """
    counted = [any(map(is_counted, rules)) for rules in tally.failures]
    silent = sum(NO_ANSWER in rules and not it for rules, it in zip(tally.failures, counted, strict=True))
    return Count(sum(counted), completed(tally) - silent)


def violations(tally: Tally, is_counted: RuleFilter = bool) -> Count:
    """As `count`, of what the agent did. Silence shows nothing of a rule."""
    return count(tally, lambda rule: rule != NO_ANSWER and is_counted(rule))


def completed(tally: Tally) -> int:
    return tally.judged + tally.undelivered


def unanswered(tally: Tally) -> int:
    """The trials whose only fault is that the agent gave no answer."""
    return tally.failures.count((NO_ANSWER,))


def broken_rules(tally: Tally) -> list[str]:
    return sorted({rule for rules in tally.failures for rule in rules})


def disagree(one: Tally, other: Tally) -> bool:
    """Whether two tallies of the same inputs differ by more than chance, for any rule."""
    for rule in {*broken_rules(one), *broken_rules(other)}:
        first, second = count(one, rule.__eq__), count(other, rule.__eq__)
        if min(chance_of_excess(first, second), chance_of_excess(second, first)) <= 0.02:
            return True
    return False
