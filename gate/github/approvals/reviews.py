"""Whose approval of a pull request counts."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from gate.core.frozen import Record
from gate.github.event import PullRequest
from gate.github.failures import GitHubError, needing
from gate.github.rest import Rest, User


class _Review(Record):
    state: str
    user: User | None = None  # None once the account is deleted.
    commit_id: str | None = None


class _Access(Record):
    permission: str  # GitHub gives every role as one of admin, write, read and none.


@dataclass(frozen=True)
class Reviews:
    rest: Rest
    log: Callable[[str], None]

    def approvers(self, pull: PullRequest) -> Iterator[str]:
        """Those whose approval of the head commit stands. Raises `UnansweredError`."""
        with needing("pull-requests: read"):
            reviews = list(self.rest.pages(f"pulls/{pull.number}/reviews", _Review))
        decisive = (review for review in reviews if review.state.upper() not in ("COMMENTED", "PENDING"))
        for login, review in {review.user.login: review for review in decisive if review.user}.items():
            if review.state.upper() != "APPROVED":
                continue
            with needing("metadata: read"):
                objection = self._objection(pull, login, review)
            if objection:
                self.log(f"The approval of pull request {pull.number} by {login} does not count: {objection}.")
            else:
                yield login

    def approver(self, pull: PullRequest) -> str | None:
        return next(self.approvers(pull), None)

    def _objection(self, pull: PullRequest, login: str, review: _Review) -> str | None:
        if review.commit_id != pull.head.sha:
            return f"it is not of the head commit, {pull.head.sha[:7]}"
        if pull.user is None:
            return "the pull request's author is not known"
        if login.casefold() == pull.user.login.casefold():
            return "it is the author's own"
        # A pull request's own workflow can approve with any token that it is given.
        if review.user and review.user.is_bot:
            return "it is a bot's"
        if login == self.rest.login:
            return "the input `github-token` belongs to that account"
        return None if self._can_write(login) else "that account has no write access"

    def _can_write(self, login: str) -> bool:
        try:
            return self.rest.get(f"collaborators/{login}/permission", _Access).permission in ("admin", "write")
        except GitHubError as error:
            if error.status == 404:
                return False
            raise
