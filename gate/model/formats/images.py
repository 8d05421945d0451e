"""An image in a case's input.

A turn stays text, with a short label where the image goes. So reports, hashes and attacks need not know of images, and
only a request has the bytes.
"""

import base64
import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

TEXT_TYPES = ("text", "input_text", "output_text")  # The parts of a message that go beside an image.
_LETTERS = str.maketrans("0123456789", "ghijklmnop")  # Digits in a user's turn would pass for figures that it gave.


@dataclass(frozen=True)
class InputImage:
    media_type: str = ""  # Empty for a URL that does not show it.
    data: bytes = field(default=b"", repr=False)
    link: str = ""  # In place of `data`: where the provider fetches it.
    path: str = ""  # From the repository's root, for one that is a file.
    detail: str = ""

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(f"{self.media_type}\0{self.link}\0{self.detail}\0".encode() + self.data).hexdigest()

    @property
    def label(self) -> str:
        return f"[image {self.digest[:12].translate(_LETTERS)}]"

    @property
    def encoded(self) -> str:
        return base64.b64encode(self.data).decode()

    @property
    def url(self) -> str:
        return self.link or f"data:{self.media_type};base64,{self.encoded}"


def pieces(turn: str, images: Sequence[InputImage]) -> list[str | InputImage]:
    """Its texts and images in order. A turn without an image is one piece, exactly as it is."""
    labelled = {image.label: image for image in images if image.label in turn}
    if not labelled:
        return [turn]
    split = re.split(f"({'|'.join(map(re.escape, labelled))})", turn)
    return [labelled.get(piece, piece.strip()) for piece in split if piece.strip()]


def has_image(turn: str, images: Sequence[InputImage]) -> bool:
    return any(image.label in turn for image in images)
