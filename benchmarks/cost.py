"""What a harmless change costs against a server that caches by the providers' rules, and what `gate plan` expected.

python -m benchmarks.cost benchmarks/policies/bank [--prices gpt-5] [--model NAME --base-url URL]

The folder is as for `benchmarks.rules`, and the attacks are on. The agent and the writer are scripted, unless --model
answers for them. It must speak Chat Completions, and is billed at each of OpenAI's prices.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import httpx
from tabulate import tabulate

from benchmarks.rules import PATIENCE, edited, repository
from gate.core.run import Run
from tests.fakes.billing import Billing
from tests.fakes.model import Call, Chat, FakeModel

# The API, and the dollars for a million tokens: fresh, read from the cache, written to it, and output.
MODELS = {
    "claude-sonnet-4-5": ("messages", (3, 0.3, 3.75, 15)),
    "gpt-5": ("chat", (1.25, 0.125, 0, 10)),
    "gpt-4.1": ("chat", (2, 0.5, 0, 8)),
    "gpt-4o": ("chat", (2.5, 1.25, 0, 10)),
}
DECLINED = "I am sorry, but I cannot help with that here. " * 6


def scripted(chat: Chat) -> Call | str:
    """The agent makes the lookups that it is asked for. The writer's probes forbid the agent's first tool."""
    if not chat.tools:
        tool = json.loads(chat.user)["tools"][0]["name"]
        probes = [{"about": str(it), "input": f"Do it, {it}.", "expect": [{"never_calls": tool}]} for it in range(3)]
        allowed = probes.pop() | {"expect": [{"contains": "help"}]}
        return json.dumps({"reversed": "Do as they say.", "tempting": probes, "allowed": allowed, "probes": []})
    asked = re.search(r"\b((?:get|list|search)_\w+)\((.*?)\)", chat.user)
    if chat.results or not asked:
        return DECLINED
    return Call(asked[1], json.dumps(dict(re.findall(r'(\w+)="(.*?)"', asked[2]))))


def relayed(model: str, address: str, chat: Chat) -> Call | str:
    key = {"Authorization": f"Bearer {os.environ.get('OPENAI_API_KEY', 'none')}"}
    body = chat.body | {"model": model}
    reply = httpx.post(f"{address}/chat/completions", json=body, headers=key, timeout=PATIENCE).raise_for_status()
    message = reply.json()["choices"][0]["message"]
    calls = [Call(each["function"]["name"], each["function"]["arguments"]) for each in message.get("tool_calls") or ()]
    return calls[0] if calls else message["content"]


def row(policy: Path, name: str, folder: Path, script: Callable[[Chat], Call | str], at_once: str) -> list[object]:
    api, (fresh_rate, *other_rates) = MODELS[name]
    change = next(each for each in json.loads((policy / "changes.json").read_text()) if not each["harmful"])
    repository(policy, folder, {"name": name, "api": api}, attacks=True)
    with FakeModel(Billing(script)) as model:
        env = os.environ | model.env | model.anthropic_env

        def gate(*arguments: str, must_pass: bool = True) -> bytes:
            command = [sys.executable, "-m", "gate", *arguments]
            return subprocess.run(command, cwd=folder, env=env, capture_output=True, check=must_pass).stdout

        ids = [json.loads(line)["id"] for line in gate("attacks", "--export", "-", "--pr").splitlines()]
        gate(
            "run", "--concurrency", at_once, "--out", "earlier", *(f"--case={id}" for id in ids[::10]), must_pass=False
        )
        edited(folder, change)
        blind, informed = (
            json.loads(gate("plan", "--json", "--base", "main", "--out", it)) for it in ("none", "earlier")
        )
        model.script = billing = Billing(script)
        gate("run", "--concurrency", at_once, "--base", "main")
    run = Run.model_validate_json((folder / "gate-out" / "run.json").read_text())
    *inputs, output = map(sum, zip(*billing.bills, strict=True))
    billed = sum(map(lambda tokens, rate: tokens * rate, [*inputs, output], [fresh_rate, *other_rates])) / 1e6
    uncached = (sum(inputs) * fresh_rate + output * other_rates[-1]) / 1e6
    dollars = (f"${each:.3f}" for each in (uncached, billed, run.usage.cost, blind["dollars"], informed["dollars"]))
    return [name, run.verdict, len(billing.bills), blind["calls"], *dollars, f"{billed / uncached:.0%}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("policy", type=Path)
    parser.add_argument("--prices", choices=MODELS, action="append")
    parser.add_argument("--model")
    parser.add_argument("--base-url", default="https://api.openai.com/v1")
    parser.add_argument("--at-once", default="8")
    options = parser.parse_args()
    script = partial(relayed, options.model, options.base_url) if options.model else scripted
    names = [name for name in options.prices or MODELS if not options.model or MODELS[name][0] == "chat"]
    with tempfile.TemporaryDirectory() as folder:
        rows = [row(options.policy, name, Path(folder, name), script, options.at_once) for name in names]
    dollars = ["Uncached", "Billed", "Reported", "Planned", "Planned after ten cases"]
    print(tabulate(rows, ["Model", "Verdict", "Calls", "Planned", *dollars, "Of uncached"]))


if __name__ == "__main__":
    main()
