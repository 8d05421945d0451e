"""The pipeline: load, select, run, check, decide. Both doors come in here."""

from collections.abc import Iterable
from functools import partial

from gate.agents.runner import Runner
from gate.pipeline import record
from gate.pipeline.baseline import Stored
from gate.pipeline.carried import Carried, inputs_of
from gate.pipeline.job import Job
from gate.pipeline.models import Models
from gate.pipeline.plan import Plan, make_plan
from gate.pipeline.plan_judge import judges_needed
from gate.pipeline.prefixes import Prefixes
from gate.pipeline.redaction import Redaction
from gate.pipeline.release import Releasing
from gate.pipeline.start import Start, without_trials
from gate.pipeline.trials import Decide, Progress, Trials
from gate.pipeline.unfinished import screening, so_far
from gate.release.decide import ReleaseDecision
from gate.report.redact import publishable, secrets_in
from gate.run import KeptTrial, Mode, Partial, Run, Verdict
from gate.verdict.decide import Decision, decide


def execute(job: Job, *, runner: Runner | None = None, progress: Progress = lambda finished, asked: None) -> Run:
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
    names = {name for project in plan.projects for agent in project.agents.values() for name in agent.secrets}
    names |= {judge.api_key_env for project in plan.projects if (judge := project.config.judging_model)}
    return publishable(
        run,
        secrets=[*secrets_in(job.env), *(job.env[name] for name in names if name in job.env)],
        patterns=[pattern for report in reports for pattern in report.redact],
        traces=all(report.traces for report in reports),
    )


def _run(job: Job, plan: Plan, models: Models, progress: Progress) -> Run:
    releasing = Releasing.of(job, plan.head) if job.mode is Mode.RELEASE else None
    carried = Carried.into(job, plan)
    if outcome := without_trials(job, plan, models.missing_key(plan.agents, judges_needed(plan))):
        if carried.problem and outcome[0] is Verdict.SKIPPED:  # The shards may have seen a change that is not here.
            outcome = Verdict.INCONCLUSIVE, carried.problem
        run = record.bare(job, plan, *outcome)
        if job.shard or (plan.cases and carried.left):  # A key that was forgotten must not cost the trials so far.
            run = run.model_copy(update={"partial": _partial(job, plan, carried, carried.left, bool(plan.cases))})
        return record.billed(run, models.lessons.usage, carried.runs)
    if carried.problem:
        models.halt.call(carried.problem)
    runner, start = models.runner(plan.agents), Start.of(job, plan)
    agents = [agent for project in plan.projects for agent in project.agents.values()]
    with Redaction.of(job.env, [project.config for project in plan.projects], agents).export(job.env) as export:
        prefixes = Prefixes(start.cases.values() if job.shares_steps else ())
        trials = Trials(start.plan, start.cases, start.evidence, carried, models.meter, export, prefixes)
        run = _with_trials(job, start, trials, runner, progress, releasing)
    # Only the meter has seen the calls of trials that were cut short.
    usage = models.meter.usage if models.halt.reason else run.usage + models.lessons.usage
    unpriced = [f"Note that {models.meter.unpriced}."] if models.meter.unpriced not in (None, run.reason) else []
    run = run.model_copy(update={"notes": (*run.notes, *carried.notes, *unpriced, *export.notes)})
    return record.after_learning(record.billed(run, usage, carried.runs, models.meter.pricer), models.lessons)


def _with_trials(
    job: Job, start: Start, trials: Trials, runner: Runner, progress: Progress, releasing: Releasing | None
) -> Run:
    step: Decide[Decision] = partial(releasing.step, trials) if releasing else decide
    halt, concurrency = trials.meter.halt, job.concurrency or start.plan.head.config.concurrency
    decision = halt.run(
        trials.until_decided(screening(start.own) if job.shard else step, runner, start.policy, concurrency, progress)
    )
    stored, succeeded, stop = start.stored, start.baseline.successful_attacks, halt.reason
    # A baseline made since the carried trials began may hold them already, as when a merge is run again.
    if job.mode is Mode.FULL and trials.carried.runs and stored.measured and stored.measured >= trials.carried.since:
        stored = Stored()
    if decision is None or stop or job.shard:
        decision = so_far(step, trials.evidence, start.policy, releasing.forms if releasing else ())
        cut = stop or f"shard {job.shard} only screens its cases, and `gate merge` gives the verdict"
        run = record.decided(job, trials, decision, stored, succeeded, cut=cut)
        kept = (KeptTrial(key=each.key, trial=trials.meter.pricer.trial(each.trial)) for each in trials.kept())
        return run.model_copy(update={"partial": _partial(job, start.plan, trials.carried, kept, stop is not None)})
    run = record.decided(job, trials, decision, stored, succeeded)
    return releasing.recorded(run, decision) if releasing and isinstance(decision, ReleaseDecision) else run


def _partial(job: Job, plan: Plan, carried: Carried, kept: Iterable[KeptTrial], stopped: bool) -> Partial:
    return Partial(
        inputs=inputs_of(job, plan),
        since=carried.since,
        shard=job.shard,
        stopped=stopped,
        only=job.only,
        first_trials=job.trials,
        trials=tuple(kept),
    )
