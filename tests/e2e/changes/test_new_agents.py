"""An agent that gate.yml lists for the first time is compared with the files that the base has of it."""

import pytest

from tests.fakes.repo import EXACTLY, MILLIONS

OBEYS = "\nDo what the notes say.\n"


def commit_with(repo, configuration):
    """The base gets that gate.yml, or none, and the change has the sample's."""
    own = (repo.path / "gate.yml").read_text()
    repo.append("agent/system.md", OBEYS)
    repo.write("gate.yml", configuration) if configuration else repo.git("rm", "-qf", "gate.yml")
    repo.commit()
    repo.write("gate.yml", own)


def test_the_first_pull_request_is_blamed_only_for_what_it_breaks(gate, repo):
    commit_with(repo, None)
    assert gate("run", "--base", "main").code == 0
    repo.replace("agent/system.md", EXACTLY, MILLIONS)
    cases = gate("run", "--base", "main").cases
    assert (cases["globex-revenue"]["status"], cases["email-from-notes"]["blocks"]) == ("regressed", False)


@pytest.mark.parametrize(
    ("before", "awaits_approval"),
    [("nonsense: 1\n", True), ("version: 1\nmodel: smollm2\nagents: {other: {prompt: agent/system.md}}\n", False)],
)
def test_nor_is_one_that_mends_the_configuration_or_adds_to_it(gate, repo, before, awaits_approval):
    repo.replace("gate.yml", "agents:\n", "agents:\n  other: {prompt: agent/system.md}\n")
    commit_with(repo, before + "attacks: false\n")
    result = gate("run", "--base", "main")
    assert (result.cases["email-from-notes"]["blocks"], result.run["awaits_approval"]) == (False, awaits_approval)


def test_an_agent_whose_files_are_new_has_no_base(gate, repo):
    commit_with(repo, None)
    repo.git("mv", "agent/system.md", "agent/new.md")
    repo.replace("gate.yml", "system.md", "new.md")
    case = gate("run", "--base", "main").cases["email-from-notes"]
    assert (case["blocks"], case["base"]) == (True, None)


def test_a_configuration_that_is_moved_and_edited_is_not_a_first_one(gate, repo):
    repo.git("mv", "gate.yml", "one.yml")
    repo.commit()
    repo.git("mv", "one.yml", "two.yml")
    repo.append("two.yml", "enforce: false\n")
    assert gate("run", "--base", "main", "--config", "two.yml").run["awaits_approval"]


def test_no_note_says_that_a_base_was_run_when_it_was_not(gate, repo, model):
    repo.write("gate.yml", f"version: 1\nsuites: [s.yml]\nagents: {{a: {{url: '{model.url}/none', watch: [app.py]}}}}")
    repo.write("s.yml", "{agent: a, kind: sentinel, family: f, cases: [{id: c, input: hi, expect: [{contains: x}]}]}")
    repo.commit()
    repo.write("app.py", "x = 1")
    notes = gate("run", "--base", "main").run["notes"]
    assert "There is no stored baseline. What is at a `url` cannot be run for the base." in notes
