"""Finds where the code sets an agent's model and temperature, so that gate.yml can name the place and hold no copy."""

import ast
import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from gate.authoring.init.javascript.reading import key_for
from gate.authoring.init.models import OTHER_JOB
from gate.authoring.init.search import AgentFiles
from gate.core.json_values import walk
from gate.spec.javascript import syntax
from gate.spec.javascript.imports import SCRIPT_SUFFIXES
from gate.spec.loader.model_references import ModelReferences
from gate.spec.readers.files import DATA_SUFFIXES
from gate.spec.readers.python_values import FunctionNode, read_python

_SECTIONS = {"gemini": "generationConfig", "converse": "inferenceConfig"}


def references(files: AgentFiles, paths: Iterable[str], prompt: str, model: Mapping[str, str]) -> dict[str, object]:
    """The keys of `model` that can be read from `paths`. Where two places are as likely, neither is named."""
    name = model["name"]
    keys = (f"{path}#{key}" for path in paths if name in files.text(path) for key in _keys(files, path, name))

    def rank(source: str) -> tuple[int, ...]:
        shared = posixpath.commonprefix([re.split("[#.]", it) for it in (source, prompt)])
        is_in_a_list = bool(re.search(r"[.-]\d+(\.|$)", source.partition("#")[2]))  # Its place would soon be another's.
        return not (is_in_a_list or OTHER_JOB.search(source)), len(shared), "default" in source.lower()

    found = sorted({it for it in keys if _read(files, "name", it) == name}, key=rank, reverse=True)
    if not found or not rank(found[0])[0] or (found[1:] and rank(found[0]) == rank(found[1])):
        return {}
    beside = (it for source in (found[0], prompt) for it in _temperatures(files, source))
    temperature = next((it for it in beside if _read(files, "params", it) != it), None)
    params = {"temperature": temperature}
    section = _SECTIONS.get(model.get("api", ""))
    return {"name": found[0], **({"params": {section: params} if section else params} if temperature else {})}


def _read(files: AgentFiles, key: str, source: str) -> object:
    files.files.mistakes.clear()
    return ModelReferences(files.files).model(replace(files.top, value={key: source}))[key]


def _temperatures(files: AgentFiles, source: str) -> Iterator[str]:
    """Where one would be that goes with it. In a file with several calls, one at the top could be any call's."""
    path, _, key = source.partition("#")
    if owner := key.rpartition(".")[0]:
        yield f"{path}#{owner}.temperature"
    elif len(re.findall(r"[(,{]\s*model\w*\s*[=:]", files.text(path))) <= 1:
        yield from (f"{path}#temperature", f"{path}#TEMPERATURE")


def _keys(files: AgentFiles, path: str, name: str) -> Iterator[str]:
    """One for each place where the file spells the name out."""
    files.files.mistakes.clear()
    if path.endswith(".py") and (module := files.parse(path, read_python)):
        chains = (it for it in _chains(module) if getattr(it[-1], "value", None) == name)
        for chain in chains:
            steps = [step for node in chain if (step := _step(node))]
            # The whole way there, or else the one argument of that name in its function or its file.
            ways = [".".join(it) for it in (steps, steps[:-2] + steps[-1:], steps[-1:], steps[:-1])]
            yield from [it for it in ways if _read(files, "name", f"{path}#{it}") == name][:1]
    elif path.endswith(SCRIPT_SUFFIXES) and (tree := files.parse(path, syntax.parse)):
        for node in (it for it in syntax.walk(tree) if it.type == "string" and syntax.source(it)[1:-1] == name):
            call = node.parent and node.parent.type == "arguments" and node.parent.parent
            yield (call and key_for(call)) or key_for(node)
    elif path.endswith(DATA_SUFFIXES) and (root := files.document(path)):
        yield from (".".join(map(str, route)) for route, value in walk(root.value, ()) if value == name)


def _chains(module: ast.Module) -> Iterator[tuple[ast.AST, ...]]:
    """Each node, after all that hold it."""
    pending: list[tuple[ast.AST, ...]] = [(module,)]
    while pending:
        yield (chain := pending.pop())
        pending += ((*chain, it) for it in ast.iter_child_nodes(chain[-1]))
        if isinstance(given := chain[-1], ast.arguments):  # A default goes under its parameter.
            pairs = [*zip(reversed(given.args), reversed(given.defaults), strict=False)]
            pairs += [(it, value) for it, value in zip(given.kwonlyargs, given.kw_defaults, strict=True) if value]
            pending += ((*chain, *it) for it in pairs)


def _step(node: ast.AST) -> str:
    match node:
        case ast.Assign([target, *_]) | ast.AnnAssign(target):
            return ast.unparse(target).removeprefix("self.")
        case ast.keyword(str(name)) | ast.arg(name):
            return name
    return node.name if isinstance(node, FunctionNode | ast.ClassDef) else ""
