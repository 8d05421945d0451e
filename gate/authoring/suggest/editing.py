"""Makes a proposal's edits in the files that hold the texts, in memory, and writes them as a patch.

A file may quote, escape or fold its text in many ways. Each way is tried, and loading the file shows which is right.
"""

import ast
import difflib
import json
import re
import warnings
from collections.abc import Iterator, Mapping
from itertools import islice, takewhile
from operator import eq
from typing import Any

import yaml

from gate.authoring.suggest.proposal import EditTarget, Proposal, ProposedEdit, Unusable, texts_of
from gate.core.encoding import encoding_of
from gate.core.repository.snapshot import Overlay, Snapshot
from gate.spec.javascript.imports import SCRIPT_SUFFIXES
from gate.spec.loader.agents import load_agent
from gate.spec.project import Agent
from gate.spec.readers.document import Document
from gate.spec.readers.files import DATA_SUFFIXES, Files
from gate.spec.readers.node import Node
from gate.text.display import excerpt

# Between two words: white space, escaped or not, and the quotes and signs that join two literals.
_GAP = r"""(?:\s|\\[nrt\s]|["'`]{1,3}[\s+,\\]*[rfu]?["'`]{1,3})+"""
_MOST_PLACES = 40
_CONTEXT_WORDS = (6, 2, 0)
_NO_LINE_END = b"\n\\ No newline at end of file\n"


def edited_files(proposal: Proposal, snapshot: Snapshot, config: str) -> dict[str, bytes]:
    """Raises `Unusable` unless the files then load with those very edits."""
    files: dict[str, bytes] = {}
    for edit in proposal.edits:
        files |= _edited(edit, Overlay(files, snapshot), config)
    return files


def _edited(edit: ProposedEdit, snapshot: Snapshot, config: str) -> dict[str, bytes]:
    agent = _agent(snapshot, config, edit.target.agent)
    assert agent is not None
    texts = texts_of(agent)
    text = texts.get(edit.target, "")
    for wanted in _outcomes(edit, text):
        for path in agent.tool_files if edit.target.tool else agent.prompt_files:
            data = snapshot.read(path)
            encoding = encoding_of(data)
            source = data.decode(encoding, "surrogateescape")  # Python may declare a code page.
            for version in _versions(path, source, edit.target, text, wanted):
                files = {path: version.encode(encoding, "surrogateescape")}
                changed = _agent(Overlay(files, snapshot), config, agent.name)
                # Trailing space is dropped as a prompt loads, and a YAML block keeps its last line end.
                if changed and _trimmed(texts_of(changed)) == _trimmed(texts | {edit.target: wanted}):
                    return files
    raise Unusable(f"the edit to {edit.target} cannot be written into its file; it may cross a variable or two files")


def _agent(snapshot: Snapshot, config: str, name: str) -> Agent | None:
    files = Files(snapshot, config)
    root = files.document(config, Node(config, Document(), files.mistakes, None))
    agent = load_agent(files, root, name).agent if root else None
    return None if files.mistakes else agent


def _trimmed(texts: dict[EditTarget, str]) -> dict[EditTarget, str]:
    return {target: text.strip() for target, text in texts.items()}


def _outcomes(edit: ProposedEdit, text: str) -> Iterator[str]:
    """What the text may become."""
    if not edit.old.strip():
        joint = " " if edit.target.tool else "\n\n"
        outcomes = [f"{text.rstrip()}{joint}{edit.new.strip()}".strip()]
        # A prompt that ends in a variable has no last word of its own to write after.
        outcomes += [f"{edit.new.strip()}{joint}{text}".strip()]
    else:
        places = [found.span() for found in re.finditer(r"\s+".join(map(re.escape, edit.old.split())), text)]
        places = [(start, end) for start, end in places if edit.offset in (None, start)]
        if len(places) != 1:
            raise Unusable(f'"{excerpt(edit.old)}" occurs {len(places)} times in {edit.target}, and not once')
        [(start, end)] = places
        outcomes = [text[:start] + edit.new.strip() + text[end:]]
    if outcomes[0].strip() == text.strip():
        raise Unusable("it changes nothing")
    yield from outcomes


def _versions(path: str, source: str, target: EditTarget, text: str, wanted: str) -> Iterator[str]:
    if target.tool and not text.strip():
        return _descriptions_added(source, target.tool, wanted)
    text, wanted = text.rstrip(), wanted.rstrip()
    start, end = _differing(text, wanted)
    new, before = wanted[start : len(wanted) - (len(text) - end)], _shape(path, source)
    return (each for each in _rewritings(path, source, text, (start, end), new) if _shape(path, each) == before)


def _differing(text: str, wanted: str) -> tuple[int, int]:
    """The span of `text` that changes, widened to whole words so that there is something to find in the file."""
    start = _common_start(text, wanted)
    end = len(text) - _common_start(text[start:][::-1], wanted[start:][::-1])
    while start and (text[start - 1].isalnum() or not text[start:end][:1].strip()):
        start -= 1
    while end < len(text) and (text[end].isalnum() or not text[start:end][-1:].strip()):
        end += 1
    return start, end


def _common_start(one: str, other: str) -> int:
    return sum(takewhile(bool, map(eq, one, other)))


def _shape(path: str, source: str) -> object:
    """All of a file but its strings. Text that escaped from its quotes would change it. None if it does not parse."""
    try:
        if path.lower().endswith(".py"):
            with warnings.catch_warnings(action="ignore"):
                nodes = ast.walk(ast.parse(source.lstrip("\ufeff").encode(errors="replace").decode()))
            return [type(node) for node in nodes]
        if path.lower().endswith(DATA_SUFFIXES):
            return [type(event) for event in yaml.parse(source.replace("\t", " "), yaml.BaseLoader)]
        if path.lower().endswith(SCRIPT_SUFFIXES):
            from gate.spec.javascript import syntax

            kinds = (node.type for node in syntax.walk(syntax.parse(path, source.encode(errors="replace"))))
            return [kind for kind in kinds if kind not in ("string_fragment", "escape_sequence")]
    except (SyntaxError, ValueError, RecursionError, yaml.YAMLError):
        return None
    return ()


def _descriptions_added(source: str, tool: str, description: str) -> Iterator[str]:
    """Versions of a YAML or JSON file in which a tool that had none may have that description."""
    value = json.dumps(description, ensure_ascii=False)
    for found in re.finditer(rf"""(["']?)name\1\s*:\s*(["']?){re.escape(tool)}\2""", source):
        margin = " " * (found.start() - source.rfind("\n", 0, found.start()) - 1)
        key = f"{found[1]}description{found[1]}"
        for joint in (f"{_line_end(source)}{margin}", ", "):
            yield f"{source[: found.end()]}{joint}{key}: {value}{source[found.end() :]}"


def _rewritings(path: str, source: str, text: str, span: tuple[int, int], new: str) -> Iterator[str]:
    """Versions of the file `source` in which that span of `text` may have become `new`, the smallest changes first."""
    before, old, after = text[: span[0]], text[span[0] : span[1]], text[span[1] :]
    for words in _CONTEXT_WORDS:
        lead = re.search(rf"(?:\S+\s*){{0,{words}}}\Z", before[-60:].partition(" ")[2]) if words else None
        trail = re.match(rf"(?:\s*\S+){{0,{words}}}", after[:60])
        pattern = f"{_pattern(lead[0] if lead else '')}({_pattern(old)})(?={_pattern(trail[0] if trail else '')})"
        for found in islice(re.finditer(pattern, source), _MOST_PLACES):
            start, end = found.span(1)
            for spelt in dict.fromkeys(_spellings(path, new, source, start)):
                yield source[:start] + spelt + source[end:]
            if path.lower().endswith(DATA_SUFFIXES):
                yield from _requoted(source, start, old, new)


def _pattern(text: str) -> str:
    return "".join(_GAP if part.isspace() else _character(part) for part in re.findall(r"\s+|\S", text))


def _character(character: str) -> str:
    escaped = json.dumps(character)[1:-1]
    forms = [escaped, escaped.upper().replace("\\U", "\\u"), character]
    forms = [*(("\\" + character, character * 2) if character in "'\"{}/`$" else ()), *forms]
    return f"(?:{'|'.join(map(re.escape, dict.fromkeys(forms)))})"


def _spellings(path: str, new: str, source: str, start: int) -> Iterator[str]:
    end, line = _line_end(source), source[source.rfind("\n", 0, start) + 1 :]
    if not path.lower().endswith((".py", *DATA_SUFFIXES, *SCRIPT_SUFFIXES)):
        yield new.replace("\n", end)
        return
    margin = line[: len(line) - len(line.lstrip(" \t"))]
    escaped = json.dumps(new, ensure_ascii=False)[1:-1]
    forms = [
        re.sub(r"\n+", lambda gap: end * len(gap[0]) + margin, new),  # A block.
        new.replace("\n", end),
        re.sub(r"\n+", lambda gap: end * (len(gap[0]) + 1) + margin, new),  # Folded.
        escaped,
        escaped.replace('\\"', '"').replace("'", "\\'"),
        new.replace("'", "''"),
    ]
    yield from forms
    if path.lower().endswith(SCRIPT_SUFFIXES):  # In a template literal.
        yield from (re.sub(r"[`\\]|\$(?=\{)", r"\\\g<0>", form) for form in forms[:2])
    yield from (form.replace("{", "{{").replace("}", "}}") for form in forms)


def _requoted(source: str, index: int, old: str, new: str) -> Iterator[str]:
    """The whole YAML scalar in double quotes, which can hold anything."""
    try:
        tokens: list[Any] = list(yaml.scan(source, yaml.BaseLoader))
    except yaml.YAMLError:
        return
    for token in tokens:
        start, end = token.start_mark.index, token.end_mark.index
        if isinstance(token, yaml.ScalarToken) and start <= index < end:
            rest = source[start + len(source[start:end].rstrip()) :]
            for found in islice(re.finditer(re.escape(old), token.value), _MOST_PLACES):
                value = token.value[: found.start()] + new + token.value[found.end() :]
                yield source[:start] + json.dumps(value, ensure_ascii=False) + rest


def _line_end(source: str) -> str:
    return "\r\n" if "\r\n" in source else "\n"


def unified_diff(changes: Mapping[str, tuple[bytes, bytes]]) -> bytes:
    """A patch that `git apply` takes. `changes` has each file's bytes before and after, by its path from the root."""
    patch = []
    for path in sorted(changes):
        old, new = (_git_name(f"{side}/{path}") for side in "ab")
        before, after = (re.findall(rb"[^\n]*\n|[^\n]+", data) for data in changes[path])  # Only LF ends git's lines.
        # With no `diff --git` line, git would read the paths from the folder in which it is run.
        patch.append(b"diff --git %s %s\n" % (old, new))
        for line in difflib.diff_bytes(difflib.unified_diff, before, after, old, new):
            patch.append(line if line.endswith(b"\n") else line + _NO_LINE_END)
    return b"".join(patch)


def _git_name(path: str) -> bytes:
    raw = path.encode(errors="surrogateescape")
    return b'"%s"' % re.sub(rb'["\\]', rb"\\\g<0>", raw) if re.search(rb'[ "\\]', raw) else raw
