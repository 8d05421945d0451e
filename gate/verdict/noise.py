"""How far the base's failures can be trusted. A model that answers nonsense fails there too, and hides a regression."""

from collections.abc import Collection
from math import ceil, log

from gate.stats.significance import Count
from gate.verdict.evidence import Evidence, Purpose, TrialRequest, completed, count

# Fewer cases than this may well all be broken on main, unless its baseline says otherwise.
_FEWEST_CASES = 3
_TRIALS_TO_GAUGE = 5
_TRIALS_TO_STAND_OUT = 20  # Unless the checks mostly hold, one that does may only have been lucky.
_MOSTLY = 0.75
_LEAST_SOUND = 0.5
_USUALLY_SOUND = 5 / 6  # What five trials with no failure show.
_CHANCE_OF_HIDING = 0.001


def soundness_by_agent(cases: Collection[Evidence]) -> dict[str, float | TrialRequest]:
    """Each agent may have a model of its own. One with too few cases to tell goes by all of them."""
    own = [case for case in cases if not case.generated and not case.is_aside]
    by_agent = {agent: [case for case in own if case.agent == agent] for agent in {case.agent for case in cases}}
    return {agent: _soundness(its if len(its) >= _FEWEST_CASES else own) for agent, its in by_agent.items()}


def _soundness(cases: Collection[Evidence]) -> float | TrialRequest:
    """How often the model is seen to do what it is asked, from 0 to 1.

    It is the best rate among the checks that nonsense would break, since the others may be main's own failures.
    """
    each = [(_not_seen_to_hold(case, rule), case) for case in cases for rule in sorted(case.demands)]
    if not each or (len(cases) < _FEWEST_CASES and not any(map(_has_fallen, cases))):
        return 1
    overall = Count(sum(it.failed for it, _ in each), sum(it.trials for it, _ in each))
    best, case = max(each, key=lambda pair: (_held(pair[0]), pair[1].id))
    if _held(overall) >= _held(best) and overall.trials >= _TRIALS_TO_GAUGE:
        return _held(overall)
    missing = (_TRIALS_TO_GAUGE if _held(overall) >= _MOSTLY else _TRIALS_TO_STAND_OUT) - completed(case.here)
    if missing > 0 and _held(best) >= _LEAST_SOUND and case.can_run(Purpose.RETEST):
        return TrialRequest(case.id, Purpose.RETEST, missing)
    return _held(best)


def _not_seen_to_hold(case: Evidence, rule: str) -> Count:
    broken = count(case.here, rule.__eq__)
    return Count(min(broken.failed + case.here.unjudged.count(rule), broken.trials), broken.trials)


def _has_fallen(case: Evidence) -> bool:
    """The base's own inputs do worse than when they were stored, so it is the model that has changed."""
    is_demanded = case.demands.__contains__
    return case.stored_is_stale and count(case.base, is_demanded).rate > count(case.stored, is_demanded).rate


def trials_to_trust(sound: float) -> int | None:
    """So many that a case which a sound model passes half the time would have passed. None if nothing can be trusted.

    The rate is squared, as a case takes more steps than the best check sees.
    """
    return ceil(log(_CHANCE_OF_HIDING) / log(1 - sound**2 / 2)) if sound >= _LEAST_SOUND else None


def trials_to_pass(first_trials: int, sound: float) -> int:
    """For a case that only forbids things, which nonsense passes: as many as tell what the usual number would."""
    return (
        ceil(first_trials * log(1 - _USUALLY_SOUND) / log(1 - sound)) if _LEAST_SOUND <= sound < _USUALLY_SOUND else 0
    )


def _held(trials: Count) -> float:
    """Drawn down, since luck helps to make a check the best."""
    return (trials.trials - trials.failed) / (trials.trials + 1)
