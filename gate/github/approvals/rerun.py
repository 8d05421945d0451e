"""The job of a review: re-run the pull request's own workflow run when what it knew of approvals no longer holds."""

from collections.abc import Iterable
from dataclasses import dataclass

from gate.core.run import Verdict
from gate.github.approvals.approval import Answers
from gate.github.approvals.reviews import Reviews
from gate.github.clients import Clients
from gate.github.event import Event, PullRequest, WorkflowRun
from gate.github.rest import GitHubError, UnansweredError, needing

_PAUSES = (2, 3, 5, 10, 10, *[30] * 49)  # 25 minutes.
_BY_HAND = "Re-run the pull request's gate by hand, so that it sees the review."
_FORK = "GitHub lets no review of a pull request from a fork start a re-run."
_MIRRORING = (
    "This job could share its name with the required check, so it fails unless the pull request's own run is green. "
    "Re-run it then, or give reviews a workflow and a job name of their own, with `mirror-gate: false`."
)


@dataclass(frozen=True)
class RerunOutcome:
    verdict: Verdict
    reason: str
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Standing:
    """The latest run of each workflow in which the gate asked for an approval."""

    asked: list[WorkflowRun]
    outdated: list[WorkflowRun]


@dataclass(frozen=True)
class Rerun:
    event: Event
    pull: PullRequest
    config: str
    clients: Clients

    def answer(self, *, mirror: bool) -> RerunOutcome:
        """With `mirror`, the verdict is green only when the pull request's own run is."""
        try:
            is_comment = self.event.payload.review.state.lower() == "commented"
            if not is_comment and (repeated := self._repeat_outdated()):
                reason = f"the review re-runs the pull request's gate (run {repeated[0].id})"
                if mirror:
                    return RerunOutcome(Verdict.BLOCKED, reason, (_MIRRORING,))
                return RerunOutcome(Verdict.SKIPPED, reason)
            if mirror and (outcome := self._not_green()):
                return outcome
            return RerunOutcome(Verdict.SKIPPED, "the review changes nothing for the gate")
        except UnansweredError as error:
            reason = "the review could not be passed on to the pull request's gate"
            notes = (str(error), *([_FORK] if self.event.from_fork else []), _BY_HAND)
            return RerunOutcome(Verdict.INCONCLUSIVE, reason, notes)

    def _repeat_outdated(self) -> list[WorkflowRun]:
        outdated = self._standing().outdated
        if busy := [run for run in outdated if not run.is_over]:
            self._wait_for(busy)
            outdated = self._standing().outdated
        # In a concurrency group, the re-run of an older commit would cancel the run of the newest.
        if not outdated or not self._is_current():
            return []
        for run in outdated:
            self._repeat(run)
        return outdated

    def _standing(self) -> _Standing:
        """A run that has not asked yet needs nothing: it will see the review when it does."""
        runs = self._runs()
        given = Answers(self.event, self.config, self.clients).given_to([run.id for run in runs], self.pull.number)
        answers = {run.workflow: given[run.id] for run in runs if run.id in given}
        # A list of runs can lag behind their state.
        asked = [self._refresh(run) for run in _latest(runs) if run.workflow in answers]
        approvers = list(Reviews(self.clients.rest, self.clients.runner.log).approvers(self.pull)) if asked else []
        return _Standing(asked, [run for run in asked if not answers[run.workflow].holds(approvers)])

    def _wait_for(self, runs: list[WorkflowRun]) -> None:
        self.clients.runner.log(f"Waiting for run {runs[0].id}, since GitHub re-runs only a run that has ended.")
        for pause in _PAUSES:
            self.clients.rest.retries.sleep(pause)
            if all(self._refresh(run).is_over for run in runs):
                return
        raise UnansweredError(f"Run {runs[0].id} is still in progress after {sum(_PAUSES) // 60} minutes.")

    def _is_current(self) -> bool:
        with needing("pull-requests: read"):
            now = self.clients.rest.get(f"pulls/{self.pull.number}", PullRequest)
        return now.state == "open" and now.head.sha == self.pull.head.sha

    def _not_green(self) -> RerunOutcome | None:
        standing, latest = self._standing(), _latest(self._runs())
        # Where nothing shows which workflow has the gate, any of them may.
        own = [run for run in latest if run.workflow == self.event.workflow] + standing.asked
        runs = [self._refresh(run) for run in own or latest]
        if standing.outdated or any(run.is_over and run.conclusion not in ("success", "skipped") for run in runs):
            return RerunOutcome(Verdict.BLOCKED, "the pull request's own run has not passed", (_MIRRORING,))
        if not all(run.is_over for run in runs) or not any(run.conclusion == "success" for run in runs):
            return RerunOutcome(Verdict.INCONCLUSIVE, "the pull request's own run has no result yet", (_MIRRORING,))
        return None

    def _runs(self) -> list[WorkflowRun]:
        """Those of the pull request's head commit, oldest first."""
        query = {"event": "pull_request", "head_sha": self.pull.head.sha}
        with needing("actions: write"):
            listed = self.clients.rest.pages("actions/runs", WorkflowRun, key="workflow_runs", **query)
            return sorted((run for run in listed if run.is_of(self.pull)), key=lambda run: run.id)

    def _refresh(self, run: WorkflowRun) -> WorkflowRun:
        with needing("actions: write"):
            return self.clients.rest.get(f"actions/runs/{run.id}", WorkflowRun)

    def _repeat(self, run: WorkflowRun) -> None:
        rest = self.clients.rest
        with needing("actions: write"):
            try:
                rest.retries.retry(lambda: rest.write("POST", f"actions/runs/{run.id}/rerun"))
            except GitHubError:
                # Someone else has just re-run it, or a try that seemed to fail has landed.
                if self._refresh(run).is_over:
                    raise


def _latest(runs: Iterable[WorkflowRun]) -> list[WorkflowRun]:
    return list({run.workflow: run for run in runs}.values())
