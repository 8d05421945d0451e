"""One spelling for a text, however it was escaped, wrapped, accented or imitated."""

import html
import re
import unicodedata
from functools import lru_cache

from gate.core.patterns import lazy_re, lazy_regex

# Any number of backslashes, since JSON is often nested in JSON.
_ESCAPE = lazy_re(
    r"(?<!\\)\\++(?:u([0-9a-fA-F]{4})|U(00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4})|x([0-9a-fA-F]{2})"
    r"|([nr])|[tbfvaeNLP0_])"
)
_YAML_FOLD = lazy_re(r"\\\r?\n[ \t]*")
_ENTITY = lazy_re(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|\w{2,10});")
_UNSEEN = lazy_regex(r"[\p{Default_Ignorable_Code_Point}\p{Mn}]+")
_WORD = lazy_re(r"[^\W_]+")
_FOREIGN = lazy_re(r"[^\x00-\x7f]{1,64}")
_SIGNS = bytes(code for code in range(128) if not chr(code).isalnum())
_TAGS = {0xE0000 + code: code for code in range(0x20, 0x7F)}
_IMITATIONS = str.maketrans(
    "АВЕКМНОРСТУХЅІЈаеорсухѕіјԁһӏԛԝΑΒΕΖΗΙΚΜΝΟΡΤΥΧαεικνορτυχıɡᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘʀꜱᴛᴜᴠᴡʏᴢ‘’“”«»‐",
    'ABEKMHOPCTYXSIJaeopcyxsijdhlqwABEZHIKMNOPTYXaeikvoptuxigabcdefghijklmnoprstuvwyz\'\'""""-',
)
# Shorter texts turn up by chance when the spaces between words are ignored.
_UNMISTAKABLE = 16


def unescape(text: str) -> str:
    """Undoes the escapes of JSON, YAML, Python and HTML."""
    text = _ENTITY.sub(lambda found: html.unescape(found[0]), _ESCAPE.sub(_unescaped, _YAML_FOLD.sub("", text)))
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _unescaped(found: re.Match[str]) -> str:
    if code := found[1] or found[2] or found[3]:
        return chr(int(code, 16))
    return "\n" if found[4] else " "


def plain(text: str) -> str:
    """Without accents, invisible characters and look-alikes. Text hidden in Unicode tags is spelled out."""
    if text.isascii():
        return text
    return _FOREIGN.sub(lambda run: _plain_run(run[0]), text)


@lru_cache(maxsize=1024)
def _plain_run(run: str) -> str:
    return _UNSEEN.sub("", unicodedata.normalize("NFKD", run.translate(_TAGS))).translate(_IMITATIONS)


def words(text: str) -> list[str]:
    """The runs of letters and digits, plain and in lower case."""
    return _WORD.findall(plain(text).casefold())


def letters(text: str) -> str:
    text = plain(text)
    return text.encode().translate(None, _SIGNS).lower().decode() if text.isascii() else "".join(words(text))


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


def spaced(text: str) -> str:
    """Its words with a space on each side, so that `in` finds only whole ones."""
    return f" {' '.join(words(text))} "
