"""Carries a SQLite history from one workflow run to the next, as an artifact."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from gate.github.artifacts.transfer import Artifact, artifact_name
from gate.github.clients import Clients
from gate.github.evaluation import Evaluation
from gate.github.event import Event
from gate.github.rest import GitHubError, UnansweredError
from gate.github.routing import BASELINE_EVENTS
from gate.live.window import WindowSource

# A deployment can start a window too. Events that may handle a fork's code cannot.
HISTORY_EVENTS = (*BASELINE_EVENTS, "repository_dispatch")
_FILE = "history.db"
# Each run leaves a whole copy, and only the newest is read.
_DAYS = {WindowSource.CANARY: 14, WindowSource.DRIFT: 45}
_MOST_TRIED = 50


@dataclass(frozen=True)
class CarriedHistory:
    """Each source has its own, so that the canary's workflow and drift's never overwrite each other."""

    clients: Clients
    event: Event
    source: WindowSource
    config: str
    file: Path

    @classmethod
    @contextmanager
    def temporary(cls, evaluation: Evaluation, source: WindowSource) -> Iterator[Self]:
        """Its file lasts for the block."""
        with TemporaryDirectory() as folder:
            yield cls(evaluation.clients, evaluation.event, source, evaluation.workspace.config, Path(folder, _FILE))

    def obstacle(self) -> str | None:
        """Why this run cannot add to the history."""
        if self.event.name not in HISTORY_EVENTS or self.event.branch is None:
            return f"a {self.event.name} event on {self.event.ref} is not trusted with it"
        return None if self.clients.uploads.available else "this runner has no artifact service"

    def fetch(self) -> bool:
        """False when there is none. Raises `UnansweredError` rather than start afresh, which would lose it."""
        try:
            artifact = self._newest()
        except GitHubError as error:
            raise UnansweredError(f"The history could not be looked for: {error.advice('actions: read')}") from None
        if artifact is None:
            return False
        try:
            self.file.write_bytes(self.clients.downloads.read(artifact.id, _FILE, artifact.digest))
        except GitHubError as error:
            raise UnansweredError(
                f"The history could not be read: {error.advice('actions: read')} If artifact {artifact.id} is damaged, "
                "delete it, and the next run goes on from the one before."
            ) from None
        return True

    def keep(self, *, after_sending: bool) -> None:
        """Raises `UnansweredError`. The second copy has its own name, so that the first stands until it is there."""
        uploads = replace(self.clients.uploads, days=_DAYS[self.source])
        try:
            uploads.replace(self._name(after_sending), {_FILE: self.file.read_bytes()})
        except GitHubError as error:
            raise UnansweredError(f"The history was not stored, so a page may come late or twice: {error}.") from None

    def _name(self, after_sending: bool) -> str:
        return artifact_name(f"{self.source}-history{'-sent' * after_sending}", self.config)

    def _newest(self) -> Artifact | None:
        # `baseline-workflows` need not name this workflow, and every run would then start afresh and never page.
        baselines = replace(self.clients.baselines, workflows=())
        listed = (each for after_sending in (False, True) for each in baselines.listed(self._name(after_sending)))
        live = (each for each in listed if each.origin.head_branch == self.event.branch and not each.expired)
        # By upload and not by run: an old run that is repeated goes on from the newest history.
        newest_first = sorted(live, key=lambda each: (each.created_at or "", each.id), reverse=True)
        found = next((each for each in newest_first[:_MOST_TRIED] if baselines.is_trusted(each, HISTORY_EVENTS)), None)
        if found is None and len(newest_first) > _MOST_TRIED:
            raise UnansweredError(
                f"The {_MOST_TRIED} newest artifacts named {newest_first[0].name} are from events that are not trusted "
                "with the history. Delete them."
            )
        return found
