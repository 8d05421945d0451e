"""Repositories as people lay them out, each with the agents that `gate init` should write for it."""

import json
import shutil

VOICE = "You are a support agent for Acme. Look orders up before you answer."
ORDER = {"type": "object", "properties": {"order_id": {"type": "string"}}, "required": ["order_id"]}
MAIL = {"type": "object", "properties": {"to": {"type": "string"}, "body": {"type": "string"}}, "required": ["to"]}
TOOLS = [{"name": "get_order", "parameters": ORDER}, {"name": "send_email", "parameters": MAIL}]
OPENAI_TOOLS = json.dumps([{"type": "function", "function": tool} for tool in TOOLS])
TOTAL = {"type": "object", "properties": {"rows": {"type": "array", "items": ORDER}, "total": {"type": "number"}}}
DISTRACTIONS = {
    "README.md": "You are a developer, and this is how to start.",
    "AGENTS.md": "You are a coding assistant in this repository.",
    "system-design.md": "The system has three parts, and a prompt.",
    "install-instructions.md": "Run the installer, and then restart.",
    "notes/prompt-engineering.md": "Start a prompt with a role, such as the one below.",
    "docs/prompts/system.md": "You are an example in the manual.",
    ".github/prompts/review.prompt.md": "You are a code reviewer.",
    "vendor/bot/prompts/system.txt": "You are a vendored bot.",
    "node_modules/kit/tools.json": OPENAI_TOOLS,
    "env3/pyvenv.cfg": "",
    "env3/lib/kit/prompts.py": 'SYSTEM_PROMPT = "You are a library\'s own default."',
    "tests/prompts/system.md": "You are a test double.",
    "openapi.yml": "paths: {/a: {get: {parameters: [{name: id, in: query}]}}}",
    "broken.json": '{"parameters": ',
    "broken.py": "prompt = (",
    "logo.txt": b"\xff\x00\xfe",
}
CLIENT = f"""\
import sys
from openai import OpenAI

TOOLS = {OPENAI_TOOLS}

def answer(question: str) -> str:
    messages = [{{"role": "system", "content": {VOICE!r}}}, {{"role": "user", "content": question}}]
    return OpenAI().chat.completions.create(model="m", messages=messages, tools=TOOLS).choices[0].message.content
"""
AGENTS_SDK = """\
from agents import Agent, function_tool
from .tools import get_order, refund

billing = Agent(name="Billing", tools=[refund])

@function_tool(name_override="send_email")
def notify(to: str): ...

triage = Agent(name="Triage", instructions="Help.", tools=[get_order, notify], handoffs=[billing])
"""
PYDANTIC_AI = """\
from pydantic_ai import Agent, RunContext
agent = Agent("openai:gpt-4o")

@agent.tool
def get_order(ctx: RunContext, order_id: str): ...

@agent.tool_plain
def send_email(to: str): ...

def run_query(query: str):
    return database.run(query)
"""
NODE = """\
import { Agent, run, tool } from "@openai/agents";
const tools = [tool("get_order", look), tool({\n  name: 'send_email' })];
console.log(await run(new Agent({ name: "Shop", tools }), readFileSync(0, "utf8")));
"""
CONSTANTS = f'ROLE = {VOICE!r}\nSYSTEM_PROMPT = ROLE + " Be brief."\nUSER_PROMPT = "Answer this: {{q}}"'
ADAPTED = {"python": "gate_agent:answer", "stdin": "json"}
EFFECTS = {"side_effects": ["send_email"]}

PROMPTED = {
    "markdown": (
        {"prompts/support.md": f"# Support\n\n{VOICE} {{{{ company }}}}", "tools.json": OPENAI_TOOLS},
        {
            "support": {
                "prompt": "prompts/support.md",
                "tools": ["tools.json"],
                "variables": {"company": "(company)"},
                **EFFECTS,
            }
        },
    ),
    "one yaml file": (
        {
            "config/app.yaml": json.dumps(
                {"agents": {"desk": {"instructions": VOICE, "tools": TOOLS}}, "cli": "You are a"}
            )
        },
        {
            "desk": {
                "prompt": "config/app.yaml#agents.desk.instructions",
                "tools": ["config/app.yaml#agents.desk.tools"],
                **EFFECTS,
            }
        },
    ),
    "python constants and mcp": (
        {
            "src/shop/prompts.py": CONSTANTS,
            "mcp.json": json.dumps(
                {"result": {"tools": [{"name": "getOrder", "inputSchema": ORDER, "outputSchema": TOTAL}]}}
            ),
        },
        {
            "shop": {
                "prompt": "src/shop/prompts.py#SYSTEM_PROMPT",
                "tools": ["mcp.json#result.tools"],
                "side_effects": [],
            }
        },
    ),
    "two agents, and folders in the way": (
        {
            "agents/sales/system.txt": "Answer questions about prices.\r\n".encode("utf-16"),
            "agents/ayuda técnica/system.txt": "Eres un agente de soporte.",
            **{f"agents/ayuda técnica/tools/{tool['name']}.json": json.dumps(tool) for tool in TOOLS},
            "suites/load.yml": "users: 10",
            ".gitignore": "fixtures/",
        },
        {
            "ayuda-técnica": {
                "prompt": "agents/ayuda técnica/system.txt",
                "tools": [f"agents/ayuda técnica/tools/{tool['name']}.json" for tool in TOOLS],
                **EFFECTS,
            },
            "sales": {"prompt": "agents/sales/system.txt"},
        },
    ),
    "chat messages": (
        {
            "bot.json": json.dumps(
                {"messages": [{"role": "system", "content": VOICE}, {"role": "user", "content": VOICE}]}
            )
        },
        {"bot": {"prompt": "bot.json#messages.0.content"}},
    ),
}
PROGRAMS = {
    "function": ({"src/desk/bot.py": CLIENT}, {"bot": {**ADAPTED, **EFFECTS}}),
    "script": (
        {"bin/shop-bot.py": CLIENT + "print(answer(sys.stdin.read()))"},
        {"shop-bot": {"command": ["python" if shutil.which("python") else "python3", "bin/shop-bot.py"], **EFFECTS}},
    ),
    "agents sdk": (
        {
            "shop/agent.py": AGENTS_SDK,
            "shop/tools.py": "from agents import function_tool\ndef get_order(id: int): ...\ndef refund(id: int): ...",
            "prompts/system.md": VOICE,
        },
        {"triage": {**ADAPTED, "side_effects": ["send_email", "refund"]}},
    ),
    "pydantic ai": ({"desk.py": PYDANTIC_AI}, {"desk": {**ADAPTED, **EFFECTS}}),
    "node": (
        {"src/agent.mjs": NODE, "package-lock.json": "{}"},
        {"agent": {"command": ["node", "src/agent.mjs"], **EFFECTS}},
    ),
}
