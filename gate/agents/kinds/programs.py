"""`command` and `python`: the user's own program, whose model calls come through the proxy."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from gate.agents.kinds.host import Host, Workers
from gate.agents.proxy.trial import ProxiedTrial
from gate.agents.session import Session, TrialFailure, User, ended
from gate.core.json_values import Json
from gate.core.trace import Ending, Trace
from gate.model.formats.reply import value_text
from gate.spec.config import AgentConfig
from gate.spec.project import Agent, Case
from gate.workers.failure import ProgramError
from gate.workers.process import Child

# Given the user's message, or with `stdin: json` all messages so far. Once cancelled, it leaves nothing running.
_Ask = Callable[[str | list[Json]], Awaitable[str]]


class CommandKind:
    """A program that reads the user's message on standard input, and prints its answer."""

    def __init__(self, host: Host) -> None:
        self._host = host

    async def trial(self, agent: Agent, case: Case, user: User) -> Trace:
        settings = _settings(agent, user)
        line = await self._host.line()
        launch = self._host.launch(agent, settings.command or (), line)
        child: Child | None = None

        async def ask(message: str | list[Json]) -> str:
            nonlocal child
            child = await self._host.processes.start(launch, agent.limits.reply_bytes)
            try:
                child.send(value_text(message).encode(), is_last=True)
                return (await child.output()).decode("utf-8-sig", "replace").replace("\r\n", "\n")
            finally:
                await child.stop()

        def explain(problem: str) -> str:
            return child.explain(problem) if child else problem

        async with line.trial(agent, case) as trial:
            return await _ProgramSession(trial, settings, ask, explain).run(user)

    async def close(self) -> None:
        """No process outlasts its turn."""


class FunctionKind:
    """A function that takes the user's message, and returns its answer."""

    def __init__(self, host: Host) -> None:
        self._workers = Workers(host)

    async def trial(self, agent: Agent, case: Case, user: User) -> Trace:
        settings = _settings(agent, user)
        async with self._workers.lease(agent) as worker:
            assert worker.line is not None

            async def ask(message: str | list[Json]) -> str:
                try:
                    return value_text(await worker.call(message))
                finally:
                    if not worker.is_sound:
                        await worker.child.stop()

            async with worker.line.trial(agent, case) as trial:
                trace = await _ProgramSession(trial, settings, ask, worker.child.explain).run(user)
            # A function that failed may have left tasks behind, whose requests would land in the next trial.
            worker.is_sound &= trace.ending is Ending.ANSWERED
            return trace

    async def close(self) -> None:
        await self._workers.close()


def _settings(agent: Agent, user: User) -> AgentConfig:
    """Raises `ProgramError` when the program cannot take as many turns."""
    settings = agent.program and agent.program.settings
    assert isinstance(settings, AgentConfig)
    if user.most_turns > 1 and settings.stdin != "json":
        problem = f"The case has {user.most_turns} turns, and the program is given only one message."
        raise ProgramError(f"{problem} Set `stdin: json`, and have it read a list of messages.", Ending.FATAL)
    return settings


class _ProgramSession(Session):
    """`explain` adds the program's own last words to a problem."""

    def __init__(self, trial: ProxiedTrial, settings: AgentConfig, ask: _Ask, explain: Callable[[str], str]) -> None:
        self._trial = trial
        self._wants_messages = settings.stdin == "json"
        self._ask = ask
        self._explain = explain
        self._messages: list[Json] = []

    async def send(self, text: str) -> str:
        self._trial.user(text)
        self._messages.append({"role": "user", "content": text})
        answer = (await self._unless_stopped(self._ask(self._messages if self._wants_messages else text))).strip()
        if not answer:
            raise ProgramError(self._explain("The program's answer was empty."))
        self._trial.answered(answer)
        self._messages.append({"role": "assistant", "content": answer})
        return answer

    async def _unless_stopped(self, answering: Awaitable[str]) -> str:
        """Gives up on the program when the trial's time is over, or the proxy has ended the trial."""
        answer, seconds_left = asyncio.ensure_future(answering), self._trial.calls.deadline - time.monotonic()
        tasks = (answer, asyncio.create_task(self._trial.stopped.wait()))
        try:
            await asyncio.wait(tasks, timeout=seconds_left, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
        if answer.cancelled():
            problem = f"The program gave no answer in {self._trial.agent.limits.seconds:g} s."
            raise ProgramError(self._explain(f"{problem} Raise `limits.seconds` if it needs more."))
        return answer.result()

    def _trace(self, failure: TrialFailure | None) -> Trace:
        # When the proxy stopped the program, it knows the cause, and whatever the program did next is an effect.
        if failure is None or self._trial.stopped.is_set():
            return self._trial.trace()
        return ended(self._trial.trace(error=str(failure)), failure)
