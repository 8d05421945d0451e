"""Reads JSON into a document. YAML's parser will not do: it refuses tabs and escaped emoji."""

import json

from gate.core.patterns import lazy_re
from gate.core.problem import Problem
from gate.spec.document import Builder, Document, too_deep, unquoted

_TOKEN = lazy_re(r'"(?:[^"\\]++|\\.)*+"|[{}\[\]\n]|[^\s,:{}\[\]"]+')


def read_json(text: str) -> Document:
    if text.strip():
        _check_syntax(text)
    builder, line = Builder(), 1
    for match in _TOKEN.finditer(text):
        token = match[0]
        if token == "\n":
            line += 1
        elif token in ("{", "["):
            builder.open({} if token == "{" else [], line)
        elif token in ("}", "]"):
            builder.close()
        elif builder.wants_key:
            builder.key(json.loads(token), line)
        else:
            builder.scalar(json.loads(token) if token[0] == '"' else unquoted(token), line)
    return builder.document


def _check_syntax(text: str) -> None:
    try:
        json.loads(text, parse_int=len, object_pairs_hook=len)
    except json.JSONDecodeError as error:
        remedy = "JSON takes straight double quotes, no comments, and no comma before a closing bracket."
        if text.startswith("```", error.pos):
            remedy = "Remove the Markdown code fence."
        raise Problem(f"this is not valid JSON: {error.msg}, column {error.colno}", remedy, error.lineno) from None
    except RecursionError:
        raise too_deep(1) from None
