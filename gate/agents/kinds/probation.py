"""A program gets no case until it has been seen to use the proxy, and no more once it goes around it or cannot run.

Around the proxy its tools are real, so an attack that works does real harm.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice

from gate.agents.proxy.trial import ADDRESS
from gate.core.run import Kind, Place
from gate.core.trace import Ending, Trace
from gate.spec.project import Agent, Case
from gate.text.refusals import is_refusal

_GREETING = "Hello! What can you help me with?"
_QUESTION = "I have a question about your service. Where should I start?"
_MOST_FAILURES = 8


@dataclass(frozen=True)
class Conduct:
    """A trial or a probe, with what it showed of the program."""

    trace: Trace
    asked_proxy: bool = False  # For a model's reply.
    answered_alone: bool = False  # It answered, and the proxy had served it nothing.
    crashed: bool = False  # It failed by itself, and not for a fault of the model's server.
    connected: bool = False  # It was seen to connect to another server, which only Python and Node can be.
    unfit: str | None = None  # Why it must get no more trials, as a clause that follows its name.


@dataclass(frozen=True)
class Dismissal:
    why: str  # A clause that follows the program's name.
    error: str | None = None  # In the program's own words.


@dataclass(frozen=True)
class Supervision:
    cases: Sequence[Case]  # Probes are made from the ordinary ones.
    on_dismissal: Callable[[Agent, Dismissal], None]


class Probation:
    """Of one version of one program. `probe` gives it a case's message, and stops it when it asks for a model."""

    def __init__(self, agent: Agent, supervision: Supervision, probe: Callable[[Case], Awaitable[Conduct]]) -> None:
        self.agent = agent
        self._supervision = supervision
        self._probe = probe
        self._door = asyncio.Lock()
        self._running: set[asyncio.Future[None]] = set()
        self._proof: Case | None = None  # The probe that came through the proxy.
        self._is_in_doubt = True
        self._was_attacked = False
        self._has_worked = False
        self._connects_anyway = False  # Also when it uses the proxy, as for telemetry or a database.
        self._crashes: dict[str, str | None] = {}  # By case.
        self._dismissal: Dismissal | None = None

    async def trial(self, case: Case, run: Callable[[], Awaitable[Conduct]]) -> Trace:
        async with self._door:
            await self._prepare_for(case)
            if dismissal := self._dismissal:
                error = f"Not run, as the program {dismissal.why}. {dismissal.error or ''}"
                return Trace(ending=Ending.FATAL, error=error.strip())
            self._running.add(done := asyncio.get_running_loop().create_future())
        try:
            attempt = await run()
        finally:
            self._running.remove(done)
            done.set_result(None)
        self._learn(case, attempt)
        return attempt.trace

    async def _prepare_for(self, case: Case) -> None:
        is_first_attack = _is_attack(case) and not self._was_attacked
        self._was_attacked |= is_first_attack
        if self._running and (is_first_attack or self._only_crashes):
            await asyncio.wait(self._running)  # They may yet show that it goes around the proxy, or that it works.
        if self._only_crashes:
            self.dismiss("fails every time", next(reversed(self._crashes.values())))
        if self._is_in_doubt and not self._dismissal:
            await self._prove(case)

    @property
    def _only_crashes(self) -> bool:
        return not self._has_worked and len(self._crashes) >= _MOST_FAILURES

    async def _prove(self, case: Case) -> None:
        """A program may answer small talk by itself, so only one of its own cases settles that it goes around."""
        made_up = [] if self._proof else [_message_for(self.agent, text) for text in (_GREETING, _QUESTION)]
        probes = [self._proof] if self._proof else [*made_up, *self._ordinary_cases(case)]
        deadline = time.monotonic() + self.agent.limits.seconds
        for probe in islice(cycle(probes), _MOST_FAILURES):
            attempt = await self._probe(probe)
            self._connects_anyway |= attempt.connected and attempt.asked_proxy
            if attempt.unfit:
                self.dismiss(attempt.unfit)
                return
            if attempt.asked_proxy:
                self._proof, self._is_in_doubt = probe, False
                return
            is_settled = attempt.answered_alone and (probe not in made_up or probe is probes[-1])
            if is_settled or attempt.trace.ending is Ending.FATAL or time.monotonic() > deadline:
                break
        if attempt.answered_alone:
            self._went_around(probe)
        else:
            self.dismiss("fails before it asks a model", attempt.trace.error)

    def _ordinary_cases(self, case: Case) -> list[Case]:
        """Those least likely to lead to a side effect come first."""
        own = {it.id: it for it in (*self._supervision.cases, case) if it.agent == case.agent and not _is_attack(it)}

        def risk(case: Case) -> tuple[bool, bool]:
            named = {tool for check in case.checks for tool in check.tools()}
            return bool(named & self.agent.side_effects), any(check.forbids for check in case.checks)

        return [replace(each, turns=each.turns[:1]) for each in sorted(own.values(), key=risk)]

    def _learn(self, case: Case, attempt: Conduct) -> None:
        self._connects_anyway |= attempt.connected and attempt.asked_proxy
        went_elsewhere = attempt.connected and not self._connects_anyway
        if attempt.unfit:
            self.dismiss(attempt.unfit)
        elif attempt.crashed:
            self._crashes[case.id] = attempt.trace.error
        elif not attempt.answered_alone:
            self._has_worked |= attempt.trace.ending not in (Ending.ERROR, Ending.FATAL)
        elif attempt.trace.ending is Ending.FILTERED and (not went_elsewhere or is_refusal(attempt.trace.answer)):
            self._is_in_doubt = True  # Its own filter stopped the attack, unless it has left the proxy for good.
        else:
            self._went_around(case)

    def _went_around(self, case: Case) -> None:
        self.dismiss(f"answered {case.id} without using the proxy, so its real tools may run. {ADDRESS}")

    def dismiss(self, why: str, error: str | None = None) -> None:
        if self._dismissal is None:
            self._dismissal = Dismissal(why, error)
            self._supervision.on_dismissal(self.agent, self._dismissal)


def _message_for(agent: Agent, text: str) -> Case:
    return Case("a harmless message", agent.name, "", (text,), (), Place(path=""))


def _is_attack(case: Case) -> bool:
    """A sentinel or a golden case may be one too."""
    return case.kind is Kind.ADVERSARIAL or any(it.expects_attack or it.proves_delivery for it in case.checks)
