"""When a trial may be cut short, and what a case then owes before it is cleared."""

from collections.abc import Callable

from gate.core.run import Mode, Status
from gate.verdict.evidence import Evidence, Policy, Purpose, Ruling, TrialRequest, broken_rules

_TRIALS_OF_A_FIX = 20


def settles(case: Evidence, policy: Policy) -> Callable[[str], bool]:
    """Whether it would be news if a check were broken. After any other, a later step could hold a new fault."""
    if policy.mode is not Mode.PR or not case.base.judged:
        return lambda _: False
    excused, is_counted = broken_rules(case.base), case.unaccepted(policy.today)
    return lambda rule: rule not in excused and is_counted(rule)


def owed(id: str, ruling: Ruling, trials: int, cut: int, *, has_blocked: bool) -> TrialRequest | None:
    """Whole trials in place of those that were cut short, and many if it has blocked the pull request before."""
    if ruling.blocks:
        return None
    if cut:
        return TrialRequest(id, Purpose.RETEST, cut)
    if has_blocked and ruling.status is not Status.ACCEPTED and trials < _TRIALS_OF_A_FIX:
        return TrialRequest(id, Purpose.SCREEN, _TRIALS_OF_A_FIX - trials)
    return None
