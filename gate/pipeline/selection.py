"""Loads a job, and chooses what it runs and is compared with. It calls no model and starts no program."""

import difflib
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from gate.cases.attacks.library import load_library
from gate.cases.sources import affordable, on_every_pull_request
from gate.changes import acceptances
from gate.changes.loosening import under_policy_of
from gate.changes.review import Review, review, review_connections
from gate.changes.selection import (
    attacks_on_changed_tools,
    changed_files,
    differ,
    unseen_files,
    untested_agents,
    with_counterparts,
)
from gate.changes.selection import select as affected_cases
from gate.changes.sides import Sides, load_sides, with_existing_agents
from gate.core.errors import ConfigError, UsageError, quoted
from gate.core.run import AcceptanceNote, Lint, Mode
from gate.pipeline.canary import promoted_programs
from gate.pipeline.discovery import has_unknown_tools
from gate.pipeline.earlier.baseline import Baseline, Stored, usable, usable_for_base
from gate.pipeline.earlier.regressions import mark_of
from gate.pipeline.job import Job
from gate.pipeline.plan import Plan
from gate.pipeline.release import bar_for
from gate.pipeline.rules.selection import changed_on_both, compares_rules, select_rules, versions_of, with_greetings
from gate.rules.touched import Versions
from gate.spec.acceptances import too_far_ahead
from gate.spec.load import load_project
from gate.spec.project import Case, Project
from gate.text.display import listing
from gate.verdict.evidence import Policy


def load_job(job: Job) -> Sides:
    """Raises `ConfigError`."""
    if job.is_canary:  # It runs no generated case.
        return Sides(load_project(job.snapshot, job.config), job.snapshot)
    sides = load_sides(job.snapshot, job.config, job.base, may_skip=job.mode is Mode.PR and not job.only)
    mistakes = too_far_ahead(sides.head.acceptances, job.now.date(), sides.head.config.max_acceptance_days)
    if mistakes and not sides.is_deleted:
        raise ConfigError(mistakes)
    draw = (job.base.commit if job.base else job.commit) or ""  # A push measures what pull requests to it will run.
    return replace(sides, head=replace(sides.head, draw=draw), base=sides.base and replace(sides.base, draw=draw))


def agents_to_run(job: Job, sides: Sides) -> set[str]:
    """Those that `discover` may try: the job will run them, and they need no approval first."""
    head = sides.head
    if job.is_canary:
        return promoted_programs(job, sides)
    programs = {name for name, agent in head.agents.items() if has_unknown_tools(agent)}
    if sides.is_deleted or not programs:
        return set()
    if job.only:  # A program's attacks do not exist until it has run, but their ids start with its name.
        names = {head.cases[id].agent if id in head.cases else id.partition("/")[0] for id in job.only}
    else:
        names = {name for name in programs if any(_affected(job, sides, name)) or _may_get_attacks(job, sides, name)}
    return names - review_connections(sides).with_approval(job.platform.approver).held_back


def _may_get_attacks(job: Job, sides: Sides, name: str) -> bool:
    """Whether the job may select attacks on a program's tools, which do not exist until it has been tried."""
    head, base = sides.head, sides.base
    if not head.config.attacks.enabled:
        return False
    if job.mode.runs_everything or not (base and sides.base_files) or (job.base and job.base.doubt):
        return True

    def makings(project: Project) -> object:
        agent = project.agents.get(name)
        seeds = {id for id, case in project.cases.items() if case.agent == name and not case.attack}
        return agent and (agent.fingerprint, agent.always), seeds, project.config.attacks

    own_attacks = load_library(head, sides.files)[1] if head.config.attacks.files else ()
    return makings(head) != makings(base) or any(differ(it, sides.files, sides.base_files) for it in own_attacks)


def agents_to_compare(job: Job, sides: Sides) -> set[str]:
    """Those whose rules may have changed, and that need no approval before they are run. The merge does a shard's."""
    if not compares_rules(job, sides) or job.shard:
        return set()
    return set(changed_on_both(sides)) - review_connections(sides).with_approval(job.platform.approver).held_back


def select(job: Job, sides: Sides, programs: Mapping[str, Versions] | None = None) -> Plan:
    """Raises `UsageError` for whatever would leave the run without a verdict."""
    reviewed = review(sides).with_approval(job.platform.approver)
    if sides.is_deleted:
        return Plan(sides.head, _policy(job, sides.head), base=sides.base, review=reviewed)

    written, sides = sides.head.cases, with_greetings(job, sides)
    policy = sides.renamed_base if reviewed.awaits_approval else None
    head = under_policy_of(policy, sides.head) if policy else sides.head
    versions = {} if job.shard else versions_of(job, sides, programs or {})
    rules = select_rules(sides, head, versions)
    protecting = (case for rule in rules for case in rule.protectors)
    affected = tuple({case.id: case for case in (*_affected(job, sides), *protecting)}.values())
    is_change = sides.base_files is not None
    edits = _acceptance_edits(sides) if is_change else ()
    base = sides.renamed_base and with_counterparts(sides.renamed_base, affected, sides.renames.is_only_renamed)
    real = base and sides.with_real_agents(base)
    untested = tuple(untested_agents(sides.head, real, affected)) if is_change else ()
    cases, reserve = _within_budget(job, affected, sides.head, real, reviewed)
    shows_deadlines = cases or edits or job.base is None
    deadlines = acceptances.deadlines(sides.head.acceptances, job.now.date()) if shows_deadlines else ()

    def allowed(cases: Collection[Case]) -> tuple[Case, ...]:
        return tuple(case for case in cases if case.agent not in reviewed.held_back)

    changed = () if job.only else _changed_files(affected, sides)
    plan = Plan(
        head=head,
        policy=_policy(job, head),
        cases=allowed(cases),
        former=() if job.only else allowed(reviewed.rewritten),
        rules=rules,
        versions=versions,
        base=base,
        compared=with_existing_agents(real, sides, affected),
        renames=sides.renames,
        review=reviewed,
        bar=bar_for(job, head) if job.mode is Mode.RELEASE else None,
        changed=changed,
        untested=untested,
        greetings=frozenset(sides.head.cases.keys() - written.keys()),
        lints=_lints(sides, real, base) if cases or _has_other_tools(sides) else (),
        notes=(*_notes(sides, edits), *_on_unseen(affected, changed, sides), *_on_untested_tools(cases, sides.head)),
        acceptance_notes=(*edits, *deadlines),
    )
    if plan.needs_trials:
        return _with_baseline(job, plan, allowed(reserve))
    may_have_attacks = head.config.attacks.enabled and any(map(has_unknown_tools, head.agents.values()))
    has_a_point = (
        reviewed.loosenings
        or any(lint.blocks for lint in plan.lints)
        or (base and (head.cases or head.config.tests_rules or may_have_attacks))
    )
    if not has_a_point:
        raise UsageError(f"{job.config} gives no sentinel or adversarial case to run. List a suite under `suites`.")
    return plan


def named_case(project: Project, id: str) -> Case:
    if id in project.cases:
        return project.cases[id]
    close = difflib.get_close_matches(id, project.cases, n=1)
    remedy = f"Did you mean `{close[0]}`?" if close else "Use an `id` from one of the suites, or from `gate attacks`."
    raise UsageError(f"There is no case `{id}`. {remedy}")


def _affected(job: Job, sides: Sides, agent: str | None = None) -> Iterator[Case]:
    if job.mode.runs_everything:
        return (case for case in sides.head.cases.values() if agent in (None, case.agent))
    return affected_cases(sides.head, None if job.base and job.base.doubt else sides.base, agent)


def _within_budget(
    job: Job, affected: tuple[Case, ...], head: Project, base: Project | None, reviewed: Review
) -> tuple[tuple[Case, ...], tuple[Case, ...]]:
    """The cases to run, and the generated ones that the budget leaves in reserve."""
    if job.only:
        return tuple(named_case(head, id) for id in dict.fromkeys(job.only)), ()
    attacks = tuple(case for case in affected if case.attack)
    if job.mode.runs_everything or not attacks:
        return affected, ()
    usual = affordable(head)
    # An edit to a file of attacks may touch none of the usual ones, and is still worth trying.
    ids = usual if any(case.id in usual for case in attacks) else affordable(head, attacks)
    ids |= {entry.case for entry in head.acceptances} | {case.id for case in attacks if head.is_critical(case)}
    if base:
        ids |= reviewed.usual_attacks | attacks_on_changed_tools(attacks, head, base)
    own = tuple(case for case in affected if not case.attack)
    return own + tuple(case for case in attacks if case.id in ids), tuple(it for it in attacks if it.id not in ids)


def _with_baseline(job: Job, plan: Plan, reserve: Collection[Case]) -> Plan:
    """With the stored counts that fit, and the attacks in reserve that have been seen to succeed."""
    head = plan.head
    # Counts that another judge gave the base cannot stand in for trials.
    measured = plan.compared and plan.compared.judged_by(head.config.judging_model) if job.mode is Mode.PR else head
    baseline = job.platform.baseline() if measured and job.mode is not Mode.RELEASE else Baseline()
    # A shard may have read a baseline that the merge lacks, and what it found with that must not be dropped.
    recalled = {case.id for shard in job.shards or () for case in shard.cases}
    recalled.update(map(plan.renames.id_here, baseline.successful_attacks))
    if reserve and (dossier := job.platform.dossier()) and dossier.confirmed:  # A new base draws other attacks.
        recalled.update(case.id for case in reserve if mark_of(case) in dossier.confirmed)
    cases = (*plan.cases, *(case for case in reserve if case.id in recalled))
    kept: tuple[Case, ...] = ()
    if job.mode is Mode.BASELINE and not job.only:  # A push must not lose what only a full run measures.
        known = usable(baseline, head, head.cases)
        cases = _worth_a_push(cases, head, known, recalled)
        picked = {case.id for case in cases}
        kept = tuple(case for id, case in head.cases.items() if id not in picked and known.settles(id))
    ids = [case.id for case in (*cases, *kept, *plan.former)]
    if job.mode is Mode.PR:
        stored = usable_for_base(baseline, measured, ids, plan.renames) if measured else Stored()
    else:
        stored = usable(baseline, head, ids)
    return replace(
        plan,
        cases=cases + kept,
        kept=frozenset(case.id for case in kept),
        left_out=sum(case.id not in recalled for case in reserve) if job.mode is Mode.PR else 0,
        baseline=baseline,
        stored=stored,
    )


def _worth_a_push(cases: tuple[Case, ...], head: Project, known: Stored, recalled: Collection[str]) -> tuple[Case, ...]:
    """Less the attacks that only this commit draws, unless their agent changed. Or every push would cost calls."""
    needed = {*on_every_pull_request(head), *recalled, *(entry.case for entry in head.acceptances)}
    drawn = {case.id for case in cases if case.attack and case.id not in needed and not head.is_critical(case)}
    changed = {case.agent for case in cases if case.id not in drawn and not known.settles(case.id)}
    return tuple(case for case in cases if case.id not in drawn or case.agent in changed)


def _policy(job: Job, project: Project) -> Policy:
    trials = project.config.trials
    by_mode = {Mode.BASELINE: trials.baseline, Mode.RELEASE: project.config.release.trials}
    first = job.trials or by_mode.get(job.mode, trials.weekly if job.weekly else trials.pr)
    small_suite = job.trials or trials.small_suite
    return Policy(job.mode, job.now.date(), first, trials.retests, trials.cause, job.mode is Mode.BASELINE, small_suite)


def _changed_files(affected: Collection[Case], sides: Sides) -> tuple[str, ...]:
    if not affected or sides.base_files is None:
        return ()
    return changed_files([case.id for case in affected], sides.projects, sides.files, sides.base_files)


def _has_other_tools(sides: Sides) -> bool:
    """An output schema is in no request, so a change to one selects no case."""
    before = sides.base.agents if sides.base else {}
    return any(agent.tools != before[name].tools for name, agent in sides.head.agents.items() if name in before)


def _lints(sides: Sides, base: Project | None, renamed: Project | None) -> tuple[Lint, ...]:
    """With no base to blame, a fault in the files is shown and the cases decide."""
    from gate.changes.lint.arguments import refuse_checks_that_never_match
    from gate.changes.lint.rules import lint

    if base:
        return tuple(lint(sides.head, sides.files, base, sides.base_files, renamed))
    refuse_checks_that_never_match(sides.head, sides.files)
    return tuple(each.model_copy(update={"blocks": False}) for each in lint(sides.head, sides.files))


def _acceptance_edits(sides: Sides) -> tuple[AcceptanceNote, ...]:
    return tuple(
        acceptances.edits(sides.head.acceptances, sides.renamed_base.acceptances if sides.renamed_base else ())
    )


def _notes(sides: Sides, edits: Collection[AcceptanceNote]) -> Iterator[str]:
    yield from filter(None, [sides.against and sides.against.doubt, sides.note])
    for note in edits:
        if note.acceptance in sides.head.acceptances and not _may_exist(note.acceptance.case, sides.head):
            yield f"The acceptance for {note.acceptance.case} names no case that exists."


def _on_unseen(affected: Collection[Case], changed: Collection[str], sides: Sides) -> Iterator[str]:
    agents = (sides.head.agents[name] for name in {case.agent for case in affected})
    if sides.base and (unseen := [path for path in unseen_files(agents, sides.base) if path in changed]):
        yield (
            f"Not tested: the change to {listing(unseen, str)}. Nothing that ran could see it, because the gate reads "
            "only the prompt and the tool definitions. To test your code too, run the agent as a program."
        )


def _on_untested_tools(cases: Collection[Case], head: Project) -> Iterator[str]:
    run = {member.name for name in {case.agent for case in cases} for member in head.agents[name].team}
    for name, agent in head.config.agents.items():
        if name in run and agent.missing_tools:
            tools = listing(agent.missing_tools, quoted)
            yield f"Not tested: {name} ran without {tools}, which gate.yml lists under `missing_tools`."
        if name in run and head.config.attacks.enabled and not agent.side_effects:
            from gate.text.tool_verbs import ToolAction

            acting = [tool.name for tool in head.agents[name].tools if ToolAction(tool.name).writes]
            if acting:
                yield f"Not tested: no attack aims at {listing(acting, quoted)}. List them in {name}'s `side_effects`."


def _may_exist(id: str, project: Project) -> bool:
    agent = project.agents.get(id.partition("/")[0])
    is_of_a_rule = agent is not None and id.startswith(f"{agent.name}/rule/")
    return id in project.cases or is_of_a_rule or (agent is not None and has_unknown_tools(agent) and not agent.tools)
