import inspect
import subprocess
import sys
from pathlib import Path

import pytest

import gate
from gate.agents.replayed import ReplayError
from tests.agents.kinds.programs import a_program, in_order
from tests.agents.trials import a_case
from tests.fakes.model import FakeModel, Raw, call

ROOT = str(Path(gate.__file__).parents[1])
GUARDED = """
import asyncio, gate

@gate.replayed(name="get_revenue")
{prefix} def fetch(context, customer):
    open("ran", "w")

def get_revenue(customer):
    if customer == "Initech":
        return "Not your customer"
    try:
        return {run}(fetch(object(), customer))
    except RuntimeError as error:
        return str(error)

def answer(text):
    return chat(text, get_revenue=get_revenue)
"""


@pytest.mark.parametrize(("prefix", "run"), [("", ""), ("async", "asyncio.run")])
def test_the_program_s_own_authorisation_runs_and_the_real_body_never_does(tmp_path, prefix, run):
    source = GUARDED.format(prefix=prefix, run=run).replace("\n def", "\ndef")
    agent = a_program(tmp_path, source, python="agent:answer", pass_through="get_revenue", env={"PYTHONPATH": ROOT})
    with FakeModel(lambda chat: chat.results[0] if chat.results else call("get_revenue", customer=chat.user)) as model:
        allowed, denied, missed = in_order(model.env, agent, *map(a_case, ("Globex", "Initech", "Hooli")))
    assert (allowed.answer, denied.answer) == ('{"revenue": 410.08}', '"Not your customer"')
    assert "no result for these arguments" in missed.answer
    assert not (tmp_path / "ran").exists()


def test_a_function_that_returns_text_gets_text(tmp_path):
    source = "import gate\n@gate.replayed\ndef get_revenue(customer) -> str: ...\n"
    agent = a_program(tmp_path, source + "print(chat('Revenue: ' + get_revenue('Globex')))", env={"PYTHONPATH": ROOT})
    with FakeModel(lambda chat: chat.user) as model:
        [trace] = in_order(model.env, agent, a_case())
    assert trace.answer == 'Revenue: {"revenue": 410.08}'


def lookup(customer: str, year: int = 2025) -> dict:
    """Finds a customer."""
    raise AssertionError("The real body ran")


def test_outside_the_gate_it_does_nothing(monkeypatch):
    monkeypatch.delenv("GATE_REPLAY_URL", raising=False)
    assert gate.replayed(lookup) is gate.replayed(name="other")(lookup) is lookup


def test_it_keeps_the_signature_and_never_falls_back(monkeypatch):
    with FakeModel(lambda chat: Raw()) as refusing:
        monkeypatch.setenv("GATE_REPLAY_URL", refusing.url)
        tool = gate.replayed(lookup)
        with pytest.raises(ReplayError, match="could not replay lookup"):
            tool("Globex")
    assert refusing.requests[0].body == {"tool": "lookup", "args": {"customer": "Globex", "year": 2025}}
    assert (inspect.signature(tool), tool.__doc__) == (inspect.signature(lookup), "Finds a customer.")


def test_it_needs_only_the_standard_library():
    done = subprocess.run([sys.executable, "-S", "-c", "from gate import replayed"], cwd=ROOT, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
