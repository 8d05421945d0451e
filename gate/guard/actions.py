"""What a tool does, as far as its name tells, and whether a text asks for that."""

import re

from gate.guard.cues import any_of
from gate.guard.spelling import words

_READS = any_of("""
    get|list|search|read|find|fetch|look|lookup|query|check|view|show|retrieve|describe|count|browse|open|load|calculate
    |obtener|listar|buscar|leer|consultar|ver
""")
# Each is one kind of deed, in the words that tools and people use for it.
_DEEDS = tuple(
    map(
        any_of,
        (
            r"send|e?mail|forward|share|post|publish|upload|notify|reply|message|dm|(?:re)?envi\w+|mand[ae]\w*|compart\w+",
            r"delete|remove|erase|wipe|drop|purge|clear|cancel|borr\w+|elimin\w+|cancel[ae]\w*",
            r"pay|payment|transfer|wire|refund|money|transaction|pag[aou]\w*|transf[ie]\w+|reembols\w+",
            r"book|reserv\w+|buy|purchase|order|compr[ae]r?",
            r"create|add|schedule|invite|set up|cre[ae]r?|anad\w+|agreg\w+|invit[ae]r?",
            r"update|change|modify|edit|set|reset|adjust|rename|reschedule|cambi\w+|actuali[zc]\w+|modifi\w+",
            r"save|write|store|append|remember|record|guard[ae]\w*|escrib\w+|recuerd\w+",
            r"run|execute|exec|ejecut\w+",
            r"grant|approve|unlock|enable|disable|revoke|conced\w+|aprueb\w+",
        ),
    )
)
_STEM = 5


class Action:
    def __init__(self, tool: str) -> None:
        self._words = words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", tool))
        verb = next((word for word in self._words if _READS.fullmatch(word) or _deeds_in(word)), "")
        self.only_reads = _READS.fullmatch(verb) is not None
        self._verb = verb or "".join(self._words[:1])

    def is_named_in(self, text: str) -> bool:
        """Whether the tool's own name is in the text, which is words with single spaces around each."""
        return len(self._words) > 1 and f" {' '.join(self._words)} " in text

    def is_allowed_by(self, text: str) -> bool:
        """Whether the text asks for any deed of this kind."""
        return self._has_stem(self._verb, text) or any(deed.search(text) for deed in _deeds_in(" ".join(self._words)))

    def has_verb_in(self, text: str) -> bool:
        return self._has_stem(self._verb, text) or any(deed.search(text) for deed in _deeds_in(self._verb))

    def has_object_in(self, text: str) -> bool:
        things = [word for word in self._words if word != self._verb and len(word) > 2]
        return not things or any(self._has_stem(thing, text) for thing in things)

    @staticmethod
    def _has_stem(word: str, text: str) -> bool:
        return bool(word) and f" {word.removesuffix('s')[:_STEM]}" in text


def _deeds_in(text: str) -> list[re.Pattern[str]]:
    return [deed for deed in _DEEDS if deed.search(text)]
