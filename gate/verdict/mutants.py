"""Whether a case that passes on an agent fails on a mutant, and so depends on the rule that the mutant lacks."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from gate.core.run import Tally
from gate.stats.significance import Count, chance_of_excess
from gate.verdict.evidence import TRIES, Evidence, Mutant, Ruling, TrialRequest, completed, violations

_BY_CHANCE = 0.05
_FEWEST_FAILURES = 2
_MOST_PASSES = 2
_MOST_TRIALS = 8
_SELDOM = 0.2


def counts(probe: Evidence) -> bool:
    """A probe that the base does not pass tests nothing, and one for an added rule must pass here."""
    side = probe.base if probe.on_base else probe.here
    return side.passed > side.failed and bool(probe.here.judged)


def is_shown_by(case: Evidence, mutant: Mutant) -> bool | None:
    """Whether the case shows that the mutant's rule holds. None while that needs another trial."""
    sides = [violations(tally) for tally in (case.here, case.base)]
    if not case.here.passed or (case.on_base and not case.base.passed) or max(it.rate for it in sides) > _SELDOM:
        return False
    return fails_on_mutant(Count(sum(it.failed for it in sides), sum(it.trials for it in sides)), case.tally(mutant))


def mutant_trials(cases: Collection[Evidence], rulings: Mapping[str, Ruling]) -> list[TrialRequest]:
    """For each rule, its cases are tried one after another until one fails. A broken rule needs none."""
    by_mutant: dict[Mutant, list[Evidence]] = defaultdict(list)
    for case in cases:
        for mutant in case.mutants:
            by_mutant[mutant].append(case)
    requests = []
    for mutant, its in by_mutant.items():
        answers = {case.id: is_shown_by(case, mutant) for case in its}
        if not any(answers.values()) and not any(rulings[id].blocks for id in answers):
            requests += [TrialRequest(id, mutant, 1) for id, answer in answers.items() if answer is None][:1]
    return requests


def fails_on_mutant(sound: Count, mutant: Tally) -> bool | None:
    """None while it needs another trial. `sound` are its trials with the rule."""
    seen = violations(mutant)
    if seen.failed >= _FEWEST_FAILURES and chance_of_excess(seen, sound) <= _BY_CHANCE:
        return True
    is_over = seen.trials - seen.failed >= _MOST_PASSES or completed(mutant) >= _MOST_TRIALS or mutant.errored >= TRIES
    return False if is_over else None
