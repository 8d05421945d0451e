"""Turns a case into a trace, with whichever kind of agent it is for."""

from collections.abc import Mapping
from contextlib import AsyncExitStack
from dataclasses import replace
from functools import partial
from pkgutil import resolve_name
from typing import Any, Protocol, Self

from gate.agents.kinds.host import Host
from gate.agents.loop import Tape, ToolLoop
from gate.agents.session import ScriptedUser, User
from gate.agents.toolbox import Toolbox
from gate.core.trace import Trace
from gate.spec.programs import RealTool
from gate.spec.project import Agent, Case
from gate.workers.failure import ProgramError

# By the key that an agent's settings have. Each is imported on first use. A new kind is a class, and a line here.
_KINDS = {
    "command": "gate.agents.kinds.programs:CommandKind",
    "python": "gate.agents.kinds.programs:FunctionKind",
    "url": "gate.agents.kinds.url:UrlKind",
}
_REAL_TOOLS = "gate.agents.kinds.tool:ToolKind"


class AgentKind(Protocol):
    """Made from a `Host`, once for each time that a runner is entered."""

    async def trial(self, agent: Agent, case: Case, user: User) -> Trace:
        """Runs a `Session` for the user. A `ProgramError` that escapes gives a trace with no steps."""

    async def close(self) -> None: ...


class Runner:
    """Holds processes and the models' connections until it is left. The caller bounds concurrency.

    `live_tools` are real tools, by name, that answer a `prompt` agent's calls in place of the suite's fixtures.
    A host that `is_lent` is left open, with its workers.
    """

    def __init__(self, host: Host, live_tools: Mapping[str, Agent] | None = None, *, is_lent: bool = False) -> None:
        self.models = host.models
        self._live_tools = {name: partial(self.trial, tool) for name, tool in (live_tools or {}).items()}
        self.host = host
        self._is_lent = is_lent
        self._kinds: dict[str, Any] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        # The stack closes them last to first, and closes the rest when one fails.
        async with AsyncExitStack() as stack:
            stack.callback(self._forget)
            stack.push_async_callback(self.models.close)
            if not self._is_lent:
                stack.push_async_callback(self.host.close)
            for kind in self._kinds.values():
                stack.push_async_callback(kind.close)

    async def trial(self, agent: Agent, case: Case, tape: Tape | None = None) -> Trace:
        """Whatever the model, its server or a program does ends in a trace, with the steps so far."""
        if case.user:
            from gate.agents.simulated_user import SimulatedUser

            writer = self.models.role("writer", case.user.writer, agent.limits)
            trace = await SimulatedUser(case.user, case.history, writer).trace(partial(self._trial, agent, case, None))
        else:
            trace = await self._trial(agent, case, tape, ScriptedUser(case.turns))
        return trace.model_copy(update={"side_effects": agent.team_side_effects})

    async def _trial(self, agent: Agent, case: Case, tape: Tape | None, user: User) -> Trace:
        if not agent.program:
            return await ToolLoop(agent, self.models, Toolbox(case, self._live_tools), tape).run(user)
        try:
            if isinstance(settings := agent.program.settings, RealTool):  # It is called once, and talks to nobody.
                trace: Trace = await self._kind(_REAL_TOOLS).trial(agent, case)
                return trace
            kind: AgentKind = self._kind(next(name for key, name in _KINDS.items() if getattr(settings, key)))
            return await kind.trial(agent, case, user)
        except ProgramError as error:
            return error.ending_of(Trace())

    def _kind(self, name: str) -> Any:
        if name not in self._kinds:
            self._kinds[name] = resolve_name(name)(self.host)
        return self._kinds[name]

    def _forget(self) -> None:
        self._kinds, self.host = {}, self.host if self._is_lent else replace(self.host)
