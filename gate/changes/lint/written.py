"""A project as its user wrote it: without generated cases, and with the way back from a value to its line."""

from collections.abc import Iterator
from functools import cached_property

from gate.changes.lint.wording_index import WordingIndex
from gate.core.json_values import Route
from gate.core.run import Place
from gate.core.snapshot import Snapshot
from gate.spec.loader.tools import read_tools
from gate.spec.project import Agent, Case, Project, Tool
from gate.spec.readers.document import Document
from gate.spec.readers.files import DATA_SUFFIXES, Files
from gate.spec.readers.node import Node, find_key
from gate.spec.readers.python_values import read_constants
from gate.spec.suite_format import Fixture


class Written:
    """Files are read again only to place a fault, so a sound project costs no parsing."""

    def __init__(self, project: Project, snapshot: Snapshot) -> None:
        self.project = project
        self.cases = [case for case in project.cases.values() if case.attack is None]
        self._files = Files(snapshot, project.path)
        self._nowhere = Node(project.path, Document(), [], None)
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
            ids = (spot["id"].value for spot in self._root(path)["cases"].each())
            self._case_positions[path] = {str(getattr(id, "spelling", id)): index for index, id in enumerate(ids)}
        position = self._case_positions[path].get(case.id)
        return case.place if position is None else self._place(path, ("cases", position, *route))

    def tool_place(self, agent: str, tool: str) -> Place:
        return self._tool_places.get((agent, tool), Place(path=self.project.path))

    def prompt_index(self, agent: Agent) -> WordingIndex:
        # gate.yml comes last, for the words that `variables` put in.
        return WordingIndex(self._files, [*self._prompt_starts(agent), Place(path=self.project.path)])

    def tool_index(self, agent: Agent, tool: Tool) -> WordingIndex:
        return WordingIndex(self._files, [self.tool_place(agent.name, tool.name)])

    @cached_property
    def _tool_places(self) -> dict[tuple[str, str], Place]:
        return {
            (name, tool.name): spot.place
            for name, agent in self.project.config.agents.items()
            for source in agent.tools
            if (path := self._files.locate(source.file, self._nowhere))
            for tool, spot in read_tools(self._value(path, source.key))
        }

    def _prompt_starts(self, agent: Agent) -> Iterator[Place]:
        for source in self.project.config.agents[agent.name].prompt:
            path = self._files.locate(source.file, self._nowhere) or source.file
            if path.lower().endswith(DATA_SUFFIXES):
                yield self._value(path, source.key).place
            elif source.key and (constants := self._files.parse(path, self._nowhere, read_constants)):
                yield Place(path=path, line=constants[source.key].line)
            else:
                yield Place(path=path)

    def _value(self, path: str, key: str | None) -> Node:
        root = self._root(path)
        return find_key(root, key or "", self._nowhere) or root

    def _place(self, path: str, route: Route) -> Place:
        return Place(path=path, line=self._root(path).document.line(route))

    def _root(self, path: str) -> Node:
        return self._files.document(path, self._nowhere, ours=False) or Node(path, Document(), [], None)
