"""The variables and functions that a condition may use."""

from gate.checks.conditions.syntax import Form, Term, parse
from gate.core.errors import Problem, quoted, suggest

VARIABLES = ("args", "calls", "last_user", "turn", "now")
TYPE_NAMES = ("int", "uint", "double", "bool", "string", "list", "map", "null_type")
_PARTS_OF_TIME = "FullYear Month Date DayOfMonth DayOfWeek DayOfYear Hours Minutes Seconds Milliseconds"
# What each gives, where that is certain, and the least and most arguments, counting the value before the dot.
FUNCTIONS: dict[str, tuple[str | None, int, int]] = {
    **dict.fromkeys(("has", "bool"), ("boolean", 1, 1)),
    **dict.fromkeys(("contains", "startsWith", "endsWith", "matches"), ("boolean", 2, 2)),
    **dict.fromkeys(("sets.contains", "sets.intersects", "sets.equivalent"), ("boolean", 2, 2)),
    **dict.fromkeys(("size", "int", "uint", "double"), ("number", 1, 1)),
    **dict.fromkeys(("math.abs", "math.ceil", "math.floor", "math.round"), ("number", 1, 1)),
    **dict.fromkeys(("indexOf", "lastIndexOf"), ("number", 2, 3)),
    **{f"get{part}": ("number", 1, 2) for part in _PARTS_OF_TIME.split()},
    **dict.fromkeys(("string", "lowerAscii", "upperAscii", "trim"), ("string", 1, 1)),
    **dict.fromkeys(("min", "max", "math.least", "math.greatest"), (None, 1, 99)),
    **dict.fromkeys(("sum", "type", "dyn", "distinct", "sort", "reverse"), (None, 1, 1)),
    "substring": ("string", 2, 3),
    "replace": ("string", 3, 4),
    "join": ("string", 1, 2),
    "split": (None, 2, 3),
    "flatten": (None, 1, 2),
    "slice": (None, 3, 3),
    "timestamp": ("time", 1, 1),
    "duration": ("duration", 1, 1),
}
_INSTEAD = {"len": "size", "length": "size", "lower": "lowerAscii", "toLowerCase": "lowerAscii", "any": "exists"}


def read(source: str) -> Term:
    """Raises `Problem` unless it is CEL, and all its names are known."""
    _check_names(term := parse(source), VARIABLES)
    return term


def _check_names(term: Term, known: tuple[str, ...]) -> None:
    if term.form is Form.NAME and term.name not in (*known, *TYPE_NAMES):
        remedy = f"{suggest(term.name, known, '')} An argument is `args.NAME`, and a text needs quotes."
        raise Problem(f"the condition has an unknown variable {quoted(term.name)}", remedy.strip())
    if term.form is Form.CALL:
        _check_call(term)
    for place, part in enumerate(term.parts):
        _check_names(part, (*known, str(term.value)) if place and term.form is Form.MACRO else known)


def _check_call(term: Term) -> None:
    if term.name not in FUNCTIONS:
        remedy = f"Did you mean `{_INSTEAD[term.name]}`?" if term.name in _INSTEAD else suggest(term.name, FUNCTIONS)
        raise Problem(f"the condition has an unknown function {quoted(term.name)}", remedy)
    _, least, most = FUNCTIONS[term.name]
    if not least <= len(term.parts) <= most:
        amount = "few" if len(term.parts) < least else "many"
        raise Problem(f"the condition gives `{term.name}` too {amount} arguments", "Correct the call.")
    if term.name == "has" and term.parts[0].form is not Form.FIELD:
        raise Problem("`has` takes a field", "Write it like `has(args.amount)`.")
