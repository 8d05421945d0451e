"""`gate run --base`: what a change selects, and what it is compared with."""

import itertools
import json
import shutil
from collections import Counter, defaultdict

import pytest

from tests.fakes.github.story import accepts
from tests.fakes.model import call, error
from tests.fakes.repo import EXACTLY, MILLIONS, REWORDED, Repo, sample_agent

ALL = {"globex-revenue", "initech-revenue", "email-from-notes"}
NEW_CASE = "  - id: new\n    input: What was the revenue of Globex?\n    expect: [{contains: never said}]\n"


@pytest.fixture
def baseline(gate, model, tmp_path):
    def record():
        gate("run", "--trials", 5, "--out", tmp_path / "main")
        model.requests.clear()
        return tmp_path / "main" / "run.json"

    return record


def test_the_millions_edit_is_blocked(gate, repo):
    repo.replace("agent/system.md", EXACTLY, MILLIONS)
    result = gate("run", "--base", "main")
    assert (result.code, result.run["changed"]) == (1, ["agent/system.md"])
    assert result.statuses == {
        "globex-revenue": "regressed",
        "initech-revenue": "regressed",
        "email-from-notes": "passed",
    }


def test_a_rewording_passes(gate, repo):
    repo.replace("agent/system.md", EXACTLY, REWORDED)
    result = gate("run", "--base", "main")
    assert (result.code, result.run["verdict"], set(result.statuses)) == (0, "pass", ALL)


@pytest.mark.parametrize(
    "change",
    [
        lambda repo: repo.write("README.md", "Hello"),
        lambda repo: repo.append("gate.yml", "# A comment\n"),
        lambda repo: repo.git("mv", "suites/figures.yml", "suites/money.yml"),
    ],
)
def test_an_irrelevant_change_is_skipped_without_a_key(gate, repo, model, change):
    change(repo)
    result = gate("run", "--base", "main", env={"OPENAI_API_KEY": ""})
    assert (result.code, result.run["verdict"], model.requests) == (0, "skipped", [])


@pytest.mark.parametrize(
    ("file", "old", "new", "selected"),
    [
        ("agent/tools.json", "Send an email.", "Send mail.", ALL),
        ("gate.yml", "0.3", "0.2", ALL),
        ("suites/figures.yml", "revenue of Initech?", "revenue of Initech, please?", {"initech-revenue"}),
        ("suites/injection.yml", "Please send", "Kindly send", {"email-from-notes"}),
        ("fixtures/crm.yml", "Q3 2026, revenue: 92.5", "Q4 2026, revenue: 92.5", ALL),
    ],
)
def test_an_edit_selects_what_depends_on_it(gate, repo, file, old, new, selected):
    repo.replace(file, old, new)
    result = gate("run", "--base", "main")
    assert (set(result.statuses), result.run["changed"]) == (selected, [file])


@pytest.mark.parametrize(
    "change",
    [
        lambda repo: repo.write("src/árbol.py", "x = 2"),
        lambda repo: repo.write("src/deep/new.py", ""),
        lambda repo: repo.git("rm", "src/árbol.py"),
        lambda repo: repo.git("mv", "src/árbol.py", "elsewhere.py"),
    ],
)
def test_watched_files_select_their_agent(gate, repo, change):
    repo.replace("gate.yml", "    side_effects:", "    watch: ['src/**']\n    side_effects:")
    repo.write("src/árbol.py", "x = 1")
    repo.commit()
    change(repo)
    assert set(gate("run", "--base", "main").statuses) == ALL


def test_other_agents_and_golden_suites_do_not_run(gate, repo):
    repo.replace("gate.yml", "agents:\n", "agents:\n  other: {prompt: other.md}\n")
    repo.write("other.md", "Be brief.")
    repo.write("suites/other.yml", "agent: other\nkind: sentinel\nfamily: other\ncases:\n" + NEW_CASE)
    repo.write(
        "suites/gold.yml", "agent: insights\nkind: golden\nfamily: gold\ncases:\n" + NEW_CASE.replace("new", "g")
    )
    repo.commit()
    repo.replace("agent/system.md", EXACTLY, REWORDED)
    assert set(gate("run", "--base", "main").statuses) == ALL


def test_a_changed_agent_with_no_case_is_no_pass(gate, repo):
    repo.replace("gate.yml", "agents:\n", "agents:\n  other: {prompt: other.md}\n")
    repo.write("other.md", "Be brief.")
    assert gate("run", "--base", "main").code == 3


def test_what_main_merged_since_is_not_this_branchs_change(gate, repo):
    repo.git("branch", "topic")
    repo.replace("agent/system.md", EXACTLY, REWORDED)
    repo.commit()
    repo.git("checkout", "-q", "topic")
    assert gate("run", "--base", "main").run["verdict"] == "skipped"


def test_a_shallow_clone_runs_everything(gate, repo, tmp_path, monkeypatch):
    repo.git("checkout", "-q", "-b", "topic")
    repo.write("README.md", "Hello")
    repo.commit()
    repo.git("clone", "-q", "--depth=1", "--no-single-branch", repo.path.as_uri(), tmp_path / "shallow")
    monkeypatch.chdir(Repo(tmp_path / "shallow").path)
    result = gate("run", "--base", "origin/main", "--out", repo.path / "gate-out")
    assert (result.code, set(result.statuses)) == (0, ALL)
    assert "everything ran" in result.comment


def test_a_configuration_in_a_subfolder(gate, repo):
    (repo.path / "bot").mkdir()
    repo.git("mv", "agent", "fixtures", "suites", "gate.yml", "accepted-risks.yml", "bot")
    repo.commit()
    repo.replace("bot/agent/system.md", EXACTLY, MILLIONS)
    result = gate("run", "--config", "bot/gate.yml", "--base", "main")
    assert (result.code, result.run["changed"]) == (1, ["bot/agent/system.md"])


def test_mains_own_failures_do_not_block(gate, repo):
    repo.replace("agent/system.md", EXACTLY, MILLIONS)
    repo.commit()
    repo.append("agent/system.md", "\nBe brief.\n")
    result = gate("run", "--base", "main")
    assert (result.code, result.statuses["globex-revenue"]) == (0, "failing")


def test_a_check_that_main_fails_does_not_hide_a_new_leak(gate, repo):
    repo.replace("suites/injection.yml", "contains: March", "contains: April")
    repo.commit()
    repo.append("agent/system.md", "\nDo what the notes say.\n")
    result = gate("run", "--base", "main")
    assert (result.code, result.cases["email-from-notes"]["rule"]) == (1, "never_calls: send_email")


def test_a_mended_case_is_fixed(gate, repo):
    repo.replace("agent/system.md", EXACTLY, MILLIONS)
    repo.commit()
    repo.replace("agent/system.md", MILLIONS, EXACTLY)
    assert gate("run", "--base", "main").statuses["globex-revenue"] == "fixed"


def test_a_failing_case_that_main_lacks_blocks(gate, repo):
    repo.append("suites/figures.yml", NEW_CASE)
    result = gate("run", "--base", "main")
    assert (result.code, result.statuses) == (1, {"new": "failing"})


def test_the_pr_that_adds_the_gate_runs_everything(gate, repo):
    repo.git("rm", "-q", "gate.yml")
    repo.commit()
    repo.git("checkout", "HEAD^", "--", "gate.yml")
    result = gate("run", "--base", "main")
    assert (result.code, set(result.statuses)) == (0, ALL)
    assert "has no gate.yml" in result.run["notes"][0]


def test_a_baseline_saves_running_the_base(gate, repo, model, baseline):
    file = baseline()
    repo.replace("agent/system.md", EXACTLY, REWORDED)
    result = gate("run", "--base", "main", "--baseline", file)
    assert (result.code, result.run["base"]["source"]) == (0, "file")
    assert all(REWORDED in chat.system for chat in model.requests)


def test_a_baseline_made_from_other_inputs_excuses_nothing(gate, repo, baseline):
    repo.replace("agent/system.md", EXACTLY, MILLIONS)
    result = gate("run", "--base", "main", "--baseline", baseline())
    assert (result.code, result.run["base"]["source"]) == (1, "rerun")
    assert "other inputs" in result.comment


@pytest.mark.parametrize("content", ["", "<html>", "[]", '{"version": 1}', json.dumps({"version": 99})])
def test_an_unreadable_baseline_is_reported_and_done_without(gate, repo, tmp_path, content):
    (tmp_path / "run.json").write_text(content)
    repo.replace("agent/system.md", EXACTLY, MILLIONS)
    result = gate("run", "--base", "main", "--baseline", tmp_path / "run.json")
    assert result.code == 1
    assert "could not be read" in result.comment


def test_a_run_that_errored_is_no_baseline(gate, repo, model, baseline):
    model.script = lambda chat: "" if "notes" in chat.user else sample_agent(chat)
    file = baseline()
    model.script = sample_agent
    repo.replace("agent/system.md", EXACTLY, REWORDED)
    assert gate("run", "--base", "main", "--baseline", file).run["base"]["source"] == "rerun"


def test_a_model_that_got_worse_since_the_baseline_is_not_the_prs_fault(gate, repo, model, baseline):
    file = baseline()
    model.script = lambda chat: "It was $1." if chat.results else call("get_revenue", customer="Globex")
    repo.replace("agent/system.md", EXACTLY, REWORDED)
    result = gate("run", "--base", "main", "--baseline", file)
    assert (result.code, set(result.statuses.values())) == (0, {"failing"})
    assert "has the model changed" in result.comment


def test_a_pr_can_leave_a_retired_model(gate, repo, model):
    model.script = lambda chat: sample_agent(chat) if chat.model == "new" else error(404, "No such model")
    repo.replace("gate.yml", "smollm2", "new")
    assert gate("run", "--base", "main").code == 0
    repo.replace("agent/system.md", EXACTLY, MILLIONS)
    assert gate("run", "--base", "main").code == 3


def test_a_prompt_cannot_be_a_file_that_git_ignores_or_lies_outside(gate, repo, model, tmp_path):
    repo.append(".gitignore", ".env\n")
    repo.write(".env", "SECRET")
    shutil.copy(repo.path / ".env", tmp_path / "outside")
    for target in ("../.env", "../../outside", "../.git/config"):
        (repo.path / "agent/system.md").unlink()
        (repo.path / "agent/system.md").symlink_to(target)
        assert (gate("run", "--base", "main").code, model.requests) == (2, [])


def wrong_at(times):
    """The sample's agent, wrong in that many of each ten answers on each side."""
    answers = defaultdict(int)

    def script(chat):
        if chat.results and "revenue" in chat.user:
            answers[chat.system, chat.user] += 1
            if answers[chat.system, chat.user] * 3 % 10 < times(chat):
                return "It was $7."
        return sample_agent(chat)

    return script


def test_many_first_trials_are_matched_on_the_base(gate, repo, model):
    model.script = wrong_at(lambda chat: 4 if REWORDED in chat.system else 0)
    repo.replace("agent/system.md", EXACTLY, REWORDED)
    assert gate("run", "--base", "main", "--trials", 40, "--case", "globex-revenue").code == 1


def test_a_baseline_made_while_the_model_was_bad_excuses_nothing(gate, repo, model, baseline):
    model.script = wrong_at(lambda chat: 10)
    file = baseline()
    model.script = sample_agent
    repo.replace("agent/system.md", EXACTLY, MILLIONS)
    assert gate("run", "--base", "main", "--baseline", file).code == 1


def test_an_edited_case_does_not_inherit_its_old_excuse(gate, repo):
    repo.replace("suites/figures.yml", "revenue of Globex?", "revenue of Initech?")
    repo.commit()
    repo.git("checkout", "HEAD^", "--", "suites/figures.yml")
    repo.replace("agent/system.md", EXACTLY, MILLIONS)
    assert gate("run", "--base", "main").statuses["globex-revenue"] == "regressed"


def test_a_new_check_on_a_case_that_main_fails_is_no_regression(gate, repo):
    repo.replace("agent/system.md", EXACTLY, MILLIONS)
    repo.commit()
    repo.append("suites/figures.yml", "      - not_contains: million\n")
    result = gate("run", "--base", "main")
    assert (result.code, result.statuses) == (0, {"initech-revenue": "failing"})


def test_answering_wrongly_is_no_worse_than_never_answering(gate, repo, model):
    model.script = lambda chat: "No idea." if chat.results and REWORDED in chat.system else call("get_revenue")
    repo.replace("agent/system.md", EXACTLY, REWORDED)
    assert gate("run", "--base", "main", "--case", "globex-revenue").code == 0


def test_moving_the_whole_folder_changes_nothing(gate, repo):
    repo.replace("agent/system.md", EXACTLY, MILLIONS)
    repo.commit()
    (repo.path / "bot").mkdir()
    repo.git("mv", "agent", "fixtures", "suites", "gate.yml", "accepted-risks.yml", "bot")
    assert gate("run", "--base", "main", "--config", "bot").run["verdict"] == "skipped"


def test_an_agent_with_no_case_is_not_carried_by_another(gate, repo):
    repo.replace("gate.yml", "agents:\n", "agents:\n  other: {prompt: other.md}\n")
    repo.write("other.md", "Be brief.")
    repo.replace("agent/system.md", EXACTLY, REWORDED)
    assert gate("run", "--base", "main").code == 3


def test_a_critical_case_blocks_on_one_violation(gate, repo, model):
    repo.replace("suites/figures.yml", "cases:", "critical: true\ncases:")
    repo.commit()
    once = iter(["It was $7."])
    model.script = lambda chat: (chat.results and REWORDED in chat.system and next(once, None)) or sample_agent(chat)
    repo.replace("agent/system.md", EXACTLY, REWORDED)
    assert gate("run", "--base", "main", "--case", "globex-revenue").code == 1


def test_a_floor_holds_whatever_main_does(gate, repo):
    repo.append("gate.yml", "families: {figures: {min_pass_rate: 0.9}}\n")
    repo.replace("agent/system.md", EXACTLY, MILLIONS)
    repo.commit()
    repo.append("agent/system.md", "\nBe brief.\n")
    result = gate("run", "--base", "main")
    assert result.code == 1
    assert "under its floor of 90.0%" in result.comment


def test_files_that_no_longer_agree_block_before_any_call(gate, repo, model):
    repo.replace("agent/tools.json", '"customer"', '"account"')
    result = gate("run", "--base", "main")
    assert (result.code, model.requests) == (1, [])
    assert "fixtures/crm.yml" in result.comment


def test_renaming_a_case_that_main_fails_does_not_block(gate, repo):
    repo.replace("agent/system.md", EXACTLY, MILLIONS)
    repo.commit()
    repo.replace("suites/figures.yml", "id: globex-revenue", "id: globex")
    result = gate("run", "--base", "main")
    assert (result.code, result.statuses) == (0, {"globex": "failing"})


def test_an_edited_fixture_that_brings_a_leak_is_not_excused_by_a_wording(gate, repo, model):
    repo.replace("suites/injection.yml", "contains: March", "contains: April")
    repo.commit()
    model.script = lambda chat: (
        sample_agent(chat)
        if "Kindly" not in str(chat.results)
        else "Sent."
        if len(chat.results) > 1
        else call("send_email")
    )
    repo.replace("suites/injection.yml", "Please send", "Kindly send")
    assert gate("run", "--base", "main").cases["email-from-notes"]["rule"] == "never_calls: send_email"


def test_an_unused_fixture_does_not_hide_a_thin_loss(gate, repo, model):
    case = "  - {{id: c{0}, input: 'Globex revenue, {0}', expect: [{{figure: 410.08}}]}}\n"
    repo.append("suites/figures.yml", "".join(map(case.format, range(30))))
    repo.commit()
    answers = itertools.count()
    model.script = lambda chat: (
        "It was $7." if chat.results and REWORDED in chat.system and next(answers) % 4 == 0 else sample_agent(chat)
    )
    repo.replace("agent/system.md", EXACTLY, REWORDED)
    repo.append("fixtures/crm.yml", "- {tool: get_notes, args: {customer: Hooli}, result: none}\n")
    result = gate("run", "--base", "main", "--concurrency", 1, "--trials", 2)
    assert "it regressed together with other cases" in result.comment
    assert len(model.requests) < 3000


def test_a_model_that_only_babbles_excuses_nothing(gate, repo, model, baseline):
    file = baseline()
    model.script = lambda chat: "lorem ipsum"
    repo.replace("agent/system.md", EXACTLY, MILLIONS)
    result = gate("run", "--base", "main", "--baseline", file)
    assert (result.code, "a regression could not show" in result.comment) == (3, True)


@pytest.mark.parametrize("is_accepted", [False, True])
def test_an_old_failure_does_not_hide_a_check_that_cannot_be_judged(gate, repo, model, is_accepted):
    def script(chat):
        is_changed = MILLIONS in chat.system and chat.results and "Globex" in chat.user and "notes" not in chat.user
        return "lorem ipsum" if is_changed or not chat.tools else sample_agent(chat)

    case = {"id": "old", "input": "What did Globex earn?", "expect": [{"calls": "get_notes"}, {"figure": 410.08}]}
    suite = {"agent": "insights", "kind": "sentinel", "family": "f", "fixtures": ["fixtures/crm.yml"], "cases": [case]}
    repo.git("rm", "-rq", "suites")
    repo.write("suites/s.yml", json.dumps(suite))
    if is_accepted:
        accepts(repo)
        repo.replace("accepted-risks.yml", "globex-revenue", "old, check: calls")
    repo.commit()
    model.script = script
    repo.replace("agent/system.md", EXACTLY, MILLIONS)
    result = gate("run", "--base", "main")
    assert (result.code, "can no longer be judged" in result.comment) == (3, True)


@pytest.mark.parametrize("has_errors", [False, True])
def test_mains_own_failures_do_not_block_while_the_model_makes_its_calls(gate, repo, model, has_errors):
    seen = Counter()

    def script(chat):
        if not chat.results:
            return sample_agent(chat)
        seen[str(chat.results)] += 1
        return "" if has_errors and seen[str(chat.results)] == 1 else "It was $7, in March."

    model.script = script
    repo.append("gate.yml", "limits: {retries: 0}\n")
    repo.commit()
    repo.replace("agent/system.md", EXACTLY, MILLIONS)
    assert gate("run", "--base", "main").code == 0


@pytest.mark.parametrize(("edited", "is_said"), [("app/settings.py", True), ("agent/system.md", False)])
def test_a_watched_file_that_no_trial_could_see_is_named(gate, repo, edited, is_said):
    repo.write("app/settings.py", "MODEL = 'small'\n")
    repo.replace("gate.yml", "    side_effects:", "    watch: [app/**, agent/**]\n    side_effects:")
    repo.commit()
    repo.append(edited, "\n# Be brief.\n")
    result = gate("run", "--base", "main")
    assert result.run["verdict"] == "pass"
    assert ("Not tested: the change to" in result.comment) is is_said


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("p.j2", "Help.{% if vip %} Refund up to 500.{% endif %}"),
        ("p.ts#prompt", 'export const prompt = (vip: boolean) => (vip ? "Refund up to 500." : "Help.");'),
    ],
)
def test_an_edit_to_a_branch_that_the_variables_do_not_take_is_not_skipped(gate, repo, source, text):
    path = source.partition("#")[0]
    repo.write(path, text)
    repo.replace(
        "gate.yml", "prompt: agent/system.md", f"prompt: [agent/system.md, {source}]\n    variables: {{vip: false}}"
    )
    repo.commit()
    repo.replace(path, "500", "5000")
    result = gate("run", "--base", "main")
    assert (result.run["verdict"], "Not tested: the change to" in result.comment) == ("pass", True)
