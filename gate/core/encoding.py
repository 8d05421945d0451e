"""Turns a file's bytes into text, however it was saved."""

import codecs

from gate.core.errors import UsageError

# UTF-32 comes first, since its little-endian mark starts with UTF-16's.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
# Which of the first four bytes are zero when text with no mark starts with two ASCII characters.
_ZEROS = {(1, 2, 3): "utf-32-le", (0, 1, 2): "utf-32-be", (1, 3): "utf-16-le", (0, 2): "utf-16-be"}


class EncodingError(UsageError):
    """The bytes are not text, or are in an encoding that could only be guessed."""

    remedy = "Save the file as UTF-8 text."

    def __init__(self, message: str, line: int) -> None:
        super().__init__(f"line {line}: {message}. {self.remedy}")
        self.message, self.line = message, line


def encoding_of(data: bytes, default: str = "utf-8") -> str:
    """The codec's name. It neither drops nor adds a byte-order mark."""
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return encoding
    return _ZEROS.get(tuple(index for index, byte in enumerate(data[:4]) if not byte), default)


def decode(data: bytes, default: str = "utf-8") -> str:
    """The text, with LF line ends and no byte-order mark. Raises `EncodingError` rather than guess a code page."""
    encoding = encoding_of(data, default)
    try:
        text = _tidy(data.decode(encoding))
    except UnicodeDecodeError as error:
        line = _tidy(data[: error.start].decode(encoding, "replace")).count("\n") + 1
        message = f"the byte 0x{data[error.start]:02X} is not {encoding.upper()}, so the file has another encoding"
        raise EncodingError(message, line) from None
    if "\0" in text:
        raise EncodingError("the file holds a NUL byte, so it is not text", text.count("\n", 0, text.index("\0")) + 1)
    return text


def _tidy(text: str) -> str:
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def encode_like(original: bytes, text: str) -> bytes:
    """The text in that file's own encoding and line ends."""
    encoding = encoding_of(original)
    raw = original.decode(encoding)
    mark = "\ufeff" if raw.startswith("\ufeff") else ""
    return (mark + text.replace("\n", "\r\n" if "\r\n" in raw else "\n")).encode(encoding)
