"""Finds the rules that cases protect, by removing many at once and bisecting where a case then fails."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from gate.core.json_values import dump
from gate.core.run import Kind
from gate.pipeline.rules.bench import Bench
from gate.rules.rule import Rule
from gate.spec.project import Case
from gate.text.words import stems

_LIKELIEST = 2  # How many rules that share words with a case are tried alone.
_LARGEST_GROUP = 3  # Of rules that stand in for each other.
_MOST_ERRORS = 3


@dataclass
class Protections:
    """What is known so far. It is true at every moment, so a halt loses nothing."""

    untried: dict[str, set[Rule]]  # By case: the rules that it may yet protect.
    protected: dict[Rule, list[str]] = field(default_factory=dict)
    only_reversed: set[Rule] = field(default_factory=set)
    # Rules that a case misses only when all are gone: the case, and the group.
    redundant: dict[Rule, tuple[str, Sequence[Rule]]] = field(default_factory=dict)
    failing: dict[str, None] = field(default_factory=dict)  # The cases that fail on the agent as it is.


@dataclass
class Bisection:
    bench: Bench
    rules: Sequence[Rule]
    cases: Sequence[Case]
    claims: Mapping[Rule, Sequence[Case]]  # The cases that say that they protect each rule.
    found: Protections

    async def run(self) -> None:
        await self.bench.each((rule for rule in self.rules if self.claims[rule]), self._try_claims)
        await self.bench.each(sorted(self.cases, key=lambda case: case.kind is Kind.GOLDEN), self._search)

    async def _try_claims(self, rule: Rule) -> None:
        removed = {}
        for case in self.claims[rule]:
            removed[case.id] = await self.bench.notices(case, {rule: ""})
            if removed[case.id]:
                self.found.protected[rule] = [case.id]
                return
        for case in self.claims[rule]:
            if case.id in self.bench.on_agent and await self.bench.passes(case) is False:
                self.found.failing[case.id] = None
                self.found.untried[case.id].clear()
                continue
            opposite = case.reversal
            if noticed := await self.bench.notices(case, {rule: opposite}) if opposite else False:
                self.found.protected[rule] = [case.id]
                self.found.only_reversed.add(rule)
                return
            if None not in (noticed, removed[case.id]):
                self.found.untried[case.id].discard(rule)

    async def _try_alone(self, case: Case, rule: Rule) -> bool | None:
        if noticed := await self.bench.notices(case, {rule: ""}, len(self.rules)):
            self.found.protected.setdefault(rule, []).append(case.id)
        if noticed is not None:
            self.found.untried[case.id].discard(rule)
        return noticed

    async def _search(self, case: Case) -> None:
        untried, words = self.found.untried[case.id], _words_of(case)
        suspects = [rule for rule in self.rules if rule in untried and all(it is not case for it in self.claims[rule])]
        suspects.sort(key=lambda rule: -self._nearness(rule, words))
        errors = 0
        is_explained = bool(case.protects)
        likeliest = [rule for rule in suspects[:_LIKELIEST] if not is_explained and self._nearness(rule, words)]
        while (suspects := [rule for rule in suspects if rule not in self.found.protected]) and errors < _MOST_ERRORS:
            if likeliest:
                group = [likeliest.pop(0)]
                if group[0] not in suspects or await self.bench.seems_to_pass_without(case, group):
                    continue
            elif not (group := await self._failing_group(case, suspects, in_halves=not is_explained)):
                untried.difference_update(suspects)
                return
            was_flaky = self.bench.is_flaky(case)
            if not (passes := await self.bench.passes(case)):
                if passes is False:
                    self.found.failing[case.id] = None
                    untried.clear()
                return
            if self.bench.is_flaky(case) and not was_flaky:  # That one failure may have been noise.
                continue
            last = await self._needed(case, group)
            noticed = await self._try_alone(case, rule := group[last])
            errors += noticed is None
            is_explained |= bool(noticed)
            if noticed is False and last and not self.bench.is_flaky(case):
                await self._find_stand_ins(case, rule, group[:last])
            suspects.remove(rule)

    async def _failing_group(self, case: Case, rules: list[Rule], *, in_halves: bool) -> list[Rule]:
        """Empty if the case passes twice without each of them.

        Removing one rule can hide the loss of another: with "give refunds" gone, "none over $100" is never missed.
        So the second look parts each rule from its neighbours.
        """
        wanted = set(rules)
        odd = set([rule for rule in self.rules if rule in wanted][1::2])
        halves = [[rule for rule in rules if (rule in odd) is side] for side in (False, True)]
        for group in filter(None, [rules, *(halves if in_halves else [rules])]):
            if not await self.bench.seems_to_pass_without(case, group):
                return group
        return []

    async def _needed(self, case: Case, group: Sequence[Rule], also: Collection[Rule] = ()) -> int:
        """The place of the rule with which removing the group, from its start, first fails the case."""
        low, high = 0, len(group) - 1
        while low < high:
            middle = (low + high) // 2
            if await self.bench.seems_to_pass_without(case, [*also, *group[: middle + 1]]):
                low = middle + 1
            else:
                high = middle
        return low

    async def _find_stand_ins(self, case: Case, rule: Rule, others: Sequence[Rule]) -> None:
        """The case passes without `rule`, and failed when `others` were gone too."""
        group = [rule]
        while rule not in self.found.redundant and others and len(group) < _LARGEST_GROUP:
            last = await self._needed(case, others, group)
            group, others = [*group, others[last]], others[:last]
            if await self.bench.notices(case, dict.fromkeys(group, ""), len(self.rules)):
                # After an unlucky trial in the search, one of them may be enough by itself.
                if not any([await self._try_alone(case, each) for each in group[1:]]):
                    self.found.redundant.update(dict.fromkeys(group, (case.id, group)))
                return

    def _nearness(self, rule: Rule, words: Collection[str]) -> float:
        """A word that few rules have counts for most."""
        return sum(1 / self._spread[word] for word in sorted(self._stems[rule]) if word in words)

    @cached_property
    def _stems(self) -> dict[Rule, Collection[str]]:
        return {rule: stems(rule.text.replace("_", " ")) for rule in self.rules}

    @cached_property
    def _spread(self) -> Mapping[str, int]:
        return Counter(word for words in self._stems.values() for word in words)


def _words_of(case: Case) -> Collection[str]:
    results = (dump(fixture.result) for fixture in case.fixtures)
    return stems(" ".join((case.id, *case.turns, *(check.rule for check in case.checks), *results)).replace("_", " "))
