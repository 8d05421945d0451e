"""Searches the user's own files for system prompts and tool definitions.

A prompt is told by its name, its folder and how it addresses its reader.
"""

import posixpath
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TypeVar

from gate.cases.attacks.parameters import words
from gate.core.encoding import EncodingError, decode
from gate.core.errors import Mistake
from gate.core.json_values import Route, walk
from gate.core.patterns import lazy_re
from gate.core.snapshot import Snapshot
from gate.spec.loader.tools import SCHEMA_KEYS, read_tools
from gate.spec.project import Tool
from gate.spec.readers.files import DATA_SUFFIXES, Files
from gate.spec.readers.node import Node
from gate.spec.readers.python_values import read_constants

T = TypeVar("T")
_ELSEWHERE = lazy_re(
    r"\..*|node_modules|bower_components|_?vendor(s|ed)?|(third|3rd)[-_]?party|externals?|site-packages|venv|dist|build"
    r"|target|gate-out|docs?|documentation|blog|_posts|wiki|(__)?(tests?|mocks|snapshots|fixtures)(__)?|testdata|evals?"
    r"|examples?|samples?|archived?|old|deprecated|locales?|i18n",
    re.IGNORECASE,
)
_NOT_OURS = lazy_re(r"(test_|conftest\.|\.).*|.*(_test|\.test|\.spec|\.min|\.d|-lock)\.\w+")
_LARGEST = 2**20

_TEXT_SUFFIXES = (".md", ".txt", ".prompt", ".j2", ".jinja", ".jinja2", ".tmpl")
# Documents for people, and instructions for the assistants that people write code with.
_DOCUMENTS = lazy_re(
    r"(?i:readme|changelog|contributing|licen[sc]e|code.of.conduct|copilot|requirements).*"
    r"|(AGENTS?|CLAUDE|GEMINI|SKILL|SECURITY|CONVENTIONS|TODO)\..*"
)
_VOICE = lazy_re(
    r"^\W*(You(?: are|['’]re) (?:an?|the|[A-Z{]\S*)\s|Your (?:job|role|task|name) is|Act as |(?:Tú e|E)res \w"
    r"|You (?!(?:are|can|could|may|might|must|should|will|would|need|have|do|want)\b)[a-z]+ )",
    re.MULTILINE,
)
_OPENING = 300
_PROMPT_HINT = lazy_re(r"prompt|instruction|system|persona|You\b", re.IGNORECASE)
_NAMES = {"prompt": 1, "prompts": 1, "instructions": 1, "instruction": 1, "persona": 1, "preamble": 1, "system": 2}
_FILLER = {"message", "msg", "text", "template", "content", "md", "txt", "v"}
_OTHER_USES = {"user", "human", "judge", "grader", "eval", "test", "example", "old", "backup", "draft", "cli", "error"}
_LIKELY, _POSSIBLE = 3, 2

_TOOL_HINT = lazy_re("|".join((*SCHEMA_KEYS, '"function"', "function:")))


class AgentFiles:
    """The files in which an agent could be, with paths from the folder that gate.yml will be in."""

    def __init__(self, snapshot: Snapshot, folder: str) -> None:
        self._files = Files(snapshot, posixpath.join(folder, "gate.yml"))
        self._prefix = f"{folder}/" if folder else ""
        inside = [path.removeprefix(self._prefix) for path in snapshot.paths() if path.startswith(self._prefix)]
        environments = tuple(path.removesuffix("pyvenv.cfg") for path in inside if path.endswith("/pyvenv.cfg"))
        self.paths = frozenset(path for path in inside if _is_own(path) and not path.startswith(environments))

    def texts(self, *suffixes: str) -> Iterator[tuple[str, str]]:
        """Each such file that is text of a sensible size, the shallowest first."""
        for path in sorted(self.paths, key=lambda path: (path.count("/"), path)):
            if path.lower().endswith(suffixes) and (text := self.text(path)):
                yield path, text

    def text(self, path: str) -> str:
        with suppress(OSError, EncodingError):
            if len(data := self._files.snapshot.read(self._prefix + path)) <= _LARGEST:
                return decode(data)
        return ""

    def parse(self, path: str, parser: Callable[[str, bytes], T]) -> T | None:
        return self._files.parse(self._prefix + path, None, parser)

    def document(self, path: str) -> Node | None:
        return self._files.document(self._prefix + path, ours=False)


def _values_in(node: Node) -> Iterator[Node]:
    """The node, and every value under it."""
    return (replace(node, value=value, route=route) for route, value in walk(node.value, node.route))


def _key_of(node: Node) -> str:
    return ".".join(map(str, node.route))


def _is_own(path: str) -> bool:
    *folders, name = path.split("/")
    is_nameable = path.isprintable() and not set(path) & set("#\\")
    return is_nameable and not _NOT_OURS.fullmatch(name) and not any(map(_ELSEWHERE.fullmatch, folders))


@dataclass(frozen=True)
class _Located:
    path: str
    key: str

    @property
    def source(self) -> str:
        """As gate.yml names it."""
        return f"{self.path}#{self.key}" if self.key else self.path


@dataclass(frozen=True)
class FoundPrompt(_Located):
    text: str
    score: int


@dataclass(frozen=True)
class ToolSource(_Located):
    tools: tuple[Tool, ...]
    mistakes: tuple[Mistake, ...]


def find_prompts(files: AgentFiles) -> list[FoundPrompt]:
    """The likeliest first. Those that are merely possible count only where there is nothing better."""
    found = [*_in_text(files), *_in_data(files), *_in_python(files)]
    least = _LIKELY if any(prompt.score >= _LIKELY for prompt in found) else _POSSIBLE
    ranked = sorted((prompt for prompt in found if prompt.score >= least), key=lambda prompt: -prompt.score)
    # A part of a longer prompt, or a copy, is not another agent.
    whole = [it for it in ranked if not any(it.text in other.text != it.text for other in ranked)]
    return [it for index, it in enumerate(whole) if all(it.text != other.text for other in whole[:index])]


def _in_text(files: AgentFiles) -> Iterator[FoundPrompt]:
    for path, text in files.texts(*_TEXT_SUFFIXES):
        folder, name = posixpath.split(path)
        if not _DOCUMENTS.fullmatch(name):
            around = set(words(folder))
            place = 2 if around & {"prompt", "prompts"} else 1 if around & {"agent", "agents", "bot"} else 0
            yield _scored(path, "", text, name.partition(".")[0] + " prompt" * (".prompt" in name), place)


def _in_data(files: AgentFiles) -> Iterator[FoundPrompt]:
    for path, text in files.texts(*DATA_SUFFIXES):
        if _PROMPT_HINT.search(text) and (root := files.document(path)):
            roles = {}
            for node in _values_in(root):
                if isinstance(node.value, dict) and isinstance(role := node["role"].value, str):
                    roles[node.route] = "system" if role == "developer" else role
                if isinstance(node.value, str) and node.route and "/" not in _key_of(node):
                    name = roles.get(node.route[:-1], "") if node.route[-1] == "content" else str(node.route[-1])
                    yield _scored(
                        path, _key_of(node), node.value, name, "prompt" in f"{path} {node.route[:-1]}".lower()
                    )


def _in_python(files: AgentFiles) -> Iterator[FoundPrompt]:
    for path, text in files.texts(".py"):
        if _PROMPT_HINT.search(text) and (constants := files.parse(path, read_constants)):
            for name, constant in constants.items():
                if isinstance(constant.value, str):
                    yield _scored(path, name, constant.value, name, "prompt" in path.lower())


def _scored(path: str, key: str, text: str, name: str, place: int) -> FoundPrompt:
    named = [word for word in words(name) if word not in _FILLER] or [""]
    by_name = max(_NAMES.get(word, 0) for word in named[-2:]) if named[-1] in _NAMES else 0
    score = place + by_name + 2 * bool(_VOICE.search(text[:_OPENING]))
    is_prose = len(text.split()) >= 3 or (len(text) > 20 and not text.isascii())
    is_for_agent = _OTHER_USES.isdisjoint([*named, *words(key)]) or named[0] == "system"
    return FoundPrompt(path, key, text.strip(), score if is_prose and is_for_agent else 0)


def find_tools(files: AgentFiles) -> Iterator[ToolSource]:
    for path, text in files.texts(*DATA_SUFFIXES):
        if _TOOL_HINT.search(text) and (root := files.document(path)):
            taken: list[Route] = []
            for node in _values_in(root):
                is_inside = any(node.route[: len(route)] == route for route in taken)
                if not is_inside and any(map(_is_tool, node.each())) and "/" not in _key_of(node):
                    taken.append(node.route)
                    own = replace(node, mistakes=[])
                    tools = tuple(tool for tool, _ in read_tools(own))
                    yield ToolSource(path, _key_of(node), tools, tuple(own.mistakes))


def _is_tool(node: Node) -> bool:
    if node["type"].value == "function" and isinstance(node["function"]["name"].value, str):
        return True
    has_schema = any(node[key]["type"].value == "object" for key in SCHEMA_KEYS)
    return has_schema and isinstance(node["name"].value, str)
