"""The limits in a tool's schema, such as `maximum`, `enum` and `required`, each put as a sentence."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from itertools import islice, product
from typing import Any

from gate.checks.base import CannotJudge
from gate.checks.engines.patterns import check_pattern, is_found
from gate.core.json_values import Json, as_list, as_object, as_objects, as_text, dump, is_number, pointed_at
from gate.text.statements import key_of

# What each bound is on, whether it is from above, and its sentence.
_BOUNDS = {
    "maximum": ("value", True, "must be at most {}"),
    "exclusiveMaximum": ("value", True, "must be less than {}"),
    "minimum": ("value", False, "must be at least {}"),
    "exclusiveMinimum": ("value", False, "must be more than {}"),
    "maxLength": ("length", True, "must have at most {} characters"),
    "minLength": ("length", False, "must have at least {} characters"),
    "maxItems": ("items", True, "must have at most {} items"),
    "minItems": ("items", False, "must have at least {} items"),
}
_OTHERS = {
    "enum": "must be one of {}",
    "const": "must be {}",
    "pattern": "must match {}",
    "multipleOf": "must be a multiple of {}",
}
REQUIRED = "required"
_EACH = "[]"  # In a path, the items of a list or the values of a mapping.
_MOST_PARTS = 2000  # References can make a small schema endless.
_MOST_CHOICES = 32  # A range of whole numbers that is no longer may stand for an `enum`.
_NOTHING: Json = {"not": {}}  # Zod's branch for an argument that is left out.

ArgumentPath = tuple[str, ...]
_Parts = tuple[tuple[Json, frozenset[str]], ...]  # All hold at once. Each has the references that led to it.


@dataclass(frozen=True)
class Constraint:
    path: ArgumentPath
    keyword: str
    value: Any = field(compare=False)
    holder: Json = field(compare=False, repr=False)  # The part of the schema that has the keyword.

    @property
    def names(self) -> list[str]:
        return [step for step in self.path if not step.startswith(_EACH)] or [_EACH]

    @property
    def text(self) -> str:
        said = _BOUNDS[self.keyword][2] if self.keyword in _BOUNDS else _OTHERS.get(self.keyword, "must be given")
        values = ", ".join(map(dump, self.value)) if self.keyword == "enum" else dump(self.value)
        return f"`{'.'.join(self.names)}` {said.format(values)}."

    @property
    def kind(self) -> object:
        return _kind(self.keyword)

    @property
    def choices(self) -> list[Any]:
        return list(self.value) if self.keyword == "enum" else [self.value]

    def implies(self, other: "Constraint", *, is_whole: bool) -> bool:
        """Whether all that it allows, the other allows too. Both are of one kind, which is not a choice."""
        if self.keyword in _BOUNDS:
            return self.reach(is_whole=is_whole) <= other.reach(is_whole=is_whole)
        if self.keyword == "pattern":
            return _spelt_out(self.value) == _spelt_out(other.value)
        return other.allows(self.value)

    def allows(self, value: object) -> bool:
        from jsonschema import Draft202012Validator

        if self.keyword == "pattern" and isinstance(value, str):
            with suppress(ValueError, CannotJudge):
                check_pattern(self.value)
                return is_found(self.value, value)
            return False
        if self.keyword == "multipleOf" and _is_number(value):
            return Fraction(str(value)) % Fraction(str(self.value)) == 0
        return self.keyword != REQUIRED and Draft202012Validator({self.keyword: self.value}).is_valid(value)

    def reach(self, *, is_whole: bool) -> tuple[float, bool]:
        """Larger for a bound that allows more."""
        reach, is_open = self.value if _BOUNDS[self.keyword][1] else -self.value, self.keyword.startswith("exclusive")
        return (reach // 1 - (is_open and reach % 1 == 0), True) if is_whole else (reach, not is_open)


@dataclass(frozen=True)
class ArgumentForm:
    """One way to give an argument. It has several where `anyOf` or `oneOf` leaves a choice."""

    path: ArgumentPath
    parts: _Parts
    root: Json
    outer_tags: frozenset[str] = frozenset()

    @cached_property
    def types(self) -> set[str]:
        """Empty if it does not say."""
        written = (it for part, _ in self.parts for it in (part.get("type"), *as_list(part.get("type"))))
        return {it.lower() for it in written if isinstance(it, str)} | {"null" for _ in self.said("nullable")}

    def said(self, keyword: str) -> list[Any]:
        return [part[keyword] for part, _ in self.parts if part.get(keyword)]

    @cached_property
    def members(self) -> dict[str, list[_Parts]]:
        """The ways to give each of its fields and items."""
        found: dict[str, _Parts] = defaultdict(tuple)
        for part, followed in self.parts:
            placed = enumerate([*as_list(part.get("prefixItems")), *as_list(part.get("items"))])
            inner = [*as_object(part.get("properties")).items(), *((f"{_EACH}{at}", it) for at, it in placed)]
            inner += [(_EACH, it) for it in as_objects([part.get("items"), part.get("additionalProperties")])]
            for name, each in inner:
                found[name] += ((as_object(each), followed),)
        return {name: _ways(parts, self.root) for name, parts in found.items()}

    def member(self, name: str, tags: frozenset[str] = frozenset()) -> list["ArgumentForm"]:
        return [ArgumentForm((*self.path, name), parts, self.root, tags) for parts in self.members.get(name, ())]

    @cached_property
    def tags(self) -> frozenset[str]:
        """The fields with one fixed value, by which the branches of a union are told apart."""
        alone = (self.member(name)[0] for name, ways in self.members.items() if len(ways) == 1)
        return self.outer_tags | {dump([it.path[-1], it.choices]) for it in alone if len(it.choices or ()) == 1}

    @cached_property
    def choices(self) -> list[Any] | None:
        """All the values that it allows other than null, where they can be listed."""
        lists = [it.choices for it in self.on_value if it.kind == "enum"]
        if not lists and self.types and self.types <= {"boolean", "null"}:
            return [True, False] * ("boolean" in self.types)
        limits = [it for it in self.on_value if it.keyword in _BOUNDS or it.keyword == "multipleOf"]
        if (values := lists[0] if lists else self._short_range()) is None:
            return None
        listed = (it for it in values if it is not None and all(it in each for each in lists))
        return [it for it in listed if all(limit.allows(it) for limit in limits)]

    def _short_range(self) -> range | None:
        ups, downs = (
            [int(it.reach(is_whole=True)[0]) for it in self.on_value if it.kind == ("value", is_upper)]
            for is_upper in (True, False)
        )
        is_short = self.types - {"null"} == {"integer"} and ups and downs and min(ups) + min(downs) < _MOST_CHOICES
        return range(-min(downs), min(ups) + 1) if is_short else None

    @cached_property
    def on_value(self) -> list[Constraint]:
        found = []
        for part, _ in self.parts if self.path else ():
            for keyword, value in part.items():
                is_open = part.get(exclusive := f"exclusive{str(keyword).title()}") is True  # As in draft 4.
                if _limits(keyword, value):
                    found.append(Constraint(self.path, exclusive if is_open else keyword, value, part))
        return found

    @cached_property
    def constraints(self) -> list[Constraint]:
        """A strict schema lists every argument as required, and lets an optional one be null or have a default."""
        listed = ((it, part) for part, _ in self.parts for it in as_list(part.get(REQUIRED)) if isinstance(it, str))
        return self.on_value + [
            Constraint((*self.path, name), REQUIRED, None, part)
            for name, part in listed
            if not any("null" in it.types or any("default" in each for each, _ in it.parts) for it in self.member(name))
        ]


def forms(schema: object) -> dict[ArgumentPath, list[ArgumentForm]]:
    """Of each argument, and under the empty path, of them all."""
    root = as_object(schema)
    every = [ArgumentForm((), parts, root) for parts in _ways(((root, frozenset("#")),), root)]
    found: dict[ArgumentPath, list[ArgumentForm]] = {}
    for form in every:
        found.setdefault(form.path, []).append(form)
        if len(every) < _MOST_PARTS:
            every += [inner for name in form.members for inner in form.member(name, form.tags)]
    return found


def constraints(schema: object) -> Iterator[Constraint]:
    for own in forms(schema).values():
        yield from as_rules([each for form in own for each in form.constraints], own)


def as_rules(written: Sequence[Constraint], among: Sequence[ArgumentForm]) -> list[Constraint]:
    """An argument's choices are one constraint, though each may have a branch of `anyOf` to itself."""
    alike = [it for form in among for it in form.on_value if it.kind == "enum"]
    choices = list({dump(value): value for it in alike for value in it.choices}.values())
    return [replace(it, keyword="enum", value=choices) if it.kind == "enum" and alike[1:] else it for it in written]


def without(schema: Any, replacements: Mapping[str, str]) -> Any:
    """A copy that lacks the constraints with those keys. The text for each is added to the description there."""
    schema = deepcopy(schema)
    for each in list(constraints(schema)) if replacements else ():
        if (text := replacements.get(key_of(each.text))) is None:
            continue
        if each.keyword == REQUIRED:
            each.holder[REQUIRED] = [name for name in each.holder[REQUIRED] if name != each.path[-1]]
        else:
            for keyword in [it for it in each.holder if _kind(it) == each.kind]:
                del each.holder[keyword]
        if text and text not in (description := as_text(each.holder.get("description"))):
            each.holder["description"] = f"{description} {text}".strip()
    return schema


def _kind(keyword: str) -> object:
    """Those of one kind can take each other's place."""
    return _BOUNDS[keyword][:2] if keyword in _BOUNDS else "enum" if keyword == "const" else keyword


def _is_number(value: Any) -> bool:
    """Zod gives every integer the bounds of JavaScript's."""
    return is_number(value) and abs(value) < 2**53 - 1


def _limits(keyword: str, value: object) -> bool:
    if keyword in _BOUNDS or keyword == "multipleOf":
        return _is_number(value) and (value != 0 or keyword not in ("minLength", "minItems", "multipleOf"))
    return keyword in _OTHERS and isinstance(value, {"enum": list, "pattern": str}.get(keyword, object))


def _spelt_out(pattern: str) -> str:
    return pattern.replace(r"[\d]", "[0-9]").replace(r"\d", "[0-9]").replace(r"\/", "/")


def _ways(parts: _Parts, root: Json) -> list[_Parts]:
    """With references followed, and one branch taken of each choice."""
    found: list[_Parts] = []
    waiting: list[tuple[_Parts, _Parts]] = [((), parts)]  # What is taken, and what is still to be read.
    for _ in range(_MOST_PARTS):
        if not waiting:
            break
        taken, rest = waiting.pop()
        if not rest:
            found.append(taken)
            continue
        part, followed = rest[0]
        inner = [(it, followed) for it in as_objects(part.get("allOf"))]
        if (reference := as_text(part.get("$ref"))).startswith("#") and reference not in followed:
            inner.append((as_object(pointed_at(reference, root)), followed | {reference}))
        choices = filter(None, (as_objects(part.get(key)) for key in ("anyOf", "oneOf")))
        for chosen in reversed(list(islice(product(*choices), _MOST_PARTS))):
            if _NOTHING not in chosen:
                waiting.append(((*taken, rest[0]), (*inner, *((it, followed) for it in chosen), *rest[1:])))
    return found
