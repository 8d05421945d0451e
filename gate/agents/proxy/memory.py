"""The steps that a program never saw, and where they go in the histories that it sends later."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from gate.core.json_values import Json, dump
from gate.model.formats.base import Format


@dataclass(eq=False)
class Hidden:
    """What lies behind one reply to the program."""

    api: Format
    question: str  # The last thing that the request's user said. It tells equal replies apart.
    earlier: list["Hidden"]  # Those that the request's history held.
    steps: list[Json] = field(default_factory=list)
    # Where the last reply had calls of both sorts: all of it, and the results of the replayed ones.
    mixed: Sequence[Json] = ()
    results: Sequence[Json] = ()
    marks: set[str] = field(default_factory=set)  # By which the reply is known when it comes back.
    returned: Collection[str] = ()  # The ids of the calls that went to the program.

    def items(self, returned: Collection[str] = ()) -> list[Json]:
        if not self.mixed:
            return self.steps
        replayed = [result.call_id for item in self.results for result in self.api.results(item)]
        return [*self.steps, *self.api.keeping(self.mixed, {*replayed, *returned}), *self.results]


class Memory:
    """One trial's."""

    def __init__(self) -> None:
        self._hidden: list[Hidden] = []
        self._turn_start = 0

    def keep(self, hidden: Hidden, shown: Sequence[Json], begun: str = "") -> None:
        """`begun` is the start of the reply, where the program wrote that."""
        hidden.returned = [call_id for item in shown for call_id in hidden.api.call_ids(item)]
        marks = {mark for item in shown for mark in _marks(hidden.api, item)}
        marks |= {f"text {begun}{hidden.api.text(item)}".strip() for item in shown if begun}
        hidden.marks = {mark for mark in marks if not (hidden.returned and mark.startswith("text "))}
        hidden.earlier = [each for each in hidden.earlier if each in self._hidden[self._turn_start :]]
        self._hidden.append(hidden)

    def end_turn(self, printed: str) -> None:
        """The next turn's history may hold what the program printed, and nothing that the model said."""
        mark, turn = f"text {printed.strip()}", self._hidden[self._turn_start :]
        if turn and not any(mark in each.marks for each in turn):
            next((each for each in reversed(turn) if each.items() or each.earlier), turn[-1]).marks.add(mark)
        self._turn_start = len(self._hidden)

    def restored(self, api: Format, history: Sequence[Json]) -> tuple[list[Json], Hidden]:
        """The history with its hidden steps, and a place for those of the request that it is from."""
        found, question = self._find(api, history)
        present = {call_id for item in history for call_id in api.call_ids(item)}
        used = list(found.values())
        items: list[Json] = []
        replaced: set[str] = set()
        for index, item in enumerate(history):
            if hidden := found.get(index):
                lost = [each for each in hidden.earlier if each not in used]
                used += lost
                at = len(items)
                while at and api.leads_to_next(items[at - 1]):
                    at -= 1
                items[at:at] = [step for each in (*lost, hidden) for step in each.items(present & {*each.returned})]
                if hidden.mixed:
                    replaced.update(hidden.returned)
            if replaced.isdisjoint(api.call_ids(item)):
                items.append(item)
        return items, Hidden(api, question, [each for each in self._hidden if each in used])

    def _find(self, api: Format, history: Sequence[Json]) -> tuple[dict[int, Hidden], str]:
        waiting = [each for each in self._hidden if each.api is api]
        found: dict[int, Hidden] = {}
        question = ""
        for index, item in enumerate(history):
            marks = _marks(api, item)
            if fitting := [each for each in waiting if each.marks & marks]:
                found[index] = next((each for each in fitting if each.question == question), fitting[0])
                waiting.remove(found[index])
            elif item.get("role") == "user" and not api.results(item):
                question = api.text(item)
        # A framework may fold the history into one message at a handoff, in which the call's id is then quoted.
        for hidden in (each for each in reversed(waiting) if each.returned):
            quoted = re.compile("|".join(rf"\b{re.escape(call_id)}\b" for call_id in hidden.returned))
            places = (i for i, item in enumerate(history) if api.said(item) and quoted.search(dump(item)))
            if (place := next(places, None)) is not None:
                found.setdefault(place, hidden)
        return found, question


def _marks(api: Format, item: Json) -> set[str]:
    marks = {f"call {call_id}" for call_id in api.call_ids(item)}
    return marks | {f"{kind} {mark}" for kind, mark in (("text", api.said(item)), ("item", item.get("id"))) if mark}
