"""The pipeline: load, select, run, check, decide. Both doors come in here."""

import asyncio
from collections import defaultdict

from gate.agents.runner import Runner, missing_key
from gate.errors import UsageError
from gate.pipeline import record
from gate.pipeline.baseline import Stored, usable
from gate.pipeline.job import Baseline, Job
from gate.pipeline.plan import Plan, make_plan
from gate.pipeline.trials import Progress, Trials
from gate.report.redact import publishable, secrets_in
from gate.run import Acceptance, Kind, Mode, Run, Verdict
from gate.verdict.evidence import NO_TRIALS, Evidence, Policy, Purpose


def execute(job: Job, *, runner: Runner | None = None, progress: Progress = lambda finished, asked: None) -> Run:
    """Returns the run, redacted and ready to publish. Raises `UsageError` before any model is called."""
    plan = make_plan(job)
    run = _without_trials(job, plan, has_runner=runner is not None) or _with_trials(
        job, plan, runner or Runner(job.env), progress
    )
    reports = [project.config.report for project in plan.projects]
    names = {agent.model.api_key_env for project in plan.projects for agent in project.agents.values()}
    return publishable(
        run,
        secrets=[*secrets_in(job.env), *(job.env[name] for name in names if name in job.env)],
        patterns=[pattern for report in reports for pattern in report.redact],
        traces=all(report.traces for report in reports),
    )


def _without_trials(job: Job, plan: Plan, *, has_runner: bool) -> Run | None:
    if not plan.cases:
        if plan.base is None or not plan.head.cases:
            raise UsageError(f"{job.config} gives no sentinel or adversarial case to run. List a suite under `suites`.")
        if plan.untested:
            return record.bare(job, plan, Verdict.INCONCLUSIVE, "no case covers the agent that changed")
        return record.bare(job, plan, Verdict.SKIPPED, "nothing that a case depends on changed")
    models = (plan.head.agents[name].model for name in sorted({case.agent for case in plan.cases}))
    key = None if has_runner else next(filter(None, (missing_key(model, job.env) for model in models)), None)
    if key is None:
        return None
    if not job.from_fork:
        return record.bare(job, plan, Verdict.INCONCLUSIVE, f"there is no model key: set {key}")
    skip = (plan.base or plan.head).config.forks == "skip"
    reason = "a PR from a fork gets no model key, so it was not evaluated"
    return record.bare(job, plan, Verdict.SKIPPED if skip else Verdict.INCONCLUSIVE, reason)


def _with_trials(job: Job, plan: Plan, runner: Runner, progress: Progress) -> Run:
    policy = _policy(job, plan)
    measured = plan.base if job.mode is Mode.PR else plan.head
    baseline = job.find_baseline() if measured else Baseline()
    plan = plan.recalling(baseline.successful_attacks)
    stored = usable(baseline, measured, [case.id for case in plan.cases]) if measured else Stored()
    trials = Trials(plan, _first_evidence(plan, policy, stored))
    concurrency = job.concurrency or plan.head.config.concurrency
    decision = asyncio.run(trials.until_decided(runner, policy, concurrency, progress))
    return record.decided(job, trials, decision, stored, baseline.successful_attacks)


def _policy(job: Job, plan: Plan) -> Policy:
    trials = plan.head.config.trials
    usual = trials.baseline if job.mode is Mode.BASELINE else trials.weekly if job.weekly else trials.pr
    return Policy(job.mode, job.now.date(), job.trials or usual, trials.retests)


def _first_evidence(plan: Plan, policy: Policy, stored: Stored) -> dict[str, Evidence]:
    acceptances: dict[str, list[Acceptance]] = defaultdict(list)
    for entry in plan.head.acceptances:
        acceptances[entry.case].append(entry)
    evidence = {}
    for case in plan.cases:
        known = stored.tally(case.id)
        unchanged = policy.mode is Mode.BASELINE and known.judged + known.undelivered >= policy.first_trials
        evidence[case.id] = Evidence(
            id=case.id,
            family=case.family,
            is_attack=case.kind is Kind.ADVERSARIAL,
            on_base=plan.base is not None and case.id in plan.base.cases,
            acceptances=tuple(acceptances[case.id]),
            stored=known if policy.mode is Mode.PR else NO_TRIALS,
            tallies={Purpose.SCREEN: known} if unchanged else {},
        )
    return evidence
