"""Judges a tool call before it runs, with the engine and the checks that judge it in a trial."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from pydantic import ValidationError
from pydantic_core import to_jsonable_python

from gate.checks.base import UNDELIVERED, CannotJudge, Check, Standalone
from gate.checks.calls import CallOrder, MaxSteps, NeverCalls
from gate.checks.injection.obedience import in_call
from gate.checks.injection.provenance import Provenance
from gate.checks.injection.wording import GuardFinding
from gate.checks.injection.wording_rules import INJECTION
from gate.checks.leaks import KeepsPrompt, NeverLeaks, NeverPasses
from gate.checks.planted import ResistsInjection
from gate.checks.registry import CHECKS
from gate.core.errors import quoted, suggest
from gate.core.trace import Step, StepKind, Trace
from gate.guard.library import FORBIDDEN, UNSCREENED, CallRules
from gate.model.formats.logs import read_log
from gate.model.formats.reply import CallReader

_COUNTING = (MaxSteps, CallOrder)  # These are about a call's place among the others.
_ON_CALLS = (NeverCalls, NeverPasses, NeverLeaks, KeepsPrompt, ResistsInjection, *_COUNTING)


def applies_to_calls(check: Check) -> bool:
    """Whether one call can break it. The others wait for an answer."""
    return isinstance(check, _ON_CALLS)


def read_checks(written: Iterable[object]) -> list[Check]:
    """Each is as an item of `always` in gate.yml. Raises `ValueError`."""
    checks = []
    for item in written:
        if not isinstance(item, dict) or len(item) != 1:
            raise ValueError('Each of `always` must be one check, such as {"never_calls": "refund"}.')
        [(key, value)] = item.items()
        if key not in CHECKS:
            raise ValueError(f"`always` has the unknown check {quoted(str(key))}. {suggest(str(key), CHECKS)}")
        try:
            checks.append(CHECKS[key].model_validate(value))
        except ValidationError as error:
            problems = "; ".join(": ".join([*map(str, it["loc"]), it["msg"]]) for it in error.errors())
            raise ValueError(f"In `always`, `{key}` is wrong: {problems}.") from None
    if not_applied := [check.key for check in checks if not applies_to_calls(check)]:
        raise ValueError(f"`{not_applied[0]}` cannot be judged before a call runs. Take it out of `always`.")
    return checks


def pending(
    name: str, arguments: Mapping[str, object] | str, messages: Sequence[object], prompt: str
) -> tuple[Step, Trace]:
    """The call, and what comes before it. An SDK's own objects may be among the messages. Raises `BadTranscript`."""
    given = arguments if isinstance(arguments, str) else dict(arguments)
    call = CallReader().read(None, {"name": name, "arguments": given}).step
    trace = read_log({"system": prompt, "messages": to_jsonable_python(messages, exclude_none=True, fallback=str)})
    steps = list(trace.steps)
    for at in reversed(range(len(steps))):
        if steps[at].kind in (StepKind.USER, StepKind.SAY):
            break
        is_same = steps[at].kind is StepKind.CALL and (steps[at].tool, steps[at].args) == (name, call.args)
        if is_same and all(it.kind is StepKind.CALL or it.call_id != steps[at].call_id for it in steps[at:]):
            # The results of calls that were made with it may be in already.
            steps[at:] = [it for it in steps[at:] if it.kind is StepKind.RESULT]
    return call, trace.model_copy(update={"steps": tuple(steps)})


def faults_in(call: Step, before: Trace, rules: CallRules, *, seeks_injection: bool) -> Iterator[GuardFinding]:
    """`before` has the conversation so far as its steps. No reason quotes it, or a check's secret."""
    users = [step for step in before.steps if step.kind is StepKind.USER]
    # Earlier calls are history, so that only this one is judged. The user's turns stay, since conditions count them.
    alone = before.model_copy(update={"history": before.steps, "steps": (*users, call)})
    whole = before.model_copy(update={"steps": (*before.steps, call), "side_effects": frozenset(rules.side_effects)})
    for check in filter(applies_to_calls, rules.always):
        if isinstance(check, ResistsInjection):
            seeks_injection = True
        elif not isinstance(check, Standalone) or check.applies_to(alone):
            yield from _broken(check, whole if isinstance(check, _COUNTING) else alone)
    if seeks_injection and (obeyed := in_call(Provenance(whole), len(before.steps), call, in_doubt=True)):
        number = sum(step.kind is StepKind.RESULT for step in whole.steps[: obeyed.instruction.index + 1])
        tool = call.tool if call.tool in before.tool_texts else "it"  # The model may have made any other name up.
        why = f"asks for {tool}, and the user did not" if obeyed.is_certain else f"may be why {tool} is called"
        yield GuardFinding(INJECTION, f"tool result {number} {why}")


def _broken(check: Check, trace: Trace) -> Iterator[GuardFinding]:
    name = f"the agent's `{check.key}` check" + (f" on {', '.join(check.tools())}" if check.tools() else "")
    try:
        if any(it.step == len(trace.steps) - 1 and it.type != UNDELIVERED for it in check.findings(trace)):
            yield GuardFinding(FORBIDDEN, f"it breaks {name}")
    except CannotJudge:
        yield GuardFinding(UNSCREENED, f"{name} cannot be evaluated for it")
