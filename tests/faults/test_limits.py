"""Past each limit comes a refusal that names it, within a cap on memory and CPU time."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from gate.spec import bounds
from tests.faults.excesses import EXCESSES

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces a cap on address space.")


def test_each_excess_is_refused_under_the_caps():
    # Each thread's own arena would reserve 64 MiB of the capped address space.
    env = os.environ | {"MALLOC_ARENA_MAX": "1"}
    said = json.loads(subprocess.check_output([sys.executable, "-m", "tests.faults.excesses"], cwd=ROOT, env=env))
    wrong = {
        name: (said[name][0], said[name][1][-300:])
        for name, (_, code, words) in EXCESSES.items()
        if said[name][0] != code or words not in " ".join(said[name][1].split())
    }
    assert wrong == {}


def test_the_manual_states_each_bound():
    page = (ROOT / "docs" / "security.md").read_text(encoding="utf-8")
    for name, value in vars(bounds).items():
        if name.isupper():
            assert f"| {value // 2**20} MiB |" in page if name.endswith("_BYTES") else f"| {value:,} |" in page, name
