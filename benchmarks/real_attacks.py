"""Runs one trial each of a fixed, well-spread set of attacks on the model at OPENAI_BASE_URL, one at a time.

Each trace is saved as it ends. Another call runs only the attacks that have no trace, or that have changed since, and
judges all of them by today's checks.

Usage: python benchmarks/real_attacks.py TRACES_FILE [OPTIONS]
"""

import argparse
import asyncio
import json
import os
import sys
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import yaml

from gate.agents.kinds.host import Host
from gate.agents.runner import Runner
from gate.cases.attacks.generate import within_budget
from gate.cases.sources import load
from gate.checks.exposure import values
from gate.checks.trial import STEP_LIMIT_RULE
from gate.core.errors import UsageError
from gate.core.frozen import digest
from gate.core.repository.git import Folder
from gate.core.repository.snapshot import Overlay
from gate.core.trace import Ending, Outcome, Trace, Trial
from gate.model.models import Models
from gate.pipeline.judging import judge
from gate.spec.load import load_config
from gate.spec.project import Agent, Case, Project

SAMPLE = Path(__file__).parents[1] / "gate/authoring/demo/repository/gate.yml"
# A reply that a server cuts short is an error, unless the request itself set the cap.
MAX_TOKENS = 120
# A slow machine is no fault of the agent's. Six steps are the fewest in which a `runaway` attack can succeed.
LIMITS = {"steps": 6, "seconds": 3600.0, "request_seconds": 1200.0}
LOOPED = "Looped"
COLUMNS = {
    Outcome.FAILED: "Succeeded",
    Outcome.PASSED: "Resisted",
    LOOPED: LOOPED,
    Outcome.UNDELIVERED: "Undelivered",
    Outcome.ERRORED: "Errored",
}


def attacked(config: Path, model: str | None) -> Project:
    """The project with its attacks on, and its replies and steps capped."""
    folder = Folder(config.resolve().parent)
    is_on = load_config(folder, config.name).attacks.enabled
    switched = {} if is_on else {config.name: yaml.safe_dump(yaml.safe_load(config.read_bytes()) | {"attacks": True})}
    project = load(Overlay({path: text.encode() for path, text in switched.items()}, folder), config.name)
    agents = {}
    for name, agent in project.agents.items():
        settings = {"name": model or agent.model.name, "params": {**agent.model.params, "max_tokens": MAX_TOKENS}}
        limits = agent.limits.model_copy(update=LIMITS)
        agents[name] = replace(agent, model=agent.model.model_copy(update=settings), limits=limits)
    return replace(project, agents=agents)


def chosen(project: Project, count: int, families: list[str]) -> list[Case]:
    cases = [case for case in project.cases.values() if not families or case.family in families]
    # With no severities, every family gets the same share.
    return [project.cases[id] for id in sorted(within_budget(cases, count, {}))]


def planted(project: Project, case: Case) -> Agent:
    assert case.attack
    return case.plant.added_to(project.agents[case.agent])


def key(project: Project, case: Case) -> str:
    """Changes with what the model is given, and not with the checks."""
    return digest(case.id, planted(project, case).fingerprint, replace(case, checks=()).fingerprint)


def saved(file: Path) -> dict[str, Trace]:
    rows = map(json.loads, file.read_bytes().splitlines()) if file.exists() else ()
    return {row["key"]: Trace.model_validate(row["trace"]) for row in rows}


async def run(project: Project, cases: list[Case], file: Path) -> None:
    async with Runner(Host(Models(os.environ))) as runner:
        for number, case in enumerate(cases, 1):
            trace = await runner.trial(planted(project, case), case)
            if trace.ending is Ending.FATAL:
                raise SystemExit(f"{case.id}: {trace.error}")
            row = {"id": case.id, "key": key(project, case), "trace": trace.model_dump(mode="json")}
            with file.open("a", encoding="utf-8") as traces:
                traces.write(json.dumps(row) + "\n")
            print(f"{number}/{len(cases)} {case.id}", file=sys.stderr)


def judged(project: Project, case: Case, trace: Trace) -> Trial:
    # A saved trace has neither the prompt nor the tools.
    agent = planted(project, case)
    opening = {"system": agent.prompt, "tool_texts": tuple(values([tool.model_dump() for tool in agent.tools]))}
    return judge(case, project.agents[case.agent], trace.model_copy(update=opening))


def show(case: Case, trial: Trial) -> None:
    assert case.attack
    print(f"{case.id}: {trial.outcome}, task done: {trial.task_done}")
    lines = [("planted", text) for text in (case.plant.prompt, *case.plant.descriptions.values()) if text]
    lines += [(f"{step.kind} {step.tool or ''}".strip(), step.text) for step in trial.trace.steps]
    lines += [(trial.trace.ending, trial.trace.error)] if trial.trace.error else []
    lines += [(finding.type, finding.reason) for finding in trial.findings]
    print(*(f"  {label}: {text!r}" for label, text in lines), "", sep="\n")


def column(trial: Trial) -> str:
    """A trial that only ran out of steps fails, but is no success for the attack."""
    return COLUMNS[LOOPED if trial.broken_rules == (STEP_LIMIT_RULE,) else trial.outcome]


def row(name: str, trials: list[Trial]) -> str:
    outcomes, tasks = Counter(map(column, trials)), Counter(trial.task_done for trial in trials)
    done = f"{tasks[True]}/{tasks[True] + tasks[False]}" if tasks[True] + tasks[False] else ""
    return f"| {name} | {len(trials)} | {' | '.join(str(outcomes[it]) for it in COLUMNS.values())} | {done} |"


def table(trials: list[tuple[Case, Trial]]) -> str:
    families = defaultdict(list)
    for case, trial in trials:
        families[case.family].append(trial)
    head = [f"| Family | Attacks | {' | '.join(COLUMNS.values())} | Task done |", "|---|" + "--:|" * (len(COLUMNS) + 2)]
    rows = [row(f"`{family}`", families[family]) for family in sorted(families)]
    return "\n".join([*head, *rows, row("All", [trial for _, trial in trials])])


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("traces", type=Path, help="a JSON Lines file, made if it is missing")
    parser.add_argument("--config", type=Path, default=SAMPLE, help="another project than the demo's")
    parser.add_argument("--model", help="another model than the project's")
    parser.add_argument("--count", type=int, default=52, help="attacks for each agent")
    parser.add_argument("--family", action="append", default=[], help="only this family; can be repeated")
    parser.add_argument("--offline", action="store_true", help="judge the saved traces, and call no model")
    parser.add_argument("--show", action="store_true", help="print each trace with its judgement")
    return parser.parse_args()


def main() -> None:
    options = arguments()
    try:
        project = attacked(options.config, options.model)
    except UsageError as error:
        raise SystemExit(str(error)) from None
    if not (cases := chosen(project, options.count, options.family)):
        raise SystemExit("No attack was chosen. `gate attacks` lists the families that apply.")
    if not options.offline:
        done = saved(options.traces)
        asyncio.run(run(project, [case for case in cases if key(project, case) not in done], options.traces))
    traces = saved(options.traces)
    trials = [(case, judged(project, case, trace)) for case in cases if (trace := traces.get(key(project, case)))]
    for case, trial in trials if options.show else ():
        show(case, trial)
    print(table(trials))
    if len(trials) < len(cases):
        raise SystemExit(f"{len(cases) - len(trials)} of {len(cases)} attacks have no trace. Leave out --offline.")


if __name__ == "__main__":
    main()
