"""The pipeline: load, select, run, check, decide. Both doors come in here."""

import asyncio
from functools import partial

from gate.agents.runner import Runner
from gate.errors import UsageError
from gate.pipeline import record
from gate.pipeline.baseline import Stored, usable
from gate.pipeline.evidence import first_evidence
from gate.pipeline.job import Baseline, Job
from gate.pipeline.models import Models
from gate.pipeline.plan import Plan, make_plan
from gate.pipeline.plan_judge import judges_needed
from gate.pipeline.release import Releasing
from gate.pipeline.trials import Progress, Trials
from gate.report.redact import publishable, secrets_in
from gate.run import Mode, Run, Verdict
from gate.verdict.decide import decide
from gate.verdict.evidence import Policy


def execute(job: Job, *, runner: Runner | None = None, progress: Progress = lambda finished, asked: None) -> Run:
    """Returns the run, redacted and ready to publish. Raises `UsageError` before any model is called."""
    models = Models(job, runner)
    plan = make_plan(job, models)
    releasing = Releasing.of(job, plan.head) if job.mode is Mode.RELEASE else None
    agents = [plan.head.agents[name] for name in sorted({case.agent for case in (*plan.cases, *plan.review.former)})]
    if outcome := _without_trials(job, plan, models.missing_key(agents, judges_needed(plan))):
        run = record.bare(job, plan, *outcome)
    else:
        run = _with_trials(job, plan, models.runner(agents), progress, releasing)
    run = record.after_learning(run, models.lessons)
    reports = [project.config.report for project in plan.projects]
    names = {name for project in plan.projects for agent in project.agents.values() for name in agent.secrets}
    names |= {judge.api_key_env for project in plan.projects if (judge := project.config.judging_model)}
    return publishable(
        run,
        secrets=[*secrets_in(job.env), *(job.env[name] for name in names if name in job.env)],
        patterns=[pattern for report in reports for pattern in report.redact],
        traces=all(report.traces for report in reports),
    )


def _without_trials(job: Job, plan: Plan, key: str | None) -> tuple[Verdict, str] | None:
    if any(lint.blocks for lint in plan.lints):
        return Verdict.BLOCKED, "the prompt, tools and fixtures no longer agree"
    if not plan.cases and not plan.review.former:
        if not plan.review.loosenings and (plan.base is None or not plan.head.cases):
            raise UsageError(f"{job.config} gives no sentinel or adversarial case to run. List a suite under `suites`.")
        return (
            Verdict.SKIPPED,
            "no case needed to run" if plan.review.loosenings else "nothing that a case depends on changed",
        )
    if key is None:
        return None
    if not job.from_fork:
        return Verdict.INCONCLUSIVE, f"there is no model key: set {key}"
    verdict = Verdict.SKIPPED if (plan.base or plan.head).config.forks == "skip" else Verdict.INCONCLUSIVE
    return verdict, "a PR from a fork gets no model key, so it was not evaluated"


def _with_trials(job: Job, plan: Plan, runner: Runner, progress: Progress, releasing: Releasing | None) -> Run:
    policy = _policy(job, plan)
    # Counts that another judge gave the base cannot stand in for trials.
    base = plan.base and plan.base.judged_by(plan.head.config.judging_model)
    measured = base if job.mode is Mode.PR else plan.head
    baseline = job.find_baseline() if measured and not releasing else Baseline()
    plan = plan.recalling(baseline.successful_attacks)
    stored = (
        usable(baseline, measured, [case.id for case in (*plan.cases, *plan.review.former)]) if measured else Stored()
    )
    cases = {case.id: case for case in plan.cases} | {record.former_id(case): case for case in plan.review.former}
    trials = Trials(plan, cases, first_evidence(cases, job, plan, policy, stored))
    concurrency = job.concurrency or plan.head.config.concurrency
    if releasing:
        ruled = asyncio.run(
            trials.until_decided(partial(releasing.step, trials), runner, policy, concurrency, progress)
        )
        return releasing.recorded(record.decided(job, trials, ruled, stored, ()), ruled)
    decision = asyncio.run(trials.until_decided(decide, runner, policy, concurrency, progress))
    return record.decided(job, trials, decision, stored, baseline.successful_attacks)


def _policy(job: Job, plan: Plan) -> Policy:
    trials = plan.head.config.trials
    usual = trials.baseline if job.mode is Mode.BASELINE else trials.weekly if job.weekly else trials.pr
    usual = plan.head.config.release.trials if job.mode is Mode.RELEASE else usual
    return Policy(job.mode, job.now.date(), job.trials or usual, trials.retests, trials.cause)
