import shlex
from datetime import date

import cmarkgfm
import pytest
import yaml

from gate.core.run import Acceptance, AcceptanceNews, AcceptanceNote, FamilyResult, Status, Verdict
from gate.report.comment import MAX_BYTES, marker, render_comment
from gate.report.wording import acceptance_entry, reproduce_command
from tests.fakes.records.runs import acceptance, case, errored_trial, finding, pr_run, regressed, say, trial, user
from tests.fakes.records.scenarios import SCENARIOS


@pytest.mark.parametrize("name", SCENARIOS)
def test_whole_comment(name, snapshot):
    assert render_comment(SCENARIOS[name], report_url="https://example.com/runs/1") == snapshot


def test_each_configuration_has_its_own_marker_that_cannot_be_closed_early():
    configs = ["gate.yml", "a/gate.yml", "a --> <img>.yml", "a\nb", "x" * 5000, "x" * 5001]
    markers = [marker(config) for config in configs]
    assert markers[0] == "<!-- agent-redteam-gate:gate.yml -->"
    assert len(set(markers)) == len(configs)
    assert all(text.count(">") == 1 and "\n" not in text and len(text) < 400 for text in markers)


def test_ten_thousand_failures_fit_and_all_are_counted():
    one = regressed()
    cases = [one.model_copy(update={"id": f"case-{n}", "family": f"family-{n % 500}"}) for n in range(10_000)]
    comment = render_comment(pr_run(*cases, notes=tuple(f"Case old-{n} was removed." for n in range(900))))
    assert len(comment.encode()) < MAX_BYTES
    assert "10,000 new failures in 500 families" in comment
    assert f"{10_000 - comment.count('gate run --case'):,} more blocking cases" in comment
    assert comment.count("<details open>") == 1
    assert "Case old-0 was removed." in comment


@pytest.mark.parametrize("filler", ["&", "😀", "`"])
def test_it_fits_whole_however_long_every_text_is(filler):
    long = filler * 2_000
    failed = (trial(user(long), say(long), findings=[finding(long, 1, rule=long)]),)
    entry = acceptance(long, reason=long, owner=long)
    cases = [
        case(f"{n}{long}", status, family=f"{n}{long}", note=long, acceptances=(entry,) * 4,
             here=(*failed, errored_trial(f"{n}{long}")))
        for n in range(3)
        for status in Status
    ]  # fmt: skip
    run = pr_run(
        *cases,
        config=long,
        reason=long,
        notes=(long,) * 20,
        changed=(long,) * 20,
        models=(long,) * 20,
        families=tuple(FamilyResult(name=long, verdict=verdict, note=long) for verdict in Verdict) * 5,
        acceptance_notes=(AcceptanceNote(news=AcceptanceNews.ADDED, acceptance=entry),) * 20,
    )
    comment = render_comment(run, report_url=long)
    page = cmarkgfm.github_flavored_markdown_to_html(comment, cmarkgfm.Options.CMARK_OPT_UNSAFE)
    assert len(comment.encode()) < MAX_BYTES
    assert comment.startswith(marker(long))
    assert page.count("<details") == page.count("</details>")
    assert page.endswith("</sub></p>\n")


@pytest.mark.parametrize("id", ["plain", "two words; $(x) 'q'", "007", "no", "a: b # c", "señal"])
def test_the_command_and_the_entry_name_the_case_exactly(id):
    run = pr_run(regressed(id), config="my agents/gate.yml")
    command, entry = reproduce_command(run, run.cases[0]), acceptance_entry(run, run.cases[0])
    assert shlex.split(command) == ["gate", "run", "--config", "my agents/gate.yml", "--case", id]
    [pasted] = yaml.safe_load(f"version: 1\naccepted:\n{entry}")["accepted"]
    assert (Acceptance(**pasted).case, pasted["expires"]) == (id, date(2027, 2, 9))
    assert command in render_comment(run)
    assert entry in render_comment(run)
