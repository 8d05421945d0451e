"""GitHub's REST API for one repository, how a call to it fails, and how long the gate keeps trying.

Replies are read into records that name only the fields the gate needs. PyGithub does the writing. Reads use requests,
which it is built on and which loads in a third of the time, since a skipped pull request only reads.
"""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import quote

from pydantic import ValidationError

from gate.core.frozen import Record
from gate.core.json_values import load
from gate.net.retries import GIVE_UP, retry, retry_after
from gate.version import USER_AGENT

if TYPE_CHECKING:
    import requests
    from github import Github

T = TypeVar("T")
R = TypeVar("R", bound=Record)

TIMEOUT_SECONDS = 30
_PAUSES = (0.5, 1.0, 2.0, 4.0)
_SECONDARY_LIMIT_SECONDS = 60.0
_PAGE_SIZE = 100
_MOST_PAGES = 100
_MOST_MOVES = 3


class GitHubError(Exception):
    """`wait` is the least pause before another try, and None when trying again is of no use."""

    def __init__(self, message: str, *, status: int | None = None, wait: float | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.wait = wait

    def advice(self, permission: str) -> str:
        """The error as a sentence, with the permission to grant if the lack of one can explain it."""
        # GitHub answers 404 for what a token may not see.
        denied = self.status in (401, 403, 404) and "rate limit" not in str(self).lower()
        return f"{self}. The job needs the permission `{permission}`." if denied else f"{self}."


class UnansweredError(Exception):
    """Something could not be found out or done. The message says why, in whole sentences."""


@contextmanager
def needing(permission: str) -> Iterator[None]:
    """Explains a `GitHubError` by the permission that the calls inside need."""
    try:
        yield
    except GitHubError as error:
        raise UnansweredError(error.advice(permission)) from error


@dataclass
class RetryBudget:
    """One budget for all failed tries and pauses, so that an outage cannot hold the job for long."""

    seconds: float = 120
    sleep: Callable[[float], None] = time.sleep

    def retry(self, call: Callable[[], T]) -> T:
        return retry(partial(self._timed, call), GitHubError, self._pause, self.sleep)

    def _timed(self, call: Callable[[], T]) -> T:
        started = time.monotonic()
        try:
            return call()
        except GitHubError as error:
            if error.wait is not None:
                self.seconds -= time.monotonic() - started
            raise

    def _pause(self, error: GitHubError, retries: int) -> float:
        if error.wait is None or retries == len(_PAUSES) or (pause := max(_PAUSES[retries], error.wait)) > self.seconds:
            error.wait = None  # Or a retry around this one would start it all again.
            return GIVE_UP
        self.seconds -= pause
        return pause


class Account(Record):
    login: str = ""
    type: str = "User"

    @property
    def is_bot(self) -> bool:
        return self.type == "Bot" or self.login.endswith("[bot]")


class Commit(Record):
    sha: str
    parents: "tuple[Commit, ...]" = ()


class GitRef(Record):
    ref: str
    object: Commit  # For an annotated tag, the tag itself.


class Compared(Record):
    status: str = ""
    ahead_by: int = 0
    merge_base_commit: Commit | None = None


class Rest:
    """Paths are relative to the repository. Every failure is a `GitHubError`."""

    def __init__(self, api_url: str, repository: str, token: str, retries: RetryBudget) -> None:
        self.retries = retries
        self._api_url = api_url.rstrip("/")
        self._root = f"/repos/{repository}"
        self._token = token

    def get(self, path: str, shape: type[R], **query: str | int) -> R:
        return read_reply(shape, self._get(f"{self._root}/{quote(path)}", query)[1])

    def repository(self, shape: type[R]) -> R:
        return read_reply(shape, self._get(self._root, {})[1])

    def pages(self, path: str, shape: type[R], *, key: str | None = None, **query: str | int) -> Iterator[R]:
        """Every item of a list. `key` names the list where the reply wraps it in an object."""
        for page in range(1, _MOST_PAGES + 1):
            headers, reply = self._get(f"{self._root}/{quote(path)}", {**query, "per_page": _PAGE_SIZE, "page": page})
            items = _items(path, reply.get(key) if isinstance(reply, dict) else reply)
            yield from (read_reply(shape, item) for item in items)
            if 'rel="next"' not in headers.get("link", "") and len(items) != _PAGE_SIZE:
                return
        raise GitHubError(f"{path} has more than {_MOST_PAGES} pages")

    def unpaged(self, path: str, shape: type[R]) -> list[R]:
        """A list that GitHub sends whole."""
        return [read_reply(shape, item) for item in _items(path, self._get(f"{self._root}/{quote(path)}", {})[1])]

    def compare(self, base: str, head: str) -> Compared:
        return self.get(f"compare/{base}...{head}", Compared, per_page=1)

    def write(self, verb: str, path: str, body: Mapping[str, object] | None = None) -> object:
        """Sent once. A write that seems to fail may have landed, so the caller looks again before it retries."""
        from github import GithubException

        try:
            with _unusable_replies():
                return self._writer.requester.requestJsonAndCheck(verb, f"{self._root}/{quote(path)}", input=body)[1]
        except GithubException as error:
            raise refusal(error.status, _message(error.data), error.headers or {}) from None

    @cached_property
    def login(self) -> str | None:
        """The token's user. None for the workflow's token and an app's, which may not ask."""
        try:
            return read_reply(Account, self._get("/user", {})[1]).login or None
        except GitHubError as error:
            if error.status in (401, 403, 404):
                return None
            raise

    def close(self) -> None:
        for client in {"_reader", "_writer"}.intersection(vars(self)):
            getattr(self, client).close()

    @cached_property
    def _reader(self) -> "requests.Session":
        import requests

        session = requests.Session()
        session.headers.update({"Accept": "application/vnd.github+json", "User-Agent": USER_AGENT})
        session.headers.update({"Authorization": f"token {self._token}"} if self._token else {})
        session.auth = lambda request: request  # Or a .netrc file would take the token's place.
        return session

    @cached_property
    def _writer(self) -> "Github":
        from github import Auth, Github

        # PyGithub's own retries repeat a POST and can sleep for an hour.
        return Github(
            auth=Auth.Token(self._token) if self._token else None,
            base_url=self._api_url,
            user_agent=USER_AGENT,
            timeout=TIMEOUT_SECONDS,
            retry=None,
            seconds_between_requests=None,
            seconds_between_writes=None,
        )

    def _get(self, path: str, query: Mapping[str, str | int]) -> tuple[Mapping[str, str], Any]:
        return self.retries.retry(partial(self._read, self._api_url + path, query))

    def _read(self, url: str, query: Mapping[str, str | int], moves: int = 0) -> tuple[Mapping[str, str], Any]:
        with _unusable_replies():
            reply = self._reader.get(url, params=query, timeout=TIMEOUT_SECONDS, allow_redirects=False)
            if reply.status_code in (200, 203):  # A proxy may answer with the second.
                return reply.headers, reply.json()
        # A repository that was renamed has moved within the API. The token goes nowhere else.
        target = reply.headers.get("location", "")
        if reply.status_code == 301 and target.startswith(f"{self._api_url}/") and moves < _MOST_MOVES:
            return self._read(target, {}, moves + 1)
        raise refusal(reply.status_code, _message(load(reply.text)), reply.headers)


@contextmanager
def _unusable_replies() -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:  # No connection, or a reply that was cut off.
        raise GitHubError(f"GitHub gave no usable reply ({type(error).__name__})", wait=0) from None
    except (AssertionError, AttributeError, RuntimeError) as error:  # PyGithub, on a proxy's redirect or error.
        raise GitHubError(f"GitHub gave no usable reply ({type(error).__name__})") from None


def _message(reply: object) -> str:
    return str(reply.get("message") or "") if isinstance(reply, dict) else ""


def refusal(status: int, message: str, headers: Mapping[str, str]) -> GitHubError:
    """The error for a reply that is no success. Header names are lower case."""
    said = " ".join(message.split())[:200].rstrip(".")
    text = f"GitHub answered {status} ({said})" if said else f"GitHub answered {status}"
    return GitHubError(text, status=status, wait=_wait(status, said.lower(), headers))


def _wait(status: int, message: str, headers: Mapping[str, str]) -> float | None:
    broken = status in (202, 500, 502, 503, 504)  # The first means that the answer is not ready.
    if "insufficient usage" in message or not (broken or status in (403, 429)):
        return None
    if (asked := retry_after(headers)) is not None:
        return asked
    if broken:
        return 0.0
    if headers.get("x-ratelimit-remaining") == "0" and (reset := headers.get("x-ratelimit-reset", "")).isdecimal():
        return max(int(reset) - time.time(), 0.0)
    return _SECONDARY_LIMIT_SECONDS if status == 429 or "rate limit" in message else None


def _items(path: str, reply: object) -> list[object]:
    if not isinstance(reply, list):
        raise GitHubError(f"GitHub's reply for {path} is not a list")
    return reply


def read_reply(shape: type[R], reply: object) -> R:
    try:
        return shape.model_validate(reply)
    except ValidationError as error:
        where = ".".join(map(str, error.errors()[0]["loc"])) or "content"
        raise GitHubError(f"GitHub's reply has no usable {where}") from None
