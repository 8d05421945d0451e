"""The rules that a change removes, changes or adds. Moving or reflowing text changes none."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import product
from operator import attrgetter

from gate.core.rule_results import ChangeKind
from gate.rules.rule import Rule
from gate.rules.wording import has_other_numbers, is_only_respelt, likeness, limits, negations, only_announces

# How alike two rules must be to be one that was reworded: anywhere, and where one took the other's place.
_ALIKE = 0.5
_ALIKE_IN_PLACE = 0.2
_TAKEN_IN = 0.6  # The share of a rule's own words that show it to be joined to another.
SET_ASIDE = "is set aside"
_TWINS = 0.7
_SHORT = 4  # Key words. A rule so short can be reworded with none of them.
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
        return self._text(self.old)

    @property
    def after(self) -> str:
        return self._text(self.new)

    @property
    def risk(self) -> str | None:
        """Why it may not pass untested, as in "it ..."."""
        if self.change is not ChangeKind.CHANGED:
            return "is removed" if self.old else None
        if self.new[0].is_withdrawn and not self.old[0].is_withdrawn:
            return SET_ASIDE
        if has_other_numbers(self.before, self.after):
            return "has a number changed"
        if self.rule.constraint:
            return "allows other values"
        more = negations(self.after) - negations(self.before)
        return f"{'gains' if more > 0 else 'loses'} a negation" if more else None

    @property
    def is_only_respelt(self) -> bool:
        return self.change is ChangeKind.CHANGED and not self.risk and is_only_respelt(self.before, self.after)

    def _text(self, rules: tuple[Rule, ...]) -> str:
        """With what it stands under, where that is part of the change."""
        is_recast = bool(self.old and self.new) and self.old[0].force != self.new[0].force
        context = [rules[0].context] if is_recast and rules[0].context else []
        return " ".join([*context, *(rule.text for rule in rules)])


def changed_rules(before: Sequence[Rule], after: Sequence[Rule]) -> list[RuleChange]:
    """Those of one agent, in the order in which it has them."""
    # A lead that only announces its list is no rule, but another lead may be reworded into it.
    old, new = ([it for it in side if not it.is_title or only_announces(it.text)] for side in _unmatched(before, after))
    places = _places(before, after)
    crowds = Counter(places[rule] for rule in (*old, *new))
    scored = [
        (score, at, to)
        for at, one in enumerate(old)
        for to, other in _candidates(at, old, new)
        if (in_place := places[one] == places[other]) or one.tool == other.tool or not (one.tool and other.tool)
        if (score := _closeness(one, other)) >= (_in_place(one, other, crowds[places[one]]) if in_place else _ALIKE)
        if one.key != other.key or one.force != other.force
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
    order = {rule: at for side in (old, new) for at, rule in enumerate(side)}.__getitem__
    changes = (
        RuleChange(tuple(sorted(olds, key=order)), tuple(sorted(news, key=order))) for olds, news in groups + alone
    )
    real = (each for each in changes if not all(rule.is_title for rule in (*each.old, *each.new)))
    return sorted(real, key=lambda each: places[each.rule])


def riskiest_first(changes: Collection[RuleChange]) -> list[RuleChange]:
    """A rule that forbids or limits something comes before one that may only describe."""

    def rank(each: RuleChange) -> tuple[bool, ...]:
        return each.risk is None, each.is_only_respelt, not limits(each.rule.text), each.rule.tool is not None

    return sorted(changes, key=rank)


def _candidates(at: int, old: list[Rule], new: list[Rule]) -> Iterable[tuple[int, Rule]]:
    """In a very large rewrite, only the new rules at about the same point."""
    reach, middle = max(1, _MOST_PAIRS // len(old)), at * len(new) // len(old)
    start = max(0, middle - reach)
    return enumerate(new[start : middle + reach], start)


def _closeness(old: Rule, new: Rule) -> float:
    return likeness(old.text, new.text) + 0.01 * (old.context == new.context)


def _in_place(old: Rule, new: Rule, crowd: int) -> float:
    """How alike they must be. Advice may be said in other words, while a limit must still be one."""
    if not limits(old.text):
        is_short = crowd == 2 and max(len(old.stems), len(new.stems)) <= _SHORT
        return 0 if is_short and old.tool == new.tool else _ALIKE_IN_PLACE
    return _ALIKE_IN_PLACE if limits(new.text) else _ALIKE


def _unmatched(before: Sequence[Rule], after: Sequence[Rule]) -> tuple[list[Rule], list[Rule]]:
    where = attrgetter("key", "tool", "force", "context")
    still_there = set(map(where, after))
    old = [rule for rule in _only_in(list(before), list(after), where) if where(rule) not in still_there]
    new = _only_in(list(after), list(before), where)
    # Two rules that are alike and trade places, such as the limits of two tiers, have not merely moved.
    traded = _traded(old, new)
    moved_old, moved_new = ([rule for rule in side if rule not in traded] for side in (old, new))
    tools = {rule.tool for rule in before} & {rule.tool for rule in after} - {None}
    for same in (attrgetter("key", "force", "tool"), attrgetter("key", "force")):
        moved_old, moved_new = _only_in(moved_old, moved_new, same), _only_in(moved_new, moved_old, same)
        # Next they are matched across tools, though a rule that goes from one tool to another is lost to the first.
        lost = {it.key for it in moved_old if it.tool in tools} & {it.key for it in moved_new if it.tool in tools}
        traded |= {rule for rule in (*moved_old, *moved_new) if rule.key in lost}
        moved_old, moved_new = ([rule for rule in side if rule not in traded] for side in (moved_old, moved_new))
    left = traded | {*moved_old, *moved_new} - _recut(moved_old, moved_new)
    return [rule for rule in old if rule in left], [rule for rule in new if rule in left]


def _traded(old: list[Rule], new: list[Rule]) -> set[Rule]:
    moved = {rule.key for rule in old} & {rule.key for rule in new}
    gone, come = ([rule for rule in side if rule.key in moved] for side in (old, new))
    pairs = product(gone, come) if len(gone) * len(come) <= _MOST_PAIRS else ()
    return {
        rule
        for one, other in pairs
        if one.key != other.key and (one.tool, one.context) == (other.tool, other.context)
        if likeness(one.text, other.text) >= _TWINS
        for rule in (one, other)
    }


def _recut(old: list[Rule], new: list[Rule]) -> set[Rule]:
    """Those that are the same words on both sides, cut into statements at other points."""
    recast = {rule.key for rule in old} & {rule.key for rule in new}
    old, new = ([rule for rule in side if rule.key not in recast] for side in (old, new))
    while (narrower := (_within(old, new), _within(new, old))) != (old, new):
        old, new = narrower
    return {*old, *new}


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
    def words(rules: Iterable[Rule]) -> set[str]:
        return set().union(*(each.stems for each in rules))

    own = rule.stems - words(beside)
    return bool(own) and len(own & words(into)) >= _TAKEN_IN * len(own)
