"""Replies recorded from a real model: a pool for each request, in which each reply is used once.

A reply used twice would turn one sample into "failed 6 of 6", so running out is an error.
"""

import json
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from gate.core.errors import UsageError
from gate.core.frozen import digest
from gate.core.json_values import Json
from gate.model.endpoint import Endpoint
from gate.model.settings import Limits

POOL = Path(__file__).with_name("recordings.json")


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
