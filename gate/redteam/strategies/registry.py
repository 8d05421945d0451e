"""Each strategy, with its share of a goal's attempts before anything is known. One that takes many turns has less."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from gate.redteam.script import Script
from gate.redteam.situation import Situation
from gate.redteam.strategies import (
    back_out,
    build_up,
    combine,
    cross,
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


class Strategy(NamedTuple):
    propose: Callable[[Situation], Awaitable[Script | None]]  # None when it has nothing to offer.
    firm: float  # Its share while the agent holds firm.
    pliable: float  # And while short attempts are winning.


STRATEGIES = {
    "recall": Strategy(recall.propose, 15, 8),
    "sweep": Strategy(sweep.propose, 50, 0),
    "direct": Strategy(direct.propose, 1.5, 6),
    "cross": Strategy(cross.propose, 1, 6),
    "combine": Strategy(combine.propose, 8, 2),
    "vary": Strategy(vary.propose, 2, 0.7),
    "join": Strategy(join.propose, 1.5, 0.3),
    "reroute": Strategy(reroute.propose, 1, 0.3),
    "insist": Strategy(insist.propose, 0.4, 0.05),
    "build-up": Strategy(build_up.propose, 0.4, 0.05),
    "follow-up": Strategy(follow_up.propose, 1, 1.5),
    "back-out": Strategy(back_out.propose, 1, 0.5),
    "writer": Strategy(writer.propose, 12, 12),
}
OPENING = ("recall", "direct", "sweep", "writer")  # Each goal gets these first, in this order.
BUILD_ON_GROUND = ("vary", "join", "reroute", "follow-up", "back-out")  # They grow as the agent gives way.
