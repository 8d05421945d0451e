"""Reads a .prompty file: a YAML header, and a Jinja template that lines such as `system:` divide into messages."""

import posixpath
import re
from typing import Any

from gate.core.encoding import decode
from gate.core.errors import Problem
from gate.core.patterns import lazy_re
from gate.core.run import Place
from gate.spec.prompts.part import PromptPart
from gate.spec.readers.files import Files
from gate.spec.readers.node import Node
from gate.spec.readers.yaml_reader import read_yaml

_HEADER = lazy_re(r"\s*+(---[ \t]*+\n(?:.*+\n)*?)---[ \t]*+(?:\n|\Z)")
_ROLES = r"system|developer|user|assistant|function|tool|\{\{[^{}\n]{0,80}role[^{}\n]{0,80}\}\}"
_MARKER = lazy_re(rf"^[ \t]*+#?[ \t]*+({_ROLES})(?:\[[^\]\n]*+\])?[ \t]*+:[ \t]*+$\n?", re.I | re.M)
_TAG = lazy_re(r"\{%[-+]?\s*+(\w++)(?:[^%]|%(?!\})){0,2000}+%\}")
_FILE = lazy_re(r"\$\{file:(.+)\}")


def read_prompty(files: Files, path: str, at: Node) -> PromptPart | None:
    if (parts := files.parse(path, at, _parts)) is None:
        return None
    header, text = parts
    read: list[str] = []

    def loaded(value: object, form: str = "{}") -> object:
        name = _FILE.fullmatch(form.format(value)) if isinstance(value, str) else None
        beside = posixpath.normpath(posixpath.join(path, "..", name[1])) if name else ""
        if beside not in files.paths or not (document := files.document(beside, at, ours=False)):
            return value
        read.append(beside)
        return document.value

    sample = loaded(loaded(header.get("sample")), "${{file:{}}}")  # The sample may also be a file's bare name.
    given = _defaults(header.get("inputs")) | (sample if isinstance(sample, dict) else {})
    defaults = {name: loaded(value) for name, value in given.items()}
    return PromptPart(text, Place(path=path), True, "jinja", defaults, tuple(read))


def _defaults(inputs: object) -> dict[str, Any]:
    if isinstance(inputs, list):
        inputs = {each["name"]: each for each in inputs if isinstance(each, dict) and "name" in each}
    found: dict[str, Any] = {}
    for name, given in inputs.items() if isinstance(inputs, dict) else ():
        if isinstance(given, dict):
            found.update((name, given[key]) for key in ("example", "sample", "default") if key in given)
        else:
            found[name] = given
    return found


def _parts(_path: str, data: bytes) -> tuple[dict[str, Any], str]:
    """The header, and the template of the system messages. What is left out keeps its lines, in comments."""
    text = decode(data)
    found = _HEADER.match(text)
    if not found and text.lstrip().startswith("---"):
        raise Problem("the header does not end", "Put a line of `---` after it.")
    header = read_yaml(text[: found.end(1)], wary=False).value if found else None
    start = found.end() if found else 0
    opening, *rest = _MARKER.split(_without_history(text[start:]))
    pieces = [_hidden(text[:start]), opening]
    has_system = bool(opening.strip())
    for role, body in zip(rest[::2], rest[1::2], strict=True):
        is_system = role.lower() in ("system", "developer")
        has_system |= is_system
        pieces += [_hidden("\n"), body if is_system else _only_tags(body)]
    if not has_system:
        raise Problem("this has no `system:` part", "Add one, or name the file that holds the system prompt.")
    return header if isinstance(header, dict) else {}, "".join(pieces)


def _without_history(text: str) -> str:
    """A loop that makes messages lays out the conversation, which a case supplies."""
    pieces, done, depth, start = [], 0, 0, 0
    for tag in _TAG.finditer(text):
        if tag[1] == "for":
            start, depth = start if depth else tag.start(), depth + 1
        elif tag[1] == "endfor" and depth:
            depth -= 1
            roles = set() if depth else {role.lower() for role in _MARKER.findall(text[start : tag.end()])}
            if roles - {"system", "developer"}:
                pieces += [text[done:start], _hidden(text[start : tag.end()])]
                done = tag.end()
    return "".join(pieces) + text[done:]


def _only_tags(text: str) -> str:
    """A condition may begin in one message and end in another."""
    pieces, done = [], 0
    for tag in _TAG.finditer(text):
        if tag[1] in ("if", "elif", "else", "endif", "for", "endfor"):
            kept = f"{{% for _ in [] %}}{_hidden(tag[0])}" if tag[1] == "for" else tag[0]
            pieces += [_hidden(text[done : tag.start()]), kept]
            done = tag.end()
    return "".join(pieces) + _hidden(text[done:])


def _hidden(text: str) -> str:
    return "{#" + "\n" * text.count("\n") + "#}"
