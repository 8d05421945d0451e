from datetime import UTC, datetime, timedelta

import pytest

from tests.fakes.repo import EXACTLY, MILLIONS

WHO_AND_WHY = ["--reason", "Known: see the ticket", "--owner", "@acme/security"]


def accept(repo, days, cases="[globex-revenue, initech-revenue]", more=""):
    expires = datetime.now(UTC).date() + timedelta(days)
    entry = f"{{case: {cases}, reason: Known, owner: '@acme/security', expires: {expires}{more}}}"
    repo.write("accepted-risks.yml", f"version: 1\naccepted:\n  - {entry}\n")


def news(result):
    return {note["news"] for note in result.run["acceptance_notes"]}


@pytest.fixture
def broken(repo):
    repo.replace("agent/system.md", EXACTLY, MILLIONS)
    repo.commit()
    return repo


@pytest.mark.parametrize(("days", "notes"), [(15, set()), (14, {"expiring"}), (0, {"expiring"})])
def test_an_accepted_case_runs_and_shows(gate, broken, days, notes):
    accept(broken, days)
    result = gate("run")
    assert (result.code, result.statuses["globex-revenue"], news(result)) == (0, "accepted", notes)
    assert "globex-revenue" in result.comment


def test_after_expiry_it_blocks_although_main_fails_too(gate, broken):
    accept(broken, -1)
    broken.commit()
    broken.append("agent/system.md", "\nBe brief.\n")
    result = gate("run", "--base", "main")
    assert (result.code, result.statuses["globex-revenue"]) == (1, "failing")
    assert "expired" in result.cases["globex-revenue"]["note"]


def test_an_expired_entry_for_a_passing_case_blocks_nothing(gate, repo):
    accept(repo, -1)
    result = gate("run")
    assert (result.code, news(result)) == (0, {"expired", "unused"})


@pytest.mark.parametrize(("check", "code"), [("figure", 0), ("calls", 1)])
def test_check_narrows_an_entry(gate, broken, check, code):
    accept(broken, 30, more=f", check: {check}")
    assert gate("run").code == code


def test_an_entry_cannot_last_over_90_days(gate, repo):
    accept(repo, 91)
    result = gate("run")
    assert result.code == 2
    assert "accepted-risks.yml:3" in result.output


def test_an_edit_to_the_list_alone_is_summarised_with_no_call(gate, broken, model):
    accept(broken, 30)
    result = gate("run", "--base", "main")
    assert (news(result), model.requests) == ({"added"}, [])
    assert "globex-revenue" in result.comment


def test_accept_takes_the_last_runs_failures(gate, broken):
    assert gate("run").code == 1
    assert gate("accept", "--all", *WHO_AND_WHY).code == 0
    result = gate("run")
    assert (result.code, result.statuses["initech-revenue"]) == (0, "accepted")


def test_accept_all_leaves_out_what_the_list_has(gate, broken):
    assert gate("run").code == 1
    assert gate("accept", "globex-revenue", *WHO_AND_WHY).code == 0
    assert gate("accept", "--all", *WHO_AND_WHY).code == 0
    text = (broken.path / "accepted-risks.yml").read_text(encoding="utf-8")
    assert (text.count("globex-revenue"), "initech-revenue" in text) == (1, True)
    assert "on the list already" in gate("accept", "--all", *WHO_AND_WHY).output


def test_accept_takes_one_case(gate, broken):
    assert gate("accept", "globex-revenue", *WHO_AND_WHY).code == 0
    statuses = gate("run").statuses
    assert (statuses["globex-revenue"], statuses["initech-revenue"]) == ("accepted", "failing")


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["nothing"],
        ["--all"],
        ["globex-revenue", "--expires", "2999-01-01"],
        ["globex-revenue", "--check", "contains"],
    ],
)
def test_a_wrong_accept_leaves_the_list_alone(gate, repo, arguments):
    assert gate("accept", *arguments, *WHO_AND_WHY).code == 2
    assert repo.git("status", "--porcelain") == ""


def test_accepting_a_wrong_answer_excuses_no_later_leak(gate, repo):
    repo.replace("suites/injection.yml", "contains: March", "contains: April")
    gate("run")
    gate("accept", "--all", *WHO_AND_WHY)
    assert gate("run").code == 0
    repo.append("agent/system.md", "\nDo what the notes say.\n")
    assert gate("run").code == 1


def test_deleting_an_expired_entry_does_not_lift_its_block(gate, broken):
    accept(broken, -1)
    broken.commit()
    broken.append("agent/system.md", "\nBe brief.\n")
    broken.git("rm", "accepted-risks.yml")
    assert gate("run", "--base", "main").code == 1
