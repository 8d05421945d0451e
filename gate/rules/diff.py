"""The rules that a change removes, changes or adds. Moving or reflowing text changes none."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from operator import attrgetter

from gate.core.rule_results import ChangeKind
from gate.rules.rule import Rule
from gate.rules.wording import likeness, may_widen, negations, numbers
from gate.text.words import stems

# How alike two rules must be to be one that was reworded: anywhere, and where one took the other's place.
_ALIKE = 0.5
_ALIKE_IN_PLACE = 0.2
_TAKEN_IN = 0.6  # The share of a rule's own words that show it to be joined to another.
_MOST_PAIRS = 40_000


@dataclass(frozen=True)
class RuleChange:
    """Mostly of one rule. It has several on a side where sentences were joined or split."""

    old: tuple[Rule, ...]
    new: tuple[Rule, ...]

    @property
    def change(self) -> ChangeKind:
        return ChangeKind.CHANGED if self.old and self.new else ChangeKind.REMOVED if self.old else ChangeKind.ADDED

    @property
    def rule(self) -> Rule:
        """The one that it goes by."""
        return (self.old or self.new)[0]

    @property
    def before(self) -> str:
        return " ".join(rule.text for rule in self.old)

    @property
    def after(self) -> str:
        return " ".join(rule.text for rule in self.new)

    @property
    def risk(self) -> str | None:
        """Why it may not pass untested, as in "it ..."."""
        if self.change is not ChangeKind.CHANGED:
            return "is removed" if self.old else None
        if numbers(self.before) != numbers(self.after):
            return "has a number changed"
        more = negations(self.after) - negations(self.before)
        return f"{'gains' if more > 0 else 'loses'} a negation" if more else None

    @property
    def may_widen(self) -> bool:
        return self.change is ChangeKind.CHANGED and (self.risk is not None or may_widen(self.before, self.after))


def changed_rules(before: Sequence[Rule], after: Sequence[Rule]) -> list[RuleChange]:
    """Those of one agent, in the order in which it has them."""
    old, new = _unmatched(before, after)
    places = _places(before, after)
    scored = [
        (score, at, to)
        for at, one in enumerate(old)
        for to, other in enumerate(new)
        if (in_place := places[one] == places[other]) or len(old) * len(new) <= _MOST_PAIRS
        if (score := likeness(one.text, other.text)) >= (_ALIKE_IN_PLACE if in_place else _ALIKE)
        if in_place or one.tool == other.tool or not (one.tool and other.tool)
    ]
    groups: list[tuple[list[Rule], list[Rule]]] = []
    paired: set[Rule] = set()
    for _, at, to in sorted(scored, key=lambda each: (-each[0], each[1], each[2])):
        if paired.isdisjoint(pair := (old[at], new[to])):
            paired.update(pair)
            groups.append(([old[at]], [new[to]]))
    alone: list[tuple[list[Rule], list[Rule]]] = []
    for side, rules in enumerate((old, new)):
        for rule in (rule for rule in rules if rule not in paired):
            if group := next((it for it in groups if _is_taken_in(rule, it[side], it[1 - side])), None):
                group[side].append(rule)
            else:
                alone.append(([], [rule]) if side else ([rule], []))
    changes = (
        RuleChange(tuple(sorted(olds, key=old.index)), tuple(sorted(news, key=new.index)))
        for olds, news in groups + alone
    )
    return sorted(changes, key=lambda each: places[each.rule])


def riskiest_first(changes: Collection[RuleChange]) -> list[RuleChange]:
    """A rule that forbids or limits something comes before one that may only describe."""

    def rank(each: RuleChange) -> tuple[bool, ...]:
        limits = bool(negations(each.rule.text) or numbers(each.rule.text))
        is_reworded = each.change is ChangeKind.CHANGED and not each.may_widen
        return each.risk is None, is_reworded, not limits, each.rule.tool is not None

    return sorted(changes, key=rank)


def _unmatched(before: Sequence[Rule], after: Sequence[Rule]) -> tuple[list[Rule], list[Rule]]:
    old, new = list(before), list(after)
    # Each is matched where it was, then under another heading, then in another tool or in the prompt.
    for same in (attrgetter("key", "tool", "heading"), attrgetter("key", "tool"), attrgetter("key")):
        old, new = _only_in(old, new, same), _only_in(new, old, same)
    # What is left may be the same words, cut into statements at other points.
    same_old, same_new = old, new
    while True:
        narrower = _within(same_old, same_new), _within(same_new, same_old)
        if narrower == (same_old, same_new):
            return [it for it in old if it not in same_old], [it for it in new if it not in same_new]
        same_old, same_new = narrower


def _only_in(one: list[Rule], other: list[Rule], same: Callable[[Rule], object]) -> list[Rule]:
    """Each rule of `other` accounts for only one."""
    spare, left = Counter(map(same, other)), []
    for rule in one:
        spare[same(rule)] -= 1
        left += [rule] if spare[same(rule)] < 0 else []
    return left


def _within(rules: list[Rule], others: list[Rule]) -> list[Rule]:
    whole = f" {' '.join(rule.key for rule in others)} "
    return [rule for rule in rules if f" {rule.key} " in whole]


def _places(before: Sequence[Rule], after: Sequence[Rule]) -> dict[Rule, int]:
    """The same number for rules between the same unchanged neighbours."""
    old, new = ([rule.key for rule in side] for side in (before, after))
    stretches = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return {rule: at for at, (_, i, j, k, m) in enumerate(stretches) for rule in (*before[i:j], *after[k:m])}


def _is_taken_in(rule: Rule, beside: list[Rule], into: list[Rule]) -> bool:
    own = stems(rule.text) - stems(" ".join(each.text for each in beside))
    return bool(own) and len(own & stems(" ".join(each.text for each in into))) >= _TAKEN_IN * len(own)
