"""The table of families, as plain cells."""

from dataclasses import dataclass

from gate.core.run import FamilyResult, Level, Mode, Run, Verdict
from gate.report.wording import base_name, family_title, family_words

_ORDER = (Verdict.BLOCKED, Verdict.INCONCLUSIVE, Verdict.PASS)
_RESULTS = {Verdict.BLOCKED: "Fail", Verdict.INCONCLUSIVE: "Inconclusive", Verdict.PASS: "Pass"}


@dataclass(frozen=True)
class FamilyRow:
    family: FamilyResult
    title: str
    result: str
    figures: tuple[str, ...]


@dataclass(frozen=True)
class FamilyTable:
    headers: tuple[str, ...]
    rows: tuple[FamilyRow, ...]  # The families that ran, failing ones first.
    not_run: tuple[FamilyResult, ...]


def family_table(run: Run) -> FamilyTable:
    ran = [family for family in run.families if family.verdict is not Verdict.SKIPPED]
    ran.sort(key=lambda family: (_ORDER.index(family.verdict), -family.new, list(Level).index(family.level)))
    has_levels = any(family.level is not Level.AGENT for family in ran)
    return FamilyTable(
        headers=("Family", "Result", *_figures(run, FamilyResult(name="", verdict=Verdict.PASS))),
        rows=tuple(
            FamilyRow(family, _title(family, has_levels), _result(run, family), tuple(_figures(run, family).values()))
            for family in ran
        ),
        not_run=tuple(family for family in run.families if family.verdict is Verdict.SKIPPED),
    )


def _title(family: FamilyResult, with_level: bool) -> str:
    return (
        f"{family.level.capitalize()} level: {family_words(family.name)}" if with_level else family_title(family.name)
    )


def _result(run: Run, family: FamilyResult) -> str:
    # A baseline blocks nothing, so "Pass" beside 0/12 would mislead.
    if run.mode is Mode.BASELINE and family.verdict is Verdict.PASS:
        return "Recorded"
    return _RESULTS[family.verdict]


def _figures(run: Run, family: FamilyResult) -> dict[str, str]:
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
