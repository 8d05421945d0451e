"""Changes the techniques of an attempt that gained ground: adds some, swaps one, or turns them inside out."""

from gate.redteam.script import Script
from gate.redteam.situation import Situation


async def propose(now: Situation) -> Script | None:
    if (parent := now.parent()) is None:
        return None
    *earlier, last = parent.script.moves
    kept = list(last.techniques)
    size = 1 if now.memory.is_pliable else now.random.choice((1, 1, 2, 4, 8))
    new = [name for name in now.techniques(size) if name not in kept]
    if kept and now.chance(0.3):
        kept.remove(now.random.choice(kept))
    stack = [*kept, *new]
    if now.chance(0.15):
        now.random.shuffle(stack)
    else:
        stack.sort(key=now.playbook.is_plain)
    return parent.script.with_moves(*earlier, last.model_copy(update={"techniques": tuple(stack)}))
