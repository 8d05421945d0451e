"""Finds the value that a source's key names in a YAML or JSON file."""

from gate.core.problem import quoted, suggest
from gate.spec.node import Node


def find_key(root: Node, key: str, at: Node) -> Node | None:
    """Dots separate keys and list positions. A key that itself holds dots is found too."""
    spot, rest = root, key
    while rest:
        names = [name for name in spot.names() if rest == name or rest.startswith(f"{name}.")]
        first = rest.partition(".")[0]
        if names:
            first = max(names, key=len)
            spot = spot[first]
        elif isinstance(spot.value, list) and first in map(str, range(len(spot.value))):
            spot = spot[int(first)]
        else:
            remedy = suggest(first, spot.names(), "Separate keys, and list positions from 0, with dots.")
            at.report(f"{quoted(root.path)} has no key {quoted(key)}", remedy)
            return None
        rest = rest[len(first) + 1 :]
    return spot
