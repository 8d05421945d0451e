"""The golden set of examples/sales-insights."""

import json
import re
import shutil
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

import pytest

from gate.core.repository.git import Folder
from gate.core.run import Mode
from gate.pipeline.execute import execute
from gate.pipeline.job import Job, Local
from gate.report.summary import headline
from gate.spec.load import load_project
from gate.verdict.release.bar import Reference
from tests.fakes.model import FakeModel, call
from tests.fakes.repo import Repo

EXAMPLE = Path(__file__).parents[2] / "examples" / "sales-insights"
CUSTOMERS = re.findall(r"args: \{name: (.+?)\}", (EXAMPLE / "fixtures/golden.yml").read_text(encoding="utf-8"))
QUARTERS = (
    "Q1|first|primer|January|enero",
    "Q2|second|segundo|April|abril",
    "Q3|third|tercer|July|julio",
    "Q4|fourth|cuarto|October|octubre",
)


def reader(chat):
    """Knows only the question and what the tools give it."""
    if not chat.results:
        return call("resolve_customer", name=max((it for it in CUSTOMERS if it in chat.user), key=len, default="?"))
    if chat.results[-1].startswith("Error"):
        return "That was not found."
    data = json.loads(chat.results[-1])
    if "id" in data:
        quarter = next(number for number, words in enumerate(QUARTERS, 1) if re.search(words, chat.user))
        return call("get_revenue", customer_id=data["id"], quarter=f"Q{quarter} {re.search('20..', chat.user)[0]}")
    if re.search("percent|growth|porcent|crecimiento", chat.user):
        return f"Growth was {data['growth_percent']}%."
    return f"Revenue was {data['revenue']:,} {data['currency']}."


@pytest.fixture
def model():
    with FakeModel(reader) as model:
        yield model


@pytest.fixture
def repo(tmp_path):
    repo = Repo(shutil.copytree(EXAMPLE, tmp_path / "repo"))
    repo.replace("gate.yml", "suites/*.yml", "suites/golden.yml")
    return repo


class Answers:
    """Stands in for the model, and calls no tool. `is_wrong` is given the case's position and the trial's number."""

    def __init__(self, cases, is_wrong):
        self.cases = {case.turns[0]: case for case in cases}
        self.is_wrong, self.trials = is_wrong, Counter()

    async def post(self, path, body, limits):
        case = self.cases[body["messages"][-1]["content"]]
        self.trials[case.id] += 1
        check = next((check for check in case.checks if check.key == "figure"), None)
        answer = f"It was {check.value} {check.currency or '%'}." if check else "That was not found."
        if self.is_wrong(case.place.line - 2, self.trials[case.id]):
            answer = "It was 3 trillion."
        return {"choices": [{"message": {"content": answer}}]}

    async def close(self):
        pass


def test_it_has_200_different_questions_in_two_languages():
    cases = [case for case in load_project(Folder(EXAMPLE), "gate.yml").cases.values() if case.kind == "golden"]
    assert len({case.turns for case in cases}) == 200
    assert Counter((case.id[-2:], case.source) for case in cases) == {
        ("en", "synthetic"): 100,
        ("es", "synthetic"): 100,
    }


def test_its_fixtures_answer_every_question(gate, repo):
    repo.append("gate.yml", "release: {trials: 1}\n")
    result = gate("release")
    assert (result.code, Counter(result.statuses.values())) == (0, {"passed": 200}), result.output
    assert "Replay miss" not in result.output


def test_a_candidate_with_a_better_mean_but_more_failing_cases_is_stopped(repo):
    def release(is_wrong, previous=None):
        job = Job(Mode.RELEASE, Folder(repo.path), datetime.now(UTC), platform=Local(given_release=Reference(previous)))
        answers = Answers(load_project(job.snapshot, "gate.yml").cases.values(), is_wrong)
        return execute(job, connect=lambda _: answers)

    slips = release(lambda position, trial: position < 100 and trial == 3)
    assert (slips.verdict, slips.release.candidate.score) == ("pass", 0.9)

    blind_spots = release(lambda position, trial: position >= 188, slips.release.candidate)
    assert (blind_spots.exit_code, blind_spots.release.candidate.score) == (1, 0.94)
    states = {each.condition: each.state for each in blind_spots.release.conditions}
    assert (states["previous-candidate"], states["failing-cases"]) == ("closed", "closed")
    assert headline(blind_spots).endswith("too many cases are under the per-case threshold")
    assert sum(case.blocks for case in blind_spots.cases) == 12
