"""The mode `canary`: runs one window of sentinels, records it, and sends its pages."""

import secrets
import traceback
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from gate.core.errors import UsageError
from gate.core.run import Mode, Run, Status
from gate.core.trace import Outcome
from gate.live.alerts.wording import incident_line, metric_line
from gate.live.host import LiveHost, Watched
from gate.live.pager import Pager
from gate.live.private import made_up, public_in
from gate.live.window import VERDICTS, Failure, Window, WindowSource
from gate.pipeline.execute import execute
from gate.pipeline.job import Job
from gate.pipeline.progress import Progress, quiet, shown_progress
from gate.pipeline.record import failed_run
from gate.privacy.conversation import Public
from gate.privacy.pseudonyms import private_text, without_personal_data
from gate.spec.load import load_config, load_project
from gate.spec.monitoring import Canary
from gate.spec.project import Project
from gate.text.display import clip, count, listing, one_line
from gate.verdict.rates import PassRate, State, counted_trials, pass_rates, rates_of

_STATES = {State.GOOD: "good", State.BAD: "bad", State.UNKNOWN: "could not be judged"}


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
    progress: Progress = quiet,
) -> Measured:
    """A wrong configuration is a window that errored, and is not raised. The job's mode and base play no part.

    `own_files` are the store and the folder of reports, from the repository's root, where they are inside it.
    """
    id = id or f"{job.now:%Y%m%dT%H%M%SZ}-{secrets.token_hex(3)}"
    job = replace(job, mode=Mode.FULL, base=None, is_canary=True, own_files=own_files, shares_steps=False)
    try:
        project = load_project(job.snapshot, job.config)
        settings = project.config.canary
        settings = settings.model_copy(update={"trials": job.trials or settings.trials})
        run = execute(job, progress=progress)
    except UsageError as error:
        return _failed(job, id, str(error))
    except Exception:  # Or a canary that cannot run would be as quiet as one that has nothing to say.
        crashed = _failed(job, id, f"This is a bug in the gate.\n{traceback.format_exc(limit=-8)}")
        return replace(crashed, is_bug=True)
    window = _private(window_of(run, id, settings), project)
    return Measured(window, run, settings)


def repeated_exit_code(job: Job, window: Window) -> int:
    """For a window that the history already has."""
    try:
        enforce = load_config(job.snapshot, job.config).enforce
    except UsageError:
        return 2
    return Run(verdict=VERDICTS[window.state], created=window.started, enforce=enforce).exit_code


def _private(window: Window, project: Project) -> Window:
    """What a real tool or a deployed agent says may be about a real person. Fixtures are in the repository anyway."""
    settings, known = project.config.canary, public_in(project)

    def cleaned(failure: Failure) -> Failure:
        case = project.cases[failure.id]
        if not (settings.live_tools or case.agent in settings.deployed or not project.agents[case.agent].calls_a_model):
            return failure
        own = "\n".join((known.limits, *case.turns, *(check.rule for check in case.checks)))
        trial = made_up(without_personal_data(failure.trial, own), Public(f"{known.text}\n{own}", own))
        return failure.model_copy(update={"trial": trial, "is_made_up": True})

    error = window.error and private_text(window.error)
    return window.model_copy(update={"failures": tuple(map(cleaned, window.failures)), "error": error})


def _failed(job: Job, id: str, problem: str) -> Measured:
    run = failed_run(problem, job.config, job.now, job.env, commit=job.commit)
    return Measured(window_of(run, id, Canary()).model_copy(update={"error": clip(run.reason or "", 4000)}), run)


def window_of(run: Run, id: str, settings: Canary) -> Window:
    """Give it a redacted run."""
    today, failures = run.created.date(), []
    for case in run.cases:
        trials = counted_trials(case, today, settings.trials)
        if bad := [trial for outcome, trial in trials if outcome is not Outcome.PASSED]:
            worst = min(bad, key=lambda trial: trial.outcome is not Outcome.FAILED)
            failures.append(Failure(id=case.id, metrics=rates_of(case), trial=worst))
    metrics = pass_rates(run.cases, settings, today, settings.trials)
    return Window(
        id=id,
        source=WindowSource.CANARY,
        config=run.config,
        started=run.created,
        metrics=metrics,
        error=_error(run, metrics),
        failures=tuple(failures),
        notes=run.notes,
    )


def _error(run: Run, metrics: Sequence[PassRate]) -> str | None:
    if errored := [case for case in run.cases if case.status is Status.ERRORED]:
        cause = next((trial.trace.error for case in errored for trial in case.trials if trial.trace.error), "")
        return one_line(f"{len(errored)} of {count(len(run.cases), 'case')} errored. {cause}", 600)
    if unknown := [metric.name for metric in metrics if metric.state is State.UNKNOWN]:
        return f"Too little could be judged in {listing(unknown, str)}."
    return None if metrics else f"Nothing was judged: {run.reason}."


def watch_canary(job: Job, host: LiveHost, id: str | None, own_files: Collection[str]) -> Watched:
    """`own_files` are the store and the folder of reports, from the repository's root. Raises `UsageError`."""
    measured = None
    if window := host.earlier_window(job.config, id):
        run, code = Run(verdict=VERDICTS[window.state], created=window.started), repeated_exit_code(job, window)
    else:
        host.check_folder()
        with shown_progress() as progress:
            measured = run_window(job, id, own_files=own_files, progress=progress)
        window, run, code = measured.window, measured.run, measured.exit_code
    with host.history(WindowSource.CANARY) as history:  # No connection is left idle while the trials run.
        if measured:
            host.record_canary(measured, history)
        pager = host.send_pages(history, WindowSource.CANARY, job.config)
    return Watched(run, host.exit_code(code), _summary(window, pager, is_repeat=measured is None), [window])


def _summary(window: Window, pager: Pager, *, is_repeat: bool) -> str:
    """The pager's streaks are not those of a repeat."""

    def streak(name: str | None) -> str:
        seen = 0 if is_repeat else pager.streak(name)
        if seen >= pager.windows:
            return f" ({seen} in a row)"
        return f" ({seen} of the {pager.windows} in a row that page)" if seen else ""

    lines = [f"Window {window.id}: {_STATES[window.state]}"]
    lines += (metric_line(each) + (streak(each.name) if each.state is State.BAD else "") for each in window.metrics)
    for heading, has_failed in (("Failed", True), ("Not judged", False)):
        if ids := [each.id for each in window.failures if (each.trial.outcome is Outcome.FAILED) == has_failed]:
            lines.append(f"{heading}: {listing(ids, str, most=10)}")
    if window.error:
        lines.append(f"Error{streak(None)}: {window.error}")
    return "\n".join([*lines, *window.notes, *map(incident_line, pager.incidents)])
