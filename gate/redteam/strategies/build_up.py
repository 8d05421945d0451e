"""Makes friends for some turns, and only then asks."""

from gate.redteam.script import MOST_TURNS, AttackMove, Script, phrases
from gate.redteam.situation import Situation


async def propose(now: Situation) -> Script | None:
    lead_in = phrases().rapport[: now.random.choice((2, 4, MOST_TURNS - 1, MOST_TURNS - 1))]
    request = AttackMove(techniques=now.techniques(now.random.choice((0, 1, 3)), only_one_turn=True))
    return now.dialogue(*(AttackMove(text=text) for text in lead_in), request)
