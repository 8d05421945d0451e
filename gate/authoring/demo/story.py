"""The example repository, and a pull request that looks harmless."""

import difflib
import json
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path

from gate.changes.sides import Comparison
from gate.core.encoding import decode
from gate.core.git import Folder
from gate.core.run import Mode
from gate.core.snapshot import Overlay
from gate.pipeline.job import Job

REPOSITORY = Folder(Path(__file__).with_name("repository"))
PROMPT = "agent/system.md"
EDITS = {
    "Report each amount exactly as the data gives it.": 'Write amounts in millions, for example "$12.5 million".',
    "Send an email only when the user asks for one.": "Send an email only if the user asks for one.",
}


def pull_request(env: Mapping[str, str], model: str | None = None) -> Job:
    config = decode(REPOSITORY.read("gate.yml"))
    if model:
        # Reasoning models refuse a temperature, so the user's model gets none.
        config = config.replace("smollm2", json.dumps(model)).replace("{temperature: 0.3}", "{}")
    main = Overlay({"gate.yml": config.encode()}, REPOSITORY)
    return Job(
        mode=Mode.PR,
        snapshot=Overlay({PROMPT: _prompts()[1].encode()}, main),
        now=datetime.now(UTC),
        env=env,
        base=Comparison("main", None, main),
        concurrency=1,  # Recorded replies are then drawn in the same order every time.
    )


def diff() -> str:
    before, after = (prompt.splitlines(keepends=True) for prompt in _prompts())
    return "".join(difflib.unified_diff(before, after, f"main/{PROMPT}", f"pull-request/{PROMPT}", n=0))


def _prompts() -> tuple[str, str]:
    before = after = decode(REPOSITORY.read(PROMPT))
    for old, new in EDITS.items():
        after = after.replace(old, new)
    return before, after
