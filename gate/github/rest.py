"""GitHub's REST API for one repository. Replies are read into records that name only the fields the gate needs."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import quote

from pydantic import ValidationError

from gate.core.frozen import Record
from gate.github.failures import TIMEOUT_SECONDS, GitHubError, RetryBudget, refusal
from gate.version import VERSION

if TYPE_CHECKING:
    from github import Github

R = TypeVar("R", bound=Record)

USER_AGENT = f"agent-redteam-gate/{VERSION}"
_PAGE_SIZE = 100
_MOST_PAGES = 100


class User(Record):
    login: str = ""
    type: str = "User"

    @property
    def is_bot(self) -> bool:
        return self.type == "Bot" or self.login.endswith("[bot]")


class Commit(Record):
    sha: str
    parents: "tuple[Commit, ...]" = ()


class Compared(Record):
    status: str = ""
    ahead_by: int = 0
    merge_base_commit: Commit | None = None


class Rest:
    """Paths are relative to the repository. Every failure is a `GitHubError`."""

    def __init__(self, api_url: str, repository: str, token: str, retries: RetryBudget) -> None:
        self.retries = retries
        self._api_url = api_url
        self._root = f"/repos/{repository}"
        self._token = token

    def get(self, path: str, shape: type[R], **query: str | int) -> R:
        return read_reply(shape, self._get(f"{self._root}/{quote(path)}", query)[1])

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
        return self._request(verb, f"{self._root}/{quote(path)}", {}, body)[1]

    @cached_property
    def login(self) -> str | None:
        """The token's user. None for the workflow's token and an app's, which may not ask."""
        try:
            return read_reply(User, self._get("/user", {})[1]).login or None
        except GitHubError as error:
            if error.status in (401, 403, 404):
                return None
            raise

    def close(self) -> None:
        if "_client" in vars(self):
            self._client.close()

    @cached_property
    def _client(self) -> "Github":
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

    def _get(self, url: str, query: Mapping[str, str | int]) -> tuple[dict[str, Any], Any]:
        return self.retries.retry(lambda: self._request("GET", url, query, None))

    def _request(
        self, verb: str, url: str, query: Mapping[str, str | int], body: Mapping[str, object] | None
    ) -> tuple[dict[str, Any], Any]:
        from github import GithubException

        try:
            return self._client.requester.requestJsonAndCheck(verb, url, dict(query), input=body)
        except GithubException as error:
            message = error.data.get("message") if isinstance(error.data, dict) else None
            raise refusal(error.status, str(message or ""), error.headers or {}) from None
        except (OSError, ValueError) as error:  # No connection, or a reply that was cut off.
            raise GitHubError(f"GitHub gave no usable reply ({type(error).__name__})", wait=0) from None
        except (AssertionError, AttributeError, RuntimeError) as error:  # PyGithub, on a proxy's redirect or error.
            raise GitHubError(f"GitHub gave no usable reply ({type(error).__name__})") from None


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
