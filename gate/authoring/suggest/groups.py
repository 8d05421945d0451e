"""Sorts a run's confirmed failures by what went wrong."""

from collections import defaultdict
from dataclasses import dataclass

from gate.core.run import Run, Status
from gate.core.trace import Finding, Outcome, Trace


@dataclass(frozen=True)
class FailureSample:
    case: str
    finding: Finding
    trace: Trace


@dataclass(frozen=True)
class FailureGroup:
    agent: str
    type: str  # Of the finding.
    tool: str | None  # That of the offending step.
    samples: tuple[FailureSample, ...]  # One for each case.

    @property
    def ids(self) -> list[str]:
        return [sample.case for sample in self.samples]

    @property
    def title(self) -> str:
        return f"{self.type}{f' at {self.tool}' if self.tool else ''} in {self.agent}"


def group_failures(run: Run) -> list[FailureGroup]:
    """The largest first. A case that fails in two ways is in two groups."""
    found: dict[tuple[str, str, str | None], dict[str, FailureSample]] = defaultdict(dict)
    for case in run.cases:
        if case.status not in (Status.REGRESSED, Status.FAILING):
            continue
        for trial in (each for each in case.trials if each.outcome is Outcome.FAILED):
            for finding in (each for each in trial.findings if each.type != "undelivered"):
                step = dict(enumerate(trial.trace.steps)).get(-1 if finding.step is None else finding.step)
                key = (case.agent, finding.type, step.tool if step else None)
                found[key].setdefault(case.id, FailureSample(case.id, finding, trial.trace))
    groups = (FailureGroup(*key, tuple(samples.values())) for key, samples in found.items())
    return sorted(groups, key=lambda group: (-len(group.samples), group.title))
