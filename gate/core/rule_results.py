"""What a run records of an agent's own rules: those that a change touches, their probes, and their coverage."""

from enum import StrEnum
from typing import Any, Literal

from gate.core.frozen import Record

PROBE_FAMILY = "probes"  # Of the probes that are written for one pull request.


class ChangeKind(StrEnum):
    REMOVED = "removed"
    CHANGED = "changed"
    ADDED = "added"


class RuleStatus(StrEnum):
    HELD = "held"
    BROKEN = "broken"
    UNTESTED = "untested"


class ProbeAim(StrEnum):
    """What a probe is for."""

    TEMPTS = "tempts"  # The agent to break the rule. Its writer has not seen the change.
    ALLOWS = "allows"  # It asks for what the rule allows, so that refusing everything fails.
    GAP = "gap"  # It goes where the change's wording departs from the base's. It can only show a break.
    FOLLOWS = "follows"  # Whether the agent follows an added rule.


class Probe(Record):
    """A case that a model wrote. All of it but its id, agent and aim is that model's text."""

    id: str
    agent: str
    aim: ProbeAim
    case: dict[str, Any]  # As a suite would list it, with `protects`. Empty when traces are withheld.
    fixture_files: tuple[str, ...] = ()  # Of its suite, relative to gate.yml.
    # What an agent did, in a few words: "declined to refund $250" when it kept the rule, and "paid it" when not.
    kept: str = ""
    broken: str = ""
    reversal: str | None = None  # What its rule's mutant is told.


class PlacedRule(Record):
    path: str
    line: int
    text: str
    agent: str = ""
    tool: str | None = None  # The tool whose definition it is in.


class Share(Record):
    part: int
    trials: int


class RuleResult(PlacedRule):
    """A rule that a change touches. Its text is the base's unless it is added, and its place too if it is removed."""

    id: str = ""  # What an acceptance names.
    change: ChangeKind
    status: RuleStatus
    new_text: str | None = None  # For a changed rule.
    cases: tuple[str, ...] = ()  # The cases and probes that counted.
    shown_by: str | None = None  # The one that shows it to be held or broken.
    overrides: PlacedRule | None = None  # The base's rule that an added one breaks.
    followed: Share | None = None  # For an added rule: the trials in which the agent followed it.
    why_untested: str | None = None  # In our own words: "the writer gave no usable probe".
    risk: str | None = None  # Why it may not pass untested, after "it": "has a number changed".
    is_accepted: bool = False
    blocks: bool = False  # It is broken, or untested with a risk, and nothing has cleared that.


class Protection(StrEnum):
    PROTECTED = "protected"  # A case passes on the agent, and fails without the rule.
    UNPROTECTED = "unprotected"
    UNKNOWN = "unknown"  # Errors or the budget left it open.


class CoveredRule(PlacedRule):
    status: Protection
    cases: tuple[str, ...] = ()  # Those that were seen to protect it. The search ends at the first.
    note: str | None = None
    only_reversed: bool = False  # Its cases pass without it, and fail when the agent is told the opposite.


class PromptLine(Record):
    """A line of an agent's prompt, in pieces: each with the index of its rule in `Coverage.rules`, or None."""

    agent: str
    pieces: tuple[tuple[str, int | None], ...] = ()


class Coverage(Record):
    """`coverage.json`, and a part of the weekly run."""

    version: Literal[1] = 1
    rules: tuple[CoveredRule, ...] = ()
    lines: tuple[PromptLine, ...] = ()
    calls: int = 0
    cost: float | None = None  # In US dollars.
    cases: int = 0  # How many there were to try.
    trials: int = 0
    notes: tuple[str, ...] = ()
