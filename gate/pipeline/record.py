"""Builds the `Run`, once, and redacts it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime

from gate.changes import acceptances
from gate.changes.review import Review
from gate.core.dossier import Dossier
from gate.core.rule_results import Coverage
from gate.core.run import Base, CaseResult, FamilyResult, Mode, Partial, Run, Verdict
from gate.core.trace import Outcome
from gate.core.usage import PriceList
from gate.model.pricing import price_list
from gate.pipeline.earlier.regressions import confirmed_now
from gate.pipeline.earlier.resume import EarlierTrials
from gate.pipeline.job import Job
from gate.pipeline.plan import Plan
from gate.pipeline.release import release_of
from gate.pipeline.resources import Resources
from gate.pipeline.results import Results
from gate.rules.touched import WRITERS_FAILURES
from gate.spec.secrets import Redaction
from gate.verdict.conclude import Conclusion, Facts, conclude
from gate.verdict.rates import with_rates
from gate.verdict.release.versions import golden_sets
from gate.version import REVISIONS, VERSION


def record(
    job: Job,
    plan: Plan,
    review: Review,
    earlier: EarlierTrials,
    results: Results,
    conclusion: Conclusion,
    resources: Resources,
    coverage: Coverage | None = None,
) -> Run:
    head, decision, pricer, stored = plan.head, results.decision, resources.pricer, results.stored
    covers_everything = job.mode.runs_everything and not job.only and not job.is_canary
    finished = None if results.unfinished else decision
    unused = acceptances.unused(head.acceptances, results.cases) if covers_everything and finished else ()
    usage = resources.usage
    unpriced = [f"Note that {results.unpriced}."] if results.unpriced not in (None, conclusion.reason) else []
    run = Run(
        verdict=conclusion.verdict,
        reason=conclusion.reason,
        cases=results.cases,
        families=tuple(_families(plan, results)),
        mode=job.mode,
        created=job.now,
        gate_version=VERSION,
        revisions=REVISIONS,
        config=job.config,
        commit=job.commit,
        base=job.base
        and Base(ref=job.base.ref, commit=job.base.commit, source=stored.source, measured=stored.measured),
        models=_model_names(plan) if decision else (),
        usage=sum((each.usage for each in earlier.runs), pricer.usage(usage)),
        charges=(*pricer.charges(usage), *(charge for each in earlier.runs for charge in each.charges)),
        attacks_left_out=plan.left_out if decision else 0,
        shared_calls=results.shared_calls,
        price_list=PriceList(own=price_list(head.config.prices, {}).own),
        enforce=head.config.enforce or (review.policy_is_unknown and not review.approved_by),
        changed=plan.changed,
        notes=(*plan.notes_given(results.cases), *results.notes, *unpriced),
        acceptance_notes=(*plan.acceptance_notes, *unused),
        lints=plan.lints,
        loosenings=review.loosenings,
        golden_sets=golden_sets(head) if covers_everything else (),
        release=release_of(job, head, finished) if plan.bar and finished else None,
        rules=results.rules,
        coverage=coverage,
        probes=(*job.probes, *(each.probe for rule in plan.rules for each in rule.probes)),
        awaits_approval=review.awaits_approval,
        approved_by=review.approved_by,
        dossier=_dossier(plan, earlier, results, conclusion, resources),
        partial=_partial(job, plan, earlier, results, is_halted=resources.halt.reason is not None),
    )
    return plan.redaction(job).run(run)


def failed_run(
    reason: str,
    config: str,
    now: datetime,
    env: Mapping[str, str],
    notes: Sequence[str] = (),
    commit: str | None = None,
) -> Run:
    """For a job that ended in an error. A mistake can quote the user's file, and a bug can quote anything."""
    verdict = conclude(Facts(Mode.FULL, unfinished=reason)).verdict
    run = Run(
        verdict=verdict,
        reason=reason,
        notes=tuple(notes),
        config=config,
        commit=commit,
        created=now,
        gate_version=VERSION,
    )
    return Redaction.of(env, ()).run(run)


def _dossier(
    plan: Plan, earlier: EarlierTrials, results: Results, conclusion: Conclusion, resources: Resources
) -> Dossier | None:
    """None for a run with no trials, which leaves the last one's in place. What an outage spoilt is not kept."""
    if earlier.dossier is None or results.decision is None:
        return None
    confirmed = tuple(dict.fromkeys([*confirmed_now(plan, results, results.rules), *earlier.dossier.confirmed]))
    if conclusion.verdict is Verdict.INCONCLUSIVE and not results.unfinished:
        return Dossier(confirmed=confirmed)
    is_written = not any(rule.trouble in WRITERS_FAILURES for rule in plan.rules)
    return Dossier(
        trials=tuple(each for each in results.kept if each.trial.outcome is not Outcome.ERRORED),
        replies=tuple(resources.memo.kept) if resources.memo and is_written else (),
        confirmed=confirmed,
    )


def _partial(job: Job, plan: Plan, earlier: EarlierTrials, results: Results, *, is_halted: bool) -> Partial | None:
    if results.decision:
        return earlier.handed_on(job, plan, results.kept, stopped=is_halted) if results.unfinished else None
    if job.shard or (plan.cases and earlier.left):  # A key that was forgotten must not cost the trials so far.
        return earlier.handed_on(job, plan, earlier.left, stopped=bool(plan.cases))
    return None


def _model_names(plan: Plan) -> tuple[str, ...]:
    agents = (plan.head.agents[name] for name in {case.agent for case in (*plan.cases, *plan.probes)})
    return tuple(sorted({each.model.name for agent in agents for each in agent.team if not each.program}))


def _families(plan: Plan, results: Results) -> Iterator[FamilyResult]:
    if results.decision:
        for family in results.decision.families:
            yield with_rates(_described(family, plan, results.cases), results.pass_rates or ())
        yield from _not_run(plan)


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
