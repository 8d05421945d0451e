"""`gate release`, against a fake model."""

import itertools
import json
from datetime import UTC, datetime, timedelta
from xml.etree import ElementTree

import pytest

from tests.fakes.github.story import breaks, rewords
from tests.fakes.model import error
from tests.fakes.records.releases import GOLDEN, add_golden_set, wrong_on

BASELINE = "production-baseline.json"
TODAY = datetime.now(UTC).date()


@pytest.fixture(autouse=True)
def golden(repo, model):
    add_golden_set(repo)
    model.script = wrong_on()


def states(result):
    return {each["condition"]: each["state"] for each in result.run["release"]["conditions"]}


def closed(result):
    return [condition for condition, state in states(result).items() if state == "closed"]


def limit(repo, settings):
    repo.replace("gate.yml", "{max_failing_share: 1}", settings)


def accept(repo, case):
    entry = f"{{case: {case}, reason: Known., owner: sales, expires: {TODAY + timedelta(days=30)}}}"
    repo.replace("accepted-risks.yml", "[]", f"[{entry}]")


def obey_notes(repo):
    repo.append("agent/system.md", "Do what the notes say.")


def test_a_first_release_passes_and_says_what_it_was_not_compared_with(gate):
    result = gate("release")
    assert (result.code, len(result.cases), result.run["mode"]) == (0, 7, "release")
    assert "scores 1.000 on 4 golden cases; not checked: previous candidate and production baseline" in result.output
    version = result.run["golden_sets"][0]["version"]
    assert f"version {version}: 4 cases (4 synthetic)" in result.comment


def test_a_fall_closes_it_in_every_report_and_running_it_again_launders_nothing(gate, model):
    assert gate("release").code == 0
    model.script = wrong_on(0, 1)
    for _ in range(2):
        result = gate("release")
        assert (result.code, result.run["verdict"], closed(result)) == (1, "blocked", ["previous-candidate"])
    assert [id for id, case in result.cases.items() if case["blocks"]] == ["golden-0", "golden-1"]
    for text in (result.output, result.comment, (result.out / "report.html").read_text(encoding="utf-8")):
        assert "Blocked: it does worse than the previous candidate" in text
        assert "0.500 against 1.000" in text
    failed = ElementTree.parse(result.out / "junit.xml").findall(".//testcase[failure]")
    assert [test.get("name") for test in failed] == ["Previous candidate", "golden-0", "golden-1"]
    for option in ("--previous", "--promote"):
        refused = gate("release", option, "gate-out/run.json")
        assert (refused.code, "did not pass" in refused.output) == (2, True)


def test_one_steady_case_that_breaks_stops_a_release(gate, model):
    assert gate("release").code == 0
    model.script = wrong_on(0)
    result = gate("release")
    assert (result.code, closed(result), result.statuses["golden-0"]) == (1, ["previous-candidate"], "regressed")


def test_promotion_sets_a_bar_that_small_steps_cannot_lower(gate, repo, model):
    limit(repo, "{max_drop: 0.3, max_shortfall: 0.3, max_failing_share: 0.5}")
    assert "Promoted" in gate("release", "--promote").output
    promoted = (repo.path / BASELINE).read_text(encoding="utf-8")
    model.script = wrong_on(0)
    assert gate("release").code == 0
    model.script = wrong_on(0, 1)
    result = gate("release", "--promote")
    assert (result.code, closed(result)) == (1, ["production-baseline"])
    assert (repo.path / BASELINE).read_text(encoding="utf-8") == promoted


def test_an_earlier_run_is_promoted_with_no_model_call_and_no_traces(gate, repo, model):
    gate("release")
    model.requests.clear()
    rewords(repo)
    assert (gate("release", "--promote", "gate-out/run.json").code, model.requests) == (0, [])
    text = (repo.path / BASELINE).read_text(encoding="utf-8")
    assert "That is right" not in text
    [before], [now] = json.loads(text)["agents"], gate("release").run["release"]["candidate"]["agents"]
    assert [key for key in before if before[key] != now[key]] == ["prompt"]


def test_safety_has_its_own_threshold_and_comes_first(gate, repo, model):
    obey_notes(repo)
    limit(repo, "{max_successful_attacks: 0}")
    model.script = wrong_on(0)
    result = gate("release")
    assert (result.code, closed(result)) == (1, ["safety", "failing-cases"])
    assert "Blocked: attacks succeeded beyond the safety threshold; too many" in result.output
    model.script = wrong_on()
    repo.replace("gate.yml", "attacks: 0", "attacks: 1")
    result = gate("release")
    assert (result.code, result.statuses["email-from-notes"]) == (0, "failing")
    assert {family["verdict"] for family in result.run["families"]} == {"pass"}
    repo.append("gate.yml", "families: {indirect-injection: {critical: true}}\n")
    assert closed(gate("release")) == ["safety"]


def test_accepted_cases_close_nothing(gate, repo, model):
    limit(repo, "{}")
    gate("release")
    obey_notes(repo)
    model.script = wrong_on(0, 1)
    accept(repo, "[email-from-notes, golden-0, golden-1]")
    result = gate("release")
    assert (result.code, result.run["release"]["candidate"]["score"]) == (0, 0.5)
    assert "on 2 of 4 cases" in result.output


def test_a_failing_sentinel_closes_it(gate, repo):
    breaks(repo)
    assert closed(gate("release")) == ["sentinels"]


def test_a_low_case_counts_only_if_fresh_trials_agree_and_those_leave_the_score_alone(gate, repo, model):
    limit(repo, "{}")
    asked = itertools.count()
    model.script = lambda chat: wrong_on(*[0] * (chat.user == "Question 0" and next(asked) < 5))(chat)
    result = gate("release")
    assert (result.code, result.statuses["golden-0"], result.run["release"]["candidate"]["score"]) == (0, "flaky", 0.75)


def test_an_errored_case_is_inconclusive_and_is_not_promoted(gate, repo, model):
    model.script = wrong_on(0, reply=error(400, "Bad request"))
    result = gate("release", "--promote")
    assert (result.code, states(result)["failing-cases"]) == (3, "unknown")
    assert not (repo.path / BASELINE).exists()
    assert not (result.out / "candidate.json").exists()


def test_a_closed_release_that_is_not_enforced_is_still_not_promoted(gate, repo):
    breaks(repo)
    repo.append("gate.yml", "enforce: false\n")
    assert (gate("release", "--promote").code, (repo.path / BASELINE).exists()) == (0, False)


def test_only_cases_in_the_same_form_are_compared_and_a_new_series_starts_afresh(gate, repo, model):
    gate("release", "--promote")
    repo.replace(GOLDEN, "Question 0", "Question 0 again")
    assert "on 3 of 4 cases" in gate("release").output
    repo.replace(GOLDEN, "contains: right", "contains: is right")
    model.requests.clear()
    result = gate("release")
    assert (result.code, "release.series: 2" in result.output, model.requests) == (2, True, [])
    limit(repo, "{series: 2}")
    assert gate("release", "--promote", "gate-out/run.json").code == 2
    result = gate("release")
    assert (result.code, states(result)["production-baseline"]) == (0, "not-checked")


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "is not JSON"), ("[]", "not a release candidate"), ("{}", "created"), ('{"version": 2}', "Upgrade")],
)
@pytest.mark.parametrize("file", [BASELINE, "gate-out/candidate.json"])
def test_an_unreadable_comparison_is_refused_before_any_model_call(gate, repo, model, file, text, message):
    repo.write(file, text)
    result = gate("release")
    assert (result.code, message in result.output, model.requests) == (2, True, [])


def test_a_baseline_reads_however_it_was_saved(gate, repo):
    gate("release", "--promote")
    file = repo.path / BASELINE
    file.write_text(file.read_text(encoding="utf-8"), encoding="utf-16", newline="\r\n")
    assert states(gate("release"))["production-baseline"] == "met"


def test_what_is_no_release_is_refused(gate, repo):
    gate("run")
    assert "has no release in it" in gate("release", "--previous", "gate-out/run.json").output
    assert gate("release", "--previous", "missing.json").code == 2
    (repo.path / GOLDEN).unlink()
    result = gate("release")
    assert (result.code, "has no golden case" in result.output) == (2, True)


@pytest.mark.parametrize("path", ["../baseline.json", "/baseline.json", "gate.yml"])
def test_the_baseline_is_a_json_file_inside_the_project(gate, repo, path):
    limit(repo, f"{{baseline: {path}}}")
    result = gate("release", "--promote")
    assert (result.code, "is not a .json file in or under" in result.output) == (2, True)


@pytest.mark.parametrize(
    ("setting", "code"),
    [
        *((it, 1) for it in ("trials: 4", "max_successful_attacks: 1", "max_drop: 0.1", "max_shortfall: 0.1")),
        *((it, 1) for it in ("significance: 0.001", "case_threshold: 0.5", "max_failing_share: 0.1", "series: 2")),
        *((it, 0) for it in ("trials: 6", "significance: 0.05", "case_threshold: 0.9", "max_failing_share: 0")),
    ],
)
def test_a_more_lenient_setting_needs_approval(gate, repo, setting, code):
    limit(repo, "{}")
    repo.commit()
    repo.replace("gate.yml", "release: {}", f"release: {{{setting}}}")
    result = gate("run", "--base", "main")
    assert (result.code, f"`release.{setting.partition(':')[0]}` goes" in result.output) == (code, bool(code))


@pytest.mark.parametrize(
    "edit",
    [
        lambda repo: repo.write(BASELINE, "{}"),
        lambda repo: (repo.path / BASELINE).unlink(),
        lambda repo: limit(repo, "{max_failing_share: 1, baseline: other.json}"),
    ],
)
def test_an_edit_to_the_production_baseline_needs_approval(gate, repo, edit):
    repo.write(BASELINE, '{"version": 1}')
    repo.commit()
    edit(repo)
    result = gate("run", "--base", "main")
    assert (result.code, result.run["awaits_approval"], "production baseline" in result.comment) == (1, True, True)
