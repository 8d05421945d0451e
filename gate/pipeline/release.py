"""A release's way through the pipeline: what it is compared with, its deciding step, and its record."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from statistics import fmean

from gate.core.candidate import Candidate, Release
from gate.core.errors import UsageError
from gate.core.run import Run
from gate.pipeline.job import Job
from gate.pipeline.trials import TrialLog
from gate.spec.project import Project
from gate.verdict.evidence import Evidence, Policy, Purpose, TrialRequest
from gate.verdict.release.candidates import read_candidate
from gate.verdict.release.conditions import Reference
from gate.verdict.release.decide import Bar, ReleaseDecision, decide_release
from gate.verdict.release.golden_case import GoldenCase, scores_of
from gate.verdict.release.versions import fingerprints, golden_forms


@dataclass(frozen=True)
class Releasing:
    project: Project
    forms: Mapping[str, str]
    bar: Bar

    @classmethod
    def of(cls, job: Job, project: Project) -> "Releasing":
        """Raises `UsageError` for whatever would leave the run without a verdict, before it is paid for."""
        forms, limits = golden_forms(project), project.config.release
        if not forms:
            raise UsageError(f"{job.config} has no golden case, and a release needs some. Add a `kind: golden` suite.")
        previous = _comparable(job.find_previous(), "The previous candidate", forms, limits.series)
        production = _comparable(_production(job, project), "The production baseline", forms, limits.series)
        return cls(project, forms, Bar(limits, previous, production))

    def step(
        self, trials: TrialLog, cases: Collection[Evidence], policy: Policy
    ) -> ReleaseDecision | list[TrialRequest]:
        def golden(case: Evidence) -> GoldenCase:
            first, fresh = (scores_of(trials.of(case.id, purpose)) for purpose in (Purpose.SCREEN, Purpose.RETEST))
            return GoldenCase(case, self.forms[case.id], first, fresh)

        others = [case for case in cases if case.id not in self.forms]
        return decide_release([golden(case) for case in cases if case.id in self.forms], others, policy, self.bar)

    def recorded(self, run: Run, decision: ReleaseDecision) -> Run:
        candidate = Candidate(
            created=run.created,
            commit=run.commit,
            config=run.config,
            gate_version=run.gate_version,
            series=self.bar.limits.series,
            score=round(fmean(case.score for case in decision.scores), 6) if decision.scores else None,
            golden_sets=run.golden_sets,
            agents=fingerprints(self.project),
            cases=decision.scores,
        )
        return run.model_copy(update={"release": Release(candidate=candidate, conditions=decision.conditions)})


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
