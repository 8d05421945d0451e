"""Whose approval counts, of a pull request and of the pull requests in a merge group."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from gate.core.frozen import Record
from gate.github.event import MergeGroup, PullRequest
from gate.github.rest import Account, GitHubError, GitRef, Rest, UnansweredError, needing

_BRANCH = re.compile(r"(?:refs/heads/)?gh-readonly-queue/.+/pr-(?P<number>[0-9]{1,10})-(?P<parent>\w+)")
_MOST_ENTRIES = 100


class _Review(Record):
    state: str
    user: Account | None = None  # None once the account is deleted.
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


@dataclass(frozen=True)
class _QueueEntry:
    pull: PullRequest
    parent: str
    commit: str


@dataclass(frozen=True)
class MergeQueue:
    """Which pull requests a merge group holds, and whether those that loosen the gate are approved.

    The queue gives each one a branch, `gh-readonly-queue/BASE/pr-NUMBER-PARENT`, built on the entry before it.
    Commit messages name pull requests too, but their authors write them.
    """

    rest: Rest
    reviews: Reviews
    group: MergeGroup
    parents: Callable[[str], list[str]]
    loosens: Callable[[str, str], bool]  # Whether the step from one commit to another may loosen the gate.

    def approver(self) -> str | None:
        """For a group that loosens the gate. Raises `UnansweredError`."""
        entries = list(self._entries())
        if len(entries) > 1:
            entries = [entry for entry in entries if self.loosens(entry.parent, entry.commit)]
        approver = None
        for entry in entries:
            if (approver := self.reviews.approver(entry.pull)) is None:
                self.reviews.log(f"Pull request {entry.pull.number} loosens the gate, and its head is not approved.")
                return None
        return approver

    def _entries(self) -> Iterator[_QueueEntry]:
        commit = self.group.head_sha
        for _ in range(_MOST_ENTRIES):
            entry = self._entry(commit)
            yield entry
            if (commit := entry.parent) == self.group.base_sha:
                return
        raise _unknown(commit)

    def _entry(self, commit: str) -> _QueueEntry:
        parents = self.parents(commit)
        name = self.group.head_ref if commit == self.group.head_sha else self._branches.get(commit, "")
        branch = _BRANCH.fullmatch(name)
        with needing("pull-requests: read"):
            pull = self.rest.get(f"pulls/{branch['number']}", PullRequest) if branch else self._merged_by(parents)
        if pull is None or not parents or parents[1:] not in ([], [pull.head.sha]):
            raise _unknown(commit)
        rebased = branch and len(parents) == 1 and self._is_within(pull.commits, commit, branch["parent"])
        return _QueueEntry(pull, branch["parent"] if branch and rebased else parents[0], commit)

    def _merged_by(self, parents: list[str]) -> PullRequest | None:
        pulls = self.rest.pages("pulls", PullRequest, state="open") if len(parents) == 2 else ()
        found = [pull for pull in pulls if pull.head.sha == parents[1]]
        return found[0] if len(found) == 1 else None

    def _is_within(self, steps: int, commit: str, ancestor: str) -> bool:
        """A queue that rebases adds at most as many commits as the pull request has."""
        for _ in range(steps):
            parents = self.parents(commit)
            if len(parents) != 1 or commit == self.group.base_sha:
                return False
            if (commit := parents[0]) == ancestor:
                return True
        return False

    @cached_property
    def _branches(self) -> dict[str, str]:
        path = f"git/matching-refs/heads/gh-readonly-queue/{self.group.base_ref.removeprefix('refs/heads/')}/"
        with needing("contents: read"):
            return {each.object.sha: each.ref for each in self.rest.unpaged(path, GitRef)}


def _unknown(commit: str) -> UnansweredError:
    return UnansweredError(f"The merge group's commit {commit[:7]} cannot be traced to the head of a pull request.")
