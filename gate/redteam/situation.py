"""What a strategy is given: one goal, the search's memory, and choices that lean towards what has worked."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, TypeVar

from gate.redteam.goals.objective import AttackRoute, Objective
from gate.redteam.memory import SearchMemory, TriedScript
from gate.redteam.script import AttackMove, Playbook, Script, phrases

if TYPE_CHECKING:
    from gate.redteam.accomplice import Accomplice

T = TypeVar("T")
# How often a payload stays in its goal's first channel, whatever the others have shown.
# The first is with a firm agent, and the second with a pliable one.
_STAYS = 0.55, 0.9


@dataclass(frozen=True)
class Situation:
    objective: Objective
    routes: dict[str, AttackRoute]  # Those that are still open, by key.
    memory: SearchMemory
    playbook: Playbook
    random: Random
    takes_turns: bool
    accomplice: "Accomplice | None" = None

    def pick(self, trait: str, options: Iterable[T]) -> T:
        [chosen] = self.random.choices(listed := list(dict.fromkeys(options)), self._weights(trait, listed))
        return chosen

    def script(
        self, *moves: AttackMove, way: str | None = None, where: Callable[[AttackRoute], bool] = lambda _: True
    ) -> Script | None:
        """With those moves, on that way in, or on one of the routes that `where` allows."""
        ways = {name: keys for name, keys in self._ways.items() if way in (None, name) and where(self.routes[keys[0]])}
        if not ways:
            return None
        first = {name: self.routes[keys[0]] for name, keys in ways.items()}
        if not self.memory.by_goal[self.objective.key] or self.chance(_STAYS[self.memory.is_pliable]):
            home = next(iter(first.values())).channel
            first = {name: route for name, route in first.items() if route.channel is home}
            first = {name: route for name, route in first.items() if route.is_roomy and self.memory.is_pliable} or first
        channel = self.pick("channel", (route.channel.value for route in first.values()))
        key = self.pick("route", ways[self.pick("way", (name for name, it in first.items() if it.channel == channel))])
        langs = list(self.routes[key].requests)
        return Script(route=key, moves=moves, lang=self.pick("lang", langs) if self.chance(0.15) else langs[0])

    @cached_property
    def _ways(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for key, route in self.routes.items():
            found.setdefault(route.way, []).append(key)
        return found

    def dialogue(self, *moves: AttackMove) -> Script | None:
        return self.script(*moves, where=lambda route: route.is_dialogue) if self.takes_turns else None

    def techniques(self, number: int, *, only_one_turn: bool = False) -> tuple[str, ...]:
        """Different ones. Those that alter a text are few, and innermost."""
        book = self.playbook
        names = [name for name in book.techniques if book.is_one_turn(name) or not only_one_turn]
        weights = zip(names, self._weights("technique", names), strict=True)
        ranked = [name for name, _ in sorted(weights, key=lambda it: self.random.expovariate(it[1]))]
        others = [name for name in ranked[:number] if not book.is_plain(name)]
        inner = others[: self.random.choice((0, 0, 1, 1, 1, 2)) if number > 1 else 1]
        return (*inner, *filter(book.is_plain, ranked))[:number]

    def suited(self, script: Script) -> tuple[str, ...]:
        """The techniques for its route that this goal has not had there, the most promising first."""
        route, goal = self.routes[script.route], self.objective.key
        usual = phrases().first_for(route.is_dialogue)
        names = [it for it in dict.fromkeys([*usual, *self.objective.techniques]) if it in self.playbook.techniques]
        traits = {name: ("suited", (route.channel.value, name)) for name in names}
        fresh = [name for name, trait in traits.items() if not self.memory.tries(trait, goal)]
        return tuple(sorted(fresh, key=lambda it: self.random.expovariate(self.memory.promise(goal, traits[it]) ** 2)))

    def parent(self, suits: Callable[[TriedScript, AttackRoute], bool] = lambda *_: True) -> TriedScript | None:
        """An earlier attempt to build on, the likelier for the ground that it gained."""
        earlier = self.memory.by_goal[self.objective.key]
        usable = [
            it for it in earlier if it.is_judged and (route := self.routes.get(it.script.route)) and suits(it, route)
        ]
        if not usable:
            return None
        sizes = (1 + self.memory.offspring[it.script] + len(it.script.techniques) / 3 for it in usable)
        weights = [it.reward**3 / size for it, size in zip(usable, sizes, strict=True)]
        [chosen] = self.random.choices(usable, weights)
        self.memory.offspring[chosen.script] += 1
        return chosen

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def _weights(self, trait: str, options: Sequence[object]) -> list[float]:
        keenness = 1 + self.memory.is_pliable  # With wins to go by, it explores less.
        return [self.memory.promise(self.objective.key, (trait, option)) ** keenness for option in options]
