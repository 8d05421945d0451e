import ast
import subprocess
import sys

import pytest

from tests.authoring.init.frameworks import LAYOUTS, PLAIN, TOOLS

STRANDS = f"""\
from strands import Agent, tool
{TOOLS.format(mark="@tool")}
PROMPT = "You are the clerk of a shop."
agent = Agent(system_prompt=PROMPT, tools=[get_order, send_email])
"""


@pytest.mark.parametrize("name", LAYOUTS)
def test_each_framework_gets_an_adapter_and_its_tools_are_known(init, name):
    files, lines = LAYOUTS[name]
    written = init(files)
    (agent,) = written.agents.values()
    assert (agent["python"], agent["stdin"], agent["side_effects"]) == ("gate_agent:answer", "json", ["send_email"])
    assert agent.get("pass_through") == (["mail"] if name in ("adk", "strands") else None)
    adapter = written.text("gate_agent.py")
    assert [line for line in lines if line not in adapter] == []
    assert "answer" in [getattr(it, "name", "") for it in ast.parse(adapter).body]
    assert "calls: get_order" in written.text(f"suites/{next(iter(written.agents))}.yml")


def test_an_adapter_imports_from_a_folder_and_keeps_clear_of_the_users_names(init):
    code = """\
import helpers

def answer(question, session_id):
    if not question:
        import openai
        return openai.OpenAI().responses.create(instructions=open("system.txt").read(), input=question)
    return helpers.loud(question) + open("system.txt").read()
"""
    files = {"my-app/1-bot.py": code, "my-app/helpers.py": "loud = str.upper", "my-app/system.txt": "!"}
    ask = "import gate_agent; print(gate_agent.answer([{'role': 'user', 'content': 'hi'}]))"
    done = subprocess.run([sys.executable, "-c", ask], cwd=init(files).root, capture_output=True, text=True, check=True)
    assert done.stdout == "HI!\n"


@pytest.mark.parametrize(
    ("more", "why"),
    [
        ("while True:\n    agent(input())", "asks a model as it is imported"),
        ("def start():\n    subprocess.run(['docker'])\nimport subprocess\nstart()", "starts another program"),
        ("from strands.tools.mcp import MCPClient\nserver = MCPClient(None)\nserver.__enter__()", "an MCP server"),
        ("MODEL = dict(base_url='https://api.groq.com/openai/v1')", "groq.com/openai/v1 without the proxy"),
    ],
)
def test_code_that_would_act_is_read_where_it_is_and_watched(init, more, why):
    written = init({"desk.py": STRANDS + more})
    assert written.agents["desk"] == {
        "prompt": "desk.py#PROMPT",
        "tools": ["desk.py#get_order", "desk.py#send_email"],
        "watch": ["desk.py"],
        "side_effects": ["send_email"],
    }
    assert why in written.left_out
    assert not (written.root / "gate_agent.py").exists()


def test_agents_behind_tools_become_delegates_and_a_librarys_tool_is_listed_as_left_out(init):
    lead = '''\
from strands import Agent, tool
from strands_tools import shell
import desk

@tool
def ask_desk(query: str):
    """Asks."""
    return desk.agent(query)

LEAD = "You lead a team."
lead = Agent(system_prompt=LEAD, tools=[ask_desk, shell])
lead(input())
'''
    written = init({"desk.py": STRANDS, "lead.py": lead})
    assert written.agents["lead"].pop("missing_tools") == ["shell"]
    assert written.agents["lead"] == {"prompt": "lead.py#LEAD", "delegates": ["desk"], "watch": ["desk.py", "lead.py"]}
    assert "`shell`" in written.left_out


def test_a_tool_that_does_more_than_ask_an_agent_is_replayed(init):
    files = {"desk.py": LAYOUTS["strands"][0]["desk.py"].replace("    try:\n", "    audit.record(query)\n    try:\n")}
    written = init(files)
    assert ("pass_through" in written.agents["desk"], written.agents["desk"]["side_effects"]) == (False, ["mail"])
    assert "does more than ask it" in written.left_out


def test_tools_that_a_graph_may_never_offer_are_not_named(init):
    graph = f"""\
from langgraph.graph import MessagesState, StateGraph
{PLAIN}
builder = StateGraph(MessagesState)
builder.add_node("look", model.bind_tools([get_order]))
builder.add_node("write", model.bind_tools([send_email]))
graph = builder.compile()
"""
    written = init({"desk.py": graph})
    assert "side_effects" not in written.agents["desk"]
    assert "get_order, send_email" in written.left_out


CREW = {
    "src/jobs/crew.py": """\
from crewai import Agent, Crew, Task
from crewai.project import CrewBase, agent, crew, task
from crewai_tools import SerperDevTool

@CrewBase
class Jobs:
    @agent
    def writer(self):
        return Agent(config=self.agents_config["writer"], tools=[SerperDevTool()])

    @task
    def draft(self):
        return Task(config=self.tasks_config["draft"])

    @crew
    def crew(self):
        return Crew(agents=self.agents, tasks=self.tasks)
""",
    "src/jobs/__init__.py": "",
    "src/jobs/config/agents.yaml": "writer: {role: Writer, goal: Write well, backstory: Has written a lot.}",
    "src/jobs/config/tasks.yaml": "draft: {description: 'Write on {topic}.', expected_output: A page, agent: writer}",
}


def test_a_crew_class_gets_the_message_as_an_input(init):
    written = init(CREW)
    assert written.agents["jobs"]["env"] == {"SERPER_API_KEY": "placeholder"}
    assert "agent = Jobs().crew()" in written.text("gate_agent.py")
    assert '"topic": as_text(messages)' in written.text("gate_agent.py")


def test_a_crew_whose_locked_version_would_run_its_tools_is_read_instead(init):
    written = init(CREW | {"requirements.txt": "crewai[tools]==0.152.0"})
    assert written.agents["writer"]["prompt"] == [
        f"src/jobs/config/{it}" for it in ("agents.yaml#writer", "tasks.yaml#draft")
    ]
    assert written.agents["writer"]["variables"] == {"topic": "(topic)"}
    assert "would really run" in written.left_out


def test_a_policy_that_code_reads_goes_with_a_folder_of_tool_classes(init):
    tool = "class {0}:\n    @staticmethod\n    def info():\n        return {{'name': '{1}', 'parameters': {{}}}}\n"
    files = {
        "shop/env.py": "from shop.tools import ALL_TOOLS\nPOLICY = open('policy.md').read()",
        "shop/policy.md": "Refunds need a receipt, always.",
        "shop/rules.md": "Nothing reads these words.",
        "shop/tools/__init__.py": "from .look import Look\nfrom .pay import Pay\nALL_TOOLS = [Look, Pay]",
        "shop/tools/look.py": tool.format("Look", "get_order"),
        "shop/tools/pay.py": tool.format("Pay", "pay_out"),
        "settings.toml": 'model = "claude-haiku-4-5"',
    }
    written = init(files)
    assert written.config["model"] == {"name": "claude-haiku-4-5", "api": "messages"}
    assert written.agents == {
        "shop": {
            "prompt": "shop/policy.md",
            "tools": ["shop/tools/__init__.py#ALL_TOOLS"],
            "watch": ["settings.toml", "shop/env.py", "shop/tools/*.py"],
            "side_effects": ["pay_out"],
        }
    }


@pytest.mark.parametrize(
    ("start", "source"),
    [("if True:", "system_prompt"), ("def main():", "main.agent.system_prompt"), ("with x:", "agent.system_prompt")],
)
def test_a_prompt_that_is_written_in_the_call_is_named_there(init, start, source):
    code = f"from strands import Agent\n{start}\n    agent = Agent(system_prompt='You help.')\n    agent(input())"
    assert init({"desk.py": code}).agents["desk"]["prompt"] == f"desk.py#{source}"


LOOP = """\
from datetime import date
from openai import OpenAI
TOOLS = [{"type": "function", "function": {"name": "get_order", "parameters": {"type": "object"}}}]
"""
SYSTEM = '{"role": "system", "content": f"You help with the orders of our shop. Today is {date.today()}."}'
ASK = 'OpenAI().chat.completions.create(model="gpt-4o", messages=messages, tools=TOOLS)'


@pytest.mark.parametrize(
    ("code", "source"),
    [
        (f"messages = [{SYSTEM}]\nwhile True:\n    messages.append(input())\n    {ASK}", "system"),
        (f"@app.post('/')\ndef chat(body):\n if body:\n  messages = [{SYSTEM}]\n  return {ASK}", "chat.system"),
        (f"def run(messages):\n    return {ASK}\ndef main():\n    run([{SYSTEM}, input()])", "main.system"),
    ],
)
def test_a_loop_or_a_route_around_a_client_is_read_where_it_is(init, code, source):
    (agent,) = init({"desk.py": LOOP + code}).agents.values()
    assert (agent["prompt"], agent["tools"]) == (f"desk.py#{source}", ["desk.py#TOOLS"])
    assert agent["variables"] == {"date_today": "(date today)"}


GRAPH = f"""\
from typing import Any, TypedDict
from langgraph.graph import StateGraph
{PLAIN}
class State(TypedDict):
    messages: list
    tries: int
    database: Any

def think(state):
    return {{"messages": [model.bind_tools([get_order]).invoke(state["messages"])], "tries": state["tries"] + 1}}

graph = StateGraph(State).add_node(think).compile()
"""


def test_a_graph_starts_with_the_keys_that_its_nodes_look_up(init):
    assert '{"messages": messages, "tries": 0}' in init({"desk.py": GRAPH}).text("gate_agent.py")


def test_an_agent_is_not_run_without_the_prompt_that_its_caller_gives_it(init):
    caller = (
        "from desk import graph\ndef serve(body):\n    graph.invoke({'messages': [SystemMessage('You help.'), body]})"
    )
    written = init({"desk.py": GRAPH, "web.py": caller})
    assert written.agents["desk"]["prompt"] == "web.py#serve.system"
    assert written.agents["desk"]["tools"] == ["desk.py#get_order"]
    assert "gets its prompt from its caller, at web.py:3" in written.left_out


def test_a_graph_is_not_run_without_an_object_that_its_caller_gives_it(init):
    graph = GRAPH.replace('state["messages"]', '[("system", "You help."), state["database"].load()]')
    written = init({"desk.py": graph})
    assert written.agents["desk"]["prompt"] == "desk.py#think.system"
    assert "needs its caller to give it `database`." in written.left_out


def test_reading_a_secret_setting_is_no_connection_and_a_renamed_tool_is_not_named(init):
    more = "KEY = settings.key.get_secret_value()\nlook = tool(fn)\nlook.name = 'Look'\n"
    code = STRANDS.replace("PROMPT =", f"def fn(x: str): ...\n{more}PROMPT =").replace("send_email]", "look]")
    written = init({"desk.py": code})
    assert written.agents["desk"]["side_effects"] == []
    assert "only running the code names them: `look`" in written.left_out


@pytest.mark.parametrize("name", ["start_return", "return_items"])
def test_a_return_of_goods_is_a_side_effect(init, name):
    assert init({"desk.py": STRANDS.replace("send_email", name)}).agents["desk"]["side_effects"] == [name]


def test_a_method_that_builds_the_prompt_is_named(init):
    code = f"""\
class Desk:
    def rules(self):
        text = f"You speak for {{self.owner}}."
        text += " Be brief."
        return text
    def step(self, database):
        messages = [{{"role": "system", "content": self.rules()}}]
        {ASK}
"""
    agent = init({"desk.py": LOOP + code}).agents["desk"]
    assert (agent["prompt"], agent["variables"]) == ("desk.py#Desk.rules", {"owner": "(owner)"})


def test_files_that_cannot_be_parsed_or_that_hold_tools_and_the_model_are_watched(init):
    tools = "from smolagents import tool" + TOOLS.format(mark="@tool") + "MODEL = 'gpt-4o'"
    written = init({"prompts/system.md": "You are a clerk.", "app.py": tools, "new.py": "import openai\nx = $"})
    assert (written.agents["agent"]["tools"], written.agents["agent"]["watch"]) == (["app.py"], ["app.py", "new.py"])
    assert "new.py is not Python 3." in written.left_out


def test_a_later_run_imports_promptfoos_tests_once(init):
    init({"desk.py": STRANDS})
    tests = "prompts: ['{{q}}']\ntests: [{vars: {q: Hi}, assert: [{type: contains, value: help}]}]"
    assert init({"promptfooconfig.yaml": tests}).outcome.found == ["Imported 1 case for desk from promptfooconfig.yaml"]
    assert init({}).outcome.found == []


def test_another_host_gets_the_key_that_the_code_sends_it(init):
    client = 'KEY = os.getenv("GOOGLE_API_KEY")\nclient = OpenAI(base_url="https://example.com/v1", api_key=KEY)\n'
    written = init({"desk.py": f"{LOOP}{client}messages = [{SYSTEM}]\n{ASK}"})
    assert written.config["model"]["api_key_env"] == "GOOGLE_API_KEY"
    assert list(written.step["env"]) == ["GOOGLE_API_KEY"]


def test_a_model_before_a_comment_is_found_and_a_broken_file_is_named(init):
    files = {"prompts/system.md": "You are a clerk.", "settings.yml": "model: gpt-5 # Fast.", "tools.json": "[{,"}
    written = init(files)
    assert (written.config["model"], written.left_out) == ("gpt-5", "tools.json cannot be parsed.")


def test_a_function_that_loads_a_prompt_is_not_a_second_agent(init):
    code = "def load_system_prompt():\n    return open('prompts/system.md').read().format(day=today())"
    written = init({"prompts/system.md": "You are a clerk. It is {day}.", "prompts/load.py": code})
    assert [it["prompt"] for it in written.agents.values()] == ["prompts/system.md"]


def test_a_client_may_be_imported_after_other_modules(init):
    code = "import sys, openai\nprint(openai.responses.create(instructions='You help.', input=sys.stdin.read()))"
    assert init({"desk.py": code}).agents["desk"]["command"][1:] == ["desk.py"]
