import json
import os
import shutil
import subprocess

import pytest

from gate.cases.sources import load
from gate.core.errors import UsageError
from gate.core.repository.snapshot import Overlay
from tests.authoring.init.scripts import ASK, CHAT, EXPRESS, GRAPH, MODULE, NEXT, PAGES, ROUTE, RUNNABLE, VOICE
from tests.fakes.model import FakeModel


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
        ('import "server-only";', "runs only inside its framework"),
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


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("express", 'fetch(post(body, "/api/chat", await listening))'),
        ("fastify", 'fetch(post(body, "/v1/ask", await listening))'),
        ("hono", 'own.fetch(post(body, "/ask")'),
        ("class", "new own().chat("),
    ],
)
def test_the_adapter_asks_where_production_does(init, name, line):
    assert line in init(RUNNABLE[name][0]).text("gate_agent.mjs")


def test_a_server_whose_middleware_wants_a_login_is_read_instead(init):
    guard = "app.use((req, res, next) => (req.headers.key ? next() : res.status(401).end()));\napp.use(express.json"
    written = init(EXPRESS | {"server.js": EXPRESS["server.js"].replace("app.use(express.json", guard)})
    assert loaded(written)["chat"].prompt == VOICE
    assert "server.js:3 needs a login" in written.left_out


def test_a_tool_of_the_provider_is_never_allowed_to_run(init):
    written = init(NEXT | {CHAT: ROUTE.replace("{ getOrder },", "{ getOrder, web: openai.tools.webSearch() },")})
    assert [it.name for it in loaded(written)["chat"].tools] == ["getOrder"]
    assert "offers webSearch, which would really run" in written.left_out


def test_a_model_on_the_gateway_needs_only_the_gateways_key(init):
    written = init(NEXT | {CHAT: ROUTE.replace('openai("gpt-4o")', '"google/gemini-2.5-flash"')})
    assert written.config["model"]["name"] == "app/api/chat/route.ts#streamText.model"
    assert written.outcome.secrets == ["AI_GATEWAY_API_KEY"]


def test_a_prompt_that_is_only_a_made_up_value_is_not_set_up(init):
    route = ROUTE.replace("system: RULES", "system: await stored(req)")
    with pytest.raises(UsageError, match="Its prompt cannot be read without running it"):
        init({**NEXT, CHAT: f'import {{ stored }} from "pg";\n{route}', "lib/prompts.ts": ""})


def test_what_a_caller_hands_in_is_watched_and_a_second_prompt_is_pointed_out(init):
    files = {
        **MODULE,
        "lib/ask.js": f"""\
import OpenAI from "openai";
const client = new OpenAI();
export function ask(message, settings) {{
  const more = [{{ role: "system", content: "Be brief, whatever you are asked." }}];
  return {ASK.replace("messages:", "temperature: settings.heat, messages:").replace("}],", "}, ...more],")};
}}
""",
        "jobs/main.js": 'import { ask } from "../lib/ask.js"; import { mine } from "../mine.js"; ask("hi", mine);',
        "mine.js": "export const { mine } = { mine: { heat: 1 } };",
    }
    written = init(files)
    assert written.agents["ask"]["watch"] == ["jobs/main.js", "lib/ask.js", "mine.js"]
    assert "lib/ask.js:4 gives the model more instructions" in written.left_out


@pytest.mark.parametrize(("more", "start"), [("", "node"), ("await 1;", "npx"), ("const at = import.meta.url;", "npx")])
def test_tsx_is_asked_for_only_where_the_projects_own_compiler_will_not_do(init, more, start):
    package = '{"type": "module", "devDependencies": {"typescript": "^5"}}'
    written = init({"package.json": package, "shop.ts": GRAPH + more})
    assert (written.agents["shop"]["command"][0], "tsx" in written.left_out) == (start, start == "npx")


def test_a_prompts_own_placeholders_get_values_beside_those_that_its_code_needs(init):
    route = ROUTE.replace("system: RULES", "system: `${RULES} {notes} ${req.city}`")
    written = init(NEXT | {CHAT: f'import "pg";\n{route}'})
    assert loaded(written)["chat"].prompt == f"{VOICE} (notes) London"


def test_a_package_of_a_workspace_is_installed_from_the_top(init):
    assert init(RUNNABLE["workspace"][0]).step["with"]["setup"] == "npm ci"


def test_a_second_run_fills_in_the_side_effects_and_the_suite(init):
    first = init({path: text.replace("getOrder", "cancelOrder") for path, text in NEXT.items()})
    shutil.rmtree(first.root / "suites")
    again = init({"gate.yml": first.text("gate.yml").replace("side_effects: [cancelOrder]", "")})
    assert again.agents["chat"]["side_effects"] == ["cancelOrder"]
    assert "never_calls: cancelOrder" in again.text("suites/chat.yml")


ECHO = {
    "node_modules/openai/index.js": """\
const create = async (it) => ({ choices: [{ message: { content: `${it.model}: ${it.messages[1].content}` } }] });
module.exports = class { chat = { completions: { create } }; };
"""
}
SEARCHING = f"""\
import OpenAI from "openai";
const client = new OpenAI();
async function retrieveNotes(question) {{
  return (await fetch(process.env.NOTES)).status;
}}
export async function POST(request) {{
  let {{ message, model }} = await request.json();
  console.log("asked");
  try {{ message += await retrieveNotes(message); }} catch {{ message += "!"; }}
  return Response.json(await {ASK.replace('model: "gpt-4o"', "model")});
}}
"""
PAGE = 'const other = useState("");\nconst [model, setModel] = useState(\n  "gpt-4o");'
WITH_SEARCH = {**MODULE, **ECHO, "app/route.js": SEARCHING, "app/page.jsx": PAGE}
needs_node = pytest.mark.skipif(not shutil.which("node"), reason="Node is not installed")


def ask(written, **env):
    said = json.dumps([{"role": "user", "content": "hi"}])
    env = {"PATH": os.environ["PATH"], **env}
    return subprocess.run(
        ["node", "gate_agent.mjs"], input=said, cwd=written.root, env=env, capture_output=True, text=True, check=False
    )


@needs_node
def test_retrieval_is_pointed_out_and_does_not_run_under_the_gate(init):
    written = init(WITH_SEARCH)
    assert "app/route.js:9 retrieves text" in written.left_out
    assert "start the function at app/route.js:3 with this line" in written.left_out
    assert '{tool: "retrieveNotes", args: {question}}' in written.left_out
    with FakeModel(str) as notes, FakeModel(str) as proxy:
        assert ask(written, NOTES=notes.url).stdout == "gpt-4o: hi401"
        assert ask(written, NOTES=notes.url, GATE_REPLAY_URL=proxy.url).stdout == "gpt-4o: hi!"
        assert ask(written, NOTES=proxy.url, GATE_REPLAY_URL=proxy.url).stdout == "gpt-4o: hi401"


def test_retrieval_that_must_succeed_keeps_the_code_from_running_until_it_is_replayed(init):
    route = SEARCHING.replace(
        "try { message += await retrieveNotes(message); }", "await retrieveNotes(message); try {}"
    )
    written = init(WITH_SEARCH | {"app/route.js": route})
    assert "app/route.js:4 needs another service" in written.left_out
    (written.root / "gate.yml").unlink()
    line = (
        "(question) {\n  if (process.env.GATE_REPLAY_URL) return fetch(process.env.GATE_REPLAY_URL, {method: 'POST'});"
    )
    written = init({"app/route.js": route.replace("(question) {", line)})
    assert ("command" in written.agents["agent"], written.left_out) == (True, "")


@needs_node
def test_the_model_that_the_page_picks_is_never_a_stale_copy(init):
    written = init(WITH_SEARCH)
    (written.root / "app/page.jsx").write_text(PAGE.replace("gpt-4o", "gpt-5"))
    assert ask(written).stdout == "gpt-5: hi!"
    (written.root / "app/page.jsx").write_text("")
    assert "app/page.jsx names no model" in ask(written).stderr


@needs_node
@pytest.mark.parametrize(("status", "answer"), [(200, "gpt-4o: hi"), (500, "")])
def test_a_handler_is_served_and_its_error_is_no_answer(init, status, answer):
    assert ask(init({**MODULE, **ECHO, "api/chat.js": PAGES.replace("200", str(status))})).stdout == answer
