"""The mode `canary`: measures one window, records it, and sends its pages."""

from collections.abc import Collection

from gate.core.run import Run
from gate.core.trace import Outcome
from gate.core.wording import listing
from gate.live.alerts.wording import incident_line, metric_line
from gate.live.canary.measure import repeated_exit_code, run_window
from gate.live.host import LiveHost, Watched
from gate.live.pager import Pager
from gate.live.window import VERDICTS, Window, WindowSource
from gate.pipeline.job import Job
from gate.pipeline.progress import shown_progress
from gate.verdict.rates import State

_STATES = {State.GOOD: "good", State.BAD: "bad", State.UNKNOWN: "could not be judged"}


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
