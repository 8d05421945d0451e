import pytest
import yaml

from tests.authoring.init.layouts import VOICE
from tests.authoring.init.test_watching import only_agent

OTHER = f'from newlib import Agent\nbot = Agent(model="gpt-5", instructions="{VOICE.strip()}", temperature=0.4)\n'
LIBRARY = {
    "kit/__init__.py": "from .web import Search\nfrom .notes import jot\n",
    "kit/web.py": (
        "raise SystemExit\nclass Search:\n    name = 'Search the web'\n    description = 'Searches.'\n"
        "    def _run(self, query: str): ...\n"
    ),
    "kit/notes.py": (
        "TOOL_SPEC = {'name': 'jot', 'inputSchema': {'json': {'type': 'object', 'required': ['text']}}}\n"
        "def jot(tool, **kwargs): ...\n"
    ),
}


def test_the_model_and_its_temperature_are_named_where_they_are_set(init):
    written = init({"desk.py": OTHER + 'helper = make(model="gpt-5", temperature=1)\n'})
    assert written.config["model"] == {
        "name": "desk.py#bot.model",
        "params": {"temperature": "desk.py#bot.temperature"},
    }
    assert "cannot write an adapter for newlib" in written.left_out


def test_one_agent_does_not_get_anothers_temperature(init):
    written = init({"desk.py": OTHER, "shop.py": OTHER.replace(", temperature=0.4", "").replace("bot", "a")})
    assert written.agents["a"]["model"] == {"name": "shop.py#a.model", "params": {}}


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ('import os\nllm = os.getenv("LLM_MODEL", "acme-7b")', "desk.py#llm"),
        ('A = make(model="gpt-5")\nB = make(model="gpt-5")', "gpt-5"),
        ('MODELS = pick(["gpt-5"])', "gpt-5"),
    ],
)
def test_a_name_is_copied_only_if_it_has_no_one_place(init, code, name):
    agent = OTHER.replace('model="gpt-5", ', "").replace(", temperature=0.4", "")
    assert init({"desk.py": agent + code}).config["model"] == name


def test_an_installed_librarys_tools_are_read_and_the_rest_are_listed(init, tmp_path_factory, monkeypatch):
    site = tmp_path_factory.mktemp("env") / "lib/python3.12/site-packages"
    (site / "kit").mkdir(parents=True)
    for path, text in LIBRARY.items():
        (site / path).write_text(text, encoding="utf-8")
    monkeypatch.setenv("VIRTUAL_ENV", str(site.parents[2]))
    tools = "tools=[Search(description='Finds news.'), jot, Absent()]"
    code = "from kit import Search, jot\nfrom gone import Absent\n" + OTHER.replace("temperature=0.4", tools)
    written = init({"desk.py": code, "requirements.txt": "kit"})
    [agent] = written.agents.values()
    search, jot = yaml.safe_load(written.text(agent["tools"][0]))
    assert (search["name"], search["description"]) == ("search_the_web", "Finds news.")
    assert (search["parameters"]["required"], jot["parameters"]["required"]) == (["query"], ["text"])
    assert (agent["missing_tools"], agent["side_effects"]) == (["Absent()"], ["jot"])
    assert "requirements.txt" in agent["watch"]


def test_a_prompt_that_depends_on_the_model_follows_it(init):
    code = f"""import {{ generateText }} from "ai";
import {{ auth }} from "next-auth";
const MODEL = "gpt-5";
const system = (model) => `{VOICE.strip()}${{model.includes("mini") ? " Be brief." : ""}}`;
export const answer = (model, prompt) => generateText({{ model: auth(model), system: system(model), prompt }});
"""
    written = init({"desk.ts": code})
    (written.root / "desk.ts").write_text(code.replace("gpt-5", "gpt-5-mini"))
    assert only_agent(written).prompt.endswith("Be brief.")
