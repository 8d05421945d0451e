"""The one place where a run gets its verdict."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from gate.core.candidate import ConditionState
from gate.core.run import Mode, Status, Verdict, make_a_baseline
from gate.text.display import listing
from gate.verdict.rates import PassRate, State

if TYPE_CHECKING:
    from gate.verdict.decide import Decision

_FORK = "a PR from a fork gets no model key, so it was not evaluated"


@dataclass(frozen=True)
class Facts:
    """Everything that a verdict depends on."""

    mode: Mode
    decision: "Decision | None" = None  # None when no trial was run.
    has_cases: bool = True  # Some were selected.
    has_blocking_lint: bool = False
    has_broken_rule: bool = False  # And nothing has cleared it.
    has_loosenings: bool = False
    awaits_approval: bool = False
    unread_base: str | None = None  # The base's name, when its files could not be had.
    has_untested_agent: bool = False  # It changed, and has no case.
    undiscovered: Sequence[str] = ()  # Programs that never showed their tools, and so got no attacks.
    missing_key: str | None = None  # The variable's name.
    from_fork: bool = False
    skips_forks: bool = False
    unfinished: str | None = None  # Why trials that it wanted were not run: a signal, the budget, a missing shard.
    pass_rates: Sequence[PassRate] | None = None  # A canary's, which decide in place of single cases.


@dataclass(frozen=True)
class Conclusion:
    verdict: Verdict
    reason: str | None = None  # None where the cases themselves say why.


def conclude(facts: Facts) -> Conclusion:
    """A pass comes last: cases were selected, all their trials ran, nothing blocks, and nothing is in doubt."""
    if facts.has_blocking_lint:
        return Conclusion(Verdict.BLOCKED, "the prompt, tools and fixtures no longer agree")
    if low := [rate.name for rate in facts.pass_rates or () if rate.state is State.BAD]:
        return Conclusion(Verdict.BLOCKED, f"{listing(low, str)} under threshold in this window")
    if facts.has_broken_rule or (facts.decision and _blocks(facts.decision)):
        return Conclusion(Verdict.BLOCKED, facts.unfinished)

    doubts = list(_doubts_about_trials(facts))
    if facts.awaits_approval:
        return Conclusion(Verdict.BLOCKED, doubts[0] if doubts else None)
    if facts.unread_base:
        return Conclusion(Verdict.INCONCLUSIVE, f"the files of {facts.unread_base} could not be read")
    if doubts:
        return Conclusion(Verdict.INCONCLUSIVE, doubts[0])
    if facts.has_untested_agent:
        return Conclusion(Verdict.INCONCLUSIVE, "no case covers an agent that changed")
    if facts.undiscovered:
        names = ", ".join(facts.undiscovered)
        reason = f"the tools of {names} could not be found, as its first trials got no reply from the model"
        return Conclusion(Verdict.INCONCLUSIVE, reason)

    if not facts.has_cases:
        reason = "no case needed to run" if facts.has_loosenings else "nothing that a case depends on changed"
        return Conclusion(Verdict.SKIPPED, reason)
    if facts.missing_key:  # A fork's, under `forks: skip`. Any other was a doubt.
        return Conclusion(Verdict.SKIPPED, _FORK)
    return Conclusion(Verdict.PASS)


def _blocks(decision: "Decision") -> bool:
    if not decision.conditions:
        return any(ruling.blocks for ruling in decision.rulings.values())
    # A release may allow some failures, so its conditions speak for its cases.
    return any(each.state is ConditionState.CLOSED for each in decision.conditions)


def _doubts_about_trials(facts: Facts) -> Iterator[str | None]:
    """Why the trials show too little for a pass. None stands for a reason that the cases' own results give."""
    decision = facts.decision
    if facts.missing_key and not facts.from_fork:
        yield f"there is no model key: set {facts.missing_key}"
    elif facts.missing_key and not facts.skips_forks:
        yield _FORK
    if facts.unfinished:
        yield facts.unfinished
    if decision is None:
        if facts.has_cases and not facts.missing_key:
            yield "no trial was run"
        return
    statuses = [ruling.status for ruling in decision.rulings.values()]
    families = {family.verdict for family in decision.families}
    if facts.mode is Mode.BASELINE:  # It only measures, so a few errors do no harm.
        if not make_a_baseline(statuses):
            yield "over 5% of the cases errored, so this run is no baseline"
    elif facts.pass_rates is not None:
        if Status.ERRORED in statuses or {rate.state for rate in facts.pass_rates} != {State.GOOD}:
            yield None
    elif (
        Verdict.INCONCLUSIVE in families
        or families <= {Verdict.SKIPPED}
        or any(each.state is ConditionState.UNKNOWN for each in decision.conditions)
    ):
        is_cut_short = any(ruling.undecided for ruling in decision.rulings.values())
        yield "a case failed, and its further trials did not settle it" if is_cut_short else None
