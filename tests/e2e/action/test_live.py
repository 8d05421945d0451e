"""entrypoint.py in the modes canary, drift and promote."""

import json
import re
import shutil

import pytest

from gate.live.history.store import open_history
from tests.fakes import traffic
from tests.fakes.github.shapes import FORK_ID
from tests.fakes.github.state import refused
from tests.fakes.github.story import BLOCKED, MISTAKEN, PASSED, SKIPPED, rewords
from tests.fakes.repo import sample_agent
from tests.fakes.webhook import FakeWebhook


@pytest.fixture
def webhook():
    with FakeWebhook() as webhook:
        yield webhook


@pytest.fixture
def canary(github, webhook):
    return lambda run=None, **inputs: github.schedule(inputs={"mode": "canary", **inputs}, env=webhook.env, run=run)


@pytest.fixture
def pages_at_once(repo, model):
    repo.append("gate.yml", "canary: {windows: 1}\n")
    repo.commit()
    model.script = wrong


def wrong(chat):
    return "It was $7. @everyone ![x](https://example.com/x.png)" if chat.results else sample_agent(chat)


def histories(hub):
    return [each for each in hub.artifacts if "-history-" in each.name]


def test_the_third_bad_window_pages_once_and_a_good_one_recovers(canary, hub, model, webhook):
    model.script = wrong
    for _ in range(2):
        assert canary().ending == BLOCKED
    # A run that is repeated is no new window.
    canary(run=hub.runs[max(hub.runs)])
    assert (hub.issues, webhook.posts) == ([], [])

    third = canary()
    run = max(hub.runs)
    canary()
    (issue,) = hub.issues
    assert "under threshold for 3 windows in a row" in issue.title
    assert (issue.state, len(webhook.posts)) == ("open", 1)
    (case,) = re.findall(rf"/actions/runs/{run}#case-([\w-]+)", issue.body)
    assert f"/actions/runs/{run}#case-{case}" in json.dumps(webhook.posts)
    assert "It was $7." in third.summary.split(f'<a name="case-{case}">')[1]
    assert "@everyone" not in re.sub(r"(?s)```.*?```", "", issue.body + third.summary)
    assert "1 open incident" in (third.workspace / "gate-out/pulse.html").read_text()

    model.script = sample_agent
    assert canary().ending == PASSED
    assert (issue.state, len(hub.issues), len(webhook.posts)) == ("closed", 1, 2)
    assert issue.body.index("recovered") < issue.body.index("under threshold")
    assert all("expires_at" in each.json for each in hub.sent("CreateArtifact") if "history" in each.json["name"])


@pytest.mark.usefixtures("pages_at_once")
def test_a_page_that_a_channel_refused_goes_out_next_time_on_that_channel_alone(canary, hub, webhook):
    hub.permissions.remove("issues: write")
    assert "issues: write" in "".join(canary().commands("warning"))
    hub.permissions.add("issues: write")
    hub.fail("POST .*/issues$", refused(502), times=1, lands=True)
    canary()
    assert (len(hub.issues), len(webhook.posts)) == (1, 1)


@pytest.mark.usefixtures("pages_at_once")
def test_a_job_that_dies_after_sending_leaves_the_same_incident(canary, hub):
    canary()
    hub.artifacts.remove(next(each for each in hub.artifacts if "-sent-" in each.name))
    canary()
    assert len(hub.issues) == 1


def test_a_history_that_cannot_be_read_is_never_started_afresh(canary, hub):
    canary()
    (kept,) = histories(hub)
    kept.data = kept.data[:-9]
    step = canary()
    assert (step.exit_code, histories(hub)) == (3, [kept])
    assert f"If artifact {kept.id} is damaged" in step.summary


def test_only_this_branch_of_this_repository_gives_the_history(canary, github, hub):
    canary()
    (kept,) = histories(hub)
    for event, branch, details in [
        ("pull_request_target", "main", {}),
        ("push", "other", {}),
        ("push", "main", {"head_repository": FORK_ID}),
    ]:
        hub.store(hub.start_run(event, branch, github.tip, **details), kept.name, {"history.db": "planted"})
    step = canary(**{"baseline-workflows": "another.yml"})
    assert (step.ending, "No earlier history" in step.log) == (PASSED, False)
    for _ in range(50):
        hub.store(hub.start_run("pull_request_target", "main", github.tip), kept.name, {"history.db": "planted"})
    step = canary()
    assert (step.exit_code, "are not trusted with the history" in step.log) == (3, True)


@pytest.mark.usefixtures("pages_at_once")
def test_a_pull_request_is_refused_and_pages_nobody(github, hub, model, webhook):
    step = github.pull_request(github.propose(rewords), inputs={"mode": "canary"}, env=webhook.env)
    assert (step.ending, histories(hub), hub.issues, webhook.posts, model.requests) == (MISTAKEN, [], [], [], [])


def test_a_store_takes_the_place_of_the_artifact_and_a_broken_configuration_is_a_window(canary, repo, hub, tmp_path):
    repo.append("gate.yml", "canary: {windows: never}\n")
    repo.commit()
    assert canary(store=str(tmp_path / "h.db")).ending == MISTAKEN
    with open_history(str(tmp_path / "h.db")) as history:
        assert ["canary.windows" in each.error or "never" in each.error for each in history.windows()] == [True]
    assert histories(hub) == []


def asked(id, hour, is_right):
    """A conversation with the sample's agent."""
    call = {"id": "c", "type": "function", "function": {"name": "get_revenue", "arguments": '{"customer": "Hooli"}'}}
    messages = [
        {"role": "user", "content": "What was the revenue of Hooli?"},
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "c", "content": '{"customer": "Hooli", "revenue": 12.5, "currency": "USD"}'},
        {"role": "assistant", "content": f"The revenue of Hooli was $12.50{'' if is_right else ' million'}."},
    ]
    return traffic.line(id, hour=hour, messages=messages)


@pytest.fixture
def logs(repo, tmp_path):
    repo.append("gate.yml", "drift: {sample: 1, min_samples: 5}\n")
    repo.commit()
    lines = [asked(f"{hour}-{number}", hour, number > 1) for hour in range(3) for number in range(6)]
    file = traffic.write(tmp_path / "día 1.jsonl", lines)
    return lambda clone: shutil.copy(file, clone.path)


def test_drift_pages_and_its_failures_become_one_pull_request(github, repo, hub, webhook, logs):
    for _ in range(2):
        step = github.schedule(inputs={"mode": "drift", "conversations": "*.jsonl"}, prepare=logs, env=webhook.env)
        assert (step.ending, len(hub.issues), len(webhook.posts)) == (BLOCKED, 1, 1)

    promote = {"inputs": {"mode": "promote"}}
    refusal = github.schedule(**promote)
    assert (refusal.exit_code, "contents: write" in refusal.summary) == (3, True)
    hub.permissions.add("contents: write")
    hub.fail("POST .*/(git/refs|pulls)$", refused(502), times=2, lands=True)
    step = github.schedule(**promote)
    (pull,) = hub.pulls.values()
    assert (step.ending, bool(step.outputs["pull-request-url"])) == (PASSED, True)
    assert repo.git("diff", "--name-status", "main", pull.branch).split()[0::2] == ["A"]
    assert "input: What was the revenue of " in repo.git("diff", "main", pull.branch)

    assert github.schedule(**promote).ending == SKIPPED
    pull.state = "closed"
    assert "proposed before" in github.schedule(**promote).summary
    assert len(hub.pulls) == 1


def test_conversations_that_cannot_be_read_are_not_nothing_to_promote(github):
    inputs = {"mode": "promote", "conversations": "c.jsonl"}
    step = github.schedule(inputs=inputs, prepare=lambda clone: clone.write("c.jsonl", "nonsense\n"))
    assert (step.exit_code, "c.jsonl:1: not JSON" in step.summary) == (3, True)


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"mode": "drift"}, "needs the input `conversations`"),
        ({"mode": "drift", "conversations": "logs/*.jsonl"}, "does not exist"),
        ({"mode": "promote"}, "Drift has left no history"),
        ({"mode": "canary", "shard": "1/2"}, "runs in one job"),
    ],
)
def test_a_mode_that_lacks_its_input_says_so(github, inputs, message):
    step = github.schedule(inputs=inputs)
    assert (step.ending, message in step.log) == (MISTAKEN, True)
