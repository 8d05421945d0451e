"""How a step ends, and telling the runner so. A step that could not run still ends with a run to report."""

import traceback
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from gate.core.errors import ConfigError, UsageError
from gate.core.run import Place, Run, Status, Verdict
from gate.github.posts.annotations import annotations_of
from gate.github.posts.publishing import Published
from gate.github.runner import ActionRunner, Annotation, AnnotationLevel
from gate.privacy.redact import publishable, secrets_in
from gate.report.comment import render_comment
from gate.report.markdown import blocks, escape
from gate.report.terminal import render_terminal
from gate.report.wording import count, sentence
from gate.version import VERSION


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
        notes = tuple(text for text, _ in details)
        run = Run(
            verdict=Verdict.INCONCLUSIVE, reason=reason, notes=notes, config=config, created=now, gate_version=VERSION
        )
        # A mistake can quote the user's file, and a bug can quote anything.
        run = publishable(run, secrets=secrets_in(env), patterns=(), traces=True)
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
        runner.log(self.log or render_terminal(self.run))


def _explained(error: BaseException) -> tuple[str, Sequence[tuple[str, Place | None]]]:
    if isinstance(error, ConfigError):
        details = [
            (f"{each.path}:{each.line}: {sentence(each.message)} {each.remedy}", Place(path=each.path, line=each.line))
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
