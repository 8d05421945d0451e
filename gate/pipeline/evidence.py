"""What the deciding step knows of each case before its first trial."""

from collections import defaultdict

from gate.changes.selection import changed_agents
from gate.core.run import Acceptance, Kind, Mode
from gate.pipeline.baseline import Stored
from gate.pipeline.job import Job
from gate.pipeline.plan import Plan
from gate.spec.project import Case
from gate.verdict.evidence import NO_TRIALS, Evidence, Policy, Purpose


def first_evidence(cases: dict[str, Case], job: Job, plan: Plan, policy: Policy, stored: Stored) -> dict[str, Evidence]:
    config = plan.head.config
    acceptances: dict[str, list[Acceptance]] = defaultdict(list)
    # Deleting an entry that has expired does not bring back the excuse that main fails too.
    lapsed = [entry for entry in plan.base.acceptances if not entry.is_live(policy.today)] if plan.base else []
    listed = {entry.case for entry in plan.head.acceptances}
    for entry in (*plan.head.acceptances, *(entry for entry in lapsed if entry.case not in listed)):
        acceptances[entry.case].append(entry)
    partial = _partly_run(plan)
    changed = changed_agents(plan.head, plan.base).intersection(plan.agent_changes)
    evidence = {}
    for id, case in cases.items():
        known = stored.tally(case.id)
        unchanged = policy.mode is Mode.BASELINE and stored.settles(case.id)
        before = plan.base.cases.get(case.id) if plan.base else None
        program = plan.head.agents[case.agent].program
        is_remote = program is not None and program.settings.endpoint is not None
        edited = before is not None and before.fingerprint != case.fingerprint
        rules = [each for each in (config.families.get(case.family), config.levels.get(case.level)) if each]
        evidence[id] = Evidence(
            id=id,
            family=case.family,
            level=case.level,
            is_attack=case.kind is Kind.ADVERSARIAL,
            on_base=before is not None and (case.id in stored.results or not is_remote),
            is_remote=is_remote,
            stored=known if policy.mode is Mode.PR else NO_TRIALS,
            acceptances=tuple(acceptances[case.id]),
            critical=case.critical or any(each.critical for each in rules),
            floor=0 if job.only or case.family in partial else max((each.min_pass_rate for each in rules), default=0),
            edited=edited,
            new_rules=_rules(case) - _rules(before) if before and edited else frozenset(),
            generated=case.attack is not None,
            agent=case.agent,
            agent_changed=case.agent in changed and not is_remote,
            agent_edits=len(plan.agent_changes[case.agent].edits) if case.agent in changed and not is_remote else 0,
            former=id != case.id,
            tallies={Purpose.SCREEN: known} if unchanged else {},
        )
    return evidence


def _rules(case: Case) -> frozenset[str]:
    return frozenset(check.rule for check in case.checks)


def _partly_run(plan: Plan) -> set[str]:
    """A floor is about a whole family, so it has no say over the few cases that an edited suite picks."""
    picked, agents = {case.id for case in plan.cases}, {case.agent for case in plan.cases}
    return {
        case.family
        for case in plan.head.cases.values()
        if case.id not in picked and case.agent in agents and not case.attack and case.kind is not Kind.GOLDEN
    }
