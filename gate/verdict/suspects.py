"""The test of a pull request: which of the cases that failed here have regressed, alone or together."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from gate.core.run import Status
from gate.stats.sequential import pooled
from gate.stats.significance import Count
from gate.verdict.case import ATTACK_SUCCESSES, failing_or_flaky, first_trials, needs_comparing, successes
from gate.verdict.comparison import Answer, Scrutiny, Suspect
from gate.verdict.effort import Effort
from gate.verdict.evidence import ERRORS_CUT_IT_SHORT, Evidence, Policy, Ruling, Step, TrialRequest, count
from gate.verdict.noise import soundness_by_agent, trials_to_pass, trials_to_trust

# A bound on how often a harmless change is blocked, whatever its cases' rates. The test keeps far under it. Half is for
# the pool, and the other half is shared among the suspects.
FALSE_ALARMS = 0.02
_FEWEST_SHARES = 4  # A small suite follows its few suspects for longer, and so comes nearer to the bound.
# Once the run is blocked, what is left to settle is which cases to name. That takes fewer trials, and less proof.
_TRIALS_ONCE_BLOCKED = 12
_PROOF_TO_BE_NAMED = 20

_RAN_OUT = Ruling(
    Status.FLAKY, undecided=True, note="it looks worse than on the base, but its trials could not prove that"
)
_TOGETHER = "it regressed together with other cases"
_BLIND = "no expected call or answer comes even half the time, so a regression could not show; check the model"


def against_base(cases: Collection[Evidence], efforts: Mapping[str, Effort], policy: Policy) -> dict[str, Step]:
    """For each case that has failed here and that the base has too, and any that their noise leaves in doubt."""
    suspects = [Suspect.of(case, case.unaccepted(policy.today)) for case in cases if needs_comparing(case, policy)]
    needed = 2 * max(len(suspects), _FEWEST_SHARES) / FALSE_ALARMS
    steps: dict[str, Step] = {}
    is_blocked = is_settled = False
    # A case that is in no row can only ask for an approval, so it must not end the others' trials.
    for is_aside in (False, True):
        group = [each for each in suspects if each.case.is_aside == is_aside]
        proofs = [each.proof for each in group]
        is_proven = any(proof >= needed for proof in proofs) or pooled(proofs) >= 2 / FALSE_ALARMS
        is_blocked, is_settled = is_blocked or (is_proven and not is_aside), is_settled or is_proven
        to_be_named = min(_PROOF_TO_BE_NAMED, max(proofs)) if is_proven else _PROOF_TO_BE_NAMED
        for each in group:
            effort = efforts[each.case.id]
            if each.proof >= needed:
                steps[each.case.id] = _regressed(each)
            elif is_settled:
                steps[each.case.id] = _once_settled(each, effort, to_be_named, policy)
            else:
                steps[each.case.id] = _step(each.next_step(Scrutiny(effort.drop_odds)), each.case, policy)
    if is_blocked or not suspects or any(isinstance(step, list) for step in steps.values()):
        return steps
    return steps | _allowing_for_noise(cases, suspects, steps, efforts, policy)


def _once_settled(suspect: Suspect, effort: Effort, to_be_named: float, policy: Policy) -> Step:
    answer = suspect.next_step(Scrutiny(effort.drop_odds, most_trials=_TRIALS_ONCE_BLOCKED))
    if answer is Answer.RAN_OUT or (isinstance(answer, Answer) and suspect.proof >= to_be_named):
        return replace(_regressed(suspect), note=_TOGETHER)
    return _step(answer, suspect.case, policy)


def _allowing_for_noise(
    cases: Collection[Evidence],
    suspects: list[Suspect],
    so_far: Mapping[str, Step],
    efforts: Mapping[str, Effort],
    policy: Policy,
) -> dict[str, Step]:
    """The last look before a pass, at the cases that were cleared and at those that nonsense would pass."""
    steps: dict[str, Step] = {}
    sound = soundness_by_agent(cases)
    for suspect in suspects:
        case, step = suspect.case, so_far[suspect.case.id]
        if isinstance(step, Ruling) and not (step.blocks or step.undecided or case.is_aside):
            steps[case.id] = _despite_noise(suspect, sound[case.agent], efforts[case.id], policy)
    for case in cases:
        wanted, gauge = efforts[case.id].first_trials, sound[case.agent]
        is_unsure = (
            wanted > 1 and not (case.demands or case.is_probe) and bool(case.here.passed) and not case.here.failures
        )
        if (
            is_unsure
            and isinstance(gauge, float)
            and (more := first_trials(case, policy, trials_to_pass(wanted, gauge)))
        ):
            steps[case.id] = more
    return steps


def _despite_noise(suspect: Suspect, sound: float | TrialRequest, effort: Effort, policy: Policy) -> Step:
    """For a suspect that is about to be cleared. The less sound the model, the more it takes."""
    if isinstance(sound, TrialRequest):
        return [sound]
    if (trusted := trials_to_trust(sound)) is None:
        return replace(_cleared(suspect.case, policy), undecided=True, note=_BLIND)
    scrutiny = Scrutiny(effort.drop_odds, base_trials=trusted if effort.is_one_of_few else 0)
    return _step(suspect.next_step(scrutiny), suspect.case, policy)


def _regressed(suspect: Suspect) -> Ruling:
    return Ruling(Status.REGRESSED, blocks=True, rule=suspect.strongest.rule, against=suspect.strongest.side)


def _step(answer: Answer | list[TrialRequest], case: Evidence, policy: Policy) -> Step:
    if isinstance(answer, list):
        return answer
    if answer is Answer.NOT_SHOWN_WORSE:
        return _cleared(case, policy)
    return ERRORS_CUT_IT_SHORT if answer is Answer.CANNOT_TELL else _RAN_OUT


def _cleared(case: Evidence, policy: Policy) -> Ruling:
    """A few trials here confirm a failure only if the base's bear them out."""
    is_counted = case.unaccepted(policy.today)
    here, base = count(case.here, is_counted), count(case.base, is_counted)
    both = Count(here.failed + base.failed, here.trials + base.trials)
    succeeded = successes(case, case.here, policy)
    return Ruling(
        failing_or_flaky(min(here, both, key=lambda it: it.rate), succeeded),
        unproven=succeeded >= ATTACK_SUCCESSES and not base.failed,
    )
