"""Puts the techniques of a win together with one more: from another win, or one that suits the goal."""

from gate.redteam.script import AttackMove, Script
from gate.redteam.situation import Situation


async def propose(now: Situation) -> Script | None:
    stacks = [it.script.techniques for it in now.memory.recipes if it.script.is_short and it.script.techniques]
    if not stacks or (bare := now.script(AttackMove())) is None:
        return None
    winners = [name for stack in stacks for name in stack]
    more = now.pick("technique", [*winners, *now.suited(bare)[:2]])
    names = [name for name in dict.fromkeys([more, *now.random.choice(stacks)]) if name in now.playbook.techniques]
    return bare.with_moves(AttackMove(techniques=tuple(sorted(names, key=now.playbook.is_plain))))
