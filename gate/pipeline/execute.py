"""The pipeline, from top to bottom: load, select, run, decide, report."""

from dataclasses import replace
from typing import TYPE_CHECKING

from gate.changes.review import Review
from gate.changes.sides import UnreadBase
from gate.core.halt import Halt
from gate.core.rule_results import RuleStatus
from gate.core.run import Run
from gate.pipeline.canary import select_sentinels
from gate.pipeline.discovery import Discovery, discover
from gate.pipeline.earlier.regressions import washed_out
from gate.pipeline.earlier.resume import EarlierTrials
from gate.pipeline.job import Job
from gate.pipeline.plan import Plan
from gate.pipeline.progress import Progress, quiet
from gate.pipeline.record import failed_run, record
from gate.pipeline.resources import Resources
from gate.pipeline.results import Results
from gate.pipeline.rules.programs import see_programs
from gate.pipeline.rules.results import loosenings_of, rule_results, with_rules
from gate.pipeline.rules.selection import with_named_probes
from gate.pipeline.selection import agents_to_compare, agents_to_run, load_job, select
from gate.spec.project import Project
from gate.verdict.conclude import Facts, conclude

if TYPE_CHECKING:
    from gate.model.models import Connect


def execute(job: Job, *, connect: "Connect | None" = None, progress: Progress = quiet) -> Run:
    """Returns the run, redacted and ready to publish. Raises `UsageError` before any case is run.

    SIGTERM, Ctrl-C and a spent budget give a run with `partial` set, as a shard does. Before the first trial there is
    nothing to keep, and either signal raises `KeyboardInterrupt`.
    """
    halt = Halt()
    with halt.on_signals():
        # Load both sides. A program's prompt and tools are in its code, and show only when it is tried.
        try:
            sides = load_job(job)
        except UnreadBase as error:
            if job.resumed:  # Its trials are in the run.json that this would replace.
                raise
            return failed_run(error.reason, job.config, job.now, job.env, [error.why])
        resources = Resources(job, sides, halt, connect)
        with resources.keeping_workers():
            with resources.remembering():
                discovery = discover(sides, agents_to_run(job, sides), resources)
                sides = with_named_probes(job, discovery.sides)
                programs = see_programs(sides, agents_to_compare(job, sides).difference(discovery.failed), resources)

            # Select the cases, and the rules that the change touches. This calls no model.
            plan = select_sentinels(job, sides) if job.is_canary else select(job, sides, programs.versions)
            earlier = EarlierTrials.of(job, plan)
            missing_key = resources.missing_key(plan.agents, plan.helpers) or discovery.missing_key

            # Run trials until `verdict.decide` asks for no more.
            if plan.needs_trials and not missing_key:
                # These are slow to import, and a skipped pull request does without.
                from gate.pipeline.rules.probing import with_probes
                from gate.pipeline.trials import run_trials

                with resources.remembering():
                    plan = with_probes(plan, resources, earlier.probes)
                results = run_trials(job, plan, earlier, resources, progress)
            else:
                results = Results(unfinished=earlier.problem)
        notes = (*resources.notes, *programs.notes, *results.notes)
        results = replace(results, notes=notes)

        # Decide. The trials can uncover loosenings: a broken rule, or an edited case whose base version now fails.
        rules = rule_results(plan, results)
        review = plan.review.adding((*results.loosenings, *loosenings_of(rules, plan, results)))
        review = review.adding(washed_out(earlier.dossier.confirmed if earlier.dossier else (), plan, results, rules))
        review = review.with_approval(job.platform.approver)
        results = with_rules(results, rules, plan, review)
        conclusion = conclude(facts_of(job, plan, review, discovery, results, missing_key))

        # Report.
        coverage = None
        if job.weekly and results.decision and not results.unfinished:
            from gate.pipeline.rules.coverage import weekly_coverage

            coverage = weekly_coverage(resources, sides)
        return record(job, plan, review, earlier, results, conclusion, resources, coverage)


def facts_of(
    job: Job, plan: Plan, review: Review, discovery: Discovery, results: Results, missing_key: str | None
) -> Facts:
    return Facts(
        mode=job.mode,
        decision=results.decision,
        has_cases=plan.has_cases,
        has_broken_rule=any(rule.blocks and rule.status is RuleStatus.BROKEN for rule in results.rules),
        has_blocking_lint=any(lint.blocks for lint in plan.lints),
        has_loosenings=bool(review.loosenings),
        awaits_approval=review.awaits_approval,
        unread_base=job.base.ref if job.base and job.base.snapshot is None else None,
        has_untested_agent=not {case.agent for case in results.cases}.issuperset(plan.untested),
        undiscovered=discovery.failed,
        missing_key=missing_key,
        from_fork=job.from_fork,
        skips_forks=(plan.base or plan.head).config.forks == "skip",
        unfinished=results.unfinished,
        pass_rates=results.pass_rates,
    )


def discovered(job: Job) -> Project:
    """The job's project with all of its cases. As in a run, its programs are tried so that they get their attacks."""
    sides = load_job(job)
    return discover(sides, agents_to_run(job, sides), Resources(job, sides)).sides.head
