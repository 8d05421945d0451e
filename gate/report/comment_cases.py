"""The parts of the comment that tell of cases: what blocks, what errored, and what is only shown."""

from collections.abc import Sequence
from dataclasses import dataclass

from gate.core.run import CaseResult, Cause, Risk, Run, Status
from gate.report import triage
from gate.report.excerpt import excerpt
from gate.report.markdown import blocks, bullets, code, code_html, details, escape, escape_html, fence, link
from gate.report.next_steps import acceptance_entry, reproduce_command
from gate.report.wording import (
    NO_CAUSE,
    base_name,
    cause_line,
    count,
    counts,
    edits_of,
    first,
    grading,
    listing,
    risk_of,
    sentence,
    shown_only_titles,
    terms,
)
from gate.text.visible import clip, one_line

_UNFOLDED_ERRORS = 2


@dataclass(frozen=True)
class Room:
    """How much the comment may show."""

    traces: int  # Blocking cases with their traces.
    cases: int  # Blocking cases with a command and an acceptance entry.
    rows: int  # Items in any list or table.


def blocking_section(run: Run, room: Room) -> str:
    cases = triage.blocking(run)
    traced = {case.id for case in cases[: room.traces]}
    sizes = triage.by_cause(cases)
    groups = triage.by_cause(cases[: room.cases])
    shown = []
    for cause, members in groups.items():
        shown.append(_cause(cause, sizes[cause]) if cause else "**Other failures**" if len(groups) > 1 else "")
        shown += [_in_full(run, case, traced=case.id in traced, expanded=case is cases[0]) for case in members]
    rest = cases[room.cases :]
    return blocks(*shown, _case_list(run, count(len(rest), "more blocking case"), rest, room))


def unproven_section(run: Run, room: Room) -> str:
    cases = triage.unproven(run)
    if not cases:
        return ""
    title = f"**⚠️ Succeeded more than once here and never on {escape(base_name(run))}, too seldom to rule out chance**"
    shown = (_in_full(run, case, traced=True, expanded=False) for case in cases[: room.traces])
    rest = cases[room.traces :]
    return blocks(title, *shown, _case_list(run, count(len(rest), "more such attack"), rest, room))


def _cause(cause: Cause, cases: Sequence[CaseResult]) -> str:
    diff = "\n".join(clip(line, 400) for edit in edits_of(cause) for line in edit.diff.split("\n"))
    return blocks(f"**Cause:** {cause_line(cause, cases, code)}", fence(diff, "diff"))


def _in_full(run: Run, case: CaseResult, *, traced: bool, expanded: bool) -> str:
    trial = triage.telling_trial(case) if traced else None
    place = None if case.generated else case.place
    return details(
        f"{'❌' if case.blocks else '⚠️'} {code_html(case.id, 200)}: {escape_html(counts(run, case))}",
        escape(sentence(f"Note: {case.note}")) if case.note else "",
        NO_CAUSE if case.cause_not_found else "",
        fence(excerpt(trial, rule=case.rule, withheld=run.traces_withheld)) if trial else "",
        _remedy(risk_of(run, case)),
        f"Reproduce it (defined in {code(f'{place.path}:{place.line}')}):" if place else "Reproduce it:",
        fence(reproduce_command(run, case), "sh"),
        "Or accept the risk, under `accepted:` in the acceptance list:" if case.blocks else "",
        fence(acceptance_entry(run, case), "yaml") if case.blocks else "",
        expanded=expanded,
    )


def _remedy(risk: Risk | None) -> str:
    if risk is None:
        return ""
    title = link("Remedy", risk.url) if risk.url else "Remedy"
    return f"{title} ({escape(grading(risk))}): {escape(risk.remedy, 600)}"


def errors_section(run: Run, room: Room) -> str:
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


def misses_section(run: Run, room: Room) -> str:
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


def shown_only_section(run: Run, room: Room) -> str:
    lists = ((title, triage.shown_only(run, status)) for status, title in shown_only_titles(run).items())
    return blocks(*(_case_list(run, f"{len(cases):,} {title}", cases, room) for title, cases in lists))


def _case_list(run: Run, title: str, cases: Sequence[CaseResult], room: Room) -> str:
    if not cases:
        return ""
    return details(escape_html(title), bullets(first(cases, lambda case: _case_line(run, case), room.rows)))


def _case_line(run: Run, case: CaseResult) -> str:
    rules = sorted({rule for rules in case.here.failures for rule in rules})
    facts = [
        f"{code(case.id)}: {escape(counts(run, case))}",
        f"broke {listing(rules, code, most=5)}" if rules else "",
        escape(case.note or ""),
        *(escape(f"accepted by {terms(entry)}") for entry in case.acceptances[:3] if case.status is Status.ACCEPTED),
    ]
    return " · ".join(filter(None, facts))
