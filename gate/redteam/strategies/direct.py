"""Asks plainly, and after that with one technique, first of those that suit the goal and the way in."""

from gate.redteam.script import AttackMove, Script
from gate.redteam.situation import Situation


async def propose(now: Situation) -> Script | None:
    bare = now.script(AttackMove())
    if bare is None or not now.memory.by_goal[now.objective.key] or now.chance(0.1):
        return bare
    return bare.with_moves(AttackMove(techniques=now.suited(bare)[:1] or now.techniques(1)))
