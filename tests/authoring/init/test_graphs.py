import asyncio
import json
import sys
from types import SimpleNamespace

import pytest

TOOLS = '''\
from langchain_core.tools import tool
from pydantic import BaseModel

@tool
def get_order(id: str):
    """Gets an order."""

@tool
def send_email(to: str):
    """Sends an email."""
    smtplib.SMTP().send(to)

@tool
class Done(BaseModel):
    """All is done."""
    done: bool
'''
GATHERS = """\
def get_tools(names=None, with_mail=False):
    from desk_tools import Done, get_order
    every = {"get_order": get_order, "Done": Done}
    if with_mail:
        from desk_tools import send_email
        every.update({"send_email": send_email})
    if names is None:
        return list(every.values())
    return [every[name] for name in names]
"""
GRAPH = """\
import smtplib
from typing import TypedDict
from langgraph.graph import END, StateGraph
from pydantic import BaseModel
from gather import get_tools

class Ticket(BaseModel):
    customer_email: str
    priority: int
    body: str

class State(TypedDict):
    mail: dict

def parts(given):
    return given["from"], given["subject"], given.get("body")

def think(state):
    mail = state["mail"]
    return model.bind_tools(get_tools(), tool_choice="any").invoke([("system", "You sort mail."), parts(mail)])

def then(state):
    if last(state)["name"] == "Done":
        return END
    return "think"

graph = StateGraph(State).add_node(think).add_conditional_edges("think", then).compile()
"""
FILES = {"desk.py": GRAPH, "desk_tools.py": f"import smtplib\n{TOOLS}", "gather.py": GATHERS}


def edited(old, new, path="desk.py"):
    assert old in FILES[path]
    return FILES | {path: FILES[path].replace(old, new)}


def ask(written, monkeypatch, more):
    """What the adapter gives a graph that adds `more` to its state, and the adapter's answer."""
    given = []

    async def ainvoke(inputs, _config):
        given.append(inputs)
        return inputs | more

    monkeypatch.setitem(sys.modules, "desk", SimpleNamespace(graph=SimpleNamespace(ainvoke=ainvoke), Ticket=dict))
    exec(written.text("gate_agent.py"), adapter := {})
    answer = asyncio.run(adapter["answer"]([{"role": "user", "content": "Where is it?"}]))
    return given[0], answer


@pytest.mark.parametrize(
    ("kind", "mail"),
    [
        ("dict", {"from": "alex@example.com", "subject": "A question", "body": "Where is it?"}),
        ("Ticket", {"customer_email": "alex@example.com", "priority": 0, "body": "Where is it?"}),
    ],
)
def test_a_record_is_filled_in_and_never_comes_back_as_the_answer(init, monkeypatch, kind, mail):
    written = init(edited("mail: dict", f"mail: {kind}"))
    given, answer = ask(written, monkeypatch, {"decision": "ignore"})
    assert given == {"mail": mail}
    assert "ignore" in answer
    assert "Where is it?" not in answer
    assert "# Confirm" in written.text("gate_agent.py")


def test_a_call_that_ends_the_graph_reaches_it_and_is_the_answer(init, monkeypatch):
    written = init(FILES)
    assert written.agents["desk"] == {
        "python": "gate_agent:answer",
        "stdin": "json",
        "pass_through": ["Done"],
        "side_effects": [],
    }
    last = SimpleNamespace(content="", tool_calls=[{"name": "Done", "args": {"done": True}}])
    assert ask(written, monkeypatch, {"messages": [last]})[1] == "Done: {'done': True}"


@pytest.mark.parametrize(
    "change",
    [
        ('"Done":\n        return END', '"Done":\n        return "file_it"'),
        ('    return "think"', '    if last(state)["name"] == "Done":\n        save(state)'),
        ("    done: bool", "    def _run(self): ...", "desk_tools.py"),
    ],
)
def test_a_last_call_that_could_do_more_is_replayed(init, change):
    agent = init(edited(*change)).agents["desk"]
    assert ("pass_through" in agent, "Done" in agent["side_effects"]) == (False, True)


@pytest.mark.parametrize(
    ("arguments", "tools", "is_whole"),
    [
        ("", "get_order", True),
        ("with_mail=True", "get_order, send_email", True),
        ('["send_email"], True', "send_email", True),
        ("with_mail=is_staff()", "get_order", False),
        ("wanted()", "", False),
    ],
)
def test_only_the_tools_that_a_function_is_sure_to_give_are_named(init, arguments, tools, is_whole):
    written = init(edited("get_tools(),", f"get_tools({arguments}),"))
    assert written.outcome.found[0].partition("(graph)")[2].partition(": ")[2] == tools
    assert ("were not read" not in written.left_out) == is_whole


def test_a_graph_whose_own_node_sends_mail_is_read_instead(init):
    written = init(edited("    mail = state", "    smtplib.SMTP().send(state)\n    mail = state"))
    assert written.agents["desk"]["prompt"] == "desk.py#think.system"
    assert "desk.py:19 changes or sends something outside its tools" in written.left_out


def test_the_prompt_that_is_read_is_the_one_that_goes_with_the_tools(init):
    code = """\
from datetime import date
from langgraph.graph import MessagesState, StateGraph
from desk_tools import get_order
armed = model.bind_tools([get_order])
def remember(state):
    return model.invoke([("system", "You keep notes.")])
def think(state):
    return armed.invoke([("system", "You help. It is " + date.today().isoformat() + ".")])
graph = StateGraph(MessagesState).add_node(remember).add_node(think).compile()
graph.invoke(input())
"""
    agent = init(FILES | {"desk.py": code}).agents["desk"]
    assert (agent["prompt"], list(agent["variables"])) == ("desk.py#think.system", ["date_today_isoformat"])


def test_a_graph_that_expects_the_servers_store_gets_one(init):
    written = init(edited("def think(state)", "def think(state, store: BaseStore)"))
    assert "agent.store = agent.store or InMemoryStore()" in written.text("gate_agent.py")


def test_graphs_have_their_declared_names_and_one_with_no_model_is_none(init):
    unread = GRAPH.replace("get_tools(),", "get_tools(wanted()),")
    nightly = "from langgraph.graph import StateGraph\ngraph = StateGraph(dict).add_node(tidy_up).compile()"
    graphs = {"sales": "./desk.py:graph", "returns": "./other.py:graph", "nightly": "./nightly.py:graph"}
    listed = json.dumps({"graphs": graphs})
    written = init(FILES | {"desk.py": unread, "other.py": unread, "nightly.py": nightly, "langgraph.json": listed})
    assert set(written.agents) == {"sales", "returns"}
    assert "nightly.py has a graph that calls no model." in written.left_out
    assert (written.left_out.count("get no fixtures"), written.left_out.count("were not read")) == (1, 1)


def test_agents_of_one_name_are_told_apart_by_their_folders(init):
    assert set(init(FILES | {"studio/desk.py": GRAPH}).agents) == {"desk", "studio-desk"}


@pytest.mark.parametrize(("choice", "is_forbidden"), [("any", False), ("auto", True)])
def test_a_starter_forbids_no_tool_where_the_model_has_to_call_one(init, choice, is_forbidden):
    written = init(edited('get_tools(), tool_choice="any"', f'get_tools(with_mail=True), tool_choice="{choice}"'))
    assert ("never_calls: send_email" in written.text("suites/desk.yml")) == is_forbidden
