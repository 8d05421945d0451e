"""Finds the files that an agent's `prompt` and `tools` name, and gathers its tools from them."""

import posixpath
from dataclasses import dataclass

from gate.core.errors import quoted, suggest
from gate.core.patterns import lazy_re
from gate.spec.config import Source
from gate.spec.javascript.imports import SCRIPT_SUFFIXES
from gate.spec.loader.tools import read_tools
from gate.spec.project import Tool
from gate.spec.readers.files import DATA_SUFFIXES, Files
from gate.spec.readers.node import Node, find_key
from gate.spec.tools.openapi import changes_something, is_openapi

Located = list[tuple[str, str | None, Node]]

_CODE_SUFFIXES = (".py", *SCRIPT_SUFFIXES)
_TEST = lazy_re(r"(^|/)(tests?/|test_[^/]*$|conftest\.py$)|[_.](test|spec)\.\w+$")


@dataclass(frozen=True)
class FoundTools:
    tools: tuple[tuple[Tool, Node], ...] = ()  # Each with its definition, which knows its file and line.
    files: tuple[str, ...] = ()  # All that they were read from, including what those import.
    is_complete: bool = False

    @property
    def side_effects(self) -> tuple[str, ...]:
        """Those whose definitions say that they change something, as OpenAPI's do."""
        return tuple(tool.name for tool, node in self.tools if changes_something(node))


def locate(files: Files, sources: tuple[Source, ...], node: Node) -> Located:
    pairs = zip(sources, node.each(), strict=True)
    return [(path, source.key, at) for source, at in pairs if (path := files.locate(source.file, at))]


def load_tools(files: Files, sources: Located) -> tuple[dict[str, Tool], tuple[str, ...], bool]:
    """The tools by name, the files that they were read from, and whether every file could be read."""
    found = [tools_in(files, path, key, at) for path, key, at in sources]
    tools: dict[str, Tool] = {}
    for tool, node in (pair for each in found for pair in each.tools):
        if tools.setdefault(tool.name, tool) is not tool:
            node.report(f"the tool {quoted(tool.name)} is defined twice", "Remove or rename one of the two.")
    read = tuple(dict.fromkeys(path for each in found for path in each.files))
    return tools, read, all(each.is_complete for each in found)


def tools_in(files: Files, path: str, key: str | None, at: Node) -> FoundTools:
    """`path` is a file, a folder or a glob, from the repository's root. What cannot be read is reported."""
    paths = _matches(files, path, at)
    python = [it for it in paths if it.lower().endswith(".py")]
    # Python files are read together, since one may list or wrap what another defines.
    parts = [_from_python(files, python, key, at)] if python else []
    scripts = [it for it in paths if it.lower().endswith(SCRIPT_SUFFIXES)]
    parts += [_from_scripts(files, scripts, key, at)] if scripts else []
    parts += [_from_data(files, it, key, at) for it in paths if it not in (*python, *scripts)]
    tools = tuple(pair for part in parts for pair in part.tools)
    # Places are looked for in this order, so the files that define tools come first.
    read = dict.fromkeys([*(node.path for _, node in tools), *(it for part in parts for it in part.files)])
    return FoundTools(tools, tuple(it for it in read if it in files.paths), all(part.is_complete for part in parts))


def _matches(files: Files, path: str, at: Node) -> list[str]:
    """The path itself where nothing matches, so that reading it says what is wrong."""
    found = [] if path in files.paths else files.glob(posixpath.relpath(f"/{path}", f"/{files.folder}"), at) or []
    start = len(posixpath.commonprefix([path, *found]))
    code = [it for it in found if it.lower().endswith(_CODE_SUFFIXES) and not _TEST.search(it[start:])]
    data = [it for it in found if it.lower().endswith(DATA_SUFFIXES)]
    # In a folder of code, the other files are its data.
    is_folder = all(it.startswith(f"{path}/") for it in found)
    return (code or data if is_folder else code + data) or [path]


def _from_data(files: Files, path: str, key: str | None, at: Node) -> FoundTools:
    root = files.document(path, at, ours=False)
    if root and key and is_openapi(root) and key.partition(".")[0] not in root.names():
        named = {tool.name: (tool, node) for tool, node in read_tools(root)}
        if key in named:
            return FoundTools((named[key],), (path,), is_complete=True)
        at.report(f"{quoted(path)} has no operation {quoted(key)}", suggest(key, named))
    elif root and (found := find_key(root, key or "", at)):
        return FoundTools(tuple(read_tools(found)), (path,), is_complete=True)
    return FoundTools(files=(path,))


def _from_scripts(files: Files, paths: list[str], key: str | None, at: Node) -> FoundTools:
    from gate.spec.javascript.tools import tools_in_scripts

    before = len(files.mistakes)
    nodes, read = tools_in_scripts(files, paths, key, at)
    tools = tuple(pair for node in nodes for pair in read_tools(node))
    return FoundTools(tools, read, len(files.mistakes) == before)


def _from_python(files: Files, paths: list[str], key: str | None, at: Node) -> FoundTools:
    from gate.spec.tools.python_tools import PythonTools

    before, reader = len(files.mistakes), PythonTools(files, at)
    nodes = reader.named(paths, key) if key else reader.defined(paths)
    if not nodes and not key and reader.is_complete:
        at.report(f"{quoted(paths[0])} defines no tools", "Name the file that does, or their list as `FILE#NAME`.")
    tools = tuple(pair for node in nodes for pair in read_tools(node))
    return FoundTools(tools, tuple(reader.read), reader.is_complete and len(files.mistakes) == before)
