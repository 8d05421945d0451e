import time

import pytest

from gate.github.posts.own_posts import Post
from gate.github.rest import GitHubError
from tests.fakes.github import description, state
from tests.fakes.github.server import TOKEN, FakeGitHub
from tests.fakes.github.shapes import REPOSITORY
from tests.fakes.github.state import Reply, refused


def issues(rest):
    return list(rest.pages("issues", Post))


def test_every_page_is_read(hub, rest):
    hub.issues += [state.Post(number, "") for number in range(205)]
    assert sorted(issue.number for issue in issues(rest)) == list(range(205))


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (refused(502), [0.5]),
        (None, [0.5]),
        (Reply(200, b'[{"id": 1'), [0.5]),
        (refused(429, retry_after="7"), [7]),
        (refused(403, "You have exceeded a secondary rate limit"), [60]),
        (refused(429), [60]),
    ],
)
def test_what_passes_is_waited_out(hub, rest, pauses, reply, expected):
    hub.fail("GET", reply, times=1)
    assert (issues(rest), pauses) == ([], expected)


def test_an_exhausted_quota_is_not_waited_for_or_blamed_on_a_permission(hub, rest, pauses):
    reset = str(int(time.time()) + 3000)
    hub.fail("GET", refused(403, "API rate limit exceeded", x_ratelimit_remaining="0", x_ratelimit_reset=reset))
    with pytest.raises(GitHubError) as caught:
        issues(rest)
    assert (caught.value.advice("issues: read"), pauses) == ("GitHub answered 403 (API rate limit exceeded).", [])


def test_a_missing_permission_is_named_and_not_retried(hub, rest):
    hub.permissions.clear()
    with pytest.raises(GitHubError) as caught:
        issues(rest)
    assert caught.value.advice("issues: read").endswith("The job needs the permission `issues: read`.")
    assert len(hub.requests) == 1


def test_all_calls_share_one_budget_for_waiting(hub, rest, pauses):
    hub.fail("GET", refused(503, retry_after="50"))
    for _ in range(3):
        with pytest.raises(GitHubError, match="503"):
            issues(rest)
    assert pauses == [50, 50]


@pytest.mark.parametrize(
    "reply", [Reply(200, b"<html>Sign in</html>"), Reply(200, [3]), Reply(200, b""), Reply(400, ["odd"])]
)
def test_a_proxys_reply_is_an_error_and_not_an_empty_list(hub, rest, reply):
    hub.fail("GET", reply)
    with pytest.raises(GitHubError):
        issues(rest)


@pytest.mark.parametrize("reply", [Reply(202, {}), Reply(203, [{"id": 1, "number": 7}])])
def test_a_reply_that_is_not_ready_is_asked_for_again_and_a_proxys_copy_is_read(hub, rest, reply):
    hub.issues.append(state.Post(7, ""))
    hub.fail("GET", reply, times=1)
    assert [issue.number for issue in issues(rest)] == [7]


def test_a_renamed_repository_is_followed_within_the_api(hub, rest):
    hub.issues.append(state.Post(7, ""))
    hub.fail("GET", Reply(301, {}, {"Location": f"{hub.url}/repos/{REPOSITORY}/issues?page=1"}), times=1)
    assert [issue.number for issue in issues(rest)] == [7]


def test_the_token_follows_no_redirect_to_another_server(hub, rest):
    with FakeGitHub() as elsewhere:
        hub.fail("GET", Reply(301, {}, {"Location": f"{elsewhere.url}/repos/{REPOSITORY}/issues"}))
        with pytest.raises(GitHubError, match="301"):
            issues(rest)
    assert elsewhere.requests == []


def test_a_netrc_file_does_not_replace_the_token(hub, rest, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login someone password other")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    issues(rest)
    assert hub.requests[0].headers["authorization"].endswith(TOKEN)


def test_fields_that_are_not_needed_may_be_absent(hub, rest):
    hub.fail("GET", Reply(200, [{"id": 1, "number": 3}]))
    assert [issue.number for issue in issues(rest)] == [3]


@pytest.mark.skipif(description.description() is None, reason="`make schemas` has not been run")
def test_the_description_catches_a_wrong_exchange():
    template = "/repos/{owner}/{repo}/actions/artifacts"
    faults = description.faults("GET", template, {"branch": "main"}, None, 200, {"total_count": "0", "artifacts": []})
    assert [fault.partition(": ")[2] for fault in faults] == [
        "unknown parameter branch",
        "$.total_count: '0' is not of type 'integer'",
    ]
