"""entrypoint.py in release mode, and the weekly run's word on golden sets."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from gate.core.candidate import Candidate
from gate.core.errors import UsageError
from gate.github.artifacts.baselines import Baselines, ReleaseArtifacts
from gate.github.artifacts.transfer import Downloads, artifact_name
from gate.github.rest import Rest, RetryBudget
from tests.fakes.github.server import TOKEN
from tests.fakes.github.shapes import FORK_ID, REPOSITORY
from tests.fakes.github.story import BLOCKED, PASSED, baselines, rewords
from tests.fakes.records.releases import GOLDEN, add_golden_set, wrong_on

NAME = artifact_name("candidate", "gate.yml")
RELEASE = {"inputs": {"mode": "release"}}


@pytest.fixture
def model(model):
    model.script = wrong_on()
    return model


@pytest.fixture
def store(hub):
    def store(label, commit, event="push", branch="main", text=None, **details):
        candidate = Candidate(created=datetime.now(UTC), commit=label, agents=(), cases=())
        files = {"candidate.json": text or candidate.model_dump_json()}
        return hub.store(hub.start_run(event, branch, commit, **details), NAME, files)

    return store


@pytest.fixture
def found(hub, repo):
    rest = Rest(hub.url, REPOSITORY, TOKEN, RetryBudget())
    candidates = ReleaseArtifacts(Baselines(rest, Downloads(hub.url, REPOSITORY, TOKEN, RetryBudget())), "main".__eq__)

    def found():
        previous = candidates.find("gate.yml", repo.git("rev-parse", "HEAD"))
        return previous.candidate.commit if previous.candidate else previous.note

    yield found
    rest.close()


def stored(hub):
    return [each for each in hub.artifacts if each.name == NAME]


def test_the_last_candidate_that_passed_travels_from_a_tag_to_a_dispatch(github, repo, hub, model):
    first = add_golden_set(repo)
    repo.git("tag", "v1")
    step = github.push("refs/tags/v1", **RELEASE)
    assert (step.ending, "No release has passed" in step.summary) == (PASSED, True)
    repo.commit()
    model.script = wrong_on(0, 1)
    for _ in range(2):
        step = github.dispatch(**RELEASE)
        assert (step.ending, f"0.500 against 1.000 for {first[:7]}" in step.summary) == (BLOCKED, True)
    assert (len(stored(hub)), baselines(hub), hub.issues) == (1, [], [])


def test_a_pull_request_or_a_side_branch_stores_no_candidate(github, repo, hub):
    add_golden_set(repo)
    pull = github.propose(rewords)
    assert github.pull_request(pull, **RELEASE).ending == PASSED
    step = github.dispatch(pull.branch, **RELEASE)
    assert (step.ending, "will not be compared with this one" in step.summary, stored(hub)) == (PASSED, True, [])


@pytest.mark.parametrize(
    "origin",
    [
        {"head_repository": FORK_ID},
        {"event": "pull_request"},
        {"event": "pull_request_target"},
        {"branch": "side"},
        {"branch": "v1"},  # A branch that is named after the tag.
    ],
)
def test_a_nearer_candidate_from_elsewhere_is_not_trusted(repo, store, found, origin):
    tagged = repo.commit()
    repo.git("tag", "-a", "-m", "First", "v1")
    store("trusted", tagged, "release", "v1")
    store("untrusted", repo.commit(), **origin)
    assert found() == "trusted"


def test_an_older_candidate_never_stands_in_for_the_last(repo, hub, store, found):
    store("older", repo.commit())
    last = store("last", repo.commit(), text="{")
    with pytest.raises(UsageError, match="is not JSON"):
        found()
    hub.artifacts[hub.artifacts.index(last)] = replace(last, expired=True)
    assert "has expired" in found()


def test_the_weekly_run_tracks_a_set_that_has_gone_a_month_without_review(github, repo, hub):
    today = datetime.now(UTC).date()
    old = today - timedelta(days=40)
    add_golden_set(repo, header=f"reviewed: {old}\n")
    step = github.schedule()
    [issue] = hub.issues
    assert step.ending == PASSED
    for text in (step.summary, issue.body):
        assert f"due for review: `reviewed: {old}` is over a month ago" in text
        assert "4 with no `source`" in text
    repo.replace(GOLDEN, str(old), str(today))
    repo.commit()
    assert (github.schedule().ending, issue.state) == (PASSED, "closed")
