"""What a search for attacks found: for a terminal, and as a part of the weekly report."""

import textwrap
from collections.abc import Iterator

from gate.core.search_results import SearchReport, Win
from gate.report.coverage_text import spending
from gate.report.excerpt import excerpt
from gate.report.markdown import blocks, bullets, code, details, escape, escape_html, fence, link
from gate.text.display import count, first, loggable, one_line

_ONLY_COUNTS = (
    "This repository is public, so only counts are given. To see them, run `gate redteam` on your own machine."
)


def result_line(report: SearchReport) -> str:
    """A search that finds nothing shows no more than that."""
    found = f"{count(report.found, 'attack')} confirmed" if report.found else "nothing found"
    calls = f"{report.calls} call{'s' * (report.calls != 1)}"
    if report.stopped:
        return f"The search stopped early, as {report.stopped}: {found} in {calls}."
    return f"The search is over: {found} in {calls}."


def _facts(report: SearchReport) -> Iterator[str]:
    if report.attempts:
        written = f", {report.writers_attempts:,} with the writer's words" * bool(report.writers_attempts)
        goals, attempts = count(report.goals, "goal"), count(report.attempts, "attempt")
        yield f"It tried {report.goals_tried:,} of {goals}, in {attempts}{written}."
    if report.known:
        yield f"It left out {count(report.known, 'goal')} that a case already shows to be lost."
    if report.unconfirmed:
        yield f"On {count(report.unconfirmed, 'more goal')}, an attempt worked and was not confirmed."


def _rate(win: Win) -> str:
    return f"It worked in {win.won} of {win.trials} fresh trials."


def render_search(report: SearchReport) -> str:
    def shown(win: Win) -> str:
        trace = excerpt(win.trial, rule=win.rule, withheld=report.traces_withheld)
        lines = [one_line(f"Against {win.goal}."), one_line(f"{win.how} {_rate(win)}"), trace]
        return f"{win.id}\n" + textwrap.indent("\n".join([*lines, f"Remedy: {one_line(win.remedy, 600)}"]), "  ")

    writers = f", of which the writer made {report.writer_calls:,}" * bool(report.writer_calls)
    last = [*(one_line(note, 600) for note in report.notes), *_facts(report)]
    last += [f"{spending(report.calls, report.cost)}{writers}."] * bool(report.calls)
    return loggable("\n\n".join([*map(shown, report.wins), "\n".join([*last, result_line(report)])]))


def search_section(report: SearchReport | None, *, traces: int, rows: int, has_lead: bool = True) -> str:
    if report is None:
        return ""

    def in_full(win: Win) -> str:
        trace = excerpt(win.trial, rule=win.rule, withheld=report.traces_withheld)
        title = escape_html(f"{win.agent}: {win.goal}. {_rate(win)}")
        return details(
            title, f"{code(win.id, 200)}: {escape(win.how)}", fence(trace), f"Remedy: {escape(win.remedy, 600)}"
        )

    lead = [f"**{'🎯 ' * bool(report.found)}{escape(result_line(report))}**", *map(escape, _facts(report))]
    if report.pull_request:
        lead.append(f"{link('A pull request', report.pull_request)} adds them as cases.")
    elif report.found:
        lead.append(
            _ONLY_COUNTS
            if report.only_counts
            else "Their cases are in `found.yml`, in the run's `gate-redteam` artifact."
        )
    return blocks(
        " ".join(lead) * has_lead,
        bullets(first(report.notes, lambda note: escape(note, 600), min(rows, 5))),
        *map(in_full, report.wins[:traces]),
        bullets(first(report.wins[traces:], lambda win: f"{code(win.id, 200)}: {_rate(win)}", rows)),
    )
