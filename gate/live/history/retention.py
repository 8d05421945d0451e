"""What the history lets go of. Pages stay, and so does each window that opened an incident, with its traces."""

from collections.abc import Collection, Iterable
from functools import partial

from gate.core.trace import Outcome
from gate.live.history.database import Database
from gate.live.window import Failure, WindowSource
from gate.privacy.rewrite import rewritten
from gate.text.visible import clip

# For each source and configuration.
MOST_WINDOWS = 5000
MOST_WITH_TRACES = 100
# For each window.
MOST_FAILURES = 20
_MOST_CHARS = 8000


def trimmed(failures: Iterable[Failure], cited: Collection[str | None]) -> tuple[Failure, ...]:
    """Those that a page points at come first, and errors last."""
    ranked = sorted(failures, key=lambda each: (each.id not in cited, each.trial.outcome is not Outcome.FAILED))
    return tuple(
        each.model_copy(update={"trial": rewritten(each.trial, partial(clip, limit=_MOST_CHARS))})
        for each in ranked[:MOST_FAILURES]
    )


def prune(database: Database, source: WindowSource, config: str) -> None:
    stream, key = "source = ? AND config = ?", (source.value, config)
    for table, most in (("gate_windows", MOST_WINDOWS), ("gate_traces", MOST_WITH_TRACES)):
        query = f"SELECT started FROM {table} WHERE {stream} ORDER BY started DESC LIMIT 1 OFFSET ?"
        for (newest,) in database.run(query, *key, most):
            cited = f"SELECT opened_by FROM gate_pages WHERE {stream}"
            database.run(
                f"DELETE FROM {table} WHERE {stream} AND started <= ? AND id NOT IN ({cited})", *key, newest, *key
            )
