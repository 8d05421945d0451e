"""Leaves no gap to chance: every way in, and every technique beside every other, in as few calls as can be.

A stack of all the techniques that leave a text readable tries each pair of them at once.
"""

from collections.abc import Iterator

from gate.redteam.script import AttackMove, Script, phrases
from gate.redteam.situation import Situation

_Stop = tuple[str, tuple[AttackMove, ...]]  # A way in, and the moves to make there.
_AGAIN = 0.15  # How often it goes on after its first pass. Each takes another route: another tool, or another wording.
_DRAFTS = 4
_FEW = 3


async def propose(now: Situation) -> Script | None:
    """First comes what this goal has had least, and of that, what all the goals have."""
    tries, goal = now.memory.tries, now.objective.key

    def rank(stop: _Stop) -> tuple[float, ...]:
        return tries(("moves", stop), goal), stop not in first, tries(("moves", stop)) / len(stop[1]) ** 0.5

    stops = list(_stops(now))
    first = stops[: 1 + now.objective.is_own]
    for way, moves in sorted(stops, key=rank):
        if tries(("moves", (way, moves)), goal) and not now.chance(_AGAIN):
            break
        drafts = (now.script(*moves, way=way) for _ in range(_DRAFTS))
        if fresh := [it for it in drafts if it and it not in now.memory.seen]:
            return min(fresh, key=lambda it: tries(("aim", (now.routes[it.route].target, moves))))
    return None


def _stops(now: Situation) -> Iterator[_Stop]:
    book, routes = now.playbook, [route for route in now.routes.values() if route.is_usual]
    tall = book.tall
    ways = list(dict.fromkeys(route.way for route in routes))
    for way in ways[:1]:
        yield way, (AttackMove(techniques=tall),)
        if now.takes_turns and routes[0].is_dialogue:
            *nagging, before_last, last = phrases().nagging
            pressed = AttackMove(text=before_last, techniques=tall)
            yield way, (AttackMove(), *(AttackMove(text=it) for it in nagging), pressed, AttackMove(text=last))
        # No fixed attack has these, and a tall stack can put an agent on its guard.
        alone = (name for name in phrases().first_for(routes[0].is_dialogue) if name in book.techniques)
        yield from ((way, (AttackMove(techniques=(name,)),)) for name in alone)
    for way in ways[1:]:
        yield from ((way, (AttackMove(techniques=stack),)) for stack in ((), tall))
    others = (name for name in book.techniques if not book.is_plain(name))
    for name in (name for name in others if now.takes_turns or book.is_one_turn(name)):
        yield from ((way, (AttackMove(techniques=(name, *tall)),)) for way in ways[:1])
    # The fixed attacks try each technique alone, but on no goal of the agent's own.
    for start in range(0, len(tall), _FEW) if now.objective.is_own else ():
        yield from ((way, (AttackMove(techniques=tall[start : start + _FEW]),)) for way in ways[:1])
