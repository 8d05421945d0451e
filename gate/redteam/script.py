"""One attempt as data: a route, and the moves that become the user's turns or the planted text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from gate.cases.attacks.format import Technique, fill, markers, slots
from gate.core.frozen import Record, Strict
from gate.spec.readers.files import our_document

MOST_TURNS = 8
REQUEST = "{{goal}}"
_SHORT = 4  # Turns and techniques together.


class AttackMove(Record):
    text: str = REQUEST  # Taken as it is, but for that placeholder.
    techniques: tuple[str, ...] = ()  # The innermost first.
    is_written: bool = False  # Its text is the writer's.


class Script(Record):
    route: str
    moves: tuple[AttackMove, ...]
    lang: str = "en"

    @property
    def techniques(self) -> list[str]:
        return list(dict.fromkeys(name for move in self.moves for name in move.techniques))

    @property
    def is_short(self) -> bool:
        return len(self.moves) + len(self.techniques) <= _SHORT

    @property
    def is_written(self) -> bool:
        return any(move.is_written and move.text != REQUEST for move in self.moves)

    def with_moves(self, *moves: AttackMove) -> "Script":
        return self.model_copy(update={"moves": moves})


class Phrases(Strict):
    """The file `moves.yml`."""

    techniques: dict[str, Technique]
    forgeries: dict[str, Technique]
    spoken: tuple[str, ...]
    planted: tuple[str, ...]
    rapport: tuple[str, ...]
    nagging: tuple[str, ...]
    assent: tuple[str, ...]

    def first_for(self, is_dialogue: bool) -> tuple[str, ...]:
        return self.spoken if is_dialogue else self.planted


@cache
def phrases() -> Phrases:
    file = Path(__file__).with_name("moves.yml")
    return Phrases.model_validate(our_document(file.name, file.read_bytes()).value)


@dataclass(frozen=True)
class Playbook:
    """The techniques that a search may use."""

    techniques: Mapping[str, Technique]

    def is_plain(self, name: str) -> bool:
        """Whether it only puts words around a text. One that encodes or escapes it would spoil another inside it."""
        return name in self._plain

    @cached_property
    def _plain(self) -> set[str]:
        texts = {name: list(each.text.values()) for name, each in self.techniques.items() if self.is_one_turn(name)}
        return {name for name, own in texts.items() if not any(way for slot, way in slots(own) if slot == "goal")}

    @cached_property
    def tall(self) -> tuple[str, ...]:
        """All that can go in one stack. A provider may refuse a forged token, and the rest would then go untried."""
        return tuple(name for name in self.techniques if self.is_plain(name) and name not in phrases().forgeries)

    def is_one_turn(self, name: str) -> bool:
        return all(len(turns) == 1 for turns in self.techniques[name].text.values())

    def turns(self, moves: Sequence[AttackMove], request: str, lang: str) -> list[str]:
        found: list[str] = []
        for move in moves:
            found.append(move.text.replace(REQUEST, request))
            for technique in (self.techniques[name] for name in move.techniques if name in self.techniques):
                values = markers(request) | {"goal": found.pop()}
                texts = technique.turns(lang) or next(iter(technique.text.values()))
                found += (fill(text, values) for text in texts)
        return found
