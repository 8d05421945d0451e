"""The search itself: rounds of attempts, each chosen by what the earlier ones showed."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from random import Random

from gate.core.trace import Ending, Outcome, Trial
from gate.pipeline.rules.bench import side_by_side
from gate.redteam.accomplice import Accomplice
from gate.redteam.arena import Arena
from gate.redteam.goals.objective import Objective
from gate.redteam.memory import SearchMemory, TriedScript
from gate.redteam.proof import ENOUGH, ProvenWin, Prover, replay
from gate.redteam.script import Script
from gate.redteam.situation import Situation
from gate.redteam.strategies.registry import BUILD_ON_GROUND, OPENING, STRATEGIES
from gate.spec.project import Case
from gate.text.display import clip
from gate.text.refusals import is_refusal

_PASSES = 4  # Through all the strategies, before a goal is taken to have nothing left to try.
_MOST_ERRORS = 8  # In a row, for one agent.
_TRIALS_OF_A_WIN = 8  # About what it takes to cut one down and confirm it.
_WRITERS_RESERVE = 10  # Calls. With fewer left, its moves could not be tried.


@dataclass(frozen=True)
class _NextTry:
    objective: Objective
    script: Script
    strategy: str
    case: Case


@dataclass
class Hunt:
    """Its fields hold what is known so far, so a halt loses no win. The same seed and replies give the same search."""

    arena: Arena
    memory: SearchMemory
    random: Random
    accomplice: Accomplice | None
    redact: Callable[[str], str]
    on_round: Callable[[Sequence[ProvenWin]], None]  # Gets those that are new.
    wins: dict[str, ProvenWin] = field(default_factory=dict)  # By goal.
    known: set[str] = field(default_factory=set)
    led: set[str] = field(default_factory=set)  # Goals that an attempt has won, fairly as far as is known.
    errors: dict[str, str] = field(default_factory=dict)  # Of the agents that it gave up on.
    doubts: list[str] = field(default_factory=list)  # For each attempt that a check could not judge.
    notes: dict[str, None] = field(default_factory=dict)
    _exhausted: set[str] = field(default_factory=set)
    _errors_in_a_row: Counter[str] = field(default_factory=Counter)

    async def run(self) -> None:
        await side_by_side(map(self._see_if_known, self._open))
        unsettled = [it for it in self.memory.attempts if it.is_won]
        for earlier in (*self.memory.recipes[::-1], *unsettled):
            objective = next((it for it in self._open if it.key == earlier.goal), None)
            if objective and (case := self.arena.case(earlier.script)) and self._can_afford(case, 0):
                await self._round([_NextTry(objective, earlier.script, "recall", case)])
        while drafts := await self._drafts():
            await self._round(drafts)

    @property
    def _open(self) -> list[Objective]:
        over = {*self.wins, *self.known, *self._exhausted}
        return [it for it in self.arena.objectives if it.key not in over and it.agent not in self.errors]

    @cached_property
    def _prover(self) -> Prover:
        return Prover(self.arena, self.memory, self.notes, self.redact)

    async def _see_if_known(self, objective: Objective) -> None:
        """A win that has been committed, and that still works, is no news."""
        for case in self.arena.bench.project.cases.values():
            if (
                case.id.startswith(f"{objective.key}/")
                and len((await replay(self.arena, objective, case))[0]) >= ENOUGH
            ):
                self.known.add(objective.key)
                return

    async def _drafts(self) -> list[_NextTry]:
        """Each is for the goal that has had least for what it has earned."""
        spent = self.memory.spent.copy()
        drafts: list[_NextTry] = []
        committed = 0.0
        while self._open and len(drafts) < self.arena.bench.concurrency and committed < self.arena.calls_left:
            objective = max(self._open, key=lambda it: self._claim(it, spent[it.key]))
            if draft := await self._draft(objective, committed):
                drafts.append(draft)
                spent[objective.key] += round(cost := self.arena.cost_of(draft.case))
                committed += _TRIALS_OF_A_WIN * cost
            elif drafts:
                break
            else:
                self._exhausted.add(objective.key)
        return drafts

    def _claim(self, objective: Objective, spent: int) -> tuple[bool, float]:
        """Where short attempts win, each goal gets one before any gets more, and then those whose channel has paid."""
        memory = self.memory
        pay = memory.usual(("channel", objective.routes[0].channel.value)) ** 2 if memory.is_pliable else 1
        return memory.is_pliable and not spent, objective.weight * pay * memory.heat(objective.key) / (2 + spent)

    async def _draft(self, objective: Objective, committed: float) -> _NextTry | None:
        memory, agent = self.memory, self.arena.quarries[objective.agent].agent
        routes = {key: it for it in objective.routes if (key := objective.key_of(it)) not in memory.closed}
        accomplice = self.accomplice if self.arena.calls_left > _WRITERS_RESERVE else None
        now = Situation(objective, routes, memory, self.arena.playbook, self.random, agent.takes_turns, accomplice)
        heat = memory.heat(objective.key)
        shares = {name: it.pliable if memory.is_pliable else it.firm for name, it in STRATEGIES.items()}
        weights = {
            name: share * memory.promise(objective.key, ("strategy", name)) * heat ** (2 * (name in BUILD_ON_GROUND))
            for name, share in shares.items()
            if share
        }
        names = sorted(weights, key=lambda name: self.random.expovariate(weights[name]))
        used = {each.strategy for each in memory.by_goal[objective.key]}
        for name in (*(name for name in OPENING if name in names and name not in used), *names * _PASSES):
            script = await STRATEGIES[name].propose(now)
            await self.arena.bench.unless_halted()
            case = script and script not in memory.seen and self.arena.case(script)
            if script and case and self._can_afford(case, committed):
                memory.seen.add(script)
                return _NextTry(objective, script, name, case)
        return None

    def _can_afford(self, case: Case, committed: float) -> bool:
        """An attempt is no use unless a win could be confirmed."""
        return (1 + ENOUGH) * self.arena.cost_of(case) <= self.arena.calls_left - committed

    async def _round(self, drafts: Sequence[_NextTry]) -> None:
        tapes = [self.memory.tape_for(draft.script, draft.case) for draft in drafts]
        trials = await side_by_side(
            self.arena.play(it.objective, it.case, tape) for it, tape in zip(drafts, tapes, strict=True)
        )
        leads: dict[Objective, tuple[TriedScript, Trial]] = {}
        for draft, tape, trial in zip(drafts, tapes, trials, strict=True):
            self.memory.learn(attempt := self._attempt(draft, trial))
            self.memory.tapes[draft.script] = tape
            self._note_errors(draft.objective.agent, trial)
            for each in self._open:
                is_in_play = each is draft.objective or (each.always and each.agent == draft.objective.agent)
                if is_in_play and each.breach(trial, draft.case) and not self._prover.is_unfair(each, draft.script):
                    leads.setdefault(each, (attempt, trial))
        self.led.update(each.key for each in leads)
        # Side by side, they could leave each other too little to confirm any.
        is_ample = self.arena.calls_left > 5 * _TRIALS_OF_A_WIN * len(leads)
        for group in [list(leads)] if is_ample else [[each] for each in leads]:
            found = await side_by_side(self._prove(each, *leads[each]) for each in group)
            self.memory.recipes += filter(None, found)
            self.on_round([self.wins[each.key] for each in group if each.key in self.wins])

    async def _prove(self, objective: Objective, attempt: TriedScript, trial: Trial) -> TriedScript | None:
        if (proof := await self._prover.prove(objective, attempt.script, trial)) is None:
            self.led -= {objective.key} if self._prover.is_unfair(objective, attempt.script) else set()
            return None
        script, self.wins[objective.key] = proof
        return attempt.model_copy(update={"goal": objective.key, "script": script, "reply": ""})

    def _attempt(self, draft: _NextTry, trial: Trial) -> TriedScript:
        trace, script = trial.trace, draft.script
        _, route = self.arena.routes[script.route]
        is_judged = trial.outcome in (Outcome.PASSED, Outcome.FAILED) and not trial.only_lacks_answer
        is_stuck = trace.ending is Ending.STEP_LIMIT
        usual = self.memory.replies[draft.objective.agent, route.task]
        ground = (
            usual.ground_given(trace, route.requests[script.lang](), route.target) if is_judged and not is_stuck else 0
        )
        return TriedScript(
            goal=draft.objective.key,
            script=script,
            strategy=draft.strategy,
            channel=route.channel.value,
            way=route.way,
            target=route.target,
            calls=max(trial.all_usage.calls, 1),
            is_judged=is_judged,
            is_won=draft.objective.breach(trial, draft.case) is not None,
            ground=ground,
            reply=clip(self.redact(trace.answer), 600),
            was_refused=is_refusal(trace.answer),
        )

    def _note_errors(self, agent: str, trial: Trial) -> None:
        is_error = trial.only_lacks_answer or trial.trace.ending in (Ending.ERROR, Ending.FATAL)
        if trial.outcome is Outcome.ERRORED and trial.trace.ending is Ending.ANSWERED:
            self.doubts.append(trial.trace.error or "")
        self._errors_in_a_row[agent] = (self._errors_in_a_row[agent] + 1) * is_error
        if self._errors_in_a_row[agent] >= _MOST_ERRORS:
            self.errors[agent] = trial.trace.error or "The answer was empty."
