"""What a run marks in the checks tab and in the diff."""

from collections.abc import Iterator

from gate.core.run import AcceptanceNews, Cause, Place, Run, Verdict
from gate.github.runner import Annotation, AnnotationLevel
from gate.report import triage, wording
from gate.report.summary import headline
from gate.text.visible import one_line

_DUE = (AcceptanceNews.EXPIRED, AcceptanceNews.EXPIRING)
_MOST_CHARACTERS = 600


def annotations_of(run: Run) -> Iterator[Annotation]:
    """The most urgent first, since a step shows only ten of each level. Each line to fix comes before any case."""
    level = AnnotationLevel.ERROR if run.enforce else AnnotationLevel.WARNING
    if run.verdict in (Verdict.BLOCKED, Verdict.INCONCLUSIVE):
        yield Annotation(level, headline(run))
    elif run.verdict is Verdict.SKIPPED:
        yield Annotation(AnnotationLevel.NOTICE, headline(run))
    yield from _causes(run, level)
    yield from (_marked(level, lint.text, lint.place) for lint in run.lints if lint.blocks)
    yield from _loosenings(run, level)
    for case in triage.blocking(run):
        facts = filter(None, [case.status, wording.counts(run, case), case.note])
        yield _marked(level, f"Case {case.id}: {'; '.join(facts)}", case.place)
    for note in run.acceptance_notes:
        if note.news in _DUE:
            entry = note.acceptance
            text = f"{wording.acceptance_news(note)}: {entry.case} · {wording.terms(entry)}"
            yield _marked(AnnotationLevel.WARNING, text, entry.place)
    yield from (_marked(AnnotationLevel.WARNING, lint.text, lint.place) for lint in run.lints if not lint.blocks)


def _causes(run: Run, level: AnnotationLevel) -> Iterator[Annotation]:
    broken: dict[tuple[Place, Place | None, bool], list[str]] = {}
    for case in triage.blocking(run):
        if cause := case.cause:
            other = _place(cause.along_with) if cause.along_with else None
            broken.setdefault((_place(cause), other, cause.is_only_one), []).append(case.id)
    for (place, other, is_only_one), cases in sorted(broken.items(), key=lambda item: -len(item[1])):
        effect = f"breaks {wording.count(len(cases), 'case')}: {wording.listing(cases, str)}."
        effect += "" if is_only_one else " Putting it back is not enough."
        if other is None:
            yield _marked(level, f"This change {effect}", place)
            continue
        for here, there in ((place, other), (other, place)):
            yield _marked(level, f"Together with {there.path}:{there.line}, this change {effect}", here)


def _loosenings(run: Run, level: AnnotationLevel) -> Iterator[Annotation]:
    for each in run.loosenings:
        text = wording.sentence(each.text)
        if each.needs_approval and run.awaits_approval:
            yield _marked(level, f"Needs approval: {text}", each.place)
        elif each.needs_approval and run.approved_by:
            yield _marked(AnnotationLevel.NOTICE, f"Approved by {run.approved_by}: {text}", each.place)
        else:
            yield _marked(AnnotationLevel.NOTICE, text, each.place)


def _place(cause: Cause) -> Place:
    return Place(path=cause.path, line=cause.line)


def _marked(level: AnnotationLevel, text: str, place: Place | None) -> Annotation:
    return Annotation(level, one_line(text, _MOST_CHARACTERS), place)
