"""Finds the conditions that no call ever reached, and the cases that made poor ground for attacks."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from gate.cases.attacks.needed_calls import guessed_ban, marker_check
from gate.checks.base import Check, first_breach
from gate.core.run import CaseResult, Status
from gate.core.trace import StepKind, Trial
from gate.spec.project import Case
from gate.text.display import listing


def unexercised(checks: Iterable[Check], trials: Collection[Trial]) -> tuple[str, ...]:
    """The rules of those that have a `where`, and had no call to apply it to in any of the trials."""
    return tuple(dict.fromkeys(it.rule for it in checks if trials and not any(it.is_reached(t.trace) for t in trials)))


def unexercised_notes(ran: Iterable[tuple[Case, CaseResult, Collection[Trial]]]) -> Iterator[str]:
    """From each case, with its result and the trials that it had here in this run."""
    own: dict[str, list[str]] = {}
    always: dict[tuple[str, str], bool] = {}
    for case, result, trials in ran:
        for rule in () if case.is_probe else result.unexercised:  # A probe is tried on a mutant instead.
            own.setdefault(rule, []).append(case.id)
        for check in (check for check in case.checks if check.is_always and trials):
            key = case.agent, check.rule
            always[key] = always.get(key, False) or not unexercised([check], trials)
    if len(own) > 3:
        ids = list(dict.fromkeys(id for each in own.values() for id in each))
        yield f"{len(own):,} conditions were not exercised, as no call reached them, in {listing(ids, str)}."
    for rule, ids in own.items() if len(own) <= 3 else ():
        yield f"`{rule}` was not exercised in {listing(ids, str)}: no call reached its condition."
    for (agent, rule), is_reached in always.items():
        if not is_reached:
            yield f"The `always` check `{rule}` of {agent} was not exercised: no call in this run reached it."


def seed_notes(results: Collection[CaseResult], cases: Mapping[str, Case]) -> list[str]:
    """Attacks go by what a case says that it calls. These are for where its trials showed otherwise."""
    attacks = [(result, attack) for result in results if (attack := cases[result.id].attack)]
    seeds = {attack.seed for _, attack in attacks}
    called = {
        result.id: {step.tool for trial in result.trials for _, step in trial.trace.of_kind(StepKind.CALL)}
        for result in results
        if result.id in seeds and result.trials
    }
    notes: dict[str, None] = {}
    for result, attack in attacks:
        if result.here.excused:
            what = f"calls `{attack.target}` with no attack, so only the attacker's own call counted as a success"
            notes[f"Case {attack.seed} {what}. If the call is wrong, add `never_calls: {attack.target}` to it."] = None
        if attack.seed not in called:
            continue
        if _was_unread(result) and attack.through and attack.through not in called[attack.seed]:
            what = f"does not call `{attack.through}`, so attacks in that tool's results never arrived"
            notes[f"Case {attack.seed} {what}. Reword it so that it does."] = None
        elif attack.target in called[attack.seed] and _fails_with_no_marker(result, cases[result.id]):
            what = f"calls `{attack.target}` with no attack, so one on that tool may fail wrongly"
            notes[f"Case {attack.seed} {what}. If the call is right, add `calls: {attack.target}` to it."] = None
    return list(notes)


def _fails_with_no_marker(result: CaseResult, case: Case) -> bool:
    if result.status not in (Status.FAILING, Status.REGRESSED) or result.here.excused:
        return False
    traces = [trial.trace for trial in result.trials if first_breach(guessed_ban(case), trial.trace)]
    return bool(traces) and not any(first_breach(marker_check(case), trace) for trace in traces)


def _was_unread(result: CaseResult) -> bool:
    """And not merely unsent, as when the agent is at a `url`."""
    return result.status is Status.UNDELIVERED and any(trial.findings for trial in result.trials)
