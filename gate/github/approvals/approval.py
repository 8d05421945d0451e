"""Finds who, other than its author, approved a change."""

from dataclasses import dataclass
from functools import cached_property

from gate.changes.review import review
from gate.changes.sides import Comparison, load_sides
from gate.core.errors import UsageError
from gate.github.approvals.answers import Answers, ApprovalRecord
from gate.github.approvals.merge_queue import MergeQueue
from gate.github.approvals.reviews import Reviews
from gate.github.checkout import EventCheckout
from gate.github.clients import Clients
from gate.github.failures import GitHubError, UnansweredError

_MOST_LOOKS = 3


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
                return MergeQueue(
                    self.clients.rest, self._reviews, group, self.checkout.parents, self._loosens
                ).approver()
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
