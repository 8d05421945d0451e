"""Looks through a schema or a fixture's data."""

from collections.abc import Iterator, Mapping


def entries(value: object) -> Iterator[tuple[str, object]]:
    """Each key with its value, at every depth."""
    if isinstance(value, Mapping):
        for key, item in value.items():
            yield key, item
            yield from entries(item)
    elif isinstance(value, list):
        for item in value:
            yield from entries(item)
