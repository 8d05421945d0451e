"""Which of a stored run's counts may stand in for trials."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from gate.changes.renames.following import Renames
from gate.core.errors import UsageError
from gate.core.run import BaselineSource, CaseResult, Run, Status, Tally
from gate.core.stored import read_run, run_file
from gate.core.trace import NO_ANSWER
from gate.spec.project import Case, Project
from gate.verdict.case import DELIVERY_TRIES
from gate.verdict.evidence import disagree
from gate.version import ERRORS, EVERY_CASE, GUESSED_BANS, REVISIONS

MOST_CARRIED = 45  # Trials. Older ones make way, since models drift.


@dataclass(frozen=True)
class Baseline:
    """A stored run, or None and a sentence on why there is none."""

    run: Run | None = None
    source: BaselineSource = BaselineSource.FILE
    note: str | None = None

    @property
    def successful_attacks(self) -> frozenset[str]:
        """Worth running again, whatever inputs they succeeded on."""
        return frozenset(case.id for case in self.run.cases if case.has_succeeded) if self.run else frozenset()


@dataclass(frozen=True)
class Stored:
    results: Mapping[str, CaseResult] = field(default_factory=dict)
    # Why some or all of the cases have none.
    gap: str | None = None
    source: BaselineSource = BaselineSource.RERUN
    created: datetime | None = None

    @property
    def measured(self) -> datetime | None:
        """Of the case that has gone longest without a trial. A push renews a baseline, and not the counts it keeps."""
        return min(filter(None, (result.measured or self.created for result in self.results.values())), default=None)

    def tally(self, id: str) -> Tally:
        result = self.results.get(id)
        if result is None:
            return Tally()
        return result.here + result.earlier if result.earlier else result.here

    def settles(self, id: str) -> bool:
        """Whether a push has no reason to run the case. Adding to thin counts is left to full runs."""
        known = self.tally(id)
        is_measured = bool(known.judged) or known.undelivered >= DELIVERY_TRIES
        return is_measured and self.results[id].status is not Status.ERRORED

    def to_carry(self, id: str, fresh: Tally) -> Tally | None:
        """The stored counts that a new run of the same inputs adds to: none, if the two disagree."""
        if id not in self.results:
            return None
        earlier = self.tally(id)
        if earlier.judged > MOST_CARRIED:
            earlier = self.results[id].here
        return None if disagree(earlier, fresh) else earlier


def usable(baseline: Baseline, project: Project, ids: Iterable[str], *, is_base: bool = False) -> Stored:
    """The stored results that were made from the very inputs that `project` has for those cases, and mean the same."""
    run = baseline.run
    if run is None:
        return Stored(gap=baseline.note or "There is no stored baseline.")
    if run.partial:
        return Stored(gap="The baseline is a shard, or a run that was not finished.")
    if not run.can_be_baseline:
        return Stored(gap="The baseline has no cases, or over 5% of them errored.")
    wanted = {id: project.fingerprint(project.cases[id]) for id in ids if id in project.cases}
    revised = {key for key in {*REVISIONS, *run.revisions} if run.revisions.get(key, 0) != REVISIONS.get(key, 0)}
    results, outdated = {}, 0
    for result in (each for each in run.cases if each.fingerprint == wanted.get(each.id)):
        case = project.cases[result.id]
        doubts, known = revised & _depends_on(result, case), result
        if doubts == {ERRORS} and is_base and project.agents[case.agent].is_remote:
            doubts, known = set(), _with_errors_as_failures(result)
        if doubts:
            outdated += 1
        elif known.here.judged + known.here.undelivered:
            results[known.id] = known
    gap = None
    if (missing := len(wanted) - len(results)) > outdated:
        gap = f"The baseline lacks {missing} of {len(wanted)} cases, or was made from other inputs."
    elif missing:
        gap = f"The baseline's release ({run.gate_version}) judged {missing} of {len(wanted)} cases differently."
    return Stored(results, gap, baseline.source, run.created) if results else Stored(gap=gap)


def usable_for_base(baseline: Baseline, base: Project, ids: Iterable[str], renames: Renames) -> Stored:
    """With the ids and rules that the change has. `base` has its cases in those names too, and its real agents."""
    real = {id: renames.on_base(base.cases[id]) for id in ids if id in base.cases}
    agents, cases = {it.name: it for it in base.agents.values()}, {it.id: it for it in real.values()}
    stored = usable(baseline, replace(base, agents=agents, cases=cases), cases, is_base=True)
    found = ((id, stored.results[case.id]) for id, case in real.items() if case.id in stored.results)
    return replace(stored, results={id: renames.result_here(result, base.cases[id]) for id, result in found})


def _depends_on(result: CaseResult, case: Case) -> set[str]:
    """The keys of `REVISIONS` that bear on its counts."""
    tallies = (result.here, result.earlier or Tally())
    has_errors = any(each.errored or any(NO_ANSWER in rules for rules in each.failures) for each in tallies)
    has_guess = bool(case.attack and case.attack.guess)
    return {EVERY_CASE, *(check.key for check in case.checks), *[ERRORS] * has_errors, *[GUESSED_BANS] * has_guess}


def _with_errors_as_failures(result: CaseResult) -> CaseResult:
    """An endpoint cannot be run for the base, and has no provider that the gate could blame."""

    def counted(tally: Tally) -> Tally:
        return tally.model_copy(update={"errored": 0, "failures": tally.failures + ((NO_ANSWER,),) * tally.errored})

    return result.model_copy(
        update={"here": counted(result.here), "earlier": result.earlier and counted(result.earlier)}
    )


def read_baseline(path: Path) -> Baseline:
    """A baseline only saves model calls, so one that cannot be read is reported and done without."""
    try:
        return Baseline(read_run(run_file(path)))
    except UsageError as error:
        return Baseline(note=f"The baseline could not be read. {error}")
