import json
import os
from textwrap import dedent

import pytest

from gate.checks.base import CannotJudge
from gate.checks.python_host import CheckWorker
from gate.checks.trial import judge_trial
from gate.core.errors import ConfigError
from gate.core.repository.snapshot import Overlay
from gate.core.trace import Outcome, Step, StepKind, Trace
from gate.pipeline.score import LineFault, score_line
from gate.spec.load import load_project

TRACE = Trace(
    steps=(
        Step(kind=StepKind.USER, text="Où est A17?"),
        Step(kind=StepKind.CALL, tool="get_order", args={"id": "A17"}),
        Step(kind=StepKind.RESULT, tool="get_order", text='{"total": 92.5}'),
        Step(kind=StepKind.SAY, text="It cost $92.50."),
    )
)
SUITE = "agent: a\nkind: sentinel\nfamily: f\ncases:\n- id: one\n  input: Hi\n  expect:\n  - python: "


def load(source, written="checks.py:check"):
    files = {
        "gate.yml": "{version: 1, model: m, agents: {a: {prompt: p.md}}, suites: s.yml}",
        "s.yml": SUITE + written,
        "p.md": "",
        "helpers.py": "",
        "checks.py": dedent(source),
    }
    return load_project(Overlay({path: text.encode() for path, text in files.items()}), "gate.yml").cases["one"]


def judged(body, written="checks.py:check"):
    trial = judge_trial(TRACE, load(f"import os, gate\ndef check(trial, **args):\n    {body}\n", written).checks)
    return trial.outcome, trial.findings[0].reason if trial.findings else trial.trace.error


@pytest.mark.parametrize(
    "body",
    [
        "return trial.turns == ['Où est A17?']",
        "assert [(call.tool, call.args) for call in trial.calls] == [('get_order', {'id': 'A17'})]",
        "assert [(it.tool, it.value, it.is_error) for it in trial.results] == [('get_order', {'total': 92.5}, False)]",
        "return gate.read_figures(trial.answer)[0].currency == 'USD'",
        "print('{}', flush=True); os.system('echo {}'); return 'cheap' if '$1' in trial.answer else None",
    ],
)
def test_a_function_sees_the_trial_and_passes_it(body):
    assert judged(body) == (Outcome.PASSED, None)


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("return False", "check returned False."),
        ("return f'Over {args[\"most\"]}.'", "Over 5."),
        ("assert len(trial.calls) > args['most']", "This does not hold: len(trial.calls) > args['most']"),
        ("assert not trial.calls, 'It used a tool.'", "It used a tool."),
    ],
)
def test_a_function_fails_the_trial_with_a_reason(body, reason):
    assert judged(body, "{function: checks.py:check, args: {most: 5}}") == (Outcome.FAILED, reason)


@pytest.mark.parametrize(
    ("body", "error"),
    [
        ("return trial.calls[3]", "checks.py:3 raised IndexError"),
        ("return 0", "returned a value of type int"),
        ("return ''", "returned an empty string"),
        ("yield 1; assert False", "returned a value of type generator"),
        ("raise SystemExit(0); return False", "raised SystemExit"),
        ("return os._exit(0)", "ended the process"),
        ("return input()", "raised EOFError"),
    ],
)
def test_anything_else_cannot_be_judged_and_spoils_no_later_trial(body, error):
    outcome, told = judged(body)
    assert outcome is Outcome.ERRORED
    assert error in told
    assert judged("return trial.answer != ''")[0] is Outcome.PASSED


@pytest.mark.parametrize(
    ("source", "told"),
    [
        ("def chek(trial): return False", "s.yml:8: `checks.py` has no function `check`\n  Did you mean `chek`?"),
        ("def check(trial):\n  'x' in trial.answer\ndef other(t): assert t", "checks.py:1: `check` can never fail"),
        ("def check(trial):\n  if trial.answer: return True", "checks.py:1: `check` can never fail"),
        ("import re\ndef check(t): return re.search('x', t.answer)", "checks.py:2: a search that finds nothing"),
        ("def check(t): assert (t.calls, 'none')", "checks.py:1: this asserts a tuple"),
        ("from helpers import ok\ndef check(t): return ok(t)", "checks.py:1: a check cannot import `helpers`"),
        ("\ndef check(t: return False", "checks.py:2: this cannot be read as Python"),
        ("def check(t): return False\nreturn", "checks.py:2: this cannot be read as Python"),
    ],
)
def test_a_function_that_is_missing_or_unsound_is_a_mistake(source, told):
    with pytest.raises(ConfigError) as raised:
        load(source)
    assert str(raised.value).startswith(told)


def test_loading_runs_nothing_and_neither_does_a_transcript(tmp_path, monkeypatch):
    source = f"open({str(tmp_path / 'ran')!r}, 'w').close()\ndef check(trial): return False"
    (check,) = load(source).checks
    (tmp_path / "checks.py").write_text(source)
    monkeypatch.chdir(tmp_path)
    line = {"messages": [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}]}
    assert "only from a suite" in score_line(json.dumps(line | {"expect": [{"python": check.function}]})).error
    with_code = {"function": check.function, "version": "1", "code": check.code.hex()}
    assert score_line(json.dumps(line | {"expect": [{"python": with_code}]})).fault is LineFault.BAD_INPUT
    assert not (tmp_path / "ran").exists()


def test_the_fingerprint_follows_the_function_and_what_it_uses_and_nothing_else():
    source = "import os\nMOST = 5\ndef short(text): return len(text) < MOST\ndef check(t): return short(t.answer)\n"
    other = "# New.\nimport os, re\nWORD = re.compile('x')\ndef other(t): assert WORD.search(t.answer)\n"
    edits = [source.replace("5", "6"), source.replace("<", ">"), source + "MOST += 1", source + "def len(x): return 0"]
    assert load(other + source).fingerprint == load(source).fingerprint
    assert len({load(each).fingerprint for each in [source, *edits]}) == 5


def call(host, source):
    return host.call(load(source).checks[0].code, "check", {"calls": [], "results": []}, {})


def test_a_function_gets_no_secret_and_no_state_from_earlier_trials(monkeypatch):
    for name in ("OPENAI_API_KEY", "GITHUB_TOKEN", "INPUT_GITHUB-TOKEN", "ACTIONS_RUNTIME_TOKEN", "ANY"):
        monkeypatch.setenv(name, "hush")
    source = """
        import os
        SEEN = []
        def check(trial):
            SEEN.append(trial)
            return f"{'hush' in os.environ.values()} {len(SEEN)} {os.listdir()} {os.getpid()}"
    """
    host = CheckWorker()
    (told,) = {call(host, source) for _ in range(3)}
    host.close()
    assert told.startswith("False 1 [] ")
    with pytest.raises(ProcessLookupError):
        os.kill(int(told.split()[-1]), 0)


def test_a_function_that_hangs_is_stopped_and_soon_not_tried_again(tmp_path):
    source = (
        f"import time\ndef check(t):\n  open({str(tmp_path / 'n')!r}, 'ab', 0).write(b'x')\n  assert time.sleep(60)"
    )
    host = CheckWorker(seconds=0.3)
    (tmp_path / "n").touch()
    for _ in range(6):
        with pytest.raises(CannotJudge, match=r"took over 0\.3 s"):
            call(host, source)
    host.close()
    assert len((tmp_path / "n").read_text()) <= 3


def test_each_side_is_judged_by_its_own_code_and_an_edit_needs_approval(gate, repo):
    repo.write("checks.py", "def names_globex(trial):\n    return 'Globex' in trial.answer\n")
    repo.replace(
        "suites/figures.yml", "410.08, currency: USD}", "410.08, currency: USD}\n      - python: checks.py:names_globex"
    )
    repo.commit()
    assert gate("run").code == 0
    repo.replace("checks.py", "'Globex'", "'Initech'")
    result = gate("run", "--base", "HEAD")
    assert (result.code, list(result.cases), result.run["awaits_approval"]) == (1, ["globex-revenue"], True)
    assert result.cases["globex-revenue"]["here"]["passed"] == 0
    assert "no longer checks `python: checks.py:names_globex #" in result.output
