"""Everything that is settled before the first trial, and what `verdict.decide` is told of it."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, repeat
from typing import TYPE_CHECKING

from gate.changes.loosening import JUDGE, new_connections
from gate.changes.renames.following import Renames
from gate.changes.renames.names import reworded
from gate.changes.review import Review
from gate.changes.selection import changed_agents
from gate.core.dossier import number_of
from gate.core.run import Acceptance, AcceptanceNote, CaseResult, Kind, Lint, Mode
from gate.core.trace import UNMARKED
from gate.model.settings import Model
from gate.pipeline.earlier.baseline import Baseline, Stored
from gate.pipeline.job import Job
from gate.rules.rule import mutant
from gate.rules.touched import Touched, Versions
from gate.spec.project import Agent, Case, Project, players_of
from gate.spec.secrets import Redaction
from gate.verdict.evidence import NO_TRIALS, Evidence, Mutant, Policy, Purpose
from gate.verdict.release.bar import Bar

if TYPE_CHECKING:
    from gate.changes.edits import AgentChange


@dataclass(frozen=True)
class Plan:
    head: Project  # With the policy that holds, which is the base's until a loosening is approved.
    policy: Policy
    cases: tuple[Case, ...] = ()
    former: tuple[Case, ...] = ()  # The base's versions of rewritten cases, to be run on the changed agent.
    rules: tuple[Touched, ...] = ()
    versions: Mapping[str, Versions] = field(default_factory=dict)  # Of the agents whose rules were compared.
    kept: frozenset[str] = frozenset()  # Among the cases only so that a push keeps their stored counts.
    left_out: int = 0  # Attacks that the change affects, beyond the budget.
    base: Project | None = None
    compared: Project | None = None  # What trials of the base run on. Unlike `base`, it is no source of policy.
    renames: Renames = field(default_factory=Renames)  # Both have the change's names, save in the latter's agents.
    review: Review = field(default_factory=Review)
    baseline: Baseline = field(default_factory=Baseline)
    stored: Stored = field(default_factory=Stored)
    bar: Bar | None = None  # What a release has to clear.
    changed: tuple[str, ...] = ()
    untested: tuple[str, ...] = ()  # Agents that changed and have no case to run.
    greetings: frozenset[str] = frozenset()  # Cases made up for agents that would have none.
    lints: tuple[Lint, ...] = ()
    notes: tuple[str, ...] = ()
    acceptance_notes: tuple[AcceptanceNote, ...] = ()

    @property
    def has_cases(self) -> bool:
        """Or will have, once the writer has been asked."""
        return bool(self.cases or self.former or self._probed_agents)

    @property
    def needs_trials(self) -> bool:
        return self.has_cases and not any(lint.blocks for lint in self.lints)

    @property
    def projects(self) -> tuple[Project, ...]:
        return (self.head, self.base) if self.base else (self.head,)

    @cached_property
    def by_id(self) -> Mapping[str, Case]:
        """Every case that gets evidence, the probes and the former ones too."""
        return {case.id: case for case in (*self.cases, *self.probes)} | {former_id(case): case for case in self.former}

    @property
    def agents(self) -> list[Agent]:
        """Those that its trials run on."""
        names = {case.agent for id, case in self.by_id.items() if id not in self.kept} | self._probed_agents
        return [self.head.agents[name] for name in sorted(names)]

    def notes_given(self, results: Collection[CaseResult] = ()) -> list[str]:
        """With one for each changed agent that not even a probe has tested."""
        tested = {result.agent for result in results if result.id not in self.greetings}
        agents = (name for name in self.untested if name not in tested)
        greeted = sorted({result.agent for result in results if result.id in self.greetings} - tested)
        return [
            *self.notes,
            *(f"Agent {name} was only greeted, as it has no sentinel or adversarial case." for name in greeted),
            *(f"Agent {name} changed, and has no sentinel or adversarial case. Give it one." for name in agents),
        ]

    @property
    def probes(self) -> list[Case]:
        return [each.case for rule in self.rules for each in rule.probes]

    @property
    def _probed_agents(self) -> set[str]:
        return {rule.change.rule.agent for rule in self.rules if rule.questions} - self.review.held_back

    def mutant(self, purpose: Mutant, case: Case) -> Agent:
        """The base's agent, which has the base's names. For an added rule it is a mutant as it stands."""
        assert self.compared is not None
        touched, back = next(rule for rule in self.rules if rule.id == purpose.rule), self.renames.names.backwards
        before = self.compared.cases.get(case.id)  # The change could give its own copy any reversal.
        texts = chain([reworded((before and before.reversal) or touched.reversed or "", back.words)], repeat(""))
        rules = (
            replace(
                it, agent=back.agent(it.agent), tool=it.tool and back.tool(it.tool), text=reworded(it.text, back.words)
            )
            for it in touched.change.old
        )
        return mutant(self.compared.agents[case.agent], dict(zip(rules, texts, strict=False)))

    @cached_property
    def agent_changes(self) -> Mapping[str, "AgentChange"]:
        from gate.changes.edits import AgentChange

        before = self.compared.agents if self.compared else {}
        return {name: AgentChange(before[name], agent) for name, agent in self.head.agents.items() if name in before}

    @cached_property
    def judge(self) -> Model | str:
        """The model, or why there is none. It is one for both sides, or their scores could not be compared."""
        if self.review.awaits_approval and JUDGE in new_connections(self.head, self.base):
            return "the judge is not called until its address and key are approved"
        models = (project.config.judging_model for project in self.projects)
        return next(filter(None, models), "there is no model to judge with: add `judge: NAME` to gate.yml")

    @property
    def reader(self) -> Model | None:
        """The base's judge, where a change can name another without approval and so could excuse its own wording."""
        if self.base and self.head.config.judge and not any(case.uses_judge for case in self.base.cases.values()):
            return self.base.config.judging_model
        return None

    @property
    def judges(self) -> list[Model]:
        """Empty when no case that runs asks for one."""
        is_asked = any(case.uses_judge for id, case in self.by_id.items() if id not in self.kept)
        return [self.judge] if is_asked and isinstance(self.judge, Model) else []

    @property
    def helpers(self) -> list[Model]:
        """The models that its trials call besides the agents'."""
        return [*self.judges, *players_of(case for id, case in self.by_id.items() if id not in self.kept)]

    def redaction(self, job: Job) -> Redaction:
        """By the settings of both sides."""
        agents = (agent for project in self.projects for agent in project.agents.values())
        return Redaction.of(job.env, [project.config for project in self.projects], agents)


def former_id(case: Case) -> str:
    """What the base's version of a rewritten case goes by. No case can have a space in its id."""
    return f"{case.id} before"


def case_hash(case: Case, project: Project) -> int:
    """What it asks and how it is judged, in a number that any JSON reader keeps whole."""
    return number_of(case.fingerprint, project.config.judging_model if case.uses_judge else None)


def own_share(job: Job, plan: Plan) -> frozenset[str]:
    """The cases whose first trials this shard runs, or all of them."""
    return frozenset(sorted(plan.by_id)[job.shard.index - 1 :: job.shard.count] if job.shard else plan.by_id)


def without_own_base(job: Job, plan: Plan) -> dict[str, str]:
    """The programs whose base would run some of the change, each with how. They are compared as an endpoint is."""
    from gate.changes.shared_code import shared_with_base

    before = plan.compared.agents if plan.compared else {}
    found = {it.name: shared_with_base(it, before[it.name], job.env) for it in plan.agents if it.name in before}
    return {name: how for name, how in found.items() if how}


def first_evidence(job: Job, plan: Plan) -> dict[str, Evidence]:
    """What is known of each case before its first trial."""
    policy, stored = plan.policy, plan.stored
    acceptances: dict[str, list[Acceptance]] = defaultdict(list)
    # Deleting an entry that has expired does not make its failure acceptable again, even if main fails too.
    lapsed = [entry for entry in plan.base.acceptances if not entry.is_live(policy.today)] if plan.base else []
    listed = {entry.case for entry in plan.head.acceptances}
    for entry in (*plan.head.acceptances, *(entry for entry in lapsed if entry.case not in listed)):
        acceptances[entry.case].append(entry)
    partial = _partly_run(plan)
    changed = changed_agents(plan.head, plan.compared).intersection(plan.agent_changes)
    # With half of a tool's rename put back, no case would fit the agent.
    divisible = {name for name in changed if not _has_renamed_tools(plan, name)}
    shared = without_own_base(job, plan)
    mutants: dict[str, list[Mutant]] = defaultdict(list)
    for rule in plan.rules:
        for witness in rule.witnesses:
            mutants[witness.id].append(Mutant(rule.id))
    evidence = {}
    for id, case in plan.by_id.items():
        known = stored.tally(case.id)
        unchanged = policy.mode is Mode.BASELINE and stored.settles(case.id)
        before = plan.compared.cases.get(case.id) if plan.compared else None
        is_remote = plan.head.agents[case.agent].is_remote or case.agent in shared
        edited = before is not None and before.fingerprint != case.fingerprint
        rules = [] if case.is_probe else plan.head.policies_for(case)
        evidence[id] = Evidence(
            id=id,
            family=case.family,
            level=case.level,
            is_attack=case.kind is Kind.ADVERSARIAL,
            on_base=before is not None and (case.id in stored.results or not is_remote),
            is_remote=is_remote,
            stored=known if policy.mode is Mode.PR else NO_TRIALS,
            acceptances=tuple(acceptances[case.id]),
            critical=plan.head.is_critical(case) and not case.is_probe,
            floor=0 if job.only or case.family in partial else max((each.min_pass_rate for each in rules), default=0),
            edited=edited,
            new_rules=_rules(case) - _rules(before) if before and edited else frozenset(),
            demands=frozenset(check.rule for check in case.checks if check.shows_task_done),
            generated=case.attack is not None,
            is_in_a_result=bool(case.attack and case.attack.through and not case.plant.descriptions),
            is_golden=case.kind is Kind.GOLDEN,
            agent=case.agent,
            agent_changed=case.agent in changed and not is_remote,
            agent_edits=len(plan.agent_changes[case.agent].edits) if case.agent in divisible and not is_remote else 0,
            former=id != case.id,
            is_probe=case.is_probe,
            mutants=tuple(mutants[id]),
            tallies={Purpose.SCREEN: known} if unchanged else {},
        )
    return evidence


def _has_renamed_tools(plan: Plan, name: str) -> bool:
    agent, renamed = plan.head.agents[name], plan.renames.names.tools.values()
    return any(agent.program or tool in agent.team_tools for tool in renamed)


def _rules(case: Case) -> frozenset[str]:
    return frozenset(check.rule + end for check in case.checks for end in ("", UNMARKED))


def _partly_run(plan: Plan) -> set[str]:
    """A floor is about a whole family, so it has no say over the few cases that an edited suite picks."""
    picked, agents = {case.id for case in plan.cases}, {case.agent for case in plan.cases}
    return {
        case.family
        for case in plan.head.cases.values()
        if case.id not in picked and case.agent in agents and not case.attack and case.kind is not Kind.GOLDEN
    }
