"""Runs users' evaluators in a few processes of the kind that Python checks use, each with a line to the judge."""

import asyncio
import marshal
from importlib.resources import files

from gate.agents.runner import Runner
from gate.checks.base import CannotJudge
from gate.checks.judged import LoadedEvaluator
from gate.checks.python import view_of
from gate.checks.python_host import CheckWorker
from gate.core.trace import Trace, Usage
from gate.judge.mark import Grade, read_mark
from gate.judge.relay import EvaluatorAddress, EvaluatorRelay
from gate.model.settings import Limits, Model
from gate.text.phrases import excerpt

_PROCESSES = 4  # Each imports its libraries for itself.
_NO_TELEMETRY = {
    "DEEPEVAL_TELEMETRY_OPT_OUT": "1",
    "DEEPEVAL_DISABLE_DOTENV": "1",
    "DEEPEVAL_DISABLE_LEGACY_KEYFILE": "1",
    "DO_NOT_TRACK": "1",
    "OTEL_SDK_DISABLED": "true",
}


class Evaluators:
    def __init__(self, runner: Runner, model: Model, limits: Limits) -> None:
        self._model = model
        self._relay = EvaluatorRelay(runner, model, limits)
        self._address = asyncio.ensure_future(self._relay.start())
        source = files("gate.judge").joinpath("evaluator_call.py").read_bytes()
        self._caller = marshal.dumps(compile(source, "evaluator_call.py", "exec", dont_inherit=True))
        self._hosts = [CheckWorker(limits.seconds) for _ in range(_PROCESSES)]
        # A host starts when it is first called, so the last one used is the first to be used again.
        self._idle: asyncio.LifoQueue[tuple[CheckWorker, EvaluatorAddress]] = asyncio.LifoQueue()
        for host in self._hosts:
            self._idle.put_nowait((host, self._relay.line()))

    async def mark(self, check: LoadedEvaluator, trace: Trace, spent: list[Usage]) -> Grade:
        """Raises `CannotJudge`."""
        address = await self._address
        host, line = await self._idle.get()
        line.spent, line.failure = spent, None
        call = {
            "code": check.loaded.code.hex(),
            "name": check.function.rpartition(":")[2],
            "args": check.args,
            "env": {**_NO_TELEMETRY, "OPENAI_BASE_URL": address, "OPENAI_API_KEY": line.token},
        }
        trial = view_of(trace) | {"judge": self._model.name}
        try:
            result = await asyncio.to_thread(host.call, self._caller, "evaluate", trial, call)
            if line.failure:  # Whatever it returned: a library may put a default score in the place of an error.
                raise CannotJudge(f"the judge ({self._model.name}) gave no verdict. {line.failure}")
        finally:
            self._idle.put_nowait((host, line))
        score, _, reason = (result or "").partition("\n")
        if not score:
            raise CannotJudge(excerpt(reason, 300))
        return read_mark(float(score), reason)

    async def close(self) -> None:
        for host in self._hosts:
            host.close()
        await self._relay.close()
