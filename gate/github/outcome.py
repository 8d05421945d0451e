"""How a step ends, as the runner is told it: annotations, the job summary, outputs and the log.

A step that could not run still ends with a run to report.
"""

import traceback
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from gate.core.errors import ConfigError, UsageError
from gate.core.rule_results import RuleStatus
from gate.core.run import AcceptanceNews, Cause, Place, Run, Status, Verdict
from gate.github.posts.publishing import Published
from gate.github.runner import ActionRunner, Annotation, AnnotationLevel
from gate.pipeline.record import failed_run
from gate.report import triage, wording
from gate.report.comment import render_comment
from gate.report.markdown import blocks, escape
from gate.report.summary import headline
from gate.report.terminal import render_terminal
from gate.report.touched import touched
from gate.text.display import count, listing, one_line
from gate.version import VERSION

_DUE = (AcceptanceNews.EXPIRED, AcceptanceNews.EXPIRING)
_MOST_CHARACTERS = 600


@dataclass(frozen=True)
class StepOutcome:
    run: Run
    exit_code: int
    annotations: tuple[Annotation, ...]
    # For a step whose result is not a run's verdict.
    log: str | None = None
    summary: str | None = None

    @classmethod
    def of(cls, run: Run) -> "StepOutcome":
        return cls(run, run.exit_code, tuple(annotations_of(run)))

    @classmethod
    def bare(cls, verdict: Verdict, reason: str, config: str, now: datetime, *notes: str) -> "StepOutcome":
        """For a step that had no cases to run."""
        run = Run(verdict=verdict, reason=reason, notes=notes, config=config, created=now, gate_version=VERSION)
        return cls.of(run)

    @classmethod
    def failed(cls, error: BaseException, config: str, now: datetime, env: Mapping[str, str]) -> "StepOutcome":
        reason, details = _explained(error)
        run = failed_run(reason, config, now, env, [text for text, _ in details])
        marks = (
            Annotation(AnnotationLevel.ERROR, text, place) for text, (_, place) in zip(run.notes, details, strict=True)
        )
        return cls(run, 2 if isinstance(error, UsageError) else 3, tuple(marks))

    def tell(self, runner: ActionRunner, published: Published) -> None:
        for problem in published.problems:
            runner.warn(problem)
        for annotation in self.annotations:
            runner.annotate(annotation)
        warnings = (f"> ⚠️ {escape(problem, 600)}" for problem in published.problems)
        summary = self.summary or render_comment(self.run, report_url=published.report_url).strip()
        runner.summarise(blocks(summary, *warnings))
        runner.set_outputs({**_counts(self.run), **published.outputs})
        runner.log(self.log or render_terminal(self.run, run_file="run.json"))


def _explained(error: BaseException) -> tuple[str, Sequence[tuple[str, Place | None]]]:
    if isinstance(error, ConfigError):
        details = [
            (
                f"{each.path}:{each.line}: {wording.sentence(each.message)} {each.remedy}",
                Place(path=each.path, line=each.line),
            )
            for each in error.mistakes
        ]
        return f"the configuration has {count(len(details), 'mistake')}", details
    if isinstance(error, UsageError):
        return "the gate is not set up for this run", [(str(error), None)]
    if isinstance(error, KeyboardInterrupt):
        return "the run was stopped before its first trial", []
    what = traceback.format_exception_only(error)[-1].strip()
    return "the gate itself failed", [(f"{what}. This is a bug, and the job's log has its traceback.", None)]


def _counts(run: Run) -> dict[str, object]:
    statuses = Counter(case.status for case in run.cases)
    return {
        "verdict": run.verdict,
        "cases": len(run.cases),
        "passed": statuses[Status.PASSED] + statuses[Status.FIXED],
        "blocking": sum(case.blocks for case in run.cases),
        "accepted": statuses[Status.ACCEPTED],
        "errored": statuses[Status.ERRORED],
        "awaits-approval": str(run.awaits_approval).lower(),
    }


def annotations_of(run: Run) -> Iterator[Annotation]:
    """Marks for the checks tab and the diff. A step shows only ten of each level, so lines to fix come before cases."""
    level = AnnotationLevel.ERROR if run.enforce else AnnotationLevel.WARNING
    if run.verdict in (Verdict.BLOCKED, Verdict.INCONCLUSIVE):
        yield Annotation(level, headline(run))
    elif run.verdict is Verdict.SKIPPED:
        yield Annotation(AnnotationLevel.NOTICE, headline(run))
    yield from _rules(run, level)
    yield from _causes(run, level)
    yield from (_marked(level, lint.text, lint.place) for lint in run.lints if lint.blocks)
    yield from _loosenings(run, level)
    for case in triage.blocking(run):
        facts = filter(None, [case.status, wording.counts(run, case), case.note])
        yield _marked(level, f"Case {case.id}: {'; '.join(facts)}", case.place)
    for note in run.acceptance_notes:
        if note.news in _DUE:
            entry = note.acceptance
            text = f"{wording.acceptance_news(note)}: {entry.case} · {wording.terms(entry)}"
            yield _marked(AnnotationLevel.WARNING, text, entry.place)
    yield from (_marked(AnnotationLevel.WARNING, lint.text, lint.place) for lint in run.lints if not lint.blocks)


def _rules(run: Run, level: AnnotationLevel) -> Iterator[Annotation]:
    for each in touched(run):
        if each.rule.status is not RuleStatus.HELD:
            mild = AnnotationLevel.WARNING if each.is_broken or each.is_risky else AnnotationLevel.NOTICE
            yield _marked(level if each.rule.blocks else mild, f"{each.in_a_line} {each.standing()}", each.mark_at)


def _causes(run: Run, level: AnnotationLevel) -> Iterator[Annotation]:
    broken: dict[tuple[Place, Place | None, bool], list[str]] = {}
    for case in triage.blocking(run):
        if cause := case.cause:
            other = _place(cause.along_with) if cause.along_with else None
            broken.setdefault((_place(cause), other, cause.is_only_one), []).append(case.id)
    for (place, other, is_only_one), cases in sorted(broken.items(), key=lambda item: -len(item[1])):
        effect = f"breaks {count(len(cases), 'case')}: {listing(cases, str)}."
        effect += "" if is_only_one else " Putting it back is not enough."
        if other is None:
            yield _marked(level, f"This change {effect}", place)
            continue
        for here, there in ((place, other), (other, place)):
            yield _marked(level, f"Together with {there.path}:{there.line}, this change {effect}", here)


def _loosenings(run: Run, level: AnnotationLevel) -> Iterator[Annotation]:
    for each in triage.standalone_loosenings(run):
        text = wording.sentence(each.text)
        if each.needs_approval and run.awaits_approval:
            yield _marked(level, f"Needs approval: {text}", each.place)
        elif each.needs_approval and run.approved_by:
            yield _marked(AnnotationLevel.NOTICE, f"Approved by {run.approved_by}: {text}", each.place)
        else:
            yield _marked(AnnotationLevel.NOTICE, text, each.place)


def _place(cause: Cause) -> Place:
    return Place(path=cause.path, line=cause.line)


def _marked(level: AnnotationLevel, text: str, place: Place | None) -> Annotation:
    return Annotation(level, one_line(text, _MOST_CHARACTERS), place)
