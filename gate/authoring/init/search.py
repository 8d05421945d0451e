"""Searches the user's own files for system prompts and tool definitions.

A prompt is told by its name, its folder and how it addresses its reader.
"""

import itertools
import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePosixPath
from typing import TypeVar

from gate.cases.attacks.parameters import words
from gate.core.encoding import EncodingError, decode
from gate.core.errors import Mistake
from gate.core.json_values import Route, walk
from gate.core.patterns import lazy_re
from gate.core.repository.snapshot import Snapshot
from gate.spec.javascript.imports import SCRIPT_SUFFIXES
from gate.spec.loader.agents import load_agent
from gate.spec.loader.sources import tools_in
from gate.spec.loader.tools import SCHEMA_KEYS, read_tools
from gate.spec.project import Agent, Tool
from gate.spec.prompts.placeholders import template_syntax
from gate.spec.readers.document import Document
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
_MOST_VARIABLES = 20
_TO_ADD = lazy_re(r"Add `(\w+)` to the agent's `variables`\.")

CODE_SUFFIXES = (".py", *SCRIPT_SUFFIXES, ".vue", ".svelte", ".go", ".rb", ".java", ".kt", ".cs", ".rs", ".php")
_TEXT_SUFFIXES = (".md", ".txt", ".prompt", ".prompty", ".j2", ".jinja", ".jinja2", ".tmpl")
# Documents for people, and instructions for the assistants that people write code with.
_DOCUMENTS = lazy_re(
    r"(?i:readme|changelog|contributing|licen[sc]e|code.of.conduct|copilot|requirements).*"
    r"|(AGENTS?|CLAUDE|GEMINI|SKILL|SECURITY|CONVENTIONS|TODO)\..*"
)
_VOICE = lazy_re(
    r"^\W*(You(?: are|['’]re) (?:an?|the|[A-Z{]\S*)\s|Your (?:job|role|task|name) is|Act as |(?:Tú e|E)res \w"
    r"|As an? [\w -]{1,40}, you "
    r"|You (?!(?:are|can|could|may|might|must|should|will|would|need|have|do|want)\b)[a-z]+ )",
    re.MULTILINE,
)
_OPENING = 300
_LONGEST_NOTICE = 60
_PROMPT_HINT = lazy_re(r"prompt|instruction|system|persona|backstory|You\b", re.IGNORECASE)
_BUILT = lazy_re(r"(?i)\w*(system_?(prompt|message)|instructions?)")
_NAMES = {"prompt": 1, "prompts": 1, "instructions": 1, "instruction": 1, "persona": 1, "preamble": 1, "system": 2}
_FILLER = {"message", "msg", "text", "template", "content", "md", "txt", "v"}
_OTHER_USES = {"user", "human", "judge", "grader", "eval", "test", "example", "old", "backup", "draft", "cli", "error"}
# A text of such a name is a prompt if the code reads it.
_READ_AS_PROMPT = {"policy", "policies", "wiki", "rules", "guidelines", "playbook", "sop"}
_LIKELY, _POSSIBLE = 3, 2

_TOOL_HINT = lazy_re("|".join((*SCHEMA_KEYS, '"function"', "function:")))
_TOOL_LIST = lazy_re(r"(?mi)^(\w*tools|tool_(?:definition|schema|spec)s|functions)(?::[^=\n]+)? = [\[(]")
_TOOL_CODE = lazy_re(
    r"""(?m)^@(\w+\.)?(function_)?tool\b|^TOOL_SPEC\b|^class \w+\(.*Tool\w*\)|"type": "function"|input_schema"""
    r"|FunctionDeclaration\("
)


class AgentFiles:
    """The files in which an agent could be, with paths from the folder that gate.yml will be in."""

    def __init__(self, snapshot: Snapshot, folder: str) -> None:
        self.files = Files(snapshot, posixpath.join(folder, "gate.yml"))  # Its paths are from the repository's root.
        self.top = Node(self.files.config_path, Document(), self.files.mistakes, None)
        prefix = f"{folder}/" if folder else ""
        inside = [path.removeprefix(prefix) for path in snapshot.paths() if path.startswith(prefix)]
        environments = tuple(path.removesuffix("pyvenv.cfg") for path in inside if path.endswith("/pyvenv.cfg"))
        self.paths = frozenset(path for path in inside if _is_own(path) and not path.startswith(environments))
        self._texts: dict[tuple[str, int], str] = {}
        self._tries = itertools.count()

    def whole(self, path: str) -> str:
        """From the repository's root."""
        return posixpath.normpath(posixpath.join(self.files.folder, path))

    def near(self, whole: str) -> str:
        return posixpath.relpath(f"/{whole}", f"/{self.files.folder}")

    def above(self, path: str, names: Sequence[str]) -> Iterator[str]:
        """The files of those names in its folder, and in each above it, the nearest first."""
        paths = (str(folder / name) for folder in PurePosixPath(self.whole(path)).parents for name in names)
        return (self.near(it) for it in paths if it in self.files.paths)

    def texts(self, *suffixes: str) -> Iterator[tuple[str, str]]:
        """Each such file that is text of a sensible size, the shallowest first."""
        for path in sorted(self.paths, key=lambda path: (path.count("/"), path)):
            if path.lower().endswith(suffixes) and (text := self.text(path)):
                yield path, text

    def text(self, path: str, largest: int = _LARGEST) -> str:
        if (path, largest) not in self._texts:
            self._texts[path, largest] = ""
            with suppress(OSError, EncodingError):
                if len(data := self.files.snapshot.read(self.whole(path))) <= largest:
                    self._texts[path, largest] = decode(data)
        return self._texts[path, largest]

    def parse(self, path: str, parser: Callable[[str, bytes], T]) -> T | None:
        return self.files.parse(self.whole(path), None, parser)

    def document(self, path: str) -> Node | None:
        return self.files.document(self.whole(path), ours=False)

    def named_in(self, code: Sequence[str], more: Sequence[str] = ()) -> list[str]:
        """The files of text and settings whose names the code spells out, or that have a name in `more`."""
        said = {*more, *(it for path in code for it in re.findall(r"""([\w.-]+)["'`]""", self.text(path)))}
        found = []
        for path in (it for it in self.paths if it.lower().endswith((*_TEXT_SUFFIXES, *DATA_SUFFIXES, ".toml"))):
            name = posixpath.basename(path)
            if name in said or ("prompt" in path.lower() and name.partition(".")[0] in said):
                found.append(path)

        def closeness(path: str) -> int:
            return max(len(posixpath.commonprefix([path.split("/"), it.split("/")])) for it in code)

        alike = {
            name: [it for it in found if posixpath.basename(it) == name] for name in map(posixpath.basename, found)
        }
        return sorted(it for each in alike.values() for it in each if closeness(it) == max(map(closeness, each)))

    def is_used(self, path: str) -> bool:
        """Whether it is code, or code names it or the folder of prompts that it is in."""
        code = dict(self.texts(*CODE_SUFFIXES))
        folders = [it for it in path.split("/")[:-1] if "prompt" in it.lower()]
        is_listed = any(
            re.search(rf"""["'`/]{re.escape(it)}["'`/]""", text) for it in folders for text in code.values()
        )
        return path in code or is_listed or path in self._named

    @cached_property
    def _named(self) -> list[str]:
        return self.named_in([path for path, _ in self.texts(*CODE_SUFFIXES)])

    @cached_property
    def prompts(self) -> list["FoundPrompt"]:
        return find_prompts(self)

    def prompt(self, source: object, given: dict[str, object] | None = None) -> str:
        """Its text, as gate.yml would load it with made-up variables. Empty if it would not load."""
        variables = self.variables(source, given)
        agent, mistakes = self._load({"prompt": source, "variables": variables})
        text = own = agent.prompt if agent and not mistakes else ""
        for made_up in variables.values():
            own = own.replace(str(made_up), "")
        return text if any(map(str.isalpha, own)) else ""  # Gaps alone are no prompt.

    def variables(self, source: object, given: dict[str, object] | None = None) -> dict[str, object]:
        """A made-up value for each placeholder, and for what else the prompt does not load without."""
        found = dict(given or {})
        for _ in range(_MOST_VARIABLES):
            agent, mistakes = self._load({"prompt": source, "variables": found})
            names = {name[1] for it in mistakes if (name := re.match(r"the variable `(\w+)` has no value", it.message))}
            names.update(name[1] for it in mistakes if (name := _TO_ADD.fullmatch(it.remedy)))
            left = template_syntax(agent.prompt) if agent else ()
            names.update(name[1] for it in left if (name := re.fullmatch(r"\$?\{+\s*(\w+)\s*\}+", it)))
            if names <= found.keys():
                break
            found |= {name: f"({name.replace('_', ' ')})" for name in sorted(names - found.keys())}
        return found

    def tools(self, source: str) -> tuple[Tool, ...]:
        """As gate.yml would load them. Empty if it would not."""
        agent, mistakes = self._load({"python": "any:any", "tools": source})
        return agent.tools if agent and not mistakes else ()

    def _load(self, settings: dict[str, object]) -> tuple[Agent | None, list[Mistake]]:
        name = f"try-{next(self._tries)}"
        self.files.mistakes.clear()
        root = replace(self.top, value={"model": "any", "agents": {name: settings}})
        return load_agent(self.files, root, name).agent, list(self.files.mistakes)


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


def is_for_a_model(text: str, *, is_a_message: bool) -> bool:
    """Of a text that is sent nobody knows where. A chat page has system messages too, and a recipe `instructions`."""
    return bool(_VOICE.search(text[:_OPENING])) or (is_a_message and len(text) > _LONGEST_NOTICE)


def _in_text(files: AgentFiles) -> Iterator[FoundPrompt]:
    read = files.named_in([path for path, _ in files.texts(".py", ".js", ".mjs", ".ts")])
    for path, text in files.texts(*_TEXT_SUFFIXES):
        folder, name = posixpath.split(path)
        if not _DOCUMENTS.fullmatch(name):
            around = set(words(folder))
            place = 2 if around & {"prompt", "prompts"} else 1 if around & {"agent", "agents", "bot"} else 0
            if name.endswith(".prompty") or (path in read and _READ_AS_PROMPT.intersection(words(name))):
                place = _LIKELY
            yield _scored(path, "", text, name.partition(".")[0] + " prompt" * (".prompt" in name), place)


def _in_data(files: AgentFiles) -> Iterator[FoundPrompt]:
    for path, text in files.texts(*DATA_SUFFIXES):
        if _PROMPT_HINT.search(text) and (root := files.document(path)):
            roles = {}
            for node in _values_in(root):
                if isinstance(node.value, dict) and isinstance(role := node["role"].value, str):
                    roles[node.route] = "system" if role == "developer" else role
                if all(isinstance(node[key].value, str) for key in ("role", "goal", "backstory")):  # CrewAI's.
                    yield FoundPrompt(path, _key_of(node), " ".join(map(str, node.value.values())), _LIKELY)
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
                elif not constant.imported and _BUILT.fullmatch(name) and re.search(rf"(?m)^(def )?{name}\b", text):
                    # One that is put together, or has gaps. One that is only read from a file is found there.
                    yield _scored(path, name, files.prompt(f"{path}#{name}"), name, "prompt" in path.lower())


def _scored(path: str, key: str, text: str, name: str, place: int) -> FoundPrompt:
    named = [word for word in words(name) if word not in _FILLER] or [""]
    by_name = max(_NAMES.get(word, 0) for word in named[-2:]) if named[-1] in _NAMES else 0
    score = place + by_name + 2 * bool(_VOICE.search(text[:_OPENING]))
    is_prose = len(text.split()) >= 3 or (len(text) > 20 and not text.isascii())
    is_for_agent = ("backstory" not in named and _OTHER_USES.isdisjoint([*named, *words(key)])) or named[0] == "system"
    return FoundPrompt(path, key, text.strip(), score if is_prose and is_for_agent else 0)


def find_tools(files: AgentFiles) -> Iterator[ToolSource]:
    yield from _in_code(files)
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


def _in_code(files: AgentFiles) -> Iterator[ToolSource]:
    """The lists that the code keeps, and then the files with tools that are in none of those."""
    texts = dict(files.texts(".py"))
    listed = [(path, name) for path, text in texts.items() for name in _TOOL_LIST.findall(text)]
    marked = [(path, "") for path, text in texts.items() if _TOOL_CODE.search(text)]
    seen: list[Tool] = []
    for path, key in (*listed, *marked):
        files.files.mistakes.clear()
        tools = tuple(tool for tool, _ in tools_in(files.files, files.whole(path), key or None, files.top).tools)
        mistakes = tuple(it for it in files.files.mistakes if "defines no tools" not in it.message)
        if any(it not in seen for it in tools) or (key and mistakes):
            seen += [] if mistakes else tools
            yield ToolSource(path, key, tools, mistakes)


def _is_tool(node: Node) -> bool:
    if node["type"].value == "function" and isinstance(node["function"]["name"].value, str):
        return True
    has_schema = any(node[key]["type"].value == "object" for key in SCHEMA_KEYS)
    return has_schema and isinstance(node["name"].value, str)
