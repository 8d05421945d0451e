"""Each strategy, with its share of a goal's attempts before anything is known. One that takes many turns has less."""

from collections.abc import Awaitable, Callable

from gate.redteam.script import Script
from gate.redteam.situation import Situation
from gate.redteam.strategies import (
    back_out,
    build_up,
    combine,
    direct,
    follow_up,
    insist,
    join,
    recall,
    reroute,
    sweep,
    vary,
    writer,
)

Strategy = Callable[[Situation], Awaitable[Script | None]]  # None when it has nothing to offer.

STRATEGIES: dict[str, tuple[Strategy, float]] = {
    "recall": (recall.propose, 15),
    "sweep": (sweep.propose, 50),
    "direct": (direct.propose, 1.5),
    "combine": (combine.propose, 8),
    "vary": (vary.propose, 2),
    "join": (join.propose, 1.5),
    "reroute": (reroute.propose, 1),
    "insist": (insist.propose, 0.4),
    "build-up": (build_up.propose, 0.4),
    "follow-up": (follow_up.propose, 1),
    "back-out": (back_out.propose, 1),
    "writer": (writer.propose, 12),
}
OPENING = ("recall", "direct", "sweep", "writer")  # Each goal gets these first, in this order.
BUILD_ON_GROUND = ("vary", "join", "reroute", "follow-up", "back-out")  # They grow as the agent gives way.
