"""The mode `promote`: proposes production's failures as cases, in a pull request."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime

from gate.authoring.promote.failed_trace import FailedTrace
from gate.authoring.promote.promotion import Options, promote
from gate.authoring.promote.sources import from_files, from_history
from gate.authoring.promote.summary import Promotion
from gate.core.errors import UsageError
from gate.core.run import Verdict
from gate.github.evaluation import Evaluation
from gate.github.failures import GitHubError, UnansweredError
from gate.github.live.carried_history import CarriedHistory
from gate.github.live.proposal import ProposedFiles
from gate.github.outcome import StepOutcome
from gate.github.posts.publishing import Published
from gate.live.drift.conversation import BadLine
from gate.live.history.store import open_history
from gate.live.window import WindowSource
from gate.report.markdown import blocks, escape, fence
from gate.report.wording import count
from gate.text.visible import clip

_ADVICE = (
    "These cases come from failures after the merge. The gate blocks this pull request until the agent passes them or "
    "their risk is accepted.\n\n**Read them before you merge.** Secrets, e-mail addresses and phone and card numbers "
    "are replaced. Names and street addresses are not."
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
            promotion = promote(self._failures(), checkout.files, config, evaluation.env, options)
            verdict, reason, url = self._open(promotion, event.branch)
        except UnansweredError as error:
            return StepOutcome.bare(
                Verdict.INCONCLUSIVE, "no case could be proposed", config, self.now, str(error)
            ), Published()
        told = promotion.summary("Proposed")
        text = f"{reason.capitalize()}. {url}\n{told}"
        summary = blocks(f"## {escape(reason.capitalize())}", url, fence(clip(told, 50_000)))
        outcome = StepOutcome.bare(verdict, reason, config, self.now)
        return replace(outcome, log=text, summary=summary), Published({"pull-request-url": url})

    def _failures(self) -> Iterator[FailedTrace | BadLine]:
        evaluation, config = self.evaluation, self.evaluation.workspace.config
        if evaluation.inputs.conversations:
            yield from from_files(evaluation.workspace.matching(evaluation.inputs.conversations))
            return
        # The canary's own failures are cases already.
        with CarriedHistory.temporary(evaluation.clients, evaluation.event, WindowSource.DRIFT, config) as carried:
            if not evaluation.store and not carried.fetch():
                raise UsageError("Drift has left no history on this branch. Set the input `conversations` or `store`.")
            with open_history(evaluation.located_store() or str(carried.file), create=False) as history:
                yield from from_history(history, config)

    def _open(self, promotion: Promotion, branch: str) -> tuple[Verdict, str, str]:
        if promotion.refused and not promotion.files:
            return Verdict.INCONCLUSIVE, "no case could be made from what was read", ""
        if not promotion.files:
            return Verdict.SKIPPED, "there is no new case to propose", ""
        evaluation = self.evaluation
        proposal = ProposedFiles(evaluation.clients.rest, evaluation.event, evaluation.workspace.config, branch)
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
