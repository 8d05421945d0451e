"""Reads a model's name, and the numbers among its `params`, from the user's code where gate.yml says `FILE#NAME`.

A prompt's variable may repeat the name's reference. Nothing else can be one, so an edit to the code cannot change which
key is sent, or where.
"""

from dataclasses import replace
from typing import Any

from gate.core.errors import Mistake, quoted
from gate.core.json_values import is_number
from gate.core.patterns import lazy_re
from gate.core.run import Place
from gate.spec.config import Source
from gate.spec.javascript.imports import SCRIPT_SUFFIXES
from gate.spec.readers.files import DATA_SUFFIXES, Files
from gate.spec.readers.node import Node, find_key
from gate.spec.readers.python_values import Unknown

_NAME = lazy_re(r"(?!.*\.\.)\w[\w.:/@+-]{0,299}")
_REMEDY = "Name a constant that is set unconditionally, or write the value in gate.yml."


class ModelReferences:
    """`read` has the files that values were taken from. A reference that cannot be read is reported, and stays."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self.read: list[str] = []

    def resolved(self, root: Node) -> Node:
        """gate.yml, with each value in its reference's place."""
        agents = {name: self._agent(root["agents"][name], root["model"]) for name in root["agents"].names()}
        top = self._with_models(root, "model", "judge", "writer")
        return replace(root, value=top | {"agents": agents} if agents else top)

    def model(self, node: Node) -> Any:
        if not isinstance(node.value, dict):
            return self._value(node, is_name=True)
        parts = {"name": self._value(node["name"], is_name=True), "params": self._params(node["params"])}
        return {key: parts.get(key, it) for key, it in node.value.items()}

    def _agent(self, node: Node, shared: Node) -> Any:
        agent, variables = self._with_models(node, "model"), node["variables"]
        names = [it for model in (node["model"], shared) for it in (model, model["name"]) if isinstance(it.value, str)]
        if not (names and (repeats := [it for it in variables.names() if variables[it].value == names[0].value])):
            return agent
        return agent | {"variables": variables.value | dict.fromkeys(repeats, self._value(names[0], is_name=True))}

    def _with_models(self, node: Node, *keys: str) -> Any:
        return {it: self.model(node[it]) if it in keys else node[it].value for it in node.names()} or node.value

    def _params(self, node: Node) -> Any:
        return {key: self._params(node[key]) for key in node.names()} or self._value(node, is_name=False)

    def _value(self, at: Node, *, is_name: bool) -> Any:
        source = Source.model_validate(at.value) if isinstance(at.value, str) and _is_reference(at.value) else None
        if not (source and source.key and (path := self._files.locate(source.file, at))):
            return at.value
        before = len(self._files.mistakes)
        value = self._held(path, source.key, at)
        is_finite = is_number(value) and abs(value) < float("inf")
        if isinstance(value, str) and _NAME.fullmatch(value) if is_name else is_finite:
            return value
        if len(self._files.mistakes) == before:
            at.report(f"{quoted(at.value)} does not hold {'the name of a model' if is_name else 'a number'}", _REMEDY)
        return at.value

    def _held(self, path: str, key: str, at: Node) -> object:
        self.read.append(path)
        if path.lower().endswith(DATA_SUFFIXES):
            root = self._files.document(path, at, ours=False)
            node = root and find_key(root, key, at)
            return node and node.value
        if path.lower().endswith(SCRIPT_SUFFIXES):
            return self._in_script(path, key, at)
        return self._in_python(path, key, at)

    def _in_python(self, path: str, key: str, at: Node) -> object:
        from gate.spec.python.values import python_setting

        try:
            value, read = python_setting(self._files, path, key, at)
        except Unknown as why:
            message = f"{quoted(key)} cannot be known without running the file: {why.reason}"
            self._files.mistakes.append(Mistake(why.path or path, why.line, message, _REMEDY))
            return None
        self.read += read
        return value

    def _in_script(self, path: str, key: str, at: Node) -> object:
        from gate.spec.javascript import reader, syntax, values

        if self._files.parse(path, at, syntax.parse) is None:
            return None
        scripts, value = reader.Scripts(self._files), None
        try:
            held, _ = scripts.named(path, key)
            is_wrapped = isinstance(held, values.Outside) and held.arguments  # As in `model: openai("gpt-5")`.
            value = values.certain(held.arguments[0] if is_wrapped else held)
        except reader.NoSuchName as error:
            at.report(*error.explained(path, key))
        except values.NotKnown as why:
            self._files.mistakes.append(replace(why.mistake(quoted(key), Place(path=path)), remedy=_REMEDY))
        self.read += scripts.read
        return value


def _is_reference(text: str) -> bool:
    file, _, key = text.rpartition("#")
    return bool(key) and file.isprintable() and file.lower().endswith((".py", *SCRIPT_SUFFIXES, *DATA_SUFFIXES))


def model_files(files: Files, root: Node, agent: str) -> tuple[str, ...]:
    """Those that an agent's model is read from. `root` is gate.yml as it is written."""
    references = ModelReferences(files)
    for node in (root["agents"][agent]["model"], root["model"]):
        references.model(node)
    return tuple(dict.fromkeys(references.read))
