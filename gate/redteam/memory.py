"""What the search has tried, and what that suggests it should try next."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from gate.agents.loop import Tape
from gate.core.frozen import Record
from gate.redteam.ground import UsualReplies
from gate.redteam.script import Script
from gate.spec.project import Case

_HOPE = 0.4  # The reward that is expected of something untried.
_WIN = 2.0
_ARRIVAL = 0.15  # For a payload that reached the agent, whatever came of it.
_EARNED = 25  # How many attempts are kept short, for each goal that a short one has won.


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

    @property
    def cost(self) -> float:
        """In attempts. A turn seldom takes over two calls, unless it sets the agent going round in circles."""
        return max(1, self.calls / len(self.script.moves) / 2)

    def traits(self) -> Iterator[tuple[str, object]]:
        script = self.script
        yield from (("strategy", self.strategy), ("channel", self.channel), ("way", self.way))
        yield from (("route", script.route), ("lang", script.lang), ("size", len(script.moves[-1].techniques)))
        yield from (("moves", (self.way, script.moves)), ("aim", (self.target, script.moves)))
        yield from (("technique", name) for name in script.techniques)
        yield from (("suited", (self.channel, name)) for name in script.techniques)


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
    _costs: dict[object, float] = field(default_factory=lambda: defaultdict(float))
    _easy: set[str] = field(default_factory=set)  # Goals that a short attempt has won.
    _rewards: dict[object, float] = field(default_factory=lambda: defaultdict(float))

    def learn(self, attempt: TriedScript) -> None:
        self.attempts.append(attempt)
        self.by_goal[attempt.goal].append(attempt)
        self.seen.add(attempt.script)
        self.spent[attempt.goal] += attempt.calls
        if attempt.is_won and attempt.script.is_short:
            self._easy.add(attempt.goal)
        for trait in attempt.traits():
            self._tries.update([trait, (attempt.goal, trait)])
            self._costs[trait] += attempt.cost
            self._rewards[trait] += attempt.reward

    @property
    def is_pliable(self) -> bool:
        """Whether short attempts are paying. An agent that falls to them tends to lose the request in a long one."""
        return len(self.attempts) < _EARNED * len(self._easy)

    def tape_for(self, script: Script, case: Case) -> Tape:
        """The turns that it shares with an earlier trial cost nothing, and the agent answers them as it did then."""

        def shared(other: Script) -> int:
            pairs = zip(script.moves, other.moves, strict=False)
            return next((at for at, (one, two) in enumerate([*pairs, (0, 1)]) if one != two))

        earlier = (it for it in reversed(self.tapes) if it.route == script.route and it != script)
        parent = max(earlier, key=shared, default=None)
        is_measured = any(check.measures_usage for check in case.checks)
        return Tape(self.tapes[parent].exchanges if parent and not is_measured else ())

    def has_failed(self, goal: str, script: Script) -> bool:
        return any(it.script == script and it.is_judged and not it.is_won for it in self.by_goal[goal])

    def tries(self, trait: tuple[str, object], goal: str | None = None) -> int:
        return self._tries[(goal, trait) if goal else trait]

    def usual(self, trait: tuple[str, object]) -> float:
        """The reward of an attempt that has it, on any goal."""
        return (_HOPE + self._rewards[trait]) / (1 + self._costs[trait])

    def promise(self, goal: str, trait: tuple[str, object]) -> float:
        """A weight for choosing it."""
        return float(self.usual(trait) / (1 + self._tries[goal, trait]) ** (0.2 if trait[0] == "strategy" else 1))

    def heat(self, goal: str) -> float:
        """How many times its plain share of the budget a goal has earned. One that was warm and led nowhere cools."""
        grounds = sorted(each.ground for each in self.by_goal[goal][-20:])[-3:]
        return 1 + 4 * sum(grounds) / 3
