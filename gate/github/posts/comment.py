"""Keeps one comment on a pull request."""

from contextlib import suppress
from enum import StrEnum

from gate.github.event import PullRequest
from gate.github.failures import GitHubError
from gate.github.posts.markers import Author, Post
from gate.github.rest import Rest


class Commented(StrEnum):
    CREATED = "The comment was posted."
    UPDATED = "The comment was updated."
    NOT_NEEDED = "No comment is needed."
    OUTDATED = "The comment was left to a newer run."


def keep_comment(author: Author, number: int, body: str, *, create: bool) -> Commented:
    """With `create` false, only an existing comment is refreshed. Raises `GitHubError`."""
    # The search is retried with the write, so a POST that failed but landed is found and not repeated.
    return author.rest.retries.retry(lambda: _write(author, number, author.sign(body), create))


def _write(author: Author, number: int, body: str, create: bool) -> Commented:
    rest = author.rest
    comments = author.own(rest.pages(f"issues/{number}/comments", Post))
    if not comments and not create:
        return Commented.NOT_NEEDED
    if author.is_outdated_by(comments) or _has_newer_commit(author, number):
        return Commented.OUTDATED
    if not comments:
        rest.write("POST", f"issues/{number}/comments", {"body": body})
        # A list can lag behind a write, or be wrong, and two runs can both find none.
        with suppress(GitHubError):
            comments = author.own(rest.pages(f"issues/{number}/comments", Post))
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
