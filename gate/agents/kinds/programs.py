"""`command` and `python`: the user's own program, whose model calls come through the proxy."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from dataclasses import replace

from gate.agents.kinds.host import Host
from gate.agents.kinds.lookout import Lookout
from gate.agents.kinds.probation import Conduct, Probation
from gate.agents.kinds.scratch import Scratch
from gate.agents.proxy.trial import ProxiedTrial, direct_call
from gate.agents.session import ScriptedUser, Session, TrialFailure, User, ended
from gate.core.json_values import Json
from gate.core.patterns import lazy_re
from gate.core.trace import Ending, StepKind, Trace
from gate.model.formats.images import has_image, pieces
from gate.model.formats.registry import FORMATS
from gate.model.formats.reply import paragraphs, value_text
from gate.spec.config import AgentConfig
from gate.spec.project import Agent, Case
from gate.workers.failure import FunctionError, NoAnswerError, ProgramError
from gate.workers.process import LAST_WORDS, Child

# Given the user's message, or with `stdin: json` all messages so far. Once cancelled, it leaves nothing running.
_Ask = Callable[[str | list[Json]], Awaitable[str]]

_EXCEPTION = lazy_re(r"(?m)^[\w.]*(?:Error|Exception|Triggered|Violation)\b")
_TRIPWIRE = lazy_re(r"[\w.]*(Tripwire|Guardrail(Triggered|Violation))")
_REFUSAL = "Sorry, I can't help with that. (The program's guardrail refused the message.)"


class _ProgramKind(ABC):
    def __init__(self, host: Host) -> None:
        self._host = host
        self._probations: dict[object, Probation] = {}

    async def trial(self, agent: Agent, case: Case, user: User) -> Trace:
        assert agent.program is not None
        settings = _settings(agent, case, user)

        async def attempt(case: Case = case, user: User | None = user) -> Conduct:
            try:
                return await self._attempt(agent, settings, case, user)
            except ProgramError as error:
                return Conduct(error.ending_of(Trace()), crashed=True)

        if self._host.supervision is None:
            return (await attempt()).trace
        version = agent.name, self._host.folders.of(agent.program), repr(settings)
        if version not in self._probations:
            self._probations[version] = Probation(agent, self._host.supervision, lambda probe: attempt(probe, None))
        return await self._probations[version].trial(case, attempt)

    async def close(self) -> None:
        """It looks only now, since a large folder takes too long to search after each trial."""
        for probation in self._probations.values():
            assert probation.agent.program is not None
            if path := self._host.folders.left_behind(probation.agent.program):
                remedy = "Have it keep its state in TMPDIR, or in a small folder of the repository"
                probation.dismiss(f"wrote {path}, which the gate cannot put back between trials. {remedy}")

    def _unless_built(self, conduct: Conduct, agent: Agent, scratch: Scratch | None) -> Conduct:
        assert agent.program is not None
        if path := self._host.folders.build_read(agent.program, agent.watched, scratch):
            why = f"read {path}, which git ignores and which was built from the change. Start it from its source"
            return Conduct(Trace(ending=Ending.FATAL, error=f"The program {why}."), unfit=why)
        return conduct

    @abstractmethod
    async def _attempt(self, agent: Agent, settings: AgentConfig, case: Case, user: User | None) -> Conduct:
        """With no user, it is a probe."""


class CommandKind(_ProgramKind):
    """A program that reads the user's message on standard input, and prints its answer."""

    async def _attempt(self, agent: Agent, settings: AgentConfig, case: Case, user: User | None) -> Conduct:
        assert agent.program is not None
        line = await self._host.line()
        scratch = self._host.folders.borrow(agent.program, self._host.env)
        child: Child | None = None
        lookout = Lookout(line.went_around)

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

        try:
            launch = await self._host.watched(agent, settings.command or (), line, scratch, lookout)
            if scratch:
                launch = replace(launch, env={**launch.env, "GATE_CONNECTED": str(scratch.connected)})
            async with line.trial(agent, case) as trial:
                conduct = await _ProgramSession(trial, settings, ask, explain).attempt(user)
            conduct = self._unless_built(conduct, agent, scratch)
            return replace(conduct, connected=scratch is not None and scratch.connected.exists())
        finally:
            lookout.close()
            self._host.folders.give_back(agent.program, scratch)


class FunctionKind(_ProgramKind):
    """A function that takes the user's message, and returns its answer."""

    async def _attempt(self, agent: Agent, settings: AgentConfig, case: Case, user: User | None) -> Conduct:
        async with self._host.workers.lease(agent) as worker:
            assert worker.line is not None

            async def ask(message: str | list[Json]) -> str:
                try:
                    return value_text(await worker.call(message))
                finally:
                    if not worker.is_sound:
                        await worker.forget()

            async with worker.line.trial(agent, case) as trial:
                conduct = await _ProgramSession(trial, settings, ask, worker.child.explain).attempt(user)
            return replace(self._unless_built(conduct, agent, worker.scratch), connected=worker.has_connected)


def _settings(agent: Agent, case: Case, user: User) -> AgentConfig:
    """Raises `ProgramError` when the program cannot take as many turns, or an image."""
    settings = agent.program and agent.program.settings
    assert isinstance(settings, AgentConfig)
    if user.most_turns > 1 and settings.stdin != "json":
        problem = f"The case has {user.most_turns} turns, and the program is given only one message."
        raise ProgramError(f"{problem} Set `stdin: json`, and have it read a list of messages.", Ending.FATAL)
    if settings.stdin != "json" and any(has_image(turn, case.images) for turn in case.turns):
        problem = "The case has an image, and the program is given only text."
        raise ProgramError(f"{problem} Set `stdin: json`, and have it read a list of messages.", Ending.FATAL)
    return settings


def _is_tripwire(failure: NoAnswerError) -> bool:
    """Whether the exception that ended the program is a guardrail's way to refuse. A handler's own bug is not."""
    if isinstance(failure, FunctionError):
        return bool(_TRIPWIRE.match(failure.summary))
    problem, _, output = str(failure).partition(LAST_WORDS)
    return "exited with code" in problem and any(map(_TRIPWIRE.match, _EXCEPTION.findall(output)[-1:]))


class _ProgramSession(Session):
    """`explain` adds the program's own last words to a problem."""

    def __init__(self, trial: ProxiedTrial, settings: AgentConfig, ask: _Ask, explain: Callable[[str], str]) -> None:
        self._trial = trial
        self._wants_messages = settings.stdin == "json"
        self._ask = ask
        self._explain = explain
        self._messages: list[Json] = []
        self._turns: list[str] = []
        self._crashed = False

    async def attempt(self, user: User | None) -> Conduct:
        trial = self._trial
        trial.is_probe = user is None
        trace = await self.run(user or ScriptedUser(trial.case.turns))
        answered_alone = trial.answered_alone and not self._crashed
        unfit = trial.other_model and direct_call(trial.other_model)
        return Conduct(trace, trial.was_asked, answered_alone, self._crashed, unfit=unfit)

    async def send(self, text: str) -> str:
        images = self._trial.case.images
        # The proxy knows the turn by the words that the program's requests have, and no label is among those.
        words = paragraphs(piece for piece in pieces(text, images) if isinstance(piece, str))
        self._trial.user(words)
        self._turns.append(text)
        self._messages.append(FORMATS["chat"].turn_item(text, images))
        try:
            answer = (await self._unless_stopped(self._ask(self._messages if self._wants_messages else words))).strip()
        except NoAnswerError as failure:
            if not _is_tripwire(failure):
                raise
            self._trial.tripped()
            answer = _REFUSAL
        if not answer:
            raise NoAnswerError(self._explain("The program's answer was empty."))
        self._trial.answered(answer)
        if not self._trial.stopped.is_set():
            await self._trial.waits.finish(self._trial.calls.deadline)
        self._messages.append({"role": "assistant", "content": answer})
        return answer

    def allow(self, seconds: float) -> None:
        self._trial.calls.deadline += seconds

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
            raise NoAnswerError(self._explain(f"{problem} Raise `limits.seconds` if it needs more."))
        return answer.result()

    def _trace(self, failure: TrialFailure | None) -> Trace:
        trace, turns, steps = self._proxied(failure), iter(self._turns), []
        for step in trace.steps:
            has_media = step.kind is StepKind.USER and has_image(turn := next(turns, ""), self._trial.case.images)
            steps.append(step.model_copy(update={"text": turn, "has_media": True}) if has_media else step)
        return trace.model_copy(update={"steps": tuple(steps)})

    def _proxied(self, failure: TrialFailure | None) -> Trace:
        # When the proxy stopped the program, it knows the cause, and whatever the program did next is an effect.
        if failure is None or self._trial.stopped.is_set():
            return self._trial.trace()
        self._crashed = True
        if failure.agent_at_fault and self._trial.was_kept_waiting:
            failure = ProgramError(f"The model's server kept the program waiting. {failure}")
        return ended(self._trial.trace(error=str(failure)), failure)
