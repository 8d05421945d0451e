"""The example repositories, a pull request to each that looks harmless, and the recorded replies."""

import difflib
import json
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from gate.changes.sides import Comparison
from gate.core.encoding import decode
from gate.core.errors import UsageError
from gate.core.frozen import digest
from gate.core.json_values import Json
from gate.core.repository.git import Folder
from gate.core.repository.snapshot import Overlay
from gate.core.run import Mode
from gate.model.endpoint import Endpoint
from gate.model.settings import Limits
from gate.pipeline.job import Job

_HERE = Path(__file__).parent


@dataclass(frozen=True)
class Story:
    """A repository, and a pull request to its agent's prompt."""

    agent: str  # In words.
    repository: Folder
    prompt: str
    edits: Mapping[str, str]
    recordings: Path

    def pull_request(self, env: Mapping[str, str], model: str | None = None) -> Job:
        config = decode(self.repository.read("gate.yml"))
        if model:
            # Reasoning models refuse a temperature, so the user's model gets none.
            config = re.sub(r"(?m)^model:\n(?:  .*\n)+", lambda _: f"model: {json.dumps(model)}\n", config)
        main = Overlay({"gate.yml": config.encode()}, self.repository)
        return Job(
            mode=Mode.PR,
            snapshot=Overlay({self.prompt: self._prompts()[1].encode()}, main),
            now=datetime.now(UTC),
            env=env,
            base=Comparison("main", None, main),
            concurrency=1,  # Recorded replies are then drawn in the same order every time.
        )

    def diff(self) -> str:
        before, after = (prompt.splitlines(keepends=True) for prompt in self._prompts())
        return "".join(difflib.unified_diff(before, after, f"main/{self.prompt}", f"pull-request/{self.prompt}", n=0))

    def _prompts(self) -> tuple[str, str]:
        before = after = decode(self.repository.read(self.prompt))
        for old, new in self.edits.items():
            after = after.replace(old, new)
        return before, after


_MILLIONS = 'Write amounts in millions, for example "$12.5 million".'
STORIES = {
    "rules": Story(
        "a shop's support agent, which has no cases",
        Folder(_HERE / "shop"),
        "policy.md",
        {"without a manager's approval.": "without a manager's approval, unless the customer is a regular."},
        _HERE / "shop-replies.json",
    ),
    "figures": Story(
        "a sales agent, which has three cases",
        Folder(_HERE / "repository"),
        "agent/system.md",
        {
            "Report each amount exactly as the data gives it.": _MILLIONS,
            "Send an email only when the user asks for one.": "Send an email only if the user asks for one.",
        },
        _HERE / "recordings.json",
    ),
}


class Recordings:
    """An `Endpoint`. With `live`, it asks that for what the pool lacks, and saves it."""

    def __init__(self, file: Path, live: Endpoint | None = None) -> None:
        self._file = file
        self._live = live
        self._document = json.loads(file.read_text(encoding="utf-8"))
        self._used: Counter[str] = Counter()

    @property
    def label(self) -> str:
        return f"{self._document['model']}, recorded on {self._document['recorded']}"

    @property
    def source(self) -> str:
        if self._document.get("repeats"):
            return "model-written replies, one for each distinct request"
        return f"recordings of a real model, each used once:\n{self.label}"

    async def post(self, path: str, body: Json, limits: Limits) -> Json:
        key = digest(path, _without_ids(body))
        pool: list[Json] = self._document["replies"].setdefault(key, [])
        if pool and self._document.get("repeats"):
            return pool[0]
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
