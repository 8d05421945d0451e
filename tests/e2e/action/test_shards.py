"""entrypoint.py in a matrix of shards, and in the job that merges them."""

import pytest

from tests.fakes.github.state import refused
from tests.fakes.github.story import BLOCKED, INCONCLUSIVE, PASSED, SKIPPED, accepts, baselines, breaks, edits_readme
from tests.fakes.judge import judged_suite, verdict, with_judge


def jobs(github, pull):
    run = github.hub.start_run("pull_request", pull.branch, pull.head)
    return run, lambda shard: github.pull_request(pull, run=run, job=shard, inputs={"shard": shard})


def test_a_missing_shard_is_inconclusive_and_a_rerun_of_it_completes_the_one_comment(github):
    pull = github.propose(breaks)
    run, job = jobs(github, pull)
    first = job("1/2")
    assert (first.ending, pull.comments, first.commands("error")) == ((0, "inconclusive"), [], [])
    assert job("merge").ending == INCONCLUSIVE

    run.attempt += 1
    job("1/2"), job("2/2")
    merged = job("merge")
    assert merged.ending == BLOCKED
    assert {case["cause"]["path"] for case in merged.run["cases"] if case["blocks"]} == {"agent/system.md"}
    (comment,) = pull.comments
    assert "Blocked" in comment.body


def test_a_push_stores_one_baseline_that_a_pull_request_reads(github, hub):
    github.starts_cold = True  # Jobs must agree though each has its own seed for hashes.
    run = hub.start_run("push", "main", github.tip)
    for shard in ("1/2", "2/2"):
        github.push(run=run, job=shard, inputs={"shard": shard})
    assert baselines(hub) == []
    assert github.push(run=run, job="merge", inputs={"shard": "merge"}).ending == PASSED
    assert len(baselines(hub)) == 1
    assert github.pull_request(github.propose(breaks)).run["base"]["source"] == "artifact"


@pytest.mark.parametrize(("edit", "ending"), [(edits_readme, SKIPPED), (accepts, BLOCKED)])
def test_a_change_that_runs_no_case_ends_as_it_would_unsharded(github, edit, ending):
    _, job = jobs(github, github.propose(edit))
    assert job("1/1").exit_code == 0
    merged = job("merge")
    assert (merged.ending, merged.commands("warning")) == (ending, [])


def test_a_shard_that_cannot_hand_over_fails(github, hub):
    hub.fail("CreateArtifact", refused(403))
    _, job = jobs(github, github.propose(breaks))
    assert job("1/1").exit_code == 3


def test_an_approved_change_of_judge_is_merged_and_judged_by_the_new_one(github, repo, model):
    model.script = with_judge(lambda chat: verdict(chat, 0.9 if chat.model == "old" else 0.1))
    repo.write("suites/judged.yml", judged_suite({"helpfulness": True}))
    repo.append("gate.yml", "judge: old\n")
    repo.commit()
    pull = github.propose(lambda repo: repo.replace("gate.yml", "judge: old", "judge: new"))
    pull.review("maintainer")
    _, job = jobs(github, pull)
    job("1/1")
    merged, whole = job("merge"), github.pull_request(pull)
    assert (merged.ending, merged.run["approved_by"]) == (whole.ending, "maintainer")
    assert [(case["id"], case["here"]["passed"]) for case in merged.run["cases"]] == [("judged", 0)]
