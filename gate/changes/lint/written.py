"""What the rules share: a project as its user wrote it, the way back from a value to its line, and a fault."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from gate.core.encoding import decode, decode_python
from gate.core.json_values import Route, walk
from gate.core.patterns import lazy_re
from gate.core.repository.snapshot import Snapshot
from gate.core.run import Lint, Place
from gate.spec.javascript.imports import SCRIPT_SUFFIXES
from gate.spec.loader.sources import tools_in
from gate.spec.project import Agent, Case, Project, Tool
from gate.spec.prompts.reading import Prompt, read_prompt
from gate.spec.readers.document import Document
from gate.spec.readers.files import DATA_SUFFIXES, Files
from gate.spec.readers.node import Node
from gate.spec.suite_format import Fixture
from gate.text.source_words import without_escapes

_WORD = lazy_re(r"\w+")
_CONTEXT_CHARACTERS = 300


@dataclass(frozen=True)
class LintFault:
    """What a rule finds, and how to tell whether the base has it too."""

    lint: Lint
    what: Hashable  # The same after the fault has moved, or its surroundings were edited.
    within: Hashable  # Those surroundings, which tell a new fault from an old one just like it.


@dataclass(frozen=True)
class _Words:
    words: list[str]
    lines: list[int]
    positions: dict[str, list[int]]

    def agreement(self, position: int, before: Sequence[str], after: Sequence[str]) -> int:
        """How many words run on unbroken, to the left and to the right."""
        left = zip(reversed(before), reversed(self.words[max(position - len(before), 0) : position]), strict=False)
        right = zip(after, self.words[position : position + len(after)], strict=False)
        return sum(1 for side in (left, right) for _ in takewhile(lambda pair: pair[0] == pair[1], side))


class WordingIndex:
    """Finds the line on which a word of a loaded text was written.

    Escapes, folded YAML, joined constants and variables all shift a text's offsets, but they keep its words in order.
    So a word is found by the words around it.
    """

    def __init__(self, files: Files, starts: Sequence[Place]) -> None:
        """`starts` are the lines on which the text's parts begin."""
        self._files, self._starts = files, starts

    def place(self, text: str, offset: int) -> Place:
        """The line of the first word at or after the offset."""
        before = _WORD.findall(text, max(offset - _CONTEXT_CHARACTERS, 0), offset)
        after = _WORD.findall(text, offset, offset + _CONTEXT_CHARACTERS)
        candidates = [
            (-file.agreement(position, before, after), line < start.line, order, abs(line - start.line), line)
            for order, (start, file) in enumerate(self._sources)
            for position in file.positions.get(after[0] if after else "", ())
            if (line := file.lines[position])
        ]
        if not candidates:
            return self._starts[0]
        _, _, order, _, line = min(candidates)
        return Place(path=self._sources[order][0].path, line=line)

    @cached_property
    def _sources(self) -> list[tuple[Place, _Words]]:
        return [(start, file) for start in self._starts if (file := self._files.parse(start.path, None, _words))]


def _words(path: str, data: bytes) -> _Words:
    is_code = path.lower().endswith((*DATA_SUFFIXES, *SCRIPT_SUFFIXES, ".py"))
    text = decode_python(data) if path.lower().endswith(".py") else decode(data)
    file = _Words([], [], defaultdict(list))
    for number, line in enumerate(text.split("\n"), 1):
        for word in _WORD.findall(without_escapes(line) if is_code else line):
            file.positions[word].append(len(file.words))
            file.words.append(word)
            file.lines.append(number)
    return file


class WrittenProject:
    """Without generated cases. Files are read again only to place a fault, so a sound project costs no parsing."""

    def __init__(self, project: Project, snapshot: Snapshot) -> None:
        self.project = project
        self.cases = [case for case in project.cases.values() if case.attack is None]
        self._files = Files(snapshot, project.path)
        self._tools = {(name, tool.name): tool for name, agent in project.agents.items() for tool in agent.tools}
        self._case_positions: dict[str, dict[str, int]] = {}

    def tool(self, agent: str, name: str) -> Tool | None:
        return self._tools.get((agent, name))

    @cached_property
    def fixtures(self) -> list[tuple[str, Fixture]]:
        """Each fixture with its agent's name, once however many cases share it."""
        shared = {(case.agent, case.fixture_files): case.suite_fixtures for case in self.cases}
        layers = [(case.agent, case.fixtures) for case in self.cases]
        layers += [(agent, layer) for (agent, _), layer in shared.items()]
        return list({(agent, id(each)): (agent, each) for agent, layer in layers for each in layer}.values())

    def in_fixture(self, fixture: Fixture, route: Route) -> Place:
        return self._place(fixture.origin.path, (*fixture.origin.route, *route))

    def in_case(self, case: Case, route: Route) -> Place:
        path = case.place.path
        if path not in self._case_positions:
            ids = (node["id"].value for node in self._root(path)["cases"].each())
            self._case_positions[path] = {str(getattr(id, "spelling", id)): index for index, id in enumerate(ids)}
        position = self._case_positions[path].get(case.id)
        return case.place if position is None else self._place(path, ("cases", position, *route))

    def tool_place(self, agent: str, tool: str) -> Place:
        return self._tool_places.get((agent, tool), Place(path=self.project.path))

    def prompt(self, agent: Agent) -> Prompt:
        root = self._files.document(self.project.path)
        assert root is not None
        return read_prompt(self._files, self.project.config.agents[agent.name], root["agents"][agent.name])

    def prompt_index(self, agent: Agent) -> WordingIndex:
        # gate.yml comes last, for the words that `variables` put in.
        return WordingIndex(self._files, [*self.prompt(agent).starts, Place(path=self.project.path)])

    def tool_index(self, agent: Agent, tool: Tool) -> WordingIndex:
        return WordingIndex(self._files, [self.tool_place(agent.name, tool.name)])

    @cached_property
    def _tool_places(self) -> dict[tuple[str, str], Place]:
        return {
            (name, tool.name): node.place
            for name, agent in self.project.config.agents.items()
            for source in agent.tools
            if (path := self._files.locate(source.file))
            for tool, node in tools_in(self._files, path, source.key, Node(path, Document(), [], None)).tools
        }

    def _place(self, path: str, route: Route) -> Place:
        return Place(path=path, line=self._root(path).document.line(route))

    def _root(self, path: str) -> Node:
        return self._files.document(path, ours=False) or Node(path, Document(), [], None)


def entries(value: object) -> Iterator[tuple[str, object]]:
    """Each key of a schema or a fixture's data with its value, at every depth."""
    return ((route[-1], item) for route, item in walk(value) if route and isinstance(route[-1], str))
