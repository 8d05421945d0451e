import pytest

from gate.core.errors import UsageError
from gate.core.run import Mode
from gate.github.event import Event, Payload
from gate.github.inputs import Inputs
from gate.github.routing import Idle, Reviewed, Route, route

PULL = {"pull_request": {"number": 7, "head": {"sha": "b"}, "base": {"sha": "a"}}}
GROUP = {"merge_group": {"base_ref": "refs/heads/trunk", "base_sha": "a", "head_sha": "b"}}
TRUNK = "refs/heads/trunk"
WEEKLY = Route(Mode.FULL, weekly=True, stores_baseline=True, keeps_issue=True)
BASELINE = Route(Mode.BASELINE, stores_baseline=True)


def routed(name, ref, payload, inputs):
    payload = Payload.model_validate({"repository": {"default_branch": "trunk"}, **payload})
    return route(Event(name, "acme/agent", "b", ref, payload), Inputs.model_validate(inputs))


@pytest.mark.parametrize(
    ("name", "ref", "payload", "inputs", "expected"),
    [
        ("pull_request", "refs/pull/7/merge", PULL, {}, Route(Mode.PR, comments_on=7)),
        ("pull_request", "refs/pull/7/merge", PULL, {"comment": "false"}, Route(Mode.PR)),
        ("pull_request", "refs/pull/7/merge", PULL, {"mode": "full"}, Route(Mode.FULL, comments_on=7)),
        ("pull_request_review", "refs/pull/7/merge", PULL, {}, Reviewed(Payload.model_validate(PULL).pull_request)),
        ("pull_request_review", "refs/pull/7/merge", PULL, {"mode": "pr"}, Route(Mode.PR, comments_on=7)),
        ("pull_request_target", TRUNK, PULL, {"mode": "full"}, Route(Mode.FULL, comments_on=7)),
        ("merge_group", "refs/heads/gh-readonly-queue/trunk/pr-7", GROUP, {}, Route(Mode.PR)),
        ("push", TRUNK, {}, {}, BASELINE),
        ("push", "refs/heads/release/1", {}, {"base-branches": "next,\nrelease/*"}, BASELINE),
        ("push", "refs/heads/next", {}, {"mode": "baseline"}, BASELINE),
        ("push", "refs/tags/trunk", {}, {"mode": "full"}, Route(Mode.FULL)),
        ("push", TRUNK, {}, {"mode": "pr"}, Route(Mode.PR)),
        ("schedule", TRUNK, {}, {}, WEEKLY),
        ("schedule", TRUNK, {"repository": {}}, {}, WEEKLY),
        ("schedule", TRUNK, {}, {"tracking-issue": "false"}, Route(Mode.FULL, weekly=True, stores_baseline=True)),
        ("schedule", TRUNK, {}, {"mode": "baseline"}, BASELINE),
        ("workflow_dispatch", TRUNK, {}, {}, WEEKLY),
        ("workflow_dispatch", "refs/heads/side", {}, {}, Route(Mode.FULL, weekly=True)),
    ],
)
def test_the_job_of_each_event(name, ref, payload, inputs, expected):
    assert routed(name, ref, payload, inputs) == expected


@pytest.mark.parametrize(
    ("ref", "payload"), [("refs/heads/main", {}), ("refs/tags/trunk", {}), (TRUNK, {"deleted": 1})]
)
def test_a_push_to_no_base_asks_for_nothing(ref, payload):
    assert isinstance(routed("push", ref, payload, {"base-branches": "tr*"}), Idle)


def test_an_event_with_no_job_is_an_error_and_not_a_pass():
    with pytest.raises(UsageError, match="no job for this issue_comment event"):
        routed("issue_comment", TRUNK, {}, {})


@pytest.mark.parametrize(("name", "payload"), [("pull_request", PULL), ("merge_group", GROUP)])
def test_a_change_cannot_be_waved_through_as_a_baseline(name, payload):
    with pytest.raises(UsageError, match="blocks nothing"):
        routed(name, TRUNK, payload, {"mode": "baseline"})
