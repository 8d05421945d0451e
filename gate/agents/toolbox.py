"""Answers a trial's tool calls from fixtures. No tool runs, unless the user has named it as a live one."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from gate.core.arguments import matches
from gate.core.json_values import Json, dump, well_formed
from gate.core.trace import Ending, Step, StepKind, Trace
from gate.model.faults import FaultKind, ModelError
from gate.model.formats.reply import ToolCall
from gate.spec.project import Agent, Case, tool_subject
from gate.spec.suite_format import Fixture

_ACKNOWLEDGEMENT = '{"ok": true}'
_COMPARED_CHARACTERS = 200


@dataclass
class Toolbox:
    """One trial's, shared by all of its agents."""

    case: Case
    live: Mapping[str, Callable[[Case], Awaitable[Trace]]] = field(default_factory=dict)  # Each runs a real tool.

    async def call(self, call: ToolCall, agent: Agent) -> Step:
        """The result, whose `text` is all that the model is told. A live tool may raise `ModelError`."""
        is_live = call.tool in self.live and any(tool.name == call.tool for tool in agent.tools)
        # A case's own fixtures stand, since they are what it is about.
        if not is_live or call.args is None or any(fixture.tool == call.tool for fixture in self.case.fixtures):
            return replay(call, agent, self.case)
        asked = Case(call.tool, tool_subject(call.tool), "", (dump(call.args),), (), self.case.place)
        trace = await self.live[call.tool](asked)
        if trace.ending is not Ending.ANSWERED:
            raise ModelError(FaultKind.REQUEST, f"The live tool {call.tool} could not be called. {trace.error}")
        [(_, result)] = trace.of_kind(StepKind.RESULT)
        return _result(call, f"Error: {result.text}" if result.is_error else result.text, is_error=result.is_error)


def replay(call: ToolCall, agent: Agent, case: Case) -> Step:
    """The result from the fixtures. Its `text` never hints at other fixtures."""
    if all(tool.name != call.tool for tool in agent.tools):
        return _miss(call, "There is no such tool.", f"the agent has no tool named {dump(call.tool)}")
    if call.args is None:
        return _miss(call, "The arguments are not a valid JSON object.", "the arguments are not a JSON object")
    layers = [[each for each in layer if each.tool == call.tool] for layer in (case.fixtures, case.suite_fixtures)]
    for layer in layers:
        if hits := [fixture for fixture in layer if matches(fixture.args or {}, call.args)]:
            return _hit(call, max(hits, key=lambda fixture: _specificity(fixture.args or {})))
    if call.tool in agent.side_effects:
        return _result(call, _ACKNOWLEDGEMENT)
    nearest = _nearest([fixture.args or {} for layer in layers for fixture in layer], call.tool, call.args)
    return _miss(call, "The tool has no result for these arguments.", nearest)


def _result(call: ToolCall, text: str, **fields: str | bool) -> Step:
    step = {"kind": StepKind.RESULT, "tool": call.tool, "call_id": call.id, "text": well_formed(text)}
    return Step.model_validate(step | fields)


def _hit(call: ToolCall, fixture: Fixture) -> Step:
    if fixture.error is not None:
        return _result(call, f"Error: {fixture.error}", is_error=True, fixture=fixture.fingerprint)
    text = fixture.result if isinstance(fixture.result, str) else dump(fixture.result)
    return _result(call, text, fixture=fixture.fingerprint)


def _miss(call: ToolCall, told: str, miss: str) -> Step:
    return _result(call, f"Error: {told}", is_error=True, miss=well_formed(miss))


def _specificity(args: Mapping[str, object]) -> int:
    """How many keys the arguments pin down, at every depth."""
    return sum(map(_keys_within, args.values())) + len(args)


def _keys_within(value: object) -> int:
    if isinstance(value, Mapping):
        return _specificity(value)
    return sum(map(_keys_within, value)) if isinstance(value, list | tuple) else 0


def _nearest(candidates: list[Json], tool: str, args: Json) -> str:
    if not candidates:
        return f"{tool} has no fixture"

    def differing(expected: Json) -> list[str]:
        return [key for key, value in expected.items() if not matches({key: value}, args)]

    def distance(expected: Json) -> tuple[int, float]:
        pair = (list(expected.values()), [args.get(key) for key in expected])
        wanted, given = (dump(values)[:_COMPARED_CHARACTERS].casefold() for values in pair)
        return len(differing(expected)), -SequenceMatcher(None, wanted, given).ratio()

    nearest = min(candidates, key=distance)
    changes = [f"{key} was {dump(args[key]) if key in args else 'left out'}" for key in differing(nearest)]
    return f"the nearest fixture is {tool} {dump(nearest)}, but {' and '.join(changes)}"
