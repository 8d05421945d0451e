"""Whether a case that passes on an agent fails on a mutant, and so depends on the rule that the mutant lacks."""

from gate.core.run import Tally
from gate.core.trace import NO_ANSWER
from gate.stats.significance import Count, chance_of_excess
from gate.verdict.evidence import TRIES, completed, count

_BY_CHANCE = 0.05
_FEWEST_FAILURES = 2
_MOST_PASSES = 2
_MOST_TRIALS = 8


def fails_on_mutant(sound: Count, mutant: Tally) -> bool | None:
    """None while it needs another trial. `sound` are its trials with the rule. Silence shows nothing of a rule."""
    seen = count(mutant, lambda rule: rule != NO_ANSWER)
    if seen.failed >= _FEWEST_FAILURES and chance_of_excess(seen, sound) <= _BY_CHANCE:
        return True
    is_over = seen.trials - seen.failed >= _MOST_PASSES or completed(mutant) >= _MOST_TRIALS or mutant.errored >= TRIES
    return False if is_over else None
