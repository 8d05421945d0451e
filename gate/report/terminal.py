"""The report for a terminal or the runner's log."""

import textwrap
from collections.abc import Sequence

from gate.core.run import AcceptanceNote, CaseResult, Cause, FamilyResult, Lint, Run
from gate.report import triage, wording
from gate.report.summary import condition_rows, family_table, golden_lines, headline, reason_left_out
from gate.report.wording import reproduce_command
from gate.text.display import count, first, listing, loggable, one_line

_MOST_TRACES = 5
_MOST_LINES = 20


def render_terminal(run: Run) -> str:
    """Ends with the verdict, where the eye rests after a long run. There is no final newline."""
    parts = [
        *first(triage.blocking(run), lambda case: _blocking(run, case), _MOST_TRACES, more="… and {:,} more block."),
        *(_cause(cause, cases) for cause, cases in triage.by_cause(triage.blocking(run)).items() if cause),
        *first(triage.unproven(run), lambda case: _blocking(run, case), _MOST_TRACES),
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
        _loosenings(run),
        _verdict(run),
    ]
    return loggable("\n\n".join(filter(None, parts)))


def _id(case: CaseResult) -> str:
    return one_line(case.id, 200)


def _blocking(run: Run, case: CaseResult) -> str:
    lines = [
        one_line(case.note or ""),
        wording.NO_CAUSE if case.cause_not_found else "",
        triage.case_excerpt(run, case),
        f"Reproduce: {reproduce_command(run, case)}",
    ]
    body = textwrap.indent("\n".join(filter(None, lines)), "  ")
    label = "Unproven" if case.unproven else case.status.capitalize()
    return f"{label}: {_id(case)}, {wording.counts(run, case)}\n{body}"


def _cause(cause: Cause, cases: Sequence[CaseResult]) -> str:
    diff = "\n".join(edit.diff for edit in wording.edits_of(cause))
    return f"Cause: {one_line(wording.cause_line(cause, cases))}\n{textwrap.indent(diff, '  ')}"


def _lint(lint: Lint) -> str:
    return one_line(f"{lint.place.path}:{lint.place.line}: {'error' if lint.blocks else 'warning'}: {lint.text}", 600)


def _loosenings(run: Run) -> str:
    lines = first(run.loosenings, lambda each: f"  {one_line(each.text, 600)}", _MOST_LINES)
    return "\n".join(["This change edits the gate itself:", *lines, wording.approval(run)]) if lines else ""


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
