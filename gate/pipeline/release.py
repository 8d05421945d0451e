"""What a release is compared with, and the candidate that it leaves for the next one."""

from collections.abc import Mapping
from statistics import fmean
from typing import TYPE_CHECKING

from gate.core.candidate import Candidate, Release
from gate.core.errors import UsageError
from gate.pipeline.job import Job
from gate.spec.project import Project
from gate.verdict.release.bar import Bar, Reference
from gate.verdict.release.candidates import read_candidate
from gate.verdict.release.versions import fingerprints, golden_forms, golden_sets
from gate.version import VERSION

if TYPE_CHECKING:
    from gate.verdict.decide import Decision


def bar_for(job: Job, project: Project) -> Bar:
    """Raises `UsageError` for whatever would leave the run without a verdict, before it is paid for."""
    forms, limits = golden_forms(project), project.config.release
    if not forms:
        raise UsageError(f"{job.config} has no golden case, and a release needs some. Add a `kind: golden` suite.")
    previous = _comparable(job.platform.previous_release(), "The previous candidate", forms, limits.series)
    production = _comparable(_production(job, project), "The production baseline", forms, limits.series)
    return Bar(limits, previous, production, forms)


def release_of(job: Job, project: Project, decision: "Decision") -> Release:
    candidate = Candidate(
        created=job.now,
        commit=job.commit,
        config=job.config,
        gate_version=VERSION,
        series=project.config.release.series,
        score=round(fmean(case.score for case in decision.scores), 6) if decision.scores else None,
        golden_sets=golden_sets(project),
        agents=fingerprints(project),
        cases=decision.scores,
    )
    return Release(candidate=candidate, conditions=decision.conditions)


def _production(job: Job, project: Project) -> Reference:
    path = project.production_path
    try:
        return Reference(read_candidate(job.snapshot.read(path), path))
    except FileNotFoundError:
        return Reference(note=f"There is no {path}. `gate release --promote` writes it.")
    except OSError as error:
        raise UsageError(f"The production baseline {path} cannot be read, or leads out of the repository.") from error


def _comparable(reference: Reference, name: str, forms: Mapping[str, str], series: int) -> Reference:
    candidate = reference.candidate
    if candidate is None:
        return reference
    if candidate.series != series:
        return Reference(note=f"{name} is of series {candidate.series}, and `release.series` is now {series}.")
    if not any(forms.get(case.id) == case.form for case in candidate.cases):
        raise UsageError(
            f"{name} has none of today's golden cases with the same input, checks and fixtures, so nothing can be "
            f"compared. If the set was meant to change this much, start afresh with `release.series: {series + 1}`."
        )
    return reference
