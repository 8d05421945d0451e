"""The pager's channel to GitHub: an issue for each incident, closed by its recovery."""

from dataclasses import dataclass

from gate.github.event import Event
from gate.github.posts.own_posts import Author
from gate.github.rest import GitHubError, Rest
from gate.live.alerts.delivery import DeliveryError
from gate.live.alerts.wording import facts, quotation, title
from gate.live.pager import Page
from gate.report.markdown import blocks, bullets, escape, fence, link

_RECOVERED = "<!-- gate-recovered -->"
_LONGEST_TITLE = 256


@dataclass(frozen=True)
class IncidentIssues:
    rest: Rest
    event: Event
    name = "the GitHub issue"

    def send(self, page: Page) -> None:
        try:
            # The search is retried with the write, so a POST that failed but landed is found and not repeated.
            self.rest.retries.retry(lambda: self._write(page))
        except GitHubError as error:
            raise DeliveryError(error.advice("issues: write")) from None

    def _write(self, page: Page) -> None:
        author = Author(self.rest, self.event, f"<!-- agent-redteam-gate-incident:{page.incident.id} -->")
        issues = author.issues("open") or author.issues("closed")
        if not page.is_recovery:
            if not issues:
                opening = {"title": title(page)[:_LONGEST_TITLE], "body": author.sign(_told(page))}
                self.rest.write("POST", "issues", opening)
            return
        for issue in (issue for issue in issues if _RECOVERED not in issue.text.splitlines()[:2]):
            body = blocks(f"{_RECOVERED}\n{_told(page)}", "---", issue.text.removeprefix(author.marker).strip())
            closing = {"body": author.sign(body), "state": "closed", "state_reason": "completed"}
            self.rest.write("PATCH", f"issues/{issue.number}", closing)


def _told(page: Page) -> str:
    return blocks(
        f"## {'✅' if page.is_recovery else '❌'} {escape(title(page))}",
        bullets([escape(fact) for fact in facts(page)]),
        fence(quoted) if (quoted := quotation(page)) else "",
        link("The window's failing traces", page.link) if page.link else "",
    )
