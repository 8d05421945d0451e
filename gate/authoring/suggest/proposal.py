"""An edit to what a model reads, apart from the file in which that is written."""

from collections.abc import Iterator
from dataclasses import dataclass

from gate.core.json_values import as_object
from gate.spec.project import Agent


@dataclass(frozen=True)
class EditTarget:
    """An agent's prompt, or the description of one of its tools or of a tool's parameter."""

    agent: str
    tool: str | None = None
    parameter: str | None = None

    def __str__(self) -> str:
        within = ".".join(filter(None, (self.tool, self.parameter)))
        return f"the description of {within}" if within else f"the prompt of {self.agent}"


@dataclass(frozen=True)
class ProposedEdit:
    target: EditTarget
    old: str  # When it is empty, `new` is added.
    new: str
    offset: int | None = None  # Where `old` is. Without one, it must occur once.


@dataclass(frozen=True)
class Proposal:
    origin: str  # "rule" or "model".
    why: str
    edits: tuple[ProposedEdit, ...]


class Unusable(Exception):
    """Why a proposal is not worth a rerun. It reads as the end of a sentence."""


def texts_of(agent: Agent) -> dict[EditTarget, str]:
    """All that may be edited in the agent and its delegates."""
    return dict(pair for member in agent.team if member.program is None for pair in _own_texts(member))


def _own_texts(agent: Agent) -> Iterator[tuple[EditTarget, str]]:
    yield EditTarget(agent.name), agent.prompt
    for tool in agent.tools:
        yield EditTarget(agent.name, tool.name), tool.description or ""
        for name, schema in as_object(as_object(tool.parameters).get("properties")).items():
            if isinstance(description := as_object(schema).get("description"), str) and description.strip():
                yield EditTarget(agent.name, tool.name, name), description
