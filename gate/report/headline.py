"""A run's verdict and its cause, in one line."""

from collections import Counter
from collections.abc import Sequence

from gate.report.plain import one_line
from gate.report.wording import base_name, count, family_words, listing
from gate.run import CaseResult, Mode, Run, Status, Verdict


def headline(run: Run) -> str:
    """Plain text. It may hold names from the repository, and never anything that a model said."""
    label, cause = {
        Verdict.PASS: ("Baseline recorded" if run.mode is Mode.BASELINE and run.can_be_baseline else "Passed", _passed),
        Verdict.BLOCKED: ("Blocked" if run.enforce else "Would be blocked", _blocked),
        Verdict.INCONCLUSIVE: ("Could not evaluate", _inconclusive),
        Verdict.SKIPPED: ("Skipped", _skipped),
    }[run.verdict]
    return one_line(f"{label}: {cause(run)}").removesuffix(".")


def reason_left_out(run: Run) -> str:
    """The run's reason, when the headline gives another cause or had to cut it."""
    return run.reason if run.reason and one_line(run.reason).removesuffix(".") not in headline(run) else ""


def _passed(run: Run) -> str:
    if not run.cases:
        return run.reason or _skipped(run)
    statuses = Counter(case.status for case in run.cases)
    passing = f"{statuses[Status.PASSED] + statuses[Status.FIXED]:,} of {count(len(run.cases), 'case')} passing"
    if run.mode is not Mode.PR:
        return passing
    inherited = statuses[Status.FAILING]
    return f"no new failures, {passing}" + (f", {inherited:,} already failing on {base_name(run)}" if inherited else "")


def _blocked(run: Run) -> str:
    cases = [case for case in run.cases if case.blocks]
    if not cases:
        return run.reason or f"{_families_with(run, Verdict.BLOCKED) or 'the run'} failed"
    lapsed = sum(_acceptance_lapsed(run, case) for case in cases)
    others = len(cases) - lapsed
    causes = [
        count(others, "new failure" if run.mode is Mode.PR else "confirmed failure") if others else "",
        count(lapsed, "expired acceptance") if lapsed else "",
    ]
    families = [name for name, _ in Counter(case.family for case in cases).most_common()]
    return f"{' and '.join(filter(None, causes))} in {_named(families)}"


def _acceptance_lapsed(run: Run, case: CaseResult) -> bool:
    live = [acceptance.is_live(run.created.date()) for acceptance in case.acceptances]
    return case.status is not Status.REGRESSED and bool(live) and not any(live)


def _inconclusive(run: Run) -> str:
    if run.reason:
        return run.reason
    if errored := sum(case.status is Status.ERRORED for case in run.cases):
        return f"{errored:,} of {count(len(run.cases), 'case')} errored"
    families = _families_with(run, Verdict.INCONCLUSIVE)
    return f"too little could be judged in {families}" if families else "no case was judged"


def _skipped(run: Run) -> str:
    if run.reason:
        return run.reason
    return "no case needed to run" if run.acceptance_notes else "no change affects an agent or its cases"


def _families_with(run: Run, verdict: Verdict) -> str:
    return _named([family.name for family in run.families if family.verdict is verdict])


def _named(families: Sequence[str]) -> str:
    return listing(families, family_words) if len(families) <= 3 else f"{len(families):,} families"
