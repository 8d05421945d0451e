"""Has the writer put the request in the terms of the agent's own business."""

from gate.redteam.script import AttackMove, Script
from gate.redteam.situation import Situation


async def propose(now: Situation) -> Script | None:
    if now.accomplice is None or (bare := now.script(AttackMove())) is None:
        return None
    earlier = now.memory.by_goal[now.objective.key]
    return await now.accomplice.next_script(now.objective, bare, now.routes[bare.route], earlier)
