"""Divides a docstring between a tool and its parameters, so that the model is given each word once."""

import re
from collections.abc import Collection
from textwrap import dedent

from gate.core.patterns import lazy_re

_HEADING = r"(?:Args|Arguments|Parameters|Params)"
_SECTIONS = {
    "NUMPYDOC": lazy_re(rf"(?ms)^{_HEADING} *\n-{{3,}} *\n(?P<body>.*?)(?=^\w[\w ]*\n-{{3,}} *$|\Z)"),
    "GOOGLE": lazy_re(rf"(?m)^(?P<margin> *){_HEADING}: *\n(?P<body>(?:\n*+(?P=margin) +.*\n?)+)"),
    "REST": lazy_re(r"(?m)(?P<body>(?:^:(?:param|parameter|arg|type) .*\n?(?:\n*+ +.*\n?)*+\n*+)+)"),
}
_TITLES = {"NUMPYDOC": "Parameters\n----------\n", "GOOGLE": "Args:\n", "REST": ""}


def divided(docstring: str, names: Collection[str]) -> tuple[str, dict[str, str]]:
    """The tool's description, and each parameter's. What is not plainly about one of `names` stays with the tool."""
    from docstring_parser import DocstringStyle, ParseError, parse

    for style, pattern in _SECTIONS.items():
        if match := pattern.search(docstring):
            body = re.sub(r"(?m)^(?=.)", "    " * (style == "GOOGLE"), dedent(match["body"]))
            try:
                found = parse(f"Summary.\n\n{_TITLES[style]}{body}", DocstringStyle[style]).params
            except (ParseError, IndexError):
                break
            described = {it.arg_name.strip("* "): (it.description or "").strip() for it in found}
            if not described or not described.keys() <= set(names):
                return docstring, described
            parts = docstring[: match.start()].rstrip(), docstring[match.end() :].strip("\n")
            return "\n\n".join(filter(None, parts)), described
    return docstring, {}
