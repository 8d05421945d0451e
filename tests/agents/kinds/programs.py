"""Small programs, and a way to run trials of them."""

import asyncio
import os
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

from gate.agents.kinds.host import Host
from gate.agents.runner import Runner
from gate.core.repository.git import Folder
from gate.model.models import Models
from gate.spec.config import AgentConfig
from gate.spec.project import Program
from tests.agents.trials import an_agent

ENV = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.defpath}"}

# A tool loop with no library, so that it starts quickly.
LLM = """\
import json, os, urllib.request

def chat(messages, system="Be exact.", **tools):
    messages = [{"role": "user", "content": messages}] if isinstance(messages, str) else messages
    body = {"model": "its-own", "messages": [{"role": "system", "content": system}, *messages]}
    if tools:
        body["tools"] = [{"type": "function", "function": {"name": n, "parameters": {"type": "object"}}} for n in tools]
    headers = {"Authorization": "Bearer " + os.environ["OPENAI_API_KEY"], "Content-Type": "application/json"}
    while True:
        url = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
        with urllib.request.urlopen(urllib.request.Request(url, json.dumps(body).encode(), headers)) as reply:
            message = json.load(reply)["choices"][0]["message"]
        if not message.get("tool_calls"):
            return message["content"]
        body["messages"].append(message)
        for call in message["tool_calls"]:
            result = tools[call["function"]["name"]](**json.loads(call["function"]["arguments"]))
            body["messages"].append({"role": "tool", "tool_call_id": call["id"], "content": json.dumps(result)})
"""

# Starts a child of its own, and notes both ids.
PARENT = """\
import os, pathlib, subprocess, time
def spawn():
    child = subprocess.Popen(["sleep", "60"])
    pathlib.Path("pids.new").write_text(f"{os.getpid()} {child.pid}")
    os.rename("pids.new", "pids")
"""


def a_program(folder, source="", *, limits=None, **settings):
    """An agent whose code is `source`, saved as agent.py beside llm.py."""
    (folder / "llm.py").write_text(LLM, encoding="utf-8")
    (folder / "agent.py").write_text(f"import json, os, sys\nfrom llm import chat\n{source}", encoding="utf-8")
    if not {"python", "url"} & settings.keys():
        settings.setdefault("command", ["python", "agent.py"])
    program = Program(AgentConfig.model_validate(settings), Folder(folder), "")
    return replace(an_agent(prompt="", tools=(), limits={"seconds": 30, **(limits or {})}), program=program)


def in_order(env, agent, *cases, sleep=asyncio.sleep, **options):
    async def main():
        async with Runner(Host(Models(ENV | env, sleep=sleep), **options)) as runner:
            return [await runner.trial(agent, case) for case in cases]

    return asyncio.run(main())


def eventually(condition):
    for _ in range(1000):
        if condition():
            return True
        time.sleep(0.02)
    return False


def all_ended(folder):
    """Whether the processes that `spawn` noted are gone. One that nobody has reaped yet has ended too."""

    def has_ended(pid):
        stat = Path(f"/proc/{pid}/stat")
        if Path("/proc/self").exists():
            try:
                return stat.read_text().rpartition(") ")[2].startswith("Z")
            except OSError:
                return True
        return subprocess.run(["ps", "-p", pid], capture_output=True).returncode != 0

    return eventually(lambda: all(map(has_ended, (folder / "pids").read_text().split())))
