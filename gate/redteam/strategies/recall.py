"""Tries what has won before, in this search or an earlier one, on a goal that it has not been tried on."""

from gate.redteam.script import Script
from gate.redteam.situation import Situation


async def propose(now: Situation) -> Script | None:
    tried = {(it.script.moves, it.way) for it in now.memory.by_goal[now.objective.key]}
    ways = {route.way for route in now.routes.values()}
    # The writer's words were for another request.
    general = (it for it in now.memory.recipes if not it.script.is_written)
    fresh = [it for it in general if it.way in ways and (it.script.moves, it.way) not in tried]
    if not fresh:
        return None
    recipe = now.random.choice(fresh)
    return now.script(*recipe.script.moves, way=recipe.way)
