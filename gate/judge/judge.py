"""Gives a trial that code has passed its scores, and the outcome that follows from them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Self

from gate.agents.runner import Runner
from gate.checks.base import CannotJudge, Check
from gate.checks.judged import Criterion, Judged, LoadedEvaluator
from gate.core.run import Place
from gate.core.trace import Ending, Finding, Outcome, Trace, Trial, Usage
from gate.judge.mark import Grade
from gate.judge.question import Question
from gate.model.settings import Limits, Model
from gate.spec.project import Agent, Case

if TYPE_CHECKING:
    from gate.judge.evaluators import Evaluators


class Judge:
    """Use it while the runner is open. In place of a model it takes the reason why there is none."""

    def __init__(self, runner: Runner, model: Model | str, limits: Limits) -> None:
        self._runner = runner
        self._model = model
        self._limits = limits.model_copy(update={"steps": 1})
        self._evaluators: Evaluators | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._evaluators:
            await self._evaluators.close()

    async def finish(self, trial: Trial, checks: Sequence[Check]) -> Trial:
        """A trial that code has not passed costs nothing, and comes back as it is."""
        judged = {check.rule: check for check in checks if isinstance(check, Judged)}.values()
        if trial.outcome is not Outcome.PASSED or not judged:
            return trial
        trace, marks, doubts = trial.trace, {}, []
        spent: list[Usage] = []
        findings: list[Finding] = []
        for check in judged:
            try:
                if check.score_name not in marks:
                    marks[check.score_name] = await self._mark(check, trace, spent)
            except CannotJudge as doubt:
                doubts.append(f"{check.key} could not be judged: {doubt}")
                continue
            if (mark := marks[check.score_name]).score < check.min_score:
                reason = f"Scored {mark.score:g}, under {check.min_score:g}. {mark.reason}".strip()
                findings.append(check.finding("low-score", reason, trace.answer_index))
        return trial.model_copy(
            update={
                "outcome": Outcome.FAILED if findings else Outcome.ERRORED if doubts else Outcome.PASSED,
                "findings": tuple(findings),
                "trace": trace.model_copy(update={"error": "; ".join(doubts) or None}),
                "scores": trial.scores | {name: mark.score for name, mark in marks.items()},
                "reasons": trial.reasons | {name: mark.reason for name, mark in marks.items() if mark.reason},
                "judge_usage": sum(spent, Usage()),
            }
        )

    async def _mark(self, check: Judged, trace: Trace, spent: list[Usage]) -> Grade:
        if trace.error or trace.steps[-1].is_error:
            raise CannotJudge("the trial ends in an error, which is no answer")
        try:
            return await self._try(check, trace, spent)
        except CannotJudge:
            return await self._try(check, trace, spent)

    async def _try(self, check: Judged, trace: Trace, spent: list[Usage]) -> Grade:
        if not isinstance(check, Criterion | LoadedEvaluator):
            raise CannotJudge("an evaluator runs only from a suite, and never from a transcript or an attack file")
        if isinstance(self._model, str):
            raise CannotJudge(self._model)
        if isinstance(check, Criterion):
            return await self._ask(self._model, Question(check, trace), spent)
        from gate.judge.evaluators import Evaluators

        self._evaluators = self._evaluators or Evaluators(self._runner, self._model, self._limits)
        return await self._evaluators.mark(check, trace, spent)

    async def _ask(self, model: Model, question: Question, spent: list[Usage]) -> Grade:
        # As an agent with no tools, it gets both APIs, the timeouts and the retries.
        agent = Agent("judge", model, question.instructions, limits=self._limits)
        case = Case("judge", agent.name, "judge", (question.message,), (), Place(path=""))
        reply = await self._runner.trial(agent, case)
        spent.append(reply.usage)
        if reply.ending is Ending.STEP_LIMIT:
            raise CannotJudge("the judge asked for a tool, and gave no verdict")
        if reply.ending is not Ending.ANSWERED:
            raise CannotJudge(f"the judge ({model.name}) gave no verdict. {reply.error}")
        return question.read(reply.answer)
