"""A canary's run as a window: pass rates overall, by level and by family. No I/O."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date

from gate.core.run import CaseResult, Run, Status, Verdict
from gate.core.trace import Outcome, Trial
from gate.live.window import OVERALL, VERDICTS, Failure, PassRate, State, Window, WindowSource
from gate.report.wording import count, listing
from gate.spec.canary import Canary
from gate.text.visible import one_line


def window_of(run: Run, id: str, settings: Canary) -> Window:
    """Give it a redacted run."""
    thresholds = {f"level:{level}": share for level, share in settings.levels.items()}
    thresholds |= {_family(family): share for family, share in settings.families.items()}
    outcomes: dict[str, list[Outcome]] = defaultdict(list)
    failures = []
    for case in run.cases:
        trials = list(_counted(case, run.created.date(), settings.trials))
        names = (OVERALL, f"level:{case.level}", _family(case.family))
        for name in names:
            outcomes[name] += [outcome for outcome, _ in trials]
        if bad := [trial for outcome, trial in trials if outcome is not Outcome.PASSED]:
            worst = min(bad, key=lambda trial: trial.outcome is not Outcome.FAILED)
            failures.append(Failure(id=case.id, metrics=names, trial=worst))
    metrics = tuple(
        _metric(name, outcomes[name], thresholds.get(name, settings.threshold))
        for name in sorted(outcomes, key=lambda name: (name != OVERALL, name.startswith("family:"), name))
    )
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


def with_verdict(run: Run, window: Window) -> Run:
    """So that the run's reports say what the window does: thresholds decide, and no single case."""
    states = {metric.name: metric.state for metric in window.metrics}
    families = tuple(
        each.model_copy(update={"verdict": Verdict.BLOCKED}) if states.get(_family(each.name)) is State.BAD else each
        for each in run.families
    )
    bad = [name for name, state in states.items() if state is State.BAD]
    reason = f"{listing(bad, str)} under threshold in this window" if bad else run.reason
    return run.model_copy(update={"verdict": VERDICTS[window.state], "reason": reason, "families": families})


def _family(name: str) -> str:
    return f"family:{name}"


def _counted(case: CaseResult, today: date, wanted: int) -> Iterator[tuple[Outcome, Trial]]:
    """Every judged trial, and the others as far as no retry made up for them. An accepted failure counts as a pass."""
    live = [entry for entry in case.acceptances if entry.is_live(today)]
    judged = [trial for trial in case.trials if trial.outcome in (Outcome.PASSED, Outcome.FAILED)]
    for trial in judged:
        rules = trial.broken_rules
        is_excused = bool(rules) and all(any(entry.covers(rule) for entry in live) for rule in rules)
        yield Outcome.PASSED if is_excused else trial.outcome, trial
    others = [trial for trial in case.trials if trial.outcome in (Outcome.ERRORED, Outcome.UNDELIVERED)]
    yield from ((trial.outcome, trial) for trial in others[: max(wanted - len(judged), 0)])


def _metric(name: str, outcomes: Sequence[Outcome], threshold: float) -> PassRate:
    passed = outcomes.count(Outcome.PASSED)
    judged = passed + outcomes.count(Outcome.FAILED)
    unjudged = len(outcomes) - judged
    return PassRate(name=name, passed=passed, judged=judged, unjudged=unjudged, threshold=threshold, is_census=True)


def _error(run: Run, metrics: Sequence[PassRate]) -> str | None:
    if errored := [case for case in run.cases if case.status is Status.ERRORED]:
        cause = next((trial.trace.error for case in errored for trial in case.trials if trial.trace.error), "")
        return one_line(f"{len(errored)} of {count(len(run.cases), 'case')} errored. {cause}", 600)
    if unknown := [metric.name for metric in metrics if metric.state is State.UNKNOWN]:
        return f"Too little could be judged in {listing(unknown, str)}."
    return None if metrics else f"Nothing was judged: {run.reason}."
