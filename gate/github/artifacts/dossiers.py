"""Keeps a pull request's evidence as an artifact, and finds it among that pull request's own runs."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from gate.core.dossier import AFRESH, SHELF_LIFE, Dossier
from gate.core.errors import UsageError
from gate.core.stored import stored_document, stored_record
from gate.github.artifacts.transfer import Artifact, artifact_name
from gate.github.clients import Clients
from gate.github.event import Event, PullRequest, WorkflowRun
from gate.github.posts.own_posts import Author, confirmed_in
from gate.github.remote_files import top_level_id
from gate.github.rest import GitHubError
from gate.report.comment import marker

_FILE = "evidence.json"
_DAYS = 10 * SHELF_LIFE.days  # Its regressions outlast its trials.
_MOST_READ = 3


@dataclass(frozen=True)
class Dossiers:
    clients: Clients
    event: Event
    config: str
    pull: PullRequest

    @classmethod
    def of(cls, clients: Clients, event: Event, config: str) -> "Dossiers | None":
        """None for a run that keeps no evidence. A fork's run can upload anything."""
        pull = event.payload.pull_request
        return (
            cls(clients, event, config, pull) if pull and event.name == "pull_request" and not event.from_fork else None
        )

    def keep(self, dossier: Dossier) -> None:
        """Raises `GitHubError`."""
        if self.clients.uploads.available:
            text = dossier.model_copy(update={"workflows": self._own_workflows[1]}).model_dump_json()
            replace(self.clients.uploads, days=_DAYS).replace(self._name, {_FILE: text})

    def find(self) -> Dossier:
        """Trials come only from a commit with the same workflows, since another could have made them up."""
        trusted, confirmed, note = None, self._in_the_comment(), None
        try:
            for artifact in islice(filter(self._is_ours, self.clients.baselines.listed(self._name)), _MOST_READ):
                confirmed += (found := self._read(artifact)).confirmed
                if (self._workflows(artifact.origin.head_sha), found.workflows) == self._own_workflows:
                    trusted, note = found, None
                    break
                note = "Earlier trials were not reused, as `.github/` has changed since."
        except GitHubError as error:
            note = f"Earlier trials could not be read: {error.advice('actions: read')}"
        except UsageError as error:
            note = f"Earlier trials could not be read: {error}"
        if self._starts_afresh():
            trusted, note = None, f"Every trial is new, as the pull request has the label `{AFRESH}`."
        return (trusted or Dossier()).model_copy(update={"confirmed": tuple(dict.fromkeys(confirmed)), "note": note})

    @property
    def _name(self) -> str:
        return artifact_name(f"evidence-{self.pull.number}", self.config)

    def _is_ours(self, artifact: Artifact) -> bool:
        if artifact.expired or artifact.origin.head_branch != self.pull.head.ref:
            return False
        run = self.clients.rest.get(f"actions/runs/{artifact.origin.id}", WorkflowRun)
        is_alone = all(each.number == self.pull.number for each in run.pull_requests or ())
        is_same_workflow = not (run.workflow and self.event.workflow) or run.workflow == self.event.workflow
        return run.event == "pull_request" and is_alone and is_same_workflow

    def _read(self, artifact: Artifact) -> Dossier:
        data, origin = self.clients.downloads.read(artifact.id, _FILE, artifact.digest), f"artifact {artifact.id}"
        return stored_record(Dossier, stored_document(data, origin, ""), f"{origin} is unsound", "")

    @cached_property
    def _own_workflows(self) -> tuple[str | None, str | None]:
        """In the head, and in the commit that runs."""
        return self._workflows(self.pull.head.sha), self._workflows(self.event.sha)

    def _workflows(self, commit: str) -> str | None:
        return top_level_id(self.clients.rest, commit, ".github")

    def _in_the_comment(self) -> list[int]:
        """When all of a run's jobs are run again, GitHub hides the artifacts of its earlier attempts."""
        with suppress(GitHubError):
            return confirmed_in(Author(self.clients.rest, self.event, marker(self.config)).comments(self.pull.number))
        return []

    def _starts_afresh(self) -> bool:
        """A run that is repeated has the labels of its first attempt in its event."""
        pull = self.pull
        with suppress(GitHubError):
            pull = self.clients.rest.get(f"pulls/{pull.number}", PullRequest)
        return any(label.name == AFRESH for label in pull.labels)
