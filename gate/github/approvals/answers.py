"""What a run was told when it asked for an approval, kept so that a later review can tell whether it still holds.

It is kept in an artifact and in the comment, since a repository can be without either. It only ever leads to a re-run:
no verdict is taken from it.
"""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass

from pydantic import ValidationError

from gate.core.frozen import Record
from gate.core.run import Run
from gate.github.artifacts.transfer import Artifact, artifact_name
from gate.github.clients import Clients
from gate.github.event import Event
from gate.github.posts.own_posts import Author
from gate.github.rest import GitHubError, needing
from gate.report.comment import marker

_FILE = "approval.json"
_TRAILER = re.compile(r"<!-- gate-approver:(\S*) -->\Z")


class ApprovalRecord(Record):
    approver: str | None

    def holds(self, approvers: Collection[str]) -> bool:
        return self.approver in approvers if self.approver else not approvers


def comment_trailer(run: Run) -> str:
    return f"\n<!-- gate-approver:{run.approved_by or ''} -->" if run.awaits_approval or run.approved_by else ""


@dataclass(frozen=True)
class Answers:
    event: Event
    config: str
    clients: Clients

    def keep(self, answer: ApprovalRecord) -> None:
        """Raises `GitHubError`."""
        self.clients.uploads.replace(artifact_name("approval", self.config), {_FILE: answer.model_dump_json()})

    def given_to(self, runs: Collection[int], number: int) -> dict[int, ApprovalRecord]:
        """For each of the pull request's runs that asked. Raises `UnansweredError`."""
        with needing("actions: write"):
            uploaded = {run: answer for run in runs if (answer := self._uploaded(run))}
        with needing("pull-requests: read"):
            commented = self._commented(number)
        return {run: answer for run, answer in (commented | uploaded).items() if run in runs}

    def _uploaded(self, run: int) -> ApprovalRecord | None:
        name = artifact_name("approval", self.config)
        listed = self.clients.rest.pages(f"actions/runs/{run}/artifacts", Artifact, key="artifacts", name=name)
        # Each attempt of a run can leave one.
        last = max((each for each in listed if each.name == name), key=lambda each: each.id, default=None)
        if last and not last.expired:
            with suppress(ValidationError):
                return ApprovalRecord.model_validate_json(self.clients.downloads.read(last.id, _FILE, last.digest))
            raise GitHubError(f"artifact {last.id} holds no usable {_FILE}")
        return None

    def _commented(self, number: int) -> dict[int, ApprovalRecord]:
        comments = Author(self.clients.rest, self.event, marker(self.config)).comments(number)
        return {
            comment.stamp[0]: ApprovalRecord(approver=found[1] or None)
            for comment in comments
            if comment.stamp and (found := _TRAILER.search(comment.text))
        }
