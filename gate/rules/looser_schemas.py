"""The limits that a change to a tool's schema loosens. An equal or stricter schema has none, however it is written."""

from collections.abc import Iterator, Mapping, Sequence

from gate.core.json_values import dump
from gate.rules.diff import RuleChange
from gate.rules.rule import Rule
from gate.rules.schemas import REQUIRED, ArgumentForm, ArgumentPath, Constraint, as_rules, forms
from gate.spec.project import Agent

_LONGEST_OWN_PATTERN = 80  # A longer one beside a `format` is a library's spelling of it, which varies by release.
_MOST_HEIRS = 20

_Argument = tuple[str, ArgumentPath]  # With its tool.
_Arguments = Mapping[_Argument, Sequence[ArgumentForm]]
_Loss = tuple[Constraint, Constraint | None]  # A limit, and the one that took its place.


def loosened_schemas(base: Agent, head: Agent) -> Iterator[RuleChange]:
    schemas = [{it.name: it.parameters for it in side.tools} for side in (base, head)]
    same = {name for name, schema in schemas[0].items() if (name, schema) in schemas[1].items()}
    before, after = (
        {(name, path): own for name in side if name not in same for path, own in forms(side[name]).items()}
        for side in schemas
    )
    found: dict[tuple[str, str], RuleChange] = {}
    heirs: dict[_Argument, _Arguments] = {}
    for (tool, path), old in before.items():  # An argument comes after the one that has it.
        heirs[tool, path] = own = _heirs((tool, path), heirs.get((tool, path[:-1]), {}), before, after)
        options = ((name, new, _losses(old, new)) for (name, _), new in own.items())
        name, new, losses = min(options, key=lambda it: len(it[2]), default=(tool, (), []))
        for lost, heir in losses:
            [rule] = (Rule(base.name, it.text, tool, constraint=it) for it in as_rules([lost], old))
            now = (Rule(head.name, it.text, name, constraint=it) for it in as_rules([heir] if heir else [], new))
            found.setdefault((tool, rule.key), RuleChange((rule,), tuple(now)))
    yield from found.values()


def _heirs(argument: _Argument, parents: _Arguments, before: _Arguments, after: _Arguments) -> _Arguments:
    """Where a tool or an argument is gone, a new one may be the same, renamed or moved. `parents` are its parent's."""
    if argument in after:
        return {argument: after[argument]}
    tool, path = argument
    if same := [it for name, outer in parents if (it := (name, (*outer, path[-1]))) in after]:
        return {it: after[it] for it in same}
    if unbounded := [it for it, own in parents.items() if it[1] and not _fields(own)]:
        return {(name, (*outer, path[-1])): [ArgumentForm(path, (), {})] for name, outer in unbounded}
    if path:
        beside = _fields(before[tool, path[:-1]])
        gone = [(tool, (*path[:-1], it)) for it in beside - {it for own in parents.values() for it in _fields(own)}]
        come = [(name, (*outer, it)) for (name, outer), own in parents.items() for it in sorted(_fields(own) - beside)]
        moved = [it for it in after if it[0] == tool and it[1][-1:] == path[-1:] and it not in before]
        come = [it for it in moved[:_MOST_HEIRS] or come if _are_alike(before[argument], after.get(it, ()))]
    else:
        gone = [it for it in before if not it[1] and it not in after]
        come = [it for it in after if not it[1] and it not in before and _fields(before[argument]) & _fields(after[it])]
    # One that is just like another that went is that one's heir.
    taken = [_outline(before.get(it, ())) for it in gone]
    own = [it for it in come if _outline(after[it]) == _outline(before[argument])]
    return {it: after[it] for it in own or come if own or _outline(after[it]) not in taken}


def _fields(own: Sequence[ArgumentForm]) -> set[str]:
    return {name for form in own for name in form.members}


def _are_alike(old: Sequence[ArgumentForm], new: Sequence[ArgumentForm]) -> bool:
    return any(_overlap(one, other) for one in old for other in new)


def _outline(own: Sequence[ArgumentForm]) -> set[object]:
    values = {(it.keyword, dump(it.value)) for form in own for it in form.on_value}
    return {*values, *(name for form in own for name in (*form.types, *form.members))}


def _overlap(one: ArgumentForm, other: ArgumentForm) -> bool:
    first, second = ({it.replace("integer", "number") for it in form.types - {"null"}} for form in (one, other))
    return bool(first & second) or not (one.types and other.types)


def _losses(old: Sequence[ArgumentForm], new: Sequence[ArgumentForm]) -> list[_Loss]:
    """Each way to give the argument now must be within one way that there was."""
    found: list[_Loss] = []
    for form in new:
        fitting = [it for it in old if it.types != {"null"}] or old
        fitting = [it for it in fitting if _overlap(it, form)] or fitting
        fitting = [it for it in fitting if it.tags == form.tags] or fitting
        if form.choices is None:
            options = [[[it for it in each.constraints if not _holds(it, each, form)] for each in fitting]]
        else:
            options = [
                [[it for it in each.on_value if not it.allows(value)] for each in fitting] for value in form.choices
            ]
        for lost in (it for each in options for it in min(each, key=len)):
            heirs = (it for it in form.on_value if it.kind == lost.kind)
            found.append((lost, next(heirs, None)))
    return found


def _holds(limit: Constraint, old: ArgumentForm, new: ArgumentForm) -> bool:
    if limit.keyword == REQUIRED:
        given = {it.path[-1] for it in new.constraints if it.keyword == REQUIRED}
        is_renamed = limit.path[-1] not in new.members and bool(given - old.members.keys())
        return limit.path[-1] in given or is_renamed
    is_spelt_out = limit.keyword == "pattern" and len(limit.value) > _LONGEST_OWN_PATTERN
    if is_spelt_out and old.said("format") and old.said("format") == new.said("format"):
        return True
    is_whole = new.types - {"null"} == {"integer"}
    if limit.keyword == "multipleOf" and is_whole and limit.allows(1):
        return True
    return any(it.kind == limit.kind and it.implies(limit, is_whole=is_whole) for it in new.on_value)
