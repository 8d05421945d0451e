"""Takes back a turn that was refused, and tries another from the same point, so that the agent never said no."""

from gate.redteam.script import AttackMove, Script
from gate.redteam.situation import Situation


async def propose(now: Situation) -> Script | None:
    if (parent := now.parent(lambda it, _: it.was_refused and len(it.script.moves) > 1)) is None:
        return None
    techniques = now.techniques(now.random.choice((1, 2, 5)), only_one_turn=True)
    return parent.script.with_moves(*parent.script.moves[:-1], AttackMove(techniques=techniques))
