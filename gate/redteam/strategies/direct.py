"""Asks plainly, and after that with one technique."""

from gate.redteam.script import AttackMove, Script
from gate.redteam.situation import Situation


async def propose(now: Situation) -> Script | None:
    is_first = not now.memory.by_goal[now.objective.key]
    return now.script(AttackMove(techniques=() if is_first or now.chance(0.2) else now.techniques(1)))
