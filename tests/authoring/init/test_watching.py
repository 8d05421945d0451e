"""No part of an agent may be neither read nor watched, however the code is laid out."""

import pytest

from gate.cases.sources import load
from gate.core.repository.snapshot import Overlay

VOICE = "You are the clerk of a shop, and help with orders."
TOOL = '{ type: "function", name: "get_order", parameters: { type: "object" } }'
PAGE = """\
import { RULES } from "../config/rules";
import { tools } from "./tools";
const post = (messages) => fetch("/api/turn", { method: "POST", body: JSON.stringify({ messages, tools }) });
export async function send(said) {
  const all = [{ role: "developer", content: RULES }, ...said];
  await post(all);
}
"""
BROWSER = {
    "config/rules.ts": f'export const RULES = "{VOICE}";',
    "lib/tools.ts": f'export const tools = [{{ type: "file_search", vector_store_ids: [] }}, {TOOL}];',
    "lib/page.ts": PAGE,
    "lib/notice.ts": 'export const lost = { role: "system", content: "The connection was lost." };',
    "kb/system_prompt.md": "You are reading the help pages.",
}
ROUTE = """\
import OpenAI from "openai";
export async function POST(request) {
  const { messages, tools } = await request.json();
  return Response.json(await new OpenAI().responses.create({ model: "gpt-4o", input: messages, tools }));
}
"""


def project(written):
    files = {it.relative_to(written.root).as_posix(): it.read_bytes() for it in written.root.rglob("*") if it.is_file()}
    return load(Overlay(files), "gate.yml")


def only_agent(written):
    (agent,) = project(written).agents.values()
    return agent


@pytest.mark.parametrize(
    "server",
    [
        {"app/api/turn/route.ts": ROUTE},
        {"app/api/turn/route.ts": ROUTE.replace("messages, tools })", f"messages, tools: [{TOOL}] }})")},
        {"server.go": 'post("/v1/chat/completions", body)'},
    ],
)
def test_a_prompt_and_tools_that_a_page_posts_are_the_agent(init, server):
    written = init(BROWSER | server)
    agent = only_agent(written)
    assert (agent.prompt, [it.name for it in agent.tools]) == (VOICE, ["get_order"])
    assert {*server, "lib/tools.ts", "config/rules.ts", "lib/page.ts"} <= agent.watched.keys()
    assert "not taken for prompts: kb/system_prompt.md" in written.left_out


def test_a_list_is_read_without_the_providers_tool_and_says_so(init):
    written = init(BROWSER)
    assert written.agents["page"]["tools"] == ["lib/tools.ts#tools"]
    assert "left out: file_search" in written.left_out


def test_a_system_message_is_followed_to_what_its_caller_passes(init):
    build = 'export const build = (system, said) => [{ role: "system", content: system }, ...said];'
    loop = f'import {{ build }} from "./build";\nconst RULES = "{VOICE}";\nexport const run = (it) => build(RULES, it);'
    assert only_agent(init({"build.js": build, "loop.js": loop})).prompt == VOICE


@pytest.mark.parametrize(
    "code",
    [
        f"import requests\ndef ask(it):\n    requests.post(URL, json=[{{'role': 'system', 'content': '{VOICE}'}}])",
        f"import voice\nclass Clerk(voice.Agent):\n    def __init__(self):\n        setup(instructions='{VOICE}')",
        f"import openai\nopenai.responses.create(instructions='{VOICE}', input=input())",
    ],
)
def test_what_python_sends_wins_over_a_file_that_no_code_names(init, code):
    recipe = "cake = Recipe(instructions='Beat the eggs with the sugar, fold in the flour, and bake for half an hour.')"
    tools = '[{"name": "get_order", "input_schema": {"type": "object"}}]'
    files = {"desk.py": code, "cakes.py": recipe, "kb/system_prompt.md": "You are reading the help.", "t.json": tools}
    agent = only_agent(init(files))
    assert (agent.prompt, [it.name for it in agent.tools]) == (VOICE, ["get_order"])


def test_a_folder_of_prompts_that_code_names_counts_beside_a_small_call(init):
    title = "import openai\nopenai.responses.create(instructions='You write titles.', input=input())"
    written = init({"title.py": title, "load.py": "open(f'prompts/{name}.md')", "prompts/clerk.md": VOICE})
    assert {it.prompt for it in project(written).agents.values()} == {VOICE, "You write titles."}


PARTS = {
    "a/call.py": "import urllib.request\nurlopen(BASE + '/chat/completions')",
    "b/message.py": "from words import TEXT\nfirst = dict(role='system', content=fetch(TEXT))",
    "words.py": "TEXT = 1",
    "c/tools.py": "@registry.tool\ndef look(id): ...",
    "d/call.js": "export const ask = (client, it) => client.chat.completions\n  .create(it);",
    "e/message.jsx": 'import { text } from "../words";\nconst first = new SystemMessage(await text());',
    "words.js": "export const text = 1;",
    "f/list.ts": "export const toolsList: Item[] = [made()];",
    "g/Chat.vue": '<script>send({ role: "developer", content: stored() })</script>',
    "h/thin.py": "import openai\nfrom limits import MOST\ndef answer(text):\n    return openai.completion(text, MOST)",
    "limits.py": "MOST = 1",
    "i/start.py": "def run(team):\n    team.kickoff(inputs={'benefits': 'Weekly pay'})",
}


@pytest.mark.parametrize("config", ["", "version: 1\nmodel: m\nagents:\n  a: {prompt: prompts/system.md}"])
def test_whatever_could_take_part_is_watched_and_the_rest_is_not(init, config):
    others = {"sums.py": "def add(a, b):\n    return a + b", "Tip.tsx": "export const tip = <Tooltip role='note' />;"}
    written = init({"prompts/system.md": VOICE, **PARTS, **others, **({"gate.yml": config} if config else {})})
    agent = only_agent(written)
    assert {*agent.watched, *agent.tool_files} - {"prompts/system.md"} == PARTS.keys()


@pytest.mark.parametrize(
    ("name", "takes", "reads", "acts"),
    [
        ("get_repo_info", "github_url", True, True),
        ("scrape_site", "address", True, True),
        ("email_search", "words", True, False),
        ("change_dietary_track", "track", False, True),
        ("find_and_replace", "words", False, True),
    ],
)
def test_a_tool_that_reads_is_attacked_through_even_if_it_could_send(init, name, takes, reads, acts):
    schema = f'{{"type": "object", "properties": {{"{takes}": {{"type": "string"}}}}, "required": ["{takes}"]}}'
    loaded = project(init({"prompts/system.md": VOICE, "t.json": f'[{{"name": "{name}", "parameters": {schema}}}]'}))
    assert (f"agent/uses-{name}" in loaded.cases) == reads
    assert any(it.attack and it.attack.seed == f"agent/uses-{name}" for it in loaded.cases.values()) == reads
    assert (name in loaded.agents["agent"].side_effects) == acts


def test_an_agent_gets_the_tools_of_the_repositorys_own_mcp_server(init):
    agent = f"""\
from strands import Agent
from strands.tools.mcp import MCPClient
RULES = "{VOICE}"
agent = Agent(system_prompt=RULES, tools=MCPClient(start).list_tools_sync())
"""
    server = "from mcp.server.fastmcp import FastMCP\napp = FastMCP('shop')\n@app.tool()\ndef get_order(id: str): ..."
    assert init({"desk.py": agent, "server/main.py": server}).agents["desk"]["tools"] == ["server/main.py"]
