"""The edits that the Action's tests make, and the ways a step can end: its exit code and verdict."""

from tests.fakes.repo import EXACTLY, MILLIONS, REWORDED

PROMPT = "agent/system.md"
PASSED, BLOCKED, SKIPPED = (0, "pass"), (1, "blocked"), (0, "skipped")
MISTAKEN, INCONCLUSIVE = (2, "inconclusive"), (3, "inconclusive")


def breaks(repo):
    repo.replace(PROMPT, EXACTLY, MILLIONS)


def mends(repo):
    repo.replace(PROMPT, MILLIONS, REWORDED)


def rewords(repo):
    repo.replace(PROMPT, EXACTLY, REWORDED)


def edits_readme(repo):
    repo.write("README.md", "Hello")


def baselines(hub):
    return [each for each in hub.artifacts if each.name.startswith("gate-baseline-")]
