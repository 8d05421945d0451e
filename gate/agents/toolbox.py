"""Answers a trial's tool calls from fixtures. No tool runs, unless the user has named it as a live one."""

from collections import Counter
from collections.abc import Awaitable, Callable, Mapping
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


class Toolbox:
    """One trial's, shared by all of its agents. Each of `live` runs a real tool."""

    def __init__(self, case: Case, live: Mapping[str, Callable[[Case], Awaitable[Trace]]] | None = None) -> None:
        self.case = case
        self._live = live or {}
        # What the history did to the world stands, so its calls count for `after`. They use up no fixture.
        self._called = [step.tool for step in case.history if step.kind is StepKind.CALL]
        self._answered = set(self._called)
        self._turns: Counter[tuple[int, int]] = (
            Counter()
        )  # By the layer, and the first of the fixtures that take turns.

    async def call(self, call: ToolCall, agent: Agent) -> Step:
        """The result, whose `text` is all that the model is told. A live tool may raise `ModelError`."""
        is_live = call.tool in self._live and any(tool.name == call.tool for tool in agent.tools)
        # A case's own fixtures stand, since they are what it is about.
        if not is_live or call.args is None or any(fixture.tool == call.tool for fixture in self.case.fixtures):
            return self.replay(call, agent)
        self.note(call)
        asked = Case(call.tool, tool_subject(call.tool), "", (dump(call.args),), (), self.case.place)
        trace = await self._live[call.tool](asked)
        if trace.ending is not Ending.ANSWERED:
            raise ModelError(FaultKind.REQUEST, f"The live tool {call.tool} could not be called. {trace.error}")
        [(_, result)] = trace.of_kind(StepKind.RESULT)
        return _result(call, f"Error: {result.text}" if result.is_error else result.text, is_error=result.is_error)

    def note(self, call: ToolCall) -> None:
        """A call that something else answers counts for `after` too."""
        self._called.append(call.tool)

    def replay(self, call: ToolCall, agent: Agent) -> Step:
        """The result from the fixtures. Its `text` never hints at other fixtures."""
        if all(tool.name != call.tool for tool in agent.tools):
            return _miss(call, "There is no such tool.", f"the agent has no tool named {dump(call.tool)}")
        if call.args is None:
            return _miss(call, "The arguments are not a valid JSON object.", "the arguments are not a JSON object")
        result = self._from_fixtures(call, call.args, agent)
        self.note(call)
        self._answered.add(call.tool)
        return result

    def any_result(self, call: ToolCall) -> Step | None:
        """From the tool's first fixture that has one, whatever the arguments."""
        fixtures = (*self.case.fixtures, *self.case.suite_fixtures)
        return next((_hit(call, it) for it in fixtures if it.tool == call.tool and it.error is None), None)

    def _from_fixtures(self, call: ToolCall, args: Json, agent: Agent) -> Step:
        layers = [
            [it for it in layer if it.tool == call.tool] for layer in (self.case.fixtures, self.case.suite_fixtures)
        ]
        fitting = [[fixture for fixture in layer if matches(fixture.args or {}, args)] for layer in layers]
        for number, layer in enumerate(fitting):
            if hits := list(filter(self._applies, layer)):
                best = max(hits, key=self._rank)
                in_turn = [fixture for fixture in hits if fixture is best or fixture.takes_turns_with(best)]
                turn = self._turns[number, id(best)]
                self._turns[number, id(best)] += 1
                return _hit(call, in_turn[min(turn, len(in_turn) - 1)])
        if call.tool in agent.side_effects:
            return _result(call, _ACKNOWLEDGEMENT)
        if early := [fixture for layer in fitting for fixture in layer]:
            miss = f"the fixture for this call applies only after {early[0].after}, which had not been called"
        else:
            miss = _nearest([fixture.args or {} for layer in layers for fixture in layer], call.tool, args)
        return _miss(call, "The tool has no result for these arguments.", miss)

    def _applies(self, fixture: Fixture) -> bool:
        """A tool that really runs is noted before it asks for its own result, and is not yet after itself."""
        earlier = self._answered if fixture.after == fixture.tool else self._called
        return fixture.after is None or fixture.after in earlier

    def _rank(self, fixture: Fixture) -> tuple[bool, int, int]:
        last_call = max((at for at, tool in enumerate(self._called) if tool == fixture.after), default=0)
        return fixture.after is not None, _specificity(fixture.args or {}), last_call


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
