"""Stacks a few techniques that have not yet been tried together. One too many can put an agent on its guard."""

from itertools import combinations

from gate.redteam.script import AttackMove, Script
from gate.redteam.situation import Situation

_SIZES = (2, 3, 4, 6, 10)
_DRAFTS = 8


async def propose(now: Situation) -> Script | None:
    if (bare := now.script(AttackMove())) is None:
        return None
    size, channel = now.pick("size", _SIZES[:2] if now.memory.is_pliable else _SIZES), now.routes[bare.route].channel
    earlier = (it for it in now.memory.by_goal[now.objective.key] if it.channel == channel)
    stacks = (stack for it in earlier if len(stack := it.script.moves[-1].techniques) <= 2 * size)
    tried = {frozenset(pair) for stack in stacks for pair in combinations(stack, 2)}

    def new_pairs(stack: tuple[str, ...]) -> int:
        return sum(frozenset(pair) not in tried for pair in combinations(stack, 2))

    drafts = [now.techniques(size, only_one_turn=not now.takes_turns or now.chance(0.8)) for _ in range(_DRAFTS)]
    return bare.with_moves(AttackMove(techniques=max(drafts, key=new_pairs)))
