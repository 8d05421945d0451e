"""Keeps the weekly run's one tracking issue true."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto

from gate.core.run import AcceptanceNews, Run, Verdict
from gate.github.posts.markers import Author, Post

_NEEDS_ACTION = (AcceptanceNews.EXPIRING, AcceptanceNews.EXPIRED, AcceptanceNews.UNUSED)
_FINDINGS = "<!-- gate-findings -->"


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
