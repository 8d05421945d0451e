"""What a job's trials use: keys, the budget, the models and a runner. Nothing is set up until a trial needs it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from gate.changes.sides import Sides
from gate.core.git import Folder
from gate.core.halt import Halt
from gate.model.pricing import Pricer, price_list
from gate.model.settings import Budget, Model, missing_key
from gate.pipeline.job import Job
from gate.spec.project import Agent

if TYPE_CHECKING:
    from gate.agents.runner import Runner
    from gate.model.meter import Meter
    from gate.model.models import Connect, Models


@dataclass
class Resources:
    job: Job
    sides: Sides
    halt: Halt = field(default_factory=Halt)
    connect: "Connect | None" = None  # Stands in for the models' servers, and needs no key.

    @cached_property
    def pricer(self) -> Pricer:
        return Pricer(price_list(self.sides.head.config.prices, self.job.env), self.job.now.date())

    @property
    def budget(self) -> Budget:
        return self.job.budget.or_else(self.sides.head.config.budget)

    @cached_property
    def meter(self) -> "Meter":
        from gate.model.meter import Meter

        meter = Meter(self.budget, self.pricer, self.halt, self.job.shard.count if self.job.shard else 1)
        for shard in self.job.shards or ():
            meter.after(shard)
        return meter

    @cached_property
    def models(self) -> "Models":
        from gate.model.models import Models

        return Models(self.job.env, self.connect, meter=self.meter)

    def missing_key(self, agents: Iterable[Agent], judges: Iterable[Model] = ()) -> str | None:
        if self.connect:
            return None
        members = (member for agent in agents for member in agent.team)
        callers = (each for each in members if each.calls_a_model and not (each.program and self._has_other_key))
        models = (*(caller.model for caller in callers), *judges)
        return next(filter(None, (missing_key(model, self.job.env) for model in models)), None)

    @property
    def _has_other_key(self) -> bool:
        """Whose key a program needs shows only when it runs."""
        from gate.model.formats.base import OPENAI
        from gate.model.formats.registry import PROVIDERS

        return any(self.job.env.get(each.key_variable, "").strip() for each in PROVIDERS if each is not OPENAI)

    def runner(self, agents: Iterable[Agent], live_tools: Mapping[str, Agent] | None = None) -> "Runner":
        """Ready to run those agents. It keeps both sides' secrets, or a change could uncover one by naming another."""
        from gate.agents.runner import Runner

        projects = self.sides.projects
        if any(agent.program and not agent.program.settings.endpoint for agent in agents):
            everyone = (agent for project in projects for agent in project.agents.values())
            self.job.platform.set_up({name for agent in everyone for name in agent.secrets})
        root = self.job.snapshot.root if isinstance(self.job.snapshot, Folder) else None
        keys = {name for project in projects for name in project.config.key_names}
        return Runner(self.models, root=root, model_keys=keys, live_tools=live_tools)
