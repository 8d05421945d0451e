"""The spans that the examples' real frameworks emit, read as conversations."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from gate.live.drift.reader import read_conversations
from gate.live.drift.scoring import score
from tests.examples.test_frameworks import EXAMPLES, FRAMEWORKS, ROOT
from tests.fakes.collector import Collector
from tests.fakes.model import FakeModel


@pytest.mark.parametrize("example", EXAMPLES[:3], ids=lambda example: example.folder)
def test_its_spans_are_the_conversation_that_it_had(example, tmp_path):
    if not (FRAMEWORKS / ".python").exists():
        (pytest.fail if os.environ.get("GATE_REQUIRE_FRAMEWORKS") == "1" else pytest.skip)("Run `make frameworks`")
    shutil.copy(ROOT / "examples" / example.folder / example.script, tmp_path)
    message = f"Please deal with {example.allowed[0]}."
    command = [FRAMEWORKS / "bin/python", Path(__file__).with_name("instrumented.py"), example.script]
    with Collector() as collector, FakeModel(example.model) as model:
        env = collector.env | model.env | {"LANGSMITH_TRACING": "false"}
        printed = subprocess.check_output(command, input=message, text=True, cwd=tmp_path, env=env, timeout=120)
    (tmp_path / "spans.pb").write_bytes(collector.everything)

    (conversation,) = read_conversations([tmp_path / "spans.pb"])
    trace = conversation.trace
    assert (conversation.gap, trace.steps[0].text, trace.answer) == (None, message, printed.strip())
    own = [(step.kind, step.tool) for step in trace.steps if step.tool in (example.lookup, example.effect)]
    assert own == [(kind, tool) for tool in (example.lookup, example.effect) for kind in ("call", "result")]
    assert (trace.usage.calls, trace.usage.input_tokens) == (len(model.requests), 10 * len(model.requests))
    # Where the scripted model states an amount, it is in no tool's result.
    assert score(conversation).passed is ("$49.90" not in printed)
