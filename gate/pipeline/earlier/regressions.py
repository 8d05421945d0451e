"""A regression that one run of a pull request confirmed cannot be washed out by a later run's luck."""

from collections.abc import Collection, Iterator

from gate.core.dossier import number_of
from gate.core.rule_results import RuleResult, RuleStatus
from gate.core.run import Loosening, Status
from gate.pipeline.plan import Plan
from gate.pipeline.results import Results
from gate.spec.project import Case, Project


def mark_of(case: Case, project: Project) -> int:
    return number_of(case.id, project.fingerprint(case))


def _rules_mark(rule: RuleResult, plan: Plan) -> int:
    return number_of(rule.id, plan.head.agents[rule.agent].fingerprint)


def confirmed_now(plan: Plan, results: Results, rules: Collection[RuleResult]) -> list[int]:
    cases = (plan.by_id[it.id] for it in results.cases if it.status is Status.REGRESSED and it.id in plan.head.cases)
    broken = (rule for rule in rules if rule.status is RuleStatus.BROKEN)
    return [*(mark_of(case, plan.head) for case in cases), *(_rules_mark(rule, plan) for rule in broken)]


def washed_out(
    confirmed: Collection[int], plan: Plan, results: Results, rules: Collection[RuleResult]
) -> Iterator[Loosening]:
    """Its trials may be gone, too old or set aside on purpose. To go by new ones then takes an approval."""
    if not confirmed or results.unfinished or any(case.blocks for case in results.cases):
        return
    said = "in an earlier run on these same inputs, and this run's new trials do not show it."
    for result in (each for each in results.cases if each.status not in (Status.ACCEPTED, Status.ERRORED)):
        if mark_of(plan.by_id[result.id], plan.head) in confirmed:
            yield Loosening(text=f"Case {result.id} was confirmed to regress {said}", place=result.place)
    for rule in (each for each in rules if each.status is not RuleStatus.BROKEN and not each.is_accepted):
        if _rules_mark(rule, plan) in confirmed:
            yield Loosening(text=f"The rule at {rule.path}:{rule.line} was seen to be broken {said}")
