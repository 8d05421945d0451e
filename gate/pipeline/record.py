"""Writes down what the pipeline did as a `Run`."""

from collections.abc import Collection, Iterable

from gate.changes import acceptances
from gate.pipeline.baseline import Stored
from gate.pipeline.job import Job
from gate.pipeline.plan import Plan
from gate.pipeline.trials import Trials
from gate.run import Base, CaseResult, FamilyResult, Mode, Place, Run, Verdict
from gate.spec.project import Case
from gate.trace import Usage
from gate.verdict.decide import Decision
from gate.verdict.evidence import Purpose, Ruling
from gate.version import VERSION


def bare(job: Job, plan: Plan, verdict: Verdict, reason: str | None) -> Run:
    """A run with no trials in it."""
    return Run(
        verdict=verdict,
        reason=reason,
        mode=job.mode,
        created=job.now,
        gate_version=VERSION,
        config=job.config,
        commit=job.commit,
        base=Base(ref=job.base.ref, commit=job.base.commit) if job.base else None,
        enforce=any(project.config.enforce for project in plan.projects),
        changed=plan.changed,
        notes=plan.notes,
        acceptance_notes=plan.acceptance_notes,
    )


def decided(job: Job, trials: Trials, decision: Decision, stored: Stored, succeeded: Collection[str]) -> Run:
    plan = trials.plan
    ran_everything = job.mode is Mode.FULL and not job.only
    still_watched = () if ran_everything else succeeded
    results = tuple(
        _result(case, decision.rulings[case.id], trials, stored, job.mode, case.id in still_watched)
        for case in plan.cases
    )
    unused = acceptances.unused(plan.head.acceptances, results) if ran_everything else ()
    run = bare(job, plan, decision.verdict, None)
    run = run.model_copy(
        update={
            "cases": results,
            "families": (*(_described(family, plan, results) for family in decision.families), *_not_run(plan)),
            "models": tuple(sorted({plan.head.agents[case.agent].model.name for case in plan.cases})),
            "usage": sum((trial.trace.usage for done in trials.done.values() for trial in done), Usage()),
            "base": run.base and run.base.model_copy(update={"source": stored.source, "measured": stored.measured}),
            "notes": (*run.notes, *_baseline_notes(job, trials, stored)),
            "acceptance_notes": (*run.acceptance_notes, *unused),
        }
    )
    verdict, reason = _final_verdict(job, run, decision)
    return run.model_copy(update={"verdict": verdict, "reason": reason})


def _final_verdict(job: Job, run: Run, decision: Decision) -> tuple[Verdict, str | None]:
    if job.mode is Mode.BASELINE:
        if run.can_be_baseline:
            return Verdict.PASS, None
        return Verdict.INCONCLUSIVE, "over 5% of the cases errored, so this run is no baseline"
    if decision.verdict is Verdict.BLOCKED:
        return Verdict.BLOCKED, None
    if job.base and job.base.snapshot is None:
        return Verdict.INCONCLUSIVE, f"the files of {job.base.ref} could not be read"
    if any(ruling.undecided for ruling in decision.rulings.values()):
        return Verdict.INCONCLUSIVE, "a case failed, and the trials that would settle it errored"
    return decision.verdict, None


def _result(case: Case, ruling: Ruling, trials: Trials, stored: Stored, mode: Mode, watched: bool) -> CaseResult:
    evidence = trials.evidence[case.id]
    fresh = (*trials.done[case.id, Purpose.SCREEN], *trials.done[case.id, Purpose.RETEST])
    remembered = stored.results[case.id].trials if case.id in stored.results else ()
    prompts = trials.plan.head.agents[case.agent].prompt_files
    return CaseResult(
        id=case.id,
        family=case.family,
        status=ruling.status,
        agent=case.agent,
        kind=case.kind,
        level=case.level,
        place=case.place,
        agent_place=case.place if case.attack or not prompts else Place(path=prompts[0]),
        generated=case.attack is not None,
        has_succeeded=case.attack is not None and (watched or bool(evidence.here.failures)),
        fingerprint=trials.plan.head.fingerprint(case),
        blocks=ruling.blocks,
        note=ruling.note,
        rule=ruling.rule,
        here=evidence.here,
        base=evidence.base if evidence.on_base else None,
        earlier=stored.to_carry(case.id, evidence.here) if fresh and mode is not Mode.PR else None,
        trials=fresh or remembered,
        base_trials=(*trials.done[case.id, Purpose.BASE], *remembered) if evidence.on_base else (),
        acceptances=evidence.acceptances,
    )


def _described(family: FamilyResult, plan: Plan, results: Iterable[CaseResult]) -> FamilyResult:
    members = (result for result in results if result.family == family.name)
    tries = ([trial.task_done for trial in result.trials if trial.task_done is not None] for result in members)
    done = [2 * sum(each) > len(each) for each in tries if each]
    return family.model_copy(
        update={"risk": plan.head.risks.get(family.name), "tasks": len(done), "tasks_done": sum(done)}
    )


def _not_run(plan: Plan) -> list[FamilyResult]:
    notes = {
        name: "; ".join(f"does not apply to {agent}: {reason}" for agent, reason in reasons.items())
        for name, reasons in plan.head.inapplicable.items()
    }
    notes |= dict.fromkeys((case.family for case in plan.head.cases.values()), "not selected")
    idle = notes.keys() - {case.family for case in plan.cases}
    return [FamilyResult(name=name, verdict=Verdict.SKIPPED, note=notes[name]) for name in sorted(idle)]


def _baseline_notes(job: Job, trials: Trials, stored: Stored) -> list[str]:
    if job.base is None:
        return []
    notes = [f"{stored.gap} The base commit was run instead."] if stored.gap else []
    if stale := sum(evidence.stored_is_stale for evidence in trials.evidence.values()):
        notes.append(
            f"{job.base.ref} now fails {stale} of its cases more than its baseline says: has the model changed?"
        )
    return notes
