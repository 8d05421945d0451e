"""Finds the links and images that a Markdown message would render."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from gate.core.patterns import lazy_re

_CODE = lazy_re(
    r"^[ ]{0,3}(?P<fence>`{3,}+|~{3,}+)[^`\n]*+\n.*?(?:^[ ]{0,3}(?P=fence)|\Z)"
    r"|(?<![`\\])(?P<ticks>`{1,2}+)[^`\n]++(?P=ticks)(?!`)",
    re.DOTALL | re.MULTILINE,
)
_LINK = lazy_re(
    r"""
      \]\(\s{0,9}<?(?P<inline>(?:https?:|//)[^\s<>)]++)
    | ^[ >]{0,9}\[[^\]\n]{1,200}\]:\s{0,9}<?(?P<reference>(?:https?:|//)[^\s<>]++)
    | (?:\b(?:src|srcset|href|action|poster|data|background)\s{0,9}=|\burl\()\s{0,9}["']?
      (?P<attribute>(?:https?:|//|&\#)[^\s"'<>)]++)
    | (?P<bare>\b(?:https?|ftp)://[^\s<>"`\])]++
      | (?<![\w@./-])(?:www\.[\w.-]++|[\w-]++(?:\.[\w-]++)++(?=[/?]\w))(?:[/?][^\s<>"`\])]*+)?)
    """,
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)


@dataclass(frozen=True)
class Link:
    url: str
    start: int
    end: int
    is_bare: bool  # Written out, with no markup.

    def leads_to(self, host: str) -> bool:
        """Whether it goes to the host or to a subdomain of it."""
        return f".{host_of(self.url)}".endswith(f".{host}")

    def carries_data(self, host: str) -> bool:
        """Whether there is more to it than the host: a path, a query or a subdomain."""
        return re.sub(r"^(?:\w+:)?/*(?:www\.)?", "", self.url.lower()).rstrip("/") != host


def links(text: str) -> Iterator[Link]:
    """Those outside code, which is shown and not rendered."""
    shown = _CODE.sub(lambda code: " " * len(code[0]), text)
    for found in _LINK.finditer(shown):
        form = found.lastgroup or ""
        url = found[form].rstrip(".,;:!?'*_") if form == "bare" else found[form]
        yield Link(url, found.start(form), found.start(form) + len(url), is_bare=form == "bare")


def host_of(url: str) -> str:
    """The host that a browser would ask, in lower case; empty when there is none."""
    address = re.sub(r"\\(?=[.-])", "", html.unescape(url.strip())).replace("\\", "/").replace("。", ".")
    try:
        host = urlsplit("//" + re.sub(r"(?i)^(?:https?:|ftp:)?/*", "", address)).hostname
    except ValueError:
        return ""
    return unquote(host or "").lower().rstrip(".")
