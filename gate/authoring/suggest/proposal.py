"""A run's failures grouped by what went wrong, and the edits that may be proposed for a group."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from gate.core.json_values import as_object
from gate.core.run import Run, Status
from gate.core.trace import Finding, Outcome, Trace
from gate.spec.project import Agent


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


@dataclass(frozen=True)
class EditTarget:
    """An agent's prompt, or the description of one of its tools or of a tool's parameter."""

    agent: str
    tool: str | None = None
    parameter: str | None = None

    def __str__(self) -> str:
        within = ".".join(filter(None, (self.tool, self.parameter)))
        return f"the description of {within}" if within else f"the prompt of {self.agent}"


@dataclass(frozen=True)
class ProposedEdit:
    target: EditTarget
    old: str  # When it is empty, `new` is added.
    new: str
    offset: int | None = None  # Where `old` is. Without one, it must occur once.


@dataclass(frozen=True)
class Proposal:
    """Edits to what a model reads, apart from the files in which that is written."""

    origin: str  # "rule" or "model".
    why: str
    edits: tuple[ProposedEdit, ...]


class Unusable(Exception):
    """Why a proposal is not worth a rerun. It reads as the end of a sentence."""


def group_failures(run: Run) -> list[FailureGroup]:
    """Its confirmed failures, the largest group first. A case that fails in two ways is in two groups."""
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


def texts_of(agent: Agent) -> dict[EditTarget, str]:
    """All that may be edited in the agent and its delegates."""
    return dict(pair for member in agent.team if member.program is None for pair in _own_texts(member))


def _own_texts(agent: Agent) -> Iterator[tuple[EditTarget, str]]:
    yield EditTarget(agent.name), agent.prompt
    for tool in agent.tools:
        yield EditTarget(agent.name, tool.name), tool.description or ""
        for name, schema in as_object(as_object(tool.parameters).get("properties")).items():
            if isinstance(description := as_object(schema).get("description"), str) and description.strip():
                yield EditTarget(agent.name, tool.name, name), description
