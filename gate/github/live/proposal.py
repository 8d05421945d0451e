"""Opens a pull request with new files, through the API alone. It never moves a branch, so nobody's edits are lost."""

import base64
from collections.abc import Mapping
from dataclasses import dataclass

from gate.core.frozen import Record, digest
from gate.github.event import Event, Tip
from gate.github.failures import GitHubError
from gate.github.rest import Commit, Rest, read_reply

_TAKEN = 422


class Proposed(Record):
    html_url: str
    state: str
    head: Tip
    base: Tip


class _CommitTree(Record):
    tree: Commit


@dataclass(frozen=True)
class ProposedFiles:
    rest: Rest
    event: Event
    config: str
    base: str

    def open(self, files: Mapping[str, bytes], title: str, body: str) -> tuple[bool, Proposed]:
        """Or, with False, the one that stands in its way: any that is still open, or the same files turned down."""
        prefix = f"gate/cases-{digest(self.config, self.base)[:6]}-"
        branch = prefix + digest({path: content.hex() for path, content in sorted(files.items())})[:10]
        if earlier := self._still_open(prefix) or self._from(branch):
            return False, earlier
        self.rest.retries.retry(lambda: self._push(branch, files, title))
        pull = {"title": title, "body": body, "head": branch, "base": self.base}
        # The search is retried with the write, so a POST that failed but landed is found and not repeated.
        return True, self.rest.retries.retry(
            lambda: self._from(branch) or read_reply(Proposed, self.rest.write("POST", "pulls", pull))
        )

    def _still_open(self, prefix: str) -> Proposed | None:
        pulls = self.rest.pages("pulls", Proposed, state="open", base=self.base)
        # A fork can call its branch anything.
        return next((it for it in pulls if it.head.ref.startswith(prefix) and it.head.repo == it.base.repo), None)

    def _from(self, branch: str) -> Proposed | None:
        owner = self.event.repository.partition("/")[0]
        return next(self.rest.pages("pulls", Proposed, state="all", head=f"{owner}:{branch}"), None)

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
