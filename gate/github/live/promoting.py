"""The Action's side of the mode `promote`: proposes production's failures as cases, in a pull request.

It is opened through the API alone. No branch is ever moved, so nobody's edits are lost.
"""

import base64
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime

from gate.authoring.promote.gather import FailureSources, promote_failures
from gate.authoring.promote.promotion import Options, Promotion
from gate.core.errors import UsageError
from gate.core.frozen import Record, digest
from gate.core.run import Verdict
from gate.github.evaluation import Evaluation
from gate.github.event import Event, Tip
from gate.github.live.carried_history import CarriedHistory
from gate.github.outcome import StepOutcome
from gate.github.posts.publishing import Published
from gate.github.rest import Commit, GitHubError, Rest, UnansweredError, read_reply
from gate.live.history.store import History, open_history
from gate.live.window import WindowSource
from gate.report.markdown import blocks, escape, fence
from gate.text.display import clip, count

_ADVICE = (
    "These cases come from failures after the merge. The gate blocks this pull request until the agent passes them or "
    "their risk is accepted.\n\n**Read them before you merge.** Private values are made up, but everyday words "
    "are kept."
)

_TAKEN = 422


@dataclass(frozen=True)
class Promoting:
    evaluation: Evaluation
    now: datetime

    def propose(self) -> tuple[StepOutcome, Published]:
        """Raises `UsageError`."""
        evaluation = self.evaluation
        event, config, checkout = evaluation.event, evaluation.workspace.config, evaluation.checkout()
        if event.branch is None or checkout.commit != event.sha:
            raise UsageError("`mode: promote` proposes cases to a branch. Run it on one, with the default checkout.")
        try:
            options = Options(agent=evaluation.inputs.agent)
            files = evaluation.workspace.matching(evaluation.inputs.conversations)
            sources = FailureSources(files, None if files else self._history())
            promotion = promote_failures(sources, checkout.files, config, evaluation.env, options, asks_judge=False)
            verdict, reason, url = self._open(promotion, event.branch)
        except UnansweredError as error:
            outcome = StepOutcome.bare(Verdict.INCONCLUSIVE, "no case could be proposed", config, self.now, str(error))
            return outcome, Published()
        told = promotion.summary("Proposed")
        text = f"{reason.capitalize()}. {url}\n{told}"
        summary = blocks(f"## {escape(reason.capitalize())}", url, fence(clip(told, 50_000)))
        outcome = StepOutcome.bare(verdict, reason, config, self.now)
        return replace(outcome, log=text, summary=summary), Published({"pull-request-url": url})

    @contextmanager
    def _history(self) -> Iterator[History]:
        """Drift's, since the canary's own failures are cases already."""
        with CarriedHistory.temporary(self.evaluation, WindowSource.DRIFT) as carried:
            if not self.evaluation.store and not carried.fetch():
                raise UsageError("Drift has left no history on this branch. Set the input `conversations` or `store`.")
            with open_history(self.evaluation.located_store() or str(carried.file), create=False) as history:
                yield history

    def _open(self, promotion: Promotion, branch: str) -> tuple[Verdict, str, str]:
        if promotion.refused and not promotion.files:
            return Verdict.INCONCLUSIVE, "no case could be made from what was read", ""
        if not promotion.files:
            return Verdict.SKIPPED, "there is no new case to propose", ""
        evaluation = self.evaluation
        proposal = _Proposal(evaluation.clients.rest, evaluation.event, evaluation.workspace.config, branch)
        title = f"Add {count(len(promotion.added), 'case')} from production"
        body = blocks(_ADVICE, fence(clip(promotion.summary("Adds"), 50_000)))
        try:
            is_new, pull = proposal.open(promotion.files, title, body)
        except GitHubError as error:
            setting = " Actions must also be allowed to create pull requests." * (error.status == 403)
            raise UnansweredError(error.advice("contents: write` and `pull-requests: write") + setting) from None
        if is_new:
            return Verdict.PASS, "a pull request was opened", pull.html_url
        why = "an earlier pull request awaits review" if pull.state == "open" else "these cases were proposed before"
        return Verdict.SKIPPED, why, pull.html_url


class _Pull(Record):
    html_url: str
    state: str
    head: Tip
    base: Tip


class _CommitTree(Record):
    tree: Commit


@dataclass(frozen=True)
class _Proposal:
    rest: Rest
    event: Event
    config: str
    base: str

    def open(self, files: Mapping[str, bytes], title: str, body: str) -> tuple[bool, _Pull]:
        """Or, with False, the one that stands in its way: any that is still open, or the same files turned down."""
        prefix = f"gate/cases-{digest(self.config, self.base)[:6]}-"
        branch = prefix + digest({path: content.hex() for path, content in sorted(files.items())})[:10]
        if earlier := self._still_open(prefix) or self._from(branch):
            return False, earlier
        self.rest.retries.retry(lambda: self._push(branch, files, title))
        pull = {"title": title, "body": body, "head": branch, "base": self.base}
        # The search is retried with the write, so a POST that failed but landed is found and not repeated.
        return True, self.rest.retries.retry(
            lambda: self._from(branch) or read_reply(_Pull, self.rest.write("POST", "pulls", pull))
        )

    def _still_open(self, prefix: str) -> _Pull | None:
        pulls = self.rest.pages("pulls", _Pull, state="open", base=self.base)
        # A fork can call its branch anything.
        return next((it for it in pulls if it.head.ref.startswith(prefix) and it.head.repo == it.base.repo), None)

    def _from(self, branch: str) -> _Pull | None:
        owner = self.event.repository.partition("/")[0]
        return next(self.rest.pages("pulls", _Pull, state="all", head=f"{owner}:{branch}"), None)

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
