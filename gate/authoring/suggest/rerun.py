"""Whether edited files fix cases and break none. The gate decides, as it would on a pull request with those edits."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from gate.authoring.suggest.proposal import Unusable
from gate.changes.selection import changed_agents
from gate.changes.sides import Comparison
from gate.core.errors import ConfigError
from gate.core.repository.snapshot import Overlay
from gate.core.run import CaseResult, Mode, Run, Status, Verdict
from gate.pipeline.earlier.baseline import Baseline
from gate.pipeline.execute import discovered, execute
from gate.pipeline.job import Job, Local
from gate.pipeline.progress import Progress
from gate.spec.load import load_project
from gate.spec.project import Project
from gate.text.display import listing


class Inconclusive(Exception):
    """Why a rerun shows nothing."""


@dataclass(frozen=True)
class Proof:
    fixed: frozenset[str]
    run: Run  # Of every case that the edits can affect.


@dataclass
class Reruns:
    job: Job  # A full run of the files as they are.
    project: Project
    failed: tuple[str, ...]  # The cases to fix.
    progress: Progress

    @cached_property
    def still_failing(self) -> frozenset[str]:
        """The run that was given may be old, and an edit must not get the credit for a failure that has gone."""
        if self._before.verdict is not Verdict.PASS:
            raise Inconclusive(_error(self._before))
        return frozenset(case.id for case in self._before.cases if case.here.failures)

    @cached_property
    def _before(self) -> Run:
        job = replace(self.job, mode=Mode.BASELINE, only=self.failed, trials=None)
        return execute(job, progress=self.progress)

    def prove(self, files: Mapping[str, bytes], fixed: frozenset[str]) -> Proof:
        """Raises `Unusable` or `Inconclusive`, unless the files fix those cases and more, and break none."""
        job = replace(self.job, snapshot=Overlay(files, self.job.snapshot))
        agents = self._affected(job)
        every = [case.id for case in discovered(job).cases.values() if case.agent in agents]
        before = [case.id for case in self.project.cases.values() if case.agent in agents]
        if gone := sorted(set(before).difference(every)):
            raise Unusable(f"with it, {listing(gone, str)} would no longer be generated")
        # The cases to fix come first, as most proposals end there.
        _judged(self._compared(job, (id for id in every if id in self.still_failing)), fixed)
        return _judged(self._compared(job, every), fixed)

    def _affected(self, job: Job) -> set[str]:
        """Less real tools and deployed agents: they may watch the prompt's file, and do not run what is in memory."""
        try:
            edited = load_project(job.snapshot, job.config)
        except ConfigError as error:
            raise Unusable(f"the files would not load: {error.mistakes[0].message}") from None
        own = {id: case.fingerprint for id, case in self.project.cases.items() if not case.attack}
        if edited.config != self.project.config or own != {id: case.fingerprint for id, case in edited.cases.items()}:
            raise Unusable("it would change a setting, a check or a fixture")
        return {name for name in changed_agents(edited, self.project) if edited.agents[name].calls_a_model}

    def _compared(self, job: Job, ids: Iterable[str]) -> Run:
        if not (only := tuple(ids)):
            raise Unusable("it reaches no failing case")
        base = Comparison("the current files", None, self.job.snapshot)
        job = replace(job, mode=Mode.PR, base=base, only=only, platform=Local(Baseline(self._before)))
        return execute(job, progress=self.progress)


def _judged(run: Run, earlier: Collection[str]) -> Proof:
    if lint := next((each for each in run.lints if each.blocks), None):
        raise Unusable(f"the gate would block it: {lint.text}")
    if loosening := next((each for each in run.loosenings if each.needs_approval), None):
        raise Unusable(f"it would loosen the gate: {loosening.text}")
    if broken := [case.id for case in run.cases if _is_broken(case)]:
        raise Unusable(f"it breaks {listing(broken, str)}")
    # A failure that was there before can block a run, and that verdict would hide the errors beside it.
    verdicts = {run.verdict, *(family.verdict for family in run.families)}
    if Verdict.INCONCLUSIVE in verdicts or not run.cases or any(map(_is_unsettled, run.cases)):
        raise Inconclusive(_error(run))
    fixed = frozenset(case.id for case in run.cases if case.status is Status.FIXED)
    if lost := sorted(set(earlier) - fixed):
        raise Unusable(f"with it, the earlier edits no longer fix {listing(lost, str)}")
    if len(fixed) == len(earlier):
        raise Unusable("it fixes no case")
    return Proof(fixed, run)


def _is_broken(case: CaseResult) -> bool:
    """A critical case blocks even where it failed before, and so does one whose acceptance has expired."""
    is_new = not (case.base and case.base.failures)
    return (
        case.status is Status.REGRESSED or case.unproven or (is_new and (case.blocks or case.status is Status.FAILING))
    )


def _is_unsettled(case: CaseResult) -> bool:
    return case.status is Status.ERRORED or (case.status is Status.FLAKY and case.note is not None)


def _error(run: Run) -> str:
    errors = (f"{case.id}: {trial.trace.error}" for case in run.cases for trial in case.trials if trial.trace.error)
    notes = (f"{each.name}: {each.note}" for each in run.families if each.verdict is Verdict.INCONCLUSIVE)
    return next(errors, None) or run.reason or next(notes, "nothing was judged")
