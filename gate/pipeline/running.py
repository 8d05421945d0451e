"""The part of the pipeline that runs trials. A run that has none never imports it."""

from functools import partial

from gate.agents.runner import Runner
from gate.core.run import KeptTrial, Mode, Run
from gate.pipeline import record
from gate.pipeline.baseline import Stored
from gate.pipeline.job import Job
from gate.pipeline.models import Models
from gate.pipeline.plan import Plan
from gate.pipeline.progress import Progress
from gate.pipeline.release import Releasing
from gate.pipeline.resume import Carried
from gate.pipeline.shared_steps import Prefixes
from gate.pipeline.start import Start
from gate.pipeline.trials import Decide, TrialLog
from gate.pipeline.unfinished import screening, so_far
from gate.spec.secrets import Redaction
from gate.telemetry.export import Export
from gate.verdict.decide import Decision, decide
from gate.verdict.release.decide import ReleaseDecision


def run_trials(
    job: Job, plan: Plan, models: Models, carried: Carried, progress: Progress, releasing: Releasing | None
) -> Run:
    if carried.problem:
        models.halt.call(carried.problem)
    runner, start = models.runner(plan.agents), Start.of(job, plan)
    agents = [agent for project in plan.projects for agent in project.agents.values()]
    redaction = Redaction.of(job.env, [project.config for project in plan.projects], agents)
    with Export(job.env, redaction.trial if redaction.traces else None) as export:
        prefixes = Prefixes(start.cases.values() if job.shares_steps else ())
        trials = TrialLog(start.plan, start.cases, start.evidence, carried, models.meter, export, prefixes)
        run = _with_trials(job, start, trials, runner, progress, releasing)
    # Only the meter has seen the calls of trials that were cut short.
    usage = models.meter.usage if models.halt.reason else run.usage + models.lessons.usage
    unpriced = [f"Note that {models.meter.unpriced}."] if models.meter.unpriced not in (None, run.reason) else []
    run = run.model_copy(update={"notes": (*run.notes, *carried.notes, *unpriced, *export.notes)})
    return record.after_learning(record.billed(run, usage, carried.runs, models.meter.pricer), models.lessons)


def _with_trials(
    job: Job, start: Start, trials: TrialLog, runner: Runner, progress: Progress, releasing: Releasing | None
) -> Run:
    step: Decide[Decision] = partial(releasing.step, trials) if releasing else decide
    halt, concurrency = trials.meter.halt, job.concurrency or start.plan.head.config.concurrency
    decision = halt.run(
        trials.until_decided(screening(start.own) if job.shard else step, runner, start.policy, concurrency, progress)
    )
    stored, succeeded, stop = start.stored, start.baseline.successful_attacks, halt.reason
    # A baseline made since the carried trials began may hold them already, as when a merge is run again.
    if job.mode is Mode.FULL and trials.carried.runs and stored.created and stored.created >= trials.carried.since:
        stored = Stored()
    if decision is None or stop or job.shard:
        decision = so_far(step, trials.evidence, start.policy, releasing.forms if releasing else ())
        cut = stop or f"shard {job.shard} only screens its cases, and `gate merge` gives the verdict"
        run = record.decided(job, trials, decision, stored, succeeded, cut=cut)
        kept = (KeptTrial(key=each.key, trial=trials.meter.pricer.trial(each.trial)) for each in trials.kept())
        return run.model_copy(
            update={"partial": trials.carried.handed_on(job, start.plan, kept, stopped=stop is not None)}
        )
    run = record.decided(job, trials, decision, stored, succeeded)
    return releasing.recorded(run, decision) if releasing and isinstance(decision, ReleaseDecision) else run
