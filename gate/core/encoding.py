"""Turns a file's bytes into text, and edited text back into the bytes of that file."""

import codecs
import json
from importlib.util import decode_source

from gate.core.errors import UsageError


class EncodingError(UsageError):
    """The bytes are not text, or are in an encoding that could only be guessed."""

    remedy = "Save the file as UTF-8 text."

    def __init__(self, message: str, line: int) -> None:
        super().__init__(f"line {line}: {message}. {self.remedy}")
        self.message, self.line = message, line


def decode(data: bytes, errors: str = "strict") -> str:
    """UTF-8, UTF-16 or UTF-32 as text, with LF line ends and no byte-order mark. Raises `EncodingError`."""
    try:
        return _without_nul(_tidy(data.decode(json.detect_encoding(data), errors)))
    except UnicodeDecodeError as error:
        raise _bad_byte(error) from None


def decode_python(data: bytes) -> str:
    """Source code, in the encoding that it declares. Raises `EncodingError`."""
    if json.detect_encoding(data) != "utf-8":  # Python itself reads no UTF-16, but the gate does in every file.
        return decode(data)
    try:
        return _without_nul(decode_source(data))
    except UnicodeDecodeError as error:
        raise _bad_byte(error) from None
    except (SyntaxError, LookupError, UnicodeError):
        raise EncodingError("the first two lines are not UTF-8, or declare an unknown encoding", 1) from None


def encoding_of(data: bytes) -> str:
    """The codec that writes the file back as it was: it keeps the byte order, and neither drops nor adds a mark."""
    name = json.detect_encoding(data).removesuffix("-sig")
    if name in ("utf-16", "utf-32"):
        return f"{name}-le" if data.startswith(codecs.BOM_UTF16_LE) else f"{name}-be"
    return name


def encode_like(original: bytes, text: str) -> bytes:
    """The text in that file's own encoding and line ends."""
    encoding = encoding_of(original)
    raw = original.decode(encoding)
    mark = "\ufeff" if raw.startswith("\ufeff") else ""
    return (mark + text.replace("\n", "\r\n" if "\r\n" in raw else "\n")).encode(encoding)


def _tidy(text: str) -> str:
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _without_nul(text: str) -> str:
    if "\0" in text:
        raise EncodingError("the file holds a NUL byte, so it is not text", text.count("\n", 0, text.index("\0")) + 1)
    return text


def _bad_byte(error: UnicodeDecodeError) -> EncodingError:
    line = _tidy(error.object[: error.start].decode(error.encoding, "replace")).count("\n") + 1
    byte = f"0x{error.object[error.start]:02X}"
    return EncodingError(f"the byte {byte} is not {error.encoding.upper()}, so the file has another encoding", line)
