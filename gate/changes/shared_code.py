"""Whether running the base's program would run some of the change too.

The base has its own copy of what git tracks. What is installed or built is the checkout's, so a regression that comes
through there would show on both sides, and pass for a failure that the base already had.
"""

import json
import posixpath
import shutil
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse
from pathlib import Path, PurePosixPath
from typing import Any

from gate.changes.selection import content
from gate.core.patterns import lazy_re
from gate.core.repository.git import Folder, Repository
from gate.core.repository.snapshot import Snapshot
from gate.spec.config import AgentConfig
from gate.spec.project import Agent, Program
from gate.spec.readers.source_code import with_imports
from gate.text.source_words import phrases_in

_PYTHON_LISTS = lazy_re(
    r"(?!.*(dev|test|docs?|lint)\b)((requirements|constraints)[\w./-]*\.(txt|in|lock))"
    r"|pyproject\.toml|(uv|poetry|pdm|Pipfile)\.lock|pylock\.toml|environment\.ya?ml"
)
_NODE_LISTS = lazy_re(r"package(-lock)?\.json|npm-shrinkwrap\.json|yarn\.lock|pnpm-lock\.yaml|bun\.lock")
_OF_PYTHON = lazy_re(r"\.py\b|\b(python[\d.]*|uv|poetry|pdm|pipenv)\b")
_OF_NODE = lazy_re(r"\.[cm]?[jt]s\b|\b(node|npm|npx|yarn|pnpm|bun|tsx)\b")
_BUILDS_ITS_OWN = ("go", "cargo", "dotnet", "mvn", "gradle", "./gradlew", "./mvnw")
_SOURCE = lazy_re(r".*\.(py|pyx|[cm]?[jt]sx?|go|rs|java|kt|scala|cs|c|cc|cpp|h|swift|rb)")
_BUILT = lazy_re(r"|\.([cm]?js|pyz?|pex|jar|dll|wasm)")
_BUILD_FOLDERS = frozenset({"dist", "build", "out", "lib", "bin", "target", ".next", ".output"})
_PATH = lazy_re(r"[\w@.-]*(?:/[\w@.-]+)+|[\w-]+\.(?:[cm]?js|pyz|pex|jar)\b")
_SKIPS_START_UP = lazy_re(
    r"\bpython[\d.]*(\s+-[a-zA-Z]+)*?\s+-[bBOPqsu]*[IES]|\bPYTHONPATH=(?!\S*\$\{?PYTHONPATH)"
    r"|\benv\s+-i\b|\bunset PYTHONPATH"
)
_RUNS_IMAGE = lazy_re(r"\b(docker|podman)\b.*\b(run|exec)\b")
_FILLS_IMAGE = lazy_re(r"\b(docker|podman)\b.*(\bbuild\b|\s(-v|--volume|--mount)\b)")
_ONLY_QUOTES = lazy_re(r"(?i)(\b|_)(tests?|specs?|docs?|snap(shot)?s?|fixtures?|cassettes?)(\b|_)")


def shared_with_base(now: Agent, before: Agent, env: Mapping[str, str]) -> str | None:
    """A clause that says what the base would take from the change. None when its trials speak for it."""
    if not (now.program and before.program and now.program.uses_proxy and before.program.uses_proxy):
        return None
    if not isinstance(now.program.files, Folder) or now.fingerprint == before.fingerprint:
        return None
    return next(_Comparison(now, before, before.program, now.program.files, env).reasons(), None)


@dataclass
class _Comparison:
    now: Agent
    before: Agent
    program: Program  # The base's.
    checkout: Folder
    env: Mapping[str, str]

    def reasons(self) -> Iterator[str]:
        yield from (f"{path} changes what is installed" for path in self._moved_dependencies())
        if any(map(_SOURCE.fullmatch, self._changed)):
            yield from (f"{path} was built from the change" for path in self._builds())
        if self._changed and _RUNS_IMAGE.search(self._start_up) and not _FILLS_IMAGE.search(self._start_up):
            yield "both sides start the same image"
        yield from (f"it would import the change's {path}" for path in self._installed())
        yield from (f"it sent text that only the change's {path} has" for path in self._quoted())

    @cached_property
    def _changed(self) -> list[str]:
        return sorted(path for path, hash in self.before.watched.items() if self.now.watched.get(path) != hash)

    @cached_property
    def _command(self) -> tuple[str, ...]:
        assert isinstance(self.program.settings, AgentConfig)
        return self.program.settings.command or ("python",)

    @cached_property
    def _start_up(self) -> str:
        """The command, and the shell scripts and package scripts that it leads to."""
        lines, scripts = [" ".join(self._command)], _table(self._json(self._in_folder("package.json")), "scripts")
        for line in lines:
            words = [word.strip("\"';") for word in line.split()]
            found = [str(scripts[word]) for word in words if word in scripts and _OF_NODE.search(line)]
            for text in (self._text(self._in_folder(word)) for word in words if self._in_folder(word) in self._paths):
                first = text.partition("\n")[0]
                found += [first] if "python" in first and first.startswith("#!") else []
            found += [self._text(path) for path in map(self._in_folder, words) if self._is_shell_script(path)]
            lines += [text for text in found if text not in lines]
        return "\n".join(lines)

    @cached_property
    def _started(self) -> set[str]:
        words = [*self._start_up.split(), (self.program.settings.python or "").partition(":")[0]]
        modules = (f"{root}{word.replace('.', '/')}" for word in words for root in ("", "src/"))
        named = (*words, *(module + end for module in modules for end in (".py", "/__init__.py", "/__main__.py")))
        return {self._in_folder(word.strip("\"';")) for word in named} & self._paths

    @cached_property
    def _paths(self) -> set[str]:
        return set(self.program.files.paths())

    def _moved_dependencies(self) -> Iterator[str]:
        """Lists in the program's folder or above it. A package that is only added leaves the base what it had."""
        is_python, is_node = _OF_PYTHON.search(self._start_up), _OF_NODE.search(self._start_up)
        if not (is_python or is_node) and self._command[0] in _BUILDS_ITS_OWN:
            return
        lists = [_PYTHON_LISTS] * bool(is_python or not is_node) + [_NODE_LISTS] * bool(is_node or not is_python)
        starts = (self._in_folder("gate.yml"), *self._started)
        above = {f"{folder}/".removeprefix("./") for start in starts for folder in PurePosixPath(start).parents}
        for path in sorted(self._paths):
            names = (path.removeprefix(folder) for folder in above if path.startswith(folder))
            if any(pattern.fullmatch(name) for name in names for pattern in lists):
                old, new = (_dependencies(path, self._text(path, side)) for side in (self.program.files, self.checkout))
                if old - new:
                    yield path

    def _builds(self) -> Iterator[str]:
        """Ignored code that the program names, as a script, an import or a package of its workspace."""
        root, named = self.checkout.root, [(self.program.folder, self._start_up)]
        with suppress(OSError):
            code = with_imports(self._started, self.program.folder, self.program.files, self._paths)
            named += [(posixpath.dirname(path), self._text(path)) for path in code if _SOURCE.fullmatch(path)]
        everything = "\n".join(text for _, text in named)
        for path in (path for path in self._paths if posixpath.basename(path) == "package.json"):
            package = self._json(path)
            is_started = path == self._in_folder("package.json") and "node ." in self._start_up
            if is_started or any(f"{quote}{package.get('name')}" in everything for quote in "'\""):
                entries = f"./{package.get('main', '')} {package.get('exports', '')}"
                named.append((posixpath.dirname(path), entries))
        paths = {posixpath.normpath(posixpath.join(at, it)) for at, text in named for it in _PATH.findall(text)}
        files = {path + end for path in paths for end in ("", ".js", "/index.js") if not path.startswith(("/", ".."))}
        built = [path for path in sorted(files - self._paths) if _is_built(root, path)]
        flags = ("-z", "--others", "--ignored", "--exclude-standard", "--")
        yield from filter(None, ((built and Repository(root).output("ls-files", *flags, *built)) or "").split("\0"))

    def _installed(self) -> Iterator[str]:
        """Changed files that Python takes from an installation. `sitecustomize` leads those of a folder to the copy."""
        if not _OF_PYTHON.search(self._start_up) and _OF_NODE.search(self._start_up):
            return
        root, sites = self.checkout.root, self._sites()
        is_redirected = not _SKIPS_START_UP.search(self._start_up)
        records = (it for site in sites for name in ("*.pth", "__editable__*.py") for it in site.glob(name))
        is_editable = not is_redirected and any(str(root).encode() in _bytes(record) for record in records)
        origins = (_bytes(record) for site in sites for record in site.glob("*.dist-info/direct_url.json"))
        if is_redirected and any(root.as_uri().encode() in it and b'"dir_info"' in it for it in origins):
            return
        first = {posixpath.dirname(path) for path in self._started if posixpath.basename(path) in self._start_up}
        if self.program.settings.python or " -m " in self._start_up:
            first |= {self.program.folder, *([self._in_folder("src")] if self.program.settings.python else [])}
        first = first if " -I" not in self._start_up else set()
        for path in self._changed:
            parts, text = path.split("/"), content(self.checkout, path)
            if is_editable and path.endswith(".py") and self._import_root(path) not in first:
                yield path
            tails = ("/".join(parts[at:]) for at in range(len(parts)) if "/".join(parts[:at]) not in first)
            if text and any(_bytes(site / tail) == text for tail in tails for site in sites):
                yield path

    def _import_root(self, path: str) -> str:
        folder = posixpath.dirname(path)
        while folder and f"{folder}/__init__.py" in self._paths:
            folder = posixpath.dirname(folder)
        return folder

    def _sites(self) -> set[Path]:
        env, folder = {**self.env, **self.program.settings.env}, self.checkout.root / self.program.folder
        programs = (shutil.which(name, path=env.get("PATH", "")) for name in ("python", "python3", self._command[0]))
        prefixes = [(folder / it).parent.parent for it in (*programs, self._command[0]) if it and "/" in it]
        prefixes += [folder / env.get("VIRTUAL_ENV", ".venv"), folder / ".venv", self.checkout.root / ".venv"]
        prefixes += [Path(env["HOME"], ".local")] if env.get("HOME") else []
        return {site for prefix in prefixes for site in prefix.glob("lib/python*/*-packages")}

    def _quoted(self) -> Iterator[str]:
        """Whatever the way, both sides told the model the same, in words that the change wrote."""
        if self.before.tool_files or (self.before.prompt, self.before.tools) != (self.now.prompt, self.now.tools):
            return
        sent = _phrases([self.before.prompt, *(tool.description or "" for tool in self.before.tools)])
        for path in filterfalse(_ONLY_QUOTES.search, self._changed) if sent else ():
            old, new = (_phrases([self._text(path, side)]) for side in (self.program.files, self.checkout))
            # A prompt that is only put together differently has new phrases too, but then the file loses no words.
            lost = {word for phrase in old for word in phrase} - {word for phrase in new for word in phrase}
            gained = {word for phrase in sent & new for word in phrase} - {word for phrase in old for word in phrase}
            only_here = sent & new - old
            for other in self.before.watched if only_here and (lost or gained) else ():
                if not (only_here := only_here - _phrases([self._text(other)])):
                    break
            if only_here and (lost or gained) and old & sent:
                yield path

    def _in_folder(self, path: str) -> str:
        return posixpath.normpath(posixpath.join(self.program.folder, path))

    def _is_shell_script(self, path: str) -> bool:
        first = self._text(path).partition("\n")[0] if path in self._paths else ""
        return path in self._paths and (path.endswith(".sh") or (first.startswith("#!") and first.endswith("sh")))

    def _text(self, path: str, side: Snapshot | None = None) -> str:
        return (content(side or self.program.files, path) or b"").decode(errors="replace")

    def _json(self, path: str) -> dict[str, Any]:
        try:
            return _table(json.loads(self._text(path)))
        except (ValueError, RecursionError):
            return {}


def _is_built(root: Path, path: str) -> bool:
    """Apart from dependencies, and from data or settings that git ignores."""
    file = PurePosixPath(path)
    if not _BUILT.fullmatch(file.suffix) or file.name.startswith(".") or "node_modules" in file.parts:
        return False
    with suppress(OSError):
        if (root / path).is_file() and not any((root / it / "pyvenv.cfg").exists() for it in file.parents):
            is_compiled = file.suffix in (".pyz", ".pex", ".jar") or (root / path).with_suffix(".ts").exists()
            is_program = not file.suffix and bool((root / path).stat().st_mode & 0o100)
            return is_compiled or is_program or not _BUILD_FOLDERS.isdisjoint(file.parts) or "bundle" in file.name
    return False


def _dependencies(path: str, text: str) -> set[str]:
    """Without the project's own version and settings, and without what a lock says is only for development."""
    name = posixpath.basename(path)
    with suppress(ValueError, TypeError, KeyError, AttributeError, RecursionError):
        if name == "package.json":
            return set(map(str, _table(json.loads(text), "dependencies").items()))
        if name in ("package-lock.json", "npm-shrinkwrap.json"):
            packages = json.loads(text)["packages"].items()
            return {f"{at} {it.get('version')}" for at, it in packages if "node_modules" in at and not it.get("dev")}
        if name == "Pipfile.lock":
            return set(map(str, json.loads(text)["default"].items()))
        if name == "pyproject.toml":
            tables = tomllib.loads(text)
            extras = _table(tables, "project", "optional-dependencies").items()
            listed = [it for extra, each in extras if extra not in ("dev", "test", "docs", "lint") for it in each]
            listed += _table(tables, "project").get("dependencies", [])
            return set(map(str, (*listed, *_table(tables, "tool", "poetry", "dependencies").items())))
        if name in ("uv.lock", "poetry.lock", "pdm.lock"):
            locked = tomllib.loads(text)["package"]
            shared = (it for it in locked if not {"editable", "virtual"} & _table(it, "source").keys())
            return {f"{it['name']} {it.get('version')} {it.get('source')}" for it in shared}
    lines = (line.partition(" #")[0].strip(" \t\\,") for line in text.splitlines())
    return {line for line in lines if line and not line.startswith(("#", "--hash"))}


def _table(value: Any, *keys: str) -> dict[str, Any]:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def _phrases(texts: Iterable[str]) -> set[tuple[str, ...]]:
    return {phrase for text in texts for phrase in phrases_in(text)}


def _bytes(path: Path) -> bytes:
    try:
        return path.read_bytes().replace(b"\r\n", b"\n")
    except OSError:
        return b""
