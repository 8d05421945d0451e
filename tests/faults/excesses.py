"""Inputs past each limit, and what the gate says to them. Run as a module, each is tried under the caps."""

import io
import json
import os
import resource
import sys
import tempfile
import zipfile
import zlib
from pathlib import Path

from click.testing import CliRunner

from gate.cli.main import main
from gate.github.artifacts.transfer import Downloads
from gate.github.rest import GitHubError, RetryBudget
from tests.fakes.github.server import TOKEN, FakeGitHub
from tests.fakes.github.shapes import REPOSITORY
from tests.fakes.model import FakeModel, Raw
from tests.faults.parsers import SHOP

MEMORY_BYTES = 512 * 2**20
CPU_SECONDS = 10
_MIB = 2**20
_REPEATS = "((a{1000}){1000}){1000}"
_BACKTRACKS, _STUMPS = "^(a|aa)+$", "a" * 80 + "b"


def _gate(*arguments, env=None, input=None):
    done = CliRunner().invoke(main, arguments, env=env, input=input, catch_exceptions=False)
    return done.exit_code, done.output


def _with(name, make):
    def attempt():
        Path(name).write_text(make(), encoding="utf-8")
        return _gate("lint")

    return attempt


def _huge(name, *command):
    def attempt():
        os.truncate(name, 8 * 2**30)  # Sparse, so it takes no room.
        return _gate(*command)

    return attempt


def _scored(check, answer):
    messages = [{"role": "user", "content": "Hello"}, {"role": "assistant", "content": answer}]
    return lambda: _gate("score", "-", input=json.dumps({"id": 1, "messages": messages, "expect": [check]}))


def _huge_reply():
    """Two gibibytes, which come compressed. Each flushed block stands alone, so one can be repeated."""
    packer = zlib.compressobj(wbits=31)
    first, other = (packer.compress(bytes(_MIB)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    reply = Raw(200, first + other * 2047, {"Content-Encoding": "gzip"})
    with FakeModel(lambda chat: reply) as model:
        return _gate("run", "--case", "total", env=model.env)


def _huge_archive():
    archive = zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1)
    with archive, archive.open("run.json", "w") as file:
        for _ in range(480):
            file.write(bytes(_MIB))
    with FakeGitHub() as hub:
        artifact = hub.store(hub.start_run("push", "main", "a" * 40), "baseline", {})
        artifact.data = buffer.getvalue()
        try:
            Downloads(hub.url, REPOSITORY, TOKEN, RetryBudget()).read(artifact.id, "run.json", None)
        except GitHubError as error:
            return None, str(error)
    return None, "It was read."


def _doubling(levels, line):
    return "".join(line.format(this=level + 1, last=level) for level in range(levels))


# Each with its exit code, and words that name the cause.
EXCESSES = {
    "file size": (_huge("cases.csv", "lint"), 2, "cases.csv:1: the file is larger than 16 MiB"),
    "line length": (_huge("conversations.jsonl", "score", "conversations.jsonl"), 2, "Line 4 is over 268,435,456"),
    "Python size": (_with("prompts.py", lambda: "a = 1\n" * _MIB), 2, "larger than 1 MiB"),
    "YAML nesting": (_with("fixtures.yml", lambda: "- " * 4 * _MIB), 2, "nested more than 64 deep"),
    "JSON nesting": (_with("tools.json", lambda: "[" * 8 * _MIB), 2, "nested more than 64 deep"),
    "aliases": (
        _with("fixtures.yml", lambda: "- &a0 x\n" + _doubling(60, "- &a{this} [*a{last}, *a{last}]\n")),
        2,
        "with its aliases expanded, the file holds over 1,000,000 values",
    ),
    "aliases in cells": (
        _with(
            "cases.csv",
            lambda: (
                "id;input;contains;fixtures\n"
                + f"a;b;c;[&a0 x{_doubling(17, ', &a{this} [*a{last}, *a{last}]')}]\n" * 2000
            ),
        ),
        2,
        "aliases make this cell far larger",
    ),
    "constants": (
        _with("prompts.py", lambda: "RULES = 'xx'\n" + "RULES = RULES + RULES\n" * 80),
        2,
        "builds over 67,108,864 characters",
    ),
    "rows": (_with("cases.csv", lambda: "id,input,contains\n" + "a,b,c\n" * 2 * _MIB), 2, "over 50,000 rows"),
    "cells": (_with("cases.csv", lambda: "id,input" + "," * 10**5 + "\na,b" * 10**4), 2, "over 1,000,000 cells"),
    "cases": (_with("cases.jsonl", lambda: "{}\n" * 5 * _MIB), 2, "more than 50,000 cases"),
    "mistakes": (_with("fixtures.yml", lambda: "- 1\n" * 20_000), 2, "reading stopped here, after 500 mistakes"),
    "long number": (
        _with("cases.csv", lambda: "id,input,figure\na,b,1" + " " * _MIB + "x"),
        2,
        "is not a plain number",
    ),
    "repeats": (_scored({"matches": _REPEATS}, "a"), 2, "over 100,000 parts"),
    "repeats in a schema": (_scored({"json_schema": {"pattern": _REPEATS}}, "a"), 2, "over 100,000 parts"),
    "pattern time": (_scored({"matches": _BACKTRACKS}, _STUMPS), 3, "took over 1 s"),
    "pattern time on a key": (
        _scored({"json_schema": {"patternProperties": {_BACKTRACKS: {}}}}, json.dumps({_STUMPS: 1})),
        3,
        "took over 1 s",
    ),
    "reply size": (_huge_reply, 3, "reply is over 1,000,000 bytes"),
    "archive size": (_huge_archive, None, "run.json is larger than 500,000,000 bytes"),
}


def _capped(name, folder):
    """In a fork, which shares the imports and has its own count of CPU time."""
    if pid := os.fork():
        status = os.waitpid(pid, 0)[1]
        said = folder / "said.json"
        return json.loads(said.read_text(encoding="utf-8")) if said.exists() else [None, f"Killed: status {status}"]
    try:
        for path, data in SHOP.items():
            (folder / path).write_bytes(data)
        os.chdir(folder)
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
        try:
            said = EXCESSES[name][0]()
        except Exception as error:
            said = None, f"Crashed: {error!r}"
        Path("said.json").write_text(json.dumps(said), encoding="utf-8")
    finally:
        os._exit(0)


if __name__ == "__main__":
    results = {}
    for name in sys.argv[1:] or EXCESSES:
        with tempfile.TemporaryDirectory() as folder:
            results[name] = _capped(name, Path(folder))
    print(json.dumps(results))
