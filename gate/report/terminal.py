"""The report for a terminal or the runner's log."""

import textwrap
from collections.abc import Sequence

from gate.core.run import AcceptanceNote, CaseResult, Cause, FamilyResult, Lint, Run
from gate.report import triage, wording
from gate.report.coverage import CoverageView
from gate.report.search import render_search
from gate.report.summary import condition_rows, family_table, golden_lines, headline, reason_left_out
from gate.report.touched import ShownRule, place, touched
from gate.report.wording import reproduce_command
from gate.text.display import count, first, listing, loggable, one_line

_MOST_TRACES = 5
_MOST_LINES = 20


def render_terminal(run: Run, *, run_file: str | None = None) -> str:
    """Ends with the verdict, where the eye rests after a long run. There is no final newline.

    `run_file` is where the reader will find run.json, if not in the default folder.
    """
    rules = touched(run)
    broken = [each for each in rules if each.is_broken][:_MOST_TRACES]
    listed = [each for each in rules if not any(each is told for told in broken)]
    parts = [
        *first(
            triage.blocking(run),
            lambda case: _blocking(run, case, run_file),
            _MOST_TRACES,
            more="… and {:,} more block.",
        ),
        *(_cause(cause, cases) for cause, cases in triage.by_cause(triage.blocking(run)).items() if cause),
        *first(triage.unproven(run), lambda case: _blocking(run, case, run_file), _MOST_TRACES),
        *first(triage.errors(run), lambda group: _group("Error", group), _MOST_TRACES),
        *first(triage.misses(run), lambda group: _group("Replay miss", group), _MOST_TRACES),
        _table(run),
        wording.tasks_done(run),
        "\n".join(first(family_table(run).not_run, _not_run, _MOST_LINES)),
        "\n".join(f"{title} ({listing(cases, _id)})" for title, cases in triage.shown_only(run).items()),
        "\n".join(first(run.notes, lambda note: one_line(note, 600), _MOST_LINES)),
        "\n".join(first(run.acceptance_notes, _acceptance_note, _MOST_LINES)),
        "\n".join(first(run.lints, _lint, _MOST_LINES)),
        "\n".join(first(golden_lines(run), one_line, _MOST_LINES)),
        "\n".join(one_line(f"{row.title}: {row.result.lower()}. {row.text}") for row in condition_rows(run)),
        _coverage(run),
        render_search(run.search) if run.search else "",
        _rules(listed),
        *(_broken(each, run_file) for each in broken),
        _loosenings(run),
        _verdict(run),
    ]
    return loggable("\n\n".join(filter(None, parts)))


def _id(case: CaseResult) -> str:
    return one_line(case.id, 200)


def _blocking(run: Run, case: CaseResult, run_file: str | None) -> str:
    lines = [
        one_line(case.note or ""),
        wording.NO_CAUSE if case.cause_not_found else "",
        triage.case_excerpt(run, case),
        f"Reproduce: {reproduce_command(run, case, run_file)}",
    ]
    body = textwrap.indent("\n".join(filter(None, lines)), "  ")
    label = "Unproven" if case.unproven else case.status.capitalize()
    return f"{label}: {_id(case)}, {wording.counts(run, case)}\n{body}"


def _cause(cause: Cause, cases: Sequence[CaseResult]) -> str:
    diff = "\n".join(edit.diff for edit in wording.edits_of(cause))
    return f"Cause: {one_line(wording.cause_line(cause, cases))}\n{textwrap.indent(diff, '  ')}"


def _lint(lint: Lint) -> str:
    return one_line(f"{lint.place.path}:{lint.place.line}: {'error' if lint.blocks else 'warning'}: {lint.text}", 600)


def _broken(each: ShownRule, run_file: str | None) -> str:
    run, sides = each.run, each.contrast()
    if sides:
        passed, failed = (textwrap.indent(side, "  ") for side in (sides.passed, sides.failed))
        traces = [sides.opening, f"On {wording.base_name(run)}:", passed, "With this change:", failed]
    else:
        traces = [triage.case_excerpt(run, each.case)] if each.case else []
    lines = [each.evidence(), each.facts(), each.diff, *traces, each.standing()]
    lines += ["accepted:", wording.acceptance_entry(run, each.rule)] if each.needs_acceptance else []
    if each.case and each.probe and each.probe.case:
        lines.append(f"Reproduce: {reproduce_command(run, each.case, run_file)}")
        lines.append(f"Keep it as a case: {wording.adopt_command(run, each.probe.id, run_file)}")
    return "\n".join([f"Broken: {each.claim()}", *(textwrap.indent(line, "  ") for line in lines if line)])


def _rules(rules: Sequence[ShownRule]) -> str:
    standing = next((each.standing() for each in rules if each.is_risky and each.loosening), "")
    return "\n".join(filter(None, [*first(rules, _rule, _MOST_LINES, more="… and {:,} more rules"), standing]))


def _rule(each: ShownRule) -> str:
    rule = each.rule
    words = [f"{rule.status.capitalize()}: {place(rule)} is {rule.change}.", each.evidence(), each.facts()]
    return "\n".join([" ".join(filter(None, words)), textwrap.indent(each.diff, "  ")])


def _coverage(run: Run) -> str:
    if run.coverage is None:
        return ""
    view = CoverageView(run.coverage)
    notes = first(run.coverage.notes, lambda note: one_line(note, 600), _MOST_TRACES)
    return "\n".join([f"Coverage: {view.headline}. {view.gaps}".rstrip(), *notes])


def _loosenings(run: Run) -> str:
    loosenings = triage.standalone_loosenings(run)
    lines = first(loosenings, lambda each: f"  {one_line(each.text, 600)}", _MOST_LINES)
    return "\n".join(["This change edits the gate itself:", *lines, wording.approval(run, loosenings)]) if lines else ""


def _group(label: str, group: triage.MessageGroup) -> str:
    cases = listing(group.cases, lambda case: one_line(case, 120))
    return f"{label} in {count(len(group.cases), 'case')} ({cases}):\n  {one_line(group.message, 600)}"


def _acceptance_note(note: AcceptanceNote) -> str:
    return one_line(f"{wording.acceptance_news(note)}: {note.acceptance.case} · {wording.terms(note.acceptance)}")


def _not_run(family: FamilyResult) -> str:
    return one_line(f"Not run: {family.name}" + (f" ({family.note})" if family.note else ""))


def _table(run: Run) -> str:
    table = family_table(run)
    if not table.rows:
        return ""
    from tabulate import tabulate

    rows = [(row.title, row.result, *row.figures) for row in table.rows]
    alignment = ["left", "left", *["right"] * (len(table.headers) - 2)]
    return tabulate(rows, table.headers, disable_numparse=True, colalign=alignment)


def _verdict(run: Run) -> str:
    lines = [" · ".join(wording.provenance(run)), headline(run), reason_left_out(run), wording.not_enforced(run)]
    return "\n".join(filter(None, lines))
