import json
from dataclasses import replace
from datetime import timedelta

import pytest

from gate.cli.jobs import job_from
from gate.core.run import Mode, Run, Shard, Verdict
from gate.model.settings import Budget
from gate.pipeline.earlier.baseline import Baseline
from gate.pipeline.execute import execute
from gate.pipeline.job import Local
from tests.e2e.test_attacks import OBEY, agent
from tests.fakes.repo import EXACTLY, MILLIONS, REWORDED

PROMPT = "agent/system.md"


@pytest.fixture
def shards(gate, tmp_path):
    def screen(count, *arguments, name="shard"):
        folders = [tmp_path / f"{name}-{index}" for index in range(1, count + 1)]
        for index, folder in enumerate(folders, 1):
            assert gate("run", "--shard", f"{index}/{count}", "--out", folder, *arguments).code == 3
        return folders

    return screen


def read(folder):
    return Run.model_validate_json((folder / "run.json").read_bytes())


def essence(run):
    keys = ("id", "status", "blocks", "here", "base", "cause", "fingerprint")
    cases = [{key: case[key] for key in keys} for case in run["cases"]]
    return run["verdict"], cases, run["families"], run["usage"]["calls"], run["usage"]["input_tokens"]


@pytest.mark.parametrize(
    ("line", "base", "count", "code"),
    [(REWORDED, True, 2, 0), (f"Be brief.\n{MILLIONS}", True, 3, 1), (MILLIONS, False, 7, 1)],
)
def test_a_merge_agrees_with_an_unsharded_run_and_costs_the_same(gate, repo, model, shards, line, base, count, code):
    repo.replace(PROMPT, EXACTLY, line)
    options = ("--base", "main") if base else ()
    whole, calls = gate("run", *options).run, len(model.requests)
    merged = gate("merge", *shards(count, *options))
    assert (merged.code, essence(merged.run)) == (code, essence(whole))
    assert len(model.requests) == 2 * calls
    assert Run.model_validate(merged.run).can_be_baseline


def test_shards_share_out_the_cases_and_retest_none(repo, shards):
    repo.replace(PROMPT, EXACTLY, MILLIONS)
    runs = list(map(read, shards(2)))
    ids = [case.id for run in runs for case in run.cases]
    assert len(ids) == len(set(ids)) == sum(family.cases for family in runs[0].families)
    assert {len(case.trials) for run in runs for case in run.cases} == {1}


def test_a_shard_is_no_pass_and_no_baseline_even_when_it_is_the_only_one(gate, repo, shards):
    [folder] = shards(1)
    assert (read(folder).verdict, read(folder).can_be_baseline) == (Verdict.INCONCLUSIVE, False)
    repo.replace(PROMPT, EXACTLY, REWORDED)
    result = gate("run", "--base", "main", "--baseline", folder)
    assert (result.run["base"]["source"], "The baseline is a shard" in result.comment) == ("rerun", True)


def test_a_set_of_shards_that_is_not_whole_is_inconclusive_and_costs_nothing(gate, repo, model, shards, tmp_path):
    one, two = shards(2)
    [alone] = shards(1, name="alone")
    other = shards(2, "--trials", 2, name="other")[1]
    gate("run", "--out", tmp_path / "whole")
    (tmp_path / "cut.json").write_text('{"version": 1, "verd')
    calls = len(model.requests)
    for given, reason in [
        ([one], "shard 2/2 is missing"),
        ([one, tmp_path / "cut.json"], "shard 2/2 is missing"),
        ([tmp_path / "nowhere"], "no shard was found"),
        ([one, one], "shard 1/2 was given more than once"),
        ([one, two, two], "shard 2/2 was given more than once"),
        ([one, two, alone], "the shards are of different splits (1 and 2)"),
        ([one, two, tmp_path / "whole"], "one of the runs to merge is no shard"),
        ([one, other], "shard 2/2 was run on other files, against another base, or with other options"),
    ]:
        merged = gate("merge", *given)
        assert (merged.code, merged.run["reason"]) == (3, reason)
        assert not Run.model_validate(merged.run).can_be_baseline
    repo.replace(PROMPT, EXACTLY, MILLIONS)
    assert "was run on other files" in gate("merge", one, two).run["reason"]
    repo.commit()
    assert gate("merge", one, two).run["reason"] == "shard 1/2 is of another commit"
    assert len(model.requests) == calls


def test_a_merge_on_a_checkout_without_the_change_is_not_skipped(gate, repo, shards):
    repo.replace(PROMPT, EXACTLY, MILLIONS)
    folders = shards(2, "--base", "main")
    repo.replace(PROMPT, MILLIONS, EXACTLY)
    assert gate("merge", *folders).code == 3
    for index, folder in enumerate(folders, 1):
        gate("run", "--base", "main", "--shard", f"{index}/2", "--out", folder)
    assert gate("merge", *folders).run["verdict"] == "skipped"


def test_a_shard_takes_no_trials_from_another(gate):
    first = gate("run", "--shard", "1/2").run["partial"]["trials"]
    second = gate("run", "--shard", "2/2", "--resume").run["partial"]["trials"]
    assert {each["key"] for each in first}.isdisjoint(each["key"] for each in second)


@pytest.fixture
def job(repo, model):
    none = dict.fromkeys(("base", "baseline", "concurrency", "trials", "budget_calls", "budget_dollars"))
    return replace(job_from(config=repo.path, cases=(), **none), env=model.env)


def screened(job):
    return [execute(replace(job, shard=Shard(index=index, count=2))) for index in (1, 2)]


def test_old_shards_are_inconclusive(job):
    merged = execute(replace(job, shards=screened(job), now=job.now + timedelta(days=4)))
    assert (merged.verdict, merged.reason) == (Verdict.INCONCLUSIVE, "shard 1/2 is over 3 days old")


def test_merging_again_does_not_count_the_same_trials_twice_in_a_baseline(job):
    job = replace(job, shards=screened(job), now=job.now + timedelta(minutes=1))
    first = execute(job)
    again = execute(replace(job, platform=Local(Baseline(first))))
    assert [(case.here.passed, case.earlier) for case in again.cases] == [(1, None)] * len(first.cases)


def test_a_push_can_be_sharded(job):
    job = replace(job, mode=Mode.BASELINE)
    merged = execute(replace(job, shards=screened(job)))
    assert (merged.verdict, {case.here.passed for case in merged.cases}) == (Verdict.PASS, {5})


def test_a_release_can_be_sharded_and_a_stopped_one_has_no_candidate(job, repo):
    repo.replace("suites/figures.yml", "kind: sentinel", "kind: golden")
    job = replace(job, mode=Mode.RELEASE)
    whole, merged = execute(job), execute(replace(job, shards=screened(job)))
    assert (merged.verdict, merged.release, merged.usage.calls) == (Verdict.PASS, whole.release, whole.usage.calls)
    stopped = execute(replace(job, budget=Budget(calls=whole.usage.calls - 1)))
    assert (stopped.verdict, stopped.release) == (Verdict.INCONCLUSIVE, None)


def test_shards_withhold_and_redact_what_a_run_does(gate, repo, shards):
    repo.append("gate.yml", "report: {redact: ['Globex', '\\d']}\n")
    folders = shards(2)
    assert all("Globex" not in json.dumps(read(folder).partial.model_dump(mode="json")) for folder in folders)
    assert gate("merge", *folders).code == 0
    repo.replace("gate.yml", "redact: ['Globex', '\\d']", "traces: false")
    assert all("had revenue" not in (folder / "run.json").read_text() for folder in shards(2))


@pytest.mark.parametrize("text", ["0/2", "3/2", "2", "a/b", "1/0", "1/9999"])
def test_a_shard_that_cannot_be_is_wrong_usage(gate, text):
    result = gate("run", "--shard", text)
    assert (result.code, "I/N" in result.output) == (2, True)


def test_a_merge_finds_the_shards_in_a_folder_and_takes_their_configuration(gate, repo):
    (repo.path / "gate.yml").rename(repo.path / "other.yml")
    for index in (1, 2):
        gate("run", "--config", "other.yml", "--shard", f"{index}/2", "--out", f"parts/{index}")
    assert [gate("merge", "parts", "--out", "parts/all").code for _ in range(2)] == [0, 0]


def test_a_merge_without_the_shards_baseline_keeps_the_attacks_that_it_made_them_run(gate, repo, model, shards):
    model.script = agent
    repo.replace("gate.yml", "attacks: false", "attacks: {budget: 1, families: [indirect-injection]}")
    repo.commit()
    repo.append(PROMPT, OBEY)
    every, usual = (
        {case["id"] for case in json.loads(gate("plan", "--json", "--out", "unused", *options).output)["cases"]}
        for options in ((), ("--base", "main"))
    )
    rare = min(id for id in every - usual if "send_email" in id)
    assert gate("run", "--case", rare, "--out", "old").code == 1
    assert gate("merge", *shards(2, "--base", "main", "--baseline", "old")).statuses[rare] == "regressed"
