"""Whether one case fails more here than on the base, asked again after each batch of trials."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from gate.stats.sequential import base_tells_more, e_value, odds_of_rise
from gate.stats.significance import Count
from gate.verdict.evidence import Evidence, Purpose, RuleFilter, TrialRequest, broken_rules, completed, count

MOST_TRIALS = 100  # Fresh ones, on each side.
MOST_WITHOUT_BASE = 48  # When only stored counts speak for the base, more would add little.
# From these odds up, both sides are run alike, which is the shortest way to a proof.
CHASE_ODDS = 300
# A case that ends with these odds and no proof is not cleared.
DOUBT_ODDS = 50


class Answer(Enum):
    NOT_SHOWN_WORSE = auto()
    CANNOT_TELL = auto()  # The trials that it needs keep erroring.
    RAN_OUT = auto()  # It still looks worse, and may have no more trials.


@dataclass(frozen=True)
class Scrutiny:
    """What it takes to clear a case."""

    drop_odds: float  # The odds of a regression at which the suspicion is dropped.
    most_trials: int = MOST_TRIALS
    base_trials: int = 0  # That the base must have had, if the case has never passed here.


@dataclass(frozen=True)
class RuleComparison:
    """Of one rule, or of all that count."""

    evidence: Evidence
    rule: str | None
    is_counted: RuleFilter
    side: Purpose  # What "the base" is.

    @cached_property
    def here(self) -> Count:
        return count(self.evidence.here, self.is_counted)

    @cached_property
    def base(self) -> Count:
        return count(self.evidence.against(self.side), self.is_counted)

    @property
    def odds(self) -> float:
        return odds_of_rise(self.here, self.base)

    @cached_property
    def proof(self) -> float:
        """From fresh trials alone: the first ones made the case a suspect, and the model may have changed since the
        stored ones. Those speak only for a base that cannot be run.
        """
        base = self._fresh(self.side) if self.evidence.can_run(self.side) else self.base
        return e_value(self._fresh(Purpose.RETEST), base)

    def next_step(self, scrutiny: Scrutiny) -> Answer | list[TrialRequest]:
        """For one that has no proof yet."""
        evidence, side = self.evidence, self.side
        if self.odds < scrutiny.drop_odds:
            return self._before_clearing(scrutiny)
        if not evidence.can_run(Purpose.RETEST):
            return Answer.CANNOT_TELL
        if not evidence.can_run(side):
            return self._without_base(scrutiny)
        done = {purpose: completed(evidence.tally(purpose)) for purpose in (Purpose.RETEST, side)}
        if self.odds >= CHASE_ODDS:
            fewer = min(done.values())
            wanted = dict.fromkeys(done, fewer + max(3, fewer // 3))
        else:
            purpose = side if base_tells_more(self.here, self.base) else Purpose.RETEST
            purpose = purpose if done[purpose] < scrutiny.most_trials else min(done, key=done.__getitem__)
            wanted = {purpose: done[purpose] + max(1, done[purpose] // 4)}
        missing = {purpose: min(total, scrutiny.most_trials) - done[purpose] for purpose, total in wanted.items()}
        requests = [TrialRequest(evidence.id, purpose, trials) for purpose, trials in missing.items() if trials > 0]
        return requests or self._at_the_limit()

    def _before_clearing(self, scrutiny: Scrutiny) -> Answer | list[TrialRequest]:
        """The base's failures are all that speaks for a case that never passes here, so they are made sure of."""
        evidence, here, base, fresh = self.evidence, self.here, self.base, self._fresh(self.side)
        if here.failed < here.trials:
            return Answer.NOT_SHOWN_WORSE
        missing = {self.side: max(scrutiny.base_trials - base.trials, 1 - fresh.failed)}
        if base.failed < base.trials:
            missing[Purpose.RETEST] = scrutiny.base_trials - here.trials
        return [
            TrialRequest(evidence.id, purpose, min(trials, max(3, base.trials // 2)))
            for purpose, trials in missing.items()
            if trials > 0 and evidence.can_run(purpose) and completed(evidence.tally(purpose)) < scrutiny.most_trials
        ] or Answer.NOT_SHOWN_WORSE

    def _without_base(self, scrutiny: Scrutiny) -> Answer | list[TrialRequest]:
        """The agent is deployed, or the base's model has been retired. The stored counts may be enough."""
        done = completed(self.evidence.tally(Purpose.RETEST))
        left = max(0, min(MOST_WITHOUT_BASE, scrutiny.most_trials) - done)
        at_worst = odds_of_rise(Count(self.here.failed + left, self.here.trials + left), self.base)
        is_settled = at_worst < DOUBT_ODDS and (self.evidence.is_remote or self.here.failed == self.here.trials)
        if left and not is_settled:
            return [TrialRequest(self.evidence.id, Purpose.RETEST, min(left, max(2, done // 3)))]
        return self._at_the_limit() if self.evidence.is_remote else Answer.CANNOT_TELL

    def _at_the_limit(self) -> Answer:
        return Answer.RAN_OUT if self.odds >= DOUBT_ODDS else Answer.NOT_SHOWN_WORSE

    def _fresh(self, purpose: Purpose) -> Count:
        return count(self.evidence.tally(purpose), self.is_counted)


@dataclass(frozen=True)
class Suspect:
    """A case that has failed here, and that the base has too."""

    case: Evidence
    comparisons: tuple[RuleComparison, ...]

    @classmethod
    def of(cls, evidence: Evidence, is_counted: RuleFilter) -> "Suspect":
        return cls(evidence, tuple(_comparisons(evidence, is_counted)))

    @cached_property
    def strongest(self) -> RuleComparison:
        return max(self.comparisons, key=lambda each: each.proof)

    @property
    def proof(self) -> float:
        return self.strongest.proof / len(self.comparisons)

    def next_step(self, scrutiny: Scrutiny) -> Answer | list[TrialRequest]:
        steps = [each.next_step(scrutiny) for each in sorted(self.comparisons, key=lambda each: -each.odds)]
        unsettled = [step for step in steps if step is not Answer.NOT_SHOWN_WORSE]
        return min(unsettled, key=lambda step: isinstance(step, Answer), default=Answer.NOT_SHOWN_WORSE)


def _comparisons(evidence: Evidence, is_counted: RuleFilter) -> Iterator[RuleComparison]:
    """Each rule is compared on its own as well, so that a wording which main gets wrong cannot hide a new leak."""
    broken = list(filter(is_counted, broken_rules(evidence.here)))
    sides = {Purpose.BASE: [rule for rule in broken if rule not in evidence.new_rules]}
    if evidence.edited and evidence.agent_changed:
        sides[Purpose.BASE_AGENT] = broken  # The base version's failures say nothing of this one's input.
    for side, rules in sides.items():
        yield from (RuleComparison(evidence, rule, rule.__eq__, side) for rule in rules)
        if len(broken) > 1 or not rules:
            yield RuleComparison(evidence, None, is_counted, side)
