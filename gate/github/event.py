"""What started this workflow run, and GitHub's records of pull requests and of other runs."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from pydantic import Field, ValidationError

from gate.core.errors import UsageError
from gate.core.frozen import Record
from gate.github.rest import Account


class Repo(Record):
    id: int | None = None
    full_name: str | None = None
    default_branch: str | None = None
    private: bool | None = None


class Tip(Record):
    sha: str
    ref: str = ""
    repo: Repo | None = None  # None once a fork is deleted.


class PullLabel(Record):
    name: str = ""


class PullRequest(Record):
    number: int
    head: Tip
    base: Tip
    user: Account | None = None
    state: str = "open"
    labels: tuple[PullLabel, ...] = ()
    commits: int = 1
    changed_files: int | None = None


class SubmittedReview(Record):
    state: str = ""


class MergeGroup(Record):
    base_ref: str
    base_sha: str
    head_sha: str
    head_ref: str = ""


class Payload(Record):
    repository: Repo = Field(default_factory=Repo)
    pull_request: PullRequest | None = None
    review: SubmittedReview = Field(default_factory=SubmittedReview)
    merge_group: MergeGroup | None = None
    before: str | None = None
    deleted: bool = False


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
class Event:
    name: str
    repository: str
    sha: str
    ref: str
    payload: Payload
    run_id: int = 0
    attempt: int = 1
    server_url: str = "https://github.com"
    api_url: str = "https://api.github.com"
    workflow: str = ""  # The path of its file.

    @property
    def branch(self) -> str | None:
        """None for a tag or a pull request."""
        return self.ref.removeprefix("refs/heads/") if self.ref.startswith("refs/heads/") else None

    @property
    def default_branch(self) -> str:
        # A schedule runs only on the default branch, and its payload may be all but empty.
        return (self.branch if self.name == "schedule" else self.payload.repository.default_branch) or "main"

    @property
    def from_fork(self) -> bool:
        pull = self.payload.pull_request
        if pull is None:
            return False
        head, base = pull.head.repo, pull.base.repo or self.payload.repository
        if head is None:
            return True
        if head.id is not None and base.id is not None:
            return head.id != base.id
        return (head.full_name or "").casefold() != self.repository.casefold()

    @property
    def run_url(self) -> str:
        return f"{self.server_url}/{self.repository}/actions/runs/{self.run_id}"


def read_event(env: Mapping[str, str]) -> Event:
    if missing := [name for name in ("GITHUB_EVENT_NAME", "GITHUB_REPOSITORY") if not env.get(name)]:
        raise UsageError(f"{missing[0]} is not set. Outside GitHub Actions, use `gate run`.")
    return Event(
        name=env["GITHUB_EVENT_NAME"],
        repository=env["GITHUB_REPOSITORY"],
        sha=env.get("GITHUB_SHA", ""),
        ref=env.get("GITHUB_REF", ""),
        payload=_read_payload(env.get("GITHUB_EVENT_PATH")),
        run_id=_number(env, "GITHUB_RUN_ID"),
        attempt=_number(env, "GITHUB_RUN_ATTEMPT"),
        server_url=(env.get("GITHUB_SERVER_URL") or Event.server_url).rstrip("/"),
        api_url=(env.get("GITHUB_API_URL") or Event.api_url).rstrip("/"),
        workflow=env.get("GITHUB_WORKFLOW_REF", "").partition("@")[0].split("/", 2)[-1],
    )


def _number(env: Mapping[str, str], name: str) -> int:
    text = env.get(name) or "1"
    if not text.isdecimal():
        raise UsageError(f"{name} is {text!r}, which is not a number.")
    return int(text)


def _read_payload(path: str | None) -> Payload:
    if not path:
        return Payload()
    try:
        return Payload.model_validate_json(Path(path).read_text(encoding="utf-8-sig", errors="replace"))
    except OSError as error:
        raise UsageError(f"The event file {path} cannot be read: {error.strerror}.") from None
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"])) or "its text"
        raise UsageError(f"The event file {path} is not a GitHub event: {where}: {problem['msg']}.") from None
