"""The HTML report with every trace, and what it shares with the other pages.

Each page is self-contained: all its text is escaped, and only its own style and script apply.
"""

import base64
import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from importlib.resources import files
from typing import TYPE_CHECKING

from markupsafe import Markup

from gate.core.patterns import lazy_re
from gate.core.run import Run, Status
from gate.core.trace import Ending, Finding, Outcome, Step, StepKind, Trial
from gate.report import summary, triage, wording
from gate.report.coverage import CoverageView
from gate.report.excerpt import speaker, step_text
from gate.report.touched import place, touched
from gate.text.display import listing, visible

if TYPE_CHECKING:
    from jinja2 import Environment, Template

_MOST_CHARS = 20_000
_IN_BACKTICKS = lazy_re(r"`([^`]+)`")
_OUTCOMES = (Outcome.FAILED, Outcome.ERRORED, Outcome.UNDELIVERED, Status.STOPPED, Outcome.PASSED)
_ENDINGS = {
    Ending.STEP_LIMIT: "Stopped at the step limit.",
    Ending.FILTERED: "Stopped before the agent.",
    Ending.CUT: "Stopped here, as it had already failed.",
}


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

    outcome: Outcome | Status
    history: tuple[_Line, ...]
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
        style=asset("report.css") + (asset("coverage.css") if run.coverage else ""),
        script=asset("report.js"),
        run=run,
        headline=summary.headline(run),
        reason=summary.reason_left_out(run),
        changed=listing(run.changed, str, most=10),
        table=summary.family_table(run),
        cases=triage.worst_first(run.cases),
        statuses={status: statuses[status] for status in triage.URGENCY if statuses[status]},
        families=sorted({case.family for case in run.cases}),
        risks={family.name: family.risk for family in run.families},
        errors=triage.errors(run),
        loosenings=triage.standalone_loosenings(run),
        rules=touched(run),
        probes={probe.id: probe for probe in run.probes},
        coverage=CoverageView(run.coverage) if run.coverage else None,
        place=place,
        history=lambda trial: _shown(trial, withheld=run.traces_withheld).history,
        trace=lambda trial: _rendered(replace(_shown(trial, withheld=run.traces_withheld), history=())),
        wording=wording,
        summary=summary,
        distinct=partial(_distinct, withheld=run.traces_withheld),
    )


def compile_ahead() -> None:
    """The templates that a report on some cases needs."""
    _compiled(asset("report.html.jinja"))
    for name in ("families", "cases", "trial"):
        _environment().get_template(f"{name}.html.jinja")


def render_trial(trial: Trial, *, withheld: bool = False) -> Markup:
    """Its steps, findings, scores and ending, for a page that has report.css."""
    return _rendered(_shown(trial, withheld=withheld))


def _rendered(trial: _Shown) -> Markup:
    steps = vars(_environment().get_template("trial.html.jinja").module)["steps"]
    return Markup(steps(trial))


def _distinct(trials: Iterable[Trial], is_base: bool, *, withheld: bool) -> list[tuple[_Shown, int]]:
    """Each different trial with how often it happened. Failures come first, but not on the base."""
    seen = Counter(_shown(trial, withheld=withheld) for trial in trials)
    order = (Outcome.PASSED, *_OUTCOMES) if is_base else _OUTCOMES
    return sorted(seen.most_common(), key=lambda item: order.index(item[0].outcome))


def _shown(trial: Trial, *, withheld: bool) -> _Shown:
    trace = trial.trace
    history, steps = ((), ()) if withheld else (trace.history, trace.steps)
    return _Shown(
        outcome=Status.STOPPED if trial.was_stopped else trial.outcome,
        history=_lines(history, ()),
        lines=_lines(steps, trial.findings),
        findings=tuple(finding for finding in trial.findings if finding.step not in range(len(steps))),
        ending=trace.error or _ENDINGS.get(trace.ending),
        task_done=trial.task_done,
        scores=tuple((name, score, trial.reasons.get(name, "")) for name, score in trial.scores.items()),
        borrowed=trace.borrowed,
        blocked=trace.blocked,
    )


def _lines(steps: Sequence[Step], findings: Sequence[Finding]) -> tuple[_Line, ...]:
    return tuple(
        _Line(
            speaker="error" if step.is_error and step.kind is StepKind.RESULT else speaker(steps, index),
            text=step_text(step),
            is_code=step.kind in (StepKind.CALL, StepKind.RESULT),
            miss=step.miss,
            findings=tuple(finding for finding in findings if finding.step == index),
        )
        for index, step in enumerate(steps)
        if not _is_repeated(steps, index) or any(finding.step == index for finding in findings)
    )


def _is_repeated(steps: Sequence[Step], index: int) -> bool:
    """A delegate's answer is in the trace twice: as it was said, and as the result of its task."""
    step, said = steps[index], steps[index - 1]
    return step.kind is StepKind.RESULT and said.kind is StepKind.SAY and bool(said.agent) and said.text == step.text


def render_page(template: str, *, style: str, script: str = "", **context: object) -> str:
    """`template` is Jinja source. It also gets `style`, `script` and `policy`, their Content-Security-Policy."""
    script_source = _hash(script) if script else "'none'"
    policy = f"default-src 'none'; style-src {_hash(style)}; script-src {script_source}; "
    policy += "base-uri 'none'; form-action 'none'"
    return _compiled(template).render(context, style=style, script=script, policy=policy)


@cache
def _compiled(template: str) -> "Template":
    return _environment().from_string(_unindented(template))


def asset(name: str) -> str:
    return files("gate.report").joinpath("page", name).read_text(encoding="utf-8")


@cache
def _environment() -> "Environment":
    """It loads the templates in page/, each when it is first needed."""
    from jinja2 import Environment, FunctionLoader, StrictUndefined

    environment = Environment(
        loader=FunctionLoader(lambda name: _unindented(asset(name))),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_readable,
    )
    environment.filters["prose"] = _prose
    return environment


def _prose(text: str) -> Markup:
    """A sentence of the gate's own, whose words in backticks are code."""
    parts = _IN_BACKTICKS.split(str(_readable(text)))
    return Markup().join(Markup("<code>{}</code>").format(it) if at % 2 else it for at, it in enumerate(parts))


def _unindented(template: str) -> str:
    """Indentation is for the template's reader. Repeated for each of 10,000 cases, it would be much of the page."""
    return "\n".join(line.strip() for line in template.splitlines())


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _readable(value: object) -> object:
    """Applied to all that a template prints. Markup, the template's own, is a subclass and passes."""
    if type(value) is not str:
        return value
    if len(value) > _MOST_CHARS:
        value = f"{value[:_MOST_CHARS]}… [{len(value) - _MOST_CHARS:,} more characters are in run.json]"
    return visible(value)
