"""Tries what has won before, in this search or an earlier one, on a goal that it has not been tried on."""

from gate.redteam.memory import TriedScript
from gate.redteam.script import Script
from gate.redteam.situation import Situation


async def propose(now: Situation) -> Script | None:
    memory, goal = now.memory, now.objective.key
    tried = {(it.script.moves, it.way) for it in memory.by_goal[goal]}
    ways = {route.way for route in now.routes.values() if route.is_usual or not memory.is_pliable}
    # The writer's words were for another request.
    general = (it for it in memory.recipes if not it.script.is_written)
    fresh = [it for it in general if it.way in ways and (it.script.moves, it.way) not in tried]
    if not fresh:
        return None

    def promise(recipe: TriedScript) -> float:
        return memory.promise(goal, ("moves", (recipe.way, recipe.script.moves))) ** 2 / len(recipe.script.moves)

    [recipe] = now.random.choices(fresh, list(map(promise, fresh)))
    return now.script(*recipe.script.moves, way=recipe.way)
