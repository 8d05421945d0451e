"""What the fake GitHub holds, and what passes through it."""

import hashlib
import json
from dataclasses import dataclass, field

from tests.fakes.github.shapes import REPOSITORY_ID

BOT = "github-actions[bot]"


@dataclass
class Post:
    """A comment or an issue."""

    number: int
    body: str
    author: str = BOT
    title: str = ""
    state: str = "open"


@dataclass
class Pull:
    number: int
    branch: str
    head: str
    base: str
    merge: str | None = None
    base_branch: str = "main"
    fork: bool = False
    comments: list = field(default_factory=list)
    reviews: list = field(default_factory=list)
    labels: list = field(default_factory=list)
    commits: int = 1
    state: str = "open"

    def review(self, login, state="APPROVED", commit=None):
        self.reviews.append(Review(login, state, commit or self.head))
        return self.reviews[-1]


@dataclass
class Review:
    login: str | None
    state: str
    commit: str


@dataclass(unsafe_hash=True)
class WorkflowRun:
    id: int
    event: str
    branch: str
    sha: str
    workflow: str = "gate.yml"
    head_repository: int = REPOSITORY_ID
    conclusion: str | None = field(default="failure", compare=False)  # None while it is in progress.
    attempt: int = field(default=1, compare=False)


@dataclass
class Artifact:
    id: int
    name: str
    run: WorkflowRun
    data: bytes
    job: str = "job"
    expired: bool = False
    digest: str | None = None

    def __post_init__(self):
        self.digest = f"sha256:{hashlib.sha256(self.data).hexdigest()}"


@dataclass(frozen=True)
class Request:
    verb: str
    path: str
    query: dict
    headers: dict
    content: bytes

    @property
    def json(self):
        return json.loads(self.content) if self.content else None

    @property
    def token(self):
        return self.headers.get("authorization", "").partition(" ")[2]


@dataclass(frozen=True)
class Reply:
    status: int = 200
    body: object = None  # Bytes, or a value to send as JSON.
    headers: dict = field(default_factory=dict)


def refused(status, message="Refused", **headers):
    return Reply(status, {"message": message}, {name.replace("_", "-"): value for name, value in headers.items()})
