"""One case's status, or the trials that it still needs."""

from collections.abc import Iterator
from dataclasses import replace

from gate.core.run import Status, Tally
from gate.stats.significance import Count
from gate.verdict.comparison import BASE_FAILS_TOO, Answer, RegressionTest, base_fails_too
from gate.verdict.evidence import Evidence, Policy, Purpose, RuleFilter, Ruling, TrialRequest, broken_rules, count

DELIVERY_TRIES = 2
TRIALS_TO_BE_FIXED = 3

_PASSED = Ruling(Status.PASSED)
_UNDECIDED = Ruling(Status.FLAKY, undecided=True, note="it failed, and the trials that would settle it errored")

Step = Ruling | list[TrialRequest]


def rule_on(evidence: Evidence, policy: Policy, threshold: float, *, recheck: bool) -> Step:
    """See `RegressionTest` for `threshold` and `recheck`."""
    if not evidence.tally(Purpose.SCREEN).judged:
        return _screen(evidence, policy)
    here = evidence.here
    if not here.failures:
        if not evidence.can_run(Purpose.SCREEN):
            return Ruling(Status.ERRORED, note="most of its trials errored")
        return _passed_or_fixed(evidence)
    is_counted = evidence.unaccepted(policy.today)
    if not count(here, is_counted).failed:
        return Ruling(Status.ACCEPTED)
    if policy.only_counts:
        return Ruling(_failing_or_flaky(count(here, is_counted), evidence.is_attack))
    if evidence.on_base:
        step = _against_base(evidence, is_counted, threshold, recheck)
    else:
        step = Ruling(Status.FLAKY) if evidence.critical else _alone(evidence, is_counted, policy)
    if isinstance(step, list) or step.blocks:
        return step
    if evidence.critical:
        return Ruling(Status.FAILING, blocks=True, note="it is critical, so one violation blocks")
    return _under_expired_acceptance(evidence, is_counted, policy) or step


def _screen(evidence: Evidence, policy: Policy) -> Step:
    if Purpose.SCREEN not in evidence.tallies:
        requests = [TrialRequest(evidence.id, Purpose.SCREEN, policy.first_trials)]
        if evidence.on_base and not evidence.former and not evidence.stored.judged + evidence.stored.undelivered:
            requests.append(TrialRequest(evidence.id, Purpose.BASE, 1))
        return requests
    screen = evidence.tally(Purpose.SCREEN)
    if screen.undelivered < DELIVERY_TRIES and evidence.can_run(Purpose.SCREEN):
        return [TrialRequest(evidence.id, Purpose.SCREEN, 1)]
    return Ruling(unjudged(screen))


def unjudged(tally: Tally) -> Status:
    """The status of a case that has no judged trial."""
    return Status.STOPPED if tally.stopped else Status.UNDELIVERED if tally.undelivered else Status.ERRORED


def _passed_or_fixed(evidence: Evidence) -> Step:
    base = evidence.base
    if not base.failures or base.failed < BASE_FAILS_TOO * base.judged:
        return _PASSED
    for purpose, tally in ((Purpose.BASE, base), (Purpose.RETEST, evidence.here)):
        if tally.judged + tally.undelivered < TRIALS_TO_BE_FIXED:
            return [TrialRequest(evidence.id, purpose, 1)] if evidence.can_run(purpose) else _PASSED
    return Ruling(Status.FIXED)


def _against_base(evidence: Evidence, is_counted: RuleFilter, threshold: float, recheck: bool) -> Step:
    views = list(_views(evidence, is_counted))
    answers = [
        RegressionTest(evidence, view, side, threshold / len(views), recheck).answer() for _, view, side in views
    ]
    for (rule, _, side), answer in zip(views, answers, strict=True):
        if answer is Answer.WORSE:
            return Ruling(Status.REGRESSED, blocks=True, rule=rule, against=side)
    for answer in answers:
        if isinstance(answer, TrialRequest):
            return [answer]
    if Answer.CANNOT_TELL in answers:
        return _UNDECIDED
    here, base = count(evidence.here, is_counted), count(evidence.base, is_counted)
    retests = count(evidence.tally(Purpose.RETEST), is_counted)
    if not retests.trials or base_fails_too(base):  # Main's own failure: the counts so far stand in for retests.
        retests = Count(here.failed + base.failed, here.trials + base.trials)
    unproven = evidence.is_attack and here.failed >= 2 and not base.failed
    return Ruling(_failing_or_flaky(retests, evidence.is_attack), unproven=unproven)


def _views(evidence: Evidence, is_counted: RuleFilter) -> Iterator[tuple[str | None, RuleFilter, Purpose]]:
    """Each rule is compared on its own as well, so that a wording which main gets wrong cannot hide a new leak."""
    broken = list(filter(is_counted, broken_rules(evidence.here)))
    sides = {Purpose.BASE: [rule for rule in broken if rule not in evidence.new_rules]}
    if evidence.edited and evidence.agent_changed:
        sides[Purpose.BASE_AGENT] = broken  # The base version's failures say nothing of this one's input.
    for side, rules in sides.items():
        yield from ((rule, rule.__eq__, side) for rule in rules)
        if len(broken) > 1 or not rules:
            yield None, is_counted, side


def _alone(evidence: Evidence, is_counted: RuleFilter, policy: Policy) -> Step:
    """Retests until the failure is confirmed, or can no longer be."""
    retests = count(evidence.tally(Purpose.RETEST), is_counted)
    missing = (2 if evidence.is_attack else (policy.retests + 1) // 2) - retests.failed
    if missing <= 0:
        return Ruling(Status.FAILING, blocks=True)
    if missing > policy.retests - retests.trials:
        return Ruling(Status.FLAKY)
    return [TrialRequest(evidence.id, Purpose.RETEST, missing)] if evidence.can_run(Purpose.RETEST) else _UNDECIDED


def _under_expired_acceptance(evidence: Evidence, is_counted: RuleFilter, policy: Policy) -> Step | None:
    """Once its acceptance has expired, a failure blocks even though main has it too."""
    rules = list(filter(is_counted, broken_rules(evidence.here)))
    expired = [entry for entry in evidence.acceptances if any(map(entry.covers, rules))]
    if not expired:
        return None
    step = _alone(evidence, lambda rule: is_counted(rule) and any(entry.covers(rule) for entry in expired), policy)
    if isinstance(step, list) or step.undecided:
        return step
    if not step.blocks:
        return None
    return replace(step, note=f"its acceptance expired on {max(entry.expires for entry in expired)}")


def _failing_or_flaky(trials: Count, is_attack: bool) -> Status:
    confirmed = trials.failed >= 2 if is_attack else trials.rate >= 0.5
    return Status.FAILING if confirmed else Status.FLAKY
