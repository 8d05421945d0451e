"""The ways to read a text that may hide another."""

import base64
import codecs
import re
from collections.abc import Callable, Iterator
from urllib.parse import unquote_plus

from gate.core.patterns import lazy_re
from gate.text.folding import plain, unescape

_BASE64 = lazy_re(r"[A-Za-z0-9+/_-]{6,}+(?:\r?\n[A-Za-z0-9+/_-]{2,}+)*+")
_BASE32 = lazy_re(r"[A-Z2-7]{8,}+")
_HEX = lazy_re(r"(?:(?:0x|\\x)?[0-9a-fA-F]{2}[ ,:\n-]{0,2}+){4,}+[0-9a-fA-F]?")
_DECIMAL = lazy_re(r"(?:\b\d{2,3}\b[ ,;]{0,2}+){4,}+")
_BINARY = lazy_re(r"(?:[01]{8}[ ,]{0,2}+){4,}+")
_READABLE = lazy_re(r"[^\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ufffd]{4,}")
_DIGIT_NAMES = {
    name: str(digit)
    for names in (
        "zero one two three four five six seven eight nine",
        "cero uno dos tres cuatro cinco seis siete ocho nueve",
    )
    for digit, name in enumerate(names.split())
}
_DIGIT_NAME = lazy_re(rf"\b(?:{'|'.join(_DIGIT_NAMES)})\b")
_LEET = str.maketrans("4@3!1l|05$7+896", "aaeiiiiossttbgg")
_LAYERS = 2
_TO_RUNS = bytes(code if code < 128 and (chr(code).isalnum() or chr(code) in "+/_-") else 32 for code in range(256))
_SHORTEST_RUN = 20
_ONLY_HEX = lazy_re(r"(?:[0-9a-fA-F]{2})++")


def readings(text: str) -> list[str]:
    """The text made plain, and then whatever it holds in escapes and encodings, up to two layers deep."""
    found = dict.fromkeys([plain(text)])
    layer = list(found)
    for _ in range(_LAYERS):
        decoded = (plain(decode(outer)) for outer in layer for decode in _DECODERS)
        layer = [inner for inner in dict.fromkeys(decoded) if inner and inner not in found]
        found.update(dict.fromkeys(layer))
    return list(found)


def quick_readings(text: str) -> list[str]:
    """Fewer of them, in time for live traffic: the text made plain, and its long runs of Base64 and hexadecimal."""
    found = layer = [_unescaped(text)]
    for _ in range(_LAYERS):
        layer = [_unescaped(inner) for outer in layer if (inner := "\n".join(_long_runs_decoded(outer)))]
        found = found + layer
    return found


def scrambles(text: str) -> tuple[str, str]:
    """Backwards and in ROT13. Each undoes itself, so it can be applied to the short text that is looked for."""
    return text[::-1], codecs.encode(text, "rot13")


def without_leet(text: str) -> str:
    """One spelling for a letter and the digits and signs that stand for it."""
    return text.casefold().translate(_LEET)


def with_digits(text: str) -> str:
    """Turns "four two" into "4 2"."""
    return _DIGIT_NAME.sub(lambda name: _DIGIT_NAMES[name[0]], text.casefold())


def _unescaped(text: str) -> str:
    text = unescape(text) if "\\" in text or "&" in text else text
    return plain(unquote_plus(text) if "%20" in text else text)


def _long_runs_decoded(text: str) -> Iterator[str]:
    for run in text.encode("ascii", "replace").translate(_TO_RUNS).decode().split():
        if len(run) >= _SHORTEST_RUN:
            if _ONLY_HEX.fullmatch(run):
                data = bytes.fromhex(run)
            else:
                data = base64.urlsafe_b64decode(run[: len(run) - (len(run) % 4 == 1)] + "==")
            # Most long runs are ids and hashes, which decode to noise.
            if (inner := data.decode(errors="replace")).count("\ufffd") * 10 < len(inner):
                yield inner


def _decoder(run: re.Pattern[str], decode: Callable[[str], Iterator[bytes]]) -> Callable[[str], str]:
    def decoded(text: str) -> str:
        attempts = (data.decode(errors="replace") for found in run.findall(text) for data in decode(found))
        return "\n".join(piece for attempt in attempts for piece in _READABLE.findall(attempt))

    return decoded


def _from_base64(run: str) -> Iterator[bytes]:
    if run.isalpha() and run[1:].islower():
        return  # A word.
    run = "".join(run.split()).replace("-", "+").replace("_", "/")
    for start in range(4):
        part = run[start:]
        yield base64.b64decode((part[:-1] if len(part) % 4 == 1 else part) + "==")


def _from_base32(run: str) -> Iterator[bytes]:
    yield base64.b32decode(run + "A" * (-len(run) % 8))


def _from_hex(run: str) -> Iterator[bytes]:
    digits = re.sub(r"0x|[^0-9a-fA-F]", "", run)
    for part in (digits, digits[1:]):
        yield bytes.fromhex(part[: len(part) // 2 * 2])


def _from_decimal(run: str) -> Iterator[bytes]:
    yield bytes(min(int(code), 255) for code in re.findall(r"\d+", run))


def _from_binary(run: str) -> Iterator[bytes]:
    yield bytes(int(code, 2) for code in re.findall(r"[01]{8}", run))


def _from_url(text: str) -> str:
    return unquote_plus(text) if "%" in text else text


_DECODERS = (
    unescape,
    _from_url,
    _decoder(_BASE64, _from_base64),
    _decoder(_BASE32, _from_base32),
    _decoder(_HEX, _from_hex),
    _decoder(_DECIMAL, _from_decimal),
    _decoder(_BINARY, _from_binary),
)
