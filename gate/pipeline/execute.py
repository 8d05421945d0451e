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
from gate.spec.config import FamilyPolicy
from gate.spec.project import Case
from gate.verdict.evidence import NO_TRIALS, Evidence, Policy, Purpose


def execute(job: Job, *, runner: Runner | None = None, progress: Progress = lambda finished, asked: None) -> Run:
    """Returns the run, redacted and ready to publish. Raises `UsageError` before any model is called."""
    plan = make_plan(job)
    if outcome := _without_trials(job, plan, has_runner=runner is not None):
        run = record.bare(job, plan, *outcome)
    else:
        run = _with_trials(job, plan, runner or Runner(job.env), progress)
    reports = [project.config.report for project in plan.projects]
    names = {agent.model.api_key_env for project in plan.projects for agent in project.agents.values()}
    return publishable(
        run,
        secrets=[*secrets_in(job.env), *(job.env[name] for name in names if name in job.env)],
        patterns=[pattern for report in reports for pattern in report.redact],
        traces=all(report.traces for report in reports),
    )


def _without_trials(job: Job, plan: Plan, *, has_runner: bool) -> tuple[Verdict, str] | None:
    if any(lint.blocks for lint in plan.lints):
        return Verdict.BLOCKED, "the prompt, tools and fixtures no longer agree"
    if not plan.cases and not plan.review.former:
        if not plan.review.loosenings and (plan.base is None or not plan.head.cases):
            raise UsageError(f"{job.config} gives no sentinel or adversarial case to run. List a suite under `suites`.")
        return (
            Verdict.SKIPPED,
            "no case needed to run" if plan.review.loosenings else "nothing that a case depends on changed",
        )
    models = (plan.head.agents[name].model for name in sorted({case.agent for case in plan.cases}))
    key = None if has_runner else next(filter(None, (missing_key(model, job.env) for model in models)), None)
    if key is None:
        return None
    if not job.from_fork:
        return Verdict.INCONCLUSIVE, f"there is no model key: set {key}"
    verdict = Verdict.SKIPPED if (plan.base or plan.head).config.forks == "skip" else Verdict.INCONCLUSIVE
    return verdict, "a PR from a fork gets no model key, so it was not evaluated"


def _with_trials(job: Job, plan: Plan, runner: Runner, progress: Progress) -> Run:
    policy = _policy(job, plan)
    measured = plan.base if job.mode is Mode.PR else plan.head
    baseline = job.find_baseline() if measured else Baseline()
    plan = plan.recalling(baseline.successful_attacks)
    stored = usable(baseline, measured, [case.id for case in plan.cases]) if measured else Stored()
    cases = {case.id: case for case in plan.cases} | {record.former_id(case): case for case in plan.review.former}
    trials = Trials(plan, cases, _first_evidence(cases, plan, policy, stored))
    concurrency = job.concurrency or plan.head.config.concurrency
    decision = asyncio.run(trials.until_decided(runner, policy, concurrency, progress))
    return record.decided(job, trials, decision, stored, baseline.successful_attacks)


def _policy(job: Job, plan: Plan) -> Policy:
    trials = plan.head.config.trials
    usual = trials.baseline if job.mode is Mode.BASELINE else trials.weekly if job.weekly else trials.pr
    # A floor is about a whole family, so it has no say over the few cases that --case or an edited suite picks.
    picked = {case.id for case in plan.cases}
    agents = {case.agent for case in plan.cases}
    partial = {
        case.family
        for case in plan.head.cases.values()
        if case.id not in picked and case.agent in agents and not case.attack and case.kind is not Kind.GOLDEN
    }
    floors = {name: each.min_pass_rate for name, each in plan.head.config.families.items() if name not in partial}
    return Policy(
        job.mode, job.now.date(), job.trials or usual, trials.retests, trials.cause, {} if job.only else floors
    )


def _first_evidence(cases: dict[str, Case], plan: Plan, policy: Policy, stored: Stored) -> dict[str, Evidence]:
    acceptances: dict[str, list[Acceptance]] = defaultdict(list)
    for entry in plan.head.acceptances:
        acceptances[entry.case].append(entry)
    usual = FamilyPolicy()
    evidence = {}
    for id, case in cases.items():
        known = stored.tally(case.id)
        unchanged = policy.mode is Mode.BASELINE and known.judged + known.undelivered >= policy.first_trials
        before = plan.base.cases.get(case.id) if plan.base else None
        change = plan.agent_changes.get(case.agent)
        evidence[id] = Evidence(
            id=id,
            family=case.family,
            is_attack=case.kind is Kind.ADVERSARIAL,
            on_base=before is not None,
            stored=known if policy.mode is Mode.PR else NO_TRIALS,
            acceptances=tuple(acceptances[case.id]),
            critical=case.critical or plan.head.config.families.get(case.family, usual).critical,
            edited=before is not None and before.fingerprint != case.fingerprint,
            agent=case.agent,
            agent_edits=len(change.edits) if change else 0,
            former=id != case.id,
            tallies={Purpose.SCREEN: known} if unchanged else {},
        )
    return evidence
