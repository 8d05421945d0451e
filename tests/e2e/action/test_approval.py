"""entrypoint.py on changes that loosen the gate, against a fake GitHub and a fake model."""

import shutil

import pytest

from tests.fakes.github.state import Reply
from tests.fakes.github.story import BLOCKED, SKIPPED, accepts, edits_readme, rewords
from tests.fakes.model import FakeModel
from tests.fakes.repo import sample_agent

OWN_JOB = {"inputs": {"mirror-gate": "false"}, "prepare": lambda clone: shutil.rmtree(clone.path / ".git")}


@pytest.fixture
def hub(hub):
    hub.permissions.add("actions: write")
    return hub


def test_blocked_then_approved_then_withdrawn(github, hub, model):
    pull = github.propose(accepts)
    step = github.pull_request(pull, inputs={"comment": "false"})
    [run] = hub.runs.values()
    assert (step.ending, step.outputs["awaits-approval"]) == (BLOCKED, "true")
    assert step.commands("error file=accepted-risks.yml")

    for _ in range(100):
        pull.review("outsider", "COMMENTED")
    approval = pull.review("maintainer")
    assert (github.review(pull, approval, **OWN_JOB).ending, run.attempt) == (SKIPPED, 2)
    step = github.pull_request(pull, run=run)
    assert (step.exit_code, step.outputs["awaits-approval"], step.run["approved_by"]) == (0, "false", "maintainer")

    [comment] = pull.comments
    green, calls = comment.body, len(model.requests)
    approval.state = "DISMISSED"
    assert (github.review(pull, approval, **OWN_JOB).ending, run.attempt) == (SKIPPED, 3)
    assert ([each.body for each in pull.comments], len(model.requests)) == ([green], calls)
    assert github.pull_request(pull, run=run).ending == BLOCKED


def test_the_authors_an_outsiders_and_an_older_approval_do_not_count(github):
    github.propose(accepts).review("maintainer")
    pull = github.propose(edits_readme)
    pull.review("author")
    pull.review("outsider")
    step = github.pull_request(pull)
    assert (step.ending, step.log.count("does not count"), len(pull.comments)) == (BLOCKED, 3, 1)


def test_a_review_that_arrives_while_the_answer_is_kept_is_seen(github, hub):
    pull = github.propose(accepts)
    pull.review("maintainer")
    hub.fail("reviews", Reply(200, []), times=1)
    assert github.pull_request(pull).run["approved_by"] == "maintainer"


def test_a_deleted_configuration_stays_blocked_when_the_reviews_cannot_be_read(github, hub):
    pull = github.propose(lambda repo: repo.git("rm", "-q", "gate.yml"))
    pull.review("maintainer")
    hub.permissions.remove("pull-requests: read")
    step = github.pull_request(pull)
    assert (step.ending, step.log.count("`pull-requests: read`")) == (BLOCKED, 1)


def test_a_single_job_is_not_green_over_a_red_gate_even_without_artifacts(github, hub):
    pull = github.propose(accepts)
    github.pull_request(pull, env={"ACTIONS_RESULTS_URL": ""})
    [run] = hub.runs.values()
    assert (github.review(pull, pull.review("maintainer"), workflow="gate.yml").ending, run.attempt) == (BLOCKED, 2)


def test_a_merge_queue_needs_the_approval_of_the_one_that_loosens(github):
    loosening, plain = github.propose(accepts), github.propose(edits_readme, number=8)
    borrowed = plain.review("maintainer")
    assert github.merge_group(loosening, plain).ending == BLOCKED
    borrowed.state = "DISMISSED"
    loosening.review("maintainer")
    step = github.merge_group(loosening, plain)
    assert (step.exit_code, step.run["approved_by"]) == (0, "maintainer")


@pytest.mark.parametrize("setting", ["base_url: {url}", "api_key_env: DEPLOY_KEY"])
def test_a_pull_request_cannot_send_a_secret_elsewhere(github, model, setting):
    with FakeModel(sample_agent) as elsewhere:
        line = setting.format(url=elsewhere.url)
        github.propose(rewords)
        pull = github.propose(lambda repo: repo.replace("gate.yml", "model:\n", f"model:\n  {line}\n"))
        step = github.pull_request(pull, env={"DEPLOY_KEY": "another-secret-0123"})
    assert (step.ending, step.outputs["awaits-approval"], elsewhere.requests) == (BLOCKED, "true", [])
    assert not any("another-secret" in str(chat.headers) for chat in model.requests)
