"""A trial as a conversation: a `User` sends messages to a `Session`, whichever kind of agent is behind it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Protocol

from gate.core.json_values import well_formed
from gate.core.trace import Trace
from gate.model.faults import ModelError
from gate.model.formats.markup import settled
from gate.workers.failure import ProgramError

NO_REPORT = "Error: The agent did not finish."  # The result of a delegation that a failure cut short.

TrialFailure = ModelError | ProgramError


class Session(ABC):
    """One trial's conversation with an agent."""

    sees_tools = True  # Whether its trace has the definitions of the agent's tools.

    async def run(self, user: "User") -> Trace:
        """Whatever the model, its server or a program does ends in a trace, with the steps so far."""
        try:
            await user.talk(self)
        except (ModelError, ProgramError) as failure:
            trace = self._trace(failure)
        else:
            trace = self._trace(None)
        return settled(trace, lists_tools=self.sees_tools, is_trial=True)

    @abstractmethod
    async def send(self, text: str) -> str:
        """The agent's answer. When the trial cannot go on it raises a `TrialFailure`, which the user must let pass."""

    @abstractmethod
    def allow(self, seconds: float) -> None:
        """Gives the agent back the time that the user took."""

    @abstractmethod
    def _trace(self, failure: TrialFailure | None) -> Trace: ...


class User(Protocol):
    @property
    def most_turns(self) -> int:
        """How many messages it may send. Some agents can take only one."""

    async def talk(self, session: Session) -> None: ...


@dataclass(frozen=True)
class ScriptedUser:
    """Sends a case's turns in order, whatever the agent answers."""

    turns: tuple[str, ...]

    @property
    def most_turns(self) -> int:
        return len(self.turns)

    async def talk(self, session: Session) -> None:
        for turn in self.turns:
            await session.send(well_formed(turn))


def ended(trace: Trace, failure: TrialFailure | None) -> Trace:
    if failure is None:
        return trace
    update = {
        "ending": failure.ending,
        "error": well_formed(str(failure)) or None,
        "agent_at_fault": failure.agent_at_fault,
    }
    return trace.model_copy(update=update)
