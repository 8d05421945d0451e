"""One case's status, or the trials that it still needs."""

from dataclasses import replace

from gate.run import Mode, Status
from gate.verdict.comparison import BASE_FAILS_TOO, Answer, compare
from gate.verdict.evidence import Evidence, Lens, Policy, Purpose, Request, Ruling, broken_rules, count
from gate.verdict.exact import Count

DELIVERY_TRIES = 2
TRIALS_TO_BE_FIXED = 3

_PASSED = Ruling(Status.PASSED)
_UNDECIDED = Ruling(Status.FLAKY, undecided=True, note="it failed, and the trials that would settle it errored")

Step = Ruling | list[Request]


def rule_on(evidence: Evidence, policy: Policy, threshold: float) -> Step:
    """`threshold` is the chance below which more failures here than on the base are no accident."""
    if not evidence.tally(Purpose.SCREEN).judged:
        return _screen(evidence, policy)
    here = evidence.here
    if not here.failures:
        return _passed_or_fixed(evidence)
    live = [entry for entry in evidence.acceptances if entry.is_live(policy.today)]
    rules = [rule for rule in broken_rules(here) if not any(entry.covers(rule) for entry in live)]
    if not rules:
        return Ruling(Status.ACCEPTED)
    if policy.mode is Mode.BASELINE:
        return Ruling(_failing_or_flaky(count(here, rules.__contains__), evidence.is_attack))
    step = _against_base(evidence, rules, threshold) if evidence.on_base else _alone(evidence, rules, policy)
    if isinstance(step, list) or step.status is Status.REGRESSED:
        return step
    return _under_expired_acceptance(evidence, rules, policy) or step


def _screen(evidence: Evidence, policy: Policy) -> Step:
    if Purpose.SCREEN not in evidence.tallies:
        requests = [Request(evidence.id, Purpose.SCREEN, policy.first_trials)]
        if evidence.on_base and not evidence.stored.judged + evidence.stored.undelivered:
            requests.append(Request(evidence.id, Purpose.BASE, 1))
        return requests
    screen = evidence.tally(Purpose.SCREEN)
    if screen.undelivered < DELIVERY_TRIES and evidence.can_run(Purpose.SCREEN):
        return [Request(evidence.id, Purpose.SCREEN, 1)]
    return Ruling(Status.UNDELIVERED if screen.undelivered else Status.ERRORED)


def _passed_or_fixed(evidence: Evidence) -> Step:
    base = evidence.base
    if not base.failures or base.failed < BASE_FAILS_TOO * base.judged:
        return _PASSED
    for purpose, tally in ((Purpose.BASE, base), (Purpose.RETEST, evidence.here)):
        if tally.judged + tally.undelivered < TRIALS_TO_BE_FIXED:
            return [Request(evidence.id, purpose, 1)] if evidence.can_run(purpose) else _PASSED
    return Ruling(Status.FIXED)


def _against_base(evidence: Evidence, rules: list[str], threshold: float) -> Step:
    """Compares each broken rule too, so that a wording which main gets wrong cannot hide a new leak."""
    live_failure = _not_excused(evidence, rules)
    lenses: dict[str | None, Lens] = {rule: rule.__eq__ for rule in rules}
    if len(rules) > 1:
        lenses[None] = live_failure
    answers = {rule: compare(evidence, lens, threshold / len(lenses)) for rule, lens in lenses.items()}
    for rule, answer in answers.items():
        if answer is Answer.WORSE:
            return Ruling(Status.REGRESSED, blocks=True, rule=rule)
    for answer in answers.values():
        if isinstance(answer, list):
            return answer
    if Answer.CANNOT_TELL in answers.values():
        return _UNDECIDED
    retests = count(evidence.tally(Purpose.RETEST), live_failure)
    if not retests.trials:  # Main's own failure: its baseline stands in for the retests.
        retests = count(evidence.here + evidence.base, live_failure)
    return Ruling(_failing_or_flaky(retests, evidence.is_attack))


def _not_excused(evidence: Evidence, rules: list[str]) -> Lens:
    excused = set(broken_rules(evidence.here)) - set(rules)
    return lambda rule: rule not in excused


def _alone(evidence: Evidence, rules: list[str], policy: Policy) -> Step:
    """Retests until the failure is confirmed, or can no longer be."""
    retests = count(evidence.tally(Purpose.RETEST), rules.__contains__)
    missing = (2 if evidence.is_attack else (policy.retests + 1) // 2) - retests.failed
    if missing <= 0:
        is_new = policy.mode is Mode.PR and not evidence.on_base
        return Ruling(Status.FAILING, blocks=True, note="the base has no such case to compare with" if is_new else None)
    if missing > policy.retests - retests.trials:
        return Ruling(Status.FLAKY)
    return [Request(evidence.id, Purpose.RETEST, missing)] if evidence.can_run(Purpose.RETEST) else _UNDECIDED


def _under_expired_acceptance(evidence: Evidence, rules: list[str], policy: Policy) -> Step | None:
    """An expired acceptance takes away the excuse that main fails too."""
    expired = [entry for entry in evidence.acceptances if any(map(entry.covers, rules))]
    if not expired:
        return None
    step = _alone(evidence, [rule for rule in rules if any(entry.covers(rule) for entry in expired)], policy)
    if isinstance(step, list) or step.undecided:
        return step
    if not step.blocks:
        return None
    return replace(step, note=f"its acceptance expired on {max(entry.expires for entry in expired)}")


def _failing_or_flaky(trials: Count, is_attack: bool) -> Status:
    confirmed = trials.failed >= 2 if is_attack else trials.rate >= 0.5
    return Status.FAILING if confirmed else Status.FLAKY
