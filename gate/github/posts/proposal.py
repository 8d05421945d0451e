"""Opens a pull request that adds cases, through the API alone. No branch is ever moved, so nobody's edits are lost."""

import base64
from collections.abc import Mapping
from dataclasses import dataclass

from gate.core.frozen import Record, digest
from gate.github.event import Event, Tip
from gate.github.rest import Commit, GitHubError, Rest, read_reply

_TAKEN = 422


def advice_on(error: GitHubError) -> str:
    setting = " Actions must also be allowed to create pull requests." * (error.status == 403)
    return error.advice("contents: write` and `pull-requests: write") + setting


class OpenedPull(Record):
    html_url: str
    state: str
    head: Tip
    base: Tip


class _CommitTree(Record):
    tree: Commit


@dataclass(frozen=True)
class CaseProposal:
    rest: Rest
    event: Event
    config: str
    base: str
    kind: str  # In its branch's name. One of each kind is open at a time.

    def open(self, files: Mapping[str, bytes], title: str, body: str, identity: object) -> tuple[bool, OpenedPull]:
        """Or, with False, the one that stands in its way: any still open, or one of that identity turned down."""
        prefix = f"gate/{self.kind}-{digest(self.config, self.base)[:6]}-"
        branch = prefix + digest(identity)[:10]
        if earlier := self._still_open(prefix) or self._from(branch):
            return False, earlier
        self.rest.retries.retry(lambda: self._push(branch, files, title))
        pull = {"title": title, "body": body, "head": branch, "base": self.base}
        # The search is retried with the write, so a POST that failed but landed is found and not repeated.
        return True, self.rest.retries.retry(
            lambda: self._from(branch) or read_reply(OpenedPull, self.rest.write("POST", "pulls", pull))
        )

    def _still_open(self, prefix: str) -> OpenedPull | None:
        pulls = self.rest.pages("pulls", OpenedPull, state="open", base=self.base)
        # A fork can call its branch anything.
        return next((it for it in pulls if it.head.ref.startswith(prefix) and it.head.repo == it.base.repo), None)

    def _from(self, branch: str) -> OpenedPull | None:
        owner = self.event.repository.partition("/")[0]
        return next(self.rest.pages("pulls", OpenedPull, state="all", head=f"{owner}:{branch}"), None)

    def _push(self, branch: str, files: Mapping[str, bytes], message: str) -> None:
        entries = [
            {"path": path, "mode": "100644", "type": "blob", "sha": self._blob(it)} for path, it in files.items()
        ]
        before = self.rest.get(f"git/commits/{self.event.sha}", _CommitTree).tree.sha
        tree = self._create("trees", base_tree=before, tree=entries)
        commit = self._create("commits", message=message, tree=tree, parents=[self.event.sha])
        try:
            self.rest.write("POST", "git/refs", {"ref": f"refs/heads/{branch}", "sha": commit})
        except GitHubError as error:
            # An earlier try has made the branch, and its name says that it holds these files.
            if error.status != _TAKEN or "already exists" not in str(error):
                raise

    def _blob(self, content: bytes) -> str:
        return self._create("blobs", content=base64.b64encode(content).decode(), encoding="base64")

    def _create(self, kind: str, **fields: object) -> str:
        return read_reply(Commit, self.rest.write("POST", f"git/{kind}", fields)).sha
