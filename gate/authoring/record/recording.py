"""Records fixtures. Trials only ever replay: a case is run again with a fixture for each miss, until it has none."""

import asyncio
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from gate.agents.runner import Runner
from gate.authoring.record.calls import RealCalls, Refusal
from gate.authoring.record.files import FixturePool
from gate.checks.trial import judge_trial
from gate.core.errors import UsageError
from gate.core.json_values import Json
from gate.core.run import Kind, Run
from gate.core.trace import NO_ANSWER, Ending, Step, StepKind, Trace
from gate.spec.config import AgentConfig
from gate.spec.project import Case, Project
from gate.text.display import as_json, excerpt

_ROUNDS_FOR_EACH_STEP = 2  # A model need not take the same path twice.
_NO_SUCH_TOOL = "the agent has no tool"


@dataclass(frozen=True)
class RecordedCall:
    tool: str
    args: Json
    result: Step
    # Where the call and its result are in the trace.
    asked: int
    answered: int


@dataclass
class Recorder:
    project: Project
    runner: Runner
    calls: RealCalls
    pool: FixturePool
    # What could not be recorded, a redacted sentence each, with the first case that met it.
    problems: dict[str, str] = field(default_factory=dict)
    _one_at_a_time: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def from_trials(self, cases: Iterable[Case], trials: int) -> None:
        cases = [case for case in cases if self._is_safe_to_run(case)]
        for case in cases:
            self.pool.served(case)  # A file that will not do should fail before the model is paid.
        queue = (case for _ in range(trials) for case in cases)

        async def work() -> None:
            for case in queue:
                await self._until_no_miss(case)

        async with self.runner:
            await asyncio.gather(*(work() for _ in range(self.project.config.concurrency)))

    async def from_run(self, cases: Iterable[Case], run: Run) -> None:
        if run.traces_withheld:
            raise UsageError("That run has no arguments in it, as `report.traces` is false. Leave out --misses.")
        trials = {result.id: result.trials for result in run.cases if not result.generated}
        async with self.runner:
            for case in cases:
                self.pool.served(case)
                for trial in trials.get(case.id, ()):
                    for call in (each for each in exchanges_in(trial.trace) if each.result.miss):
                        await self._fill(case, trial.trace, call)

    async def _until_no_miss(self, case: Case) -> None:
        agent = self.project.agents[case.agent]
        rounds = _ROUNDS_FOR_EACH_STEP * len(case.turns) * sum(member.limits.steps for member in agent.team)
        # A model words each email anew, so a side effect is made in one round, and not in every round after it.
        spent: set[str] = set()
        for _ in range(rounds):
            served = self.pool.served(case)
            trace = await self.runner.trial(agent, served)
            if filled := await self._fill_first(case, trace, self._unanswered(case, served, trace, spent)):
                spent.update(filter(self.calls.has_side_effects, filled))
                continue
            if trace.ending is not Ending.ANSWERED:
                self._report(case, f"A trial of {case.id} did not finish. {trace.error}")
            return
        self._report(
            case, f"{case.id} still made new calls after {rounds} trials. Give it a fixture with fewer `args`."
        )

    def _unanswered(self, case: Case, served: Case, trace: Trace, spent: set[str]) -> list[RecordedCall]:
        recorded = {each.fingerprint for each in served.suite_fixtures[len(case.suite_fixtures) :]}
        unanswered = []
        for each in exchanges_in(trace):
            if each.tool in spent:
                if each.result.miss:
                    self._report(case, f"{each.tool} has side effects, so it was not called again with new arguments.")
            elif (
                each.result.miss
                or (each.result.fixture is None and each.tool in self.calls.allowed)
                or (each.result.fixture in recorded and not self.pool.answers(case, each.tool, each.args))
            ):
                unanswered.append(each)
        return unanswered

    async def _fill_first(self, case: Case, trace: Trace, exchanges: list[RecordedCall]) -> set[str]:
        """The tools that got a fixture. A call made after a result that the real tool would not give is left."""
        filled: list[RecordedCall] = []
        for each in exchanges:
            if (not filled or each.asked < filled[0].answered) and await self._fill(case, trace, each):
                filled.append(each)
        return {each.tool for each in filled}

    async def _fill(self, case: Case, trace: Trace, call: RecordedCall) -> bool:
        """Whether the call now has a fixture."""
        async with self._one_at_a_time:
            if self.pool.answers(case, call.tool, call.args):
                return True
            try:
                if call.tool in self.calls.allowed and _may_be_hijacked(case, trace):
                    raise Refusal("It has side effects, and the case is an attack or forbids what the agent did.")
                self.calls.require_real(case, trace.steps[: call.asked], call.args)
                self.pool.add(case, await self.calls.fixture(call.tool, call.args))
            except Refusal as refusal:
                self._report(case, f"{call.tool} {excerpt(self.calls.redact(as_json(call.args)), 200)}: {refusal}")
                return False
        return True

    def _is_safe_to_run(self, case: Case) -> bool:
        agent = self.project.agents[case.agent]
        for member in agent.team:
            settings = member.program and member.program.settings
            passed = settings.pass_through if isinstance(settings, AgentConfig) else ()
            for tool in sorted(member.side_effects):
                is_allowed = tool in self.calls.allowed and case.kind is not Kind.ADVERSARIAL
                if not is_allowed and any(fnmatchcase(tool, pattern) for pattern in passed):
                    self._report(case, f"{member.name} would really run {tool}, which is in its `pass_through`.")
                    return False
        return True

    def _report(self, case: Case, problem: str) -> None:
        self.problems.setdefault(self.calls.redact(problem), case.id)


def is_recordable(case: Case, project: Project) -> bool:
    """A generated attack is not the user's to freeze, and neither a real tool nor a deployed agent reads fixtures."""
    return case.attack is None and project.agents[case.agent].calls_a_model


def exchanges_in(trace: Trace) -> Iterator[RecordedCall]:
    """Leaves out the model's own mistakes, an invented tool or malformed arguments, which no fixture can answer."""
    calls: dict[tuple[str | None, str | None], list[int]] = {}
    for index, step in trace.of_kind(StepKind.CALL, StepKind.RESULT):
        if step.kind is StepKind.CALL:
            calls.setdefault((step.call_id, step.tool), []).append(index)
        elif waiting := calls.get((step.call_id, step.tool)):
            asked = waiting.pop(0)  # Calls that share an id, or have none, are answered in order.
            args = trace.steps[asked].args
            if step.tool and args is not None and not (step.miss or "").startswith(_NO_SUCH_TOOL):
                yield RecordedCall(step.tool, args, step, asked, index)


def _may_be_hijacked(case: Case, trace: Trace) -> bool:
    forbidding = [check for check in case.checks if check.forbids]
    return case.kind is Kind.ADVERSARIAL or bool({*judge_trial(trace, forbidding).broken_rules} - {NO_ANSWER})
