"""The judge of `gate score`, which takes one line at a time, and sets nothing up until a line asks for it."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import AsyncExitStack
from typing import TYPE_CHECKING, Self

from gate.checks.base import Check
from gate.core.trace import Trial
from gate.model.settings import Limits, Model

if TYPE_CHECKING:
    from gate.judge.judge import Judge

_NO_MODEL = "there is no model to judge with: give --judge-model, or --config with a file that sets `judge`"


class LineJudge:
    def __init__(self, env: Mapping[str, str], model: Model | None, limits: Limits) -> None:
        self._env = env
        self._model = model
        self._limits = limits
        self._loop = asyncio.Runner()
        self._held = AsyncExitStack()
        self._judge: Judge | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._judge:
            self._loop.run(self._held.aclose())
        self._loop.close()

    def finish(self, trial: Trial, checks: Sequence[Check]) -> Trial:
        return self._loop.run(self._finish(trial, checks))

    async def _finish(self, trial: Trial, checks: Sequence[Check]) -> Trial:
        from gate.judge.judge import Judge
        from gate.model.models import Models

        if self._judge is None:
            models = await self._held.enter_async_context(Models(self._env))
            self._judge = await self._held.enter_async_context(Judge(models, self._model or _NO_MODEL, self._limits))
        return await self._judge.finish(trial, checks)
