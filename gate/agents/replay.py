"""Answers tool calls from fixtures. No tool ever runs."""

from collections.abc import Mapping
from difflib import SequenceMatcher

from gate.core.arguments import matches
from gate.core.json_values import Json, dump, well_formed
from gate.core.trace import Step, StepKind
from gate.model.formats.dialect import ToolCall
from gate.spec.fixture import Fixture
from gate.spec.project import Agent, Case

_ACKNOWLEDGEMENT = '{"ok": true}'
_COMPARED_CHARACTERS = 200


def replay(call: ToolCall, agent: Agent, case: Case) -> Step:
    """The call's result. Its `text` is all that the model is told, and never hints at other fixtures."""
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
