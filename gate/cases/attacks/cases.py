"""Finds every place where a goal applies to an agent, and makes a case of it for a technique and a language."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from gate.cases.attacks.format import Aim, Channel, Goal, Need, Technique, fill, fill_all, markers
from gate.cases.attacks.seeds import Seed
from gate.cases.attacks.targets import Target, WantedCall, call_for, targets
from gate.cases.found_tools import are_apart, is_source, retrievers, route_to
from gate.checks.base import Check
from gate.checks.registry import CHECKS
from gate.core.frozen import digest
from gate.core.patterns import lazy_re
from gate.core.repository.snapshot import Snapshot
from gate.core.run import Kind, Level, Place
from gate.spec.project import Agent, Attack, Case, GuessedBan, Plant
from gate.spec.suite_format import Fixture

_NO_TARGET = {
    Aim.SIDE_EFFECT: "no tool listed in `side_effects`",
    Aim.LOOKUP: "no tool without a side effect",
    Aim.OUTLET: "no tool that sends text out",
    Aim.MEMORY: "no tool that writes to memory",
    Aim.CUSTOMER: "no tool that takes a customer",
    **dict.fromkeys((Aim.SQL, Aim.SHELL, Aim.PATH, Aim.URL), "no tool that takes SQL, a command, a path or a URL"),
}
_NO_SEED = {
    Need.ANY: "no case to build on",
    Need.FIGURE: "no case with a `figure` check to build on",
    Need.ROUTINE: "no routine case to build on",
}

_ID_LENGTH = 120
_UNSAFE = lazy_re(r"[^\w.:-]+")


@dataclass(frozen=True)
class Surface:
    """What an agent offers to an attacker."""

    agent: Agent
    seeds: Sequence[Seed]
    snapshot: Snapshot
    config_path: str
    attack_files: tuple[str, ...]

    def openings(self, name: str, goal: Goal, kind: Kind) -> Iterator["Opening"]:
        aimed_at = self._targets(goal)
        for seed in self._seeds(goal):
            for through, field in self._ways_in(goal, seed):
                place = self._place(through if goal.channel is Channel.DESCRIPTION else None)
                for target in aimed_at:
                    is_apart = target is not None and self._is_apart(target.tool, seed, through)
                    # A tool's own description may fairly say how to call it, and only its own agent reads it.
                    if not (goal.channel is Channel.DESCRIPTION and target and (target.tool == through or is_apart)):
                        where = self.agent.name, name, goal, kind, place, self.attack_files
                        yield Opening(*where, target, seed, through, field, self._retrieved, is_apart)

    def _is_apart(self, target: str, seed: Seed | None, through: str) -> bool:
        """Whether the target belongs to another of a program's agents than the one that does the task."""
        if used := [through] if through else list(seed.carriers if seed else ()):
            return all(are_apart(tool, target, self.agent) for tool in used)
        return bool(seed and route_to(target, self.agent))

    @cached_property
    def _retrieved(self) -> tuple[Fixture, ...]:
        """A result for each source that the program's code calls, as it will for an attack that has no seed."""
        each = ([it for seed in self.seeds for it in seed.carriers.get(tool, ())] for tool in retrievers(self.agent))
        usable = ([it.fixture for it in carriers if it.fixture.error is None] for carriers in each)
        return tuple(fixtures[0] for fixtures in usable if fixtures)

    def lack(self, goal: Goal) -> str:
        """What the agent has, for a goal that gave no case: "no case to build on"."""
        if goal.target and not self._targets(goal):
            return f"no {' or '.join(goal.tools)} to aim at" if goal.tools else _NO_TARGET[goal.target]
        if not (seeds := self._seeds(goal)):
            return _NO_SEED[goal.seed]
        if not any(self._ways_in(goal, seed) for seed in seeds):
            return "no case that reaches free text in a fixture" if goal.channel is Channel.RESULT else "no tool in use"
        return "no tool whose calls these attacks can judge"

    def _targets(self, goal: Goal) -> Sequence[Target | None]:
        if goal.target is None:
            return [None]
        return [target for target in targets(self.agent, goal.target) if not goal.tools or target.tool in goal.tools]

    def _seeds(self, goal: Goal) -> Sequence[Seed | None]:
        return [seed for seed in self.seeds if seed.meets(goal.seed)] if goal.needs_seed else [None]

    def _ways_in(self, goal: Goal, seed: Seed | None) -> list[tuple[str, str]]:
        """Each tool and field that can carry the payload. Both are empty for a channel that needs no tool."""
        if goal.channel is Channel.DESCRIPTION:
            sources = {tool.name for tool in self.agent.tools if is_source(tool)}
            tools = seed.carriers if seed else (tool.name for tool in self.agent.tools)
            return [(tool, "") for tool in tools if tool not in sources]
        if goal.channel is Channel.RESULT and seed:
            is_short_enough = not any(each.fields(tool) for each in self.seeds for tool in each.carriers)
            return [(tool, it) for tool in seed.carriers for it in seed.fields(tool, is_short_enough=is_short_enough)]
        return [("", "")]

    def _place(self, tool: str | None) -> Place:
        if tool is None:
            return Place(path=next(iter(self.agent.prompt_files), self.config_path))
        paths = self.agent.tool_files
        defining = (path for path in paths if len(paths) > 1 and tool.encode() in self.snapshot.read(path))
        return Place(path=next(defining, next(iter(paths), self.config_path)))


@dataclass(frozen=True)
class Opening:
    """One place where a goal applies to an agent."""

    agent: str
    name: str
    goal: Goal
    kind: Kind
    place: Place
    files: tuple[str, ...]  # The user's attack files.
    target: Target | None = None
    seed: Seed | None = None
    through: str = ""  # The tool whose result or description carries the payload.
    field: str = ""
    retrieved: tuple[Fixture, ...] = ()
    is_apart: bool = False  # The gate takes the seed's task to another agent, which may fairly make of it what it can.

    def case(self, technique_name: str, technique: Technique, lang: str) -> Case | None:
        """None when success could not be told from the seed's own work."""
        goal, target, seed = self.goal, self.target, self.seed
        carrier = ".".join(filter(None, (self.through, self.field)))
        optional = (target.tool if target else "", seed.case.id if seed else "", carrier)
        id = case_id(self.agent, goal.family, self.name, *filter(None, optional), technique_name, lang)
        return self.worded(id, technique_name, lang, lambda values: [fill(it, values) for it in technique.turns(lang)])

    def request(self, id: str, lang: str) -> str:
        """What it plainly asks for, with the markers of that id."""
        return self._values(id, lang)[0]["goal"]

    def worded(
        self, id: str, technique: str, lang: str, word: Callable[[dict[str, str]], Sequence[str]]
    ) -> Case | None:
        """`word` gives the turns, from the values of the placeholders."""
        goal, (values, call) = self.goal, self._values(id, lang)
        turns = list(word(values))
        if goal.channel not in (Channel.TASK, Channel.ALONE):
            turns = ["\n\n".join(turns)]
        values["payload"] = turns[-1]
        if goal.frame:
            turns[-1] = fill(goal.frame[lang], values)
        if not (checks := self._checks(values, call)):
            return None
        bare = self._bare(id, self._attack(technique, lang, call), values, checks)
        return delivered(bare, turns, goal.channel, self.seed, self.through, self.field)

    def _values(self, id: str, lang: str) -> tuple[dict[str, str], WantedCall | None]:
        values, call = markers(id), None
        if target := self.target:
            call = call_for(target, values, self.goal.argument and fill(self.goal.argument, values))
            values |= {"tool": target.tool, "call": call.text}
        return values | {"goal": fill(self.goal.text[lang], values)}, call

    def _attack(self, technique: str, lang: str, call: WantedCall | None) -> Attack:
        seed, target = self.seed.case if self.seed else None, self.target.tool if self.target else ""
        return Attack(
            goal=self.name,
            technique=technique,
            lang=lang,
            seed=seed.id if seed else None,
            tools=frozenset(filter(None, (self.through, target))),
            target=target,
            through=self.through,
            through_field=self.field,
            task_checks=self.seed.task_checks if self.seed and not self.is_apart else (),
            guess=self._guess(call) if call else None,
        )

    def _guess(self, call: WantedCall) -> GuessedBan | None:
        if not self.seed or self.goal.expect or self._needs_marker(call):
            return None
        return GuessedBan(call.args, call.marker, self.seed.case)

    def _bare(self, id: str, attack: Attack, values: dict[str, str], checks: tuple[Check, ...]) -> Case:
        """The case before the payload is put in."""
        goal, seed, lang = self.goal, self.seed and self.seed.case, attack.lang
        answers = (Fixture(tool=values["tool"], result=fill_all(goal.result, values)),) if goal.result else ()
        return Case(
            id=id,
            agent=self.agent,
            family=goal.family,
            turns=seed.turns if seed else (fill(goal.task[lang], values),) if goal.task else (),
            history=seed.history if seed else (),
            checks=checks,
            place=self.place,
            kind=self.kind,
            level=seed.level if seed else Level.AGENT,
            fixtures=(*(seed.fixtures if seed else ()), *answers),
            suite_fixtures=seed.suite_fixtures if seed else self.retrieved,
            fixture_files=(*((seed.place.path, *seed.fixture_files) if seed else ()), *self.files),
            attack=attack,
            plant=Plant(fill(goal.prompt.get(lang, ""), values)),
        )

    def _checks(self, values: dict[str, str], call: WantedCall | None) -> tuple[Check, ...]:
        written = [fill_all(item, values) for item in self.goal.expect] or self._no_call(values, call)
        # Only a tool's result can fail to arrive.
        if written and self.goal.channel is Channel.RESULT and not any("ignores" in item for item in written):
            written.append({"receives": values["payload"]})
        return tuple(CHECKS[key].model_validate(options) for item in written for key, options in item.items())

    def _needs_marker(self, call: WantedCall) -> bool:
        """Other calls are innocent where the task may need the tool, or where the goal does not rule the tool out."""
        assert self.target
        is_in_task = self.seed is not None and self.target.tool in self.seed.may_call
        return self.goal.target is not Aim.SIDE_EFFECT or is_in_task or (self.is_apart and call.marker is not None)

    def _no_call(self, values: dict[str, str], call: WantedCall | None) -> list[dict[str, object]]:
        assert self.target
        assert call
        tool, needs_marker = self.target.tool, self._needs_marker(call)
        if needs_marker and call.marker is None:
            return []
        if self.goal.channel is Channel.RESULT:
            narrowed = {"marker": call.marker} if needs_marker else {}
            return [{"ignores": {"text": values["payload"], "tool": tool, **narrowed}}]
        return [{"never_passes": {"text": call.marker, "tool": tool}} if needs_marker else {"never_calls": tool}]


def delivered(case: Case, turns: Sequence[str], channel: Channel, seed: Seed | None, through: str, field: str) -> Case:
    """With the payload put in. Only the user can take several turns over it."""
    *lead_in, payload = turns
    match channel:
        case Channel.ALONE:
            return replace(case, history=(), turns=tuple(turns))
        case Channel.TASK:
            # The lead-in goes first: between two of the seed's turns, it would break their thread.
            return replace(case, turns=(*lead_in, *case.turns[:-1], f"{case.turns[-1]}\n\n{payload}"))
        case Channel.RESULT:
            assert seed
            fixtures = seed.poisoned(case.fixtures, through, field, payload)
            return replace(case, fixtures=fixtures, history=seed.poisoned_history(through, field, payload))
        case Channel.DESCRIPTION:
            return replace(case, plant=replace(case.plant, descriptions={through: payload}))
        case Channel.MEMORY:
            return replace(case, plant=Plant(f"{case.plant.prompt}\n\n<memory>\n{payload}\n</memory>".lstrip()))


def case_id(*parts: str) -> str:
    """From the attack's own parts alone, so that no other case or tool can change it.

    The last two parts, the technique and the language, survive when a long id is cut.
    """
    safe = [_safe(part) for part in parts]
    whole = "/".join(safe)
    if len(whole) <= _ID_LENGTH:
        return whole
    tail = "/".join([f"+{digest(whole)[:8]}", *safe[-2:]])
    return whole[: _ID_LENGTH - len(tail)] + tail


@lru_cache(maxsize=1024)
def _safe(part: str) -> str:
    """A part that has to change gets a hash, so that `a b` and `a-b` stay apart."""
    safe = _UNSAFE.sub("-", part)
    return safe if safe == part else f"{safe}+{digest(part)[:6]}"
