import asyncio
import json

import pytest

from gate.authoring.demo.story import Recordings
from gate.core.errors import UsageError
from gate.model.settings import Limits
from tests.fakes.repo import sample_agent

NO_MODEL = {"OPENAI_API_KEY": None, "OPENAI_BASE_URL": None}


def test_the_demo_blocks_the_bad_pr_with_no_key(gate, model):
    result = gate("demo", env=NO_MODEL)
    assert (result.code, result.run["verdict"], model.requests) == (0, "blocked", [])
    assert "`policy.md:7` no longer holds" in result.output
    assert json.loads((result.out / "rules" / "run.json").read_text(encoding="utf-8"))["verdict"] == "blocked"
    assert "model-written replies" in result.output
    assert "recordings of a real model" in result.output
    assert "$410.08 million" in result.output
    assert "**Cause:** `agent/system.md:5`" in result.output


def test_live_asks_the_users_model(gate, model):
    model.script = lambda chat: "Hello!" if chat.user.startswith("Hello") else sample_agent(chat)
    result = gate("demo", "--live", "--model", "mine")
    assert (result.code, result.run["verdict"]) == (0, "blocked")
    assert "did not work with your model" in result.output
    assert {chat.model for chat in model.requests} == {"mine"}


def test_live_fails_when_it_shows_nothing(gate, model):
    assert gate("demo", "--live", env=NO_MODEL).code == 2
    model.script = lambda chat: ""
    assert gate("demo", "--live").code == 3


class Counting:
    replies = 0

    async def post(self, path, body, limits):
        self.replies += 1
        return {"choices": [self.replies]}


def test_each_recording_is_used_once_and_a_top_up_adds_only_what_is_missing(tmp_path):
    file = tmp_path / "pool.json"
    file.write_text(json.dumps({"replies": {}}))

    def draw(count, live=None):
        pool = Recordings(file, live)
        return [asyncio.run(pool.post("/", {"id": n}, Limits()))["choices"][0] for n in range(count)]

    live = Counting()
    assert draw(2, live) == draw(2) == [1, 2]
    with pytest.raises(UsageError, match="run out"):
        draw(3)
    assert draw(3, live) == [1, 2, 3]
