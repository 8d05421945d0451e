"""A run's verdict and its cause, in one line."""

from collections import Counter
from collections.abc import Sequence

from gate.core.run import CaseResult, Mode, Run, Status, Verdict
from gate.report.release import why_closed, why_open, why_unknown
from gate.report.wording import base_name, count, family_words, listing
from gate.text.visible import one_line


def headline(run: Run) -> str:
    """Plain text. It may hold names from the repository, and never anything that a model said."""
    label, cause = {
        Verdict.PASS: ("Baseline recorded" if run.mode is Mode.BASELINE and run.can_be_baseline else "Passed", _passed),
        Verdict.BLOCKED: ("Blocked" if run.enforce else "Would be blocked", _blocked),
        Verdict.INCONCLUSIVE: ("Not finished" if run.partial else "Could not evaluate", _inconclusive),
        Verdict.SKIPPED: ("Skipped", _skipped),
    }[run.verdict]
    return one_line(f"{label}: {cause(run)}").removesuffix(".")


def reason_left_out(run: Run) -> str:
    """The run's reason, when the headline gives another cause or had to cut it."""
    return run.reason if run.reason and one_line(run.reason).removesuffix(".") not in headline(run) else ""


def _passed(run: Run) -> str:
    if run.release:
        return why_open(run.release)
    if not run.cases:
        return run.reason or _skipped(run)
    statuses = Counter(case.status for case in run.cases)
    passing = f"{statuses[Status.PASSED] + statuses[Status.FIXED]:,} of {count(len(run.cases), 'case')} passing"
    if run.mode is not Mode.PR:
        return passing
    if unproven := sum(case.unproven for case in run.cases):
        return f"but {count(unproven, 'attack')} succeeded repeatedly here and never on {base_name(run)}; {passing}"
    inherited = sum(case.status is Status.FAILING and bool(case.base and case.base.failed) for case in run.cases)
    return f"no new failures, {passing}" + (f", {inherited:,} already failing on {base_name(run)}" if inherited else "")


def _blocked(run: Run) -> str:
    if run.release:
        return why_closed(run.release)
    cases = [case for case in run.cases if case.blocks]
    approval = "this change loosens the gate, and needs approval" if run.awaits_approval else ""
    if not cases:
        return approval or run.reason or f"{_families_with(run, Verdict.BLOCKED) or 'the run'} failed"
    causes = [
        count(number, noun) for noun, number in Counter(_sort_of_failure(run, case) for case in cases).most_common()
    ]
    families = [name for name, _ in Counter(case.family for case in cases).most_common()]
    return "; ".join(filter(None, [f"{listing(causes, str)} in {_named(families)}", approval]))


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
        return why_unknown(run.release)
    return f"too little could be judged in {families}" if families else "no case was judged"


def _skipped(run: Run) -> str:
    if run.reason:
        return run.reason
    return "no case needed to run" if run.acceptance_notes else "no change affects an agent or its cases"


def _families_with(run: Run, verdict: Verdict) -> str:
    return _named([family.name for family in run.families if family.verdict is verdict])


def _named(families: Sequence[str]) -> str:
    return listing(families, family_words) if len(families) <= 3 else f"{len(families):,} families"
