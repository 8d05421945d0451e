"""Python runs this as it starts in a copy of the checkout. It makes imports of the checkout's code find the copy's.

Otherwise an installed project would run the pull request's code on the base's side too.
"""

from __future__ import annotations

import importlib.machinery
import importlib.util
import json
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote


def moved(path: str) -> str:
    """A dependency stays where it is, since the copy only links to it."""
    real = Path(os.path.realpath(path))
    try:
        copy = Path(os.environ["GATE_COPY"])
        there = os.path.realpath(copy / real.relative_to(os.environ["GATE_CHECKOUT"]))
    except (KeyError, ValueError):
        return path
    return path if there == str(real) or copy in (real, *real.parents) else there


class Redirect:
    """Some editable installs add a finder, and no path."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> importlib.machinery.ModuleSpec | None:
        finders = (each for each in sys.meta_path[sys.meta_path.index(self) + 1 :] if hasattr(each, "find_spec"))
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in finders)), None)
        # uv installs no bytecode, and a framework that is compiled in every trial takes three times as long to start.
        sys.dont_write_bytecode = not (spec and "site-packages" in Path(spec.origin or "").parts)
        if spec is None or not spec.has_location or spec.origin is None or moved(spec.origin) == spec.origin:
            return spec
        if not Path(moved(spec.origin)).exists():
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        return importlib.util.spec_from_file_location(name, moved(spec.origin))


def installed_sources() -> Iterator[str]:
    """The copy's folders for each project that `pip install .` has put into site-packages."""
    for record in (record for entry in sys.path for record in Path(entry).glob("*.dist-info/direct_url.json")):
        with suppress(OSError, ValueError, KeyError):
            origin = json.loads(record.read_bytes())
            project = unquote(origin["url"][len("file://") :])
            if not origin["dir_info"].get("editable") and moved(project) != project:
                source = Path(moved(project), "src")
                yield str(source if source.is_dir() and not (source / "__init__.py").exists() else source.parent)


def main() -> None:
    if os.environ.get("GATE_LOOKOUT") and os.environ.get("GATE_MODEL_CALLS"):
        importlib.import_module("gate_connections").Watch().start()
    here = Path(__file__).parent
    sys.path[:] = [moved(entry) for entry in sys.path if Path(entry) != here]
    if not os.environ.get("GATE_IS_INSTALLED"):  # The checkout's own side is the one that was installed.
        sys.path[:0] = list(installed_sources())
    sys.meta_path.insert(0, Redirect())
    hidden = importlib.machinery.PathFinder.find_spec("sitecustomize")
    if hidden and hidden.loader:
        hidden.loader.exec_module(importlib.util.module_from_spec(hidden))


if __name__ == "sitecustomize":
    main()
