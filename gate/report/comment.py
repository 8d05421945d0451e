"""The pull-request comment, which is also the job summary and the body of the tracking issue."""

from collections.abc import Callable
from urllib.parse import quote

from gate.core.frozen import digest
from gate.core.run import AcceptanceNews, AcceptanceNote, FamilyResult, Lint, Run, Verdict
from gate.report import release, triage, wording
from gate.report.comment_cases import (
    Room,
    blocking_section,
    errors_section,
    misses_section,
    shown_only_section,
    unproven_section,
)
from gate.report.headline import headline, reason_left_out
from gate.report.markdown import blocks, bullets, code, details, escape, link, short_list
from gate.report.table import FamilyRow, family_table
from gate.report.wording import ICONS, count, first, listing, sentence

MAX_BYTES = 65_000  # GitHub refuses a comment of over 65,536 characters.
# Tried in turn until the comment fits, so what goes is always whole. Every text is clipped, so the last one fits.
_ROOMS = (
    Room(traces=30, cases=60, rows=200),
    Room(traces=10, cases=60, rows=100),
    Room(traces=10, cases=25, rows=50),
    Room(traces=3, cases=10, rows=20),
    Room(traces=1, cases=3, rows=5),
    Room(traces=0, cases=0, rows=1),
)


def marker(config: str) -> str:
    """The comment's first line, which tells it from the comments of other configurations."""
    name = quote(config, errors="backslashreplace")
    return f"<!-- agent-redteam-gate:{name if len(name) <= 300 else digest(name)} -->"


def render_comment(run: Run, *, report_url: str | None = None) -> str:
    top = f"{marker(run.config)}\n## {ICONS[run.verdict]} {escape(headline(run))}"
    end = blocks(_cost_and_latency(run), _footer(run, report_url))
    for room in _ROOMS:
        comment = blocks(top, *(section(run, room) for section in _SECTIONS), end) + "\n"
        if len(comment.encode()) < MAX_BYTES:
            break
    return comment


def _loosenings(run: Run, room: Room) -> str:
    if not run.loosenings:
        return ""
    loosens = any(each.needs_approval for each in run.loosenings)
    title = "**🔓 This change loosens the gate.**" if loosens else "**This change edits cases.**"
    items = first(run.loosenings, lambda each: escape(each.text, 600), room.rows)
    return blocks(f"{title} {escape(wording.approval(run))}", short_list(items))


def _lints(run: Run, room: Room) -> str:
    return short_list(first(sorted(run.lints, key=lambda lint: not lint.blocks), _lint, room.rows))


def _lint(lint: Lint) -> str:
    return f"{'❌' if lint.blocks else '⚠️'} {code(f'{lint.place.path}:{lint.place.line}')}: {escape(lint.text, 600)}"


def _lead(run: Run, room: Room) -> str:
    reason = reason_left_out(run)
    nothing_ran = run.verdict is Verdict.INCONCLUSIVE and not run.cases
    lines = [
        _worst(run),
        "No case was run, so this is not a pass." if nothing_ran else "",
        escape(sentence(reason[:1].upper() + reason[1:]), 1_000) if reason else "",
        wording.not_enforced(run),
        f"Ran because {listing(run.changed, code)} changed." if run.changed and run.cases else "",
    ]
    return "\n".join(filter(None, lines))


def _worst(run: Run) -> str:
    for case in triage.blocking(run)[:1]:
        if rule := triage.broken_rule(case):
            return f"Case {code(case.id)} broke {code(rule)}: {escape(wording.counts(run, case))}."
    return ""


def _notes(run: Run, room: Room) -> str:
    news = sorted(run.acceptance_notes, key=lambda note: list(AcceptanceNews).index(note.news))
    return blocks(
        short_list(first(run.notes, lambda note: escape(note, 600), room.rows, more="… and {:,} more notes")),
        short_list(first(news, _acceptance_note, room.rows)),
    )


def _acceptance_note(note: AcceptanceNote) -> str:
    entry = note.acceptance
    return f"{wording.acceptance_news(note)}: {code(entry.case)} · {escape(wording.terms(entry))}"


def _release(run: Run, room: Room) -> str:
    rows = [(it.title, f"{ICONS[it.verdict]} {it.result}", escape(it.text)) for it in release.condition_rows(run)]
    table = "\n".join(f"| {' | '.join(row)} |" for row in (release.HEADERS, ["---"] * len(release.HEADERS), *rows))
    return blocks(table if rows else "", short_list(first(release.golden_lines(run), escape, room.rows)))


def _families(run: Run, room: Room) -> str:
    table = family_table(run)
    if not table.rows:
        return ""
    lines = [
        " | ".join(map(escape, table.headers)),
        " | ".join(["---", "---", *["--:"] * (len(table.headers) - 2)]),
        *first(table.rows, _row, room.rows),
    ]
    noted = [row.family for row in table.rows if row.family.note]
    notes = short_list(first(noted, _family_note, room.rows))
    return blocks("\n".join(f"| {line} |" for line in lines), wording.tasks_done(run), notes)


def _row(row: FamilyRow) -> str:
    return " | ".join([escape(row.title), f"{ICONS[row.family.verdict]} {row.result}", *row.figures])


def _families_not_run(run: Run, room: Room) -> str:
    families = family_table(run).not_run
    if not families:
        return ""
    title = f"{count(len(families), 'family', 'families')} not run"
    return details(title, bullets(first(families, _family_note, room.rows)))


def _family_note(family: FamilyResult) -> str:
    return escape(": ".join(filter(None, [wording.family_title(family.name), family.note])))


def _cost_and_latency(run: Run) -> str:
    if not any(case.base_trials for case in run.cases):
        return ""
    from gate.report.scorecard_line import cost_and_latency  # Its statistics are slow to import.

    return escape(cost_and_latency(run))


def _footer(run: Run, report_url: str | None) -> str:
    facts = [escape(fact) for fact in wording.provenance(run)]
    if run.traces_withheld:
        facts.append("traces withheld")
    if report_url:
        facts.append(link("full report", report_url))
    return f"<sub>{' · '.join(facts)}</sub>"


_SECTIONS: tuple[Callable[[Run, Room], str], ...] = (
    _loosenings,
    _lead,
    _lints,
    _notes,
    _release,
    _families,
    blocking_section,
    unproven_section,
    errors_section,
    misses_section,
    shown_only_section,
    _families_not_run,
)
