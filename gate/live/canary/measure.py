"""Runs one window of sentinels. Both doors come in here, and then record the window and deliver its pages."""

import secrets
import traceback
from collections.abc import Collection
from dataclasses import dataclass, replace

from gate.agents.runner import Runner
from gate.core.errors import UsageError
from gate.core.run import Mode, Run, Verdict
from gate.live.canary.plan import canary_plan
from gate.live.canary.promoted import differences
from gate.live.canary.rates import window_of, with_verdict
from gate.live.canary.tools import LiveTools
from gate.live.window import VERDICTS, Failure, Window
from gate.pipeline import record
from gate.pipeline.baseline import Stored
from gate.pipeline.evidence import first_evidence
from gate.pipeline.execute import published
from gate.pipeline.job import Job
from gate.pipeline.models import Models
from gate.pipeline.plan import Plan
from gate.pipeline.plan_judge import judges_needed
from gate.pipeline.progress import Progress
from gate.pipeline.resume import Carried
from gate.pipeline.trials import TrialLog
from gate.privacy.redact import publishable, secrets_in
from gate.privacy.traces import private_text, told_to, without_personal_data
from gate.spec.canary import Canary
from gate.spec.load import load_config, load_project
from gate.spec.project import Project, tool_subject
from gate.spec.secrets import Redaction
from gate.telemetry.export import Export
from gate.text.visible import clip
from gate.verdict.decide import decide
from gate.verdict.evidence import Policy
from gate.version import VERSION


@dataclass(frozen=True)
class Measured:
    """Both records are redacted. The run's verdict is the window's state."""

    window: Window
    run: Run
    settings: Canary | None = None  # None when nothing could be run, which `window.error` then explains.
    is_bug: bool = False

    @property
    def windows(self) -> int | None:
        """For `History.record`."""
        return self.settings.windows if self.settings else None

    @property
    def exit_code(self) -> int:
        return self.run.exit_code if self.settings or self.is_bug else 2


def run_window(
    job: Job,
    id: str | None = None,
    *,
    own_files: Collection[str] = (),
    runner: Runner | None = None,
    progress: Progress = lambda finished, asked: None,
) -> Measured:
    """A wrong configuration is a window that errored, and is not raised. The job's mode and base play no part.

    `own_files` are the store and the folder of reports, from the repository's root, where they are inside it.
    """
    id = id or f"{job.now:%Y%m%dT%H%M%SZ}-{secrets.token_hex(3)}"
    job = replace(job, mode=Mode.FULL, base=None)
    try:
        project = load_project(job.snapshot, job.config)
        settings = project.config.canary
        settings = settings.model_copy(update={"trials": job.trials or settings.trials})
        models = Models(job, runner)
        with models.halt.on_signals():
            run = _run(job, project, settings, own_files, models, progress)
    except UsageError as error:
        return _failed(job, id, str(error))
    except Exception:  # Or a canary that cannot run would be as quiet as one that has nothing to say.
        crashed = _failed(job, id, f"This is a bug in the gate.\n{traceback.format_exc(limit=-8)}")
        return replace(crashed, is_bug=True)
    window = _private(window_of(run, id, settings), project)
    return Measured(window, with_verdict(run, window), settings)


def repeated_exit_code(job: Job, window: Window) -> int:
    """For a window that the history already has."""
    try:
        enforce = load_config(job.snapshot, job.config).enforce
    except UsageError:
        return 2
    return Run(verdict=VERDICTS[window.state], created=window.started, enforce=enforce).exit_code


def _private(window: Window, project: Project) -> Window:
    """What a real tool or a deployed agent says may be about a real person. Fixtures are in the repository anyway."""
    settings, told = project.config.canary, told_to(project.agents.values())

    def cleaned(failure: Failure) -> Failure:
        case = project.cases[failure.id]
        if not (settings.live_tools or case.agent in settings.deployed or not project.agents[case.agent].calls_a_model):
            return failure
        public = "\n".join((told, *case.turns, *(check.rule for check in case.checks)))
        return failure.model_copy(update={"trial": without_personal_data(failure.trial, public)})

    error = window.error and private_text(window.error)
    return window.model_copy(update={"failures": tuple(map(cleaned, window.failures)), "error": error})


def _failed(job: Job, id: str, problem: str) -> Measured:
    run = Run(
        verdict=Verdict.INCONCLUSIVE,
        reason=problem,
        created=job.now,
        gate_version=VERSION,
        config=job.config,
        commit=job.commit,
    )
    run = publishable(run, secrets=secrets_in(job.env), patterns=(), traces=True)
    return Measured(window_of(run, id, Canary()).model_copy(update={"error": clip(run.reason or "", 4000)}), run)


def _run(
    job: Job, project: Project, settings: Canary, own_files: Collection[str], models: Models, progress: Progress
) -> Run:
    plan = canary_plan(project, job.snapshot)
    if key := models.missing_key(plan.agents, judges_needed(plan)):
        run = record.bare(job, plan, Verdict.INCONCLUSIVE, f"there is no model key: set {key}")
    else:
        subjects = [plan.head.agents.get(tool_subject(tool)) for tool in settings.live_tools]
        runner = models.runner([*plan.agents, *filter(None, subjects)])
        runner.live = LiveTools(plan.head, runner) if settings.live_tools else None
        if project.production_path in job.snapshot.paths():
            project = models.halt.run(_learnt(project, plan, models, runner))
        # As for a baseline, errors are tried again and failures are not: a retest would hide the pass rate.
        policy = Policy(Mode.BASELINE, job.now.date(), settings.trials)
        redaction = Redaction.of(job.env, [project.config], plan.head.agents.values())
        with Export(job.env, redaction.trial if redaction.traces else None) as export:
            cases = dict(plan.head.cases)
            evidence = first_evidence(cases, job, plan, policy, Stored())
            trials = TrialLog(plan, cases, evidence, Carried(job.now), models.meter, export)
            run = _sampled(job, trials, policy, runner, progress)
        run = run.model_copy(update={"notes": (*run.notes, *export.notes)})
    notes = (*differences(project, job.snapshot, own_files), *run.notes)
    run = run.model_copy(update={"notes": notes, "acceptance_notes": ()})
    return published(job, plan, record.after_learning(run, models.lessons))


async def _learnt(project: Project, plan: Plan, models: Models, runner: Runner) -> Project:
    """With its programs' prompts and tools, as a release records them."""
    names = [project.cases[case.id].agent for case in plan.cases if plan.head.agents[case.agent].calls_a_model]
    async with runner:
        learnt = await models.halt.together([models.lessons.about(project, names, runner, is_head=False)])
    return learnt[0] if learnt else project


def _sampled(job: Job, trials: TrialLog, policy: Policy, runner: Runner, progress: Progress) -> Run:
    halt, concurrency = trials.meter.halt, job.concurrency or trials.plan.head.config.concurrency
    decision = halt.run(trials.until_decided(decide, runner, policy, concurrency, progress))
    if decision is None:  # The cases that happened to finish give no pass rate.
        run = record.bare(job, trials.plan, Verdict.INCONCLUSIVE, halt.reason)
        return run.model_copy(update={"usage": trials.usage})
    return record.decided(job, trials, decision, Stored(), ())
