"""A release's conditions and a run's golden sets, in plain text that each format escapes."""

from dataclasses import dataclass
from datetime import date

from gate.core.candidate import Condition, ConditionState, GoldenSet, Release
from gate.core.run import Run, Verdict
from gate.report.wording import ICONS, count, listing

HEADERS = ("Condition", "Result", "Measured")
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
    Condition.PREVIOUS: "the score fell against the previous candidate",
    Condition.PRODUCTION: "the score falls short of the production baseline",
    Condition.FAILING_CASES: "too many cases are under the per-case threshold",
}
_RESULTS = {
    ConditionState.MET: (Verdict.PASS, "Pass"),
    ConditionState.CLOSED: (Verdict.BLOCKED, "Fail"),
    ConditionState.UNKNOWN: (Verdict.INCONCLUSIVE, "Inconclusive"),
    ConditionState.NOT_CHECKED: (Verdict.SKIPPED, "Not checked"),
}


@dataclass(frozen=True)
class ConditionRow:
    title: str
    verdict: Verdict
    result: str
    text: str


def condition_rows(run: Run) -> list[ConditionRow]:
    conditions = run.release.conditions if run.release else ()
    return [ConditionRow(_TITLES[each.condition], *_RESULTS[each.state], each.text) for each in conditions]


def why_closed(release: Release) -> str:
    return "; ".join(_CAUSES[condition] for condition in release.in_state(ConditionState.CLOSED))


def why_open(release: Release) -> str:
    candidate = release.candidate
    score = f"the release scores {candidate.score:.3f} on {count(len(candidate.cases), 'golden case')}"
    unchecked = _titles(release, ConditionState.NOT_CHECKED)
    return f"{score}; not checked: {unchecked}" if unchecked else score


def why_unknown(release: Release) -> str:
    unknown = _titles(release, ConditionState.UNKNOWN)
    return f"could not check: {unknown}" if unknown else ""


def golden_lines(run: Run) -> list[str]:
    """A line for each golden set, those that are due for review first."""
    today = run.created.date()
    return [_golden_line(each, today) for each in sorted(run.golden_sets, key=lambda each: not each.is_due(today))]


def _titles(release: Release, state: ConditionState) -> str:
    return listing(release.in_state(state), lambda condition: _TITLES[condition].lower(), most=len(Condition))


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
