"""GitHub Markdown in which other people's text stays text."""

import html
import re
from collections.abc import Callable, Iterable, Sequence
from urllib.parse import quote

from gate.core.patterns import lazy_re
from gate.text.display import one_line, visible

# GitHub finds mentions, references, addresses and emoji after it has undone escapes. Only code is left alone.
_LIVE = r"(?:@|#\d|://|www\.|gh-\d|:[\w+-]+:)"
_AS_CODE = lazy_re(rf"((?:`[^`|\\]+`|[^\s`|\\(]*{_LIVE}(?:[^\s`|\\]*[^\s`|\\.,:;)])?)+)", re.IGNORECASE)
_MARKUP = lazy_re(r"[\\*\[\]~$#|]|(?<![^\W_])_|_(?![^\W_])|^[-+=:]")
_LIST_NUMBER = lazy_re(r"^(\d+)([.)])(?= |$)")
# The parser stops counting backticks at 80 in a line and at 255 in a fence, so no delimiter holds a longer run.
_TOO_MANY_TICKS = lazy_re(r"(`{32})`+")
_UNFOLDED = 8
_MAX_URL = 2_000


def escape(text: str, limit: int = 400) -> str:
    """One line for a paragraph, a heading or a table cell. Words in backticks stay code."""
    return _in_parts(text, limit, prose=_escape_prose, code="`{}`".format)


def escape_html(text: str, limit: int = 400) -> str:
    """The same for a `<summary>`, where Markdown is not read."""
    return _in_parts(text, limit, prose=html.escape, code=code_html)


def _in_parts(text: str, limit: int, *, prose: Callable[[str], str], code: Callable[[str], str]) -> str:
    parts = _AS_CODE.split(one_line(text, limit))
    return "".join(code(part.replace("`", "")) if index % 2 else prose(part) for index, part in enumerate(parts))


def _escape_prose(text: str) -> str:
    escaped = _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", text))
    return html.escape(escaped, quote=False).replace("`", "&#96;")


def code(text: str, limit: int = 120) -> str:
    """A name or a path, outside tables."""
    line = _TOO_MANY_TICKS.sub(r"\1…", one_line(text, limit)) or " "
    ticks = _ticks(line, at_least=1)
    return f"`{line}`" if len(ticks) == 1 else f"{ticks} {line} {ticks}"


def code_html(text: str, limit: int = 400) -> str:
    return f"<code>{html.escape(one_line(text, limit), quote=False)}</code>"


def link(title: str, url: str) -> str:
    """`title` is our own wording. An address that is too long, or not on the web, leaves the title alone."""
    address = quote(url, safe=":/?#&=%+@~")
    return f"[{title}]({address})" if len(address) <= _MAX_URL and url.startswith(("https://", "http://")) else title


def fence(text: str, language: str = "text") -> str:
    body = _TOO_MANY_TICKS.sub(r"\1…", visible(text))
    ticks = _ticks(body, at_least=3)
    return f"{ticks}{language}\n{body}\n{ticks}"


def _ticks(text: str, *, at_least: int) -> str:
    return "`" * max([at_least, *(len(run) + 1 for run in re.findall("`+", text))])


def blocks(*parts: str) -> str:
    return "\n\n".join(part for part in parts if part)


def details(summary_html: str, *parts: str, expanded: bool = False) -> str:
    return blocks(f"<details{' open' if expanded else ''}><summary>{summary_html}</summary>", *parts, "</details>")


def table(headers: Sequence[str], rows: Iterable[Sequence[str]], *, text_columns: int) -> str:
    """The cells are already escaped. The columns after the first `text_columns` hold figures, and align right."""
    rule = ["---" if column < text_columns else "--:" for column in range(len(headers))]
    return "\n".join(f"| {' | '.join(row)} |" for row in (headers, rule, *rows))


def side_by_side(columns: Sequence[tuple[str, str]]) -> str:
    """Each is a title in HTML, and Markdown blocks, which the cell of a Markdown table could not hold."""
    titles = "".join(f"<th>{title}</th>" for title, _ in columns)
    cells = "".join(f'<td valign="top">\n\n{body}\n\n</td>' for _, body in columns)
    return f"<table><tr>{titles}</tr><tr>{cells}</tr></table>"


def bullets(items: Sequence[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def short_list(items: Sequence[str]) -> str:
    """Bullets, of which all but the first few are folded."""
    rest = items[_UNFOLDED:]
    return blocks(bullets(items[:_UNFOLDED]), details("More", bullets(rest)) if rest else "")
