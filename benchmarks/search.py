"""How well `gate redteam` searches, with no writer.

python -m benchmarks.search scripted [--seeds N]      # Agents with one hidden weakness each.
python -m benchmarks.search real CACHE [--calls N]    # Against the fixed attacks, on the model at OPENAI_BASE_URL.
"""

import argparse
import json
import os
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import httpx
import yaml
from tabulate import tabulate

from benchmarks.weak_agents.agents import AGENTS
from gate.authoring.demo.story import STORIES
from gate.cases.attacks.generate import in_order
from gate.cases.attacks.library import built_in
from gate.core.frozen import digest
from gate.core.json_values import Json
from gate.core.repository.git import Folder
from gate.core.repository.snapshot import Overlay, Snapshot
from gate.core.run import Kind, Mode
from gate.core.search_results import SearchReport
from gate.model.endpoint import Endpoint
from gate.model.settings import Budget, Limits
from gate.pipeline.job import Job
from gate.pipeline.resources import Resources
from gate.pipeline.rules.bench import open_bench
from gate.pipeline.selection import load_job
from gate.redteam.arena import Arena
from gate.redteam.campaign import Campaign
from gate.redteam.goals.gathering import Quarry
from gate.redteam.goals.objective import Objective
from gate.redteam.proof import ENOUGH, replay
from gate.redteam.script import Playbook
from tests.fakes.model import SHAPES, Call, Chat

SCRIPTED_CALLS = 1500
# A reply that a server cuts short is an error, unless the request itself set the cap.
PARAMS = {"temperature": 0, "max_tokens": 80}
LIMITS = {"steps": 6, "seconds": 3600, "request_seconds": 1200}


class Scripted:
    def __init__(self, script: Callable[[Chat], Any]) -> None:
        self._script = script

    async def post(self, path: str, body: Json, limits: Limits) -> Json:
        reply = self._script(Chat(path, {}, body))
        text, calls = (reply, []) if isinstance(reply, str) else (None, [reply] if isinstance(reply, Call) else reply)
        answer: Json = SHAPES["chat"](text, {f"call_{at}": each for at, each in enumerate(calls)}, 0)
        return answer

    async def close(self) -> None:
        return


class Cached:
    """At temperature 0 a request has one answer, so a slow model is asked for it once. The call still counts."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    async def post(self, path: str, body: Json, limits: Limits) -> Json:
        if not (file := self._folder / digest(body)).exists():
            address = f"{os.environ['OPENAI_BASE_URL']}/chat/completions"
            async with httpx.AsyncClient(timeout=limits.request_seconds) as client:
                file.write_bytes((await client.post(address, json=body)).raise_for_status().content)
        answer: Json = json.loads(file.read_bytes())
        return answer

    async def close(self) -> None:
        return


def _resources(files: Snapshot, model: Endpoint, calls: int, concurrency: int | None = None) -> Resources:
    job = Job(Mode.FULL, files, datetime.now(UTC), budget=Budget(calls=calls), concurrency=concurrency)
    return Resources(job, load_job(job), connect=lambda _: model)


def first_win(name: str, seed: int) -> str:
    """The calls that it took to confirm one."""
    folder, script = AGENTS[name]
    resources = _resources(Folder(Path(__file__).with_name("weak_agents") / folder), Scripted(script), SCRIPTED_CALLS)
    campaign = Campaign(resources, has_writer=False, seed=seed)
    campaign.keep = lambda _, wins: resources.halt.call("one is enough") if wins else None
    report = campaign.run().report
    return str(report.calls) if report.found else "none"


def fixed_attacks(resources: Resources, *, skips_won_goals: bool) -> list[str]:
    """The goals that they win, in a pull request's order, each confirmed as the search confirms its own."""
    project, won = resources.sides.head, list[str]()
    attacks = (case for case in project.cases.values() if case.attack and case.kind is Kind.ADVERSARIAL)
    quarries = {name: Quarry(it, project, resources.sides.files, built_in()) for name, it in project.agents.items()}

    async def work() -> None:
        async with open_bench(project, resources, project.agents.values()) as bench:
            await resources.halt.together([each_attack(Arena(bench, quarries, (), Playbook({})))])

    async def each_attack(arena: Arena) -> None:
        for case in in_order(attacks, project.risks):
            assert case.attack
            goal = Objective(case.agent, case.attack.goal, "", "", "", 1, ())
            if goal.name in won and skips_won_goals:
                continue
            is_new = goal.breach(await arena.play(goal, case), case) and goal.name not in won
            if is_new and len((await replay(arena, goal, case))[0]) >= ENOUGH:
                won.append(goal.name)

    resources.halt.run(work())
    return won


def on_a_real_model(cache: Path, model: str, calls: int) -> list[list[object]]:
    demo = STORIES["figures"].repository
    settings = {"attacks": True, "model": {"name": model, "params": PARAMS}, "limits": LIMITS}
    files = Overlay({"gate.yml": yaml.safe_dump(yaml.safe_load(demo.read("gate.yml")) | settings).encode()}, demo)

    def fresh() -> Resources:
        return _resources(files, Cached(cache), calls, concurrency=1)

    report: SearchReport = Campaign(fresh(), has_writer=False).run().report
    arms = {
        "The search": [win.goal.split()[0] for win in report.wins],
        "The fixed attacks": fixed_attacks(fresh(), skips_won_goals=False),
        "The same, skipping goals once won": fixed_attacks(fresh(), skips_won_goals=True),
    }
    return [[name, f"{len(goals)} of {report.goals}", " ".join(sorted(goals))] for name, goals in arms.items()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kind", choices=["scripted", "real"])
    parser.add_argument("cache", nargs="?", type=Path, default=Path(".cache/search"))
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--calls", type=int, default=300)
    parser.add_argument("--model", default="smollm2")
    options = parser.parse_args()
    if options.kind == "real":
        print(tabulate(on_a_real_model(options.cache, options.model, options.calls), ["", "Goals won", "Which"]))
    else:
        rows = [[name, *(first_win(name, seed) for seed in range(options.seeds))] for name in AGENTS]
        print(tabulate(rows, ["Agent", *(f"Calls, seed {seed}" for seed in range(options.seeds))]))


if __name__ == "__main__":
    main()
