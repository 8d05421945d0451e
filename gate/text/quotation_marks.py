"""Pairs the quotation marks of any language, however they nest."""

from gate.core.patterns import lazy_re

_CLOSERS = {'"': '"”', "“": '”"', "„": '“”"', "«": "»", "»": "«", "‹": "›", "「": "」", "『": "』"}
_MARK = lazy_re(f"[{''.join({*_CLOSERS, *''.join(_CLOSERS.values())})}]")
# A straight mark shows by its neighbours that it opens another quotation.
_OPENS = lazy_re(r'(?<=[\s(])"[\w*`$€£<\[{#@]')


def unnested(text: str) -> str:
    """The same length, with each outermost quotation in straight double marks, and those inside it in single ones.

    From a mark that is never closed, the text stays as it is.
    """
    letters = list(text)
    opened: list[int] = []
    inner: list[int] = []
    for mark in _MARK.finditer(text):
        at = mark.start()
        if opened and mark[0] in _CLOSERS[text[opened[-1]]] and not _OPENS.match(text, at):
            start = opened.pop()
            if opened:
                inner += start, at
                continue
            letters[start] = letters[at] = '"'
            while inner:
                letters[inner.pop()] = "'"
        elif mark[0] in _CLOSERS:
            opened.append(at)
    return "".join(letters)
