"""What a LangGraph graph needs in order to start, and how it ends."""

import ast
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from gate.authoring.init.python.code import PythonCode, assignment
from gate.authoring.init.python.handles import fields, needed_fields
from gate.core.patterns import lazy_re
from gate.spec.python.scopes import Code, last_name, parameters
from gate.spec.readers.python_values import FunctionNode

MESSAGE = "as_text(messages)"
ASKED = lazy_re(r"(?i).*(message|question|query|request|inquiry|input|prompt|topic|needs|task|idea|text|subject).*")
# Among the keys of a record such as an email or a ticket, the likeliest first.
_BODIES = (r"(.*_)?(body|content|text|message|question|query|thread|description)", r".*(input|request|prompt|details)")
_SAMPLES = {
    r"(.*_)?(from|author|sender)(_?(email|address))?|(.*_)?email(_address)?": '"alex@example.com"',
    r"(to|recipient)(_?(email|address))?": '"sam@example.com"',
    r"subject|title": '"A question"',
    r"(.*_)?schema": '{"type": "object", "properties": {"answer": {"type": "string"}}}',
}
_EMPTY = {"str": '""', "int": "0", "float": "0.0", "bool": "False", "list": "[]", "sequence": "[]", "dict": "{}"}
_OF_MODELS = lazy_re(r"(?i)invoke|stream|bind_tools|llm|model(?!_dump|_validate)|chat|complet|generat|agent")
_DEEPEST = 3


@dataclass
class GraphInput:
    values: dict[str, str] = field(default_factory=dict)  # The adapter's expression for each key.
    lacking: list[str] = field(default_factory=list)  # The keys that it needs, whose values cannot be made up.
    names: list[tuple[str, str]] = field(default_factory=list)  # The classes that those use, each with its file.


def graph_input(python: PythonCode, reach: Sequence[Code], whole: Sequence[Code]) -> GraphInput:
    """`reach` is the graph's own code, and `whole` has that of its subgraphs too."""
    found = GraphInput({"messages": "messages"})
    if (graph := next((it for it in reach if python.callee(it).endswith("StateGraph")), None)) is None:
        return found
    given = [graph.keywords.get(key) for key in ("input_schema", "input", "state_schema")]
    state = next(filter(None, [*given, *map(graph.at, getattr(graph.node, "args", ()))]), None)
    kind = python.likely(state) if state else graph
    known = {key: it for key, (it, _) in fields(python, kind).items()}
    has_messages = "messages" in known or any("State" in ast.unparse(it) for it in getattr(kind.node, "bases", ()))
    read, written = _state_keys(reach)
    is_mapping = "TypedDict" in ast.unparse(kind.node) or has_messages
    read |= set() if is_mapping or given[:2] == [None, None] else needed_fields(python, kind).keys()
    texts = [key for key, it in known.items() if _is_text(it)]
    asked = [key for key in texts if ASKED.fullmatch(key) and "system" not in key][:1]
    records = {key: _record(python, key, known[key], whole) for key in known if key in read - written - {"messages"}}
    # A conversation is where a user's words go, unless a record is named for them.
    holder = next((key for key, it in records.items() if _body(it) and (ASKED.fullmatch(key) or not has_messages)), "")
    asked = asked or ([] if holder or has_messages else texts[:1])
    if asked or holder:
        found.values = (found.values if has_messages else {}) | dict.fromkeys(asked, MESSAGE)
    for key in (it for it in known if it in read and it not in found.values):
        written_as, empty = ast.unparse(known[key].node), _empty(known[key])
        if records.get(key):
            body = _body(records[key]) if key == holder and not asked else ""
            found.values[key] = _filled(python, known[key], records[key], body, found)
        elif key not in written and (re.search("system|prompt", key) or not (empty or "Annotated" in written_as)):
            found.lacking += [key] * ("Step" not in written_as)  # LangGraph counts the steps itself.
        elif empty:
            found.values[key] = empty if key in written or empty == "None" else _sample(key, known[key])
    return found


def calls_a_model(reach: Sequence[Code]) -> bool:
    """Generous, since a graph that does not is left out."""
    names = (getattr(it.node, "attr", None) or getattr(it.node, "id", "") for it in reach)
    libraries = (it.node.func for it in reach if isinstance(it.node, ast.Call))
    return any(map(_OF_MODELS.search, names)) or any(ast.unparse(it).endswith(".post") for it in libraries)


def needs_a_store(reach: Sequence[Code]) -> bool:
    """LangGraph's server gives a graph one."""
    return any(getattr(it.node, "id", "") in ("BaseStore", "get_store", "InjectedStore") for it in reach)


def endings(reach: Sequence[Code]) -> set[str]:
    """The names of the calls that the code looks for only in order to end the graph."""
    found: dict[str, bool] = {}
    for node in (it.node for it in reach if isinstance(it.node, ast.If)):
        ends = len(node.body) == 1 and re.fullmatch(r"return (END|'__end__'|'end')", ast.unparse(node.body[0]))
        for name in _compared_names(node.test):
            found[name] = found.get(name, True) and bool(ends)
    return {name for name, ends in found.items() if ends}


def does_nothing(tool: Code) -> bool:
    """It is a schema, or a function that only gives back a constant."""
    if isinstance(tool.node, ast.ClassDef):
        return all(last_name(it) in ("BaseModel", "TypedDict") for it in tool.node.bases) and not any(
            isinstance(it, FunctionNode) for it in tool.node.body
        )
    nodes = (node for it in getattr(tool.node, "body", ()) for node in ast.walk(it))
    idle = ast.Expr | ast.Return | ast.Pass | ast.Constant | ast.Name | ast.Load
    return isinstance(tool.node, FunctionNode) and all(isinstance(it, idle) for it in nodes)


def _compared_names(test: ast.expr) -> Iterator[str]:
    for node in ast.walk(test):
        match node:
            case ast.Compare(ast.Subscript(_, ast.Constant("name")), [ast.Eq()], [ast.Constant(str(name))]):
                yield name


def _is_text(kind: Code) -> bool:
    return bool(re.fullmatch(r"(Optional\[)?str\b.*", ast.unparse(kind.node)))


def _empty(kind: Code) -> str | None:
    written = ast.unparse(kind.node)
    return "None" if re.search(r"^Optional|\| None$", written) else _EMPTY.get(written.split("[")[0].lower())


def _sample(key: str, kind: Code | None) -> str:
    usual = (_empty(kind) or "None") if kind and not _is_text(kind) else '""'
    fitting = (it for pattern, it in _SAMPLES.items() if re.fullmatch(pattern, key.lower()) and it[0] == usual[0])
    return next(fitting, '"A104217"' if usual == '""' else usual)


def _record(python: PythonCode, key: str, kind: Code, reach: Sequence[Code]) -> dict[str, Code | None]:
    """The keys of a value in the state, with their types: those that it declares, or else those that the code reads."""
    own = python.likely(kind)
    if declared := fields(python, own):
        return {**needed_fields(python, own), **{k: it for k, (it, _) in declared.items() if _body({k: it})}}
    if not re.match(r"(?i)(Optional\[)?(dict|mapping)\b", ast.unparse(kind.node)):
        return {}
    uses = (it for it in reach if _looked_up(it.node) == key)
    return dict.fromkeys(name for use in uses for name in _keys_read(python, use, 0))


def _body(record: dict[str, Code | None]) -> str:
    texts = [key for key, kind in record.items() if kind is None or _is_text(kind)]
    return next((key for pattern in _BODIES for key in texts if re.fullmatch(pattern, key.lower())), "")


def _filled(python: PythonCode, kind: Code, record: dict[str, Code | None], body: str, into: GraphInput) -> str:
    pairs = (f"{json.dumps(key)}: {MESSAGE if key == body else _sample(key, it)}" for key, it in record.items())
    text, own = "{" + ", ".join(pairs) + "}", python.likely(kind)
    if not isinstance(own.node, ast.ClassDef) or "TypedDict" in map(last_name, own.node.bases):
        return text
    into.names.append((own.scope.path, own.node.name))
    return f"{own.node.name}(**{text})"


def _looked_up(node: ast.AST | None, *, is_a_record: bool = False) -> str | None:
    """The key that it takes from the state, or from any mapping."""
    match node:
        case ast.Subscript(whole, ast.Constant(str(key)), ast.Load()):
            pass
        case ast.Call(ast.Attribute(whole, "get"), [ast.Constant(str(key)), *_]):
            pass
        case ast.Attribute(whole, key, ast.Load()) if not is_a_record:
            pass
        case _:
            return None
    return key if is_a_record or getattr(whole, "id", "") == "state" else None


def _keys_read(python: PythonCode, value: Code, depth: int) -> Iterator[str]:
    """There, under a name that it is given, or in the user's function that it is passed to."""
    parent, outer, *_ = [*python.around(value), None, None]
    taker = outer if isinstance(parent, ast.Attribute | ast.keyword) else parent
    if key := _looked_up(taker, is_a_record=True):
        yield key
        return
    name, scope = "", value.scope
    if given := assignment(parent):
        name = given[0]
    elif isinstance(taker, ast.Call) and isinstance(
        (function := python.likely(value.at(taker.func))).node, FunctionNode
    ):
        takes = [it.arg for it, _ in parameters(function.node) if it.arg != "self"]
        placed = (own for own, it in zip(takes, taker.args, strict=False) if it is value.node)
        name, scope = getattr(parent, "arg", None) or next(placed, ""), function.scope.inner(function.node)
    for node in ast.walk(scope.block) if name and depth < _DEEPEST else ():
        if isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Load):
            yield from _keys_read(python, Code(node, scope), depth + 1)


def _state_keys(reach: Sequence[Code]) -> tuple[set[object], set[object]]:
    """Those that the nodes look up, and those that they set."""
    read: set[object] = set()
    written: set[object] = set()
    for code in reach:
        match code.node:
            case ast.Subscript(ast.Name("state"), ast.Constant(key), how):
                (read if isinstance(how, ast.Load) else written).add(key)
            case ast.Subscript(_, ast.Constant(key), ast.Store()):
                written.add(key)
            case ast.Dict(keys, values):
                pairs = zip(keys, map(ast.unparse, values), strict=True)
                written |= {k.value for k, it in pairs if isinstance(k, ast.Constant) and it != f"state[{k.value!r}]"}
            case ast.Call(function) if re.fullmatch(r"dict|update|\w*State", last_name(function)):
                written |= code.keywords.keys()
    return read, written
