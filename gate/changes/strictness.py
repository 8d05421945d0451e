"""Whether one check provably fails every trace that another fails. In doubt, it does not."""

from collections.abc import Callable, Collection, Iterable, Mapping
from operator import ge, le
from typing import Any

from gate.checks.base import Check
from gate.checks.teams import is_same_agent
from gate.core.frozen import digest
from gate.text.folding import normalised

_Order = Callable[[Any, Any], bool]  # Whether a new value is at least as strict as an old one.


def is_as_strict(new: Check, old: Check) -> bool:
    """Each option is the same, or has moved the way that `_OPTIONS` gives for it."""
    if (new.key, old.key) == ("call_order", "calls"):
        return not (dict(old)["args"] or dict(old)["where"]) and not set(old.tools()).isdisjoint(new.tools())
    if new.key != old.key or new.made_by not in (None, old.made_by):
        return False
    orders, now, before = _OPTIONS.get(old.key, {}), _options(new), _options(old)
    return all(_same(now[key], was) or (key in orders and orders[key](now[key], was)) for key, was in before.items())


def is_kept(old: Check, checks: Collection[Check]) -> bool:
    """Whether the checks fail all that it fails. A ban on several tools may have been divided among them."""
    parts = [old.model_copy(update={"tool": tool}) for tool in old.tools()] if old.key == "never_calls" else [old]
    return all(any(is_as_strict(new, part) for new in checks) for part in parts)


def _options(check: Check) -> dict[str, Any]:
    options = dict(check)
    if check.runs_code:  # Its file may move: `version` stands for the code.
        version = dict(options.pop("loaded", check))["version"]
        options |= {"function": options["function"].rpartition(":")[2], "version": version, "code": None}
    if check.key == "retrieves" and options["min_recall"] is None:
        options["min_recall"] = 0 if options["min_precision"] else 1
    return options


def _same(one: object, other: object) -> bool:
    """Unlike `==`, it tells 1 from true."""
    return digest(one) == digest(other)


def _opposite(order: _Order) -> _Order:
    return lambda new, old: order(old, new)


def _has_all(new: Iterable[Any], old: Iterable[Any]) -> bool:
    return set(map(digest, new)) >= set(map(digest, old))


def _has_tools(new: str | tuple[str, ...], old: str | tuple[str, ...]) -> bool:
    return _has_all(*([tools] if isinstance(tools, str) else tools for tools in (new, old)))


def _implies(new: str, old: str) -> bool:
    from gate.checks.conditions.implication import implies

    return implies(new, old)


def _has_text(new: str, old: str) -> bool:
    return normalised(old) in normalised(new)


def _has_texts(new: Iterable[str], old: Iterable[str]) -> bool:
    return all(any(_has_text(text, wanted) for text in new) for wanted in old)


def _has_agents(new: Iterable[str], old: Iterable[str]) -> bool:
    return all(any(is_same_agent(name, wanted) for name in new) for wanted in old)


def _has_entries(new: object, old: object) -> bool:
    if isinstance(new, Mapping) and isinstance(old, Mapping):
        return all(key in new and _has_entries(new[key], value) for key, value in old.items())
    return _same(new, old)


def _has_values(new: object, old: object) -> bool:
    """In what a tool returns, an empty mapping means "empty"."""
    if isinstance(new, Mapping) and isinstance(old, Mapping) and old:
        return all(key in new and _has_values(new[key], value) for key, value in old.items())
    return _same(new, old)


def _keeps_order(new: tuple[str, ...], old: tuple[str, ...]) -> bool:
    return len(set(new)) == len(new) and tuple(tool for tool in new if tool in old) == old


def _narrows(new: Any, old: Any) -> bool:
    """For JSON Schemas. A reference could lead from under a `not` into the part that is narrowed."""
    if new is False or old is True or _same(new, old):
        return True
    if not (isinstance(new, dict) and isinstance(old, dict)) or any(it in str(old) for it in ("$ref", "Ref'")):
        return False
    if "properties" in new and not _OTHER_PROPERTIES.intersection(old):  # Until now, any property could be anything.
        old = old | {"properties": dict.fromkeys(new["properties"], True) | old.get("properties", {})}
    added = new.keys() - old.keys() - _REMARKS
    if not added <= _KEYWORDS.keys() - {"properties"} or (added and "unevaluated" in str(old)):
        return False
    return all(key in new and _KEYWORDS.get(key, _same)(new[key], old[key]) for key in old.keys() - _REMARKS)


def _narrows_each(new: Mapping[str, Any], old: Mapping[str, Any]) -> bool:
    return new.keys() == old.keys() and all(_narrows(new[name], old[name]) for name in old)


def _has_fewer_types(new: str | list[str], old: str | list[str]) -> bool:
    now, before = ({types} if isinstance(types, str) else set(types) for types in (new, old))
    return now <= before | ({"integer"} if "number" in before else set())


_REMARKS = {"title", "description", "examples", "$comment"}
_OTHER_PROPERTIES = {"additionalProperties", "unevaluatedProperties"}
_KEYWORDS: dict[str, _Order] = {
    **dict.fromkeys(("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties", "uniqueItems"), ge),
    **dict.fromkeys(("maximum", "maxLength", "maxItems", "maxProperties"), le),
    "exclusiveMaximum": lambda new, old: new >= old if isinstance(old, bool) else new <= old,
    **dict.fromkeys(("items", "additionalProperties", "propertyNames"), _narrows),
    **dict.fromkeys(("const", "pattern", "multipleOf", "not"), _same),
    "required": _has_all,
    "enum": _opposite(_has_all),
    "type": _has_fewer_types,
    "properties": _narrows_each,
}
_OPTIONS: dict[str, dict[str, _Order]] = {
    **{key: {"limit": le} for key in ("max_steps", "max_tokens", "max_seconds")},
    **{key: {"min_score": ge} for key in ("rubric", "relevance", "faithfulness", "helpfulness", "evaluator")},
    **{key: {"text": _has_text, "match_case": ge} for key in ("contains", "raises")},
    **{key: {"agents": _has_agents} for key in ("routes_to", "never_routes_to")},
    "not_contains": {"text": _opposite(_has_text), "match_case": le},
    "calls": {"tool": _opposite(_has_tools), "args": _has_entries, "where": _implies},
    "never_calls": {"tool": _has_tools, "args": _opposite(_has_entries), "where": _opposite(_implies)},
    "never_passes": {"text": lambda new, old: new in old, "tool": lambda new, _: new is None},
    "call_order": {"order": _keeps_order},
    "passes_context": {"to": is_same_agent, "contains": _has_texts},
    "status": {"among": _has_all},
    "grounded": {"calculations": _opposite(_has_all)},
    "returns": {"value": _has_values},
    "retrieves": {"min_precision": ge, "min_recall": ge},
    "json_schema": {"definition": _narrows},
}
