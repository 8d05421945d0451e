"""A run without anything that a model or a tool said."""

from gate.core.run import CaseResult, Run
from gate.core.trace import Step, Trial

_WITHHELD = "[withheld, because report.traces is false]"


def without_traces(run: Run) -> Run:
    partial = run.partial
    if partial:
        kept = tuple(each.model_copy(update={"trial": without_trace(each.trial)}) for each in partial.trials)
        partial = partial.model_copy(update={"trials": kept})
    return run.model_copy(update={"cases": tuple(map(_case, run.cases)), "partial": partial, "traces_withheld": True})


def _case(case: CaseResult) -> CaseResult:
    note = case.note
    for trial in case.trials + case.base_trials:
        if note and trial.trace.error:
            note = note.replace(trial.trace.error, _WITHHELD)
    trials, base_trials = tuple(map(without_trace, case.trials)), tuple(map(without_trace, case.base_trials))
    return case.model_copy(update={"note": note, "trials": trials, "base_trials": base_trials})


def without_trace(trial: Trial) -> Trial:
    """Keeps the outcome, the rules broken, the scores, the cost and which fixtures answered."""
    steps = tuple(
        Step(kind=step.kind, is_error=step.is_error, fixture=step.fixture, miss=step.miss and _WITHHELD)
        for step in trial.trace.steps
    )
    error, blocked = trial.trace.error and _WITHHELD, tuple(_WITHHELD for _ in trial.trace.blocked)
    trace = trial.trace.model_copy(update={"steps": steps, "error": error, "blocked": blocked})
    findings = tuple(finding.model_copy(update={"reason": ""}) for finding in trial.findings)
    kept = {name: getattr(trial, name) for name in ("outcome", "task_done", "scores", "judge_usage")}
    return Trial(findings=findings, trace=trace, **kept)
