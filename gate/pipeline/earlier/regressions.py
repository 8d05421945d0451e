"""A regression that one run of a pull request confirmed cannot be washed out by a later run's luck."""

from collections.abc import Collection, Iterator

from gate.core.dossier import number_of
from gate.core.rule_results import RuleResult, RuleStatus
from gate.core.run import Loosening, Status
from gate.pipeline.plan import Plan, former_id
from gate.pipeline.results import Results
from gate.spec.project import Case
from gate.verdict.evidence import Ruling


def mark_of(case: Case) -> int:
    """It outlasts a change to the agent, which may or may not be a fix."""
    return number_of(case.fingerprint)


def _exact_mark(case: Case, plan: Plan) -> int:
    return number_of(plan.head.fingerprint(case))


def _rulings(plan: Plan, results: Results) -> list[tuple[Case, Ruling]]:
    """With those on the base's versions of edited cases."""
    if (decision := results.decision) is None:
        return []
    own = [(plan.by_id[id], ruling) for id, ruling in decision.rulings.items()]
    return own + [(case, decision.aside[former_id(case)]) for case in plan.former if former_id(case) in decision.aside]


def _rules_mark(rule: RuleResult, plan: Plan) -> int:
    return number_of(rule.id, plan.head.agents[rule.agent].fingerprint)


def confirmed_now(plan: Plan, results: Results, rules: Collection[RuleResult]) -> list[int]:
    cases = [case for case, ruling in _rulings(plan, results) if ruling.blocks]
    broken = (_rules_mark(rule, plan) for rule in rules if rule.status is RuleStatus.BROKEN)
    return [*broken, *(_exact_mark(case, plan) for case in cases), *map(mark_of, cases)]


def washed_out(
    confirmed: Collection[int], plan: Plan, results: Results, rules: Collection[RuleResult]
) -> Iterator[Loosening]:
    """Its trials may be gone, too old or set aside on purpose. To go by new ones then takes an approval."""
    if not confirmed or results.unfinished or any(case.blocks for case in results.cases):
        return
    said = "in an earlier run on these same inputs, and this run's new trials do not show it."
    for case, ruling in _rulings(plan, results):
        is_cleared = not ruling.blocks and ruling.status not in (Status.ACCEPTED, Status.ERRORED)
        if is_cleared and _exact_mark(case, plan) in confirmed:
            yield Loosening(text=f"Case {case.id} was confirmed to fail {said}", place=case.place)
    for rule in (each for each in rules if each.status is not RuleStatus.BROKEN and not each.is_accepted):
        if _rules_mark(rule, plan) in confirmed:
            yield Loosening(text=f"The rule at {rule.path}:{rule.line} was seen to be broken {said}")
