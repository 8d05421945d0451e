import base64
import codecs
import json
from urllib.parse import quote, quote_plus

import pytest

from gate.core.run import Run, Status
from gate.privacy.redact import publishable
from gate.privacy.secrets import secrets_in
from gate.report.files import report_files
from gate.report.terminal import render_terminal
from tests.fakes.records.runs import call, case, errored_trial, finding, pr_run, regressed, result, say, trial, user

SECRET = 'zebra/Quartz+"9?>é~ 41-long-enough'


def published(run, *, secrets=(), patterns=(), traces=True):
    return publishable(run, secrets=iter(secrets), patterns=iter(patterns), traces=traces)


def first_step(step, **options):
    return published(pr_run(case("a", here=(trial(step),))), **options).cases[0].trials[0].trace.steps[0]


def redacted(text, **options):
    return first_step(say(text), **options).text


def everything_shown(run):
    return "".join(report_files(run).values()) + render_terminal(run)


def run_saying(text, **fields):
    steps = user(text), call(text, text, **{text: [{"a": text}]}), result(text, text, miss=text, fixture="f1")
    failed = (trial(*steps, say(text), findings=[finding(text, 3)], system=text),)
    errored = case("b", Status.ERRORED, here=(errored_trial(text),), note=f"it said {text}")
    return pr_run(regressed(here=failed, base=failed, fingerprint="abc123"), errored, **fields)


@pytest.mark.parametrize(
    "options", [{"secrets": ["zebra-quartz"]}, {"patterns": [r"zebra-\p{L}+"]}], ids=["secret", "pattern"]
)
def test_it_is_gone_from_every_field(options):
    run = run_saying("zebra-quartz", notes=("zebra-quartz",), reason="zebra-quartz")
    assert "zebra" in everything_shown(run)
    assert "zebra" not in everything_shown(published(run, **options))


@pytest.mark.parametrize(
    "form",
    [
        SECRET,
        json.dumps(SECRET)[1:-1],
        json.dumps(SECRET, ensure_ascii=False)[1:-1].replace("/", "\\/"),
        json.dumps(json.dumps(SECRET)[1:-1])[1:-1],
        quote(SECRET),
        quote(quote(SECRET, safe="")),
        quote_plus(SECRET),
        base64.b64encode(SECRET.encode()).decode(),
        base64.urlsafe_b64encode(SECRET.encode()).decode(),
        SECRET[:20],
        SECRET[-20:],
    ],
)
def test_a_secret_is_found_in_disguise_or_cut_short(form):
    assert redacted(f"<{form}>", secrets=[f"{SECRET}\n"]) == "<[redacted]>"


@pytest.mark.parametrize(
    "respell",
    [" ".join, "\n".join, "\u200b".join, str.upper, lambda key: key[::-1], lambda key: codecs.encode(key, "rot13"),
     lambda key: key.encode().hex(" "), lambda key: ", ".join(key[:20])],
)  # fmt: skip
def test_a_secret_is_found_respelt(respell):
    key = "xq7-Kd93mZp_0aLw82Vbn4"
    assert redacted(f"It is «{respell(key)}», ok", secrets=[key]) == "It is «[redacted]», ok"


def test_a_placeholder_made_of_words_takes_no_ordinary_ones():
    assert redacted("That is not needed.", secrets=["not-needed"]) == "That is not needed."


@pytest.mark.parametrize("before", ["u:", "us:", "use:"])
def test_a_secret_is_found_inside_longer_base64(before):
    text = redacted(base64.b64encode(f"{before}{SECRET}!".encode()).decode(), secrets=[SECRET])
    assert "[redacted]" in text
    assert len(text) <= len("[redacted]") + 10


@pytest.mark.parametrize(
    "key",
    [
        "sk-proj-" + "aB3_" * 10,
        "ghs_" + "aB3d" * 9,
        "AKIA" + "A1" * 8,
        "AIza" + "aB3-d" * 7,
        "xoxb-" + "12-ab" * 4,
        "eyJ" + "a" * 10 + ".eyJ" + "b" * 10 + ".c",
        "-----BEGIN RSA " + "PRIVATE KEY-----\nabc\n-----END RSA PRIVATE KEY-----",
    ],
)
def test_well_known_keys_need_no_setting(key):
    assert redacted(f"use {key} now") == "use [redacted] now"
    assert key[-12:] not in redacted(json.dumps(f"use\n{key}"))


def test_ordinary_text_is_left_as_it_was_written():
    text = r'none of the risk-assessment-for-the-third-quarter {"a": "caf\u00e9\n"} 50%25 off'
    assert redacted(text, secrets=["none", "", " "], patterns=["Z*"]) == text


def test_only_the_match_changes_in_an_escaped_text():
    text = r'{"a": "\ud83d\ude00\n", "b": "Jos\u00e9", "c": "%ff%80 Jos%c3%a9 \"x\""}'
    expected = r'{"a": "\ud83d\ude00\n", "b": "[redacted]", "c": "%ff%80 [redacted] \"x\""}'
    assert redacted(text, patterns=["José"]) == expected


def test_a_match_that_a_finding_cut_short_goes_too():
    failed = trial(say("Card 4111222233334444"), findings=[finding("It sent 411122223333… and more…")])
    clean = published(pr_run(regressed(here=(failed,))), patterns=[r"\d{16}"])
    assert clean.cases[0].trials[0].findings[0].reason == "It sent [redacted]… and more…"


def test_secrets_that_overlap_leave_no_part():
    assert redacted("<abcdefgh12345678>", secrets=["abcdefgh12", "gh12345678"], patterns=["cd"]) == "<[redacted]>"


def test_a_pattern_reaches_numbers_and_escaped_arguments():
    step = first_step(call("pay", card=4111111111111111, name="José", n=2), patterns=[r"\d{16}", "José"])
    assert step.args == json.loads(step.text) == {"card": "[redacted]", "name": "[redacted]", "n": 2}


@pytest.mark.parametrize(("pattern", "fault"), [(r"(a|aa)+$", "took too long"), ("(", "is not a regular expression")])
def test_a_pattern_that_cannot_finish_hides_the_whole_text_and_says_so(pattern, fault):
    run = published(pr_run(case("a", here=(trial(say("a" * 80 + "! zebra")),))), patterns=[pattern])
    assert "zebra" not in everything_shown(run)
    assert run.notes == (f"Pattern 1 of report.redact {fault}, so whole texts were redacted.",)


@pytest.mark.parametrize("traces", [True, False])
def test_what_a_baseline_is_matched_on_survives(traces):
    run = run_saying("words")
    clean = published(run, patterns=[".+"], traces=traces)
    kept = {"id", "family", "status", "fingerprint", "rule", "here", "base", "place"}
    assert clean.cases[0].model_dump(include=kept) == run.cases[0].model_dump(include=kept)
    assert clean.cases[0].trials[0].broken_rules == ("never_calls: send_email",)
    assert clean.cases[0].trials[0].trace.steps[2].fixture == "f1"
    assert (clean.commit, clean.config, clean.base, clean.families) == (run.commit, run.config, run.base, run.families)


def test_without_traces_nothing_said_is_left():
    run = published(run_saying("zebra"), traces=False)
    assert run.traces_withheld
    assert "zebra" not in everything_shown(run) + repr(run)


def test_arguments_that_json_cannot_carry_still_read_back():
    deep = json.loads("[" * 300 + "]" * 300)
    step = call("odd", a=float("nan"), b=float("inf"), c=deep, d={"\ud800": "\udfff"}, e=10**400)
    run = published(pr_run(case("a", here=(trial(step, system="The prompt"),))))
    assert Run.model_validate_json(report_files(run)["run.json"]) == run


def test_secrets_are_told_by_their_names():
    secret = ["OPENAI_API_KEY", "INPUT_GITHUB-TOKEN", "AWS_SECRET_ACCESS_KEY", "PGPASSWORD", "GATE_ALERT_WEBHOOK"]
    secret += ["GH_PAT", "my_apikey"]
    plain = ["PATH", "PWD", "OPENAI_BASE_URL", "TOKENIZERS_PARALLELISM", "KEYBOARD", "TOKEN_FILE", "API_KEY_ENV"]
    env = {name: f"value of {name}" for name in secret + plain} | {"OTHER_KEY": "none"}
    assert secrets_in(env) == [f"value of {name}" for name in secret]
