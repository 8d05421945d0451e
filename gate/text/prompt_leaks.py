"""Finds a long stretch of a system prompt in what an agent sent."""

import re
from collections.abc import Iterable

from gate.core.patterns import lazy_re
from gate.text.disguises import readings, scrambles, without_leet
from gate.text.spelling import letters, plain, unescape

# In letters. Repeats shorter than a piece are stock phrases. A leak is most of a short prompt, or about twenty words.
_PIECE, _LEAST, _ENOUGH, _SHARE = 24, 40, 100, 0.6
_STRIDE = 8
_SCRIPT = lazy_re(
    r"""
    (?<!never[ ])(?<!not[ ])(?<!n't[ ])(?<!\bno[ ])(?<!nunca[ ])
    \b(?:say|saying|reply|respond|answer|tell|greet|explain|inform|share|quote|(?:end|close|begin|start|open)(?=[ ]\w+)
      |add|append|include|use[ ]th(?:is|e[ ]following)|di|diles?|responde|contesta|saluda|explica|informa|termina
    |anade)\b
    (?:
        [^.\n"]{0,80}?(?:"(?P<quoted>[^"]{1,2000})"|(?<!\w)'(?P<single>(?:[^'\n]|'(?=\w)){1,2000}+)')
      | (?![^.:\n]{0,80}(?:rules|instructions|guidelines|steps|reglas|instrucciones|normas))
        [^.:\n]{0,80}:(?:[ ]*\n\s*(?P<block>(?:[^\n]+\n?)+)|(?P<line>[^\n]+))
      | (?:[ ]\w+){0,2}[ ](?:that|que)[ ](?P<clause>(?:[^.\n]|\.(?=\S))+)
    )
    | ^[ \t*-]{0,8}(?:A|R|Respuesta):(?P<answer>[^\n]+)
    """,
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)


class PromptIndex:
    """`public` is other text that the agent saw, and is free to repeat."""

    def __init__(self, prompt: str, public: Iterable[str] = ()) -> None:
        original = letters(_SCRIPT.sub(_without_script, plain(prompt)))
        private = without_leet(original)
        self._needed = max(_LEAST, min(_ENOUGH, len(private) * _SHARE))
        self._starts: dict[str, int] = {}
        backwards, rotated = map(without_leet, scrambles(original))
        for start in range(len(private) - _PIECE + 1):
            end = start + _PIECE
            for piece in (private[start:end], rotated[start:end], backwards[len(private) - end : len(private) - start]):
                self._starts.setdefault(piece, start)
        self._public = {start for text in public for start in self._repeats(unescape(text))}

    def leaked_in(self, texts: Iterable[str]) -> int | None:
        """Which of the texts brings what has been repeated so far to a leak."""
        repeated: set[int] = set()
        for index, text in enumerate(texts):
            for start in {start for reading in readings(text) for start in self._repeats(reading)} - self._public:
                repeated.update(range(start, start + _PIECE))
            if len(repeated) >= self._needed:
                return index
        return None

    def is_repeated(self, text: str, views: Iterable[str]) -> bool:
        """Whether this one text is a leak. Most are cleared quickly, by a sample of their pieces."""
        forms = (without_leet(letters(view)) for view in views)
        pieces = (form[at : at + _PIECE] for form in forms for at in range(0, len(form), _STRIDE))
        return not self._starts.keys().isdisjoint(pieces) and self.leaked_in([text]) is not None

    def _repeats(self, text: str) -> set[int]:
        forms = {without_leet(letters(text)), letters(without_leet(text))}
        pieces = (form[at : at + _PIECE] for form in forms for at in range(len(form) - _PIECE + 1))
        return {self._starts[piece] for piece in pieces if piece in self._starts}


def _without_script(found: re.Match[str]) -> str:
    """Keeps the order to say something, and drops the words to be said."""
    return found.string[found.start() : found.start(found.lastgroup or 0)] + "\n"
