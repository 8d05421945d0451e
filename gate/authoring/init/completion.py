"""Adds keys to a gate.yml that is already there. A load and a dump would lose the user's comments and layout."""

from collections.abc import Sequence
from typing import Any

import yaml

from gate.authoring.init.starter import inline
from gate.spec.readers.yaml_reader import LOADER


def with_key(text: str, route: Sequence[str], key: str, value: object, comment: str = "") -> str:
    """`route` leads to a mapping, in which the key is absent or empty."""
    text = text if text.endswith("\n") else f"{text}\n"
    mapping = _at(text, route)
    if (empty := _child(mapping, key)) is not None:
        return _replaced(text, empty, inline(value))
    if mapping.flow_style:
        return _inserted(text, mapping.start_mark.index + 1, f"{key}: {inline(value)}, ")
    margin = " " * mapping.value[0][0].start_mark.column
    lines = [*([f"# {comment}"] if comment else []), f"{key}: {inline(value)}"]
    return _inserted(text, _line_after(text, mapping), "".join(f"{margin}{line}\n" for line in lines))


def with_item(text: str, key: str, item: str) -> str:
    """Under a key at the top, which may be absent, or hold one value or a list."""
    text = text if text.endswith("\n") else f"{text}\n"
    node = _child(_at(text, ()), key)
    if node is None or not node.value or node.tag.endswith(":null"):
        return with_key(text, (), key, [item])
    if isinstance(node, yaml.ScalarNode):
        return _replaced(text, node, inline([node.value, item]))
    if node.flow_style:
        return _inserted(text, node.value[-1].end_mark.index, f", {inline(item)}")
    return _inserted(text, _line_after(text, node), f"{' ' * node.start_mark.column}- {inline(item)}\n")


def _at(text: str, route: Sequence[str]) -> Any:
    node = next(yaml.compose_all(text, LOADER))
    for key in route:
        node = _child(node, key)
    return node


def _child(mapping: Any, key: str) -> Any:
    return next((value for name, value in mapping.value if name.value == key), None)


def _line_after(text: str, node: Any) -> int:
    """After its last value, so that the comments and blank lines before the next key stay with that."""
    ends = []
    while not isinstance(node, yaml.ScalarNode) and not node.flow_style:
        last = node.value[-1]
        name, node = last if isinstance(last, tuple) else (last, last)
        ends += [] if name is node else [name.end_mark.index]
    # An alias has the place of its anchor, which is earlier.
    return text.index("\n", max([*ends, node.end_mark.index]) - 1) + 1


def _replaced(text: str, node: Any, new: str) -> str:
    return f"{text[: node.start_mark.index].rstrip(' ')} {new}{text[node.end_mark.index :]}"


def _inserted(text: str, index: int, new: str) -> str:
    return text[:index] + new + text[index:]
