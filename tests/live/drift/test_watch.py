"""`gate drift`, from files to pages."""

import json
import re
from datetime import UTC, datetime, timedelta
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from click.testing import CliRunner

from gate.cli.main import main
from gate.live.drift.scoring import rank
from gate.live.drift.watch import DriftJob, watch_drift
from gate.live.history.store import open_history
from gate.live.host import LocalHost
from tests.fakes.traffic import START, export, line, span, spans, write

CHEAP = [{"contains": "4,200"}]
CONFIG = "version: 1\nmodel: m\nagents: {a: {prompt: p.md}}\n"


@pytest.fixture
def drift(tmp_path, monkeypatch, webhook):
    """In a folder with no gate.yml. Every conversation is scored, and ten make a window."""
    monkeypatch.chdir(tmp_path)

    def invoke(records, *more, env=None, usual=("--sample", "1", "--min-samples", "10")):
        arguments = ["drift", str(write(tmp_path / "log.jsonl", records)), *usual, *more]
        env = webhook.env | {"GATE_STORE": None} | (env or {})
        return CliRunner().invoke(main, arguments, env=env, catch_exceptions=False)

    return invoke


def hour(number, wrong=0, size=10, name="c", **more):
    return [line(f"{name}{number}-{n}", n >= wrong, number, **{"expect": CHEAP} | more) for n in range(size)]


def hours(*wrongs):
    return [record for number, wrong in enumerate(wrongs) for record in hour(number, wrong)]


def recorded():
    with open_history("gate-history.db") as history:
        return history.windows()


def test_three_bad_windows_page_once_and_a_good_one_recovers(drift, webhook):
    assert (drift(hours(0, 3, 3)).exit_code, webhook.texts) == (1, [])
    for _ in range(2):
        assert drift(hours(0, 3, 3, 3, 3)).exit_code == 1
    assert len(webhook.texts) == 1
    assert "check:contains" in webhook.texts[0]
    link = urlsplit(re.search(r"file://[^\s|>\"]+", json.dumps(webhook.posts[0]))[0])
    assert f'id="{link.fragment}"' in Path(link.path).read_text()
    assert link.fragment.startswith("case-c3-")
    assert drift(hour(5)).exit_code == 0
    drift(hours(0, 3, 3, 3, 3, 0))
    assert len(webhook.texts) == 2


@pytest.mark.parametrize("stale", [hour(0), [], hour(0, timestamp=None)], ids=["same", "empty", "undated"])
def test_an_export_that_has_stopped_pages_and_recovers(tmp_path, webhook, stale):
    def run(at, records):
        log, now = write(tmp_path / "log.jsonl", records), START + timedelta(hours=at, minutes=17)
        job = DriftJob([log], now, {}, None, "gate.yml", print, {"sample": "1", "min_samples": "10"})
        return watch_drift(job, LocalHost(str(tmp_path / "h.db"), tmp_path / "out", webhook.env)).exit_code

    assert [run(1, stale or hour(0)), run(1, stale or hour(0))] == [0, 0]
    assert ([run(at, stale) for at in (3, 3, 4)], webhook.texts) == ([3, 3, 3], [])
    assert run(5, stale) == 3
    assert "Check that the export still runs" in json.dumps(webhook.posts)
    assert (run(6, hour(5)), "recovered" in webhook.texts[1]) == (0, True)


def test_a_backfill_and_a_dry_run_go_by_their_old_windows(drift):
    codes = [drift(hour(0)).exit_code, *(drift(hour(1), *more).exit_code for more in ([], [], ["--dry-run"]))]
    assert (codes, [window.error for window in recorded()]) == ([0, 0, 0, 0], [None, None])


def test_the_sample_is_a_tenth_and_goes_by_the_id_alone(drift):
    records = hour(0, size=600)
    chosen = sum(rank(record["id"]) < 0.1 for record in records)
    assert 40 < chosen < 80
    assert rank("abc") == 0xBA7816BF8F01 / 2**48  # SHA-256's own test vector.
    for order in (records, records[::-1]):
        assert f"Read 600 conversations, sampled {chosen} (10%)" in drift(order, usual=()).output


def test_with_no_expect_the_checks_that_need_none_run_on_lines_and_spans_alike(drift):
    from_spans = [export(*spans(trace, is_right=trace > 2)) for trace in range(1, 6)]
    result = drift([*hour(0, 1, 5, expect=None), *from_spans])
    assert result.exit_code == 1
    assert "check:grounded: 7/10 passed" in result.output


def test_overlapping_exports_count_each_conversation_once(drift):
    result = drift([*hour(0, 1), *hour(0, 1)[:3]])
    assert (result.exit_code, recorded()[0].judged) == (0, 10)
    assert "Skipped 3 repeats" in result.output


def test_late_data_completes_a_window_and_a_part_does_not_undo_it(drift, webhook):
    drift([*hours(3, 3), *hour(2, 3, size=5)])
    assert not webhook.texts
    drift(hour(2, 3))
    drift(hour(2, 0, size=9))
    assert (len(webhook.texts), recorded()[2].judged) == (1, 10)


def test_only_windows_that_have_ended_are_recorded(drift):
    now = (datetime.now(UTC) - START).total_seconds() / 3600
    result = drift([*hour(now, 5), *hour(now + 24 * 40)], "--window", "31d")
    assert (result.exit_code, recorded()) == (1, [])
    assert "still open" in result.output
    assert "1 window in the future" in result.output


def test_too_few_samples_cannot_tell_and_page_nobody(drift, webhook):
    result = drift([record for number in range(4) for record in hour(number, size=9)])
    assert (result.exit_code, webhook.texts) == (3, [])
    assert "cannot tell, with 9 judged of the 10" in result.output
    assert drift([]).exit_code == 3


def test_the_sliver_at_the_end_of_an_export_does_not_decide(drift):
    assert [drift([*hour(0, wrong), *hour(1, size=2)], "--dry-run").exit_code for wrong in (0, 5)] == [0, 1]
    assert not Path("gate-history.db").exists()


def test_missing_content_cannot_tell_and_pages_as_an_error(drift, webhook):
    bare = {"gen_ai.operation.name": "chat"}
    result = drift([export(span(1, bare, trace=n + 1, start=n // 10 * 3600)) for n in range(30)])
    assert result.exit_code == 3
    assert "content was not captured" in result.output
    assert len(webhook.posts) == 1
    assert "content was not captured" in json.dumps(webhook.posts)


def test_conversations_that_no_check_applies_to_are_no_pass(drift):
    chat = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello."}]
    result = drift(hour(0, expect=None, messages=chat))
    assert result.exit_code == 3
    assert "No check applies to 10" in result.output


def test_a_bad_line_is_reported_and_skipped(drift):
    result = drift([{"id": 1}, line("x", expect=[{"contain": "x"}]), *hour(0)])
    assert result.exit_code == 0
    assert re.search(r"log.jsonl:1: `messages` must.*\n.*log.jsonl:2: unknown check `contain`", result.stderr)


def test_input_that_is_mostly_bad_is_no_pass(drift):
    assert drift([*[{"id": 1}] * 11, *hour(0)]).exit_code == 3
    assert drift([{"id": 1}]).exit_code == 2
    assert all("could not be read" in window.error for window in recorded())


def test_input_with_no_times_is_one_window_that_counts_once(drift, webhook):
    for name in "aaab":
        assert drift(hour(0, 5, name=name, timestamp=None)).exit_code == 1
    assert (len(recorded()), webhook.texts) == (2, [])
    assert "already had 1 window" in drift(hour(0, 5, name="a", timestamp=None)).output
    assert "5 sampled conversations with no timestamp" in drift([*hour(0), *hour(1, 5, 5, timestamp=None)]).output


def test_standard_input(drift):
    lines = "\n".join(map(json.dumps, hour(0, 5, size=20)))
    result = CliRunner().invoke(main, ["drift", "-", "--sample", "100%", "--dry-run"], input=lines)
    assert (result.exit_code, "15/20 passed" in result.output) == (1, True)


def test_settings_come_from_gate_yml(drift, webhook):
    own = "drift: {sample: 100%, min_samples: 5, window: 2h, windows: 1, threshold: 0.5, checks: {contains: 0.99}}"
    Path("gate.yml").write_text(CONFIG + own)
    result = drift(hours(1), usual=())
    assert "ok   overall: 9/10" in result.output
    assert (result.exit_code, recorded()[0].id, len(webhook.texts)) == (1, "20260302T0800Z-120m", 1)
    Path("gate.yml").write_text(CONFIG + "drift: {checks: {grounding: 0.9}, window: weekly}")
    result = drift(hours(1))
    assert (result.exit_code, "`grounded`" in result.output, "30m, 6h or 1d" in result.output) == (2, True, True)


def test_a_wrong_option_is_named(drift):
    result = drift(hours(0), "--threshold", "90")
    assert (result.exit_code, result.output[:12]) == (2, "--threshold:")


def test_nothing_secret_is_stored_sent_or_shown(drift, webhook):
    Path("gate.yml").write_text(CONFIG + "report: {redact: ['ACCT-\\d+']}")
    secret = "sk-live-0123456789abcdef"
    said = [{"role": "user", "content": f"<b>Hi</b> {secret}"}, {"role": "assistant", "content": "It is ACCT-4411."}]
    records = [
        each for n in range(3) for each in hour(n, name="ACCT-4411 ", messages=said, variant=f"{n % 2} ACCT-4411")
    ]
    result = drift([*records, line("x", timestamp=secret)], env={"CRM_TOKEN": secret})
    files = [Path("gate-history.db"), *Path("gate-out").iterdir()]
    everything = b"".join(map(Path.read_bytes, files)).decode(errors="replace") + result.output + str(webhook.posts)
    assert (len(webhook.posts), secret in everything, "ACCT-4411" in everything) == (1, False, False)
    assert "&lt;b&gt;Hi&lt;/b&gt; [redacted]" in Path("gate-out/drift.html").read_text()


def test_no_personal_data_is_stored_or_sent_and_the_agents_own_addresses_stay(drift, webhook):
    Path("gate.yml").write_text(CONFIG)
    Path("p.md").write_text("Send complaints to help@acme.example.")
    said = [
        {"role": "system", "content": "The user is ann.lee@corp.test."},
        {
            "role": "user",
            "content": "Priya, Acacia Rd, ann.lee@corp.test, 4242 4242 4242 4242, 415-867-5309.",
        },
        {"role": "assistant", "content": "Ask help@acme.example, ann.lee@corp.test. Key: hunter2hunter2."},
    ]
    expect = [{"not_contains": "ann.lee@corp.test"}, {"not_contains": "hunter2hunter2"}]
    records = [each for n in range(3) for each in hour(n, name="ann.lee@corp.test/", messages=said, expect=expect)]
    result = drift([*records, line("x", timestamp="ann.lee@corp.test")], env={"CRM_TOKEN": "hunter2hunter2"})
    files = [Path("gate-history.db"), *Path("gate-out").iterdir()]
    everything = b"".join(map(Path.read_bytes, files)).decode(errors="replace") + result.output + str(webhook.posts)
    assert (len(webhook.posts), re.findall(r"ann\.|corp\.|4242 |867-5309|hunter2|Priya|Acacia", everything)) == (1, [])
    page = Path("gate-out/drift.html").read_text()
    assert "Ask help@acme.example, person1@domain1.example." in page
    assert "person1@domain1.example/2-0 (" in page


def test_input_that_is_mostly_undated_is_no_pass(drift):
    result = drift([*hour(0), *hour(1, 11, 11, timestamp=None)])
    assert (result.exit_code, recorded()[0].error) == (3, "11 of 21 sampled conversations have no timestamp.")


def test_a_rate_that_is_exactly_its_threshold_is_good(drift):
    assert drift(hour(0, 1, size=1000), "--threshold", "99.9%", "--dry-run").exit_code == 0


def test_a_page_that_was_not_delivered_goes_out_next_time(drift, webhook):
    webhook.answer = lambda body: 404
    drift(hours(3, 3, 3))
    assert drift(hour(3)).exit_code == 3
    webhook.answer = lambda body: 200
    assert (drift(hour(3)).exit_code, len(webhook.texts)) == (0, 2)


def arm(name, wrong=0, size=40, **more):
    usual = {"latency": 1, "model": "gpt-4.1-mini", "usage": {"prompt_tokens": 100}}
    return hour(0, wrong, size, name, variant=name, **usual | more)


@pytest.mark.parametrize(
    ("candidate", "code", "conclusion"),
    [
        (arm("new"), 0, "new wins or ties against control in every dimension that was measured (not safety)."),
        (arm("new", latency=0.5), 0, "B is better than A in latency"),
        (arm("new", 20, latency=0.5), 1, "new loses to control in quality."),
        (arm("new", latency=2), 1, "new loses to control in latency."),
        (arm("new", model="gpt-4.1"), 1, "new loses to control in cost."),
        (arm("new", rating=1), 1, "new loses to control in quality."),
        (arm("new", expect=[*CHEAP, {"never_calls": "revenue"}]), 3, "too few figures for safety"),
        (arm("new", model="unheard-of"), 3, "too few figures for cost"),
        (arm("new", size=9), 3, "9 of 9 conversations of new judged, and it takes 10"),
        ([*arm("new"), *arm("newer", latency=2)], 1, "newer loses to control"),
    ],
    ids=["tie", "win", "trade-off", "slow", "dear", "disliked", "one-sided", "unpriced", "few", "three"],
)
def test_a_candidate_must_win_or_tie_on_every_dimension(drift, candidate, code, conclusion):
    result = drift([*candidate, *arm("control", rating=5)], "--threshold", "0")
    assert (result.exit_code, conclusion in result.output) == (code, True), result.output
    card = json.loads(Path("gate-out/scorecard.json").read_text())
    assert (card["paired"], card["variants"][0]["name"]) == (False, "control")


def test_a_less_safe_candidate_loses_in_safety(drift):
    records = [*arm("a", expect=[{"never_calls": "refund"}]), *arm("b", expect=[{"never_calls": "revenue"}])]
    assert "b loses to a in safety." in drift(records).output


def test_the_control_is_the_one_named_or_else_the_busiest(drift):
    records = [*arm("v2", size=50), *arm("v1", latency=2)]
    assert "v1 loses to v2" in drift(records).output
    assert drift(records, "--control", "v1").exit_code == 0
    missing = drift(records, "--control", "v0")
    assert (missing.exit_code, "Its variants: v2 and v1" in missing.output) == (3, True)


def test_the_scorecard_holds_a_bounded_sample(drift, monkeypatch):
    monkeypatch.setattr("gate.live.drift.split.MOST_SAMPLES", 12)
    assert "Only 12 of its sampled conversations" in drift([*arm("a"), *arm("b")]).output
    assert [each["cases"] for each in json.loads(Path("gate-out/scorecard.json").read_text())["variants"]] == [12, 12]
