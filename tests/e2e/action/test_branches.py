"""entrypoint.py on pushes and weekly runs, against a fake GitHub and a fake model."""

from datetime import UTC, datetime, timedelta

from tests.fakes.github.story import BLOCKED, INCONCLUSIVE, MISTAKEN, PASSED, SKIPPED, baselines, breaks, fixes, rewords
from tests.fakes.model import error
from tests.fakes.repo import sample_agent


def test_a_bad_input_still_gives_a_summary_and_a_verdict(github):
    step = github.push(inputs={"mode": "nightly"})
    assert step.ending == MISTAKEN
    assert "one of pr, baseline, full, release, canary" in step.summary


def test_mode_pr_on_a_push_compares_with_the_default_branch(github):
    pull = github.propose(breaks)
    assert github.push(f"refs/heads/{pull.branch}", inputs={"mode": "pr"}).ending == BLOCKED
    assert github.dispatch(inputs={"mode": "pr"}).ending == MISTAKEN


def test_only_a_sound_run_of_a_base_branch_becomes_the_baseline(github, repo, hub, model):
    pull = github.propose(rewords)
    repo.git("tag", "v1")
    assert [github.push(ref).ending for ref in (f"refs/heads/{pull.branch}", "refs/tags/v1")] == [SKIPPED, SKIPPED]
    assert "is not the commit that started this run" in github.dispatch(checkout=pull.head).summary
    model.script = lambda chat: error(400, "Unsupported value", code="unsupported_value")
    assert github.push().ending == INCONCLUSIVE
    assert baselines(hub) == []


def test_a_failing_main_is_still_measured_and_its_counts_are_carried(github, repo, hub, model):
    breaks(repo)
    repo.commit()
    assert github.push().exit_code == 0
    model.requests.clear()
    repo.commit()
    assert (github.push().exit_code, len(baselines(hub)), model.requests) == (0, 2, [])


def test_a_server_without_artifacts_keeps_the_baseline_in_a_file(github, hub, tmp_path):
    env = {"ACTIONS_RESULTS_URL": ""}
    assert "Set the input `baseline-file`" in github.push(env=env).summary
    options = {"env": env, "inputs": {"baseline-file": str(tmp_path / "cache/baseline.json")}}
    assert not github.push(**options).commands("warning")
    step = github.pull_request(github.propose(breaks), **options)
    assert (step.ending, step.run["base"]["source"], hub.artifacts) == (BLOCKED, "file", [])


def test_a_pull_request_cannot_bring_its_own_baseline_file(github, model):
    options = {"inputs": {"baseline-file": "baseline.json"}}
    model.script = lambda chat: "No idea."
    all_failing = (github.push(**options).workspace / "baseline.json").read_text(encoding="utf-8")
    model.script = sample_agent
    github.propose(lambda repo: repo.write("baseline.json", all_failing))
    step = github.pull_request(github.propose(breaks), **options)
    assert (step.ending, step.run["base"]["source"]) == (BLOCKED, "rerun")


def test_the_weekly_run_opens_keeps_and_closes_one_issue(github, repo, hub):
    breaks(repo)
    repo.commit()
    assert github.schedule().ending == BLOCKED
    [issue] = hub.issues
    assert ("globex-revenue" in issue.body, len(baselines(hub))) == (True, 1)

    side = github.propose(fixes)
    assert github.dispatch(side.branch).ending == PASSED
    assert github.schedule(env={"OPENAI_API_KEY": "wrong-key"}).exit_code in (2, 3)
    assert (issue.state, "globex-revenue" in issue.body, len(baselines(hub))) == ("open", True, 1)

    fixes(repo)
    repo.commit()
    assert github.dispatch().ending == PASSED
    assert (hub.issues, issue.state, len(baselines(hub))) == ([issue], "closed", 2)


def test_an_expiring_acceptance_is_annotated_and_tracked(github, repo, hub):
    breaks(repo)
    expires = datetime.now(UTC).date() + timedelta(days=3)
    entry = f"{{case: [globex-revenue, initech-revenue], reason: Known., owner: sales, expires: {expires}}}"
    repo.replace("accepted-risks.yml", "[]", f"[{entry}]")
    repo.commit()
    step = github.schedule()
    assert (step.ending, step.outputs["accepted"]) == (PASSED, "2")
    assert len(step.commands("warning file=accepted-risks.yml")) == 2
    assert str(expires) in hub.issues[0].body
