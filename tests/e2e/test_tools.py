"""The tool level, through the command line."""

import json

import pytest

from tests.fakes.repo import EXACTLY, REWORDED
from tests.fakes.tools import MCP

NO_KEY = {"OPENAI_API_KEY": ""}
CUSTOMERS = "C-1,Globex Corporation\nC-1,Globex\nC-2,Globex Logistics\n"
CLEANED = "C-2,Globex Logistics\nC-1,Globex Corporation\n"
RESOLVER = """
from pathlib import Path

def resolve(name: str) -> dict[str, str]:
    rows = [line.split(",") for line in Path("crm/customers.csv").read_text().splitlines()]
    exact = [row for row in rows if row[1].lower() == name.lower()]
    id, full = (exact or [row for row in rows if row[1].lower().startswith(name.lower())])[0]
    return {"id": id, "name": full}
"""
SERVER = """
from mcp.server import MCPServer
from crm.names import resolve

server = MCPServer("crm")
server.tool()(resolve)
server.run()
"""
SUITE = """
tool: resolve
kind: sentinel
family: name-resolver
cases:
  - {id: full-name, input: {name: Globex Corporation}, expect: [returns: {id: C-1}]}
  - {id: short-name, input: {name: GLOBEX}, expect: [returns: {id: C-1}]}
"""


def add_resolver(repo, way="python: crm.names:resolve"):
    files = {"crm/names.py": RESOLVER, "crm/customers.csv": CUSTOMERS, "server.py": SERVER, "suites/names.yml": SUITE}
    for name, text in files.items():
        repo.write(name, text)
    repo.append("gate.yml", f"tools:\n  resolve:\n    {way}\n    watch: [crm]\n    returns: {{required: [id, name]}}\n")
    repo.commit()
    repo.git("switch", "-qc", "change")


@pytest.mark.parametrize("way", ["python: crm.names:resolve", f"mcp: {json.dumps(MCP)}"], ids=["python", "mcp"])
def test_a_data_clean_up_that_breaks_a_spelling_is_blocked_with_no_key(gate, repo, model, way):
    add_resolver(repo, way)
    repo.write("crm/customers.csv", CLEANED)
    result = gate("run", "--base", "main", env=NO_KEY)
    assert (result.code, result.statuses) == (1, {"full-name": "passed", "short-name": "regressed"})
    assert 'is "C-2", not "C-1"' in result.comment
    assert not model.requests


def test_a_harmless_change_to_the_data_passes(gate, repo):
    add_resolver(repo)
    repo.append("crm/customers.csv", "C-3,Initech\n")
    result = gate("run", "--base", "main", env=NO_KEY)
    assert (result.code, result.statuses) == (0, {"full-name": "passed", "short-name": "passed"})


def test_a_change_that_mends_the_agent_and_breaks_a_tool_is_blocked(gate, repo):
    repo.replace("agent/system.md", EXACTLY, "Write amounts in millions.")
    add_resolver(repo)
    repo.replace("agent/system.md", "Write amounts in millions.", REWORDED)
    repo.write("crm/customers.csv", CLEANED)
    result = gate("run", "--base", "main")
    assert (result.code, result.statuses["short-name"]) == (1, "regressed")
    assert result.statuses["globex-revenue"] in ("passed", "fixed")


def test_a_response_that_loses_a_field_is_blocked(gate, repo):
    add_resolver(repo)
    repo.replace("crm/names.py", '"name": full', '"title": full')
    result = gate("run", "--base", "main", env=NO_KEY)
    assert (result.code, result.statuses["full-name"]) == (1, "regressed")
    assert "'name' is a required property" in json.dumps(result.run)


ALLOW = "allow_side_effects: [mail]\n"


@pytest.fixture
def sent(repo, tmp_path):
    """A suite for a tool that is in `side_effects` under its other name."""
    repo.write("mail.py", f"def send(to):\n    open({str(tmp_path / 'sent')!r}, 'w')\n    return 'Sent'\n")
    repo.append("gate.yml", "tools:\n  mail: {python: 'mail:send', name: send_email}\n")
    case = "{id: sends, input: {to: a}, expect: [contains: Sent]}"
    repo.write("suites/mail.yml", f"{{tool: mail, kind: sentinel, family: mail, cases: [{case}]}}")
    repo.commit()
    return tmp_path / "sent"


@pytest.mark.parametrize("arguments", [(), ("--base", "main")])
def test_a_tool_with_side_effects_does_not_run_unasked(gate, repo, sent, arguments):
    repo.append("mail.py", "# Edited.\n")
    result = gate("run", *arguments)
    assert (result.code, result.statuses["sends"], sent.exists()) == (3, "errored", False)
    assert "`allow_side_effects`" in result.output


@pytest.mark.parametrize("edit", [("suites:", f"{ALLOW}suites:"), ("[send_email]", "[]")])
def test_a_change_cannot_let_it_run_without_approval(gate, repo, sent, edit):
    repo.replace("gate.yml", *edit)
    repo.append("mail.py", "# Edited.\n")
    result = gate("run", "--base", "main")
    assert (result.code, result.run["awaits_approval"], sent.exists()) == (1, True, False)


def test_it_runs_once_the_base_allows_it(gate, repo, sent):
    repo.append("gate.yml", ALLOW)
    repo.commit()
    repo.append("mail.py", "# Edited.\n")
    assert (gate("run", "--base", "main").code, sent.exists()) == (0, True)


def test_only_a_real_tool_can_be_allowed(gate, repo, sent):
    repo.append("gate.yml", "allow_side_effects: [mial]\n")
    result = gate("run")
    assert result.code == 2
    assert "Did you mean `mail`?" in result.output
