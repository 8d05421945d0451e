"""Finds the structure in a tool's text: JSON, XML, Markdown and CSV tables, `key: value` lines, and prose."""

import ast
import csv
import json
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from xml.etree.ElementTree import Element, ParseError, fromstring

from gate.core.patterns import lazy_re

_PAIR = lazy_re(r"(?P<indent> *(?P<item>[-*•] +)?)(?P<key>[^\s:][^:]{0,60}):(?:\*\*)?(?: +(?P<value>.*))?")
_ALIGNED = lazy_re(r"(?:(?<=[^\s.])|^) {2,}+(?=\S)")
_FIELD = lazy_re(r"([^\W\d][\w ]{0,30})(?:=|: )(.+)")
_NEXT_FIELD = lazy_re(r"[,;]? (?=[^\W\d]\w{0,30}=)|(?:[,;]| \|) (?=[^\W\d][\w ]{0,30}: )")
_RULE = lazy_re(r"[\s|:+=-]*")
_EMBEDDED = lazy_re(r"^[^\n{\[]{0,200}?(?=\{\s*\"|\[\s*[{\[])", re.M)
_LONGEST_KEY = 6  # Words. A longer one is a sentence that ends in a colon.
_LONGEST_LITERAL = 2_000_000


class Parts(list[object]):
    """The pieces of one text, in order. Unlike a list in the data, it has no length worth counting."""


def parse(text: str) -> object:
    """Mappings, lists, numbers and strings. A table is a list of lists, and prose is a string."""
    text = text.lstrip("\ufeff").replace("\r\n", "\n").strip("\n")
    if (data := _data(text.strip())) is not None:
        return data
    if (data := _markup(text.strip())) is not None:
        return data
    parts = Parts()
    for _ in range(20):
        if not (opening := _EMBEDDED.search(text)):
            break
        try:
            data, end = json.JSONDecoder().raw_decode(text, opening.end())
        except (ValueError, RecursionError):
            break
        parts += [*_blocks(text[: opening.end()]), data]
        text = text[end:]
    parts += _blocks(text)
    return parts


def _data(text: str) -> object:
    if not text.startswith(("{", "[", '"')):
        return None
    for candidate in (text, "[" + ",".join(filter(str.strip, text.split("\n"))) + "]"):
        try:
            return json.loads(candidate, strict=False)
        except (ValueError, RecursionError):
            continue
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(text) if len(text) < _LONGEST_LITERAL else None
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return None


def _markup(text: str) -> object:
    """XML, or HTML that is well formed. A document type is refused, since its entities can expand without limit."""
    if not text.startswith("<") or "<!DOCTYPE" in text:
        return None
    try:
        root = fromstring(text)
        return _element(root) if len(root) else None
    except (ParseError, ValueError, RecursionError):
        return None


def _element(element: Element) -> object:
    if element.tag == "table" and (rows := element.findall(".//tr")):
        return [["".join(cell.itertext()) for cell in row] for row in rows]
    if not len(element) or "".join([element.text or "", *(child.tail or "" for child in element)]).strip():
        text = "".join(element.itertext()).strip()
        return {**element.attrib, "value": text} if element.attrib else text
    children = defaultdict(list)
    for child in element:
        children[child.tag.rpartition("}")[2]].append(_element(child))
    return element.attrib | {tag: values[0] if len(values) == 1 else values for tag, values in children.items()}


def _blocks(text: str) -> Iterator[object]:
    for block in re.split(r"\n\s*\n|^```.*$", text, flags=re.M):
        lines = [line.rstrip() for line in block.split("\n") if not _RULE.fullmatch(line)]
        if lines and all(records := [_inline(line) for line in lines]):
            yield records
            continue
        for is_piped, group in groupby(lines, lambda line: "|" in line):
            run = list(group)
            if is_piped and len(run) > 1:
                edge = int(all(line.lstrip().startswith("|") for line in run))
                yield [[cell.strip(" *") for cell in line.removesuffix("|").split("|")[edge:]] for line in run]
            else:
                yield from _unpiped(run)


def _inline(line: str) -> dict[str, str]:
    """A record on one line: `a=1 b=2` or `A: 1, B: 2`. Empty for any other line."""
    fields = [_FIELD.fullmatch(part) for part in _NEXT_FIELD.split(line.lstrip("-* "))]
    pairs = [(field[1], field[2].strip("\"' ")) for field in fields if field and len(field[2].split()) <= _LONGEST_KEY]
    return dict(pairs) if len(pairs) == len(fields) > 1 else {}


def _unpiped(lines: list[str]) -> Iterator[object]:
    if sum(bool(_ALIGNED.search(line)) for line in lines) > 1 and not any(": " in line for line in lines[1:]):
        lines = [_ALIGNED.sub("\t", line) for line in lines]
    for delimiter in "\t;,":
        start = next((at for at in range(min(3, len(lines))) if _is_table(lines[at : at + 4], delimiter)), None)
        if start is not None:
            yield from lines[:start]
            rows = [_cells(line, delimiter) for line in lines[start:]]
            yield [row for row in rows if len(row) > 1]
            yield from (row[0] for row in rows if len(row) == 1)
            return
    yield from _outline(lines)


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]
    except csv.Error:
        return [line]


def _is_table(lines: list[str], delimiter: str) -> bool:
    rows = [_cells(line, delimiter) for line in lines]
    if len(rows) < 2 or len(rows[0]) < 2 or len(rows[1]) != len(rows[0]) or lines[0].endswith("."):
        return False
    is_grouped_number = delimiter == "," and re.search(r"\d,\d{3}(?!\d)", lines[0])
    return not is_grouped_number and ": " not in lines[0] and all(len(cell.split()) <= 8 for cell in rows[0])


def _outline(lines: list[str]) -> Iterator[object]:
    """Nests `key: value` lines by their indent. A YAML parser would reject many, and drop repeated keys."""
    records: list[object] = []
    # Each open level has its indent, the list that it fills, and its latest record.
    levels: list[tuple[int, list[object], dict[str, object]]] = []
    prose: list[str] = []
    for line in lines:
        if not (pair := _pair(line)):
            prose.append(line)
            continue
        if prose and not records:
            yield "\n".join(prose)
            prose = []
        indent, key = len(pair["indent"]), pair["key"].strip("*'\" ")
        while levels and levels[-1][0] > indent:
            levels.pop()
        if not levels or levels[-1][0] < indent:
            levels.append((indent, _children(levels[-1][2]) if levels else records, {}))
        _, siblings, record = levels[-1]
        if not record or pair["item"] or key in record:
            record = {}
            siblings.append(record)
            levels[-1] = (indent, siblings, record)
        record[key] = (pair["value"] or "").strip("'\" ")
    if records:
        yield records
    if prose:
        yield "\n".join(prose)


def _pair(line: str) -> re.Match[str] | None:
    pair = _PAIR.fullmatch(line)
    is_key = pair and len(pair["key"].split()) <= _LONGEST_KEY and not re.search(r"[$€£%]|\d[.,]\d", pair["key"])
    return pair if is_key else None


def _children(parent: dict[str, object]) -> list[object]:
    children: list[object] = []
    key = next(reversed(parent))
    parent[key if parent[key] == "" else " " * len(parent)] = children
    return children
