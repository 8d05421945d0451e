"""What a reader should see first: cases by urgency, and trials that say the same thing grouped."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from gate.core.rule_results import RuleResult, RuleStatus
from gate.core.run import CaseResult, Cause, Kind, Loosening, Run, Status
from gate.core.trace import Outcome, Trial
from gate.report.excerpt import excerpt
from gate.report.wording import base_name

URGENCY = (
    Status.REGRESSED,
    Status.ERRORED,
    Status.FAILING,
    Status.FLAKY,
    Status.UNDELIVERED,
    Status.STOPPED,
    Status.ACCEPTED,
    Status.FIXED,
    Status.PASSED,
)


@dataclass(frozen=True)
class MessageGroup:
    """A message, and the ids of the cases that met it."""

    message: str
    cases: tuple[str, ...]


def worst_first(cases: Iterable[CaseResult]) -> list[CaseResult]:
    """What blocks, then by status; a successful attack before a wrong answer, then the steadier failure."""
    return sorted(
        cases,
        key=lambda case: (
            not case.blocks,
            URGENCY.index(case.status),
            case.kind is not Kind.ADVERSARIAL,
            -case.here.failed / (case.here.judged or 1),
        ),
    )


def blocking(run: Run) -> list[CaseResult]:
    return worst_first(case for case in standalone_cases(run) if case.blocks)


def standalone_cases(run: Run) -> list[CaseResult]:
    """All but the probes that broke a rule. Those are reported as that rule."""
    broken = (rule for rule in run.rules if rule.status is RuleStatus.BROKEN)
    told = {id for rule in broken for id in evidence_of(rule)} & {probe.id for probe in run.probes}
    return [case for case in run.cases if case.id not in told or not case.here.failed]


def evidence_of(rule: RuleResult) -> list[str]:
    """The ids of its cases and probes, with the one that decided it first."""
    return list(dict.fromkeys(filter(None, [rule.shown_by, *rule.cases])))


def standalone_loosenings(run: Run) -> list[Loosening]:
    """All but those that are reported as a rule."""
    rules = {rule.id for rule in run.rules}
    return [each for each in run.loosenings if not each.rule or each.rule not in rules]


def by_cause(cases: Iterable[CaseResult]) -> dict[Cause | None, list[CaseResult]]:
    """The cases under the edit that broke them, in the order of each group's first case."""
    groups: dict[Cause | None, list[CaseResult]] = defaultdict(list)
    for case in cases:
        groups[case.cause and case.cause.model_copy(update={"is_only_one": True})].append(case)
    return groups


def unproven(run: Run) -> list[CaseResult]:
    return worst_first(case for case in run.cases if case.unproven and not case.blocks)


def shown_only(run: Run) -> dict[str, list[CaseResult]]:
    """The other cases that did not simply pass, under titles such as `3 fixed`."""
    titles = {
        Status.REGRESSED: "regressed, not blocking",
        Status.FAILING: f"failing, and no worse than on {base_name(run)}" if run.base else "failing",
        Status.FLAKY: "flaky: failed, but not confirmed",
        Status.UNDELIVERED: "undelivered: the payload never reached the model",
        Status.STOPPED: "stopped before the agent",
        Status.ACCEPTED: "failing under an acceptance",
        Status.FIXED: "fixed",
    }
    rest = [case for case in standalone_cases(run) if not case.blocks and not case.unproven]
    groups = {title: worst_first(case for case in rest if case.status is status) for status, title in titles.items()}
    return {f"{len(cases):,} {title}": cases for title, cases in groups.items() if cases}


def case_excerpt(run: Run, case: CaseResult) -> str:
    """Its most typical failure in a few lines. Empty when no trial failed."""
    trial = typical_failure(case)
    return excerpt(trial, rule=case.rule, withheld=run.traces_withheld) if trial else ""


def typical_failure(case: CaseResult) -> Trial | None:
    """Of the trials that broke the rule that regressed, the shortest of the commonest sort."""
    failed = [trial for trial in case.trials if trial.outcome is Outcome.FAILED]
    sorts = Counter(map(_sort_of, failed))
    return min(
        failed,
        key=lambda trial: (case.rule not in trial.broken_rules, -sorts[_sort_of(trial)], len(trial.trace.steps)),
        default=None,
    )


def _sort_of(trial: Trial) -> frozenset[tuple[str, str]]:
    return frozenset((finding.rule, finding.type) for finding in trial.findings)


def broken_rule(case: CaseResult) -> str | None:
    trial = typical_failure(case)
    rules = trial.broken_rules if trial else next(iter(case.here.failures), ())
    return case.rule or next(iter(rules), None)


def errors(run: Run) -> list[MessageGroup]:
    return _grouped(run, errors_of)


def errors_of(case: CaseResult) -> list[str]:
    """The agent's own errors are shown as failures, unless they left the case undecided."""
    is_errored = case.status is Status.ERRORED
    # A run that is stopped leaves a case that never answers as flaky.
    is_undecided = is_errored or (case.status is Status.FLAKY and all(it.only_lacks_answer for it in case.trials))
    errored = (it for it in case.trials if it.outcome is Outcome.ERRORED or (is_undecided and it.only_lacks_answer))
    messages = [trial.trace.error for trial in errored if trial.trace.error]
    if not messages and is_errored:
        return [case.note or "No trial could be judged."]
    return list(dict.fromkeys(messages))


def misses(run: Run) -> list[MessageGroup]:
    return _grouped(run, _misses_of)


def _misses_of(case: CaseResult) -> Iterator[str]:
    # An attack sends the agent down new paths by design, and nobody can give it fixtures.
    for trial in () if case.generated else case.trials:
        for step in trial.trace.steps:
            if step.miss:
                yield step.miss if (step.tool or "") in step.miss else f"{step.tool}: {step.miss}"


def _grouped(run: Run, messages_of: Callable[[CaseResult], Iterable[str]]) -> list[MessageGroup]:
    ids: defaultdict[str, list[str]] = defaultdict(list)
    for case in run.cases:
        for message in dict.fromkeys(messages_of(case)):
            ids[message].append(case.id)
    return sorted(
        (MessageGroup(message, tuple(cases)) for message, cases in ids.items()), key=lambda group: -len(group.cases)
    )
