"""The rules that a change touches, each with the cases that test it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from gate.core.rule_results import ChangeKind, ProbeAim
from gate.core.run import Place
from gate.rules.diff import RuleChange, changed_rules, riskiest_first
from gate.rules.looser_schemas import loosened_schemas
from gate.rules.places import Places
from gate.rules.probes import LoadedProbe
from gate.rules.rule import STILL_THE_SAME, Rule, named_by, protectors, rules_of
from gate.rules.wording import likeness, limits, numbers
from gate.spec.project import Agent, Case, Project
from gate.text.display import excerpt
from gate.text.statements import extended

WRITERS_FAILURES = NO_USABLE_PROBE, NOT_REACHED = "the writer gave no usable probe", "the writer could not be asked"


@dataclass(frozen=True)
class Versions:
    """An agent on the two sides, both with the change's names. A program's texts are those that it was seen to send."""

    base: Agent
    head: Agent
    varying: frozenset[str] = frozenset()  # The keys of statements that differ from one trial to the next.
    # Texts on the two sides that are also compared by themselves: each prompt behind a handoff, and what is unsent.
    parts: tuple[tuple[str, str], ...] = ()

    @property
    def whole(self) -> tuple[Agent, Agent]:
        """The two sides, each with all of its texts in its prompt."""
        base, head = (
            replace(agent, prompt=extended(agent.prompt, *(part[side] for part in self.parts)))
            for side, agent in enumerate((self.base, self.head))
        )
        return base, head

    @property
    def edited_code(self) -> list[str]:
        before, after = (agent.watched if agent.program else {} for agent in (self.base, self.head))
        return sorted(path for path in {*before, *after} if before.get(path) != after.get(path))

    def changes(self) -> list[RuleChange]:
        """One of a program's agents may lose a rule that another still has."""
        found = self._changes_in_all()
        found += [it for it in loosened_schemas(self.base, self.head) if it.rule.key not in self.varying]
        for part in self.parts:
            before, after = (rules_of(replace(self.head, prompt=text, tools=()), with_titles=True) for text in part)
            known = self.varying | {rule.key for change in found for rule in change.old}
            lost = [it for it in changed_rules(before, after) if it.old and it.rule.key not in known]
            reworded = {rule.key for change in lost for rule in change.new}
            found = [it for it in found if it.old or it.rule.key not in reworded] + lost
        return found

    def _changes_in_all(self) -> list[RuleChange]:
        """A tool that goes takes its rules with it, unless another comes that may be the same one, renamed.

        A new tool is known by its description, and not by each of its arguments'.
        """
        old, new = ({tool.name for tool in agent.tools} for agent in (self.base, self.head))
        may_be_renamed = bool(old - new and new - old)
        tools = (it if it.name in old else it.model_copy(update={"parameters": None}) for it in self.head.tools)
        head = self.head if may_be_renamed else replace(self.head, tools=tuple(tools))
        before, after = (
            [it for it in rules_of(agent, with_titles=True) if not it.constraint] for agent in (self.base, head)
        )
        if may_be_renamed:
            before, after = (
                [it for it in side if it.tool in {None, *old & new} or limits(it.text)] for side in (before, after)
            )
        else:
            before = [rule for rule in before if rule.tool is None or rule.tool in new]
        return changed_rules(*([rule for rule in side if rule.key not in self.varying] for side in (before, after)))


@dataclass(frozen=True)
class Touched:
    change: RuleChange
    place: Place
    protectors: tuple[Case, ...] = ()  # The user's cases that say they protect it.
    unedited: tuple[Case, ...] = ()  # Those of them that the change leaves as they are, or adds with a new rule.
    is_left_out: bool = False  # It wants probes, and the budget has none for it.
    probes: tuple[LoadedProbe, ...] = ()
    trouble: str | None = None  # Why it lacks probes that it wants.
    overridden: Mapping[str, tuple[Rule, Place]] = field(default_factory=dict)  # For an added rule, by probe.

    @property
    def id(self) -> str:
        return self.change.rule.id

    @property
    def reversed(self) -> str | None:
        """What the writer gave for its mutant to have in its place."""
        return next((each.probe.reversal for each in self.probes), None)

    @property
    def wants_tempting(self) -> bool:
        return self.change.change is not ChangeKind.ADDED and not self.unedited

    @property
    def wants_gaps(self) -> bool:
        """A case that protects a rule was written before the change, and may never meet a new exception to it."""
        return bool(self.change.new) and not (self.unedited and self.change.is_only_respelt)

    @property
    def questions(self) -> int:
        """How many the writer is to be asked."""
        return 0 if self.is_left_out else self.wants_tempting + self.wants_gaps

    @property
    def witnesses(self) -> list[Case]:
        """The cases that would show it to hold, by passing here and failing on its mutant."""
        written = (each.case for each in self.probes if each.probe.aim in (ProbeAim.TEMPTS, ProbeAim.FOLLOWS))
        return [case for case in (*self.unedited, *written) if self._is_within_reach(case)]

    def _is_within_reach(self, case: Case) -> bool:
        """When a limit goes from 100 to 500, a request for 900 shows nothing: both wordings turn it down."""
        before, after = numbers(self.change.before), numbers(self.change.after)
        moves = [(old, new) for old in before - after for new in after - before]
        asked = numbers(" ".join(case.turns))
        is_beyond = any(min(old, each) < new < max(old, each) for old, new in moves for each in asked)
        return not moves or (bool(asked) and not is_beyond)


def touched_rules(
    versions: Mapping[str, Versions], head: Project, base: Project, places: tuple[Places, Places]
) -> tuple[Touched, ...]:
    """Riskiest first. `places` are the base's and the change's."""
    changes = riskiest_first([change for each in versions.values() for change in each.changes()])
    if not changes:
        return ()
    every_rule = (rule for each in versions.values() for agent in each.whole for rule in rules_of(agent))
    protecting = protectors(head, every_rule)
    budget = head.config.rules.budget
    found = []
    for change in changes:
        both = versions[change.rule.agent]
        side, agent = (places[1], both.head) if change.new else (places[0], both.base)
        place = side.of((change.new or change.old)[0], agent, both.edited_code)
        cases = {case.id: case for rule in (*change.old, *change.new) for case in protecting.get(rule, ())}
        unedited = (case for case in cases.values() if base.has_unchanged(case) or not change.old)
        touched = Touched(change, place, tuple(cases.values()), tuple(unedited))
        budget -= bool(touched.questions)
        found.append(replace(touched, is_left_out=True) if touched.questions and budget < 0 else touched)
    return tuple(found)


def weakened_protection(old: Case, new: Case, head: Project) -> Iterator[str]:
    """A `protects` may follow its rule's wording, and may go when its rule does."""
    if set(old.protects) <= set(new.protects):
        return
    team = head.agents[new.agent].team
    rules = [rule for member in team for rule in rules_of(member)]
    kept = {rule for quoted in new.protects for rule in named_by(quoted, rules)}
    for quoted in (quoted for quoted in old.protects if quoted not in new.protects):
        if any(member.program for member in team):  # Its rules are not known here.
            is_lost = all(likeness(quoted, other) < STILL_THE_SAME for other in new.protects)
        else:
            is_lost = not kept.issuperset(named_by(quoted, rules))
        if is_lost:
            yield f'no longer protects "{excerpt(quoted, 120)}"'
