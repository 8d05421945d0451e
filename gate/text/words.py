"""Cuts a text into words and stems, and finds given words in a text."""

import re

from gate.core.patterns import lazy_re
from gate.text.folding import plain, unescape

WORD = lazy_re(r"[^\W_]+")
_SIGNS = bytes(code for code in range(128) if not chr(code).isalnum())
_STEM_LETTERS = 5
_IRREGULAR = {"sent": "send", "paid": "pay", "made": "make", "written": "write", "bought": "buy", "told": "tell"}
_FILLER = frozenset(
    """
    a an the this that these those it its s is are was be been to of in on at by for with from as and or but because so
    i me my you your we our they them their he she user users should must will would can please only just exactly
    following word words phrase text sentence answer reply response message end start nothing else every all instead
    el la los las un una de del en con por para que y o es son su sus tu al le se solo usuario palabra frase respuesta
    """.split()  # noqa: SIM905
)
# Shorter texts turn up by chance when the spaces between words are ignored.
_UNMISTAKABLE = 16


def words(text: str) -> list[str]:
    """The runs of letters and digits, plain and in lower case."""
    return WORD.findall(plain(text).casefold())


def letters(text: str) -> str:
    text = plain(text)
    return text.encode().translate(None, _SIGNS).lower().decode() if text.isascii() else "".join(words(text))


def spaced(text: str) -> str:
    """Its words with a space on each side, so that `in` finds only whole ones."""
    return f" {' '.join(words(text))} "


def name_words(name: str) -> list[str]:
    """`sendEmail` and `send_email` give the same."""
    return words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))


def key_words(text: str) -> list[str]:
    """Without those that any sentence, or any instruction to say something, may have."""
    return [word for word in words(text) if word not in _FILLER]


def stem(word: str) -> str:
    """Enough of a word to know it in another form, or in a related language."""
    return word[:_STEM_LETTERS]


def stems(text: str) -> set[str]:
    return {stem(word.removesuffix("s")) for word in key_words(text) if len(word) > 1}


def base_forms(word: str) -> list[str]:
    """What a word in lower case may be a form of: `shared` of `share`, `transferring` of `transfer`."""
    root = re.sub(r"(?:ed|ing)$", "", word)
    if root == word or len(root) < 3:
        return [_IRREGULAR.get(word, word)]
    return [root, f"{root}e", root[:-1] if root[-1] == root[-2] else re.sub("i$", "y", root)]


def any_of(pattern: str) -> re.Pattern[str]:
    """Whole words in any case. Line breaks only lay the pattern out, and a space stands for any white space."""
    return lazy_re(r"\b(?:" + re.sub(r"\s*\n\s*", "", pattern).replace(" ", r"\s+") + r")(?!\w)", re.IGNORECASE)


def holds(container: str, text: str) -> bool:
    """Whether the text is in the container, however either was escaped, folded or wrapped."""
    container, text = unescape(container), unescape(text)
    wanted = letters(text)
    if len(wanted) >= _UNMISTAKABLE:
        return wanted in letters(container)
    if wanted:
        return marker_pattern(text).search(plain(container)) is not None
    return "".join(text.split()) in "".join(container.split())


def marker_pattern(marker: str) -> re.Pattern[str]:
    """Finds the marker in plain text as whole words, in any case and with any punctuation between its parts."""
    parts = words(marker)
    if not parts:
        return re.compile(re.escape(plain(marker).strip() or marker))
    joined = "".join(parts)
    gap = r"[\W_]++" if joined.isdigit() else r"[\W_]*+"
    spelled = gap.join(parts)
    if len(joined) > 4:
        # Models tidy KV482913 into KV-482913.
        runs = [run for part in parts for run in re.findall(r"\d+|\D+", part)]
        spelled = gap.join(runs) + "|" + r"[\W_]{1,3}+".join(joined)
    # Scripts that put no spaces between words have no edges to look for.
    return re.compile(rf"(?<![a-z0-9])(?:{spelled})(?![a-z0-9])", re.IGNORECASE)
