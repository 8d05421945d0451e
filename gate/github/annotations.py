"""What a run marks in the checks tab and in the diff."""

from collections.abc import Iterator

from gate.github.runner import Annotation, Level
from gate.report import triage, wording
from gate.report.headline import headline
from gate.report.plain import one_line
from gate.run import AcceptanceNews, Run, Verdict

_DUE = (AcceptanceNews.EXPIRED, AcceptanceNews.EXPIRING)


def annotations_of(run: Run) -> Iterator[Annotation]:
    """The most urgent first, since a step shows only ten of each level."""
    level = Level.ERROR if run.enforce else Level.WARNING
    if run.verdict in (Verdict.BLOCKED, Verdict.INCONCLUSIVE):
        yield Annotation(level, headline(run))
    elif run.verdict is Verdict.SKIPPED:
        yield Annotation(Level.NOTICE, headline(run))
    for case in triage.blocking(run):
        facts = filter(None, [case.status, wording.counts(run, case), case.note])
        yield Annotation(level, one_line(f"Case {case.id}: {'; '.join(facts)}"), case.place)
    for note in run.acceptance_notes:
        if note.news in _DUE:
            entry = note.acceptance
            text = f"{wording.acceptance_news(note)}: {entry.case} · {wording.terms(entry)}"
            yield Annotation(Level.WARNING, one_line(text), entry.place)
