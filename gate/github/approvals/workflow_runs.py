"""A pull request's workflow runs."""

from dataclasses import dataclass

from gate.core.frozen import Record
from gate.github.event import PullRequest, Repo
from gate.github.failures import GitHubError, needing
from gate.github.rest import Rest


class _Numbered(Record):
    number: int


class WorkflowRun(Record):
    id: int = 0
    event: str = ""
    path: str = ""
    status: str | None = None
    conclusion: str | None = None
    head_sha: str = ""
    head_branch: str | None = None
    head_repository: Repo | None = None
    pull_requests: tuple[_Numbered, ...] | None = None  # Empty for a fork.

    @property
    def workflow(self) -> str:
        return self.path.partition("@")[0]

    @property
    def is_over(self) -> bool:
        return self.status == "completed"

    def is_of(self, pull: PullRequest) -> bool:
        """Anyone can open another pull request from the same commit."""
        theirs, ours = self.head_repository, pull.head.repo
        return (
            (self.event, self.head_sha, self.head_branch) == ("pull_request", pull.head.sha, pull.head.ref)
            and (theirs is None or ours is None or theirs.id == ours.id)
            and (not self.pull_requests or any(each.number == pull.number for each in self.pull_requests))
        )


@dataclass(frozen=True)
class WorkflowRuns:
    """Every failure is an `UnansweredError`."""

    rest: Rest

    def of(self, pull: PullRequest) -> list[WorkflowRun]:
        """The runs of its head commit, oldest first."""
        query = {"event": "pull_request", "head_sha": pull.head.sha}
        with needing("actions: write"):
            listed = self.rest.pages("actions/runs", WorkflowRun, key="workflow_runs", **query)
            return sorted((run for run in listed if run.is_of(pull)), key=lambda run: run.id)

    def refresh(self, run: WorkflowRun) -> WorkflowRun:
        with needing("actions: write"):
            return self.rest.get(f"actions/runs/{run.id}", WorkflowRun)

    def repeat(self, run: WorkflowRun) -> None:
        with needing("actions: write"):
            try:
                self.rest.retries.retry(lambda: self.rest.write("POST", f"actions/runs/{run.id}/rerun"))
            except GitHubError:
                # Someone else has just re-run it, or a try that seemed to fail has landed.
                if self.refresh(run).is_over:
                    raise
