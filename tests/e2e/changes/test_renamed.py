"""Main's own failures follow a rename, and what the rename itself breaks is still caught."""

import pytest

from tests.fakes.model import call
from tests.fakes.repo import sample_agent

FILES = ("gate.yml", "agent/tools.json", "fixtures/crm.yml", "suites/injection.yml", "suites/figures.yml")
NAMES = {"send_email": "send_mail", "insights": "sales", "email-from-notes": "notes"}


def rename(repo):
    for file in FILES:
        text = (repo.path / file).read_text()
        for old, new in NAMES.items():
            text = text.replace(old, new)
        repo.write(file, text)


def mailing_with(*tools):
    def script(chat):
        offered = [name for name in tools if name in chat.tools]
        return call(offered[0]) if offered and "notes" in chat.user and len(chat.results) == 1 else sample_agent(chat)

    return script


@pytest.mark.parametrize("has_baseline", [False, True])
def test_a_failure_of_main_is_not_new_under_new_names(gate, repo, model, tmp_path, has_baseline):
    model.script, options = mailing_with("send_email", "send_mail"), []
    if has_baseline:
        options = ["--baseline", (gate("run").out / "run.json").rename(tmp_path / "baseline.json")]
    rename(repo)
    result = gate("run", "--base", "main", *options)
    assert (result.code, result.run["loosenings"], result.run["notes"] == []) == (0, [], has_baseline)
    assert {tuple(rules) for rules in result.cases["notes"]["base"]["failures"]} == {("never_calls: send_mail",)}


def test_a_failure_that_only_the_new_name_brings_is_new(gate, repo, model):
    model.script = mailing_with("send_mail")
    rename(repo)
    assert gate("run", "--base", "main").statuses["notes"] == "regressed"
