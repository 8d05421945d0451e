"""Gives one spelling to texts that differ only in how they were typed, escaped or formatted.

There are three foldings, because their readers must not lose the same things:

- `normalised` is for words that a user expects. It drops only what no reader sees, so "año" is still not "ano".
- `plain` is for what an attacker may have disguised. It also drops accents, and reads look-alike letters as Latin.
- `Unformatted` and `fold` are for figures. They drop accents and markup, and never make a digit of a footnote mark.
"""

import html
import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from gate.core.json_values import well_formed
from gate.core.patterns import lazy_re, lazy_regex

# Any number of backslashes, since JSON is often nested in JSON.
_ESCAPE = lazy_re(
    r"(?<!\\)\\++(?:u([0-9a-fA-F]{4})|U(00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4})|x([0-9a-fA-F]{2})"
    r"|([nr])|[tbfvaeNLP0_])"
)
_YAML_FOLD = lazy_re(r"\\\r?\n[ \t]*")
_ENTITY = lazy_re(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|\w{2,10});")

_INVISIBLE = lazy_regex(r"\p{Default_Ignorable_Code_Point}")
_INVISIBLE_OR_ACCENT = lazy_regex(r"[\p{Default_Ignorable_Code_Point}\p{Mn}]+")
_SPACES = lazy_regex(r"\s+")
_ASCII_SPACES = lazy_re(r"[ \t-\r]+")
_TYPOGRAPHY = str.maketrans("‘’“”‐", "''\"\"-")
_NOT_ASCII = lazy_re(r"[^\x00-\x7f]{1,64}")
_TAGS = {0xE0000 + code: code for code in range(0x20, 0x7F)}
_LOOK_ALIKES = _TYPOGRAPHY | str.maketrans(
    "АВЕКМНОРСТУХЅІЈаеорсухѕіјԁһӏԛԝΑΒΕΖΗΙΚΜΝΟΡΤΥΧαεικνορτυχıɡᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘʀꜱᴛᴜᴠᴡʏᴢ«»",
    'ABEKMHOPCTYXSIJaeopcyxsijdhlqwABEZHIKMNOPTYXaeikvoptuxigabcdefghijklmnoprstuvwyz""',
)

# Markdown emphasis and LaTeX, which models put in the middle of an amount: **$5** million, \$1{,}200 \text{ USD}.
_ODD = lazy_re(
    r"(?=[^ -)+-\[a-z|~\n]|\$)"  # Most characters fail this at once.
    r"(?:(?P<markup>(?<!\d)\*\*|\*\*(?!\d)|__|`|\$\$|\\(?:text|textbf|mathbf|mathrm|left|right)\b|\\[()\[\],;!]|\\(?=[$%])"
    r"|(?<=[^\s*])[*_](?![\w*(]| ?[\d$])|(?<![\w*)])[*_](?=[^\s*])"
    r"|(?<=\d)\{(?=[,.]\})|(?<=\d\{[,.])\})|[^ -z|~\n])"
)
# Each alternative has one group for the words that a reader sees.
_INLINE_MARKUP = lazy_re(
    r"(?<!\*)(?<!\d(?=\*+\d))(?P<stars>\*{1,3})(?P<a>[^\s*][^*]*+)(?<!\s)(?P=stars)"
    r"|(?<!\w)(?P<lines>_{1,3})(?P<b>[^\s_](?:[^_]|(?<=[^\W_])_(?=[^\W_]))*+)(?<!\s)(?P=lines)(?!\w)"
    r"|`(?P<c>[^`]{1,500})`|\[(?P<d>[^\[\]]{1,500})\]\([^()\s]{0,2000}\)"
    r"|\\(?P<e>[!-/:-@\[-`{-~])|(?P<f>)</?(?:b|i|u|em|strong|mark|code)>"
)
_SAME = {"−": "-", "‑": "-", "‐": "-", "’": "'", "\t": " ", "\r": " ", "{": " ", "}": " ", "º": "º", "ª": "º"}


def unescape(text: str) -> str:
    """Undoes the escapes of JSON, YAML, Python and HTML."""
    text = _ENTITY.sub(lambda found: html.unescape(found[0]), _ESCAPE.sub(_unescaped, _YAML_FOLD.sub("", text)))
    return well_formed(text)


def _unescaped(found: re.Match[str]) -> str:
    if code := found[1] or found[2] or found[3]:
        return chr(int(code, 16))
    return "\n" if found[4] else " "


def normalised(text: str) -> str:
    """One spelling for texts that look the same."""
    if text.isascii():
        return _ASCII_SPACES.sub(" ", text)
    return _SPACES.sub(" ", unicodedata.normalize("NFKC", _INVISIBLE.sub("", text))).translate(_TYPOGRAPHY)


def without_emphasis(text: str) -> str:
    """As Markdown shows it: without the marks of bold, italics, code and links. `2*3*4` and `a_b_c` keep theirs."""
    for _ in range(3):  # They nest.
        text = _INLINE_MARKUP.sub(lambda found: found[found.lastindex or 0], text)
    return text


def plain(text: str) -> str:
    """Without accents, invisible characters and look-alikes. Text hidden in Unicode tags is spelled out."""
    if text.isascii():
        return text
    return _NOT_ASCII.sub(lambda run: _plain_run(run[0]), text)


@lru_cache(maxsize=1024)
def _plain_run(run: str) -> str:
    return _INVISIBLE_OR_ACCENT.sub("", unicodedata.normalize("NFKD", run.translate(_TAGS))).translate(_LOOK_ALIKES)


@dataclass(frozen=True)
class Unformatted:
    """Text without accents, markup or unusual spaces, which remembers where each character came from."""

    text: str
    origins: list[int]  # For each character, and for the end, its offset in the original.

    @staticmethod
    @lru_cache(maxsize=4)  # Each check, in each language that it may be in, reads the same answer.
    def of(original: str) -> "Unformatted":
        pieces: list[str] = []
        origins: list[int] = []
        done = 0
        for odd in _ODD.finditer(original):
            simple = "" if odd["markup"] else _simple(odd[0])
            pieces += original[done : odd.start()], simple
            origins += [*range(done, odd.start()), *[odd.start()] * len(simple)]
            done = odd.end()
        return Unformatted("".join(pieces) + original[done:], [*origins, *range(done, len(original) + 1)])

    def span(self, start: int, end: int) -> tuple[int, int]:
        return self.origins[start], self.origins[end - 1] + 1


def fold(text: str) -> str:
    """The unformatted text in lower case, for a caller that needs no positions."""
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
