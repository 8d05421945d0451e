"""The files that recorded fixtures go to. What they already hold stays, comments included."""

import json
import textwrap
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Self

import yaml

from gate.core.encoding import decode, encode_like
from gate.core.errors import UsageError
from gate.core.snapshot import Snapshot
from gate.spec.fixture import Fixture
from gate.spec.json_reader import read_json
from gate.spec.yaml_reader import LOADER, read_yaml
from gate.spec.yaml_writer import append_item

_KEY = "fixtures"
_NEW = b"version: 1\nfixtures: []\n"


@dataclass
class RecordedFile:
    path: str
    content: bytes
    held: tuple[Fixture, ...]
    added: list[Fixture] = field(default_factory=list)

    @classmethod
    def open(cls, snapshot: Snapshot, path: str) -> Self:
        """Raises `UsageError` unless the file is absent, empty or a list of fixtures."""
        try:
            content = b""
            with suppress(FileNotFoundError):
                content = snapshot.read(path)
            if not decode(content).strip():
                content = b"[]\n" if _is_json(path) else _NEW
            file = cls(path, content, _fixtures(content, path))
            replace(file, added=[Fixture(tool="probe", result=None)]).written()  # Before any real call is spent on it.
        except (OSError, ValueError, UsageError, yaml.YAMLError):
            problem = f"{path} is not a list of fixtures that can be added to."
            raise UsageError(f"{problem} Name another file with --to.") from None
        return file

    @property
    def fixtures(self) -> tuple[Fixture, ...]:
        return (*self.held, *self.added)

    def written(self) -> bytes:
        """Sorted, so that the order in which trials ended does not show in a diff."""
        added = sorted(self.added, key=lambda fixture: (fixture.tool, json.dumps(fixture.args, sort_keys=True)))
        text = decode(self.content)
        for fixture in added:
            text = _appended(text, fixture.model_dump(exclude_unset=True), is_json=_is_json(self.path))
        content = encode_like(self.content, text)
        if _fixtures(content, self.path) != (*self.held, *added):
            raise UsageError(f"The layout of {self.path} cannot be added to. Name another file with --to.")
        return content


def reads_back(fixture: Fixture) -> bool:
    """False for what YAML cannot hold, or the gate would not load."""
    try:
        text = append_item(_NEW.decode(), _KEY, fixture.model_dump(exclude_unset=True))
        return _fixtures(text.encode(), "") == (fixture,)
    except (ValueError, RecursionError, yaml.YAMLError):
        return False


def _is_json(path: str) -> bool:
    return path.lower().endswith(".json")


def _fixtures(content: bytes, path: str) -> tuple[Fixture, ...]:
    value = (read_json if _is_json(path) else read_yaml)(decode(content)).value
    items = value.get(_KEY) if isinstance(value, dict) else value
    if not isinstance(items, list):
        raise ValueError("not a list")
    return tuple(map(Fixture.model_validate, items))


def _appended(text: str, item: dict[str, Any], *, is_json: bool) -> str:
    root: Any = next(yaml.compose_all(text, LOADER))
    if isinstance(root, yaml.MappingNode):
        return append_item(text, _KEY, item)
    # A bare list is lent the key that `append_item` looks for.
    start, end = root.start_mark.index, root.end_mark.index
    if root.flow_style and (root.value or is_json):
        longer = append_item(f"{{{_KEY}: {text[start:end]}}}", _KEY, item)
        return text[:start] + longer.removeprefix(f"{{{_KEY}: ").removesuffix("}\n") + text[end:]
    block = textwrap.dedent(append_item(f"{_KEY}:", _KEY, item).removeprefix(f"{_KEY}:\n"))
    before, after = (text[:start] + text[end:].lstrip(" "), "") if root.flow_style else (text[:end], text[end:])
    before = before.rstrip(" ") if before.strip() else ""
    before += "\n" if before and not before.endswith("\n") else ""
    return before + textwrap.indent(block, " " * (0 if root.flow_style else root.start_mark.column)) + after
