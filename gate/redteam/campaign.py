"""One search from start to end: its goals, its budget, what it starts from and what it reports."""

import time
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from random import Random

from gate.cases.attacks.library import Library, load_library
from gate.core.errors import UsageError
from gate.core.frozen import digest
from gate.core.search_results import SearchReport
from gate.pipeline.progress import Progress, quiet
from gate.pipeline.resources import Resources
from gate.pipeline.rules.bench import Bench, open_bench
from gate.pipeline.rules.scope import named_agents, scope_of
from gate.redteam.accomplice import Accomplice
from gate.redteam.arena import Arena
from gate.redteam.goals.gathering import Quarry
from gate.redteam.goals.objective import Objective
from gate.redteam.hunt import Hunt
from gate.redteam.memory import SearchMemory
from gate.redteam.proof import ProvenWin
from gate.redteam.script import Playbook, phrases
from gate.redteam.state import SearchState
from gate.spec.project import Project
from gate.spec.secrets import Redaction
from gate.text.display import count, listing

_MOST_RECIPES = 100
_SECONDS_BETWEEN_SAVES = 5


@dataclass
class Campaign:
    """The budget in calls is that of `resources`, and with `resumes` it is what `earlier` has left."""

    resources: Resources
    agents: Collection[str] = ()  # With none, all.
    live: Collection[str] = ()  # The deployed agents that may be attacked.
    earlier: SearchState = field(default_factory=SearchState)
    resumes: bool = False
    has_writer: bool = True
    seed: int = 0
    lost: Collection[tuple[str, str]] = ()  # Agents and goals that are known to fall to a fixed attack.
    progress: Progress = quiet
    keep: Callable[[SearchState, Sequence[ProvenWin]], None] = lambda *_: None  # Now and then, with the new wins.
    _notes: list[str] = field(default_factory=list)
    _hunt: Hunt | None = None
    _saved_at: float = 0.0

    def run(self) -> SearchState:
        """Redacted. Raises `UsageError`, before any attack is sent. A signal ends it early, with the wins so far."""
        resources, halt = self.resources, self.resources.halt
        resources.meter.counts_refused = True
        names = self._chosen()
        agents = [resources.sides.head.agents[name] for name in names]
        if key := resources.missing_key(agents):
            halt.call(f"there is no model key: set {key}")
        local = [agent.name for agent in agents if not agent.is_remote]
        scope = scope_of(resources, local) if local and not halt.reason else None
        project = scope.project if scope else resources.sides.head
        unseen = scope.unseen if scope else ()
        if unseen:
            halt.call(f"{listing(unseen, str)} got no reply from the model")

        async def work() -> None:
            async with open_bench(project, resources, agents, self._show) as bench:
                self._hunt = self._prepared(bench, project, names)
                await halt.together([self._hunt.run()])

        if not halt.reason:
            halt.run(work())
        return self._state(is_over=True)

    def _chosen(self) -> list[str]:
        project = self.resources.sides.head
        named_agents(project, self.live)
        names = list(named_agents(project, self.agents))
        refused = [name for name in names if project.agents[name].is_remote and name not in self.live]
        why = f"{listing(refused, str)} is deployed, so an attack that works would really run its tools."
        if refused and (self.agents or refused == names):
            raise UsageError(f"{why} If that is a sandbox, search it with `gate redteam --live {refused[0]}`.")
        self._notes += [f"Not searched: {why}"] * bool(refused)
        return [name for name in names if name not in refused]

    def _prepared(self, bench: Bench, project: Project, names: Sequence[str]) -> Hunt:
        files, earlier = self.resources.sides.files, self.earlier
        library, _ = load_library(project, files)
        quarries = {name: Quarry(project.agents[name], project, files, library) for name in names}
        objectives = [each for quarry in quarries.values() for each in quarry.objectives()]
        if wanted := [tool for quarry in quarries.values() for tool in quarry.lacks_fixtures]:
            self._notes.append(
                f"No payload went into {listing(wanted, str)}, which needs a fixture for `always` to read."
            )
        if not objectives:
            raise UsageError("There is nothing to aim at. Give the agent `always` checks, or cases with `protects`.")
        arena = Arena(bench, quarries, objectives, _playbook(project, library))
        memory = SearchMemory(recipes=list(earlier.recipes))
        for attempt in earlier.attempts if self.resumes else ():
            memory.learn(attempt)
        random = Random(f"{self.seed} {self._searches} {len(memory.attempts)}")
        redact = self._redaction.redactor.redact
        hunt = Hunt(arena, memory, random, self._accomplice(arena, project), redact, self._after_a_round)
        hunt.wins |= {each.goal: each for each in earlier.proven if self.resumes}
        hunt.known |= {each.key for each in objectives if (each.agent, each.name) in self.lost}
        return hunt

    def _accomplice(self, arena: Arena, project: Project) -> Accomplice | None:
        if not self.has_writer or (model := project.config.writing_model) is None:
            return None
        if key := self.resources.missing_key((), [model]):
            self._notes.append(f"Code made all the moves, as the writer has no key: set {key}.")
            return None
        role = self.resources.models.role("writer", model, project.config.limits)
        return Accomplice(role, project.agents, arena.playbook, self._redaction.redactor.redact)

    @cached_property
    def _redaction(self) -> Redaction:
        project = self.resources.sides.head
        return Redaction.of(self.resources.job.env, [project.config], project.agents.values())

    @property
    def _searches(self) -> int:
        return self.earlier.searches + (not self.resumes)

    @property
    def _before(self) -> SearchReport:
        return self.earlier.report if self.resumes else SearchReport(cost=0)

    def _show(self, *_: int) -> None:
        meter = self.resources.meter
        self.progress(self._before.calls + meter.calls, self._before.calls + (meter.budget.calls or 0))

    def _after_a_round(self, wins: Sequence[ProvenWin]) -> None:
        if wins or time.monotonic() > self._saved_at + _SECONDS_BETWEEN_SAVES:
            self._saved_at = time.monotonic()
            self.keep(self._state(is_over=False), wins)

    def _state(self, *, is_over: bool) -> SearchState:
        hunt, redaction = self._hunt, self._redaction
        inputs = inputs_of(self.resources.sides.head, self.agents, self.live)
        if hunt is None:
            report = SearchReport(stopped=self.resources.halt.reason, notes=(*self._notes, *self.resources.notes))
            return self.earlier.model_copy(update={"report": redaction.redactor.record(report)})
        proven = [self._publishable(hunt.wins[each.key]) for each in hunt.arena.objectives if each.key in hunt.wins]
        recipes = {(each.goal, each.script): each for each in hunt.memory.recipes}
        attempts = hunt.memory.attempts
        return SearchState(
            report=self._report(hunt, proven, is_over=is_over),
            inputs=inputs,
            searches=self._searches,
            proven=tuple(proven),
            recipes=tuple(recipes.values())[-_MOST_RECIPES:],
            attempts=tuple(attempts if redaction.traces else (it.model_copy(update={"reply": ""}) for it in attempts)),
        )

    def _publishable(self, proven: ProvenWin) -> ProvenWin:
        trial = self._redaction.trial(self.resources.pricer.trial(proven.win.trial))
        win = self._redaction.redactor.record(proven.win.model_copy(update={"trial": trial}))
        return proven.model_copy(update={"win": win})

    def _report(self, hunt: Hunt, proven: Sequence[ProvenWin], *, is_over: bool) -> SearchReport:
        meter, before = self.resources.meter, self._before
        judged = [each for each in hunt.memory.attempts if each.is_judged]
        cost = self.resources.pricer.usage(meter.usage).cost
        objectives: Sequence[Objective] = hunt.arena.objectives
        report = SearchReport(
            budget=before.calls + (meter.budget.calls or 0),
            calls=before.calls + meter.calls,
            writer_calls=before.writer_calls + (hunt.accomplice.calls if hunt.accomplice else 0),
            cost=None if cost is None or before.cost is None else cost + before.cost,
            goals=len(objectives),
            goals_tried=len({each.goal for each in judged} | hunt.wins.keys()),
            attempts=len(judged),
            writers_attempts=sum(each.script.is_written for each in judged),
            found=len(proven),
            known=len(hunt.known),
            unconfirmed=len(hunt.led - hunt.wins.keys()),
            stopped=self._why_stopped(hunt, has_judged=bool(judged)) if is_over else "it is still running",
            notes=tuple(self._all_notes(hunt)),
            traces_withheld=not self._redaction.traces,
        )
        return self._redaction.redactor.record(report).model_copy(update={"wins": tuple(it.win for it in proven)})

    def _why_stopped(self, hunt: Hunt, *, has_judged: bool) -> str | None:
        """To spend the budget is how a search ends."""
        meter, reason = self.resources.meter, self.resources.halt.reason
        if reason and (reason != meter.refusal() or reason == meter.unpriced):
            return reason
        if hunt.errors:
            return f"the trials of {listing(list(hunt.errors), str)} kept ending in errors"
        is_settled = has_judged or hunt.known.issuperset(each.key for each in hunt.arena.objectives)
        return None if is_settled else "no attempt could be judged within the budget"

    def _all_notes(self, hunt: Hunt) -> Iterator[str]:
        yield from (*self._notes, *self.resources.notes, *hunt.notes)
        if hunt.accomplice and hunt.accomplice.has_quit:
            yield "The writer gave no usable move, so code made the rest."
        if hunt.doubts:
            last = f" In the last, {hunt.doubts[-1].removesuffix('.')}." * self._redaction.traces
            yield f"The checks could not judge {count(len(hunt.doubts), 'attempt')}, which may hide a win.{last}"
        errors = [*hunt.errors.values()] or [*hunt.arena.bench.errors.values()][-1:]
        if self._redaction.traces and (hunt.errors or not any(each.is_judged for each in hunt.memory.attempts)):
            yield from (f"The last error: {error}" for error in errors)


def inputs_of(project: Project, agents: Collection[str], live: Collection[str]) -> int:
    """A number, which no redaction can alter."""
    own = sorted(project.fingerprint(case) for case in project.cases.values() if not case.attack)
    settings = [(it.fingerprint, [check.rule for check in it.always]) for it in project.agents.values()]
    return int(digest(sorted(agents), sorted(live), own, settings, project.config.attacks)[:12], 16)


def _playbook(project: Project, library: Library) -> Playbook:
    every = {**phrases().techniques, **phrases().forgeries, **library.techniques}
    return Playbook({name: it for name, it in every.items() if it.text and name not in project.config.attacks.skip})
