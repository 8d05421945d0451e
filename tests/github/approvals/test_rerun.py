import io
from datetime import UTC, datetime

import pytest
import yaml

from gate.core.run import Run
from gate.github.approvals.approval import ApprovalRecord, comment_trailer
from gate.github.approvals.rerun import Rerun
from gate.github.artifacts.transfer import Downloads, artifact_name
from gate.github.clients import Clients
from gate.github.event import Event, Payload
from gate.github.runner import ActionRunner
from gate.report.comment import marker
from tests.fakes.github import shapes
from tests.fakes.github.server import TOKEN
from tests.fakes.github.state import BOT, Post, Pull, refused
from tests.fakes.github.workflow import ROOT


@pytest.fixture
def pull(hub):
    hub.permissions.add("actions: write")
    hub.access["owner"] = "admin"
    return hub.pulls.setdefault(7, Pull(7, "change", "head", "base"))


@pytest.fixture
def answer(hub, rest, retries, pull):
    """Runs the review's job."""

    def run(review, *, mirror=False, workflow="gate-approval.yml", since=lambda: None):
        shape = {"pull_request": shapes.pull_request(hub.url, pull, 1), "review": {"state": review.state.lower()}}
        payload = Payload.model_validate(shape)
        event = Event(
            "pull_request_review", shapes.REPOSITORY, "", "", payload, workflow=f".github/workflows/{workflow}"
        )
        downloads = Downloads(hub.url, shapes.REPOSITORY, TOKEN, retries)
        clients = Clients(ActionRunner({}, io.StringIO()), rest, None, downloads, None)
        since()
        return Rerun(event, payload.pull_request, "gate.yml", clients).answer(mirror=mirror)

    return run


def started(hub, branch="change", **details):
    return hub.start_run("pull_request", branch, "head", **details)


def tell(hub, run, approver):
    hub.store(
        run,
        artifact_name("approval", "gate.yml"),
        {"approval.json": ApprovalRecord(approver=approver).model_dump_json()},
    )
    return run


def repeated(hub):
    return [run for run in hub.runs.values() if run.attempt > 1]


def test_only_the_latest_run_of_the_gates_workflow_is_repeated(hub, pull, answer):
    tell(hub, started(hub, workflow="agent.yml"), None)
    latest = tell(hub, started(hub, workflow="agent.yml"), None)
    started(hub, workflow="tests.yml")
    tell(hub, started(hub, "another", workflow="agent.yml"), None)
    tell(hub, started(hub, workflow="agent.yml", head_repository=shapes.FORK_ID), None)
    assert answer(pull.review("maintainer")).verdict == "skipped"
    assert repeated(hub) == [latest]


@pytest.mark.parametrize(
    ("told", "review", "is_repeated"),
    [
        (None, ("outsider", "APPROVED"), False),
        (None, ("maintainer", "CHANGES_REQUESTED"), False),
        (None, ("maintainer", "APPROVED", "older"), False),
        ("maintainer", ("maintainer", "CHANGES_REQUESTED"), True),
        ("maintainer", ("maintainer", "DISMISSED"), True),
        ("maintainer", ("maintainer", "COMMENTED"), False),
        ("maintainer", ("owner", "APPROVED"), False),
        ("maintainer", ("outsider", "CHANGES_REQUESTED"), False),
    ],
)
def test_a_run_is_repeated_only_when_its_answer_no_longer_holds(hub, pull, answer, told, review, is_repeated):
    tell(hub, started(hub), told)
    if told:
        pull.review(told)
    assert answer(pull.review(*review)).verdict == "skipped"
    assert bool(repeated(hub)) == is_repeated


def test_a_run_that_never_asked_is_neither_repeated_nor_waited_for(hub, pull, answer, pauses):
    started(hub)
    started(hub, workflow="tests.yml", conclusion=None)
    assert (answer(pull.review("maintainer")).verdict, repeated(hub), pauses) == ("skipped", [], [])


@pytest.mark.parametrize(("author", "is_repeated"), [(BOT, True), ("outsider", False)])
def test_the_gates_own_comment_stands_in_for_the_artifact(hub, pull, answer, author, is_repeated):
    trailer = comment_trailer(Run(verdict="blocked", created=datetime.now(UTC), awaits_approval=True))
    body = f"{marker('gate.yml')}\nBlocked{trailer}\n\n<!-- gate-run:{started(hub).id}.1 -->"
    pull.comments.append(Post(1, body, author))
    answer(pull.review("maintainer"))
    assert bool(repeated(hub)) == is_repeated


@pytest.mark.parametrize("sees_it_itself", [False, True])
def test_a_run_in_progress_is_waited_for(hub, pull, answer, retries, sees_it_itself):
    run = tell(hub, started(hub, conclusion=None), None)

    def end(seconds):
        run.conclusion = "failure"
        if sees_it_itself:
            tell(hub, run, "maintainer")

    retries.sleep = end
    assert answer(pull.review("maintainer")).verdict == "skipped"
    assert repeated(hub) == ([] if sees_it_itself else [run])


def test_the_wait_has_an_end(hub, pull, answer):
    tell(hub, started(hub, conclusion=None), None)
    ending = answer(pull.review("maintainer"))
    assert (ending.verdict, "still in progress after 25 minutes" in ending.notes[0]) == ("inconclusive", True)


@pytest.mark.parametrize("change", [{"head": "newer"}, {"state": "closed"}])
def test_a_pull_request_that_has_moved_on_is_left_alone(hub, pull, answer, change):
    tell(hub, started(hub), None)
    answer(pull.review("maintainer"), since=lambda: vars(pull).update(change))
    assert repeated(hub) == []


@pytest.mark.parametrize("fork", [False, True])
def test_a_refused_re_run_is_explained(hub, pull, answer, fork):
    pull.fork = fork
    tell(hub, started(hub, head_repository=shapes.FORK_ID if fork else shapes.REPOSITORY_ID), None)
    hub.permissions.remove("actions: write")
    ending = answer(pull.review("maintainer"))
    said = " ".join(ending.notes)
    assert (ending.verdict, "`actions: write`" in said, "by hand" in said) == ("inconclusive", True, True)
    assert ("fork" in said) == fork


def test_a_re_run_that_seemed_to_fail_is_started_once(hub, pull, answer):
    run = tell(hub, started(hub), None)
    hub.fail("rerun", refused(502), times=1, lands=True)
    assert (answer(pull.review("maintainer")).verdict, run.attempt) == ("skipped", 2)


@pytest.mark.parametrize(
    ("runs", "workflow", "verdict"),
    [
        ({"gate.yml": "success", "tests.yml": "failure"}, "gate.yml", "skipped"),
        ({"gate.yml": "failure", "tests.yml": "success"}, "gate.yml", "blocked"),
        ({"gate.yml": "failure", "tests.yml": "success"}, "reviews.yml", "blocked"),
        ({"gate.yml": "cancelled"}, "gate.yml", "blocked"),
        ({"gate.yml": "skipped"}, "gate.yml", "inconclusive"),
        ({"gate.yml": None}, "gate.yml", "inconclusive"),
        ({}, "gate.yml", "inconclusive"),
    ],
)
def test_by_default_a_review_is_green_only_when_the_gate_is(hub, pull, answer, runs, workflow, verdict):
    for name, conclusion in runs.items():
        started(hub, workflow=name, conclusion=conclusion)
    assert answer(pull.review("outsider", "COMMENTED"), mirror=True, workflow=workflow).verdict == verdict


def test_a_green_run_whose_approval_is_gone_is_not_mirrored(hub, pull, answer):
    tell(hub, started(hub, conclusion="success"), "maintainer")
    assert answer(pull.review("maintainer", "COMMENTED"), mirror=True).verdict == "blocked"


def test_no_example_gives_a_review_a_check_with_the_gates_name():
    workflows = [yaml.safe_load(path.read_bytes()) for path in (ROOT / "examples/workflows").glob("*.yml")]

    def checks(event):  # YAML 1.1 reads the key `on` as a boolean.
        return {job["name"] for each in workflows if event in each[True] for job in each["jobs"].values()}

    assert checks("pull_request_review")
    assert checks("pull_request_review").isdisjoint(checks("pull_request"))
