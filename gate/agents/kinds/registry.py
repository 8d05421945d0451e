"""Which kind runs a program. A new kind is a file, and a line here."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Protocol

from gate.agents.kinds.host import Host
from gate.core.trace import Trace
from gate.spec.config import AgentConfig
from gate.spec.programs import RealTool
from gate.spec.project import Agent, Case

# By the type of the settings, and the key that they have (None for any). Each is imported on first use.
_KINDS: dict[tuple[type, str | None], str] = {
    (AgentConfig, "command"): "gate.agents.kinds.command:CommandKind",
    (AgentConfig, "python"): "gate.agents.kinds.function:FunctionKind",
    (AgentConfig, "url"): "gate.agents.kinds.url:UrlKind",
    (RealTool, None): "gate.agents.kinds.tool:ToolKind",
}


class AgentKind(Protocol):
    """Made from a `Host`, once for each time that a runner is entered."""

    async def trial(self, agent: Agent, case: Case) -> Trace:
        """Whatever the user's code does ends in a trace. A `ProgramError` that escapes gives one with no steps."""

    async def close(self) -> None: ...


def kind_of(settings: AgentConfig | RealTool) -> Callable[[Host], AgentKind]:
    [name] = (
        name
        for (shape, key), name in _KINDS.items()
        if isinstance(settings, shape) and (not key or getattr(settings, key))
    )
    kind: Callable[[Host], AgentKind] = resolve_name(name)
    return kind
