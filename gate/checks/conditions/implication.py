"""Whether one condition provably holds wherever another does. In doubt, it does not."""

from functools import lru_cache

from gate.checks.conditions.syntax import Form, Term, parse


def implies(condition: str, other: str) -> bool:
    """An empty condition always holds."""
    return _implies(parse(condition or "true"), parse(other or "true"))


@lru_cache(65536)
def _implies(one: Term, other: Term) -> bool:
    if one == other or (other.form, other.name) == (Form.VALUE, "true"):
        return True
    if one.is_operator("||"):
        return all(_implies(part, other) for part in one.parts)
    if other.is_operator("&&"):
        return all(_implies(one, part) for part in other.parts)
    if one.is_operator("&&") and any(_implies(part, other) for part in one.parts):
        return True
    if other.is_operator("||"):
        return any(_implies(one, part) for part in other.parts)
    if one.is_operator("!") and other.is_operator("!"):
        return _implies(other.parts[0], one.parts[0])
    if not (one.parts and other.parts and one.parts[0] == other.parts[0] and one.form is other.form):
        return False
    if one.form is Form.MACRO:
        is_alike = (one.name, one.value) == (other.name, other.value) and one.name in ("exists", "all")
        return is_alike and _implies(one.parts[1], other.parts[1])
    if one.is_operator("in") and other.is_operator("in"):
        some, more = one.parts[1], other.parts[1]
        return some.form is more.form is Form.LIST and set(some.parts) <= set(more.parts)
    return _is_tighter(one, other, ">", 1) or _is_tighter(one, other, "<", -1)


def _is_tighter(one: Term, other: Term, sign: str, direction: int) -> bool:
    """Two bounds on the same value."""
    if not all(term.is_operator(sign, f"{sign}=") for term in (one, other)):
        return False
    bound, other_bound = one.parts[1].value, other.parts[1].value
    if not (isinstance(bound, int | float) and isinstance(other_bound, int | float)):
        return False
    return (bound * direction, one.name == sign) >= (other_bound * direction, other.name == sign)
