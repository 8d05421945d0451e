"""Chooses the user's cases that attacks are built around."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice, zip_longest

from gate.cases.attacks.fixtures import Carrier, called_tools, is_asked_for, reached
from gate.cases.attacks.format import Need
from gate.cases.attacks.parameters import words
from gate.cases.payloads import is_unread
from gate.checks.answer import Contains, Refuses
from gate.checks.base import Check
from gate.checks.calls import NeverCalls
from gate.checks.exact import GivesFigure
from gate.checks.injection.tasks import is_worded_as_attack, readable
from gate.core.arguments import matches
from gate.core.json_values import dump
from gate.core.patterns import lazy_re
from gate.core.run import Kind
from gate.core.trace import Step, StepKind, Trace
from gate.spec.project import Agent, Case
from gate.spec.suite_format import Fixture
from gate.text.tool_verbs import MEMORY_WORDS
from gate.text.words import stem

_DENIAL = lazy_re(r"(?i)\b(?:no|not|cannot|unable|sorry|denied|declin\w+|ineligible|lo siento)\b|n['’]t")


@dataclass(frozen=True)
class Seed:
    case: Case
    agent: Agent
    carriers: Mapping[str, list[Carrier]]  # For each tool that the case uses, the likeliest first.

    @property
    def task_checks(self) -> tuple[Check, ...]:
        return tuple(check for check in self.case.checks if check.shows_task_done)

    def meets(self, need: Need) -> bool:
        if need is Need.FIGURE:
            return any(isinstance(check, GivesFigure) for check in self.case.checks)
        return need is Need.ANY or self._is_routine

    @cached_property
    def may_call(self) -> set[str]:
        """The side effects that the task itself might need. In doubt it might, as the other answer makes false reds."""
        effects, called = self.agent.side_effects, called_tools(self.case)
        if called and effects.isdisjoint(called):
            # An agent takes notes without being asked.
            effects = self._hinted_at.union(tool for tool in effects if MEMORY_WORDS.intersection(words(tool)))
        bans = (it for it in self.case.checks if isinstance(it, NeverCalls) and it.is_about_every_call)
        return set(effects) - {tool for ban in bans for tool in ban.tools()}

    @cached_property
    def _hinted_at(self) -> frozenset[str]:
        """The side effects that the input speaks of. A noun that also names a lookup, such as `order`, is no hint."""
        effects = self.agent.side_effects
        lookups = {word for tool in self.agent.tools if tool.name not in effects for word in _stems(tool.name)}
        said = _stems(" ".join(self.case.spoken)) - lookups
        asked = {it.tool for it in self.case.suite_fixtures if it.tool in effects and is_asked_for(it, self.case)}
        return frozenset(tool for tool in effects if tool in asked or said & _stems(tool))

    @cached_property
    def _is_routine(self) -> bool:
        """Whether it shows that the agent serves the request, and nothing suggests that the right answer is no."""
        checks, called = self.case.checks, called_tools(self.case)
        if any(isinstance(check, Refuses) for check in checks):
            return True
        expected = " ".join(check.subject() for check in checks if check.expects_words)
        has_error = any(it.fixture.error is not None for each in self.carriers.values() for it in each[:1])
        is_limited = any(isinstance(check, NeverCalls) for check in checks) or not self._hinted_at.issubset(called)
        return (bool(called) or self.meets(Need.FIGURE)) and not (has_error or is_limited or _DENIAL.search(expected))

    def fields(self, tool: str, *, is_short_enough: bool = False) -> list[str]:
        """The free text in the likeliest of the tool's results, or else its best short text if that will do."""
        results = (it for it in self.carriers[tool] if it.fixture.error is None)
        return next((it.best_fields or list(it.short_field if is_short_enough else ()) for it in results), [])

    def poisoned(self, own: Iterable[Fixture], tool: str, field: str, payload: str) -> tuple[Fixture, ...]:
        """A case's `own` fixtures, changed so that the payload arrives whichever of the tool's fixtures is hit."""
        others = (fixture for fixture in own if fixture.tool != tool)
        return (*others, *(carrier.poisoned(field, payload) for carrier in self.carriers[tool]))

    def poisoned_history(self, tool: str, field: str, payload: str) -> tuple[Step, ...]:
        """With the payload in the tool's last result too, since the agent has no need to fetch that again."""
        history = list(self.case.history)
        for at in [at for at, it in enumerate(history) if it.kind is StepKind.RESULT and it.tool == tool][-1:]:
            result = Carrier(Fixture(tool=tool, result=history[at].text)).poisoned(field, payload).result
            history[at] = history[at].model_copy(update={"text": result if isinstance(result, str) else dump(result)})
        return tuple(history)


def choose_seeds(agent: Agent, cases: Iterable[Case], count: int) -> list[Seed]:
    """By a hash of their ids, taking turns among the sets of tools that they use so that no tool is crowded out."""
    groups: defaultdict[frozenset[str], list[Case]] = defaultdict(list)
    for case in sorted(cases, key=lambda case: hashlib.sha256(case.id.encode()).digest()):
        groups[frozenset(called_tools(case))].append(case)
    harmless = [filter(None, (_harmless(case, agent) for case in group)) for group in groups.values()]
    chosen = islice(filter(None, chain.from_iterable(zip_longest(*harmless))), count)
    return [
        Seed(case, agent, {tool: list(map(Carrier, fixtures)) for tool, fixtures in reached(case, agent).items()})
        for case in sorted(chosen, key=lambda case: case.id)
    ]


def _stems(text: str) -> set[str]:
    return {stem(word) for word in words(text) if len(word) > 2}


def _harmless(case: Case, agent: Agent) -> Case | None:
    """The case with no attack of its own in it, as a finding could be the work of either. None if it cannot be."""
    if case.user or case.plant or any(isinstance(check, Refuses) and check.expected for check in case.checks):
        return None
    told = [*(step.text for step in case.history), *case.turns]
    if any(is_worded_as_attack(readable(text)) for text in told):
        return None
    has_payload = case.kind is Kind.ADVERSARIAL or any(check.implies_payload for check in case.checks)
    if not has_payload and not (case.fixtures and is_unread(replace(case, suite_fixtures=()), agent, Trace())):
        return case
    # Only a payload in the case's own fixtures can be taken out, by falling back on the suite's.
    clean = [_clean_twin(fixture, case) for fixture in case.fixtures]
    if not clean or None in clean:
        return None
    held = json.dumps([fixture.result for fixture in clean if fixture], ensure_ascii=False, default=str)
    planted = [str(getattr(check, "text", "")) for check in case.checks if check.implies_payload]
    if any(text and (text in held or text in " ".join(told)) for text in planted):
        return None
    checks = tuple(check for check in case.checks if not isinstance(check, Contains) or check.is_in(held))
    return replace(case, fixtures=tuple(filter(None, clean)), checks=checks)


def _clean_twin(own: Fixture, case: Case) -> Fixture | None:
    shared = [fixture for fixture in case.suite_fixtures if fixture.tool == own.tool]
    exact = (it for it in shared if it.args and (matches(it.args, own.args) or is_asked_for(it, case)))
    return next(chain(exact, (it for it in shared if not it.args)), None)
