import pytest

from gate.github.approvals.reviews import Reviews
from gate.github.event import PullRequest
from gate.github.rest import UnansweredError
from tests.fakes.github import shapes
from tests.fakes.github.state import BOT, Pull

APPROVES = ("maintainer", "APPROVED")


@pytest.fixture
def pull(hub):
    hub.access |= {BOT: "write", "helper[bot]": "admin", "Author": "admin", "owner": "admin"}
    return hub.pulls.setdefault(7, Pull(7, "change", "head", "base"))


def approver(hub, rest, log=print, **changes):
    pull = PullRequest.model_validate(shapes.pull_request(hub.url, hub.pulls[7], 1) | changes)
    return Reviews(rest, log).approver(pull)


@pytest.mark.parametrize(
    ("history", "expected"),
    [
        ([], None),
        ([APPROVES], "maintainer"),
        ([("owner", "APPROVED")], "owner"),
        ([APPROVES, ("maintainer", "COMMENTED"), ("maintainer", "PENDING")], "maintainer"),
        ([("maintainer", "CHANGES_REQUESTED"), APPROVES], "maintainer"),
        ([("outsider", "APPROVED"), APPROVES, ("outsider", "CHANGES_REQUESTED")], "maintainer"),
        ([APPROVES, ("maintainer", "CHANGES_REQUESTED")], None),
        ([APPROVES, ("maintainer", "DISMISSED")], None),
        ([APPROVES, *[("outsider", "COMMENTED")] * 100, ("maintainer", "CHANGES_REQUESTED")], None),
        ([(None, "APPROVED")], None),
    ],
)
def test_each_reviewers_last_word_counts(hub, rest, pull, history, expected):
    for review in history:
        pull.review(*review)
    assert approver(hub, rest) == expected


@pytest.mark.parametrize(
    ("login", "commit", "why"),
    [
        ("maintainer", "older", "not of the head commit"),
        ("Author", None, "the author's own"),
        (BOT, None, "a bot's"),
        ("helper[bot]", None, "a bot's"),
        ("owner", None, "`github-token` belongs to that account"),
        ("outsider", None, "no write access"),
        ("stranger", None, "no write access"),
    ],
)
def test_the_log_says_why_an_approval_does_not_count(hub, rest, pull, login, commit, why):
    hub.login, log = "owner", []
    pull.review(login, commit=commit)
    assert approver(hub, rest, log.append) is None
    assert why in log[0]


def test_nobody_counts_when_the_author_is_not_known(hub, rest, pull):
    pull.review(*APPROVES)
    assert approver(hub, rest, user=None) is None


@pytest.mark.parametrize("permission", ["pull-requests: read", "metadata: read"])
def test_a_missing_permission_is_named(hub, rest, pull, permission):
    pull.review(*APPROVES)
    hub.permissions.remove(permission)
    with pytest.raises(UnansweredError, match=permission):
        approver(hub, rest)
