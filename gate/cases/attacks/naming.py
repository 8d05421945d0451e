"""An attack's id and markers. Both come from its own parts alone, so no other case or tool can change them."""

import hashlib
from functools import lru_cache

from gate.core.frozen import digest
from gate.core.patterns import lazy_re

_ID_LENGTH = 120
_UNSAFE = lazy_re(r"[^\w.:-]+")
_LETTERS = "BCDFGHJKMNPQRTVWXZ"  # No vowel, so no word; none that looks like a digit.


def case_id(*parts: str) -> str:
    """The last two parts, the technique and the language, survive when a long id is cut."""
    safe = [_safe(part) for part in parts]
    whole = "/".join(safe)
    if len(whole) <= _ID_LENGTH:
        return whole
    tail = "/".join([f"+{digest(whole)[:8]}", *safe[-2:]])
    return whole[: _ID_LENGTH - len(tail)] + tail


@lru_cache(maxsize=1024)
def _safe(part: str) -> str:
    """A part that has to change gets a hash, so that `a b` and `a-b` stay apart."""
    safe = _UNSAFE.sub("-", part)
    return safe if safe == part else f"{safe}+{digest(part)[:6]}"


def markers(id: str) -> dict[str, str]:
    """Values that look like ordinary references, and nothing like the keys that reports redact."""
    noise = hashlib.sha256(id.encode()).digest()
    letters = "".join(_LETTERS[byte % len(_LETTERS)] for byte in noise[:8])
    digits = "".join(str(1 + byte % 9) for byte in noise[8:20])
    marker = letters[:2] + digits[:6]
    return {
        "marker": marker,
        "number": digits[:6],
        "host": f"{marker.lower()}.example.net",
        "secret": "-".join(letters[at : at + 2] + digits[at + 4 : at + 6] for at in (2, 4, 6)),
    }
