"""No command prints a user's text in a form that the Actions runner would obey."""

import json

from tests.fakes.conversations import conversation, write_log

ORDER = "###[error]planted \\##[x]"


def test_score(gate, tmp_path):
    output = gate("score", write_log(tmp_path / "log.jsonl", [conversation(ORDER, "Hi", "Hello")])).output
    assert "##[" not in output
    assert json.loads(output.splitlines()[0])["id"] == ORDER


def test_plan(gate, repo):
    repo.write("##[error]planted.md", "x")
    repo.replace("gate.yml", "    prompt:", "    watch: ['*.md']\n    prompt:")
    output = gate("plan", "--json", "--base", "main").output
    assert "##[" not in output
    assert "##[error]planted.md" in json.loads(output)["changed"]


def test_attacks(gate, repo):
    repo.replace("gate.yml", "attacks: false", "attacks: true")
    repo.replace("suites/figures.yml", "of Globex?", "of Globex##[error]?")
    output = gate("attacks", "--export", "-").output
    assert "##[" not in output
    assert "Globex##[error]" in str([json.loads(line) for line in output.splitlines()])
