"""Reads a case's `input`: its turns, and the images in them."""

import base64
import mimetypes
from urllib.parse import unquote, urlsplit

from gate.core.errors import Problem, quoted
from gate.core.frozen import OneOrMany, Section, Text, Word
from gate.core.patterns import lazy_re
from gate.model.formats.images import TEXT_TYPES, InputImage
from gate.spec.readers.files import Files
from gate.spec.readers.node import Node

_SIGNATURES = {"png": b"\x89PNG", "jpeg": b"\xff\xd8\xff", "gif": b"GIF8", "webp": b"RIFF"}
_DATA_URL = lazy_re(r"(?is)data:(image/[\w.+-]+)(?:;[\w-]+=[^;,]*)*;base64,(.+)")
_LINK = lazy_re(r"(?i)(https?|gs|s3)://\S+")
_SHAPE = "Write a turn as text, or like `{text: What is the total?, image: receipt.png}`."


class TurnEntry(Section):
    text: Text = ""
    image: OneOrMany[Word] = ()


class TurnReader:
    """For one case."""

    def __init__(self, files: Files) -> None:
        self.images: list[InputImage] = []
        self._files = files

    def turns(self, node: Node) -> tuple[str, ...]:
        """OpenAI's content parts are one turn, with or without a list of turns around them."""
        items = node.each()
        is_one_turn = bool(items) and all("type" in item.names() for item in items)
        return tuple(map(self._turn, [node] if is_one_turn else items))

    def _turn(self, node: Node) -> str:
        if not isinstance(node.value, dict | list):
            return self._text(node)
        before = len(node.mistakes)
        turn = "\n\n".join(piece for part in node.each() for piece in self._part(part) if piece.strip())
        if not turn and len(node.mistakes) == before:
            node.report("this turn is empty", _SHAPE)
        return turn

    def _text(self, node: Node) -> str:
        if isinstance(node.value, str | int | float) and (entry := node.parse(TurnEntry, {"text": node.value})):
            return entry.text
        node.report("this turn is not text", _SHAPE)
        return ""

    def _part(self, node: Node) -> list[str]:
        kind = node["type"].value
        if not isinstance(node.value, dict):
            return [self._text(node)]
        if kind in TEXT_TYPES:
            return [self._text(node["text"])]
        if kind in ("image_url", "input_image"):
            holder = node["image_url"] if node["image_url"].names() else node
            at = holder["image_url" if holder is node else "url"]
            return [self._image(at, str(holder["detail"].value or ""))]
        if kind is not None:
            node["type"].report(f"a turn cannot hold a {quoted(str(kind))} part", _SHAPE)
            return []
        if node.names() and TurnEntry.model_fields.keys().isdisjoint(node.names()):
            node.report("an item of `input` must be text, but is a mapping", f"Quote text that has a colon. {_SHAPE}")
            return []
        entry = node.parse(TurnEntry)
        return [entry.text, *map(self._image, node["image"].each())] if entry else []

    def _image(self, at: Node, detail: str = "") -> str:
        """Its label."""
        try:
            image = self._read(at, detail)
        except Problem as problem:
            at.report(problem.message, problem.remedy)
            return ""
        self.images += [image] if image else []
        return image.label if image else ""

    def _read(self, at: Node, detail: str) -> InputImage | None:
        if not isinstance(at.value, str) or not (written := at.value.strip()):
            raise Problem("this image is not named", "Give a file's path, a URL or a data URL.")
        if written.lower().startswith("data:"):
            return InputImage(*_inline(written), detail=detail)
        if _LINK.fullmatch(written):
            try:
                media_type = mimetypes.guess_type(urlsplit(written).path)[0] or ""
            except ValueError:
                raise Problem(f"{quoted(written)} is not a URL", "Correct it, or name a file.") from None
            return InputImage(media_type if media_type.startswith("image/") else "", link=written, detail=detail)
        path = self._files.locate(written, at)
        found = self._files.parse(path, at, _image_file) if path else None
        return InputImage(*found, path=path, detail=detail) if found and path else None


def _inline(url: str) -> tuple[str, bytes]:
    found = _DATA_URL.fullmatch(url)
    try:
        if found:
            return found[1].lower(), base64.b64decode("".join(unquote(found[2]).split()), validate=True)
    except ValueError:
        pass
    raise Problem("this data URL is not an image in base64", "Write it as `data:image/png;base64,...`, or name a file.")


def _image_file(path: str, data: bytes) -> tuple[str, bytes]:
    """By its first bytes, since servers refuse an image whose stated type is wrong."""
    for name, signature in _SIGNATURES.items():
        if data.startswith(signature) and (name != "webp" or data[8:12] == b"WEBP"):
            return f"image/{name}", data
    raise Problem("this is not a PNG, JPEG, GIF or WebP image", "Convert it to one of those.")
