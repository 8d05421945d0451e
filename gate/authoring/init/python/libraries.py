"""Reads a library's tool from its source in the user's environment. The library is parsed, and never imported."""

import ast
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

import yaml

from gate.core.errors import ConfigError
from gate.core.repository.snapshot import Overlay
from gate.spec.loader.tools import read_tools
from gate.spec.project import Tool
from gate.spec.readers.document import Document
from gate.spec.readers.files import Files
from gate.spec.readers.node import Node
from gate.spec.tools.python_tools import PythonTools

_USE = "use.py"
_HEADER = "# As the installed libraries define them. The gate cannot see an upgrade: edit this file after one.\n"


class Libraries:
    def __init__(self) -> None:
        self._source = cache(_source)

    def tools(self, name: str, use: ast.AST) -> tuple[Tool, ...]:
        """`name` is the full name that `use` stands for or calls. Empty unless all that it gives can be read."""
        module, _, member = name.rpartition(".")
        if not module or not (source := self._source(module.partition(".")[0])):
            return ()
        call = ""
        if isinstance(use, ast.Call):
            given = [it for it in use.keywords if it.arg in (None, "name", "description", "args_schema")]
            call = f"({', '.join(map(ast.unparse, given))})"
        text = f"from {module} import {member}\ntool = {member}{call}\n"
        files = Files(Overlay({**source, _USE: text.encode()}), "gate.yml")
        tools: list[Tool] = []
        with suppress(ConfigError):
            for node in PythonTools(files, Node(_USE, Document(), files.mistakes, None)).named([_USE], "tool"):
                if isinstance(node.value, dict) and " " in (title := str(node.value.get("name"))):  # As CrewAI does.
                    node.value["name"] = re.sub(r"[^a-z0-9]+", "_", title.lower().replace("'", "")).strip("_")[:64]
                tools += (tool for tool, _ in read_tools(node))
        return () if files.mistakes else tuple(tools)


def definitions_text(tools: list[Tool]) -> str:
    written = [tool.model_dump(mode="json", exclude_none=True) for tool in tools]
    return _HEADER + yaml.safe_dump(written, sort_keys=False, allow_unicode=True, width=120)


def _source(package: str) -> dict[str, bytes]:
    for folder in (it for it in _site_folders() if (it / package).is_dir()):
        with suppress(OSError):
            return {it.relative_to(folder).as_posix(): it.read_bytes() for it in (folder / package).rglob("*.py")}
    return {}


def _site_folders() -> Iterator[Path]:
    python = shutil.which("python") or shutil.which("python3")
    for home in filter(None, [os.environ.get("VIRTUAL_ENV"), ".venv", "venv", python and Path(python).parent.parent]):
        yield from (*sorted(Path(home).glob("lib/python3*/site-packages")), Path(home, "Lib", "site-packages"))
