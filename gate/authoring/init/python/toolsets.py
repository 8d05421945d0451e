"""The tools that a function of the user's gathers, such as `get_tools(["search"], with_mail=True)`."""

import ast
from collections.abc import Iterator, Mapping, Sequence

from gate.authoring.init.python.code import PythonCode
from gate.spec.python.scopes import Code, last_name, parameters
from gate.spec.readers.python_values import FunctionNode


def gathered(python: PythonCode, call: Code) -> list[Code]:
    """Only those that it is sure to give, since to name a tool that is not offered is a mistake.

    The call itself is among them if it may give others.
    """
    if not isinstance(node := call.node, ast.Call):
        return [call]
    if not isinstance((function := python.likely(call.at(node.func))).node, FunctionNode) or function.outside:
        return [call]
    takes = [(it.arg, default) for it, default in parameters(function.node) if it.arg not in ("self", "cls")]
    given = {name: function.at(default) for name, default in takes if default}
    given |= dict(zip((name for name, _ in takes), map(call.at, node.args), strict=False)) | call.keywords
    values = {name: python.likely(it).node for name, it in given.items()}
    chosen = [it.value for each in values.values() for it in getattr(each, "elts", ()) if isinstance(it, ast.Constant)]
    scope, is_whole = function.scope.inner(function.node), True
    tools: dict[object, Code] = {}
    for statement, is_sure in _course(function.node.body, values):
        listed = {name: code for name, it in _listed(statement) if is_marked(python, code := Code(it, scope))}
        if not chosen and (_picks(statement) or (not is_sure and _changes_course(statement))):
            return [call]
        tools |= listed if is_sure else {}
        is_whole &= is_sure or not listed
    if chosen:
        return [*(tools[it] for it in chosen if it in tools), *[call] * (not tools.keys() >= {*chosen})]
    return [*tools.values(), *[call] * (not (tools and is_whole))]


def is_marked(python: PythonCode, code: Code) -> bool:
    """Whether it stands for what a decorator or a call makes into a tool."""
    node = python.likely(code).node
    marks = [node] if isinstance(node, ast.Call) else getattr(node, "decorator_list", [])
    return any("tool" in ast.unparse(getattr(it, "func", it)).lower() for it in marks)


def _course(body: Sequence[ast.stmt], values: Mapping[str, ast.AST]) -> Iterator[tuple[ast.stmt, bool]]:
    """The statements up to a `return` that is certain, each with whether it is sure to run."""
    for statement in body:
        if isinstance(statement, ast.Try):
            steps = list(_course(statement.body, values))
        elif isinstance(statement, ast.If) and (holds := _holds(statement.test, values)) is not None:
            steps = list(_course(statement.body if holds else statement.orelse, values))
        else:
            steps = [] if isinstance(statement, FunctionNode) else [(statement, not hasattr(statement, "body"))]
        yield from steps
        if steps and isinstance(steps[-1][0], ast.Return):
            return


def _holds(test: ast.expr, values: Mapping[str, ast.AST]) -> bool | None:
    match test:
        case ast.Name(name) if isinstance(value := values.get(name), ast.Constant | ast.List):
            return bool(value.value if isinstance(value, ast.Constant) else value.elts)
        case ast.UnaryOp(ast.Not(), inner) if (holds := _holds(inner, values)) is not None:
            return not holds
        case ast.Compare(ast.Name(name), [ast.Is() | ast.IsNot() as sign], [ast.Constant(None)]):
            if isinstance(value := values.get(name), ast.Constant | ast.List):
                return (getattr(value, "value", True) is None) == isinstance(sign, ast.Is)
    return None


def _listed(statement: ast.stmt) -> Iterator[tuple[object, ast.expr]]:
    """What it puts in a list or a mapping, each with the name that a caller would pick it by."""
    for node in ast.walk(statement):
        match node:
            case ast.List(items) | ast.Tuple(items) | ast.Call(ast.Attribute(_, "append"), items):
                yield from ((last_name(it), it) for it in items)
            case ast.Dict(keys, items):
                yield from ((getattr(key, "value", key), it) for key, it in zip(keys, items, strict=True))


def _picks(statement: ast.stmt) -> bool:
    """It may take only some of what is listed."""
    values = [it for it in ast.iter_child_nodes(statement) if it is not getattr(statement, "annotation", None)]
    kinds = ast.comprehension | ast.IfExp | ast.Subscript | ast.Starred
    nodes = (node for it in values for node in ast.walk(it))
    return any(isinstance(it, kinds) or getattr(it, "attr", "") in ("get", "pop", "remove", "filter") for it in nodes)


def _changes_course(statement: ast.stmt) -> bool:
    return any(isinstance(it, ast.Return | ast.Assign) for it in ast.walk(statement))
