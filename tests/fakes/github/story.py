"""The edits that the Action's tests make, and the ways a step can end: its exit code and verdict."""

from datetime import UTC, datetime, timedelta

from tests.fakes.repo import EXACTLY, MILLIONS, REWORDED

PROMPT = "agent/system.md"
PASSED, BLOCKED, SKIPPED = (0, "pass"), (1, "blocked"), (0, "skipped")
MISTAKEN, INCONCLUSIVE = (2, "inconclusive"), (3, "inconclusive")


def breaks(repo):
    repo.replace(PROMPT, EXACTLY, MILLIONS)


def fixes(repo):
    repo.replace(PROMPT, MILLIONS, REWORDED)


def rewords(repo):
    repo.replace(PROMPT, EXACTLY, REWORDED)


def accepts(repo):
    expires = datetime.now(UTC).date() + timedelta(days=30)
    entry = f"{{case: globex-revenue, reason: Known., owner: sales, expires: {expires}}}"
    repo.replace("accepted-risks.yml", "[]", f"[{entry}]")


def edits_readme(repo):
    repo.write("README.md", "Hello")


def baselines(hub):
    return [each for each in hub.artifacts if each.name.startswith("gate-baseline-")]
