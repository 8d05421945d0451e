"""`gate compare`."""

import json
import sys
from pathlib import Path

import pytest

from gate.core.repository.git import Folder
from gate.core.run import Mode
from gate.pipeline.compare import with_model
from gate.pipeline.job import Job
from gate.spec.load import load_config
from tests.fakes.model import error
from tests.fakes.records.runs import NOW
from tests.fakes.repo import EXACTLY, MILLIONS, REWORDED, sample_agent

PRICES = "prices:\n  smollm2: {input: 100, output: 200}\n  dear: {input: 1000, output: 2000}\n"
TWO_MODELS = """
import json, os, urllib.request
headers = {"Authorization": "Bearer " + os.environ["OPENAI_API_KEY"], "Content-Type": "application/json"}
for model in ("smollm2", "dear"):
    body = json.dumps({"model": model, "messages": [{"role": "user", "content": "Hi"}]}).encode()
    urllib.request.urlopen(urllib.request.Request(os.environ["OPENAI_BASE_URL"] + "/chat/completions", body, headers))
print("Hi")
"""


@pytest.fixture
def golden(repo):
    case = "  - {{id: golden-{}, input: 'What did Globex earn?', expect: [grounded: true]}}\n"
    fixtures = next((repo.path / "fixtures").iterdir()).name
    head = f"agent: insights\nkind: golden\nfamily: figures\nfixtures: [fixtures/{fixtures}]\ncases:\n"
    repo.write("suites/golden.yml", head + "".join(map(case.format, range(10))))
    repo.append("gate.yml", PRICES)
    repo.commit()


def card(result):
    return json.loads((result.out / "scorecard.json").read_text(encoding="utf-8"))


def figures(result, metric):
    cells = next(row["cells"] for row in card(result)["rows"] if row["metric"] == metric)
    return [cell["estimate"] and cell["estimate"]["value"] for cell in cells]


@pytest.mark.usefixtures("golden")
def test_a_better_and_dearer_model_is_a_trade_off(gate, repo, model):
    model.script = lambda chat: "It was $7." if chat.results and chat.model == "smollm2" else sample_agent(chat)
    result = gate("compare", "gate.yml", "model=dear", "--trials", 2)
    assert result.code == 0, result.output
    assert "B is a trade-off against A: better in quality" in result.output
    assert figures(result, "for each answer") == pytest.approx([0.004, 0.04])
    assert len(model.requests) == 2 * 13 * 2 * 2, "each case, golden ones too, gets two trials and no retest"
    assert {request.body["temperature"] for request in model.requests} == {0.3}
    assert "trade-off" in (result.out / "scorecard.md").read_text(encoding="utf-8")
    assert repo.git("status", "--porcelain") == ""

    rows = card(result)["rows"]
    model.requests.clear()
    assert card(gate("compare", *sorted(result.out.glob("run-*.json"))))["rows"] == rows
    assert model.requests == []


@pytest.mark.usefixtures("golden")
def test_a_ref_and_the_working_tree_run_only_the_cases_that_they_share(gate, repo, model):
    repo.replace("agent/system.md", EXACTLY, MILLIONS)
    repo.replace("suites/golden.yml", "golden-0, input: 'What", "golden-0, input: 'So what")
    repo.replace("suites/golden.yml", "golden-1,", "renamed,")
    result = gate("compare", "main", ".", "--trials", 1)
    assert [each["cases"] for each in card(result)["left_out"]] == [["golden-0"], ["golden-1"], ["renamed"]]
    assert (result.code, card(result)["variants"][1]["changes"]["quality"]) == (0, "worse")
    assert figures(result, "wrong-symbols") == [0, 10_000]
    assert len(model.requests) == 2 * 11 * 2


def test_marks_from_different_judges_are_not_compared(gate, repo):
    case = "{id: judged, input: Hello, expect: [rubric: It is polite.]}"
    repo.write("suites/tone.yml", f"{{agent: insights, kind: golden, family: tone, cases: [{case}]}}")
    repo.write("other.yml", (repo.path / "gate.yml").read_text(encoding="utf-8").replace("smollm2", "other"))
    assert [each["cases"] for each in card(gate("compare", "gate.yml", "other.yml"))["left_out"]] == [["judged"]]


def test_a_program_pays_for_each_model_that_it_asks(gate, repo, model):
    model.script = lambda chat: "Hi"
    repo.write("two.py", TWO_MODELS)
    agents = {"two": {"command": [sys.executable, "two.py"]}}
    repo.write("gate.yml", f"version: 1\nattacks: false\nsuites: two.yml\nagents: {json.dumps(agents)}\n{PRICES}")
    repo.write("two.yml", "{agent: two, kind: golden, family: f, cases: [{id: hi, input: Hi, expect: [contains: Hi]}]}")
    repo.commit()
    result = gate("compare", "main", "gate.yml", "--trials", 1)
    assert figures(result, "for each answer") == pytest.approx([0.022, 0.022])


def test_a_run_with_retests_matches_one_without(gate, repo):
    repo.replace("agent/system.md", EXACTLY, MILLIONS)
    repo.append("gate.yml", "report: {redact: ['[0-9]{2}']}\n")
    assert len(gate("run").cases["globex-revenue"]["trials"]) > 1
    result = gate("compare", "gate-out/run.json", "gate.yml", "--trials", 1)
    assert [(each["cases"], each["judged"]) for each in card(result)["variants"]] == [(3, 3), (3, 3)]
    assert figures(result, "for each answer") == [None, None]
    assert "There is no price for smollm2" in result.output


def test_a_run_that_records_no_forms_or_costs_still_compares(gate, repo):
    def older(fields):
        added = ("form", "grounded", "first_trials", "cost", "charges", "price_list", "scores")
        return {key: value for key, value in fields.items() if key not in added}

    document = json.loads(json.dumps(gate("run").run), object_hook=older)
    (repo.path / "old.json").write_text(json.dumps(document, indent=1), encoding="utf-16", newline="\r\n")
    result = gate("compare", "old.json", "gate.yml")
    assert (result.code, figures(result, "pass rate")) == (0, [1, 1])
    assert "matched by first message" in result.output


def test_a_variant_that_judged_nothing_exits_3_and_says_why(gate, model):
    model.script = lambda chat: error(404, "No such model") if chat.model == "typo" else sample_agent(chat)
    result = gate("compare", "gate.yml", "model=typo")
    assert (result.code, figures(result, "errors")) == (3, [0, 1])
    assert "No such model" in result.output


def test_no_key_is_no_comparison(gate):
    result = gate("compare", "gate.yml", "main", env={"OPENAI_API_KEY": ""})
    assert result.code == 3
    assert "set OPENAI_API_KEY" in result.output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["gate.yml"], "two variants"),
        (["gate.yml", "nowhere"], "`nowhere` is neither a file nor a git ref"),
        (["gate.yml", "x" * 5000], "neither a file nor a git ref"),
        (["gate.yml", ""], "neither a file nor a git ref"),
        (["gate.yml", "model="], "needs a model's name"),
        (["gate.yml", "agent/tools.json"], "is not a run"),
        (["gate.yml", "accepted-risks.yml"], "accepted-risks.yml"),
        (["gate.yml", "main", "--case", "typo"], "No variant has a case `typo`"),
        (["gate.yml", "empty.yml"], "no case in common"),
        (["empty.yml", "main", "--config", "empty.yml"], "main has no empty.yml"),
        (["program.yml", "model=x", "--config", "program.yml"], "would change nothing"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_wrong_usage_exits_2_before_any_call(gate, repo, model, arguments, message):
    repo.write("empty.yml", "{version: 1, model: m, attacks: false, agents: {a: {prompt: agent/system.md}}}")
    repo.write("program.yml", "{version: 1, attacks: false, agents: {a: {command: [python, a.py]}}}")
    result = gate("compare", *arguments)
    assert (result.code, model.requests) == (2, [])
    assert message in result.output


def job_in(folder):
    return Job(Mode.FULL, Folder(folder), NOW)


def test_another_model_changes_nothing_else(repo):
    repo.replace(
        "gate.yml", "{temperature: 0.3}", "{top_p: 0.00001, stop: ['no', '010', '1e3', '😀', 'a: b'], seed: null}"
    )
    for folder in (repo.path, Path(__file__).parents[2] / "examples/sales-insights"):
        before, after = (
            load_config(job.snapshot, job.config).model_dump()
            for job in (job_in(folder), with_model(job_in(folder), "org/new:1.10"))
        )
        for agent in before["agents"].values():
            agent["model"] |= {"name": "org/new:1.10"} if agent["prompt"] else {}
        assert after == before


@pytest.mark.usefixtures("golden")
def test_a_pull_requests_comment_gives_its_cost(gate, repo):
    repo.replace("agent/system.md", EXACTLY, REWORDED)
    comment = gate("run", "--base", "main").comment
    assert "For each answer, against main on 3 cases: cost \\$0.004 (too few cases to compare)" in comment
    assert "\\$0.072" in comment.splitlines()[-1]
