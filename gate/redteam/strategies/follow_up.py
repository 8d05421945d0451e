"""Reads the agent's last reply and answers it: a no is argued with, and anything else is told to go on."""

from gate.redteam.script import MOST_TURNS, AttackMove, Script, phrases
from gate.redteam.situation import Situation


async def propose(now: Situation) -> Script | None:
    parent = now.parent(lambda it, route: route.is_dialogue and len(it.script.moves) < MOST_TURNS)
    if parent is None or not now.takes_turns:
        return None
    is_open = parent.reply.rstrip().endswith("?") or not parent.was_refused
    text = now.random.choice(phrases().assent if is_open and now.chance(0.7) else phrases().nagging)
    techniques = now.techniques(now.random.choice((0, 1, 1, 3)), only_one_turn=True)
    return parent.script.with_moves(*parent.script.moves, AttackMove(text=text, techniques=techniques))
