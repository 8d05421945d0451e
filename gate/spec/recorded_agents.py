"""Which agent's `always` checks a recorded conversation is held to."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from gate.checks.base import Check, Standalone
from gate.core.repository.snapshot import Snapshot
from gate.core.trace import StepKind, Trace
from gate.spec.config import Config
from gate.spec.load import load_project
from gate.spec.project import Agent


@dataclass(frozen=True)
class RecordedAgents:
    agents: Mapping[str, Agent] = field(default_factory=dict)
    side_effects: frozenset[str] = frozenset()  # Those of all the agents.

    @classmethod
    def load(cls, config: Config, snapshot: Snapshot, path: str) -> "RecordedAgents":
        """Reads the rest of the project only if an agent has such checks. Raises `ConfigError`."""
        side_effects = frozenset(tool for agent in config.agents.values() for tool in agent.side_effects)
        if not any(agent.always for agent in config.agents.values()):
            return cls(side_effects=side_effects)
        agents = load_project(snapshot, path).agents
        return cls({name: agent for name, agent in agents.items() if name in config.agents}, side_effects)

    def informed(self, trace: Trace) -> Trace:
        """The trace, with what the configuration knows of its tools."""
        return trace.model_copy(update={"side_effects": self.side_effects})

    def checks(self, trace: Trace, label: object) -> list[list[Check]]:
        """Those of each agent that may have had the conversation. `label` is what the record calls it."""
        return [[it for it in agent.team_always if _applies(it, trace)] for agent in self._candidates(trace, label)]

    def checks_on_call(self, trace: Trace, label: str | None) -> list[Check]:
        """For the guard, which sees one member of a team at a time. A call that may be several agents' has them all."""
        agents = self.agents[label].team if label and label in self.agents else tuple(self.agents.values())
        speakers = {it.name for it in agents if it.prompt and it.prompt.strip() == trace.system.strip()}
        speakers = speakers or {it.name for lead in self._candidates(trace, label) for it in lead.team}
        bound = (it for it in agents if any(member.name in speakers for member in it.team))
        return list({check.rule: check for agent in bound for check in agent.always}.values())

    def _candidates(self, trace: Trace, label: object) -> list[Agent]:
        if isinstance(label, str) and label in self.agents:
            return [self.agents[label]]
        agents = list(self.agents.values())
        if prompted := [agent for agent in agents if agent.prompt and agent.prompt == trace.system.strip()]:
            return prompted
        delegates = {each.name for agent in agents for each in agent.delegates}
        called = {step.tool for _, step in trace.of_kind(StepKind.CALL)}
        leads = [agent for agent in agents if agent.name not in delegates]
        able = [it for it in leads if called <= it.team_tools.keys() or (it.program and not it.tool_files)]
        return able or leads


def _applies(check: Check, trace: Trace) -> bool:
    """A log need not hold the prompt, the tokens or the time."""
    if check.measures_usage:
        return bool(trace.usage.seconds if check.key == "max_seconds" else trace.usage.input_tokens)
    return not isinstance(check, Standalone) or check.applies_to(trace)
