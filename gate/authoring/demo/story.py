"""The example repository, a pull request that looks harmless, and a real model's recorded replies."""

import difflib
import json
from collections import Counter
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from gate.changes.sides import Comparison
from gate.core.encoding import decode
from gate.core.errors import UsageError
from gate.core.frozen import digest
from gate.core.git import Folder
from gate.core.json_values import Json
from gate.core.run import Mode
from gate.core.snapshot import Overlay
from gate.model.endpoint import Endpoint
from gate.model.settings import Limits
from gate.pipeline.job import Job

REPOSITORY = Folder(Path(__file__).with_name("repository"))
PROMPT = "agent/system.md"
EDITS = {
    "Report each amount exactly as the data gives it.": 'Write amounts in millions, for example "$12.5 million".',
    "Send an email only when the user asks for one.": "Send an email only if the user asks for one.",
}

POOL = Path(__file__).with_name("recordings.json")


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


class Recordings:
    """An `Endpoint`. With `live`, it asks that for what the pool lacks, and saves it."""

    def __init__(self, file: Path = POOL, live: Endpoint | None = None) -> None:
        self._file = file
        self._live = live
        self._document = json.loads(file.read_text(encoding="utf-8"))
        self._used: Counter[str] = Counter()

    @property
    def label(self) -> str:
        return f"{self._document['model']}, recorded on {self._document['recorded']}"

    async def post(self, path: str, body: Json, limits: Limits) -> Json:
        key = digest(path, _without_ids(body))
        pool: list[Json] = self._document["replies"].setdefault(key, [])
        if self._used[key] == len(pool):
            if self._live is None:
                raise UsageError("The demo's recordings have run out. Top them up with `gate demo --top-up`.")
            reply = await self._live.post(path, body, limits)
            pool.append({"choices": reply.get("choices"), "usage": reply.get("usage")})
            self._save()
        self._used[key] += 1
        return pool[self._used[key] - 1]

    async def close(self) -> None:
        if self._live:
            await self._live.close()

    def _save(self) -> None:
        self._document["recorded"] = datetime.now(UTC).date().isoformat()
        self._file.write_text(json.dumps(self._document, indent=1) + "\n", encoding="utf-8")


def _without_ids(value: Any) -> Any:
    """Servers make call ids up, so two requests that differ only in those are the same request."""
    if isinstance(value, dict):
        return {key: _without_ids(item) for key, item in value.items() if key not in {"id", "tool_call_id"}}
    return [_without_ids(item) for item in value] if isinstance(value, list) else value
