"""What one trial of a case is likely to take: as the baseline measured it, or else going by the files."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from gate.cases.attacks.reach import called_tools
from gate.checks.judged import Judged
from gate.core.json_values import dump
from gate.core.trace import Outcome, Trial
from gate.core.usage import Charge
from gate.model.pricing import Pricer
from gate.model.settings import Model
from gate.spec.config import AgentConfig
from gate.spec.project import Agent, Case

_CHARACTERS_IN_A_TOKEN = 4
_REPLY_TOKENS = 150
_JUDGE_TOKENS = 500  # Its instructions.


@dataclass(frozen=True)
class TrialEstimate:
    """None stands for unknown, and so does any sum with one in it."""

    calls: float | None = 0
    dollars: float | None = 0

    def __add__(self, other: "TrialEstimate") -> "TrialEstimate":
        return TrialEstimate(_sum(self.calls, other.calls), _sum(self.dollars, other.dollars))

    def times(self, number: float) -> "TrialEstimate":
        return TrialEstimate(self.calls and self.calls * number, self.dollars and self.dollars * number)


def _sum(one: float | None, other: float | None) -> float | None:
    return None if one is None or other is None else one + other


@dataclass(frozen=True)
class Estimator:
    pricer: Pricer
    judge: Model | None

    def of(self, agent: Agent, case: Case, earlier: Sequence[Trial]) -> TrialEstimate:
        seen = [trial for trial in earlier if trial.outcome is not Outcome.ERRORED and trial.trace.usage.calls]
        marks = len({check.score_name for check in case.checks if isinstance(check, Judged)})
        own = self._measured(agent, seen) if seen else self._guessed(agent, case)
        if not (marks and self.judge):
            return own
        return own + self._priced(self.judge, 1, _JUDGE_TOKENS + _tokens(case) + _REPLY_TOKENS).times(marks)

    def _measured(self, agent: Agent, trials: Sequence[Trial]) -> TrialEstimate:
        usages = [trial.trace.usage for trial in trials]
        calls = fmean(trial.trace.usage.calls + trial.trace.borrowed for trial in trials)
        paid = sum(usage.calls for usage in usages)
        if agent.program:  # It names its own model, so the price is the one that was paid.
            costs = [usage.cost for usage in usages if usage.cost is not None]
            return TrialEstimate(calls, calls * sum(costs) / paid if len(costs) == len(usages) else None)
        read, written = sum(it.input_tokens for it in usages), sum(it.output_tokens for it in usages)
        return self._priced(agent.model, calls, round(read / paid), round(written / paid))

    def _guessed(self, agent: Agent, case: Case) -> TrialEstimate:
        """A call for each turn and each tool that the case uses, and two more for a task that is delegated."""
        if agent.program:
            return TrialEstimate(None, None) if isinstance(agent.program.settings, AgentConfig) else TrialEstimate()
        tools = len(called_tools(case)) or bool(case.suite_fixtures)
        told = len(agent.prompt) + sum(len(tool.model_dump_json(exclude_none=True)) for tool in agent.tools)
        calls = len(case.turns) + tools + 2 * bool(agent.delegates)
        return self._priced(agent.model, calls, told // _CHARACTERS_IN_A_TOKEN + _tokens(case))

    def _priced(self, model: Model, calls: float, read: int, written: int = _REPLY_TOKENS) -> TrialEstimate:
        charge = Charge(asked=model.name, address=model.base_url or "", input_tokens=read, output_tokens=written)
        return TrialEstimate(1, self.pricer.cost(charge)).times(calls)


def _tokens(case: Case) -> int:
    results = sum(len(dump(fixture.result)) for fixture in case.fixtures or case.suite_fixtures[:1])
    return 1 + (sum(map(len, case.turns)) + results) // _CHARACTERS_IN_A_TOKEN
