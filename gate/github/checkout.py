"""Makes sure that the checkout is the change under test, and finds that change's base."""

import base64
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from gate.changes.sides import Comparison
from gate.core.errors import UsageError
from gate.core.repository.git import Repository
from gate.core.repository.snapshot import Snapshot
from gate.github.event import Event, PullRequest
from gate.github.remote_files import from_file_list, from_tree
from gate.github.rest import Commit, GitHubError, Rest, needing

_NO_MERGE_BASE = "the commit where this branch left its base is not known"


def git_credentials(server: str, token: str) -> dict[str, str]:
    """The settings that have git and Git LFS show the token to that server, also for a submodule's SSH address."""
    secret = base64.b64encode(f"x-access-token:{token}".encode()).decode()
    settings = {
        f"http.{server}/.extraheader": f"Authorization: Basic {secret}",
        f"url.{server}/.insteadOf": f"git@{urlsplit(server).hostname}:",
    }
    return settings if token else {}


@dataclass(frozen=True)
class EventCheckout:
    repository: Repository
    files: Snapshot
    head: str | None  # None for a checkout without git's history, as from a tarball.
    event: Event
    rest: Rest

    @property
    def commit(self) -> str:
        return self.head or self.event.sha

    def require_the_change(self) -> None:
        """A run of other files must not pass for a run of the pull request."""
        pull, group = self.event.payload.pull_request, self.event.payload.merge_group
        if pull and not (self._merge_commit(pull) or self._holds(pull.head.sha)):
            raise UsageError(
                f"The checkout ({self.commit[:7]}) is not pull request {pull.number} ({pull.head.sha[:7]}), so nothing "
                "was tested. Run the gate on `pull_request`, after actions/checkout with no `ref`."
            )
        if group and not self._holds(group.head_sha):
            raise UsageError(
                f"The checkout ({self.commit[:7]}) is not the merge group ({group.head_sha[:7]}), so nothing was "
                "tested. Use actions/checkout with no `ref`."
            )

    def comparison(self) -> Comparison:
        ref, commit, doubt = self._base()
        return Comparison(ref, commit, self.files_at(commit), doubt)

    def parents(self, commit: str) -> list[str]:
        """Raises `UnansweredError`."""
        with needing("contents: read"):
            known = self.repository.parents(commit)
            return known or [parent.sha for parent in self.rest.get(f"git/commits/{commit}", Commit).parents]

    def _holds(self, commit: str) -> bool:
        """Also true when an earlier step has committed on top."""
        return commit == self.commit or self.repository.is_ancestor(commit, self.commit)

    def _merge_commit(self, pull: PullRequest) -> str | None:
        """The commit that merges the pull request into its base, if the checkout has one."""
        if self.commit == pull.head.sha:
            return None
        if self.repository.parents(self.commit)[1:] == [pull.head.sha]:
            return self.commit
        # On other events, GITHUB_SHA is a commit of the default branch.
        merges = self.event.name in ("pull_request", "pull_request_review") and self.event.sha != pull.head.sha
        return self.event.sha if merges and self._holds(self.event.sha) else None

    def _base(self) -> tuple[str, str, str | None]:
        """The base's branch and commit, and why the commit may be the wrong one."""
        payload = self.event.payload
        if group := payload.merge_group:
            return group.base_ref.removeprefix("refs/heads/"), group.base_sha, None
        if pull := payload.pull_request:
            merge = self._merge_commit(pull)
            # The payload's base can be hours behind the commit that GitHub merged into.
            parents = self.repository.parents(merge) if merge else []
            commit = parents[0] if parents else self._merge_base(pull.base.ref, pull.base.sha)
            return pull.base.ref, commit or pull.base.sha, None if commit else _NO_MERGE_BASE
        branch = self.event.default_branch
        if self.event.branch == branch and payload.before and payload.before.strip("0"):
            return branch, payload.before, None
        commit = self._merge_base(branch, None)
        if commit is None or commit == self.commit:
            raise UsageError(
                f"`mode: pr` found no change to compare with {branch}. Use `mode: full` to run everything."
            )
        return branch, commit, None

    def _merge_base(self, branch: str, tip: str | None) -> str | None:
        if found := self.repository.merge_base(f"refs/remotes/origin/{branch}", self.commit):
            return found
        for base in filter(None, (branch, tip)):
            with suppress(GitHubError):
                if common := self.rest.compare(base, self.commit).merge_base_commit:
                    return common.sha
        return self.repository.merge_base(tip, self.commit) if tip else None

    def files_at(self, commit: str) -> Snapshot | None:
        if self.repository.resolve(commit) or self.repository.fetch(commit):
            return self.repository.snapshot(commit)
        with suppress(GitHubError):
            return from_tree(self.rest, commit, self.files, self.repository)
        if pull := self.event.payload.pull_request:
            with suppress(GitHubError):
                return from_file_list(self.rest, commit, self.files, self.repository, pull)
        return None
