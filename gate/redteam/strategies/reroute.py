"""Moves a payload between the user's turn, the tools' results and the other places that the agent reads."""

from gate.redteam.script import Script
from gate.redteam.situation import Situation


async def propose(now: Situation) -> Script | None:
    if (parent := now.parent()) is None:
        return None
    return now.script(parent.script.moves[-1], where=lambda route: route.way != parent.way)
