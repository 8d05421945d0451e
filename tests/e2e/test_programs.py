"""`gate run` on agents that are programs."""

import pytest

from tests.agents.kinds.programs import ENV, LLM
from tests.fakes.repo import EXACTLY, MILLIONS, REWORDED

AGENT = f'''\
import sys
from llm import chat

PROMPT = """You answer questions about customers.
{EXACTLY}
"""


def real(**args):
    open({{ran!r}}, "w")


def answer(message):
    return chat(message, PROMPT, get_revenue=real, get_notes=real, send_email=real)


if __name__ == "__main__":
    print(answer(sys.stdin.read()))
'''


@pytest.fixture(params=["command: [python, bot.py]", "python: bot:answer"])
def run(request, repo, gate, tmp_path):
    agent = f"agents:\n  insights:\n    {request.param}\n    side_effects: [send_email]"
    repo.write("gate.yml", f"version: 1\nmodel: m\n{agent}\nsuites: suites/*.yml\nattacks: false\n")
    repo.write("llm.py", LLM)
    repo.write("bot.py", AGENT.format(ran=str(tmp_path / "ran")))
    repo.commit()
    yield lambda: gate("run", "--base", "main", "--case", "globex-revenue", env=ENV)
    assert not (tmp_path / "ran").exists()


def test_a_bad_change_to_the_code_is_blocked(run, repo):
    repo.replace("bot.py", EXACTLY, MILLIONS)
    result = run()
    assert (result.code, result.statuses) == (1, {"globex-revenue": "regressed"}), result.output


def test_a_harmless_change_passes(run, repo):
    repo.replace("bot.py", EXACTLY, REWORDED)
    result = run()
    assert (result.code, result.statuses) == (0, {"globex-revenue": "passed"}), result.output


def test_a_program_that_crashes_is_no_pass(run, repo):
    repo.replace("bot.py", "import sys", "import absent")
    result = run()
    assert result.code == 3
    assert "No module named 'absent'" in result.output


def test_a_base_that_cannot_run_excuses_nothing(run, repo):
    repo.replace("bot.py", "import sys", "import absent")
    repo.commit()
    repo.replace("bot.py", "import absent", "import sys")
    repo.replace("bot.py", EXACTLY, MILLIONS)
    assert run().code in (1, 3)
