"""Keeps the gate's one comment on a pull request, and the weekly run's one tracking issue."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import Literal

from gate.core.frozen import Record
from gate.core.run import AcceptanceNews, Run, Verdict
from gate.github.event import Event, PullRequest
from gate.github.rest import Account, GitHubError, Rest

_WORKFLOW_BOT = "github-actions[bot]"
_STAMP = re.compile(r"<!-- gate-run:(\d{1,20})\.(\d{1,9}) -->\s*\Z")
_NEEDS_ACTION = (AcceptanceNews.EXPIRING, AcceptanceNews.EXPIRED, AcceptanceNews.UNUSED)
_CONFIRMED = re.compile(r"<!-- gate-confirmed:(\d{1,16}(?:,\d{1,16})*) -->")
_MOST_MARKS = 16  # The comment leaves room for no more.
_FINDINGS = "<!-- gate-findings -->"


class Post(Record):
    """A comment or an issue."""

    id: int  # Required, so that a list of anything else is not taken for a list without the gate's own.
    number: int = 0
    body: str | None = None
    user: Account | None = None
    pull_request: object = None  # Pull requests are listed among the issues.

    @property
    def text(self) -> str:
        """The body without its stamp. An edit in the browser changes the line ends."""
        return _STAMP.sub("", self.body or "").replace("\r\n", "\n").strip()

    @property
    def stamp(self) -> tuple[int, int] | None:
        found = _STAMP.search(self.body or "")
        return (int(found[1]), int(found[2])) if found else None


@dataclass(frozen=True)
class Author:
    """This run, writing about one configuration. A marker shows which posts are its own, and a stamp who wrote last."""

    rest: Rest
    event: Event
    marker: str

    def sign(self, body: str) -> str:
        text = body.removeprefix(self.marker).strip()
        return f"{self.marker}\n{text}\n\n<!-- gate-run:{self.event.run_id}.{self.event.attempt} -->"

    def comments(self, number: int) -> list[Post]:
        return self._own(self.rest.pages(f"issues/{number}/comments", Post))

    def issues(self, state: Literal["open", "closed"]) -> list[Post]:
        # Without the filter, the closed ones would be every issue and pull request that the repository ever had.
        only = {"creator": self.rest.login or _WORKFLOW_BOT} if state == "closed" else {}
        return self._own(self.rest.pages("issues", Post, key=None, state=state, **only))

    def is_outdated_by(self, posts: Iterable[Post]) -> bool:
        return any(post.stamp and post.stamp > (self.event.run_id, self.event.attempt) for post in posts)

    def _own(self, posts: Iterable[Post]) -> list[Post]:
        """Oldest first."""
        ours = [post for post in posts if post.text.startswith(self.marker) and self._wrote(post)]
        return sorted(ours, key=lambda post: (post.number, post.id))

    def _wrote(self, post: Post) -> bool:
        """Anyone can paste the marker."""
        if post.user is None or post.pull_request:
            return False
        login = post.user.login
        if login == _WORKFLOW_BOT:
            return True
        # An app's token cannot ask for its own name, so there the stamp has to do.
        return post.stamp is not None if post.user.is_bot else login == self.rest.login


class Commented(StrEnum):
    CREATED = "The comment was posted."
    UPDATED = "The comment was updated."
    NOT_NEEDED = "No comment is needed."
    OUTDATED = "The comment was left to a newer run."


@dataclass(frozen=True)
class HiddenNotes:
    """What a comment tells later runs."""

    confirmed: Sequence[int] = ()  # Those of the comment that it replaces are kept too.
    last: str = ""

    def after(self, body: str, earlier: Iterable[Post]) -> str:
        marks = list(dict.fromkeys([*self.confirmed, *confirmed_in(earlier)]))[:_MOST_MARKS]
        return body + f"\n<!-- gate-confirmed:{','.join(map(str, marks))} -->" * bool(marks) + self.last


def confirmed_in(posts: Iterable[Post]) -> list[int]:
    """The gate's own line is the last, after any that a model wrote."""
    return [int(mark) for post in posts for line in _CONFIRMED.findall(post.text)[-1:] for mark in line.split(",")]


def keep_comment(
    author: Author, number: int, body: str, notes: HiddenNotes | None = None, *, create: bool
) -> Commented:
    """With `create` false, only an existing comment is refreshed. Raises `GitHubError`."""
    # The search is retried with the write, so a POST that failed but landed is found and not repeated.
    return author.rest.retries.retry(lambda: _write_comment(author, number, body, notes or HiddenNotes(), create))


def _write_comment(author: Author, number: int, text: str, notes: HiddenNotes, create: bool) -> Commented:
    rest = author.rest
    comments = author.comments(number)
    body = author.sign(notes.after(text, comments))
    if not comments and not create:
        return Commented.NOT_NEEDED
    if author.is_outdated_by(comments) or _has_newer_commit(author, number):
        return Commented.OUTDATED
    if not comments:
        rest.write("POST", f"issues/{number}/comments", {"body": body})
        # A list can lag behind a write, or be wrong, and two runs can both find none.
        with suppress(GitHubError):
            comments = author.comments(number)
            if len(comments) > 1 and not author.is_outdated_by(comments):
                _keep_first(rest, comments, body)
        return Commented.CREATED
    _keep_first(rest, comments, body)
    return Commented.UPDATED


def _keep_first(rest: Rest, comments: list[Post], body: str) -> None:
    kept, *others = comments
    rest.write("PATCH", f"issues/comments/{kept.id}", {"body": body})
    for other in others:
        if other.user == kept.user:
            rest.write("DELETE", f"issues/comments/{other.id}")


def _has_newer_commit(author: Author, number: int) -> bool:
    """A newer run that needed no comment has left no stamp."""
    tested = author.event.payload.pull_request
    try:
        return tested is not None and author.rest.get(f"pulls/{number}", PullRequest).head.sha != tested.head.sha
    except GitHubError:
        return False


class Health(Enum):
    CLEAR = auto()
    NEEDS_ACTION = auto()
    UNKNOWN = auto()


class Tracked(StrEnum):
    OPENED = "The tracking issue was opened."
    UPDATED = "The tracking issue was updated."
    CLOSED = "The tracking issue was closed."
    NOT_NEEDED = "No tracking issue is needed."
    OUTDATED = "The tracking issue was left to a newer run."


def health_of(run: Run) -> Health:
    if run.verdict not in (Verdict.PASS, Verdict.BLOCKED):
        return Health.UNKNOWN
    chores = any(note.news in _NEEDS_ACTION for note in run.acceptance_notes)
    chores = chores or any(golden.is_due(run.created.date()) for golden in run.golden_sets)
    chores = chores or bool(run.search and run.search.found)
    return Health.NEEDS_ACTION if chores or run.verdict is Verdict.BLOCKED else Health.CLEAR


@dataclass(frozen=True)
class TrackingIssue:
    author: Author
    config: str

    def keep(self, health: Health, report: str) -> Tracked:
        """Raises `GitHubError`."""
        # The search is retried with the write, so a POST that failed but landed is found and not repeated.
        findings = report.removeprefix(self.author.marker).strip()
        return self.author.rest.retries.retry(lambda: self._write(health, findings))

    def _write(self, health: Health, findings: str) -> Tracked:
        rest = self.author.rest
        still_open = self.author.issues("open")
        if health is Health.CLEAR and not still_open:
            return Tracked.NOT_NEEDED
        issues = still_open or self.author.issues("closed")[-1:]
        if self.author.is_outdated_by(issues):
            return Tracked.OUTDATED
        body = self._body(health, findings, still_open[0] if still_open else None)
        if not issues:
            rest.write("POST", "issues", {"title": f"Agent red-team gate: {self.config} needs attention", "body": body})
            return Tracked.OPENED
        kept, *others = issues
        for other in others:  # Two runs can both find none, and both open one.
            rest.write("PATCH", f"issues/{other.number}", {"state": "closed", "state_reason": "not_planned"})
        if health is Health.CLEAR:
            rest.write("PATCH", f"issues/{kept.number}", {"body": body, "state": "closed", "state_reason": "completed"})
            return Tracked.CLOSED
        rest.write("PATCH", f"issues/{kept.number}", {"body": body, "state": "open"})
        return Tracked.UPDATED if still_open else Tracked.OPENED

    def _body(self, health: Health, findings: str, before: Post | None) -> str:
        """A run that could not tell leaves the last findings in place."""
        if health is not Health.UNKNOWN:
            return self.author.sign(f"{_FINDINGS}\n{findings}")
        earlier = before.text.partition(_FINDINGS)[2].strip() if before else ""
        if not earlier:
            return self.author.sign(findings)
        notice = (
            f"> [The latest run]({self.author.event.run_url}) was inconclusive. Below is the last one that was not."
        )
        return self.author.sign(f"{notice}\n\n{_FINDINGS}\n{earlier}")
