"""Refuses a condition that cannot be right. A guessed field would fail silently, since `error && false` is false."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field

from gate.checks.conditions.language import FUNCTIONS
from gate.checks.conditions.shapes import UNKNOWN, Built, NameOfTool, Option, Shape, Specimen, like
from gate.checks.conditions.syntax import COMPARISONS, Form, Term
from gate.core.errors import Problem, nearest, quoted, suggest

_Scope = Mapping[str, Shape]
_BOOLEAN, _NUMBER, _TEXT = ((Option(name),) for name in ("boolean", "number", "string"))
_WORDS = {"object": "a mapping", "array": "a list", "string": "text", "boolean": "true or false", "null": "null"}
_ON_TEXT = ("matches", "startsWith", "endsWith", "lowerAscii", "upperAscii", "trim", "split")
_MOST_OPTIONS = 20_000


@dataclass(frozen=True)
class Setting:
    """What is known of the calls that a condition will see. By default, nothing."""

    args: Shape = UNKNOWN
    tools: Mapping[str, tuple[Shape, Shape]] = field(default_factory=dict)  # The arguments and results of each.
    has_all_tools: bool = False


def check_paths(condition: Term, setting: Setting) -> None:
    """Raises `Problem`."""
    calls = [_call(name, *shapes) for name, shapes in setting.tools.items()]
    calls += [] if setting.has_all_tools and calls else [_call(None, UNKNOWN, UNKNOWN)]
    scope = {"args": setting.args, "calls": (Built("array", tuple(calls)),), "now": (Option("time"),)}
    _PathReader(condition, setting).test(condition, scope | {"last_user": _TEXT, "turn": _NUMBER})


def _call(tool: str | None, args: Shape, result: Shape) -> Option:
    parts = {"name": (NameOfTool("string"),), "args": args, "result": result, "is_error": _BOOLEAN, "seen": _BOOLEAN}
    return Built("object", parts=parts, tool=tool)


class _PathReader:
    def __init__(self, whole: Term, setting: Setting) -> None:
        self._tools = list(setting.tools) if setting.has_all_tools else None
        calls = [term for term in whole.walk() if term.form is Form.CALL]
        self._tests_types = any(term.name == "type" for term in calls)
        # A field that it asks about before using it may be missing from the examples.
        self._optional = {term.parts[0].name for term in calls if term.name == "has"}
        self._optional.update(str(it.parts[0].value) for it in whole.walk() if it.is_operator("in"))

    def test(self, term: Term, scope: _Scope) -> None:
        self._need(
            term, self._shape(term, scope), ("boolean",), "Compare it with something, as in `args.amount > 100`."
        )

    def _need(self, term: Term, shape: Shape, types: tuple[str, ...], remedy: str) -> None:
        if (found := _types(shape)) and found.isdisjoint(types):
            raise Problem(f"{_named(term)} is {_in_words(found)}, and not {_in_words(types[:1])}", remedy)

    def _shape(self, term: Term, scope: _Scope) -> Shape:
        match term.form:
            case Form.VALUE:
                return like(term.value)
            case Form.NAME:
                return scope.get(term.name, UNKNOWN)
            case Form.MACRO:
                return self._macro(term, scope)
            case Form.OPERATOR:
                return self._operator(term, scope)
        parts = [self._shape(part, scope) for part in term.parts]
        match term.form:
            case Form.FIELD:
                return self._field(term.parts[0], parts[0], term.name)
            case Form.INDEX if isinstance(name := term.parts[1].value, str) and term.parts[1].form is Form.VALUE:
                return self._field(term.parts[0], parts[0], name)
            case Form.INDEX:
                return _union(_inside(option) for option in parts[0])
            case Form.LIST:
                return (Built("array", _union(iter(parts))),)
            case Form.CALL:
                if term.name in _ON_TEXT and not self._tests_types:
                    self._need(term.parts[0], parts[0], ("string",), f"`{term.name}` works only on text.")
                return (Option(FUNCTIONS[term.name][0]),)
        return (Option("object"),)

    def _field(self, owner: Term, shape: Shape, name: str) -> Shape:
        known = [option.fields() if option.type else None for option in shape if option.type in (None, "object")]
        if not shape or None in known:
            return UNKNOWN
        if any(name in each for each in known if each):
            # A result with no shape of its own adds none.
            return tuple(option for each in known if each for option in each.get(name, ()))
        if name in self._optional and any(isinstance(option, Specimen) for option in shape):
            return UNKNOWN
        if not known:
            remedy = "Search text with `contains` or `matches`, and a list with `exists`. Count either with `size`."
            message = f"{_named(owner)} is {_in_words(_types(shape))}, and has no field {quoted(name)}"
            raise Problem(message, remedy)
        remedy = suggest(name, dict.fromkeys(key for each in known if each for key in each))
        if any(isinstance(option, Specimen) for option in shape):
            remedy += " If only some results have it, add a fixture that does, or ask first with `has(...)`."
        raise Problem(f"{_named(owner)} has no field {quoted(name)}", remedy)

    def _macro(self, term: Term, scope: _Scope) -> Shape:
        target, *bodies = term.parts
        shape, name = self._shape(target, scope), str(term.value)
        if not self._tests_types:
            self._need(target, shape, ("array", "object"), f"`{term.name}` works only on a list or a mapping.")
        inner: _Scope = {**scope, name: _union(_TEXT if it.type == "object" else _inside(it) for it in shape)}
        if term.name != "map" or len(bodies) == 2:
            self.test(bodies[0], inner)
            inner = _given(bodies[0], True, inner)
        if term.name == "map":
            return (Built("array", self._shape(bodies[-1], inner)),)
        return (Built("array", inner[name]),) if term.name == "filter" else _BOOLEAN

    def _operator(self, term: Term, scope: _Scope) -> Shape:
        if term.name in ("&&", "||", "!"):
            for part in term.parts if term.name != "!" else ():
                scope = _given(part, term.name == "&&", scope)
            for part in term.parts:
                self.test(part, scope)
            return _BOOLEAN
        if term.name == "?":
            test, chosen, other = term.parts
            self.test(test, scope)
            return self._shape(chosen, _given(test, True, scope)) + self._shape(other, _given(test, False, scope))
        shapes = [self._shape(part, scope) for part in term.parts]
        if term.name not in COMPARISONS:
            return _NUMBER if all(_types(shape) == {"number"} for shape in shapes) else UNKNOWN
        left, right = term.parts
        if term.name != "in":
            self._compare(left, shapes[0], right, shapes[1])
            self._compare(right, shapes[1], left, shapes[0])
        elif not self._tests_types:
            self._need(right, shapes[1], ("array", "object"), "Search text with `contains`.")
            for item in right.parts if right.form is Form.LIST else ():
                self._check_choice(left, shapes[0], item)
        return _BOOLEAN

    def _compare(self, term: Term, shape: Shape, other: Term, other_shape: Shape) -> None:
        ours, theirs = _types(shape), _types(other_shape)
        if ours and theirs and ours.isdisjoint(theirs) and not self._tests_types:
            message = f"{_named(term)} is {_in_words(ours)}, and is compared with {_in_words(theirs)}"
            raise Problem(message, "Add or remove quotes, or convert one with `double`, `string` or `timestamp`.")
        self._check_choice(term, shape, other)

    def _check_choice(self, term: Term, shape: Shape, other: Term) -> None:
        if other.form is not Form.VALUE or not isinstance(text := other.value, str) or not shape:
            return
        if self._tools is not None and all(isinstance(it, NameOfTool) for it in shape) and text not in self._tools:
            raise Problem(f"the agent has no tool {quoted(text)}", suggest(text, self._tools))
        # A value that the schema forbids may be the very thing to look for, so only a near miss is a mistake.
        options = [option.choices() for option in shape if option.type != "null"]
        choices = [str(each) for option in options for each in option] if all(options) else []
        if text not in choices and (meant := nearest(text, choices, 0.9)):
            raise Problem(f"{_named(term)} is never {quoted(text)}", f"Did you mean {quoted(meant)}?")


def _given(test: Term, holds: bool, scope: _Scope) -> _Scope:
    """Where `c.name == "x"` holds, `c` is a call of that tool."""
    if test.is_operator("!"):
        return _given(test.parts[0], not holds, scope)
    if test.is_operator("&&" if holds else "||"):
        for part in test.parts:
            scope = _given(part, holds, scope)
    elif test.is_operator(*(("==", "in") if holds else ("!=",))):
        for path, value in (test.parts, test.parts[::-1]):
            items = value.parts if value.form is Form.LIST else (value,)
            is_name = (path.form, path.name) == (Form.FIELD, "name") and path.parts[0].form is Form.NAME
            if is_name and all(item.form is Form.VALUE for item in items):
                name, tools = path.parts[0].name, [item.value for item in items]
                shape = scope.get(name, UNKNOWN)
                return {**scope, name: tuple(it for it in shape if isinstance(it, Built) and it.tool in tools) or shape}
    return scope


def _inside(option: Option) -> Shape:
    if option.type == "object":
        return _union(iter((option.fields() or {}).values()))
    return option.items() if option.type in (None, "array") else ()


def _union(shapes: Iterator[Shape]) -> Shape:
    options = tuple(option for shape in shapes for option in shape)
    return options if 0 < len(options) <= _MOST_OPTIONS else UNKNOWN


def _types(shape: Shape) -> set[str]:
    """Empty when it may have any."""
    return set() if any(it.type is None for it in shape) else {it.type for it in shape if it.type}


def _in_words(types: Collection[str]) -> str:
    return " or ".join(_WORDS.get(name, f"a {name}") for name in sorted(types))


def _named(term: Term) -> str:
    return f"{quoted(path)} in the condition" if (path := _path(term)) else "what the condition gives"


def _path(term: Term) -> str:
    if term.form in (Form.FIELD, Form.INDEX):
        return (_path(term.parts[0]) or "(...)") + (f".{term.name}" if term.name else "[...]")
    return term.name if term.form is Form.NAME else repr(term.value) if term.form is Form.VALUE else ""
