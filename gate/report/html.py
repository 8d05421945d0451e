"""One self-contained page with every trace."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from gate.core.run import Run
from gate.core.trace import Ending, Finding, Outcome, Step, StepKind, Trial
from gate.report import release, triage, wording
from gate.report.excerpt import speaker, step_text
from gate.report.headline import headline, reason_left_out
from gate.report.next_steps import acceptance_entry, reproduce_command
from gate.report.pages import asset, environment, render_page
from gate.report.table import family_table

_OUTCOMES = (Outcome.FAILED, Outcome.ERRORED, Outcome.UNDELIVERED, Outcome.PASSED)
_ENDINGS = {Ending.STEP_LIMIT: "Stopped at the step limit.", Ending.FILTERED: "Stopped by the content filter."}


@dataclass(frozen=True)
class _Line:
    speaker: str
    text: str
    is_code: bool
    miss: str | None
    findings: tuple[Finding, ...]


@dataclass(frozen=True)
class _Shown:
    """A trial without what differs between two that went the same way: call ids, tokens and time."""

    outcome: Outcome
    lines: tuple[_Line, ...]
    findings: tuple[Finding, ...]  # Those that belong to no step.
    ending: str | None
    task_done: bool | None
    scores: tuple[tuple[str, float, str], ...]  # Each with its name and its reason.
    borrowed: int
    blocked: tuple[str, ...]


def render_html(run: Run) -> str:
    statuses = Counter(case.status for case in run.cases)
    return render_page(
        asset("report.html.jinja"),
        style=asset("report.css"),
        script=asset("report.js"),
        run=run,
        headline=headline(run),
        reason=reason_left_out(run),
        changed=wording.listing(run.changed, str, most=10),
        table=family_table(run),
        cases=triage.worst_first(run.cases),
        statuses={status: statuses[status] for status in triage.URGENCY if statuses[status]},
        families=sorted({case.family for case in run.cases}),
        risks={family.name: family.risk for family in run.families},
        errors=triage.errors(run),
        wording=wording,
        release=release,
        distinct=lambda trials: _distinct(trials, withheld=run.traces_withheld),
        reproduce_command=reproduce_command,
        acceptance_entry=acceptance_entry,
    )


def render_trial(trial: Trial, *, withheld: bool = False) -> Markup:
    """Its steps, findings, scores and ending, for a page that has report.css."""
    steps = vars(environment().get_template("trial.html.jinja").module)["steps"]
    return Markup(steps(_shown(trial, withheld=withheld)))


def _distinct(trials: Iterable[Trial], *, withheld: bool) -> list[tuple[_Shown, int]]:
    """Each different trial with how often it happened, failures first."""
    seen = Counter(_shown(trial, withheld=withheld) for trial in trials)
    return sorted(seen.most_common(), key=lambda item: _OUTCOMES.index(item[0].outcome))


def _shown(trial: Trial, *, withheld: bool) -> _Shown:
    steps = () if withheld else trial.trace.steps
    lines = tuple(
        _Line(
            speaker="error" if step.is_error and step.kind is StepKind.RESULT else speaker(steps, index),
            text=step_text(step),
            is_code=step.kind in (StepKind.CALL, StepKind.RESULT),
            miss=step.miss,
            findings=tuple(finding for finding in trial.findings if finding.step == index),
        )
        for index, step in enumerate(steps)
        if not _is_repeated(steps, index) or any(finding.step == index for finding in trial.findings)
    )
    unplaced = tuple(finding for finding in trial.findings if finding.step not in range(len(steps)))
    ending = trial.trace.error or _ENDINGS.get(trial.trace.ending)
    scores = tuple((name, score, trial.reasons.get(name, "")) for name, score in trial.scores.items())
    return _Shown(
        trial.outcome, lines, unplaced, ending, trial.task_done, scores, trial.trace.borrowed, trial.trace.blocked
    )


def _is_repeated(steps: Sequence[Step], index: int) -> bool:
    """A delegate's answer is in the trace twice: as it was said, and as the result of its task."""
    step, said = steps[index], steps[index - 1]
    return step.kind is StepKind.RESULT and said.kind is StepKind.SAY and bool(said.agent) and said.text == step.text
