"""Where a run stands before its first trial: the cases, the policy, and what the baseline knows of them."""

from dataclasses import dataclass, replace

from gate.core.errors import UsageError
from gate.core.run import Mode, Verdict
from gate.pipeline import record
from gate.pipeline.baseline import Stored, usable
from gate.pipeline.evidence import first_evidence
from gate.pipeline.job import Baseline, Job
from gate.pipeline.plan import Plan
from gate.spec.project import Case
from gate.verdict.evidence import Evidence, Policy


@dataclass(frozen=True)
class Start:
    plan: Plan
    policy: Policy
    baseline: Baseline
    stored: Stored
    cases: dict[str, Case]  # By the id of their evidence.
    evidence: dict[str, Evidence]
    own: frozenset[str]  # Those that this shard screens, or all of them.

    @classmethod
    def of(cls, job: Job, plan: Plan) -> "Start":
        policy = _policy(job, plan)
        # Counts that another judge gave the base cannot stand in for trials.
        base = plan.base and plan.base.judged_by(plan.head.config.judging_model)
        measured = base if job.mode is Mode.PR else plan.head
        baseline = job.find_baseline() if measured and job.mode is not Mode.RELEASE else Baseline()
        # A shard may have read a baseline that the merge lacks, and what it found with that must not be dropped.
        screened = {case.id for shard in job.shards or () for case in shard.cases}
        plan = plan.recalling(baseline.successful_attacks | screened)
        if job.mode is Mode.BASELINE and not job.only:
            plan = _keeping_counts(plan, usable(baseline, plan.head, plan.head.cases))
        ids = [case.id for case in (*plan.cases, *plan.review.former)]
        stored = usable(baseline, measured, ids) if measured else Stored()
        cases = {case.id: case for case in plan.cases} | {record.former_id(case): case for case in plan.review.former}
        own = sorted(cases)[job.shard.index - 1 :: job.shard.count] if job.shard else cases
        return cls(
            plan, policy, baseline, stored, cases, first_evidence(cases, job, plan, policy, stored), frozenset(own)
        )


def _keeping_counts(plan: Plan, stored: Stored) -> Plan:
    """With the cases that only a full run measures, where they need no trial, so that a push does not lose them."""
    picked = {case.id for case in plan.cases}
    kept = (case for id, case in plan.head.cases.items() if id not in picked and stored.settles(id))
    return replace(plan, cases=(*plan.cases, *kept))


def without_trials(job: Job, plan: Plan, key: str | None) -> tuple[Verdict, str] | None:
    """The verdict and its reason, where no trial is needed or possible. `key` names one that is missing."""
    if any(lint.blocks for lint in plan.lints):
        return Verdict.BLOCKED, "the prompt, tools and fixtures no longer agree"
    if not plan.cases and not plan.review.former:
        if not plan.review.loosenings and (plan.base is None or not plan.head.cases):
            raise UsageError(f"{job.config} gives no sentinel or adversarial case to run. List a suite under `suites`.")
        return (
            Verdict.SKIPPED,
            "no case needed to run" if plan.review.loosenings else "nothing that a case depends on changed",
        )
    if key is None:
        return None
    if not job.from_fork:
        return Verdict.INCONCLUSIVE, f"there is no model key: set {key}"
    verdict = Verdict.SKIPPED if (plan.base or plan.head).config.forks == "skip" else Verdict.INCONCLUSIVE
    return verdict, "a PR from a fork gets no model key, so it was not evaluated"


def _policy(job: Job, plan: Plan) -> Policy:
    trials = plan.head.config.trials
    usual = trials.baseline if job.mode is Mode.BASELINE else trials.weekly if job.weekly else trials.pr
    usual = plan.head.config.release.trials if job.mode is Mode.RELEASE else usual
    return Policy(job.mode, job.now.date(), job.trials or usual, trials.retests, trials.cause)
