"""Whether one case fails more here than on the base, asked again after each batch of trials."""

from dataclasses import dataclass
from enum import Enum, auto

from gate.stats.significance import Count, chance_of_excess
from gate.verdict.evidence import Evidence, Purpose, RuleFilter, TrialRequest, count

MOST_TRIALS = 24  # On each side.
MOST_ATTACK_TRIALS = 48  # For an attack that has succeeded twice here and never on the base.
FIRST_ATTACK_TRIALS = 4  # The tries that such an attack gets to succeed a second time.
ENOUGH_ON_BASE = 5
FRESH_TO_BLOCK = 5
FRESH_TO_CLEAR = 3
FEWEST_FAILURES = 3
BASE_FAILS_TOO = 0.75


class Answer(Enum):
    WORSE = auto()
    NOT_SHOWN_WORSE = auto()
    CANNOT_TELL = auto()  # The trials that it needs keep erroring.


@dataclass(frozen=True)
class RegressionTest:
    evidence: Evidence
    is_counted: RuleFilter
    side: Purpose  # What "the base" is.
    threshold: float  # The chance below which more failures here are no accident.
    recheck: bool  # Whether to see the base fail afresh before its stored failures clear the case.

    def answer(self) -> Answer | TrialRequest:
        here, base = (
            count(self.evidence.here, self.is_counted),
            count(self.evidence.against(self.side), self.is_counted),
        )
        fresh = count(self.evidence.tally(self.side), self.is_counted)
        # A stored baseline is not taken at its word, since the model may have changed since.
        can_refresh = self.evidence.can_run(self.side)
        if self._is_worse(here, base):
            missing = FRESH_TO_BLOCK - fresh.trials
            return self._ask(self.side, missing) if missing > 0 and can_refresh else Answer.WORSE
        if base_fails_too(base):
            unseen = self.recheck and not fresh.failed and fresh.trials < FRESH_TO_CLEAR
            return self._ask(self.side, 1) if unseen and can_refresh else Answer.NOT_SHOWN_WORSE
        request = self._next_trials(here, base)
        if request is None:
            return Answer.NOT_SHOWN_WORSE
        if self.evidence.can_run(request.purpose):
            return request
        if base.trials and here.trials < MOST_TRIALS and self.evidence.can_run(Purpose.RETEST):
            return self._ask(Purpose.RETEST, 2)  # The base's model may be retired. Its stored counts may be enough.
        return Answer.CANNOT_TELL

    def _is_worse(self, here: Count, base: Count) -> bool:
        return here.failed >= FEWEST_FAILURES and chance_of_excess(here, base) <= self.threshold

    def _next_trials(self, here: Count, base: Count) -> TrialRequest | None:
        tried_little = here.failed >= 2 or here.trials < FIRST_ATTACK_TRIALS
        new_attack = self.evidence.is_attack and not base.failed and tried_little
        pursued = new_attack or _keeps_failing(here, base)
        # With many first trials, the base's thin counts may be all that stands in the way.
        lacks_only_base = self._is_worse(here, Count(base.failed, max(base.trials, here.trials)))
        wanted_on_base = max(ENOUGH_ON_BASE, here.trials)
        if (lacks_only_base or (pursued and here.failed >= 2)) and base.trials < wanted_on_base:
            return self._ask(self.side, min(wanted_on_base - base.trials, max(ENOUGH_ON_BASE, base.trials)))
        most = MOST_ATTACK_TRIALS if new_attack else MOST_TRIALS
        if pursued and here.trials < most:
            return self._ask(Purpose.RETEST, min(most - here.trials, max(1, here.trials // 3)))
        return None

    def _ask(self, purpose: Purpose, trials: int) -> TrialRequest:
        return TrialRequest(self.evidence.id, purpose, trials)


def base_fails_too(base: Count) -> bool:
    return base.trials >= ENOUGH_ON_BASE and base.rate >= BASE_FAILS_TOO


def _keeps_failing(here: Count, base: Count) -> bool:
    """A solid case is pursued while it fails half the time, and a flaky one only while it nearly always does.

    The base's rate is taken over at least five trials, so that thin evidence clears nothing.
    """
    base_passes = 1 - base.failed / max(base.trials, ENOUGH_ON_BASE)
    return 1 - here.rate <= base_passes**3 / 2
