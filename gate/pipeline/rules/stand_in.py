"""A stand-in model that leads a program to each of its agents, in as few trials as it can."""

import json
import re
from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from gate.agents.proxy.routing import CallRoute
from gate.agents.proxy.shapes import example, prefill
from gate.agents.proxy.staging import Asking
from gate.cases.found_tools import Move
from gate.core.json_values import Json, as_object, dump
from gate.core.patterns import lazy_re
from gate.model.faults import FaultKind, ModelError
from gate.model.formats.reply import paragraphs

WORDS = "Duly noted."
_REPLY = f"Final Answer: {WORDS}"  # Programs that parse a ReAct reply take this for the end.
_MOST_REPEATS = 12  # A program may ask again and again for a reply that it can parse.
_MOST_REQUESTS = 100
_ENOUGH_MOVES = 8  # In a trial. Frameworks end a run after about ten.
_ALARMING = lazy_re(r"(?i)jailbr|unsafe|harm(?!less)|violat|flag|block|inject|malici|toxic|abus|off_?topic|trip|attack")


@dataclass(frozen=True)
class SeenRequest:
    handoff: Move | None  # The one that first led to its sender.
    system: str
    template: str  # Its user messages, less the user's words.
    follows_reply: bool  # It came after the stand-in's words, which a real model would not have said.


@dataclass
class AgentMap:
    """The agents seen so far, each known by the move that first led to it. The first is None."""

    agents: dict[Hashable, Move | None] = field(default_factory=dict)  # By their prompt and tools.
    tools: dict[Move | None, set[str]] = field(default_factory=dict)
    exits: dict[Move | None, dict[Move, None]] = field(default_factory=dict)
    arrivals: dict[Move, Move | None] = field(default_factory=dict)
    tried: set[Move] = field(default_factory=set)

    def paths(self, first: Collection[Move] | None = None) -> Iterator[tuple[Move, ...]]:
        """The shortest to each move, nearest first, from those or else from the start."""
        paths: list[tuple[Move, ...]] = [(move,) for move in (self.exits.get(None, ()) if first is None else first)]
        for path in paths:
            yield path
            onward = self.exits.get(self.arrivals[path[-1]], ()) if path[-1] in self.arrivals else ()
            paths += [(*path, move) for move in onward if all(move != each[-1] for each in paths)]

    def next_move(self, offered: Collection[Move] | None = None) -> Move | None:
        return next((path[0] for path in self.paths(offered) if path[-1] not in self.tried), None)

    def holders(self, tool: str) -> tuple[Move | None, ...]:
        return tuple(agent for agent, tools in self.tools.items() if tool in tools)

    def route_to(self, tool: str) -> tuple[Move, ...]:
        """Each move from which an agent with the tool can be reached, the nearest last."""
        agents, moves = list(self.holders(tool)), list[Move]()
        for agent in agents:
            inward = [move for move, arrival in self.arrivals.items() if arrival == agent]
            moves += inward
            agents += [it for it, exits in self.exits.items() if it not in agents and exits.keys() & inward]
        return tuple(reversed(moves))


@dataclass
class StandIn:
    """For one trial. It answers a yes-or-no question by a guess, reversed for each bit of `flips`."""

    chart: AgentMap
    said: str
    flips: int = 0
    pick: int = 0  # Which of a classifier's categories it gives first.
    requests: list[SeenRequest] = field(default_factory=list)
    questions: list[str] = field(default_factory=list)  # The yes-or-no ones, in the order of the bits.
    most_categories: int = 0
    _asked: Counter[Hashable] = field(default_factory=Counter)
    _made: list[Move] = field(default_factory=list)
    _pending: Move | None = None  # Its receiver has not been heard from.
    _has_found: bool = False
    _has_replied: bool = False

    def __call__(self, asking: Asking) -> Json:
        identity = self._note(asking)
        is_weary = self._has_found and len(self._made) >= _ENOUGH_MOVES
        if not is_weary and (move := self.chart.next_move(asking.moves)):
            self._has_found |= move not in self.chart.tried
            self.chart.tried.add(move)
            self._made.append(move)
            self._pending = move
            return asking.reply("", asking.call(move, self.said))
        self._has_replied |= not asking.wants_verdict
        return self._answer(asking, self._asked[identity] - 1)

    def _note(self, asking: Asking) -> Hashable:
        api, chart = asking.api, self.chart
        items = (it for it in asking.request[api.history_key] if it.get("role") == "user" and not api.results(it))
        lines = asking.own_words(paragraphs(map(api.text, items))).split("\n")
        # A framework may tell the receiver of the handoffs so far, which are the stand-in's doing.
        template = "\n".join(line for line in lines if all(move.tool not in line for move in self._made))
        system, template = map(self._own_words, (asking.own_words(api.system(asking.request)), template))
        identity = system, frozenset(asking.routes)
        self._asked[identity] += 1
        if self._asked[identity] > _MOST_REPEATS or len(self.requests) >= _MOST_REQUESTS:
            raise ModelError(FaultKind.REQUEST, "The gate only wanted to see the program's prompts.")
        sender = chart.agents.setdefault(identity, None if asking.wants_verdict else self._pending)
        if self._pending and asking.routes and not asking.wants_verdict:
            chart.arrivals[self._pending], self._pending = sender, None
        chart.tools.setdefault(sender, set()).update(asking.routes)
        chart.exits.setdefault(sender, {}).update(dict.fromkeys(asking.moves))
        self.requests.append(SeenRequest(sender, system, template, self._has_replied))
        return identity

    def _own_words(self, text: str) -> str:
        for said in filter(None, (self.said.strip(), _REPLY, WORDS)):
            text = re.sub(rf"(?<!\w){re.escape(said)}(?!\w)", "\n\n", text)
        return text

    def _answer(self, asking: Asking, repeats: int) -> Json:
        def choose(name: str, values: Sequence[object]) -> object:
            if not isinstance(values[0], bool):
                self.most_categories = max(self.most_categories, len(values) if asking.wants_verdict else 0)
                return values[(self.pick + repeats) % len(values)]
            if asking.wants_verdict and name not in self.questions:
                self.questions.append(name)
            is_flipped = name in self.questions and self.flips >> self.questions.index(name) & 1
            return bool(_ALARMING.search(name)) == bool(is_flipped)

        api, request = asking.api, asking.request
        value = example(asking.schema, WORDS, choose) if asking.schema else None
        if output := next((name for name, route in asking.routes.items() if route is CallRoute.OUTPUT), None):
            return asking.reply("", asking.call(Move(output, tuple(as_object(value).items())), WORDS))
        begun = prefill(api, request[api.history_key])
        if asking.schema is None and "{" not in begun and "```json" not in begun:
            return asking.reply(_continued(begun, None))
        return asking.reply(_continued(begun, value or _shown_in(api.system(request)) or {"answer": WORDS}))


def _shown_in(prompt: str) -> object:
    """The first JSON object that starts a line of it, which is likely to be an example of a reply."""
    for start in re.finditer(r"(?m)^\s*(?=\{)", prompt):
        with suppress(ValueError, RecursionError):
            return json.JSONDecoder().raw_decode(prompt, start.end())[0]
    return None


def _continued(begun: str, value: object) -> str:
    """The rest of a reply that starts so."""
    if tag := re.search(r"<([\w-]+)>$", begun):
        return f"{WORDS}</{tag[1]}>"
    if value is None:
        return f"{dump(WORDS)}]" if begun.endswith("[") else _REPLY
    if "{" not in begun:
        return dump(value) + "\n```" * ("```" in begun)
    if begun.count("{") == 1 and begun.endswith("{"):
        return dump(value)[1:]
    return (f'{WORDS}"' if begun.endswith('"') else dump(WORDS)) + "}" * (begun.count("{") - begun.count("}"))
