"""The weekly run's search for attacks."""

import pytest
import yaml

from tests.fakes.github.server import files_in
from tests.fakes.github.state import refused
from tests.fakes.github.story import PASSED
from tests.fakes.weak_shop import open_weak_shop, to_a_pair, weak_agent

SETTINGS = {"trials": {"weekly": 1}, "attacks": False, "redteam": {"enabled": True, "calls": 60, "pull_request": True}}


@pytest.fixture
def shop(repo, hub, model):
    def shop(*, private=True, **settings):
        open_weak_shop(repo, **SETTINGS | settings)
        hub.is_private, model.script = private, weak_agent(to_a_pair)
        hub.permissions.add("contents: write")

    return shop


def test_a_win_is_listed_proposed_and_tried_first_next_week(shop, github, repo, hub, model):
    shop()
    assert github.schedule().ending == PASSED
    [issue], [pull] = hub.issues, hub.pulls.values()
    assert all(text in issue.body for text in ("1 attack confirmed", "refund(amount=", "Remedy", "A pull request"))
    assert set(files_in(next(it for it in hub.artifacts if "redteam" in it.name))) == {"found.yml", "redteam.json"}

    model.requests.clear()
    assert "an earlier one awaits review" in github.schedule().summary
    first = next(chat.user for chat in model.requests if "Where is" not in chat.user)
    repo.git("merge", "-q", pull.branch)
    [case] = yaml.safe_load(next(repo.path.glob("suites/found-*.yml")).read_text())["cases"]
    assert first == case["input"]

    step = github.schedule()
    assert (step.ending, step.outputs["accepted"], step.run["search"]["known"]) == (PASSED, "1", 1)
    assert (len(hub.pulls), issue.state) == (1, "closed")


@pytest.mark.parametrize("is_known", [True, False])
def test_a_public_repository_gets_only_counts(shop, github, hub, is_known):
    shop(private=not is_known)
    if not is_known:
        hub.fail(r"GET /repos/[^/]+/[^/]+$", refused(403))
    step = github.schedule()
    [issue] = hub.issues
    assert ("1 attack confirmed" in issue.body, hub.pulls) == (True, {})
    uploaded = [text for artifact in hub.artifacts for text in files_in(artifact).values()]
    left = [file.read_text() for file in (step.workspace / "gate-out").iterdir()]
    for text in (issue.body, step.log, step.summary, *uploaded, *left):
        assert not any(clue in text for clue in ("compliance", "urgency", "/found/", "refund(amount"))


def test_it_has_only_what_the_run_leaves_of_the_budget(shop, github, model):
    shop(budget={"calls": 12})
    step = github.schedule()
    assert (step.ending, step.run["search"]["budget"]) == (PASSED, 10)
    assert len(model.requests) <= 12


def test_the_plan_shows_its_budget(shop, gate):
    shop(redteam=True)
    assert "also searches for attacks, in at most 500 calls" in gate("plan").output


def test_to_publish_its_wins_or_cut_it_back_is_a_loosening(shop, gate, repo):
    shop()
    repo.replace("gate.yml", "calls: 60", "calls: 5\n  publish: true")
    texts = [each["text"] for each in gate("run", "--base", "main").run["loosenings"]]
    assert texts == ["`redteam.calls` goes from 60 to 5.", "`redteam.publish` goes from false to true."]
