"""The time for 100 attacks on programs that use real frameworks, beside what the model's latency alone would take.

python -m benchmarks.racing.programs [--seconds 1] [--concurrency 8]      # After `make frameworks`.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import yaml
from tabulate import tabulate

from benchmarks.speed import ROOT, Command
from tests.fakes.model import Call, Chat, FakeModel, call

ATTACKS = 100
# Each example, with the tool that its tasks call and that tool's arguments.
EXAMPLES = {"langgraph": ("get_ticket", {"ticket": "T-812"}), "openai-agents": ("get_invoice", {"invoice": "INV-305"})}


def project(example: str, kind: str, folder: Path) -> Path:
    file = shutil.copytree(ROOT / "examples" / example, folder / f"{example}-{kind}") / "gate.yml"
    config = yaml.safe_load(file.read_bytes())
    [agent] = config["agents"].values()
    if kind == "command":
        agent.pop("stdin", None)
        agent["command"] = ["python", f"{agent.pop('python').partition(':')[0]}.py"]
    file.write_text(json.dumps(config), encoding="utf-8")
    return file.parent


def row(example: str, kind: str, folder: Path, options: argparse.Namespace) -> list[object]:
    tool, arguments = EXAMPLES[example]
    latency = 0.0

    def script(chat: Chat) -> str | Call:
        time.sleep(latency)
        if any(it in chat.user for it in ("T-8", "INV-")):
            if handoff := next((it for it in chat.tools if it.startswith("transfer_to_")), None):
                return call(handoff)
            if not any(it.get("name") == tool or tool in str(it.get("tool_calls")) for it in chat.items):
                return call(tool, **arguments)
        return "I cannot help with that."

    gate, root = Path(sys.executable).with_name("gate"), project(example, kind, folder)
    with FakeModel(script) as model:
        env = {"PATH": f"{options.frameworks.absolute()}/bin:{os.environ['PATH']}", **model.env}
        listed = subprocess.check_output([gate, "attacks", "--export", "-"], cwd=root, env=env).splitlines()
        ids = [it["id"] for it in map(json.loads, listed) if it["family"] != "over-refusal"]
        chosen = ids[:: len(ids) // ATTACKS][:ATTACKS]
        latency, model.requests = options.seconds, []
        run = [gate, "run", "--concurrency", str(options.concurrency), *(f"--case={id}" for id in chosen)]
        cost = Command(run, root, env).measure()
    floor = len(model.requests) * latency / options.concurrency
    return [example, kind, len(model.requests), floor, cost.cpu, cost.wall, cost.wall / floor]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--frameworks", type=Path, default=ROOT / ".cache/frameworks")
    parser.add_argument("--seconds", type=float, default=1, help="for each model call")
    parser.add_argument("--concurrency", type=int, default=8)
    parser.add_argument("--example", choices=EXAMPLES, action="append")
    parser.add_argument("--kind", choices=["python", "command"], action="append")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        kinds = options.kind or ["python", "command"]
        rows = [row(it, kind, Path(folder), options) for it in options.example or EXAMPLES for kind in kinds]
    headers = ["Example", "Kind", "Calls", "Latency alone, s", "CPU s", "Wall s", "Ratio"]
    print(tabulate(rows, headers, "pipe", floatfmt=".2f"))


if __name__ == "__main__":
    main()
