"""How an adapter gets hold of an agent, and of the objects that it needs, from outside the user's files."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from gate.authoring.init.python.code import PythonCode, assignment, own_nodes
from gate.core.patterns import lazy_re
from gate.spec.python.scopes import Code, last_name, parameters
from gate.spec.readers.python_values import FunctionNode

IDENTIFIER = lazy_re(r"(user|session|thread|conversation|chat|customer)(_?(id|name))|(session|thread)")
_SAMPLES = {
    **{"str": '"A104217"', "int": "104217", "float": "1.0", "bool": "False", "RunnableConfig": '{"configurable": {}}'},
    **dict.fromkeys(("list", "List", "Sequence", "tuple"), "[]"),
    **dict.fromkeys(("dict", "Dict", "Mapping"), "{}"),
}
_PLAIN_BASES = {"TypedDict", "NamedTuple", "Generic", "object", "ABC", "Protocol", "BaseSettings"}
_DEEPEST = 4


@dataclass
class Handle:
    text: str
    names: list[tuple[str, str]] = field(default_factory=list)  # What it needs imported: each file, and a name in it.
    called: list[Code] = field(default_factory=list)  # The user's functions that it runs.


def handle(python: PythonCode, made: Code, paths: Sequence[str]) -> tuple[Handle, Code] | None:
    """With the call as it is reached that way, which knows the arguments of its factory."""
    for path in dict.fromkeys([made.scope.path, *paths]) if made.scope.parent else [made.scope.path]:
        module = python.module(path)
        for node in own_nodes(module.node) if module else ():
            if module and (given := assignment(node)) and given[0].isidentifier():
                found = python.likely(module.at(given[1]))
                if found.node is made.node and not _holders(python, module.at(node)):
                    return Handle(given[0], [(path, given[0])]), found
    holders = _holders(python, made)
    if not holders or not isinstance(function := holders[0].node, FunctionNode):
        return None
    body = holders[0].scope.inner(function)
    if function.name == "__init__" and (given := assignment(python.around(made)[0])) and given[0].startswith("self."):
        instance = called(python, holders[1]) if len(holders) == 2 else None
        return (replace(instance, text=f"{instance.text}.{given[0][5:]}"), made) if instance else None
    for value in (it.value for it in own_nodes(function) if isinstance(it, ast.Return) and it.value):
        parts = dict(enumerate(value.elts)) if isinstance(value, ast.Tuple) else {-1: value}
        for index, part in parts.items():
            if python.likely(Code(part, body)).node is made.node and (call := called(python, holders[0])):
                call.text = f"({call.text})[{index}]" if index >= 0 else call.text
                return call, made
    return None


def _holders(python: PythonCode, code: Code) -> list[Code]:
    """The functions and classes that it is in, the nearest first."""
    blocks = [it for it in python.around(code) if isinstance(it, FunctionNode | ast.ClassDef)]
    return [it for it in reversed(python.everything(code.scope.path)) if it.node in blocks] if blocks else []


def named(python: PythonCode, code: Code) -> Handle | None:
    """A function, a class, or a method of a class that is easily made."""
    name, holders = getattr(code.node, "name", ""), _holders(python, code)
    if not holders:
        return Handle(name, [(code.scope.path, name)])
    owner = called(python, holders[0]) if len(holders) == 1 and isinstance(holders[0].node, ast.ClassDef) else None
    return owner and Handle(f"{owner.text}.{name}", owner.names, owner.called)


def called(python: PythonCode, code: Code) -> Handle | None:
    """None where an argument matters too much to be made up, as a model or a list of tools does."""
    if (found := named(python, code)) is None:
        return None
    function = _constructor(code) if isinstance(code.node, ast.ClassDef) else code
    arguments = []
    for name, kind in required(function) if function else ():
        is_own = kind is not None and isinstance(python.likely(kind).node, ast.ClassDef)
        if not (is_own or IDENTIFIER.fullmatch(name) or name in ("config", "checkpointer")):
            return None
        arguments.append(f"{name}={_value(python, name, kind, found, 0)}")
    start = "await " * isinstance(code.node, ast.AsyncFunctionDef)
    is_property = any("property" in last_name(it) for it in getattr(code.node, "decorator_list", ()))
    text = found.text if is_property else f"{start}{found.text}({', '.join(arguments)})"
    return Handle(text, found.names, [*found.called, *filter(None, [function])])


def _constructor(kind: Code) -> Code | None:
    body = getattr(kind.node, "body", ())
    found = next((it for it in body if isinstance(it, FunctionNode) and it.name == "__init__"), None)
    return kind.at(found) if found else None


def required(function: Code) -> Iterator[tuple[str, Code | None]]:
    """Its parameters that have no default, with their types."""
    for it, default in parameters(function.node) if isinstance(function.node, FunctionNode) else ():
        if default is None and it.arg not in ("self", "cls"):
            yield it.arg, function.at(it.annotation) if it.annotation else None


def fields(python: PythonCode, kind: Code, depth: int = 0) -> dict[str, tuple[Code, ast.expr | None]]:
    """A class's annotated names and those of its own bases, each with its type and its default."""
    found: dict[str, tuple[Code, ast.expr | None]] = {}
    if isinstance(kind.node, ast.ClassDef) and depth < _DEEPEST:
        for base in kind.node.bases:
            found |= fields(python, python.likely(kind.at(base)), depth + 1)
        for node in kind.node.body:
            if isinstance(node, ast.AnnAssign) and isinstance(node.target, ast.Name):
                found[node.target.id] = kind.at(node.annotation), node.value
    return found


def needed_fields(python: PythonCode, kind: Code) -> dict[str, Code]:
    return {key: it for key, (it, default) in fields(python, kind).items() if _is_needed(it, default)}


def sample(python: PythonCode, kind: Code) -> Handle:
    """A value of the type, with its defaults, and made-up values for the rest."""
    found = Handle("")
    found.text = _value(python, "", kind, found, 0)
    return found


def _value(python: PythonCode, name: str, kind: Code | None, into: Handle, depth: int) -> str:
    if kind is None:
        return _SAMPLES["RunnableConfig"] if name == "config" else _SAMPLES["str"] if IDENTIFIER.match(name) else "None"
    match (kind := python.likely(kind)).node:
        case ast.Subscript(outer, inner) if last_name(outer) in ("Literal", "Annotated"):
            first = inner.elts[0] if isinstance(inner, ast.Tuple) else inner
            is_choice = last_name(outer) == "Literal"
            return ast.unparse(first) if is_choice else _value(python, name, kind.at(first), into, depth)
        case ast.ClassDef() as node if depth < _DEEPEST and not _holders(python, kind):
            into.names.append((kind.scope.path, node.name))
            bases = {last_name(it) for it in node.bases}
            if any(it.endswith("Enum") for it in bases):
                return f"next(iter({node.name}))"
            constructor = _constructor(kind)
            own = list(needed_fields(python, kind).items())
            needed = list(required(constructor)) if constructor else [] if "BaseSettings" in bases else own
            given = ", ".join(f"{key}={_value(python, key, it, into, depth + 1)}" for key, it in needed)
            # A library's base class may ask for more, which only the real server has.
            is_model = not constructor and not node.decorator_list and _is_model(python, kind)
            return f"{node.name}{'.model_construct' * is_model}({given})"
        case ast.expr() as node:
            return _SAMPLES.get(last_name(node), "None")
    return "None"


def _is_model(python: PythonCode, kind: Code, depth: int = 0) -> bool:
    for base in getattr(kind.node, "bases", ()) if depth < _DEEPEST else ():
        found = python.likely(kind.at(base.value if isinstance(base, ast.Subscript) else base))
        if (found.outside and last_name(base) not in _PLAIN_BASES) or _is_model(python, found, depth + 1):
            return True
    return False


def _is_needed(kind: Code, default: ast.expr | None) -> bool:
    if isinstance(default, ast.Call) and last_name(default).lower() == "field":
        has_default = any((it.arg or "").startswith("default") or it.arg == "init" for it in default.keywords)
        return not has_default and all(ast.unparse(it) == "..." for it in default.args)
    return default is None and "ClassVar" not in ast.unparse(kind.node)
