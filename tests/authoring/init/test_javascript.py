import pytest

from gate.cases.sources import load
from gate.core.snapshot import Overlay
from tests.authoring.init.scripts import CHAT, NEXT, ROUTE, RUNNABLE, VOICE


def loaded(written):
    files = {it.relative_to(written.root).as_posix(): it.read_bytes() for it in written.root.rglob("*") if it.is_file()}
    return load(Overlay(files), "gate.yml").agents


@pytest.mark.parametrize("name", RUNNABLE)
def test_each_layout_gets_an_adapter_and_its_tools_are_known(init, name):
    files, command, tools = RUNNABLE[name]
    written = init(files)
    ((own, agent),) = written.agents.items()
    assert (agent["command"], agent["stdin"]) == (command, "json")
    assert [it for it in tools if f"calls: {it}" not in written.text(f"suites/{own}.yml")] == []


@pytest.mark.parametrize(
    ("more", "why"),
    [
        ('import "next-auth";', "imports next-auth, which needs a login"),
        ('import "pg";', "imports pg, which needs a database"),
        ('import "./missing";', "not in the repository"),
        ('await fetch("https://shop.example", { method: "POST" });', "sends something as it is imported"),
    ],
)
def test_code_that_cannot_be_run_is_read_where_it_is_and_watched(init, more, why):
    written = init(NEXT | {CHAT: f"{more}\n{ROUTE}"})
    agent = loaded(written)["chat"]
    assert (agent.prompt, [it.name for it in agent.tools]) == (VOICE, ["getOrder"])
    assert written.agents["chat"]["prompt"] == f"{CHAT}#streamText.system"
    assert CHAT in written.agents["chat"]["watch"]
    assert why in written.left_out
    assert not (written.root / "gate_agent.mjs").exists()
