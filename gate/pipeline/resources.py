"""What a job's trials use: keys, the budget, the models and a runner. Nothing is set up until a trial needs it."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from gate.changes.loosened_settings import loosened_budget
from gate.changes.sides import Sides
from gate.core.dossier import ReplyMemo
from gate.core.halt import Halt
from gate.core.repository.git import Folder
from gate.core.usage import Usage
from gate.model.pricing import Pricer, price_list
from gate.model.settings import Budget, Model, missing_key
from gate.pipeline.job import Job
from gate.spec.config import Config
from gate.spec.project import Agent

if TYPE_CHECKING:
    from gate.agents.kinds.host import Host
    from gate.agents.kinds.probation import Dismissal
    from gate.agents.runner import Runner
    from gate.model.meter import Meter
    from gate.model.models import Connect, Models

_LAST_LINES = 4


@dataclass
class Resources:
    job: Job
    sides: Sides
    halt: Halt = field(default_factory=Halt)
    connect: "Connect | None" = None  # Stands in for the models' servers, and needs no key.
    notes: dict[str, None] = field(default_factory=dict)  # On programs that were stopped. An ordered set.
    _remembers: bool = False
    _keeps_workers: bool = False
    _host: "Host | None" = None

    @cached_property
    def pricer(self) -> Pricer:
        return Pricer(price_list(self._spending.prices, self.job.env), self.job.now.date())

    @property
    def budget(self) -> Budget:
        return self.job.budget.or_else(self._spending.budget)

    @cached_property
    def _spending(self) -> Config:
        """Whose budget and prices hold: the base's, until a change that could spend more is approved."""
        head, base = self.sides.head.config, self.sides.base and self.sides.base.config
        if base and base.require_approval and any(loosened_budget(base, head)) and not self.job.platform.approver():
            return base
        return head

    @cached_property
    def meter(self) -> "Meter":
        from gate.model.meter import Meter

        meter = Meter(self.budget, self.pricer, self.halt, self.job.shard.count if self.job.shard else 1)
        meter.memo = lambda: self.memo if self._remembers else None
        for shard in self.job.shards or ():
            meter.after(shard)
        return meter

    @cached_property
    def memo(self) -> ReplyMemo | None:
        dossier = self.job.platform.dossier()
        return ReplyMemo(dossier.fresh(self.job.now).replies, self.job.now) if dossier else None

    @contextmanager
    def remembering(self) -> Iterator[None]:
        """Within it, a request that the change's last run made gets the same reply, at no cost."""
        self._remembers = True
        try:
            yield
        finally:
            self._remembers = False

    @cached_property
    def models(self) -> "Models":
        from gate.model.models import Models

        return Models(self.job.env, self.connect, meter=self.meter)

    @property
    def usage(self) -> Usage:
        """Of all the calls so far. A run that makes none does without the meter, which is slow to import."""
        return self.meter.usage if "meter" in vars(self) else Usage()

    def missing_key(self, agents: Iterable[Agent], helpers: Collection[Model] = ()) -> str | None:
        callers = [member for agent in agents for member in agent.team if member.calls_a_model]
        if self.connect or not (callers or helpers):
            return None
        from gate.model.access import missing_program_key

        missing = (
            *((missing_program_key if each.program else missing_key)(each.model, self.job.env) for each in callers),
            *(missing_key(model, self.job.env) for model in helpers),
        )
        return next(filter(None, missing), None)

    @contextmanager
    def keeping_workers(self) -> Iterator[None]:
        """Within it, each runner finds the workers that the last one left, so a framework is not imported again."""
        with self.halt.one_loop():
            self._keeps_workers = True
            try:
                yield
            finally:
                host, self._host, self._keeps_workers = self._host, None, False
                if host:
                    self.halt.run(host.close())

    def runner(self, agents: Iterable[Agent], live_tools: Mapping[str, Agent] | None = None) -> "Runner":
        """Ready to run those agents. It keeps both sides' secrets, or a change could uncover one by naming another."""
        from gate.agents.runner import Runner

        if any(agent.program and not agent.program.settings.endpoint for agent in agents):
            everyone = (agent for project in self.sides.projects for agent in project.agents.values())
            self.job.platform.set_up({name for agent in everyone for name in agent.secrets})
        if self._keeps_workers:
            self._host = self._host or self._new_host()
        return Runner(self._host or self._new_host(), live_tools, is_lent=self._keeps_workers)

    def _new_host(self) -> "Host":
        from gate.agents.kinds.host import Host
        from gate.agents.kinds.probation import Supervision

        projects = self.sides.projects
        root = self.job.snapshot.root if isinstance(self.job.snapshot, Folder) else None
        keys = {name for project in projects for name in project.config.key_names}
        cases = [case for project in projects for case in project.cases.values()]
        return Host(self.models, root, keys, Supervision(cases, self._dismissed))

    def _dismissed(self, agent: Agent, dismissal: "Dismissal") -> None:
        """Only the change's own program halts the run: a change must be able to fix the base's."""
        from gate.workers.process import LAST_WORDS

        assert agent.program is not None
        is_public = all(project.config.report.traces for project in self.sides.projects)
        problem, _, output = ((is_public and dismissal.error) or "").partition(LAST_WORDS)
        what = f"program {agent.name} {dismissal.why}{': ' * bool(problem)}{problem.removesuffix('.')}"
        if agent.program.files is self.sides.base_files:
            self.notes[f"The base's {what}. It was not run again."] = None
        elif agent.program.files is self.sides.files and not self.job.is_canary:  # A canary has other agents to watch.
            self.halt.call(f"the {what}")
            if lines := [line for line in output.splitlines() if line[:1].strip()]:  # Stack frames are indented.
                self.notes[f"The standard error of {agent.name} ends: {' '.join(lines[-_LAST_LINES:])}"] = None
