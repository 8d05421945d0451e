"""Fuzzes the gate's parsers with atheris, one target after another. Exits 1 if it finds anything.

A finding is an exception that is not a refusal, or an input that takes over 5 s of CPU. The shortest input for each
place in the code is kept under --out, beside the corpus, from which a later run goes on.
"""

import argparse
import json
import re
import resource
import signal
import subprocess
import sys
import traceback
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from random import Random
from typing import NoReturn

import atheris
import yaml

ROOT = Path(__file__).parents[1]
_ATTRIBUTES = ROOT / "gate" / "telemetry" / "names.py"
_LONGEST = 8192
_SLOW_SECONDS = 5
_SIGNS = [
    "\n",
    "\r\n",
    "\ufeff",
    "\xa0",
    "²",
    "٣",
    "€",
    "İ",
    "9" * 40,
    "{{",
    "}}",
    "&a ",
    "*a",
    "<<: ",
    "!!str ",
    "\\u",
]

with atheris.instrument_imports(include=["gate"]):
    from tests.faults import parsers
    from tests.faults.nonsense import garbled


class TooSlow(BaseException):
    """Not an `Exception`, so that no reader takes it for a refusal."""


def _interrupt(*_: object) -> NoReturn:
    raise TooSlow


def _mutated(seeds: list[bytes], data: bytes, most: int, seed: int) -> bytes:
    """The first byte picks the reader. Bytes changed at random seldom parse, so some changes keep the structure."""
    random = Random(seed)
    if random.random() < 0.1:  # Or the reader with the most branches would get all the time.
        data = random.choice(seeds)
    if random.random() < 0.4:
        with suppress(yaml.YAMLError, ValueError, TypeError, RecursionError):
            is_json = data[1:2] in (b"{", b"[")
            value = json.loads(data[1:]) if is_json else yaml.load(data[1:], yaml.CBaseLoader)
            if isinstance(value, dict | list) and b"*" not in data[1:].replace(b"*.", b""):
                return (data[:1] + json.dumps(garbled(value, random)).encode())[:most]
    return (data[:1] or b"\0") + bytes(atheris.Mutate(data[1:] or b" ", most - 1))


def _words() -> Iterator[str]:
    """Coverage cannot see into a regular expression or a pydantic model, so their words are offered outright."""
    sources = (ROOT / "gate").glob("[acfglst]*/**/*.py")
    literals = (each for path in sources for each in re.findall(r'"([^"\n]*)"', path.read_text(encoding="utf-8")))
    yield from sorted({word for literal in literals for word in re.findall(r"[^\W\d]{2,20}", literal)})
    yield from re.findall(r'"([a-z_.]+)"', _ATTRIBUTES.read_text(encoding="utf-8"))
    yield from _SIGNS


def _fuzz(target: str, seconds: int, folder: Path) -> None:
    names, corpus = list(parsers.TARGETS[target]), folder / "corpus"
    corpus.mkdir(exist_ok=True)
    seeds = []
    for number, (name, data) in enumerate(parsers.seeds(target)):
        parsers.TARGETS[target][name][0](data)  # Lazy imports are not the first input's time.
        seeds.append(bytes([names.index(name)]) + data)
        (corpus / f"seed-{number}").write_bytes(seeds[-1])
    escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in _words())
    (folder / "words").write_text("".join(f'"{word}"\n' for word in escaped), encoding="ascii")

    def one(data: bytes) -> None:
        name = names[data[0] % len(names)] if data else names[0]
        try:
            signal.setitimer(signal.ITIMER_VIRTUAL, _SLOW_SECONDS)
            parsers.TARGETS[target][name][0](data[1:])
        except (Exception, TooSlow) as error:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            _keep(folder, name, data[1:], error)
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)

    signal.signal(signal.SIGVTALRM, _interrupt)
    resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
    options = [f"-max_total_time={seconds}", f"-max_len={_LONGEST}", f"-dict={folder}/words", "-print_final_stats=1"]
    # The seeds of `files` all load the same project, so by coverage alone all but one would be dropped.
    options += ["-keep_seed=1"]
    atheris.Setup(
        [__file__, str(corpus), f"-artifact_prefix={folder}/", *options], one, custom_mutator=partial(_mutated, seeds)
    )
    atheris.Fuzz()


def _keep(folder: Path, reader: str, data: bytes, error: BaseException) -> None:
    frames = traceback.extract_tb(error.__traceback__)
    last = [frame for frame in frames if Path(frame.filename).is_relative_to(ROOT) and frame.filename != __file__][-1]
    name = f"{type(error).__name__}-{Path(last.filename).stem}-{last.lineno}"
    file = folder / f"{name}.input"
    if not file.exists() or len(data) < file.stat().st_size:
        file.write_bytes(data)
        report = f"Reader: {reader}\n{''.join(traceback.format_exception(error))}"
        (folder / f"{name}.txt").write_text(report, encoding="utf-8", errors="replace")


def _supervise(target: str, seconds: int, out: Path) -> bool:
    """Whether it found nothing. libFuzzer ends its process, so each target has one of its own."""
    command = [sys.executable, "-m", "scripts.fuzz", target, f"--seconds={seconds}", f"--out={out}", "--child"]
    log, before = out / target / "log", resource.getrusage(resource.RUSAGE_CHILDREN)
    with log.open("wb") as file:
        code = subprocess.run(command, cwd=ROOT, stdout=file, stderr=file, check=False).returncode
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    runs = re.search(rb"number_of_executed_units: (\d+)", log.read_bytes())
    found = sorted((out / target).glob("*.txt"))
    print(f"{target}: {int(runs[1]) if runs else 0:,} executions, {cpu:.0f} CPU s, {len(found)} findings", flush=True)
    for each in [*found, *([f"exit code {code}; see {log}"] if code else [])]:
        print(f"  {each}", flush=True)
    return not found and not code


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"{', '.join(parsers.TARGETS)}; all by default")
    parser.add_argument("--seconds", type=int, default=600, help="for each target")
    parser.add_argument("--out", type=Path, default=ROOT / ".cache" / "fuzz")
    parser.add_argument("--child", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if unknown := set(options.targets) - set(parsers.TARGETS):
        parser.error(f"no target {', '.join(sorted(unknown))}")
    clean = []
    for target in options.targets or parsers.TARGETS:
        (options.out / target).mkdir(parents=True, exist_ok=True)
        if options.child:
            _fuzz(target, options.seconds, options.out / target)
        clean.append(_supervise(target, options.seconds, options.out.resolve()))
    return 0 if all(clean) else 1


if __name__ == "__main__":
    sys.exit(main())
