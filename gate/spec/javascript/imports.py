"""Finds the repository's file that an import names: by a relative path, an alias, or a package of the workspace."""

import json
import posixpath
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

from gate.core.encoding import EncodingError, decode
from gate.core.patterns import lazy_re
from gate.core.repository.snapshot import Snapshot

SCRIPT_SUFFIXES = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs")
_SETTINGS = lazy_re(r"[jt]sconfig(\..+)?\.json")
_STRING = r'("(?:[^"\\\n]|\\.)*+")'
_COMMENT = lazy_re(rf"{_STRING}|//.*+|/\*(?s:.*?)(?:\*/|\Z)")
_LAST_COMMA = lazy_re(rf"{_STRING}|,(?=\s*+[\]}}])")
_COMPILED = lazy_re(r"\.[mc]?jsx?$")


class Imports:
    def __init__(self, snapshot: Snapshot, paths: Collection[str]) -> None:
        self._snapshot, self._paths = snapshot, paths
        self._loaded: dict[str, dict[str, Any]] = {}

    def find(self, path: str, target: str) -> str | None:
        """None for a package from elsewhere."""
        return next((each for each in self.candidates(path, target) if each in self._paths), None)

    def candidates(self, path: str, target: str) -> Iterator[str]:
        """Where the file that `path` imports may be, the likeliest first."""
        for stem in map(posixpath.normpath, self._stems(path, target.partition("?")[0])):
            yield stem
            # TypeScript imports `x.ts` as `x.js`.
            for base in (stem, _COMPILED.sub("", stem), posixpath.normpath(f"{stem}/index")):
                yield from (base + ending for ending in (*SCRIPT_SUFFIXES, ".json"))

    def settings(self, path: str) -> list[str]:
        """The files that say what its aliases stand for."""
        return list(dict.fromkeys(each for first in self._nearest(path) for each in self._extended(first)))

    def package_folder(self, path: str) -> str:
        folders = map(str, PurePosixPath(path).parents)
        return next((it for it in folders if posixpath.normpath(f"{it}/package.json") in self._paths), ".")

    def _stems(self, path: str, target: str) -> Iterator[str]:
        if target.partition("/")[0] in (".", ".."):
            yield posixpath.join(path, "..", target)
            return
        for first in self._nearest(path):
            options = [(each, _mapping(self._json(each).get("compilerOptions"))) for each in self._extended(first)]
            base = next((f"{each}/../{it['baseUrl']}" for each, it in options if "baseUrl" in it), None)
            for each, it in [pair for pair in options if "paths" in pair[1]][:1]:
                yield from _aliased(it["paths"], target, base or f"{each}/..")
            if base:
                yield f"{base}/{target}"
        folder = self.package_folder(path)
        yield from _aliased(self._json(posixpath.normpath(f"{folder}/package.json")).get("imports"), target, folder)
        for name, manifest in self._packages.items():
            if f"{target}/".startswith(f"{name}/"):
                inner, package = f".{target.removeprefix(name)}", self._json(manifest)
                exports = package.get("exports", package.get("main"))
                by_path = exports if any(key[:1] == "." for key in _mapping(exports)) else {".": exports}
                yield from _aliased(by_path, inner, f"{manifest}/..")
                yield from (f"{manifest}/../{root}{inner}" for root in ("src/", ""))

    def _nearest(self, path: str) -> list[str]:
        folders = (self._settings_by_folder.get(str(folder)) for folder in PurePosixPath(path).parents)
        return next(filter(None, folders), [])

    def _extended(self, first: str) -> list[str]:
        found = [first]
        for path in found:
            for name in reversed(list(_texts(self._json(path).get("extends")))):
                stems = [f"{path}/../{name}"]
                stems += [
                    f"{it}/../{name.removeprefix(package)}" for package, it in self._packages.items() if package in name
                ]
                others = (posixpath.normpath(stem + ending) for stem in stems for ending in ("", ".json"))
                found += [other for other in others if other in self._paths and other not in found]
        return found

    @cached_property
    def _settings_by_folder(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in sorted(
            (it for it in self._paths if _SETTINGS.fullmatch(posixpath.basename(it))), key=lambda it: (len(it), it)
        ):
            found.setdefault(posixpath.dirname(path) or ".", []).append(path)
        return found

    @cached_property
    def _packages(self) -> dict[str, str]:
        """The package.json of each package that another one of the repository's takes from its workspace."""
        paths = sorted(
            it for it in self._paths if posixpath.basename(it) == "package.json" and "node_modules/" not in it
        )
        wanted = {
            name
            for path in paths
            for key in ("dependencies", "devDependencies")
            for name in _mapping(self._json(path).get(key))
        }
        return {name: path for path in paths if (name := str(self._json(path).get("name"))) in wanted}

    def _json(self, path: str) -> dict[str, Any]:
        if path not in self._loaded:
            self._loaded[path] = {}
            with suppress(OSError, EncodingError, ValueError, RecursionError):
                text = _COMMENT.sub(r"\1", decode(self._snapshot.read(path)))
                self._loaded[path] = _mapping(json.loads(_LAST_COMMA.sub(r"\1", text)))
        return self._loaded[path]


def _aliased(aliases: object, target: str, folder: str) -> Iterator[str]:
    for alias, meanings in sorted(_mapping(aliases).items(), key=lambda it: ("*" in it[0], -it[0].find("*"))):
        start, star, end = alias.partition("*")
        if (target.startswith(start) and target.endswith(end)) if star else target == alias:
            rest = target.removeprefix(start).removesuffix(end)
            yield from (f"{folder}/{meaning.replace('*', rest)}" for meaning in _texts(meanings))


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts(each)


def _mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
