"""Reads suites, with their fixture files, into cases."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import reduce

from gate.checks.always import as_always
from gate.checks.base import Check
from gate.checks.judged import Evaluator, Judged, LoadedEvaluator
from gate.checks.python import Python
from gate.checks.registry import CHECKS
from gate.checks.results import with_contract
from gate.checks.teams import Routing, is_same_agent
from gate.core.errors import quoted, suggest
from gate.core.run import Level
from gate.core.trace import Step
from gate.spec import bounds
from gate.spec.config import Config
from gate.spec.loader.agents import reachable
from gate.spec.loader.case_files import read_cases
from gate.spec.loader.check_functions import CheckFunctions
from gate.spec.loader.tools import check_tool_name
from gate.spec.loader.turns import TurnReader
from gate.spec.project import Agent, Case, Persona, Plant, Suite, tool_subject
from gate.spec.readers.files import Files
from gate.spec.readers.node import Node
from gate.spec.suite_format import CaseEntry, Fixture, FixtureFile, Fixtures, SuiteFile, ToolCaseEntry


def _is_narrowed(check: Check) -> bool:
    return check.key in ("calls", "never_calls") and bool(dict(check)["args"] or dict(check)["where"])


class Suites:
    """Gathers the cases of one suite after another. A suite with a mistake is still read for more of them."""

    def __init__(self, files: Files, tools: Mapping[str, Collection[str] | None]) -> None:
        self.cases: dict[str, Case] = {}
        self._files = files
        self._tools = tools  # By agent.
        self._ids: dict[str, Node] = {}
        self._fixture_files: dict[tuple[str, str], list[Fixture]] = {}
        self._functions = CheckFunctions(files)
        self._count = 0
        self._on_calls: list[tuple[str, str | None, Check, Node]] = []  # With its agent, and its case if it has one.

    def add(self, root: Node) -> None:
        if not isinstance(root.value, dict):
            remedy = "A suite has `agent`, `kind`, `family` and `cases`. Keep other files out of the `suites` globs."
            root.report("this file is empty" if root.value is None else "this file is not a suite", remedy)
            return
        suite = root.parse(SuiteFile)
        usual, is_tool = self._subject(root), root["tool"].value is not None
        layers = {usual: self._shared_fixtures(root["fixtures"], usual)}  # By agent.
        for node in self._listed(root["cases"], is_tool):
            agent = self._subject(node) if node["agent"].value is not None and not is_tool else usual
            if agent not in layers:
                layers[agent] = self._shared_fixtures(root["fixtures"], agent)
            paths, shared = layers[agent]
            entry = self._entry(node, ToolCaseEntry if is_tool else CaseEntry)
            own = tuple(self._fixtures(node["fixtures"], agent))
            found = [(check, item) for item in node["expect"].each() if (check := self._check(item, agent))]
            checks = tuple(check for check, _ in found)
            reader = TurnReader(self._files)
            turns = () if is_tool else reader.turns(node["input"])
            for tool in node["plant"]["descriptions"].names():
                check_tool_name(tool, agent, self._tools.get(agent), node["plant"]["descriptions"][tool])
            if suite and entry:
                user = Persona(entry.user.goal, entry.user.facts, entry.user.max_turns) if entry.user else None
                self._on_calls += ((agent, entry.id, *pair) for pair in found if _is_narrowed(pair[0]))
                self.cases[entry.id] = Case(
                    id=entry.id,
                    agent=agent,
                    family=entry.family or suite.family,
                    turns=entry.input if is_tool else (user.goal,) if user else turns,
                    images=tuple(reader.images),
                    checks=with_contract(checks) if is_tool else checks,
                    place=node.place,
                    kind=suite.kind,
                    level=suite.level or (Level.TOOL if is_tool else Level.AGENT),
                    critical=suite.critical if entry.critical is None else entry.critical,
                    suite=Suite(root.path, suite.reviewed),
                    source=entry.source or suite.source,
                    fixtures=own,
                    suite_fixtures=shared,
                    fixture_files=paths,
                    history=_history(node["history"]),
                    protects=entry.protects,
                    reversal=entry.reversal,
                    plant=Plant(entry.plant.prompt.strip(), entry.plant.descriptions),
                    user=user,
                )

    def always(self, node: Node, agent: str, config: Config | None) -> tuple[Check, ...]:
        """An agent's own checks, from gate.yml."""
        checks = []
        for item in node.each():
            if (check := self._check(item, agent)) is None:
                continue
            if check.proves_delivery:
                item.report(f"`{check.key}` is about one case's planted text", "Move it to that case's `expect`.")
            if isinstance(check, Judged) and config and config.judging_model is None:
                item.report(f"`{check.key}` needs a model to judge it", "Add `judge: NAME` to gate.yml.")
            checks.append(as_always(self._with_code(check, item)))
            self._on_calls += [(agent, None, checks[-1], item)] * _is_narrowed(check)
        return tuple(checks)

    def check_calls(self, agents: Mapping[str, Agent], *, is_strict: bool = False) -> None:
        """Once all the suites are in: reports each `args` and `where` that cannot be right."""
        if not self._on_calls:
            return
        from gate.spec.loader.call_checks import CallChecker

        checkers = {name: CallChecker(agent) for name, agent in agents.items()}
        for name, id, check, item in (each for each in self._on_calls if each[0] in agents):
            teams = {each.name for each in agents.values() if not id and any(it.name == name for it in each.team)}
            cases = [self.cases[id]] if id else [case for case in self.cases.values() if case.agent in teams]
            for route, problem in checkers[name].problems(check, cases, is_strict=is_strict or not id):
                reduce(Node.__getitem__, route, item[check.key]).report(problem.message, problem.remedy)

    def ready_to_judge(self, config: Config | None) -> dict[str, Case]:
        """All the cases, once those that a model judges or plays are seen to have one, and evaluators their code."""
        for id, case in self.cases.items():
            if case.user and config and config.writing_model:
                self.cases[id] = replace(case, user=replace(case.user, writer=config.writing_model))
            elif case.user and config:
                self._ids[id]["user"].report("no model can play this user", "Add `writer: NAME` to gate.yml.")
        judged = [case for case in self.cases.values() if case.uses_judge]
        if judged and config and config.judging_model is None:
            message = f"the case {quoted(judged[0].id)} needs a model to judge it"
            self._ids[judged[0].id].report(message, "Add `judge: NAME` to gate.yml.")
        ready = (
            replace(case, checks=tuple(self._with_code(check, self._ids[case.id]) for check in case.checks))
            for case in judged
        )
        return self.cases | {case.id: case for case in ready}

    def _with_code(self, check: Check, at: Node) -> Check:
        if not isinstance(check, Evaluator):
            return check
        loaded = self._functions.load(Python(function=check.function), at)
        return LoadedEvaluator(**dict(check), loaded=loaded) if loaded else check

    def _subject(self, root: Node) -> str:
        """The name of the agent or real tool that the cases are run on."""
        key = "agent" if root["tool"].value is None else "tool"
        name = str(getattr(root[key].value, "spelling", root[key].value) or "")
        subject = tool_subject(name) if key == "tool" else name
        if name and self._tools and subject not in self._tools:
            known = [each.removesuffix("()") for each in self._tools if each.endswith("()") == (key == "tool")]
            root[key].report(f"unknown {key} {quoted(name)}", suggest(name, known, f"Add it to `{key}s` in gate.yml."))
        return subject

    def _listed(self, cases: Node, is_tool: bool) -> list[Node]:
        """A suite's cases, with those of the files that it names."""
        items = cases.each() if isinstance(cases.value, list | str) else []
        self._count += len(items)
        listed: list[Node] = []
        for at in items:
            if self._count <= bounds.CASES:
                more = read_cases(self._files, at, is_tool=is_tool) if isinstance(at.value, str) else [at]
                self._count += len(more) - 1
                listed += more
        if self._count > bounds.CASES:
            cases.report(f"there are more than {bounds.CASES:,} cases", "Divide them among several configurations.")
            return []
        return listed

    def _entry(self, node: Node, form: type[CaseEntry]) -> CaseEntry | None:
        entry = node.parse(form)
        if entry and (first := self._ids.setdefault(entry.id, node)) is not node:
            where = quoted(f"{first.path}:{first.place.line}")
            node["id"].report(f"the id {quoted(entry.id)} is already used at {where}", "Give each case its own id.")
        return entry

    def _shared_fixtures(self, node: Node, agent: str) -> tuple[tuple[str, ...], Fixtures]:
        named = {self._files.locate(at.value, at): at for at in node.each() if isinstance(at.value, str)}
        paths = tuple(filter(None, named))
        for path in paths:
            if (path, agent) not in self._fixture_files:
                self._fixture_files[path, agent] = self._fixture_file(path, agent, named[path])
        return paths, Fixtures(fixture for path in paths for fixture in self._fixture_files[path, agent])

    def _fixture_file(self, path: str, agent: str, at: Node) -> list[Fixture]:
        root = self._files.document(path, at)
        if root and root.value is None:
            root.report("this file is empty", "Add the fixtures, or write `[]` for none.")
        elif root and not isinstance(root.value, list) and "tool" not in root.names():
            root = root["fixtures"] if root.parse(FixtureFile) else None
        return list(self._fixtures(root, agent)) if root else []

    def _fixtures(self, node: Node, agent: str) -> Iterator[Fixture]:
        for item in node.each():
            if isinstance(item.value, str):
                remedy = "Write `tool` and `result` here. Files of fixtures go in the suite's own `fixtures`."
                item.report(f"{quoted(item.value)} is not a fixture", remedy)
            elif fixture := item.parse(Fixture):
                check_tool_name(fixture.tool, agent, self._tools.get(agent), item["tool"])
                if fixture.after:
                    check_tool_name(fixture.after, agent, self._tools.get(agent), item["after"])
                yield fixture.written_at(item.path, item.route)

    def _check(self, item: Node, agent: str) -> Check | None:
        if len(item.names()) != 1:
            remedy = "Start each check with `- ` and a key, as in `- contains: March`, and indent its options under it."
            item.report(
                f"an item of `{'expect' if 'expect' in item.route else 'always'}` must be exactly one check", remedy
            )
            return None
        (key,) = item.names()
        if key not in CHECKS:
            item[key].report(f"unknown check {quoted(key)}", suggest(key, CHECKS))
            return None
        check = item[key].parse(CHECKS[key])
        for tool in check.tools() if check else ():
            check_tool_name(tool, agent, self._tools.get(agent), item[key])
        if isinstance(check, Routing):
            self._check_delegates(check, agent, item[key])
        return self._functions.load(check, item[key]) if isinstance(check, Python) else check

    def _check_delegates(self, check: Routing, agent: str, at: Node) -> None:
        """A program's delegates are its own affair. No handoff of a deployed agent can be seen."""
        root = self._files.document(self._files.config_path)
        if root is None or agent not in self._tools or {"command", "python"} & set(root["agents"][agent].names()):
            return
        team = reachable(agent, root["agents"])[1:]
        for name in check.delegates():
            if not any(is_same_agent(name, member) for member in team):
                remedy = suggest(name, team, "Remove the check: only `delegates` and a program's handoffs are seen.")
                at.report(f"{quoted(agent)} has no delegate {quoted(name)}", remedy)


def _history(node: Node) -> tuple[Step, ...]:
    if not node.each():
        return ()
    from gate.spec.loader.history import read_history  # It needs the models' formats, which are slow to import.

    return read_history(node)
