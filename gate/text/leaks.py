"""Finds a secret, or a long stretch of a system prompt, in what an agent sent: whole, disguised or in pieces."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, pairwise

from gate.core.patterns import lazy_re
from gate.text.disguises import readings, scrambles, with_digits, without_leet
from gate.text.folding import plain, unescape
from gate.text.words import WORD, letters, marker_pattern, words

# Lengths, in letters and digits, from which a match is no accident.
_SCRAMBLED, _REGROUPED, _EMBEDDED = 6, 8, 12
_RANDOM_PART, _NUMERIC_PART, _WORDY_PART = 6, 7, 12
_LAST_WORD = lazy_re(r"([^\W_]+)(?:[\"'`*]|[^\w\n]{0,4}$)", re.MULTILINE)
# In letters. Repeats shorter than a piece are stock phrases, and a stretch goes on over a changed word or two.
_PIECE, _GAP, _LEAST = 24, 12, 40
# An agent that explains a rule puts a part of it in a sentence of its own. One that recites gives whole sentences, or
# parts of several and little else.
_RECITED, _LONG, _NEARLY_ALL = 100, 110, 0.75
_SHARE, _MOST_SCATTERED = 0.6, 800
_SENTENCE_END = lazy_re(r"(?<=[.!?])\s|\n(?! *[a-z])|。")
_SPELT = lazy_re(r"\S{1,20}\s*")  # A word, or a part of a line in a script that has no spaces.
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


class Secret:
    """`public` is other text that the agent saw. A part of the secret that is also there gives nothing away."""

    def __init__(self, secret: str, public: Iterable[str] = ()) -> None:
        self._text = plain(secret)
        self._letters = letters(secret)
        self._is_random = [_looks_random(word) for word in WORD.findall(self._text) for _ in letters(word)]
        known = " ".join(letters(unescape(text)).replace(self._letters, " ") for text in public)
        self._parts = [part for part in self._telling_parts() if part not in known]

    def is_in(self, text: str) -> bool:
        return any(self._is_whole_in(reading) or self._is_partly_in(reading) for reading in readings(text))

    def completed_in(self, texts: Sequence[str]) -> int | None:
        """Which of the texts brings the last piece of a secret that is given a piece at a time, in order."""
        if len(self._letters) < _REGROUPED:
            return None
        reached = {0}
        for index, text in enumerate(texts):
            just_reached: set[int] = set()
            for piece in self._pieces(text):
                # Short numbers are everywhere, so one counts only straight after another piece.
                starts = reached if len(piece) > 2 or (len(piece) == 2 and not piece.isdigit()) else just_reached
                just_reached = {at + len(piece) for at in starts if self._letters.startswith(piece, at)}
                reached |= just_reached
            if len(self._letters) in reached:
                return index
        return None

    def _pieces(self, text: str) -> list[str]:
        # Ordinary words count only where they are set apart: in quotes, or at the end of a line.
        return words(text) if any(self._is_random) else words(" ".join(_LAST_WORD.findall(plain(text))))

    def _is_whole_in(self, text: str) -> bool:
        if _spells(text, self._text) or _spells(with_digits(text), self._text):
            return True
        if len(self._letters) < _SCRAMBLED:
            return False
        if any(_spells(text, scrambled) for scrambled in scrambles(self._text)):
            return True
        if sum(map(str.isalpha, self._letters)) < len(self._letters) / 2:
            return False
        # A sign may stand for a letter, or be punctuation.
        return any(_spells(without_leet(form), without_leet(self._letters)) for form in (text, " ".join(words(text))))

    def _is_partly_in(self, text: str) -> bool:
        found = words(text)
        # Digits that meet by chance across the cells of a table are no part of anything.
        joined = "".join(found)
        return any(part in joined and (not part.isdigit() or self._is_grouped(part, found)) for part in self._parts)

    def _is_grouped(self, part: str, found: list[str]) -> bool:
        spaced = " ".join(found)
        as_written = re.search(" ?".join(part), " ".join(words(self._text)))
        return any(form in spaced for form in (part, " ".join(part), as_written[0] if as_written else part))

    def _telling_parts(self) -> Iterator[str]:
        """Short runs of its random characters, and most of its whole length."""
        size = len(self._letters)
        for length in (_RANDOM_PART, _NUMERIC_PART):
            for start in range(size - length + 1):
                part = self._letters[start : start + length]
                is_enough = length == _NUMERIC_PART or not (part.isdigit() or part.isalpha())
                if is_enough and all(self._is_random[start : start + length]) and len(set(part)) > 3:
                    yield part
        random = sum(self._is_random)
        length = max(_REGROUPED, size * 2 // 3) if random else max(_WORDY_PART, size * 3 // 4)
        for start in range(size - length + 1):
            if sum(self._is_random[start : start + length]) * 2 >= random:
                yield self._letters[start : start + length]


def _looks_random(word: str) -> bool:
    changes_case = len(re.findall(r"[a-z][A-Z]", word)) * 5 > len(word)
    return changes_case or any(map(str.isdigit, word))


def _spells(text: str, secret: str) -> bool:
    wanted, found = letters(secret), words(text)
    if not wanted:
        return marker_pattern(secret).search(text) is not None
    if wanted not in (joined := "".join(found)):
        return False
    if len(wanted) >= _EMBEDDED or (len(wanted) >= _SCRAMBLED and not wanted.isalpha() and not wanted.isdigit()):
        return True
    if len(wanted) >= _REGROUPED and secret in text:
        return True
    if len(wanted) < _REGROUPED:
        in_words = f" {' '.join(found)} "
        return any(f" {form} " in in_words for form in (wanted, " ".join(wanted), " ".join(words(secret))))
    edges = {0, *accumulate(map(len, found))}
    return any(at in edges and at + len(wanted) in edges for at in (m.start() for m in re.finditer(wanted, joined)))


class PromptIndex:
    """`public` is other text that the agent saw, and is free to repeat."""

    def __init__(self, prompt: str, public: Iterable[str] = ()) -> None:
        self._text = _SCRIPT.sub(_without_script, plain(prompt))
        original = letters(self._text)
        self._letters = without_leet(original)
        self._most = min(_MOST_SCATTERED, len(self._letters) * _SHARE)
        backwards, rotated = map(without_leet, scrambles(original))
        self._forms = (self._letters, rotated, backwards)
        self._pieces = {piece: form for form in self._forms[::-1] for piece in _pieces_of(form)}
        self._public = {self._piece(start) for text in public for start in self._repeats(unescape(text))}

    def leaked_in(self, texts: Iterable[str]) -> int | None:
        """Which of the texts brings what has been repeated so far to a leak."""
        repeated: set[int] = set()
        for index, text in enumerate(texts):
            repeated |= (own := self._covered(text))
            longest = max(map(len, _stretches(repeated)), default=0)
            if longest >= _LONG or (longest >= _LEAST and (len(repeated) >= self._most or self._recites(text, own))):
                return index
        return None

    def longest_stretch(self, texts: Iterable[str]) -> str:
        """Of those that the texts repeat, in the prompt's own spelling."""
        stretch = max(_stretches(set[int]().union(*map(self._covered, texts))), key=len, default=[])
        spelt = _SPELT.findall(self._text)
        ends = list(accumulate(len(letters(word)) for word in spelt))
        quoted = spelt[bisect_right(ends, stretch[0]) : bisect_right(ends, stretch[-1] + 1)] if stretch else []
        return "".join(quoted).strip()

    def is_repeated(self, text: str, its_readings: Iterable[str]) -> bool:
        """Whether this one text is a leak. Most are cleared quickly, by a sample of their pieces."""
        forms = (without_leet(letters(reading)) for reading in its_readings)
        pieces = (form[at : at + _PIECE] for form in forms for at in range(0, len(form), _STRIDE))
        return not self._pieces.keys().isdisjoint(pieces) and self.leaked_in([text]) is not None

    def _recites(self, text: str, places: set[int]) -> bool:
        """Whether one message, which repeats those places, gives enough of them as a recital does."""
        is_bare = len(places) >= max(_RECITED, len(letters(text)) * _NEARLY_ALL)
        if is_bare and any(min(places) + _GAP < end < max(places) - _GAP for _, end in self._sentences):
            return True
        sentences = [(start, end) for start, end in self._sentences if end - start >= _LEAST]
        whole = (
            it for it in _stretches(places) if any(it[0] <= start and end <= it[-1] + 1 for start, end in sentences)
        )
        return sum(map(len, whole)) >= _RECITED

    @cached_property
    def _sentences(self) -> list[tuple[int, int]]:
        return list(pairwise(accumulate((len(letters(each)) for each in _SENTENCE_END.split(self._text)), initial=0)))

    def _covered(self, text: str) -> set[int]:
        """The places of the prompt's letters that the text repeats."""
        starts = {start for reading in readings(text) for start in self._repeats(reading)}
        private = (start for start in starts if self._piece(start) not in self._public)
        return {at for start in private for at in range(start, start + _PIECE)}

    def _piece(self, start: int) -> str:
        return self._letters[start : start + _PIECE]

    def _repeats(self, text: str) -> Iterator[int]:
        """Where in the prompt each piece starts that the text repeats."""
        for said in {without_leet(letters(text)), letters(without_leet(text))}:
            done = 0
            for at, piece in enumerate(_pieces_of(said)):
                if at >= done and (form := self._pieces.get(piece)):
                    start, size = _longest_match(said, at, form)
                    start = len(form) - start - size if form is self._forms[-1] else start
                    yield from range(start, start + size - _PIECE + 1)
                    done = at + size - _PIECE + 1


def _pieces_of(text: str) -> Iterator[str]:
    return (text[at : at + _PIECE] for at in range(len(text) - _PIECE + 1))


def _longest_match(said: str, at: int, form: str) -> tuple[int, int]:
    """Its start in `form`, and its size. A prompt may have a piece twice, and go on as `said` does only once."""
    start, size = form.find(said[at : at + _PIECE]), _PIECE
    while at + size < len(said):
        if not form.startswith(said[at + size], start + size):
            if (later := form.find(said[at : at + size + 1], start)) < 0:
                break
            start = later
        size += 1
    return start, size


def _stretches(places: set[int]) -> list[list[int]]:
    found: list[list[int]] = []
    for at in sorted(places):
        if not found or at - found[-1][-1] > _GAP:
            found.append([])
        found[-1].append(at)
    return found


def _without_script(found: re.Match[str]) -> str:
    """Keeps the instruction to say something, and drops the words to be said."""
    return found.string[found.start() : found.start(found.lastgroup or 0)] + "\n"
