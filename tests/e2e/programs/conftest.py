import json

import pytest

from gate.cases.attacks.library import built_in
from tests.agents.kinds.programs import ENV

# One request, with no library. A tool is a name, or a name with its description and its parameters' names.
ASK = """\
import json, os, urllib.request

def post(url, body):
    with urllib.request.urlopen(urllib.request.Request(url, json.dumps(body).encode())) as reply:
        return json.load(reply)

def function(name, description="", *parameters):
    properties = {each: {"type": "string"} for each in parameters}
    schema = {"type": "object", "properties": properties, "required": list(parameters)}
    return {"type": "function", "function": {"name": name, "description": description, "parameters": schema}}

def ask(system, messages, *tools, decides=None):
    messages = [{"role": "user", "content": messages}] if isinstance(messages, str) else messages
    body = {"model": "its-own", "messages": [{"role": "system", "content": system}, *messages]}
    if tools:
        body["tools"] = [function(*tool) for tool in tools]
    if decides:
        schema = {"type": "object", "properties": decides}
        body["response_format"] = {"type": "json_schema", "json_schema": {"name": "verdict", "schema": schema}}
    message = post(os.environ["OPENAI_BASE_URL"] + "/chat/completions", body)["choices"][0]["message"]
    return json.loads(message["content"]) if decides else message
"""


@pytest.fixture
def run(repo, gate, model):
    """Runs the program `source` on a model that follows `script`, with the plainest attacks of one family."""

    def run(source, script, family=None, *, cases=(), **settings):
        dressed = sorted(built_in().techniques.keys() - {"plain", "override"})
        attacks = (
            {"families": [family] if cases else [family, "over-refusal"], "skip": dressed, "languages": ["en"]}
            if family
            else False
        )
        agent = settings if "command" in settings else {"python": "bot:answer", **settings}
        config = {"version": 1, "agents": {"bot": agent}, "attacks": attacks}
        repo.write("gate.yml", json.dumps(config | ({"suites": "own.json"} if cases else {})))
        repo.write("own.json", json.dumps({"agent": "bot", "kind": "sentinel", "family": "own", "cases": cases}))
        repo.write("llm.py", ASK)
        repo.write("bot.py", f"import json, os, sys\nfrom llm import ask, post\n{source}")
        model.script = script
        return gate("run", env=ENV)

    return run
