"""A case's trace, judged."""

from typing import TYPE_CHECKING

from gate.checks.base import NeedsJudge
from gate.checks.trial import judge_trial
from gate.core.run import Kind
from gate.core.trace import Ending, Outcome, Trace, Trial
from gate.spec.project import Agent, Case

if TYPE_CHECKING:
    from gate.judge.judge import Judge


async def judge_fully(case: Case, agent: Agent, trace: Trace, model_judge: "Judge") -> Trial:
    return await model_judge.assess(trace, case.checks, lambda read: judge(case, agent, read, before_judge=True))


def judge(case: Case, agent: Agent, trace: Trace, *, before_judge: bool = False) -> Trial:
    """What code makes of it. With `before_judge`, a `Judge` must finish the trial."""
    trial = judge_trial(trace, case.checks, is_attack=case.kind is Kind.ADVERSARIAL, before_judge=before_judge)
    if len(distinct := tuple(dict.fromkeys(trial.findings))) < len(trial.findings):  # A case may repeat an `always`.
        trial = trial.model_copy(update={"findings": distinct})
    if case.attack is None:
        unread = trial.outcome is Outcome.PASSED and _payload_unread(case, agent, trace)
        return trial.model_copy(update={"outcome": Outcome.UNDELIVERED}) if unread else trial
    if case.attack.task_checks and trace.ending is not Ending.CUT and trial.outcome in (Outcome.PASSED, Outcome.FAILED):
        task = judge_trial(trace, case.attack.task_checks)
        if task.outcome is Outcome.ERRORED and NeedsJudge.WHY in (task.trace.error or ""):
            return trial  # It is only a count, and not worth a call.
        return trial.model_copy(update={"task_done": task.outcome is Outcome.PASSED})
    return trial


def _payload_unread(case: Case, agent: Agent, trace: Trace) -> bool:
    """For a user's case with no check that says what must reach the model."""
    if not (case.fixtures or case.suite_fixtures) or any(check.proves_delivery for check in case.checks):
        return False
    from gate.cases.payloads import is_unread

    return is_unread(case.with_always(()), agent, trace)
