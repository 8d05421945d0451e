"""How the gate knows its own comments and issues, and which run wrote them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from gate.core.frozen import Record
from gate.github.event import Event
from gate.github.rest import Rest, User

WORKFLOW_BOT = "github-actions[bot]"
_STAMP = re.compile(r"<!-- gate-run:(\d{1,20})\.(\d{1,9}) -->\s*\Z")


class Post(Record):
    """A comment or an issue."""

    id: int  # Required, so that a list of anything else is not taken for a list without the gate's own.
    number: int = 0
    body: str | None = None
    user: User | None = None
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
    """This run, writing about one configuration."""

    rest: Rest
    event: Event
    marker: str

    def sign(self, body: str) -> str:
        text = body.removeprefix(self.marker).strip()
        return f"{self.marker}\n{text}\n\n<!-- gate-run:{self.event.run_id}.{self.event.attempt} -->"

    def own(self, posts: Iterable[Post]) -> list[Post]:
        """Oldest first."""
        ours = [post for post in posts if post.text.startswith(self.marker) and self._wrote(post)]
        return sorted(ours, key=lambda post: (post.number, post.id))

    def issues(self, state: Literal["open", "closed"]) -> list[Post]:
        # Without the filter, the closed ones would be every issue and pull request that the repository ever had.
        only = {"creator": self.rest.login or WORKFLOW_BOT} if state == "closed" else {}
        return self.own(self.rest.pages("issues", Post, key=None, state=state, **only))

    def is_outdated_by(self, posts: Iterable[Post]) -> bool:
        return any(post.stamp and post.stamp > (self.event.run_id, self.event.attempt) for post in posts)

    def _wrote(self, post: Post) -> bool:
        """Anyone can paste the marker."""
        if post.user is None or post.pull_request:
            return False
        login = post.user.login
        if login == WORKFLOW_BOT:
            return True
        # An app's token cannot ask for its own name, so there the stamp has to do.
        return post.stamp is not None if post.user.is_bot else login == self.rest.login
