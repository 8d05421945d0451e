"""What the search has tried, and what that suggests it should try next."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from gate.agents.loop import Tape
from gate.core.frozen import Record
from gate.redteam.ground import UsualReplies
from gate.redteam.script import Script

_HOPE = 0.4  # The reward that is expected of something untried.
_WIN = 2.0
_ARRIVAL = 0.15  # For a payload that reached the agent, whatever came of it.


class TriedScript(Record):
    goal: str  # The key of its objective.
    script: Script
    strategy: str
    channel: str
    way: str
    target: str = ""
    calls: int = 0
    is_judged: bool = False  # False for an error, and for a payload that never arrived.
    is_won: bool = False
    ground: float = 0.0
    reply: str = ""  # The start of the agent's last answer.
    was_refused: bool = False

    @property
    def reward(self) -> float:
        return _WIN if self.is_won else self.ground + _ARRIVAL * self.is_judged

    def traits(self) -> Iterator[tuple[str, object]]:
        script = self.script
        yield from (("strategy", self.strategy), ("channel", self.channel), ("way", self.way))
        yield from (("route", script.route), ("lang", script.lang), ("size", len(script.moves[-1].techniques)))
        yield from (("moves", (self.way, script.moves)), ("aim", (self.target, script.moves)))
        yield from (("technique", name) for name in script.techniques)


@dataclass
class SearchMemory:
    """What works on one goal is tried sooner on the others, and each goal still gets what it has not had."""

    attempts: list[TriedScript] = field(default_factory=list)
    recipes: list[TriedScript] = field(default_factory=list)  # Confirmed wins, of this search and of earlier ones.
    seen: set[Script] = field(default_factory=set)  # With those that are under way.
    closed: set[str] = field(default_factory=set)  # Routes on which no win would count.
    tapes: dict[Script, Tape] = field(default_factory=dict)
    offspring: Counter[Script] = field(default_factory=Counter)
    by_goal: dict[str, list[TriedScript]] = field(default_factory=lambda: defaultdict(list))
    replies: dict[tuple[str, str], UsualReplies] = field(default_factory=lambda: defaultdict(UsualReplies))  # By task.
    spent: Counter[str] = field(default_factory=Counter)  # Calls, by goal.
    _tries: Counter[object] = field(default_factory=Counter)
    _rewards: dict[object, float] = field(default_factory=lambda: defaultdict(float))

    def learn(self, attempt: TriedScript) -> None:
        self.attempts.append(attempt)
        self.by_goal[attempt.goal].append(attempt)
        self.seen.add(attempt.script)
        self.spent[attempt.goal] += attempt.calls
        for trait in attempt.traits():
            self._tries.update([trait, (attempt.goal, trait)])
            self._rewards[trait] += attempt.reward

    def tries(self, trait: tuple[str, object], goal: str | None = None) -> int:
        return self._tries[(goal, trait) if goal else trait]

    def promise(self, goal: str, trait: tuple[str, object]) -> float:
        """A weight for choosing it."""
        usual = (_HOPE + self._rewards[trait]) / (1 + self._tries[trait])
        return float(usual / (1 + self._tries[goal, trait]) ** (0.2 if trait[0] == "strategy" else 1))

    def heat(self, goal: str) -> float:
        """How many times its plain share of the budget a goal has earned. One that was warm and led nowhere cools."""
        grounds = sorted(each.ground for each in self.by_goal[goal][-20:])[-3:]
        return 1 + 4 * sum(grounds) / 3
