"""entrypoint.py in a job that is cancelled."""

import os
import threading

import pytest

from tests.fakes.github.story import INCONCLUSIVE, PASSED, baselines, rewords
from tests.fakes.repo import sample_agent

pytestmark = pytest.mark.skipif(os.name != "posix", reason="It sends signals.")


@pytest.fixture
def cancelled(model):
    """The options of a step that gets SIGTERM during its second case."""

    def options(**inputs):
        stalled = threading.Event()

        def stalls(chat):
            if "Initech" in chat.user:
                stalled.set()
                model.closing.wait()
            return sample_agent(chat)

        def cancel(process):
            assert stalled.wait(60)
            process.terminate()

        model.script = stalls
        return {"inputs": {"concurrency": "1", **inputs}, "meanwhile": cancel}

    return options


def test_a_pull_request_gets_a_partial_run_in_place_of_its_green_comment(github, cancelled):
    pull = github.propose(rewords)
    assert github.pull_request(pull).ending == PASSED
    pull.labels.append("gate-afresh")
    step = github.pull_request(pull, **cancelled())
    assert (step.ending, step.run["reason"]) == (INCONCLUSIVE, "the run was stopped by SIGTERM")
    assert step.run["partial"]["trials"]
    assert [case["id"] for case in step.run["cases"]] == ["globex-revenue"]
    (comment,) = pull.comments
    assert "Not finished" in comment.body
    assert "Not finished" in step.summary


def test_a_push_stores_no_baseline(github, hub, cancelled):
    assert (github.push(**cancelled()).ending, baselines(hub)) == (INCONCLUSIVE, [])


def test_the_merge_does_not_pay_for_what_a_cancelled_shard_left(github, hub, model, cancelled):
    run = hub.start_run("push", "main", github.tip)
    assert github.push(run=run, job="1/1", **cancelled(shard="1/1")).ending == INCONCLUSIVE
    model.script, calls = sample_agent, len(model.requests)
    assert github.push(run=run, job="merge", inputs={"shard": "merge"}).ending == INCONCLUSIVE
    assert len(model.requests) == calls


def test_a_signal_before_the_first_trial_is_not_lost(github, hub, model, monkeypatch):
    pull, answer, started = github.propose(rewords), hub.answer, []

    def cancels_while_shards_are_listed(request):
        if "/runs/" in request.path and request.path.endswith("/artifacts"):
            started[0].terminate()
        return answer(request)

    monkeypatch.setattr(hub, "answer", cancels_while_shards_are_listed)
    step = github.pull_request(pull, inputs={"shard": "merge"}, meanwhile=started.append)
    assert (step.ending, step.run["reason"]) == (INCONCLUSIVE, "the run was stopped before its first trial")
    assert (len(pull.comments), model.requests) == (1, [])
