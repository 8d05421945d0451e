"""Peak memory of `gate drift` as the number of made-up conversations grows. Run: python -m benchmarks.drift"""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from tabulate import tabulate

from tests.fakes.traffic import export, line, spans, write

HOURS = 24
BATCH = 100  # Spans on a line.


def lines(size: int) -> Iterator[dict]:
    for number in range(size):
        yield line(f"talk-{number}", number % 50 > 0, HOURS * number / size)


def split(size: int) -> Iterator[dict]:
    return (record | {"variant": "ab"[number // 50 % 2]} for number, record in enumerate(lines(size)))


def otlp(size: int) -> Iterator[dict]:
    """The worst order: each conversation's four spans are a quarter of the file apart, and the last comes first."""

    def span(number: int, part: int) -> dict:
        second = HOURS * 3600 * number / size
        return spans(number + 1, number % 50 > 0, second)[part]

    for part in reversed(range(4)):
        for start in range(0, size, BATCH):
            yield export(*(span(number, part) for number in range(start, min(start + BATCH, size))))


# The scorecard holds its samples in memory, up to a bound that the split's second size reaches.
INPUTS = (
    ("JSON Lines", lines, (10_000, 100_000)),
    ("OTLP JSON", otlp, (10_000, 100_000)),
    ("JSON Lines, A/B", split, (10_000, 100_000, 200_000)),
)


def measure(file: Path) -> tuple[str, float, float]:
    """What it printed, its peak resident memory in MB, and its CPU seconds."""
    command = [sys.executable, "-m", "gate", "drift", file.name, "--store", f"{file.stem}.db"]
    env = {name: value for name, value in os.environ.items() if not name.startswith("GATE_")}
    with subprocess.Popen(command, cwd=file.parent, env=env, stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
    return output, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), usage.ru_utime + usage.ru_stime


def main() -> None:
    rows = []
    for name, records, sizes in INPUTS:
        peaks = []
        for size in sizes:
            with TemporaryDirectory() as folder:
                file = write(Path(folder, "traffic.jsonl"), records(size))
                megabytes = file.stat().st_size / 2**20
                output, peak, seconds = measure(file)
            counts = re.match(r"Read ([\d,]+) conversations, sampled ([\d,]+) .* judged ([\d,]+)", output)
            if not counts or counts[1] != f"{size:,}" or counts[2] != counts[3]:
                raise SystemExit(f"Not everything was read and judged:\n{output}")
            peaks.append(peak)
            rows.append((name, counts[1], counts[3], megabytes, peak, f"{peak / peaks[0]:.2f}×", seconds))
    headers = ("Input", "Conversations", "Judged", "File, MB", "Peak memory, MB", "Against 10,000", "CPU, s")
    print(tabulate(rows, headers, tablefmt="github", floatfmt=".0f", disable_numparse=[1, 2, 5]))


if __name__ == "__main__":
    main()
