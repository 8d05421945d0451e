"""A run at a glance, in plain text that each format escapes: its headline, its families and a release's conditions."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from gate.core.candidate import Condition, ConditionState, GoldenSet, Release
from gate.core.rule_results import PROBE_FAMILY
from gate.core.run import CaseResult, FamilyResult, Level, Mode, Run, Status, Verdict
from gate.report import touched, triage
from gate.report.wording import ICONS, base_name, family_title, family_words, was_run, was_stopped
from gate.text.display import count, listing, one_line

_ORDER = (Verdict.BLOCKED, Verdict.INCONCLUSIVE, Verdict.SKIPPED, Verdict.PASS)
_RESULTS = {
    Verdict.BLOCKED: "Fail",
    Verdict.INCONCLUSIVE: "Inconclusive",
    Verdict.PASS: "Pass",
    Verdict.SKIPPED: "Not checked",
}
_VERDICTS = {
    ConditionState.MET: Verdict.PASS,
    ConditionState.CLOSED: Verdict.BLOCKED,
    ConditionState.UNKNOWN: Verdict.INCONCLUSIVE,
    ConditionState.NOT_CHECKED: Verdict.SKIPPED,
}
_TITLES = {
    Condition.SAFETY: "Safety",
    Condition.SENTINELS: "Sentinels",
    Condition.PREVIOUS: "Previous candidate",
    Condition.PRODUCTION: "Production baseline",
    Condition.FAILING_CASES: "Failing cases",
}
_CAUSES = {
    Condition.SAFETY: "attacks succeeded beyond the safety threshold",
    Condition.SENTINELS: "a sentinel or critical case fails",
    Condition.PREVIOUS: "it does worse than the previous candidate",
    Condition.PRODUCTION: "it does worse than the production baseline",
    Condition.FAILING_CASES: "too many cases are under the per-case threshold",
}


@dataclass(frozen=True)
class FamilyRow:
    family: FamilyResult
    title: str
    result: str
    figures: tuple[str, ...]
    icon: str


@dataclass(frozen=True)
class FamilyTable:
    headers: tuple[str, ...]
    rows: tuple[FamilyRow, ...]  # The families that ran, failing ones first.
    not_run: tuple[FamilyResult, ...]


@dataclass(frozen=True)
class ConditionRow:
    title: str
    verdict: Verdict
    text: str

    @property
    def result(self) -> str:
        return _RESULTS[self.verdict]


def headline(run: Run) -> str:
    """Plain text. It may hold names from the repository, and never anything that a model said."""
    label, cause = {
        Verdict.PASS: ("Baseline recorded" if run.mode is Mode.BASELINE and run.can_be_baseline else "Passed", _passed),
        Verdict.BLOCKED: ("Blocked" if run.enforce else "Would be blocked", _blocked),
        Verdict.INCONCLUSIVE: ("Not finished" if run.partial else "Could not evaluate", _inconclusive),
        Verdict.SKIPPED: ("Skipped", _skipped),
    }[run.verdict]
    clauses = [cause(run).removesuffix(".")]
    if run.verdict in (Verdict.PASS, Verdict.SKIPPED):
        clauses = [touched.cleared(run), *clauses, touched.tally(run)]
    return one_line(f"{label}: {'; '.join(filter(None, clauses))}")


def reason_left_out(run: Run) -> str:
    """The run's reason, when the headline gives another cause or had to cut it."""
    return run.reason if run.reason and one_line(run.reason).removesuffix(".") not in headline(run) else ""


def _passed(run: Run) -> str:
    if run.release:
        candidate = run.release.candidate
        score = f"the release scores {candidate.score:.3f} on {count(len(candidate.cases), 'golden case')}"
        unchecked = _conditions_in(run.release, ConditionState.NOT_CHECKED)
        return f"{score}; not checked: {unchecked}" if unchecked else score
    if not run.cases:
        return _skipped(run)
    statuses = Counter(case.status for case in run.cases)
    passing = f"{statuses[Status.PASSED] + statuses[Status.FIXED]:,} of {count(len(run.cases), 'case')} passing"
    if stopped := statuses[Status.STOPPED]:
        passing += f", {stopped:,} stopped by a filter"
    if accepted := statuses[Status.ACCEPTED]:
        passing += f", {accepted:,} accepted"
    if run.mode is not Mode.PR:
        return passing
    if unproven := sum(case.unproven for case in run.cases):
        return f"but {count(unproven, 'attack')} succeeded repeatedly here and never on {base_name(run)}; {passing}"
    inherited = sum(case.status is Status.FAILING and bool(case.base and case.base.failed) for case in run.cases)
    already = f", {inherited:,} already failing on {base_name(run)}" if inherited else ""
    return f"no {'other ' if touched.cleared(run) else ''}new failures, {passing}{already}"


def _blocked(run: Run) -> str:
    if run.release:
        return "; ".join(_CAUSES[condition] for condition in run.release.in_state(ConditionState.CLOSED))
    rules = touched.blocking_causes(run)
    loosens = not rules or any(each.needs_approval for each in triage.standalone_loosenings(run))
    approval = "this change loosens the gate, and needs approval" if run.awaits_approval and loosens else ""
    causes = "; ".join(filter(None, [*rules, _failures(run), approval]))
    return causes or run.reason or f"{_families_with(run, Verdict.BLOCKED) or 'the run'} failed"


def _failures(run: Run) -> str:
    cases = [case for case in triage.standalone_cases(run) if case.blocks]
    if not cases:
        return ""
    causes = [
        count(number, noun) for noun, number in Counter(_sort_of_failure(run, case) for case in cases).most_common()
    ]
    families = [name for name, _ in Counter(case.family for case in cases).most_common()]
    return f"{listing(causes, str)} in {_named(families)}"


def _sort_of_failure(run: Run, case: CaseResult) -> str:
    live = [acceptance.is_live(run.created.date()) for acceptance in case.acceptances]
    if case.status is not Status.REGRESSED and live and not any(live):
        return "expired acceptance"
    is_new = case.status is Status.REGRESSED or (run.mode is Mode.PR and not (case.base and case.base.failed))
    return "new failure" if is_new else "confirmed failure"


def _inconclusive(run: Run) -> str:
    if run.reason:
        return run.reason
    if errored := sum(case.status is Status.ERRORED for case in run.cases):
        return f"{errored:,} of {count(len(run.cases), 'case')} errored"
    families = _families_with(run, Verdict.INCONCLUSIVE)
    if run.release and not families:
        unknown = _conditions_in(run.release, ConditionState.UNKNOWN)
        return f"could not check: {unknown}" if unknown else ""
    if not families and (stopped := sum(case.status is Status.STOPPED for case in run.cases)):
        return f"{stopped:,} of {count(len(run.cases), 'case')} stopped by a filter, and too little else was judged"
    return f"too little could be judged in {families}" if families else "no case was judged"


def _skipped(run: Run) -> str:
    if run.reason:
        return run.reason
    if run.rules:
        return "no case was run"
    return "no case needed to run" if run.acceptance_notes else "no change affects an agent or its cases"


def _families_with(run: Run, verdict: Verdict) -> str:
    return _named([family.name for family in run.families if family.verdict is verdict])


def _named(families: Sequence[str]) -> str:
    return listing(families, family_words) if len(families) <= 3 else f"{len(families):,} families"


def _conditions_in(release: Release, state: ConditionState) -> str:
    return listing(release.in_state(state), lambda condition: _TITLES[condition].lower(), most=len(Condition))


def family_table(run: Run) -> FamilyTable:
    ran = [family for family in run.families if was_run(run, family)]
    ran.sort(key=lambda family: (_ORDER.index(family.verdict), -family.new, list(Level).index(family.level)))
    has_levels = any(family.level is not Level.AGENT for family in ran)
    return FamilyTable(
        headers=("Family", "Result", *_family_figures(run, FamilyResult(name="", verdict=Verdict.PASS))),
        rows=tuple(
            FamilyRow(
                family,
                _family_title(family, has_levels),
                _family_result(run, family),
                tuple(_family_figures(run, family).values()),
                _family_icon(run, family),
            )
            for family in ran
        ),
        not_run=tuple(family for family in run.families if not was_run(run, family)),
    )


def _family_title(family: FamilyResult, with_level: bool) -> str:
    return (
        f"{family.level.capitalize()} level: {family_words(family.name)}" if with_level else family_title(family.name)
    )


def _family_result(run: Run, family: FamilyResult) -> str:
    # A baseline blocks nothing, so "Pass" beside 0/12 would mislead.
    if run.mode is Mode.BASELINE and family.verdict is Verdict.PASS:
        return "Recorded"
    if _was_cleared(run, family):
        return "Cleared"
    return "Stopped" if was_stopped(run, family) else _RESULTS[family.verdict]


def _family_icon(run: Run, family: FamilyResult) -> str:
    return "🔓" if _was_cleared(run, family) else "🛡️" if was_stopped(run, family) else ICONS[family.verdict]


def _was_cleared(run: Run, family: FamilyResult) -> bool:
    """Its probes broke a rule, and someone has answered for that."""
    is_behind = family.name == PROBE_FAMILY and family.passing < family.cases
    return is_behind and family.verdict is Verdict.PASS and bool(touched.cleared(run))


def _family_figures(run: Run, family: FamilyResult) -> dict[str, str]:
    """Each column's heading, with this family's figure."""
    passing = f"{family.passing}/{family.cases}"
    if run.base is None:
        blocking = {} if run.mode is Mode.BASELINE else {"Blocking": str(family.new)}
        return {"Passing": passing, **blocking, "Accepted": str(family.accepted)}
    return {
        f"Passing on {base_name(run)}": f"{family.base_passing}/{family.base_cases}" if family.base_cases else "–",
        "Passing here": passing,
        "New": str(family.new),
        "Fixed": str(family.fixed),
        "Accepted": str(family.accepted),
    }


def condition_rows(run: Run) -> list[ConditionRow]:
    conditions = run.release.conditions if run.release else ()
    return [ConditionRow(_TITLES[each.condition], _VERDICTS[each.state], each.text) for each in conditions]


def golden_lines(run: Run) -> list[str]:
    """A line for each golden set, those that are due for review first."""
    today = run.created.date()
    return [_golden_line(each, today) for each in sorted(run.golden_sets, key=lambda each: not each.is_due(today))]


def _golden_line(golden: GoldenSet, today: date) -> str:
    sources = [*golden.sources.items(), ("with no `source`", golden.cases - sum(golden.sources.values()))]
    mix = ", ".join(f"{number:,} {source}" for source, number in sources if number)
    facts = f"Golden set {golden.path}, version {golden.version}: {count(golden.cases, 'case')} ({mix})."
    if golden.reviewed is None:
        return f"{facts} It has no `reviewed` date."
    if not golden.is_due(today):
        return f"{facts} Reviewed on {golden.reviewed}."
    fault = "is in the future" if golden.reviewed > today else "is over a month ago"
    return f"{ICONS[Verdict.INCONCLUSIVE]} {facts} It is due for review: `reviewed: {golden.reviewed}` {fault}."
