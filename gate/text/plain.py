"""Text without accents, markup or unusual spaces, which remembers where each character came from."""

import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from gate.core.patterns import lazy_re

# Markdown emphasis and LaTeX, which models put in the middle of an amount: **$5** million, \$1{,}200 \text{ USD}.
_ODD = lazy_re(
    r"(?=[^ -)+-\[a-z|~\n]|\$)"  # Most characters fail this at once.
    r"(?:(?P<markup>(?<!\d)\*\*|\*\*(?!\d)|__|`|\$\$|\\(?:text|textbf|mathbf|mathrm|left|right)\b|\\[()\[\],;!]|\\(?=[$%])"
    r"|(?<=[^\s*])[*_](?![\w*(]| ?[\d$])|(?<![\w*)])[*_](?=[^\s*])"
    r"|(?<=\d)\{(?=[,.]\})|(?<=\d\{[,.])\})|[^ -z|~\n])"
)
_SAME = {"−": "-", "‑": "-", "‐": "-", "’": "'", "\t": " ", "\r": " ", "{": " ", "}": " ", "º": "º", "ª": "º"}


@dataclass(frozen=True)
class Plain:
    text: str
    origins: list[int]  # For each character, and for the end, its offset in the original.

    @classmethod
    def of(cls, original: str) -> "Plain":
        pieces: list[str] = []
        origins: list[int] = []
        done = 0
        for odd in _ODD.finditer(original):
            simple = "" if odd["markup"] else _simple(odd[0])
            pieces += original[done : odd.start()], simple
            origins += [*range(done, odd.start()), *[odd.start()] * len(simple)]
            done = odd.end()
        return cls("".join(pieces) + original[done:], [*origins, *range(done, len(original) + 1)])

    def span(self, start: int, end: int) -> tuple[int, int]:
        return self.origins[start], self.origins[end - 1] + 1


def fold(text: str) -> str:
    return _ODD.sub(lambda odd: "" if odd["markup"] else _simple(odd[0]), text).lower()


@lru_cache(maxsize=1024)
def _simple(character: str) -> str:
    if character in _SAME:
        return _SAME[character]
    category = unicodedata.category(character)
    if category in ("Mn", "Cf"):
        return ""
    if category == "No":  # A footnote mark is no digit of the number before it.
        return " "
    return "".join(part for part in unicodedata.normalize("NFKD", character) if not unicodedata.combining(part))
