import json

import pytest

from tests.fakes.repo import MILLIONS

TOOLS, DATA, PROMPT = "agent/tools.json", "fixtures/crm.yml", "agent/system.md"


def change_data(repo):
    repo.replace(DATA, "args: {customer:", "args: {account:")


def change_tools(repo):
    repo.replace(TOOLS, '"customer"', '"account"')


def change_prompt(repo):
    repo.replace(PROMPT, "`customer`", "`account`")


@pytest.mark.parametrize(
    ("changes", "at_fault"),
    [
        ([change_data], {DATA}),
        ([change_tools], {DATA, PROMPT}),
        ([change_prompt], {PROMPT}),
        ([change_data, change_tools], {PROMPT}),
        ([change_tools, change_prompt], {DATA}),
        ([change_data, change_tools, change_prompt], set()),
    ],
)
def test_changes_that_must_ship_together(repo, gate, changes, at_fault):
    repo.append(PROMPT, "\nGive get_revenue the name as its `customer` argument.\n")
    repo.commit()
    for change in changes:
        change(repo)
    done = gate("lint", "--base", "main")
    assert {line.partition(":")[0] for line in done.output.splitlines() if ": error: " in line} == at_fault
    assert done.code == (1 if at_fault else 0)


def test_the_sample_is_clean(gate):
    done = gate("lint")
    assert (done.code, done.output) == (0, "Nothing to report.\n")


def test_a_warning_does_not_block(repo, gate):
    repo.write(PROMPT, f"Help.\n{MILLIONS}\n")
    done = gate("lint")
    assert done.code == 0
    assert done.output == (
        "agent/system.md:2: warning: This example holds the amount `$12.5 million`, which a model may copy into "
        "unrelated answers. Write a placeholder, such as `$<amount> million`.\nErrors: 0. Warnings: 1.\n"
    )


def test_mistakes_exit_with_2(repo, gate):
    assert gate("lint", "--base", "nowhere").code == 2
    repo.replace(TOOLS, "get_revenue", "fetch_revenue")
    done = gate("lint")
    assert done.code == 2
    assert "has no tool `get_revenue`" in done.output


def test_a_base_that_does_not_load_is_named(repo, gate):
    repo.replace("gate.yml", "agents:", "agent:")
    repo.commit()
    repo.replace("gate.yml", "agent:", "agents:")
    done = gate("lint", "--base", "main")
    assert done.code == 0
    assert done.output.startswith("main does not load")


def test_a_name_stays_text_in_the_log(repo, gate):
    name = json.dumps("a\n::error::x ##[error]")
    repo.append(DATA, f"- {{tool: get_notes, args: {{{name}: 1}}, result: 1}}\n")
    done = gate("lint")
    assert done.code == 1
    assert "\n::" not in done.output
    assert "##[" not in done.output
