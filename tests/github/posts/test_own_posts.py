"""The comment and the tracking issue."""

from datetime import UTC, date, datetime

import pytest

from gate.core.run import Acceptance, AcceptanceNews, AcceptanceNote, Run, Verdict
from gate.github.event import Event, Payload
from gate.github.posts.own_posts import Author, Commented, Health, Tracked, TrackingIssue, health_of, keep_comment
from gate.github.rest import GitHubError
from gate.report.comment import marker
from tests.fakes.github.state import Post, Pull, refused

MARKER = marker("gate.yml")


@pytest.fixture
def author(rest):
    def author(run=10, attempt=1, config="gate.yml"):
        payload = Payload.model_validate({"pull_request": {"number": 7, "head": {"sha": "b"}, "base": {"sha": "a"}}})
        return Author(rest, Event("pull_request", "acme/agent", "c", "", payload, run, attempt), marker(config))

    return author


@pytest.fixture
def comments(hub):
    hub.pulls[7] = Pull(7, "change", "b", "a")
    return hub.pulls[7].comments


@pytest.fixture
def say(author, comments):
    return lambda text, create=True, **who: keep_comment(author(**who), 7, text, create=create)


@pytest.fixture
def track(author):
    return lambda health, text="", **who: TrackingIssue(author(**who), "gate.yml").keep(health, f"{MARKER}\n{text}")


def texts(posts):
    return [post.body.splitlines()[1] for post in posts]


@pytest.mark.parametrize("login", ["github-actions[bot]", "gate-app[bot]", "machine-user"])
def test_the_comment_is_found_on_a_busy_pull_request_with_any_token(hub, say, comments, login):
    hub.login = login
    comments += [Post(id, "Looks fine", "reviewer") for id in range(130)]
    assert [say("first"), say("second", run=11)] == [Commented.CREATED, Commented.UPDATED]
    assert texts(comments[130:]) == ["second"]


def test_a_pasted_marker_neither_captures_nor_silences_the_comment(say, comments):
    comments += [
        Post(1, f"{MARKER}\npasted\n<!-- gate-run:999.1 -->", "author"),
        Post(2, f"{MARKER}\nechoed", "other[bot]"),
        Post(3, f"Another workflow quotes\n{MARKER}"),
    ]
    say("ours")
    assert texts(comments) == ["pasted", "echoed", MARKER, "ours"]


def test_each_config_has_its_own_comment(say, comments):
    for text, config in [("a", "gate.yml"), ("b", "bots/gate.yml"), ("c", "gate.yml")]:
        say(text, config=config)
    assert texts(comments) == ["c", "b"]


@pytest.mark.parametrize("lands", [True, False])
@pytest.mark.parametrize("reply", [refused(502), None])
def test_a_retried_post_is_not_doubled(hub, say, track, comments, reply, lands):
    hub.fail("POST .*/comments", reply, times=1, lands=lands)
    hub.fail("POST .*/issues$", reply, times=1, lands=lands)
    say("once")
    track(Health.NEEDS_ACTION)
    assert (len(comments), len(hub.issues)) == (1, 1)


def test_retries_do_not_multiply(hub, say):
    hub.fail("GET", refused(502))
    with pytest.raises(GitHubError):
        say("never")
    assert len(hub.requests) == 5


def test_an_older_run_never_overwrites_a_newer_one(say, comments):
    say("newer\n<!-- gate-run:999.1 -->\nis a model's text", run=11, attempt=2)
    assert [say("older", run=10, attempt=5), say("older", run=11)] == [Commented.OUTDATED] * 2
    assert say("re-run", run=11, attempt=3) is Commented.UPDATED
    assert texts(comments) == ["re-run"]


def test_a_run_of_a_replaced_commit_posts_nothing(hub, say, comments):
    hub.pulls[7].head = "newer"
    assert (say("stale"), comments) == (Commented.OUTDATED, [])


def test_an_irrelevant_run_only_refreshes(say, comments):
    assert (say("skipped", create=False), comments) == (Commented.NOT_NEEDED, [])
    say("blocked")
    say("skipped", create=False)
    assert texts(comments) == ["skipped"]


def test_twins_from_a_race_become_one(hub, say, track, comments):
    for posts in (comments, hub.issues):
        posts.extend([Post(1, f"{MARKER}\r\na"), Post(2, f"{MARKER}\nb")])
    say("one")
    track(Health.NEEDS_ACTION)
    assert texts(comments) == ["one"]
    assert [issue.state for issue in hub.issues] == ["open", "closed"]


def test_the_life_of_the_one_issue(hub, track):
    hub.issues += [Post(number, f"{MARKER}\npasted", "someone") for number in range(101)]
    steps = [Health.CLEAR, Health.NEEDS_ACTION, Health.NEEDS_ACTION, Health.CLEAR, Health.CLEAR, Health.NEEDS_ACTION]
    assert [track(health, f"week {week}", run=week) for week, health in enumerate(steps)] == [
        Tracked.NOT_NEEDED,
        Tracked.OPENED,
        Tracked.UPDATED,
        Tracked.CLOSED,
        Tracked.NOT_NEEDED,
        Tracked.OPENED,
    ]
    [ours] = hub.issues[101:]
    assert (ours.state, "week 5" in ours.body, "week 2" in ours.body) == ("open", True, False)


def test_inconclusive_runs_keep_the_issue_and_its_findings(hub, track):
    track(Health.NEEDS_ACTION, "case x fails")
    for run in (11, 12):
        track(Health.UNKNOWN, "no key", run=run)
    [issue] = hub.issues
    assert (issue.state, issue.body.count("inconclusive"), "case x fails" in issue.body) == ("open", 1, True)
    assert "/runs/12" in issue.body


def test_a_rerun_of_an_old_week_does_not_close_the_issue(hub, track):
    track(Health.NEEDS_ACTION, run=11)
    assert (track(Health.CLEAR, run=10, attempt=2), hub.issues[0].state) == (Tracked.OUTDATED, "open")


@pytest.mark.parametrize(
    ("verdict", "news", "health"),
    [
        (Verdict.PASS, None, Health.CLEAR),
        (Verdict.BLOCKED, None, Health.NEEDS_ACTION),
        (Verdict.INCONCLUSIVE, None, Health.UNKNOWN),
        (Verdict.SKIPPED, None, Health.UNKNOWN),
        (Verdict.PASS, AcceptanceNews.EXPIRING, Health.NEEDS_ACTION),
        (Verdict.PASS, AcceptanceNews.EXPIRED, Health.NEEDS_ACTION),
        (Verdict.PASS, AcceptanceNews.UNUSED, Health.NEEDS_ACTION),
    ],
)
def test_what_keeps_the_issue_open(verdict, news, health):
    entry = Acceptance(case="x", reason="Known", owner="@acme/security", expires=date(2027, 1, 1))
    notes = (AcceptanceNote(news=news, acceptance=entry),) if news else ()
    assert health_of(Run(verdict=verdict, created=datetime.now(UTC), acceptance_notes=notes, enforce=False)) is health
