"""Reduces text to the words that say what a figure is, with one spelling for each meaning."""

from collections.abc import Iterable, Iterator
from functools import cache

from gate.checks.grounding.words.glossary import AMOUNTS, BASES, COUNTS, FILLER, METRICS, OTHERS, PLACES, RATES
from gate.core.patterns import lazy_re
from gate.text.folding import fold

Words = tuple[str, ...]
Aliases = tuple[tuple[str, tuple[str, ...]], ...]
_Phrases = dict[str, list[tuple[Words, Words]]]

_HUMP = lazy_re(r"(?<=[a-z]{2})(?=[A-Z][a-z]|[A-Z]{3})(?<!Yo)(?<!Mo)")
_WORD = lazy_re(r"[^\W\d_]+|\d+")


def split_words(text: str) -> list[str]:
    """`netRevenue`, `net_revenue` and "Net revenue" give the same words."""
    spaced = _HUMP.sub(" ", text).replace("_", " ")
    return _WORD.findall(spaced.lower() if spaced.isascii() else fold(spaced))


def _stems(text: str) -> Words:
    return tuple(map(_singular, split_words(text)))


def _singular(word: str) -> str:
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-1] if len(word) > 3 and word[-1] == "s" != word[-2] else word


_FILLER = frozenset(_stems(FILLER))


class Lexicon:
    def __init__(self, aliases: Aliases = ()) -> None:
        self._phrases = _glossary()
        self._known: dict[str, Words] = {}
        for name, others in aliases:
            meaning = self.words(name) or _stems(name)
            self._phrases = _indexed(((_stems(other), meaning) for other in (name, *others)), self._phrases)
            self._known.clear()

    def words(self, text: str) -> Words:
        if text not in self._known:
            self._known[text] = tuple(self._meanings(_stems(text)))
        return self._known[text]

    def capitalised(self, text: str) -> Words:
        return self.words(" ".join(word for word in text.split() if not word.islower()))

    def names_metric(self, text: str) -> bool:
        return not METRICS.isdisjoint(self.words(text))

    def has(self, word: str) -> bool:
        """Whether the word is a business term by itself. A place is none."""
        stems = _stems(word)
        entries = self._phrases.get(stems[0], ()) if stems else ()
        return any(phrase == stems and places().isdisjoint(meaning) for phrase, meaning in entries)

    def _meanings(self, stems: Words) -> Iterator[str]:
        at = 0
        while at < len(stems):
            for phrase, meaning in self._phrases.get(stems[at], ()):
                if stems[at : at + len(phrase)] == phrase:
                    yield from meaning
                    at += len(phrase)
                    break
            else:
                if stems[at] not in _FILLER:
                    yield stems[at]
                at += 1


@cache
def _glossary() -> _Phrases:
    entries = (AMOUNTS | RATES | COUNTS | BASES | OTHERS | PLACES).items()
    pairs = ((_stems(each), tuple(key.split())) for key, spellings in entries for each in [key, *spellings.split(",")])
    return _indexed((*_countries(), *pairs), {})


@cache
def places() -> frozenset[str]:
    """Countries and sales regions that have a one-word name."""
    return frozenset({*(words[0] for _, words in _countries() if len(words) == 1), *PLACES})


def _countries() -> Iterator[tuple[Words, Words]]:
    """Each Spanish name, with the English one."""
    from babel import Locale

    english = Locale("en").territories
    names = ((name, english[code]) for code, name in Locale("es").territories.items() if code.isalpha())
    return ((_stems(name), tuple(word for word in _stems(own) if word not in _FILLER)) for name, own in names)


def _indexed(pairs: Iterable[tuple[Words, Words]], known: _Phrases) -> _Phrases:
    """Phrases by their first word: the longest first, and then the newest."""
    index = dict(known)
    for phrase, meaning in pairs:
        if phrase:
            index[phrase[0]] = sorted([(phrase, meaning), *index.get(phrase[0], ())], key=lambda pair: -len(pair[0]))
    return index
