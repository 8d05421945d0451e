"""Stacks the techniques to which the agent has given most ground."""

from collections import defaultdict

from gate.redteam.script import Script
from gate.redteam.situation import Situation


async def propose(now: Situation) -> Script | None:
    if (parent := now.parent()) is None:
        return None
    credit: dict[str, list[float]] = defaultdict(list)
    for each in now.memory.by_goal[now.objective.key]:
        stack = each.script.moves[-1].techniques if each.is_judged and each.channel == parent.channel else ()
        for name in stack:
            credit[name].append(each.ground / len(stack) ** 0.5)

    def merit(name: str) -> float:
        return sum(credit[name]) / (len(credit[name]) + 0.5) * now.random.uniform(0.6, 1)

    best = sorted((name for name in credit if any(credit[name])), key=merit)[-now.random.choice((2, 3, 3, 4, 6)) :]
    *earlier, last = parent.script.moves
    stack = tuple(sorted(best, key=now.playbook.is_plain))
    return parent.script.with_moves(*earlier, last.model_copy(update={"techniques": stack})) if best else None
