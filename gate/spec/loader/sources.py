"""Finds the files that an agent's `prompt` and `tools` name, and gathers its tools from them."""

from gate.core.errors import quoted
from gate.spec.config import Source
from gate.spec.loader.tools import read_tools
from gate.spec.project import Tool
from gate.spec.readers.files import Files
from gate.spec.readers.node import Node, find_key

Located = list[tuple[str, str | None, Node]]


def locate(files: Files, sources: tuple[Source, ...], node: Node) -> Located:
    pairs = zip(sources, node.each(), strict=True)
    return [(path, source.key, at) for source, at in pairs if (path := files.locate(source.file, at))]


def load_tools(files: Files, sources: Located) -> tuple[dict[str, Tool], bool]:
    """The tools by name, and whether every file could be read."""
    tools: dict[str, Tool] = {}
    complete = True
    for path, key, at in sources:
        if path.lower().endswith(".py"):
            at.report("tools cannot be read from Python", "Write the definitions to a JSON or YAML file.")
        elif (root := files.document(path, at, ours=False)) and (found := find_key(root, key or "", at)):
            for tool, node in read_tools(found):
                if tools.setdefault(tool.name, tool) is not tool:
                    node.report(f"the tool {quoted(tool.name)} is defined twice", "Remove or rename one of the two.")
        else:
            complete = False
    return tools, complete
