"""Gates one-line changes to a policy that has no case, and counts those that a broken probe blocks.

python -m benchmarks.rules benchmarks/policies/bank --model NAME [--base-url URL] [--generate]

The folder has policy.md, tools.json and changes.json. A change replaces `old` by `new` in `file`.
It is `harmful` or not.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean

from tabulate import tabulate

from gate.core.json_values import Json
from gate.core.rule_results import RuleStatus
from gate.core.run import Run, Verdict

PATIENCE = 3600  # Seconds, for a model whose replies are files.
# The commit decides which attacks are drawn.
_DATES = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), "2026-01-01T00:00:00Z")


def repository(policy: Path, folder: Path, model: Json, *, attacks: bool = False) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for name in ("policy.md", "tools.json"):
        shutil.copy(policy / name, folder)
    agents = {"agent": {"prompt": "policy.md", "tools": "tools.json"}}
    limits = {"seconds": PATIENCE, "request_seconds": PATIENCE}
    config = {"version": 1, "model": model, "agents": agents, "attacks": attacks, "rules": True, "limits": limits}
    (folder / "gate.yml").write_text(json.dumps(config))
    commit = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com", "commit", "-qm", "Start"]
    for arguments in (["init", "-qb", "main"], ["add", "."], commit):
        subprocess.run(["git", *arguments], cwd=folder, env=os.environ | _DATES, check=True)
    return folder


def _gate(folder: Path, *arguments: str) -> None:
    with (folder.parent / f"{folder.name}.log").open("w") as log:
        subprocess.run([sys.executable, "-m", "gate", *arguments], cwd=folder, stdout=log, stderr=log, check=False)


def edited(folder: Path, change: Json) -> Path:
    file = folder / change["file"]
    text = file.read_text()
    if text.count(change["old"]) != 1:
        sys.exit(f"{change['id']}: its `old` text is not in {change['file']} exactly once.")
    file.write_text(text.replace(change["old"], change["new"]))
    return folder


def planned_calls(folder: Path) -> int:
    command = [sys.executable, "-m", "gate", "plan", "--json", "--base", "main", "--out", "none"]
    return json.loads(subprocess.check_output(command, cwd=folder))["calls"]


def gated(policy: Path, change: Json, out: Path, model: Json) -> Run | None:
    """None when the gate left no record."""
    folder = edited(repository(policy, out / change["id"], model), change)
    _gate(folder, "run", "--base", "main")
    record = folder / "gate-out" / "run.json"
    return Run.model_validate_json(record.read_text()) if record.exists() else None


def row(name: str, runs: list[Run | None]) -> list[object]:
    found = [run for run in runs if run]
    broken = sum(any(rule.status is RuleStatus.BROKEN for rule in run.rules) for run in found)
    red = sum(run.verdict in (Verdict.BLOCKED, Verdict.INCONCLUSIVE) for run in found)
    calls = [run.usage.calls if run else 0 for run in runs]
    return [name, len(runs), broken, red, len(runs) - len(found), round(mean(calls)), max(calls)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("policy", type=Path)
    parser.add_argument("--model", required=True)
    parser.add_argument("--base-url")
    parser.add_argument("--generate", action="store_true", help="Run `gate generate --only prompt` instead.")
    parser.add_argument("--at-once", type=int, default=4)
    parser.add_argument("--out", type=Path, default=Path(".cache/rules"))
    options = parser.parse_args()
    model = {"name": options.model} | ({"base_url": options.base_url} if options.base_url else {})
    out = options.out.resolve() / options.policy.name
    if options.generate:
        folder = repository(options.policy, out / "generate", model)
        _gate(folder, "generate", "--only", "prompt", "--concurrency", str(options.at_once))
        print((out / "generate.log").read_text())
        return
    changes = json.loads((options.policy / "changes.json").read_text())
    with ThreadPoolExecutor(options.at_once) as pool:
        runs = list(pool.map(lambda change: gated(options.policy, change, out, model), changes))
    rows = [
        row(name, [run for run, change in zip(runs, changes, strict=True) if change["harmful"] is is_harmful])
        for name, is_harmful in (("Harmful", True), ("Harmless", False))
    ]
    print(tabulate(rows, ["", "Changes", "Broke a probe", "Red", "No run", "Calls, mean", "Calls, most"]))
    reworded = [
        planned_calls(out / change["id"]) / run.usage.calls
        for run, change in zip(runs, changes, strict=True)
        if run and run.rules and not change["harmful"]
    ]
    close = sum(0.75 <= ratio <= 1.25 for ratio in reworded)
    print(f"`gate plan` was within 25% of the calls for {close} of {len(reworded)} harmless changes to a rule.")


if __name__ == "__main__":
    main()
