"""The ways in which a file might write a change to a text that it holds. Loading the file shows which is right."""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from itertools import islice
from typing import Any

import yaml

from gate.spec.files import DATA_SUFFIXES

# Between two words: white space, escaped or not, and the quotes and signs that join two literals.
_GAP = r"""(?:\s|\\[nrt\s]|["']{1,3}[\s+\\]*[rfu]?["']{1,3})+"""
_MOST_PLACES = 40
_CONTEXT_WORDS = (6, 2, 0)


def rewritings(path: str, source: str, text: str, span: tuple[int, int], new: str) -> Iterator[str]:
    """Versions of the file `source` in which that span of `text` may have become `new`, the smallest changes first."""
    before, old, after = text[: span[0]], text[span[0] : span[1]], text[span[1] :]
    for words in _CONTEXT_WORDS:
        lead = re.search(rf"(?:\S+\s*){{0,{words}}}\Z", before[-60:].partition(" ")[2]) if words else None
        trail = re.match(rf"(?:\s*\S+){{0,{words}}}", after[:60])
        pattern = f"{_pattern(lead[0] if lead else '')}({_pattern(old)})(?={_pattern(trail[0] if trail else '')})"
        for found in islice(re.finditer(pattern, source), _MOST_PLACES):
            start, end = found.span(1)
            for spelt in dict.fromkeys(_spellings(path, new, source, start)):
                yield source[:start] + spelt + source[end:]
            if path.lower().endswith(DATA_SUFFIXES):
                yield from _requoted(source, start, old, new)


def descriptions_added(source: str, tool: str, description: str) -> Iterator[str]:
    """Versions of a YAML or JSON file in which a tool that had none may have that description."""
    value = json.dumps(description, ensure_ascii=False)
    for found in re.finditer(rf"""(["']?)name\1\s*:\s*(["']?){re.escape(tool)}\2""", source):
        margin = " " * (found.start() - source.rfind("\n", 0, found.start()) - 1)
        key = f"{found[1]}description{found[1]}"
        for joint in (f"{_line_end(source)}{margin}", ", "):
            yield f"{source[: found.end()]}{joint}{key}: {value}{source[found.end() :]}"


def shape(path: str, source: str) -> object:
    """All of a file but its strings. Text that escaped from its quotes would change it. None if it does not parse."""
    try:
        if path.lower().endswith(".py"):
            with warnings.catch_warnings(action="ignore"):
                nodes = ast.walk(ast.parse(source.lstrip("\ufeff").encode(errors="replace").decode()))
            return [type(node) for node in nodes]
        if path.lower().endswith(DATA_SUFFIXES):
            return [type(event) for event in yaml.parse(source.replace("\t", " "), yaml.BaseLoader)]
    except (SyntaxError, ValueError, RecursionError, yaml.YAMLError):
        return None
    return ()


def _pattern(text: str) -> str:
    return "".join(_GAP if part.isspace() else _character(part) for part in re.findall(r"\s+|\S", text))


def _character(character: str) -> str:
    escaped = json.dumps(character)[1:-1]
    forms = [escaped, escaped.upper().replace("\\U", "\\u"), character]
    forms = [*(("\\" + character, character * 2) if character in "'\"{}/" else ()), *forms]
    return f"(?:{'|'.join(map(re.escape, dict.fromkeys(forms)))})"


def _spellings(path: str, new: str, source: str, start: int) -> Iterator[str]:
    end, line = _line_end(source), source[source.rfind("\n", 0, start) + 1 :]
    if not path.lower().endswith((".py", *DATA_SUFFIXES)):
        yield new.replace("\n", end)
        return
    margin = line[: len(line) - len(line.lstrip(" \t"))]
    escaped = json.dumps(new, ensure_ascii=False)[1:-1]
    forms = [
        re.sub(r"\n+", lambda gap: end * len(gap[0]) + margin, new),  # A block.
        new.replace("\n", end),
        re.sub(r"\n+", lambda gap: end * (len(gap[0]) + 1) + margin, new),  # Folded.
        escaped,
        escaped.replace('\\"', '"').replace("'", "\\'"),
        new.replace("'", "''"),
    ]
    yield from forms
    yield from (form.replace("{", "{{").replace("}", "}}") for form in forms)


def _requoted(source: str, index: int, old: str, new: str) -> Iterator[str]:
    """The whole YAML scalar in double quotes, which can hold anything."""
    try:
        tokens: list[Any] = list(yaml.scan(source, yaml.BaseLoader))
    except yaml.YAMLError:
        return
    for token in tokens:
        start, end = token.start_mark.index, token.end_mark.index
        if isinstance(token, yaml.ScalarToken) and start <= index < end:
            rest = source[start + len(source[start:end].rstrip()) :]
            for found in islice(re.finditer(re.escape(old), token.value), _MOST_PLACES):
                value = token.value[: found.start()] + new + token.value[found.end() :]
                yield source[:start] + json.dumps(value, ensure_ascii=False) + rest


def _line_end(source: str) -> str:
    return "\r\n" if "\r\n" in source else "\n"
