"""Which of an agent's rules its cases protect: `gate coverage`, and the same in the weekly run."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from gate.cases.sources import affordable
from gate.changes.sides import Sides
from gate.core.errors import UsageError
from gate.core.halt import Halt
from gate.core.rule_results import Coverage, CoveredRule, Protection
from gate.core.run import Kind
from gate.pipeline.job import Job
from gate.pipeline.progress import Progress, quiet
from gate.pipeline.resources import Resources
from gate.pipeline.rules.bench import Bench, open_bench
from gate.pipeline.rules.bisection import Bisection, Protections
from gate.pipeline.rules.prompt_lines import ShownPrompt
from gate.pipeline.rules.scope import Part, RuleScope, scope_of
from gate.pipeline.selection import load_job
from gate.rules.rule import Rule
from gate.spec.project import Case
from gate.spec.secrets import Redaction
from gate.text.display import count, listing

if TYPE_CHECKING:
    from gate.model.models import Connect

_MOST_ERRORS = 3


def measure_coverage(
    job: Job,
    agents: Collection[str] = (),
    part: Part | None = None,
    *,
    with_attacks: bool = False,
    connect: "Connect | None" = None,
    progress: Progress = quiet,
) -> Coverage:
    """Redacted. Raises `UsageError`. A signal or a spent budget leaves rules unknown."""
    halt = Halt()
    with halt.on_signals():
        resources = Resources(job, load_job(job), halt, connect)
        scope = scope_of(resources, agents, part)
        return _measured(scope, scope.cases(affordable(scope.project) if with_attacks else ()), resources, progress)


def weekly_coverage(run: Resources, sides: Sides) -> Coverage | None:
    """For after a run's verdict, with its discovered sides. It has its own halt and meter, so it cannot alter that."""
    job, config = run.job, sides.head.config
    is_wanted = job.weekly and config.tests_rules and config.rules.coverage_calls
    if not is_wanted or job.shard or job.only or job.is_canary or run.halt.reason:
        return None
    spent = [run.pricer.usage(run.meter.usage), *(shard.usage for shard in job.shards or ())]
    if (budget := run.budget.left_after([(it.calls, it.cost) for it in spent], config.rules.coverage_calls)) is None:
        return Coverage(notes=("Coverage was not measured, as the run left none of its budget.",))
    own = Resources(replace(job, budget=budget, shards=None), Sides(sides.head, sides.files), Halt(), run.connect)
    try:
        with own.halt.on_signals():
            scope = scope_of(own)
            return _measured(scope, scope.cases(), own, quiet)
    except KeyboardInterrupt:
        why = "The run was stopped."
    except UsageError as error:
        why = str(error)
    except Exception as error:  # Not even a bug here may cost the run its verdict.
        why = f"It met a bug in the gate ({type(error).__name__}), which `gate coverage` shows in full."
    return Coverage(notes=(f"Coverage was not measured. {why}",))


async def find_protections(
    bench: Bench, scope: RuleScope, rules: Sequence[Rule], cases: Sequence[Case], only_claims: Collection[str] = ()
) -> Protections:
    """The cases with their ids in `only_claims` are tried on no rules but those that they name."""
    found, ids = _nothing_tried(scope, rules, cases), {case.id for case in cases}
    claims = {rule: [case for case in scope.claims[rule] if case.id in ids] for rule in rules}
    for id in only_claims:
        found.untried[id] = {rule for rule in rules if any(case.id == id for case in claims[rule])}
    await Bisection(bench, rules, cases, claims, found).run()
    return found


def _nothing_tried(scope: RuleScope, rules: Sequence[Rule], cases: Sequence[Case]) -> Protections:
    return Protections({case.id: scope.within_reach(case, rules) for case in cases})


def _measured(scope: RuleScope, cases: Sequence[Case], resources: Resources, progress: Progress) -> Coverage:
    project = scope.project
    agents = [project.agents[name] for name in dict.fromkeys(case.agent for case in cases)]
    if key := resources.missing_key(agents, project.helpers_of(cases)):
        resources.halt.call(f"there is no model key: set {key}")

    async def search() -> tuple[Protections, dict[str, str], int]:
        if resources.halt.reason or not cases:
            return _nothing_tried(scope, scope.rules, cases), {}, 0
        async with open_bench(project, resources, agents, progress) as bench:
            return await find_protections(bench, scope, scope.rules, cases), bench.errors, bench.trials

    found, errors, trials = resources.halt.run(search())
    redaction = Redaction.of(resources.job.env, [project.config], project.agents.values())
    account = _Account(scope, cases, found, errors, resources.halt.reason)
    prompts = {agent.name: ShownPrompt(agent, redaction.redactor) for agent in scope.agents}
    rules = [account.of(rule).model_copy(update={"text": prompts[rule.agent].text_of(rule)}) for rule in scope.rules]
    usage = resources.pricer.usage(resources.meter.usage)
    coverage = Coverage(
        rules=tuple(rules),
        lines=tuple(line for each in prompts.values() if scope.part != "tools" for line in each.lines(scope.rules)),
        calls=usage.calls,
        cost=usage.cost,
        cases=len(cases),
        trials=trials,
        notes=(*scope.notes, *account.notes(rules, shows_errors=redaction.traces), *resources.notes),
    )
    coverage = redaction.redactor.record(coverage)
    return coverage.model_copy(update={"notes": (*redaction.redactor.complaints, *coverage.notes)})


@dataclass(frozen=True)
class _Account:
    """What the search found, in words."""

    scope: RuleScope
    cases: Sequence[Case]
    found: Protections
    errors: dict[str, str]
    halted: str | None

    def of(self, rule: Rule) -> CoveredRule:
        placed, found = dict(self.scope.placed(rule)), self.found
        if ids := found.protected.get(rule):
            is_reversed = rule in found.only_reversed
            note = "Its cases pass without it, and fail when it is reversed." if is_reversed else self._golden(rule)
            cases = tuple(sorted(set(ids)))
            return CoveredRule(**placed, status=Protection.PROTECTED, cases=cases, note=note, only_reversed=is_reversed)
        if untried := [id for id, rules in found.untried.items() if rule in rules]:
            note = f"Not settled for {listing(untried, str)}."
            return CoveredRule(**placed, status=Protection.UNKNOWN, note=note)
        return CoveredRule(**placed, status=Protection.UNPROTECTED, note=self._why_unprotected(rule))

    def _golden(self, rule: Rule) -> str | None:
        project = self.scope.project
        cases = [project.cases[id] for id in self.found.protected[rule]]
        is_seldom_run = all(case.kind is Kind.GOLDEN and not project.is_critical(case) for case in cases)
        if is_seldom_run and not any(case in self.scope.claims[rule] for case in cases):
            return f"{cases[0].id} is golden: a pull request runs it only if it names this rule under `protects`."
        return None

    def _why_unprotected(self, rule: Rule) -> str | None:
        if rule in self.found.redundant:
            case, group = self.found.redundant[rule]
            others = [self.scope.placed(each) for each in group if each != rule]
            places = listing(others, lambda each: f"{each.path}:{each.line}")
            return f"It can go alone, but not together with {places}: {case} then fails."
        if claims := [case.id for case in self.scope.claims[rule] if case.id not in self.found.failing]:
            return f"It is named by {listing(claims, str)}, which would not notice its loss."
        return None

    def notes(self, rules: Sequence[CoveredRule], *, shows_errors: bool) -> Iterator[str]:
        has_attacks = any(case.attack for case in self.scope.project.cases.values())
        hint = " `gate coverage --attacks` tries the built-in attacks." * has_attacks
        reached = {rule.agent for case in self.cases for rule in self.scope.within_reach(case, self.scope.rules)}
        for name in dict.fromkeys(rule.agent for rule in rules if rule.agent not in reached):
            yield f"No case of yours reaches {name}.{hint}"
        if failing := sorted(self.found.failing):
            yield f"These cases fail on the agent as it is, so they protect nothing: {listing(failing, str, 10)}."
        if not (unknown := sum(rule.status is Protection.UNKNOWN for rule in rules)):
            return
        yield f"Coverage is unknown for {count(unknown, 'rule')}, as {self.halted or 'trials ended in errors'}."
        by_error = defaultdict(list)
        for id in sorted(id for id in self.errors if self.found.untried[id].difference(self.found.protected)):
            by_error[self.errors[id] if shows_errors else "It is withheld, as report.traces is false."].append(id)
        for error, ids in list(by_error.items())[:_MOST_ERRORS]:
            yield f"Error in {listing(ids, str)}: {error}"
