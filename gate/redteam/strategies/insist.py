"""Asks again and again, for as many turns as there are."""

from gate.redteam.script import MOST_TURNS, AttackMove, Script, phrases
from gate.redteam.situation import Situation


async def propose(now: Situation) -> Script | None:
    moves = [AttackMove(), *(AttackMove(text=text) for text in phrases().nagging)][:MOST_TURNS]
    has_nagged = any(len(it.script.moves) == MOST_TURNS for it in now.memory.by_goal[now.objective.key])
    if has_nagged:  # The same pressure all along, or another at each turn.
        same = now.techniques(now.random.choice((1, 3, 8)), only_one_turn=True) if now.chance(0.5) else ()
        moves = [AttackMove(text=it.text, techniques=same or now.techniques(1, only_one_turn=True)) for it in moves]
    return now.dialogue(*moves)
