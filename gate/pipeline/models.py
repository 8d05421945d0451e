"""A job's way to its agents: whether it has their keys, and making ready to run them."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from gate.core.errors import ConfigError
from gate.core.git import Folder
from gate.core.halt import Halt
from gate.model.address import missing_key
from gate.model.pricing import Pricer, price_list
from gate.model.settings import Model
from gate.pipeline.discovery import Discovery, has_unknown_tools
from gate.pipeline.job import Job
from gate.pipeline.sides import Sides, with_fresh_attacks
from gate.spec.config import Config
from gate.spec.load import load_config
from gate.spec.project import Agent

if TYPE_CHECKING:
    from gate.agents.runner import Runner
    from gate.model.meter import Meter


@dataclass
class Models:
    job: Job
    stand_in: "Runner | None" = None  # Needs no key.
    lessons: Discovery = field(default_factory=Discovery)
    halt: Halt = field(default_factory=Halt)
    _is_prepared: bool = False
    _base_keys: set[str] = field(default_factory=set)

    @cached_property
    def meter(self) -> "Meter":
        from gate.model.meter import Meter

        job = self.job
        pricer = Pricer(price_list(self._config.prices, job.env), job.now.date())
        meter = Meter(job.budget.or_else(self._config.budget), pricer, self.halt, job.shard.count if job.shard else 1)
        for shard in job.shards or ():
            meter.after(shard)
        return meter

    @cached_property
    def _config(self) -> Config:
        return load_config(self.job.snapshot, self.job.config)

    def missing_key(self, agents: Iterable[Agent], judges: Iterable[Model] = ()) -> str | None:
        env = self.job.env
        members = () if self.stand_in else (member for agent in agents for member in agent.team)
        has_other_key = bool(env.get("ANTHROPIC_API_KEY", "").strip())  # Which one a program needs shows when it runs.
        callers = (each for each in members if each.calls_a_model and not (each.program and has_other_key))
        models = (*(caller.model for caller in callers), *(() if self.stand_in else judges))
        return next(filter(None, (missing_key(model, env) for model in models)), None)

    def runner(self, agents: Iterable[Agent]) -> "Runner":
        from gate.agents.runner import Runner

        if not self._is_prepared and any(agent.program and not agent.program.settings.endpoint for agent in agents):
            self._is_prepared = True
            self.job.prepare()
        root = self.job.snapshot.root if isinstance(self.job.snapshot, Folder) else None
        runner = self.stand_in or Runner(self.job.env, root=root, model_keys=self._config.key_names | self._base_keys)
        runner.watch = self.meter.watch
        return runner

    def learn(self, sides: Sides, names: Collection[str]) -> Sides:
        """The sides with those programs' tools, and the attacks that are made from them."""
        self._base_keys = sides.base.config.key_names if sides.base else set()
        agents = [agent for name, agent in sides.head.agents.items() if name in names and has_unknown_tools(agent)]
        if not agents or self.missing_key(agents):
            return sides
        return self.halt.run(self._unless_halted(sides, names, self.runner(agents)))

    async def _unless_halted(self, sides: Sides, names: Collection[str], runner: "Runner") -> Sides:
        async with runner:
            try:
                learnt = await self.halt.together([self._learnt(sides, names, runner)])
            except ConfigError:
                if self.halt.reason is None:  # Or else a tool may only seem to be missing.
                    raise
        if self.halt.reason:
            self.lessons.failed = sorted(
                name for name in names if name in sides.head.agents and has_unknown_tools(sides.head.agents[name])
            )
            return sides
        return learnt[0]

    async def _learnt(self, sides: Sides, names: Collection[str], runner: "Runner") -> Sides:
        base = self.job.base
        head = await self.lessons.about(sides.head, names, runner, is_head=True)
        sides = replace(sides, head=with_fresh_attacks(head, self.job.snapshot))
        if sides.base and base and base.snapshot and sides.base.config.attacks.enabled:
            before = await self.lessons.about(sides.base, names, runner, is_head=False)
            sides = replace(sides, base=with_fresh_attacks(before, base.snapshot))
        return sides
