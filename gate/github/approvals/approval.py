"""Finds who, other than its author, approved a change, and keeps the answer for a later review."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from pydantic import ValidationError

from gate.changes.review import review
from gate.changes.sides import Comparison, load_sides
from gate.core.errors import UsageError
from gate.core.frozen import Record
from gate.core.run import Run
from gate.github.approvals.reviews import MergeQueue, Reviews
from gate.github.artifacts.transfer import Artifact, artifact_name
from gate.github.checkout import EventCheckout
from gate.github.clients import Clients
from gate.github.event import Event
from gate.github.posts.own_posts import Author
from gate.github.rest import GitHubError, UnansweredError, needing
from gate.report.comment import marker

_MOST_LOOKS = 3
_FILE = "approval.json"
_TRAILER = re.compile(r"<!-- gate-approver:(\S*) -->\Z")


@dataclass(frozen=True)
class Approval:
    config: str
    checkout: EventCheckout
    clients: Clients

    def find_approver(self) -> str | None:
        approver = self._look()
        event = self.checkout.event
        if event.name != "pull_request" or not self.clients.uploads.available:
            return approver
        # A review that comes before the answer is kept re-runs nothing, so it takes another look afterwards.
        for _ in range(_MOST_LOOKS):
            try:
                Answers(event, self.config, self.clients).keep(ApprovalRecord(approver=approver))
            except GitHubError as error:
                self.clients.runner.warn(f"A review may not re-run this check, since an upload failed: {error}.")
                break
            kept, approver = approver, self._look()
            if approver == kept:
                break
        return approver

    def _look(self) -> str | None:
        payload = self.checkout.event.payload
        try:
            if group := payload.merge_group:
                queue = MergeQueue(self.clients.rest, self._reviews, group, self.checkout.parents, self._loosens)
                return queue.approver()
            return self._reviews.approver(payload.pull_request) if payload.pull_request else None
        except UnansweredError as error:
            self.clients.runner.warn(f"The approvals could not be read, so none counts. {error}")
            return None

    def _loosens(self, parent: str, commit: str) -> bool:
        """True when in doubt, as for an edited case, which only a run could clear."""
        try:
            before, after = self.checkout.files_at(parent), self.checkout.files_at(commit)
            if before is None or after is None:
                return True
            return bool(review(load_sides(after, self.config, Comparison(parent, parent, before))).loosenings)
        except (GitHubError, UsageError):
            return True

    @cached_property
    def _reviews(self) -> Reviews:
        return Reviews(self.clients.rest, self.clients.runner.log)


class ApprovalRecord(Record):
    approver: str | None

    def holds(self, approvers: Collection[str]) -> bool:
        return self.approver in approvers if self.approver else not approvers


def comment_trailer(run: Run) -> str:
    return f"\n<!-- gate-approver:{run.approved_by or ''} -->" if run.awaits_approval or run.approved_by else ""


@dataclass(frozen=True)
class Answers:
    """What runs were told when they asked for an approval, so that a later review can tell whether it still holds.

    It is kept in an artifact and in the comment, since a repository can be without either. It only ever leads to a
    re-run: no verdict is taken from it.
    """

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
