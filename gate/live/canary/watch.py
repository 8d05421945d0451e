"""The mode `canary`: measures one window, records it, and sends its pages."""

from collections.abc import Collection

from gate.core.run import Run
from gate.live.canary.measure import repeated_exit_code, run_window
from gate.live.canary.summary import summary
from gate.live.host import LiveHost, Watched
from gate.live.window import VERDICTS, WindowSource
from gate.pipeline.job import Job
from gate.pipeline.progress import shown_progress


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
    return Watched(run, host.exit_code(code), summary(window, pager, is_repeat=measured is None), [window])
