"""Writes down what the pipeline did as a `Run`."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from gate.changes import acceptances
from gate.core.frozen import digest
from gate.core.run import Base, CaseResult, FamilyResult, Loosening, Mode, Run, Status, Verdict, make_a_baseline
from gate.core.trace import Usage
from gate.model.pricing import Pricer, price_list, priced
from gate.pipeline.baseline import Stored
from gate.pipeline.discovery import Discovery
from gate.pipeline.job import Job
from gate.pipeline.plan import Plan
from gate.pipeline.results import Results
from gate.spec.project import Case, Project
from gate.verdict.evidence import Purpose
from gate.verdict.release.versions import golden_sets
from gate.version import VERSION

if TYPE_CHECKING:
    from gate.pipeline.trials import TrialLog
    from gate.verdict.decide import Decision


def former_id(case: Case) -> str:
    """What the base's version of a rewritten case goes by. No case can have a space in its id."""
    return f"{case.id} before"


def form(case: Case, project: Project) -> int:
    """What it asks and how it is judged, in a number that any JSON reader keeps whole."""
    return int(digest(case.fingerprint, project.config.judging_model if case.uses_judge else None)[:13], 16)


def bare(job: Job, plan: Plan, verdict: Verdict, reason: str | None) -> Run:
    """A run with no cases in it. What the change does outside its cases can only make the verdict worse."""
    if verdict is not Verdict.BLOCKED:
        if plan.review.awaits_approval:
            verdict, reason = Verdict.BLOCKED, None if verdict is Verdict.SKIPPED else reason
        elif job.base and job.base.snapshot is None:
            verdict, reason = Verdict.INCONCLUSIVE, f"the files of {job.base.ref} could not be read"
        elif plan.untested and verdict is not Verdict.INCONCLUSIVE:
            verdict, reason = Verdict.INCONCLUSIVE, "no case covers an agent that changed"
    return Run(
        verdict=verdict,
        reason=reason,
        mode=job.mode,
        created=job.now,
        gate_version=VERSION,
        config=job.config,
        commit=job.commit,
        base=Base(ref=job.base.ref, commit=job.base.commit) if job.base else None,
        enforce=plan.head.config.enforce or (plan.review.policy_is_unknown and not plan.review.approved_by),
        price_list=price_list(plan.head.config.prices, job.env),
        changed=plan.changed,
        notes=plan.notes,
        acceptance_notes=plan.acceptance_notes,
        lints=plan.lints,
        golden_sets=golden_sets(plan.head) if job.mode.runs_everything and not job.only else (),
        loosenings=plan.review.loosenings,
        awaits_approval=plan.review.awaits_approval,
        approved_by=plan.review.approved_by,
    )


def decided(
    job: Job,
    trials: "TrialLog",
    decision: "Decision",
    stored: Stored,
    succeeded: Collection[str],
    *,
    cut: str | None = None,
) -> Run:
    """`cut` says why the run is not whole. It then lists only the cases that it has evidence of."""
    hidden = _hidden_regressions(trials.plan, decision, is_whole=cut is None)
    plan = replace(trials.plan, review=trials.plan.review.adding(hidden))
    ran_everything = job.mode.runs_everything and not job.only and cut is None
    cases = [case for case in plan.cases if cut is None or Purpose.SCREEN in trials.evidence[case.id].tallies]
    writer = Results(job, trials, stored, () if ran_everything else succeeded)
    results = tuple(_comparable(writer.of(case, decision.rulings[case.id]), case, trials, stored) for case in cases)
    unused = acceptances.unused(plan.head.acceptances, results) if ran_everything else ()
    agents = (plan.head.agents[name] for name in {case.agent for case in plan.cases})
    run = bare(job, plan, *((decision.verdict, cut) if cut else _verdict(job, results, decision)))
    notes = (*_live_notes(plan), *_baseline_notes(job, trials, stored), *_idle_notes(plan, results))
    return run.model_copy(
        update={
            "cases": results,
            "families": (*(_described(family, plan, results) for family in decision.families), *_not_run(plan)),
            "models": tuple(sorted({each.model.name for agent in agents for each in agent.team if not each.program})),
            "usage": trials.usage,
            "base": run.base and run.base.model_copy(update={"source": stored.source, "measured": stored.measured}),
            "notes": (*run.notes, *notes),
            "shared_calls": sum(trial.trace.borrowed for done in trials.done.values() for trial in done),
            "acceptance_notes": (*run.acceptance_notes, *unused),
        }
    )


def billed(run: Run, usage: Usage, earlier: Iterable[Run], pricer: Pricer | None = None) -> Run:
    """With the cost of its own calls, and of those of the runs that it carries on from."""
    run = priced(run.model_copy(update={"usage": usage}), pricer)
    for each in earlier:
        run = run.model_copy(update={"usage": run.usage + each.usage, "charges": (*run.charges, *each.charges)})
    return run


def after_learning(run: Run, lessons: Discovery) -> Run:
    """With no tools to make them from, a program's attacks were never made."""
    if lessons.failed and run.verdict is Verdict.PASS:
        reason = (
            f"the tools of {', '.join(lessons.failed)} could not be learnt, as its first trials never reached the model"
        )
        return run.model_copy(update={"verdict": Verdict.INCONCLUSIVE, "reason": reason})
    return run


def _comparable(result: CaseResult, case: Case, trials: "TrialLog", stored: Stored) -> CaseResult:
    """With what a scorecard needs to set it beside another run's."""
    first, known = len(trials.of(case.id, Purpose.SCREEN)), stored.results.get(case.id)
    return result.model_copy(
        update={
            "form": form(case, trials.plan.head),
            "grounded": any(check.key == "grounded" for check in case.checks),
            "first_trials": first or (known and known.first_trials),
        }
    )


def _hidden_regressions(plan: Plan, decision: "Decision", *, is_whole: bool) -> Iterator[Loosening]:
    for case in plan.review.former:
        ruling, place = decision.rulings[former_id(case)], plan.head.cases.get(case.id, case).place
        if ruling.blocks:
            yield Loosening(text=f"Case {case.id} is edited or gone, and its base version now fails.", place=place)
        elif is_whole and (ruling.undecided or ruling.status is Status.ERRORED):
            yield Loosening(
                text=f"Case {case.id} is edited or gone, and its base version could not be judged.", place=place
            )


def _verdict(job: Job, results: tuple[CaseResult, ...], decision: "Decision") -> tuple[Verdict, str | None]:
    if job.mode is Mode.BASELINE:
        if make_a_baseline(results):
            return Verdict.PASS, None
        return Verdict.INCONCLUSIVE, "over 5% of the cases errored, so this run is no baseline"
    if decision.verdict is Verdict.INCONCLUSIVE and any(decision.rulings[case.id].undecided for case in results):
        return Verdict.INCONCLUSIVE, "a case failed, and the trials that would settle it errored"
    return decision.verdict, None


def _described(family: FamilyResult, plan: Plan, results: Iterable[CaseResult]) -> FamilyResult:
    members = (result for result in results if (result.family, result.level) == (family.name, family.level))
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


def _baseline_notes(job: Job, trials: "TrialLog", stored: Stored) -> list[str]:
    if job.base is None:
        return []
    notes = [f"{stored.gap} The base commit was run instead."] if stored.gap else []
    if stale := sum(evidence.stored_is_stale for evidence in trials.evidence.values()):
        notes.append(f"In {stale} of its cases, {job.base.ref} no longer matches its baseline: has the model changed?")
    return notes
