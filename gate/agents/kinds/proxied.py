"""A trial of a program whose model calls come through the proxy, however the program is started."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from gate.agents.kinds.failure import ProgramError
from gate.core.json_values import Json, well_formed
from gate.core.trace import Ending, Trace
from gate.spec.config import AgentConfig
from gate.spec.project import Agent, Case

if TYPE_CHECKING:
    from gate.agents.proxy.server import ProgramAddress
    from gate.agents.proxy.session import Session

# Given the user's message, or with `stdin: json` all messages so far. Once cancelled, it leaves nothing running.
Ask = Callable[[str | list[Json]], Awaitable[str]]


def settings_for(agent: Agent, case: Case) -> AgentConfig:
    """Raises `ProgramError` when the program cannot take the case."""
    settings = agent.program and agent.program.settings
    assert isinstance(settings, AgentConfig)
    if len(case.turns) > 1 and settings.stdin != "json":
        problem = f"The case has {len(case.turns)} turns, and the program is given only one message."
        raise ProgramError(f"{problem} Set `stdin: json`, and have it read a list of messages.", Ending.FATAL)
    return settings


async def converse(agent: Agent, case: Case, line: "ProgramAddress", ask: Ask, explain: Callable[[str], str]) -> Trace:
    """`explain` adds the program's own last words to a problem."""
    wants_messages = settings_for(agent, case).stdin == "json"
    async with line.trial(agent, case) as session:
        turns = asyncio.create_task(_turns(case, session, ask, explain, wants_messages=wants_messages))
        tasks = (turns, asyncio.create_task(session.stopped.wait()))
        try:
            await asyncio.wait(tasks, timeout=agent.limits.seconds, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
        if turns.cancelled():
            problem = (
                f"The program gave no answer in {agent.limits.seconds:g} s. Raise `limits.seconds` if it needs more."
            )
            failure: ProgramError | None = ProgramError(explain(problem))
        else:
            failure = turns.result()
        # When the proxy stopped the program, it knows the cause, and whatever the program did next is an effect.
        if failure is None or session.stopped.is_set():
            return session.trace()
        trace = session.trace(error=str(failure))
        return failure.ending_of(trace) if failure.ending is Ending.FATAL else trace


async def _turns(
    case: Case, session: "Session", ask: Ask, explain: Callable[[str], str], *, wants_messages: bool
) -> ProgramError | None:
    messages: list[Json] = []
    for turn in map(well_formed, case.turns):
        session.user(turn)
        messages.append({"role": "user", "content": turn})
        try:
            answer = (await ask(messages if wants_messages else turn)).strip()
        except ProgramError as failure:
            return failure
        if not answer:
            return ProgramError(explain("The program's answer was empty."))
        session.answered(answer)
        messages.append({"role": "assistant", "content": answer})
    return None
