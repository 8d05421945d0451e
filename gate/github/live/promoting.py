"""The Action's side of the mode `promote`: proposes production's failures as cases, in a pull request."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime

from gate.authoring.promote.gather import FailureSources, promote_failures
from gate.authoring.promote.promotion import Options, Promotion
from gate.core.errors import UsageError
from gate.core.run import Verdict
from gate.github.evaluation import Evaluation
from gate.github.live.carried_history import CarriedHistory
from gate.github.outcome import StepOutcome
from gate.github.posts.proposal import CaseProposal, advice_on
from gate.github.posts.publishing import Published
from gate.github.rest import GitHubError, UnansweredError
from gate.live.history.store import History, open_history
from gate.live.window import WindowSource
from gate.report.markdown import blocks, escape, fence
from gate.text.display import clip, count

_ADVICE = (
    "These cases come from failures after the merge. The gate blocks this pull request until the agent passes them or "
    "their risk is accepted.\n\n**Read them before you merge.** Private values are made up, but everyday words "
    "are kept."
)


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
        proposal = CaseProposal(evaluation.clients.rest, evaluation.event, evaluation.workspace.config, branch, "cases")
        title = f"Add {count(len(promotion.added), 'case')} from production"
        body = blocks(_ADVICE, fence(clip(promotion.summary("Adds"), 50_000)))
        identity = {path: content.hex() for path, content in sorted(promotion.files.items())}
        try:
            is_new, pull = proposal.open(promotion.files, title, body, identity)
        except GitHubError as error:
            raise UnansweredError(advice_on(error)) from None
        if is_new:
            return Verdict.PASS, "a pull request was opened", pull.html_url
        why = "an earlier pull request awaits review" if pull.state == "open" else "these cases were proposed before"
        return Verdict.SKIPPED, why, pull.html_url
