import json
import re
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.fakes.judge import judged_suite, with_judge
from tests.fakes.model import KEY, call, error

ASKS = """
import json, os, urllib.request

def ask(path="/chat/completions", key=None):
    body = json.dumps({"model": "other", "messages": [{"role": "user", "content": "Score it"}]}).encode()
    headers = {"Authorization": "Bearer " + (key or os.environ["OPENAI_API_KEY"])}
    try:
        with urllib.request.urlopen(urllib.request.Request(os.environ["OPENAI_BASE_URL"] + path, body, headers)) as it:
            return json.load(it)["choices"][0]["message"]["content"]
    except OSError as error:
        return str(error)
"""


def documented(name):
    page = (Path(__file__).parents[2] / "docs/checks.md").read_text(encoding="utf-8")
    return next(block for block in re.findall(r"```python\n(.*?)```", page, re.S) if f"def {name}(" in block)


@pytest.fixture
def evaluate(gate, repo, model):
    def run(source, check="evaluators.py:f", judge=lambda chat: "0.75"):
        model.script = with_judge(judge)
        repo.append("gate.yml", "judge: wise\ntrials: {retests: 2}\n")
        repo.write("evaluators.py", source)
        repo.write("suites/judged.yml", judged_suite({"evaluator": check}))
        result = gate("run", "--case", "judged")
        assert "Traceback" not in result.output, result.output
        return result.code, result.output if result.code == 2 else result.cases["judged"]["trials"][0]

    return run


def test_it_reaches_the_judge_without_its_key(evaluate, model):
    code, trial = evaluate(f"{ASKS}\ndef f(trial):\n    return float(ask()), {KEY!r} in str(os.environ) or trial.judge")
    assert (code, trial["scores"], trial["reasons"]) == (0, {"evaluators.py:f": 0.75}, {"evaluators.py:f": "wise"})
    assert (model.requests[-1].model, trial["judge_usage"]["input_tokens"]) == ("wise", 10)


def test_a_low_score_fails(evaluate):
    check = {"function": "evaluators.py:f", "args": {"score": 0.4}, "min_score": 0.5}
    code, trial = evaluate("def f(trial, score):\n    return score, trial.answer", check)
    assert (code, trial["findings"][0]["reason"]) == (1, "Scored 0.4, under 0.5. Globex had revenue of $410.08.")


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return 1 / 0", "raised ZeroDivisionError"),
        ("assert not trial", "raised AssertionError"),
        ("import not_installed; return 0.9", "No module named 'not_installed'"),
        ("return trial.answer", "a value of type str"),
        ("return None, 'Skipped'", "a value of type NoneType"),
        ("return 7", "not a number from 0 to 1"),
        ("os._exit(0); return 0.9", "ended the process"),
        ("ask(); return 0.9", "Too long"),
        ("ask('/embeddings'); return 0.9", "only Chat Completions and Responses"),
    ],
)
def test_one_that_raises_or_gives_no_score_or_hides_the_judges_failure_cannot_judge(evaluate, body, words):
    code, trial = evaluate(f"{ASKS}\ndef f(trial):\n    {body}", judge=lambda chat: error(400, "Too long"))
    assert (code, trial["outcome"]) == (3, "errored")
    assert words in trial["trace"]["error"]


def test_the_way_to_the_judge_is_closed_to_others(evaluate, model):
    _, trial = evaluate(f"{ASKS}\ndef f(trial):\n    return 0.9, ask(key='guess')")
    assert ("401" in trial["reasons"]["evaluators.py:f"], model.requests[-1].model) == (True, "smollm2")


@pytest.mark.parametrize(("check", "words"), [("evaluators.py:g", "has no function `g`"), ("none.py:f", "none.py")])
def test_a_missing_function_is_a_mistake_at_its_case(evaluate, check, words):
    code, output = evaluate("def f(trial):\n    return 0.5", check)
    assert (code, "suites/judged.yml:1" in output, words in output) == (2, True, True)


def test_editing_one_needs_approval(evaluate, gate, repo):
    evaluate("def f(trial):\n    return 0.8")
    repo.commit()
    repo.replace("evaluators.py", "0.8", "0.9")
    assert gate("run", "--base", "main").run["awaits_approval"]


@pytest.mark.skipif(not find_spec("deepeval"), reason="needs the deepeval extra")
@pytest.mark.parametrize(("said", "code", "score"), [("yes", 0, 1), ("no", 1, 0), (None, 3, None)])
def test_deepeval(evaluate, model, said, code, score):
    reply = {"statements": ["It had revenue."], "verdicts": [{"verdict": said, "reason": "So."}], "reason": "Because."}
    judge = (lambda chat: json.dumps(reply)) if said else (lambda chat: "I cannot.")
    given, trial = evaluate(documented("relevancy"), "evaluators.py:relevancy", judge)
    assert (given, trial["scores"].get("evaluators.py:relevancy")) == (code, score), trial["trace"]["error"]
    assert list(trial["reasons"].values()) == ["Because."] * bool(said)
    assert any("$410.08" in chat.user for chat in model.requests if chat.model == "wise")


@pytest.mark.skipif(not find_spec("autoevals"), reason="needs the autoevals extra")
@pytest.mark.parametrize(("choice", "code", "score"), [("C", 0, 1), ("D", 1, 0), (None, 3, None)])
def test_autoevals(evaluate, model, choice, code, score):
    reply = call("select_choice", choice=choice, reasons="Because.") if choice else "I cannot."
    check = {"function": "evaluators.py:factuality", "args": {"expected": "$410.08"}}
    given, trial = evaluate(documented("factuality"), check, lambda chat: reply)
    assert (given, next(iter(trial["scores"].values()), None)) == (code, score), trial["trace"]["error"]
    assert list(trial["reasons"].values()) == ["Because."] * bool(choice)
    assert model.requests[-1].model == "wise"
