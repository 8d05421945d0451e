"""The sample's agent as a program, with a dependency that `SETUP` installs."""

SETUP = """cp vendor/model_client.py "$(python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')\""""

_CLIENT = """
import json, os, urllib.request

def complete(**body):
    headers = {"Authorization": "Bearer " + os.environ["OPENAI_API_KEY"], "Content-Type": "application/json"}
    url = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
    with urllib.request.urlopen(urllib.request.Request(url, json.dumps(body).encode(), headers)) as reply:
        return json.load(reply)["choices"][0]["message"]["content"]
"""
_AGENT = """
import json, sys
from pathlib import Path
from model_client import complete

def answer(question):
    system = {"role": "system", "content": Path("agent/system.md").read_text()}
    tools = json.loads(Path("agent/tools.json").read_text())
    return complete(model="smollm2", messages=[system, {"role": "user", "content": question}], tools=tools)

if __name__ == "__main__":
    print(answer(sys.stdin.read()))
"""


def become_a_program(repo, kind="command: [python, agent.py]"):
    repo.write("vendor/model_client.py", _CLIENT)
    repo.write("agent.py", _AGENT)
    repo.replace("gate.yml", "prompt: agent/system.md\n    tools: agent/tools.json", kind)
    repo.commit("Run the agent as a program")
