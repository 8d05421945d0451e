"""Finds the checks on calls that cannot be right, from the tools' schemas, the fixtures and `history`."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from gate.checks.base import Check
from gate.checks.calls import CallCheck, NeverCalls
from gate.checks.conditions.paths import Setting, check_paths
from gate.checks.conditions.shapes import UNKNOWN, Shape, described_by, like
from gate.checks.conditions.syntax import Form, parse
from gate.checks.engines.parameters import Misfit, ParameterSchema, explained
from gate.checks.exposure import json_or_text
from gate.core.errors import Mistake, Problem, quoted
from gate.core.json_values import Route
from gate.core.run import Place
from gate.core.trace import StepKind
from gate.spec.config import AgentConfig
from gate.spec.project import Agent, Case, Tool


def mistakes_after_discovery(agent: Agent, cases: Sequence[Case]) -> Iterator[Mistake]:
    """For a program whose tools have just been seen, and the cases that the user wrote for it."""
    checker = CallChecker(agent)
    places: list[tuple[Place | None, Sequence[Check], Sequence[Case]]] = [(agent.always_place, agent.always, cases)]
    for place, checks, seen in places + [(case.place, case.own_checks, [case]) for case in cases]:
        for _, problem in (found for check in checks for found in checker.problems(check, seen, is_strict=True)):
            assert place is not None
            yield Mistake(place.path, place.line, problem.message, problem.remedy)


def misfits(check: CallCheck, tools: Mapping[str, Tool]) -> list[tuple[str, Misfit]]:
    """Why no call can match its `args`. Of several tools, it is enough that one could."""
    found = {
        name: ParameterSchema(tools[name].parameters or {}, isinstance(check, NeverCalls)).misfits(check.args)
        if name in tools
        else []
        for name in check.tools()
    }
    name = min(found, key=lambda name: (len(found[name]), any(each.names for each in found[name])))
    return [(name, misfit) for misfit in found[name]]


@dataclass
class CallChecker:
    agent: Agent
    _layers: dict[int, dict[str, Shape]] = field(default_factory=dict)  # Many cases share their fixtures.

    def problems(self, check: Check, cases: Sequence[Case], *, is_strict: bool) -> Iterator[tuple[Route, Problem]]:
        """`cases` are those that it judges. Unless it is strict, a wrong name or choice in `args` is left to lint."""
        if not isinstance(check, CallCheck):
            return
        for tool, misfit in misfits(check, self.agent.team_tools) if check.args else ():
            if is_strict or misfit.types:
                fault, remedy = explained(tool, misfit, check.args)
                if str(misfit.value).lstrip()[:1] in tuple("<>=!"):
                    remedy = f"To compare it, write a condition, such as `where: args.{misfit.route[0]} > 100`."
                yield ("args", *misfit.route), Problem(f"this `{check.key}` check can never match: {fault}", remedy)
        try:
            if check.where:
                check_paths(parse(check.where), self._setting(check, cases))
                _check_constants(check.where)
        except Problem as problem:
            yield ("where",), problem

    def _setting(self, check: CallCheck, cases: Collection[Case]) -> Setting:
        tools, examples = self.agent.team_tools, self._results(cases)
        past = (step.tool for case in cases for step in case.history if step.kind is StepKind.CALL and step.tool)
        settings = self.agent.program.settings if self.agent.program else None
        # Otherwise, a tool with no fixture may really run, and give anything.
        is_replayed = not check.is_always and not self.agent.is_remote
        is_replayed &= not (isinstance(settings, AgentConfig) and settings.pass_through)
        shapes = {}
        for name in dict.fromkeys([*tools, *examples, *past]):
            tool = tools.get(name) or Tool(name=name)
            results = examples.get(name, ()) + (described_by(tool.output_schema) if tool.output_schema else ())
            shapes[name] = described_by(tool.parameters), results or (() if is_replayed else UNKNOWN)
        args = tuple(option for name in check.tools() for option in shapes.get(name, (UNKNOWN,))[0])
        return Setting(args, shapes, has_all_tools=bool(tools))

    def _results(self, cases: Collection[Case]) -> dict[str, Shape]:
        layers = {id(layer): layer for case in cases for layer in (case.fixtures, case.suite_fixtures)}
        for key in layers.keys() - self._layers.keys():
            self._layers[key] = _by_tool([(it.tool, it.result) for it in layers[key] if it.error is None])
        told = [(it.tool or "", it.text) for case in cases for it in case.history if it.kind is StepKind.RESULT]
        found = _by_tool(told)
        for tool, shape in (pair for key in layers for pair in self._layers[key].items()):
            found[tool] = found.get(tool, ()) + shape
        return found


def _by_tool(results: Collection[tuple[str, object]]) -> dict[str, Shape]:
    values: dict[str, list[object]] = {}
    for tool, result in results:
        values.setdefault(tool, []).append(json_or_text(result) if isinstance(result, str) else result)
    return {tool: like(*each) for tool, each in values.items()}


def _check_constants(condition: str) -> None:
    """Only the library knows which patterns, times and durations it can read."""
    for term in parse(condition).walk():
        if term.form is Form.CALL and term.name in ("matches", "timestamp", "duration"):
            from gate.checks.conditions.evaluate import fault_in_constant

            text = term.parts[-1].value if term.parts[-1].form is Form.VALUE else None
            if term.name == "matches" and "\b" in str(text):
                remedy = r"Write the pattern as a raw text, such as `r'\byes\b'`."
                raise Problem(r"`\b` in the condition's pattern is a backspace, and not a word's edge", remedy)
            if isinstance(text, str) and (fault := fault_in_constant(term.name, text)):
                raise Problem(f"`{term.name}` in the condition cannot read {quoted(text)}: {fault}", _FORMS[term.name])


_FORMS = {
    "matches": "Write it in RE2's syntax, which has no look-around and no back-references.",
    "timestamp": "Write it like `2027-02-15T09:00:00Z`.",
    "duration": "Write it in hours, minutes and seconds, such as `720h`.",
}
