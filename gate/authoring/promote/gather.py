"""The mode `promote`: gathers failures from files and from a history, and makes cases of them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from gate.authoring.promote.promotion import Options, Promotion, promote
from gate.authoring.promote.sources import FailedTrace, from_files, from_history
from gate.core.errors import UsageError
from gate.core.repository.snapshot import Snapshot
from gate.live.drift.conversation import BadLine
from gate.live.history.store import History
from gate.pipeline.score import LineJudge
from gate.spec.load import load_config
from gate.spec.recorded_agents import RecordedAgents


@dataclass(frozen=True)
class FailureSources:
    files: Sequence[Path] = ()
    history: AbstractContextManager[History] | None = None  # Not yet opened.
    ids: Sequence[str] = ()  # Only these, even where no check has failed them.
    correction: str | None = None  # The right answer to the one that `ids` names.


def promote_failures(
    sources: FailureSources,
    snapshot: Snapshot,
    config: str,
    env: Mapping[str, str],
    options: Options,
    *,
    asks_judge: bool,
) -> Promotion:
    """Writes nothing. Raises `UsageError`."""
    with ExitStack() as held:
        settings, ask_judge = load_config(snapshot, config), None
        if asks_judge:
            ask_judge = held.enter_context(LineJudge(env, settings.judging_model, settings.limits)).finish
        failures = from_files(sources.files, RecordedAgents.load(settings, snapshot, config), sources.ids, ask_judge)
        if sources.history:
            failures = chain(failures, from_history(held.enter_context(sources.history), config, sources.ids))
        return promote(_picked(failures, sources), snapshot, config, env, options, ask_judge)


def _picked(failures: Iterable[FailedTrace | BadLine], sources: FailureSources) -> Iterator[FailedTrace | BadLine]:
    missing, has_bad_lines = dict.fromkeys(sources.ids), False
    for each in failures:
        if isinstance(each, FailedTrace):
            missing.pop(each.id, None)
            yield (
                replace(each, correction=sources.correction, is_corrected_by_hand=True) if sources.correction else each
            )
        else:
            has_bad_lines = True
            yield each
    if missing and not has_bad_lines:
        raise UsageError(f"No conversation or failed case has the id `{next(iter(missing))}`, so nothing was promoted.")
