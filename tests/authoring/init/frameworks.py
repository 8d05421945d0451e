"""Small agents in each framework, as people lay them out. `gate init` should run each through an adapter."""

TOOLS = '''
{mark}
def get_order(order_id: str) -> str:
    """Looks up an order.

    Args:
        order_id: Its number.
    """
    raise SystemExit("A tool really ran.")

{mark}
def send_email(to: str, body: str) -> str:
    """Sends an email.

    Args:
        to: The address.
        body: The text.
    """
    raise SystemExit("A tool really ran.")
'''
PLAIN = TOOLS.format(mark="")
SAYS = '"You help with orders."'

# Each has its files, and lines that its adapter must have.
LAYOUTS = {
    "agents": (
        {
            "back-end/shop/__init__.py": "",
            "back-end/shop/tools.py": "from agents import function_tool" + TOOLS.format(mark="@function_tool"),
            "back-end/shop/agents.py": """\
from dataclasses import dataclass
from agents import Agent, RunContextWrapper, handoff
from .tools import get_order, send_email

@dataclass
class Visit:
    name: str
    basket: list[str]
    language: str = "en"

def instructions(run: RunContextWrapper[Visit], agent):
    return f"You help {run.context.name} with orders."

triage = Agent(name="Triage", instructions=instructions, tools=[get_order], model="gpt-4o")
mail = Agent(name="Mail", instructions="You write.", tools=[send_email], handoffs=[triage], model="gpt-4o")
triage.handoffs.append(handoff(mail))
""",
        },
        ['["back-end"]', "agent = triage", 'context = Visit(name="A104217", basket=[])'],
    ),
    "langgraph": (
        {
            "langgraph.json": '{"graphs": {"desk": "./src/desk/graph.py:make"}}',
            "src/desk/graph.py": f"""\
from typing import TypedDict
from langchain_openai import ChatOpenAI
from langgraph.graph import StateGraph
{PLAIN}
class State(TypedDict):
    question: str
    answer: str

def think(state, config):
    assert config["configurable"]["user_id"]
    model = ChatOpenAI(model="gpt-4o").bind_tools([get_order, send_email])
    return {{"answer": model.invoke([("system", {SAYS}), ("user", state["question"])]).content}}

async def make(config):
    builder = StateGraph(State).add_node(think)
    builder.add_edge("__start__", "think")
    return builder.compile().with_config(run_name="desk")
""",
        },
        ['agent = await make(config={"configurable": {}})', '{"question": as_text(messages)}', '"user_id": "A1'],
    ),
    "langchain": (
        {
            "bot.py": f"""\
from langchain.agents import create_agent
{PLAIN}
class Bot:
    def __init__(self, model="openai:gpt-4o"):
        self.tools = [get_order, send_email]
        self.agent = create_agent(model, self.tools, system_prompt={SAYS})
"""
        },
        ["agent = Bot().agent"],
    ),
    "adk": (
        {
            "shop/__init__.py": "from . import agent",
            "shop/agent.py": f"""\
from google.adk.agents import LlmAgent
from google.adk.tools.agent_tool import AgentTool
{PLAIN}
MODEL = "gemini-2.5-flash"
mail = LlmAgent(name="mail", model=MODEL, description="Mails.", instruction="Write as {{me}}.", tools=[send_email])
root_agent = LlmAgent(name="shop", model=MODEL, instruction={SAYS}, tools=[get_order, AgentTool(agent=mail)])
""",
        },
        ["from shop.agent import root_agent", 'state={"me": '],
    ),
    "strands": (
        {
            "desk.py": f'''\
from strands import Agent, tool
{TOOLS.format(mark="@tool")}
@tool
def mail(query: str) -> str:
    """Asks the agent that writes."""
    try:
        return str(Agent(system_prompt="You write.", tools=[send_email])(query))
    except Exception as error:
        return f"Failed: {{error}}"

def create_desk():
    desk = Agent(system_prompt={SAYS}, tools=[get_order, mail])
    return desk

if __name__ == "__main__":
    create_desk()(input())
'''
        },
        ['made["agent"] = create_desk()'],
    ),
    "crewai": (
        {
            "crew.py": f"""\
from crewai import Agent, Crew, Task
from crewai.tools import tool
{TOOLS.format(mark="@tool")}
clerk = Agent(role="Clerk at {{shop}}", goal="Help", backstory={SAYS}, tools=[get_order, send_email], llm="gpt-4o")
task = Task(description="Answer this: {{question}}", expected_output="An answer", agent=clerk)
crew = Crew(agents=[clerk], tasks=[task])
"""
        },
        ['"question": as_text(messages)', '"shop": "(not given)"'],
    ),
    "pydantic_ai": (
        {
            "desk.py": f"""\
from dataclasses import dataclass
from pydantic_ai import Agent

class Database:
    pass

@dataclass
class Deps:
    customer_id: int
    database: Database

agent = Agent("openai:gpt-4o", deps_type=Deps, system_prompt={SAYS})
{TOOLS.format(mark="@agent.tool_plain")}
def run_query(query: str):
    return database.run(query)
"""
        },
        ["deps = Deps(customer_id=104217, database=Database())"],
    ),
    "smolagents": (
        {
            "desk.py": "from smolagents import OpenAIModel, ToolCallingAgent, tool"
            + TOOLS.format(mark="@tool")
            + 'agent = ToolCallingAgent([get_order, send_email], OpenAIModel("gpt-4o"))'
        },
        ["reset=False"],
    ),
    "llama_index": (
        {
            "desk.py": f"""\
from llama_index.core.agent.workflow import FunctionAgent
from llama_index.core.tools import FunctionTool
from llama_index.llms.openai import OpenAI
{PLAIN}
tools = [FunctionTool.from_defaults(fn=get_order), send_email]
agent = FunctionAgent(tools=tools, llm=OpenAI(model="gpt-4o"), system_prompt={SAYS})
"""
        },
        ["chat_history=history"],
    ),
    "autogen": (
        {
            "desk.py": f"""\
from autogen_agentchat.agents import AssistantAgent
from autogen_ext.models.openai import OpenAIChatCompletionClient
{PLAIN}
def build():
    client = OpenAIChatCompletionClient(model="gpt-4o")
    return AssistantAgent("desk", client, tools=[get_order, send_email], system_message={SAYS}), client
"""
        },
        ['made["agent"] = (build())[0]'],
    ),
    "client": (
        {
            "desk.py": f"""\
import os
from openai import OpenAI

ORDER = {{"type": "object", "properties": {{"order_id": {{"type": "string"}}}}, "required": ["order_id"]}}
NAMES = ["get_order", "send_email"]
TOOLS = [{{"type": "function", "function": {{"name": name, "parameters": ORDER}}}} for name in NAMES]

class Desk:
    def __init__(self):
        self.client = OpenAI(base_url=os.environ["LLM_URL"])

    def chat(self, message, history=None):
        messages = [{{"role": "system", "content": {SAYS}}}, *(history or []), {{"role": "user", "content": message}}]
        reply = self.client.chat.completions.create(model="gpt-4o", messages=messages, tools=TOOLS)
        return reply.choices[0].message.content, messages
"""
        },
        ['made["ask"](message=messages[-1]["content"], history=messages[:-1])', "return parts[0]"],
    ),
}
