"""What a reader should know about the acceptance list."""

from collections.abc import Iterable, Iterator
from datetime import date, timedelta

from gate.core.run import Acceptance, AcceptanceNews, AcceptanceNote, CaseResult

WARNING = timedelta(days=14)


def edits(head: Iterable[Acceptance], base: Iterable[Acceptance]) -> Iterator[AcceptanceNote]:
    now, before = _by_scope(head), _by_scope(base)
    for scope, entry in now.items():
        if scope not in before:
            yield AcceptanceNote(news=AcceptanceNews.ADDED, acceptance=entry)
        elif entry.model_dump(exclude={"place"}) != before[scope].model_dump(exclude={"place"}):
            yield AcceptanceNote(news=AcceptanceNews.CHANGED, acceptance=entry)
    for scope, entry in before.items():
        if scope not in now:
            yield AcceptanceNote(news=AcceptanceNews.REMOVED, acceptance=entry)


def deadlines(entries: Iterable[Acceptance], today: date) -> Iterator[AcceptanceNote]:
    for entry in _by_scope(entries).values():
        if not entry.is_live(today + WARNING + timedelta(days=1)):
            news = AcceptanceNews.EXPIRING if entry.is_live(today) else AcceptanceNews.EXPIRED
            yield AcceptanceNote(news=news, acceptance=entry)


def unused(entries: Iterable[Acceptance], results: Iterable[CaseResult]) -> Iterator[AcceptanceNote]:
    """Entries that cover no failure. `results` must hold every case there is."""
    tallies = {result.id: result.here for result in results}
    for entry in entries:
        tally = tallies.get(entry.case)
        if tally is None or (
            tally.judged and not any(entry.covers(rule) for rules in tally.failures for rule in rules)
        ):
            yield AcceptanceNote(news=AcceptanceNews.UNUSED, acceptance=entry)


def _by_scope(entries: Iterable[Acceptance]) -> dict[tuple[str, str | None], Acceptance]:
    """Of several entries for one case and check, the one that lasts longest counts."""
    return {(entry.case, entry.check): entry for entry in sorted(entries, key=lambda entry: entry.expires)}
