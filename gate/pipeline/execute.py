"""The pipeline: load, select, run, check, decide. Both doors come in here."""

from typing import TYPE_CHECKING

from gate.core.run import Mode, Run, Verdict
from gate.pipeline import record
from gate.pipeline.job import Job
from gate.pipeline.models import Models
from gate.pipeline.plan import Plan, make_plan
from gate.pipeline.plan_judge import judges_needed
from gate.pipeline.progress import Progress
from gate.pipeline.resume import Carried
from gate.pipeline.start import without_trials
from gate.privacy.redact import publishable
from gate.spec.secrets import secrets_of

if TYPE_CHECKING:
    from gate.agents.runner import Runner


def execute(job: Job, *, runner: "Runner | None" = None, progress: Progress = lambda finished, asked: None) -> Run:
    """Returns the run, redacted and ready to publish. Raises `UsageError` before any model is called.

    SIGTERM, Ctrl-C and a spent budget give a run with `partial` set, as a shard does. Before the first trial there is
    nothing to keep, and either signal raises `KeyboardInterrupt`.
    """
    models = Models(job, runner)
    with models.halt.on_signals():
        plan = make_plan(job, models)
        return published(job, plan, _run(job, plan, models, progress))


def published(job: Job, plan: Plan, run: Run) -> Run:
    """Redacted by the settings of both sides."""
    reports = [project.config.report for project in plan.projects]
    agents = (agent for project in plan.projects for agent in project.agents.values())
    return publishable(
        run,
        secrets=secrets_of(job.env, (project.config for project in plan.projects), agents),
        patterns=[pattern for report in reports for pattern in report.redact],
        traces=all(report.traces for report in reports),
    )


def _run(job: Job, plan: Plan, models: Models, progress: Progress) -> Run:
    releasing = None
    if job.mode is Mode.RELEASE:
        from gate.pipeline.release import Releasing

        releasing = Releasing.of(job, plan.head)
    carried = Carried.into(job, plan)
    if outcome := without_trials(job, plan, models.missing_key(plan.agents, judges_needed(plan))):
        if carried.problem and outcome[0] is Verdict.SKIPPED:  # The shards may have seen a change that is not here.
            outcome = Verdict.INCONCLUSIVE, carried.problem
        run = record.bare(job, plan, *outcome)
        if job.shard or (plan.cases and carried.left):  # A key that was forgotten must not cost the trials so far.
            partial = carried.handed_on(job, plan, carried.left, stopped=bool(plan.cases))
            run = run.model_copy(update={"partial": partial})
        return record.billed(run, models.lessons.usage, carried.runs)
    from gate.pipeline.running import run_trials

    return run_trials(job, plan, models, carried, progress, releasing)
