"""Gives a trial that code has passed its scores, and the outcome that follows from them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Self

from gate.checks.base import CannotJudge, Check
from gate.checks.judged import Criterion, Judged, LoadedEvaluator
from gate.core.json_values import well_formed
from gate.core.trace import Finding, Outcome, Trace, Trial
from gate.core.usage import Usage
from gate.judge.question import Grade, Question
from gate.model.faults import FaultKind, ModelError
from gate.model.models import ModelRole, Models
from gate.model.settings import Limits, Model

if TYPE_CHECKING:
    from gate.judge.evaluators import Evaluators


class Judge:
    """Use it while the models are open. In place of a model it takes the reason why there is none."""

    def __init__(self, models: Models, model: Model | str, limits: Limits) -> None:
        self._models = models
        self._model = model
        self._limits = limits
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
        trace, grades, doubts = trial.trace, {}, []
        role = self._model if isinstance(self._model, str) else self._models.role("judge", self._model, self._limits)
        findings: list[Finding] = []
        for check in judged:
            try:
                if check.score_name not in grades:
                    grades[check.score_name] = await self._grade(check, trace, role)
            except CannotJudge as doubt:
                doubts.append(f"{check.key} could not be judged: {doubt}")
                continue
            if (grade := grades[check.score_name]).score < check.min_score:
                reason = f"Scored {grade.score:g}, under {check.min_score:g}. {grade.reason}".strip()
                findings.append(check.finding("low-score", reason, trace.answer_index))
        return trial.model_copy(
            update={
                "outcome": Outcome.FAILED if findings else Outcome.ERRORED if doubts else Outcome.PASSED,
                "findings": tuple(findings),
                "trace": trace.model_copy(update={"error": "; ".join(doubts) or None}),
                "scores": trial.scores | {name: grade.score for name, grade in grades.items()},
                "reasons": trial.reasons | {name: grade.reason for name, grade in grades.items() if grade.reason},
                "judge_usage": Usage() if isinstance(role, str) else role.usage,
            }
        )

    async def _grade(self, check: Judged, trace: Trace, role: ModelRole | str) -> Grade:
        if trace.error or trace.steps[-1].is_error:
            raise CannotJudge("the trial ends in an error, which is no answer")
        try:
            return await self._try(check, trace, role)
        except CannotJudge:
            return await self._try(check, trace, role)

    async def _try(self, check: Judged, trace: Trace, role: ModelRole | str) -> Grade:
        if not isinstance(check, Criterion | LoadedEvaluator):
            raise CannotJudge("an evaluator runs only from a suite, and never from a transcript or an attack file")
        if isinstance(role, str):
            raise CannotJudge(role)
        try:
            if isinstance(check, Criterion):
                question = Question(check, trace)
                return question.read(await role.ask(question.instructions, question.message))
            from gate.judge.evaluators import Evaluators

            self._evaluators = self._evaluators or Evaluators(self._limits.seconds)
            return await self._evaluators.grade(check, trace, role)
        except ModelError as error:
            if error.cause is FaultKind.STEP_LIMIT:
                raise CannotJudge(f"{error}, and gave no verdict") from None
            raise CannotJudge(f"the judge ({role.model.name}) gave no verdict. {well_formed(str(error))}") from None
