"""Time and memory of whole commands, beside pydantic-evals doing the same job. `make speed` sets it up and runs it.

python -m benchmarks.speed [--peer .cache/peer/bin/python] [--rounds 3]
"""

import argparse
import json
import os
import platform
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.racing.projects import MODEL, copy_demo, pull_request, write_project

ROOT = Path(__file__).parents[1]
RACING = ROOT / "benchmarks" / "racing"
CONCURRENCY = "64"
SHAPES = "1,000 cases", "1,000 cases with three tools"
REPORTS = {"run.json", "comment.md", "junit.xml", "report.html", "results.sarif"}
LONGEST_SECONDS = 300
RSS_UNITS_PER_MIB = 2**20 if sys.platform == "darwin" else 2**10


class Cost(NamedTuple):
    wall: float
    cpu: float
    mib: float


@dataclass(frozen=True)
class Command:
    arguments: Sequence[str | Path]
    folder: Path
    env: dict[str, str]
    verdict: str | None = None  # What its run.json must say, and of how many cases.
    cases: int = 0

    def measure(self) -> Cost:
        """This process stays small, since a child's peak memory starts at its parent's."""
        (self.folder / "gate-out" / "run.json").unlink(missing_ok=True)
        with tempfile.TemporaryFile("w+") as log:
            started = time.perf_counter()
            process = subprocess.Popen(self.arguments, cwd=self.folder, env=self.env, stdout=log, stderr=log)
            watchdog = threading.Timer(LONGEST_SECONDS, process.kill)
            watchdog.start()
            try:
                _, status, used = os.wait4(process.pid, 0)
            finally:
                watchdog.cancel()
            wall = time.perf_counter() - started
            process.returncode = os.waitstatus_to_exitcode(status)
            if process.returncode or not self._did_its_job():
                log.seek(0)
                sys.exit(f"{log.read()[-3000:]}\nThis did not do its job: {' '.join(map(str, self.arguments))}")
        return Cost(wall, used.ru_utime + used.ru_stime, used.ru_maxrss / RSS_UNITS_PER_MIB)

    def _did_its_job(self) -> bool:
        if self.verdict is None:
            return True
        out = self.folder / "gate-out"
        if not all((out / name).exists() for name in REPORTS):
            return False
        run = json.loads((out / "run.json").read_bytes())
        statuses = [case["status"] for case in run["cases"]]
        return run["verdict"] == self.verdict and statuses == ["passed"] * self.cases


@contextmanager
def model_server() -> Iterator[str]:
    command = [sys.executable, RACING / "model.py"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        yield f"http://127.0.0.1:{int(server.stdout.readline())}"


def measure_all(folder: Path, url: str, peer_python: Path, rounds: int) -> dict[str, Cost]:
    env = {"PATH": os.environ["PATH"], "OPENAI_BASE_URL": f"{url}/v1", "OPENAI_API_KEY": "placeholder-key"}
    projects = {cases: write_project(folder / str(cases), cases) for cases in (15, 1000, 10_000)}
    sample = ROOT / "gate/authoring/demo/repository"
    with_tools = write_project(folder / "tools", 1000, sample / "agent")
    gate, small = Path(sys.executable).with_name("gate"), projects[15]

    def ours(cases: int, project: Path | None = None) -> Command:
        return Command([gate, "run", "--concurrency", CONCURRENCY], project or projects[cases], env, "pass", cases)

    def theirs(cases: int, project: Path | None = None) -> Command:
        arguments = [peer_python, RACING / "peer.py", "dataset.yaml", MODEL, CONCURRENCY]
        return Command(arguments, project or projects[cases], env)

    action = [sys.executable, "-I", ROOT / "entrypoint.py"]
    demo = copy_demo(sample, folder / "demo")
    quick = {
        "pydantic-evals, 15 cases": theirs(15),
        "gate, 15 cases": ours(15),
        "gate --help": Command([gate, "--help"], small, env),
        "gate, skipped PR": Command([gate, "run", "--base", "main~"], small, env, "skipped"),
        "gate, skipped PR, with attacks": Command([gate, "run", "--base", "main~"], demo, env, "skipped"),
        "Action, skipped PR": Command(action, small, env | pull_request(small, url), "skipped"),
        "Action, skipped PR, with attacks": Command(action, demo, env | pull_request(demo, url), "skipped"),
    }
    for command in quick.values():
        command.measure()  # Leaves bytecode, as an installer does, and warms the file cache.
    commands = dict(quick)
    for shape, project in zip(SHAPES, (None, with_tools), strict=True):
        commands |= {f"pydantic-evals, {shape}": theirs(1000, project), f"gate, {shape}": ours(1000, project)}
    taken = [{name: command.measure() for name, command in commands.items()} for _ in range(rounds)]
    costs = {name: Cost(*map(median, zip(*(each[name] for each in taken), strict=True))) for name in commands}
    return costs | {"gate, 10,000 cases": ours(10_000).measure()}


def targets(costs: dict[str, Cost]) -> list[tuple[str, float, float]]:
    """Each measure, its value, and the most that it may be."""
    ours, large, small = costs["gate, 1,000 cases"], costs["gate, 10,000 cases"], costs["pydantic-evals, 15 cases"]
    idle = [name for name in costs if "skipped" in name or "--help" in name]
    return [
        *(
            (
                f"{it}: wall time over pydantic-evals'",
                costs[f"gate, {it}"].wall / costs[f"pydantic-evals, {it}"].wall,
                0.7,
            )
            for it in SHAPES
        ),
        *((f"{shape}: MiB", costs[f"gate, {shape}"].mib, 100) for shape in SHAPES),
        *(
            (f"{name}: wall time over pydantic-evals' for 15 cases", costs[name].wall / small.wall, 0.25)
            for name in idle
        ),
        ("10,000 cases: CPU over that of 1,000", large.cpu / ours.cpu, 11),
        ("10,000 cases: MiB", large.mib, 400),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", type=Path, default=ROOT / ".cache/peer/bin/python", help="has pydantic-evals")
    parser.add_argument("--rounds", type=int, default=3, choices=range(1, 16), metavar="N")
    options = parser.parse_args()
    if not options.peer.exists():
        parser.error(f"{options.peer} does not exist. `make speed` installs pydantic-evals there.")
    with tempfile.TemporaryDirectory() as folder, model_server() as url:
        costs = measure_all(Path(folder), url, options.peer.absolute(), options.rounds)

    from tabulate import tabulate

    print(
        f"{os.cpu_count()} cores, Python {platform.python_version()}. Medians of {options.rounds}; 10,000 ran once.\n"
    )
    rows = [(name, *cost) for name, cost in costs.items()]
    print(tabulate(rows, ("Command", "Wall s", "CPU s", "MiB"), "pipe", floatfmt=("", ".2f", ".2f", ".0f")), end="\n\n")
    results = [(name, f"{value:.3g}", most, "yes" if value <= most else "no") for name, value, most in targets(costs)]
    print(tabulate(results, ("Measure", "Measured", "At most", "Met"), "pipe"))


if __name__ == "__main__":
    main()
