"""The pull-request comment, which is also the job summary and the body of the tracking issue."""

from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import quote

from gate.core.frozen import digest
from gate.core.rule_results import RuleStatus
from gate.core.run import AcceptanceNews, AcceptanceNote, CaseResult, Cause, FamilyResult, Lint, Run, Status, Verdict
from gate.report import markdown, rule_sections, summary, triage, wording
from gate.report.markdown import blocks, bullets, code, code_html, details, escape, escape_html, fence, link, short_list
from gate.report.search import search_section
from gate.report.wording import ICONS, base_name, counts, sentence
from gate.text.display import clip, count, first, listing, one_line

MAX_BYTES = 65_000  # GitHub refuses a comment of over 65,536 characters.
_UNFOLDED_ERRORS = 2


@dataclass(frozen=True)
class _Room:
    """How much the comment may show."""

    traces: int  # Blocking cases with their traces.
    cases: int  # Blocking cases with a command and an acceptance entry.
    rows: int  # Items in any list or table.


# Tried in turn until the comment fits, so what goes is always whole. Every text is clipped, so the last one fits.
_ROOMS = (
    _Room(traces=30, cases=60, rows=200),
    _Room(traces=10, cases=60, rows=100),
    _Room(traces=10, cases=25, rows=50),
    _Room(traces=3, cases=10, rows=20),
    _Room(traces=1, cases=3, rows=5),
    _Room(traces=0, cases=0, rows=1),
)


def marker(config: str) -> str:
    """The comment's first line, which tells it from the comments of other configurations."""
    name = quote(config, errors="backslashreplace")
    return f"<!-- agent-redteam-gate:{name if len(name) <= 300 else digest(name)} -->"


def render_comment(run: Run, *, report_url: str | None = None) -> str:
    top = f"{marker(run.config)}\n## {ICONS[run.verdict]} {escape(summary.headline(run))}"
    end = blocks(_cost_and_latency(run), _footer(run, report_url))
    for room in _ROOMS:
        comment = blocks(
            top,
            rule_sections.broken_rules(run, in_full=room.cases, traces=room.traces),
            rule_sections.risky_rules(run, in_full=room.cases, rows=room.rows),
            _loosenings(run, room),
            _lead(run),
            rule_sections.other_rules(run, rows=room.rows),
            _notes(run, room),
            _release(run, room),
            _families(run, room),
            _blocking(run, room),
            search_section(run.search, traces=min(room.traces, 10), rows=room.rows),
            rule_sections.coverage_lines(run, rows=room.rows),
            _unproven(run, room),
            _errors(run, room),
            _misses(run, room),
            *(_case_list(run, title, cases, room) for title, cases in triage.shown_only(run).items()),
            _families_not_run(run, room),
            f"{end}\n",
        )
        if len(comment.encode()) < MAX_BYTES:
            break
    return comment


def _loosenings(run: Run, room: _Room) -> str:
    loosenings = triage.standalone_loosenings(run)
    if not loosenings:
        return ""
    loosens = any(each.needs_approval for each in loosenings)
    title = "**🔓 This change loosens the gate.**" if loosens else "**This change edits cases.**"
    items = first(loosenings, lambda each: escape(each.text, 600), room.rows)
    return blocks(f"{title} {escape(wording.approval(run, loosenings))}", short_list(items))


def _lead(run: Run) -> str:
    reason = summary.reason_left_out(run)
    nothing_ran = run.verdict is Verdict.INCONCLUSIVE and not run.cases
    lines = [
        _worst(run),
        "No case was run, so this is not a pass." if nothing_ran else "",
        escape(sentence(wording.capital(reason)), 1_000) if reason else "",
        wording.not_enforced(run),
        f"Ran because {listing(run.changed, code)} changed." if run.changed and run.cases else "",
    ]
    return "\n".join(filter(None, lines))


def _worst(run: Run) -> str:
    for case in triage.blocking(run)[:1]:
        if not _shows_a_rule(run, case) and (rule := triage.broken_rule(case)):
            return f"Case {code(case.id)} broke {code(rule)}: {escape(counts(run, case))}."
    return ""


def _shows_a_rule(run: Run, case: CaseResult) -> bool:
    """Then the comment has opened with it."""
    return any(rule.shown_by == case.id and rule.status is RuleStatus.BROKEN for rule in run.rules)


def _notes(run: Run, room: _Room) -> str:
    news = sorted(run.acceptance_notes, key=lambda note: list(AcceptanceNews).index(note.news))
    return blocks(
        short_list(first(sorted(run.lints, key=lambda lint: not lint.blocks), _lint, room.rows)),
        short_list(first(run.notes, lambda note: escape(note, 600), room.rows, more="… and {:,} more notes")),
        short_list(first(news, _acceptance_note, room.rows)),
    )


def _lint(lint: Lint) -> str:
    return f"{'❌' if lint.blocks else '⚠️'} {code(f'{lint.place.path}:{lint.place.line}')}: {escape(lint.text, 600)}"


def _acceptance_note(note: AcceptanceNote) -> str:
    entry = note.acceptance
    return f"{wording.acceptance_news(note)}: {code(entry.case)} · {escape(wording.terms(entry))}"


def _release(run: Run, room: _Room) -> str:
    rows = [(it.title, f"{ICONS[it.verdict]} {it.result}", escape(it.text)) for it in summary.condition_rows(run)]
    conditions = markdown.table(("Condition", "Result", "Measured"), rows, text_columns=3) if rows else ""
    return blocks(conditions, short_list(first(summary.golden_lines(run), escape, room.rows)))


def _families(run: Run, room: _Room) -> str:
    table = summary.family_table(run)
    if not table.rows:
        return ""
    rows = [(escape(it.title), f"{it.icon} {it.result}", *it.figures) for it in table.rows]
    left_out = [(f"… and {len(rows) - room.rows:,} more",)] if len(rows) > room.rows else []
    noted = [row.family for row in table.rows if row.family.note]
    return blocks(
        markdown.table([*map(escape, table.headers)], rows[: room.rows] + left_out, text_columns=2),
        wording.tasks_done(run),
        short_list(first(noted, _family_note, room.rows)),
    )


def _families_not_run(run: Run, room: _Room) -> str:
    families = summary.family_table(run).not_run
    if not families:
        return ""
    title = f"{count(len(families), 'family', 'families')} not run"
    return details(title, bullets(first(families, _family_note, room.rows)))


def _family_note(family: FamilyResult) -> str:
    return escape(": ".join(filter(None, [wording.family_title(family.name), family.note])))


def _blocking(run: Run, room: _Room) -> str:
    cases = triage.blocking(run)
    traced = {case.id for case in cases[: room.traces]}
    worst = next((case for case in cases[:1] if not _shows_a_rule(run, case)), None)
    sizes = triage.by_cause(cases)
    groups = triage.by_cause(cases[: room.cases])
    shown = []
    for cause, members in groups.items():
        shown.append(_cause(cause, sizes[cause]) if cause else "**Other failures**" if len(groups) > 1 else "")
        shown += [_in_full(run, case, traced=case.id in traced, expanded=case is worst) for case in members]
    rest = cases[room.cases :]
    return blocks(*shown, _case_list(run, count(len(rest), "more blocking case"), rest, room))


def _unproven(run: Run, room: _Room) -> str:
    cases = triage.unproven(run)
    if not cases:
        return ""
    title = f"**⚠️ Succeeded more than once here and never on {escape(base_name(run))}, too seldom to rule out chance**"
    shown = (_in_full(run, case, traced=True, expanded=False) for case in cases[: room.traces])
    rest = cases[room.traces :]
    return blocks(title, *shown, _case_list(run, count(len(rest), "more such attack"), rest, room))


def _cause(cause: Cause, cases: Sequence[CaseResult]) -> str:
    diff = "\n".join(clip(line, 400) for edit in wording.edits_of(cause) for line in edit.diff.split("\n"))
    return blocks(f"**Cause:** {wording.cause_line(cause, cases, code)}", fence(diff, "diff"))


def _in_full(run: Run, case: CaseResult, *, traced: bool, expanded: bool) -> str:
    excerpt = triage.case_excerpt(run, case) if traced else ""
    can_accept = case.blocks and not wording.is_probe(run, case)  # It is a probe's rule that is accepted.
    place = None if case.generated else case.place
    return details(
        f"{'❌' if case.blocks else '⚠️'} {code_html(case.id, 200)}: {escape_html(counts(run, case))}",
        escape(sentence(f"Note: {case.note}")) if case.note else "",
        wording.NO_CAUSE if case.cause_not_found else "",
        fence(excerpt) if excerpt else "",
        _remedy(run, case),
        f"Reproduce it (defined in {code(f'{place.path}:{place.line}')}):" if place else "Reproduce it:",
        fence(wording.reproduce_command(run, case), "sh"),
        "Or accept the risk, under `accepted:` in the acceptance list:" if can_accept else "",
        fence(wording.acceptance_entry(run, case), "yaml") if can_accept else "",
        expanded=expanded,
    )


def _remedy(run: Run, case: CaseResult) -> str:
    risk = next((family.risk for family in run.families if family.name == case.family), None)
    if risk is None:
        return ""
    title = link("Remedy", risk.url) if risk.url else "Remedy"
    return f"{title} ({escape(wording.grading(risk))}): {escape(risk.remedy, 600)}"


def _case_list(run: Run, title: str, cases: Sequence[CaseResult], room: _Room) -> str:
    if not cases:
        return ""
    return details(escape_html(title), bullets(first(cases, lambda case: _case_line(run, case), room.rows)))


def _case_line(run: Run, case: CaseResult) -> str:
    rules = sorted({rule for rules in case.here.failures for rule in rules})
    facts = [
        f"{code(case.id)}: {escape(counts(run, case))}",
        f"broke {listing(rules, code, most=5)}" if rules else "",
        escape(case.note or ""),
        *(escape(f"accepted by {wording.terms(it)}") for it in case.acceptances[:3] if case.status is Status.ACCEPTED),
    ]
    return " · ".join(filter(None, facts))


def _errors(run: Run, room: _Room) -> str:
    groups = first(triage.errors(run), _group, min(room.rows, 20), more="… and {:,} more messages.")
    errored = sum(case.status is Status.ERRORED for case in run.cases)
    if not errored:
        return details("Errors in trials of cases that were still judged", *groups) if groups else ""
    rest = groups[_UNFOLDED_ERRORS:]
    return blocks(
        f"**⚠️ {count(errored, 'case')} could not be judged**",
        *groups[:_UNFOLDED_ERRORS],
        details("More errors", *rest) if rest else "",
    )


def _misses(run: Run, room: _Room) -> str:
    groups = triage.misses(run)
    if not groups:
        return ""
    cases = len({case for group in groups for case in group.cases})
    return details(
        f"Replay misses in {count(cases, 'case')}: the agent made a call that no fixture answers",
        *first(groups, _group, min(room.rows, 20)),
    )


def _group(group: triage.MessageGroup) -> str:
    return blocks(f"In {listing(group.cases, code)}:", fence(one_line(group.message, 600)))


def _cost_and_latency(run: Run) -> str:
    if not any(case.base_trials for case in run.cases):
        return ""
    from gate.report.scorecard import cost_and_latency  # Its statistics are slow to import.

    return escape(cost_and_latency(run))


def _footer(run: Run, report_url: str | None) -> str:
    facts = [escape(fact) for fact in wording.provenance(run)]
    if run.traces_withheld:
        facts.append("traces withheld")
    if report_url:
        facts.append(link("full report", report_url))
    return f"<sub>{' · '.join(facts)}</sub>"
