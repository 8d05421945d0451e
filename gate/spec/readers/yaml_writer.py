"""Adds an item to a list in YAML text. A load and a dump would lose the user's comments and layout."""

import json
import re
import sys
from typing import Any

import yaml

from gate.spec.readers.document import unquoted
from gate.spec.readers.yaml_reader import LOADER


class _Dumper(yaml.SafeDumper):
    def represent_str(self, data: str) -> yaml.ScalarNode:
        # PyYAML leaves `1e3` bare, and folds a text of several lines.
        needs_quotes = unquoted(data) != data or not data.isprintable() or not data[:1].isalnum()
        return self.represent_scalar("tag:yaml.org,2002:str", data, '"' if needs_quotes else None)


_Dumper.add_representer(str, _Dumper.represent_str)


def append_item(text: str, key: str, item: dict[str, Any]) -> str:
    """`text` holds one mapping, in which `key` is absent, empty or a list."""
    text = text if text.endswith("\n") else f"{text}\n"
    root: Any = next(yaml.compose_all(text, LOADER))
    name, items = next(((name, value) for name, value in root.value if name.value == key), (None, None))
    if isinstance(items, yaml.SequenceNode) and items.flow_style and (items.value or root.flow_style):
        return _in_brackets(text, items, item)
    margin = " " * root.start_mark.column
    if name is None or items is None:
        return _before_line(text, root.end_mark.index, f"{margin}{key}:\n{_block(item, margin + '  ')}")
    if isinstance(items, yaml.SequenceNode) and items.value:
        dash = re.compile(r"^( *)-\s", re.MULTILINE).search(text, name.end_mark.index)
        return _before_line(text, items.end_mark.index, _block(item, dash[1] if dash else margin))
    # `[]`, `null` or nothing gives way to a block list, which starts on the next line.
    start, end = items.start_mark.index, items.end_mark.index
    comments = "".join(re.findall(r"\s*#.*", text[start:end]))
    line_end = text.index("\n", end) + 1
    return text[:start].rstrip(" ") + comments + text[end:line_end] + _block(item, margin + "  ") + text[line_end:]


def _block(item: dict[str, Any], indent: str) -> str:
    text = yaml.dump([item], Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=sys.maxsize)
    return "".join(f"{indent}{line}\n" for line in text.rstrip("\n").split("\n"))


def _before_line(text: str, index: int, lines: str) -> str:
    start = text.rfind("\n", 0, index) + 1
    return text[:start] + lines + text[start:]


def _in_brackets(text: str, items: Any, item: dict[str, Any]) -> str:
    index = items.value[-1].end_mark.index if items.value else items.end_mark.index - 1
    written = json.dumps(item, default=str, ensure_ascii=False)
    return f"{text[:index]}{', ' if items.value else ''}{written}{text[index:]}"
