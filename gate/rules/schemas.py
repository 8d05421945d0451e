"""The limits in a tool's schema, such as `maximum`, `enum` and `required`, each put as a sentence."""

from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any

from gate.core.json_values import Json, as_list, as_object, as_objects, as_text, dump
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
_MOST_PARTS = 5000  # References can make a small schema endless.


@dataclass(frozen=True)
class Constraint:
    path: tuple[str, ...]  # Of the argument.
    keyword: str
    value: Any = field(compare=False)
    holder: Json = field(compare=False, repr=False)  # The part of the schema that has the keyword.

    @property
    def text(self) -> str:
        said = _BOUNDS[self.keyword][2] if self.keyword in _BOUNDS else _OTHERS.get(self.keyword, "must be given")
        values = ", ".join(map(dump, self.value)) if self.keyword == "enum" else dump(self.value)
        return f"`{'.'.join(self.path)}` {said.format(values)}."

    @property
    def kind(self) -> object:
        """Those of one kind can take each other's place."""
        return _BOUNDS[self.keyword][:2] if self.keyword in _BOUNDS else self.keyword.replace("const", "enum")

    def implies(self, other: "Constraint") -> bool:
        """Whether all that it allows, the other allows too."""
        if self.kind == "enum":
            return all(other.allows(value) for value in self.choices)
        if self.kind != other.kind:
            return False
        if self.keyword in _BOUNDS:
            return self._reach <= other._reach
        return other.allows(self.value) if self.keyword == "multipleOf" else bool(self.value == other.value)

    def allows(self, value: object) -> bool:
        from jsonschema import Draft202012Validator

        if self.keyword in (REQUIRED, "pattern"):  # A pattern is never run: it could take for ever.
            return False
        return value is None or Draft202012Validator({self.keyword: self.value}).is_valid(value)

    @property
    def choices(self) -> list[Any]:
        return list(self.value) if self.keyword == "enum" else [self.value]

    @property
    def _reach(self) -> tuple[float, bool]:
        """Larger for a bound that allows more."""
        reach, is_open = self.value if _BOUNDS[self.keyword][1] else -self.value, self.keyword.startswith("exclusive")
        is_whole = self.holder.get("type") == "integer" and reach % 1 == 0
        return (reach - is_open, True) if is_whole else (reach, not is_open)


def arguments(schema: object) -> set[tuple[str, ...]]:
    return {path for path, _ in _parts(as_object(schema))}


def constraints(schema: object) -> Iterator[Constraint]:
    """An argument's choices are one constraint, though each may have a branch of `anyOf` to itself."""
    every = list(_as_written(schema))
    for each in every:
        alike = [it for it in every if (it.path, it.kind) == (each.path, "enum")] if each.kind == "enum" else []
        choices = [value for it in alike for value in it.choices]
        yield replace(each, keyword="enum", value=choices) if len(alike) > 1 else each


def _as_written(schema: object) -> Iterator[Constraint]:
    for path, part in _parts(as_object(schema)):
        for keyword, value in part.items():
            if path and _limits(keyword, value):
                yield Constraint(path, keyword, value, part)
        for name in (name for name in as_list(part.get(REQUIRED)) if isinstance(name, str)):
            # A strict schema lists every argument, and lets an optional one be null.
            if not _may_be_null(as_object(as_object(part.get("properties")).get(name))):
                yield Constraint((*path, name), REQUIRED, None, part)


def without(schema: Any, replacements: Mapping[str, str]) -> Any:
    """A copy that lacks the constraints with those keys. The text for each is added to the description there."""
    schema = deepcopy(schema)
    for each in list(constraints(schema)) if replacements else ():
        if (text := replacements.get(key_of(each.text))) is None:
            continue
        if each.keyword == REQUIRED:
            each.holder[REQUIRED] = [name for name in each.holder[REQUIRED] if name != each.path[-1]]
        else:
            for keyword in ("enum", "const") if each.kind == "enum" else (each.keyword,):
                each.holder.pop(keyword, None)
        if text:
            each.holder["description"] = f"{as_text(each.holder.get('description'))} {text}".strip()
    return schema


def loosened(old: Constraint, now: Sequence[Constraint]) -> list[Constraint] | None:
    """None if it still holds. Otherwise those that took its place. `now` are its argument's."""
    if any(each.implies(old) for each in now):
        return None
    return [each for each in now if each.kind == old.kind][:1]


def _limits(keyword: str, value: object) -> bool:
    if keyword in _BOUNDS or keyword == "multipleOf":
        # Zod gives every integer the bounds of JavaScript's.
        is_number = isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 2**53 - 1
        return is_number and (value != 0 or keyword not in ("minLength", "minItems", "multipleOf"))
    return keyword in _OTHERS and (keyword != "enum" or isinstance(value, list))


def _may_be_null(schema: Json) -> bool:
    kinds = [schema, *as_objects(schema.get("anyOf")), *as_objects(schema.get("oneOf"))]
    return any("null" in (it.get("type"), *as_list(it.get("type"))) for it in kinds)


def _parts(root: Json) -> list[tuple[tuple[str, ...], Json]]:
    """Each part of the schema, with the argument that it is about."""
    found: list[tuple[tuple[str, ...], Json, frozenset[str]]] = [((), root, frozenset("#"))]
    for path, part, followed in found:
        if len(found) > _MOST_PARTS:
            break
        if (reference := as_text(part.get("$ref"))).startswith("#") and reference not in followed:
            target = root
            for step in reference.split("/")[1:]:
                target = as_object(target.get(step))
            found.append((path, target, followed | {reference}))
        inner = (part.get("items"), *(it for key in ("allOf", "anyOf", "oneOf") for it in as_list(part.get(key))))
        found += [(path, it, followed) for it in inner if isinstance(it, dict)]
        found += [((*path, name), as_object(it), followed) for name, it in as_object(part.get("properties")).items()]
    return [(path, part) for path, part, _ in found]
