"""Turns a run's trials into a `CaseResult` for each case, and notes on what a reader should know about them."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from gate.cases.exercised import seed_notes, unexercised, unexercised_notes
from gate.changes.edits import locate
from gate.core.run import CaseResult, Cause, Loosening, Mode, Place, Status
from gate.pipeline.earlier.baseline import Stored
from gate.pipeline.job import Job
from gate.pipeline.plan import Plan, case_hash, former_id, without_own_base
from gate.pipeline.results import Results
from gate.spec.project import Case
from gate.verdict.decide import Decision
from gate.verdict.evidence import Culprit, Purpose, Ruling, unanswered
from gate.verdict.rates import pass_rates

if TYPE_CHECKING:
    from gate.pipeline.trials import TrialLog


def results_of(job: Job, log: "TrialLog", decision: Decision, unfinished: str | None) -> Results:
    """An unfinished run lists only the cases that it has evidence of."""
    plan, stored = log.plan, log.plan.stored
    # A baseline made since the earlier trials began may hold them already, as when a merge is run again.
    if job.mode is Mode.FULL and log.earlier.runs and stored.created and stored.created >= log.earlier.since:
        stored = Stored()
    ran_everything = job.mode.runs_everything and not job.only and not unfinished
    writer = _CaseWriter(job, log, stored, () if ran_everything else plan.baseline.successful_attacks)
    cases = tuple(
        writer.result(case, decision.rulings[case.id])
        for case in plan.cases
        if not unfinished or Purpose.SCREEN in log.evidence[case.id].tallies
    )
    is_kept = unfinished or log.earlier.dossier
    settings, policy = plan.head.config.canary, plan.policy
    ran = ((plan.by_id[it.id], it, log.of(it.id, Purpose.SCREEN, Purpose.RETEST, Purpose.FAMILY)) for it in cases)
    notes = (*_live_notes(plan), *_baseline_notes(job, log, stored), *_idle_notes(plan, cases), *unexercised_notes(ran))
    return Results(
        decision=decision,
        cases=cases,
        evidence=log.evidence,
        probes=tuple(writer.result(case, decision.aside[case.id]) for case in plan.probes if case.id in decision.aside),
        unfinished=unfinished,
        kept=tuple(log.kept()) if is_kept else (),
        pass_rates=pass_rates(cases, settings, policy.today, policy.first_trials) if job.is_canary else None,
        loosenings=tuple(_hidden_regressions(plan, decision, is_whole=not unfinished)),
        stored=stored,
        shared_calls=log.shared_calls,
        unpriced=log.meter.unpriced,
        notes=(*notes, *seed_notes(cases, plan.by_id), *log.earlier.notes, *log.export.notes),
    )


@dataclass(frozen=True)
class _CaseWriter:
    job: Job
    log: "TrialLog"
    stored: Stored
    succeeded: Collection[str]  # The attacks that earlier runs saw succeed.
    _causes: dict[tuple[str, Culprit], Cause | None] = field(default_factory=dict)

    def result(self, case: Case, ruling: Ruling) -> CaseResult:
        head, evidence = self.log.plan.head, self.log.evidence[case.id]
        here = evidence.here + evidence.tally(Purpose.FAMILY)
        fresh = self.log.of(case.id, Purpose.SCREEN, Purpose.RETEST, Purpose.FAMILY)
        before = self.stored.results.get(case.id)
        known = before if ruling.against is Purpose.BASE else None
        remembered = known.trials if known else ()
        base_trials = self.log.of(case.id, ruling.against) + remembered
        earlier = self.stored.to_carry(case.id, here) if fresh and self.job.mode is not Mode.PR else None
        measured = None
        if known and not fresh and self.job.mode is Mode.BASELINE:  # Kept apart, so that the oldest can make way.
            here, earlier, measured = known.here, known.earlier, known.measured or self.stored.created
        cause = self._cause(case.agent, ruling.culprit) if ruling.culprit else None
        return CaseResult(
            id=case.id,
            family=case.family,
            status=ruling.status,
            agent=case.agent,
            kind=case.kind,
            level=case.level,
            place=case.place,
            agent_place=case.place if case.attack else head.agents[case.agent].place,
            generated=case.attack is not None,
            has_succeeded=case.attack is not None and (case.id in self.succeeded or here.failed > unanswered(here)),
            fingerprint=head.fingerprint(case),
            form=case_hash(case, head),
            grounded=any(check.key == "grounded" for check in case.checks),
            unexercised=unexercised(case.own_checks, fresh),
            first_trials=len(self.log.of(case.id, Purpose.SCREEN)) or (before and before.first_trials),
            blocks=ruling.blocks,
            note=ruling.note,
            rule=ruling.rule,
            unproven=ruling.unproven,
            cause=cause,
            cause_not_found=ruling.culprit is not None and cause is None,
            here=here,
            base=evidence.against(ruling.against) if evidence.on_base else None,
            earlier=earlier,
            measured=measured,
            trials=fresh or remembered,
            base_trials=base_trials if evidence.on_base else (),
            acceptances=evidence.acceptances,
        )

    def _cause(self, agent: str, culprit: Culprit) -> Cause | None:
        if (agent, culprit) not in self._causes:
            cause = None
            for index in sorted(culprit.edits, reverse=True):
                cause = self._located(agent, index, along_with=cause, is_only_one=culprit.is_only_one)
            self._causes[agent, culprit] = cause
        return self._causes[agent, culprit]

    def _located(self, agent: str, index: int, *, along_with: Cause | None, is_only_one: bool) -> Cause:
        assert self.job.base is not None
        assert self.job.base.snapshot is not None
        edits = self.log.plan.agent_changes[agent].edits
        edit = edits[index]
        place = edit.place or locate(edit, edits, self.job.config, self.job.snapshot, self.job.base.snapshot)
        place = place or Place(path=self.job.config)
        return Cause(path=place.path, line=place.line, diff=edit.diff, along_with=along_with, is_only_one=is_only_one)


def _hidden_regressions(plan: Plan, decision: Decision, *, is_whole: bool) -> Iterator[Loosening]:
    for case in plan.former:
        ruling, place = decision.aside[former_id(case)], plan.head.cases.get(case.id, case).place
        if ruling.blocks:
            yield Loosening(text=f"Case {case.id} is edited or gone, and its base version now fails.", place=place)
        elif is_whole and (ruling.undecided or ruling.status is Status.ERRORED):
            yield Loosening(
                text=f"Case {case.id} is edited or gone, and its base version could not be judged.", place=place
            )


def _live_notes(plan: Plan) -> Iterator[str]:
    for name in sorted({case.agent for case in plan.cases}.intersection(plan.head.config.agents)):
        if not plan.head.agents[name].calls_a_model:
            yield f"Agent {name} is deployed: its tools were live, not replayed, and it may not run this commit's code."


def _idle_notes(plan: Plan, results: Collection[CaseResult]) -> Iterator[str]:
    if missing := len(plan.cases) - len(results):
        yield f"{missing:,} of {len(plan.cases):,} cases were not run."
    if kept := [result.measured for result in results if result.measured]:
        yield (
            f"{len(kept):,} of {len(plan.cases):,} cases have the same inputs as before, and were not run again. "
            f"The oldest of their results is from {min(kept).date()}."
        )


def _in_place_of_baseline(log: "TrialLog", stored: Stored) -> Iterator[str]:
    lacking = [log.evidence[case.id] for case in log.plan.cases if case.id not in stored.results]
    if any(Purpose.BASE in each.tallies for each in lacking):
        yield "The base commit was run instead."
    if any(log.plan.head.agents[each.agent].is_remote for each in lacking):
        yield "What is at a `url` cannot be run for the base."


def _baseline_notes(job: Job, log: "TrialLog", stored: Stored) -> list[str]:
    if job.base is None:
        return []
    notes = [" ".join((stored.gap, *_in_place_of_baseline(log, stored)))] if stored.gap else []
    for name, how in without_own_base(job, log.plan).items():
        notes.append(f"Only a stored baseline can clear a failure of {name}. Its base is no fair comparison: {how}.")
    if stale := sum(evidence.stored_is_stale for evidence in log.evidence.values()):
        notes.append(f"In {stale} of its cases, {job.base.ref} no longer matches its baseline: has the model changed?")
    return notes
