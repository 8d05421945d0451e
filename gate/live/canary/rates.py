"""A canary's run as a window. No I/O."""

from collections.abc import Sequence

from gate.core.run import Run, Status
from gate.core.trace import Outcome
from gate.live.window import Failure, PassRate, State, Window, WindowSource
from gate.report.wording import count, listing
from gate.spec.monitoring import Canary
from gate.text.display import one_line
from gate.verdict.rates import counted_trials, pass_rates, rates_of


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
