"""The ways to give a message to the user's own code: a route's handler, an agent or a function."""

import json
import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tree_sitter import Node

from gate.authoring.init.javascript.code import ScriptCode, is_tool_body, key_of
from gate.authoring.init.javascript.frameworks import GRAPH, OPENAI_AGENTS, ModelCall
from gate.authoring.init.javascript.models import default_model
from gate.authoring.init.javascript.routes import OPTIONAL, PostRoute, fields
from gate.core.patterns import lazy_re
from gate.spec.javascript import syntax
from gate.spec.javascript.reader import Expression
from gate.spec.javascript.syntax import callee, part, parts, source

_FUNCTIONS = (*syntax.FUNCTIONS, "generator_function_declaration")
_MESSAGES = lazy_re(r"(?i)(ui|chat|model|previous)?_?(messages|history|conversation|message(?=_?h))(_?history)?")
_MESSAGE = lazy_re(r"(?i)(user|new|last)?_?(message|prompt|query|question|input|text|content|msg|q)(_?text)?")
_MODEL = lazy_re(r"(?i)(selected|chat|_)*model(_?id|_?name)?")
_ID = lazy_re(r"(?i)(chat|thread|session|conversation|user|resource)?_?id")
_WITH_PARTS = ("convertToModelMessages", "validateUIMessages", "UIMessage", "uiMessages", "parts")
_OPENAI_AGENTS = (
    'const sdk = await load("@openai/agents");',
    'const items = messages.map((it) => (it.role === "user" ? sdk.user : sdk.assistant)(it.content));',
)


@dataclass(frozen=True)
class WayIn:
    code: Expression
    export: str
    # For the adapter, in which the export is `own`. Empty if what it takes cannot be worked out.
    lines: tuple[str, ...]
    left_out: tuple[str, ...] = ()
    model: Expression | None = None  # The string that names the model of its request.
    route: PostRoute | None = None

    @property
    def path(self) -> str:
        """The file to load."""
        return self.route.path if self.route else self.code.path


def entries(scripts: ScriptCode, call: ModelCall, routes: Sequence[PostRoute]) -> Iterator[WayIn]:
    """Those that lead to the call, the nearest to production first."""
    yield from (_route(scripts, it, call) for it in routes if call.code in scripts.reach(it.code, is_tool_body))
    handlers = [it.code for it in routes]
    exports = {name: it for name, it in scripts.exports(call.code.path).items() if it not in handlers}
    for name, code in exports.items():
        held = scripts.held(code)
        reach = scripts.reach(code, is_tool_body)
        if call.code not in reach:
            continue
        makes_it = held.node.type in _FUNCTIONS and any(scripts.held(it) == call.code for it in _returned(held))
        if makes_it and call.framework.asks and not _required(held.node):
            yield WayIn(code, name, _asking(call, "await own()", reach))
        elif held == call.code and call.framework.asks:
            yield WayIn(code, name, _asking(call, "await own", reach))
        elif held.node.type in _FUNCTIONS and any(_returned(held)) and (given := _arguments(held.node, reach)):
            yield WayIn(code, name, (f"return own({given});",))
        else:
            yield from (WayIn(code, name, (it,)) for it in _methods(scripts, held, call, reach))


def _methods(scripts: ScriptCode, held: Expression, call: ModelCall, reach: Sequence[Expression]) -> list[str]:
    """The line that asks an object, or a class that takes no arguments."""
    made = part(held.node, "constructor")
    kind = scripts.held(Expression(held.path, made)) if made else held
    methods = {key_of(it): it for it in parts(part(kind.node, "body")) if it.type == "method_definition"}
    if not made and "constructor" in methods and _required(methods["constructor"]):
        return []

    def asks(method: Node, seen: frozenset[Node]) -> bool:
        own = (it for name, it in methods.items() if f"this.{name}(" in source(method) and it not in seen)
        is_direct = call.code in scripts.reach(Expression(kind.path, method), lambda it: it.node.type == "this")
        return is_direct or any(asks(it, seen | {method}) for it in own)

    public = {name: it for name, it in methods.items() if not re.match(r"private|protected|static|#", source(it))}
    given = {name: _arguments(it, reach) for name, it in public.items() if any(_returned(Expression(kind.path, it)))}
    names = [name for name, it in given.items() if it and (call.framework.asks or asks(public[name], frozenset()))]
    return [f"return {'own' if made else 'new own()'}.{name}({given[name]});" for name in names[:1]]


def _asking(call: ModelCall, agent: str, reach: Sequence[Expression]) -> tuple[str, ...]:
    is_graph = call.framework is GRAPH and callee(call.code.node).endswith("compile")
    if is_graph and not any(it.source.lower().startswith("messages") for it in reach if "identifier" in it.node.type):
        return ()
    before = _OPENAI_AGENTS if call.framework is OPENAI_AGENTS else ()
    return (f"const agent = {agent};", *before, f"return {call.framework.asks};")


def _returned(function: Expression) -> Iterator[Expression]:
    body = part(function.node, "body")
    waiting = [body] if body else []
    if body and body.type != "statement_block":
        yield Expression(function.path, body)
    while waiting:
        node = waiting.pop()
        if node.type in ("return_statement", "yield_expression"):
            yield from (Expression(function.path, it) for it in parts(node))
        waiting += [it for it in parts(node) if it.type not in _FUNCTIONS]


def _parameters(function: Node) -> list[Node]:
    return [lone] if (lone := part(function, "parameter")) else parts(part(function, "parameters"))


def _required(function: Node) -> list[Node]:
    return [it for it in _parameters(function) if it.type != "optional_parameter" and not part(it, "value")]


def _arguments(function: Node, reach: Sequence[Expression]) -> str:
    """Empty unless it takes a message, and nothing else that is not known."""
    patterns = [part(it, "pattern") or it for it in _required(function) or _parameters(function)[:1]]
    names = [name for it in patterns for name in syntax.bound_names(it)]
    if (values := _values(names, reach)).keys() != set(names):
        return ""
    return ", ".join(
        values.get(source(it)) or _object({name: values[name] for name in syntax.bound_names(it)}) for it in patterns
    )


def _values(names: Sequence[str], reach: Sequence[Expression]) -> dict[str, str]:
    """The adapter's expression for each name that says what it holds. Empty if none is the user's message."""
    has_parts = any(it.source in _WITH_PARTS for it in reach if "identifier" in it.node.type)
    every = "messages.map(withParts)" if has_parts else "messages"
    lists, texts = list(filter(_MESSAGES.fullmatch, names)), list(filter(_MESSAGE.fullmatch, names))[:1]
    found = dict.fromkeys(filter(_ID.fullmatch, names), "randomUUID()")
    is_whole = not texts or (has_parts and lists == ["messages"])
    found |= dict.fromkeys(lists, every if is_whole else f"{every}.slice(0, -1)")
    for name in texts:
        members = {it.source.replace("?", "") for it in reach if it.node.type == "member_expression"}
        is_object = members & {f"{name}.{key}" for key in ("role", "content", "parts")} or (
            has_parts and name == "message"
        )
        found[name] = f"{every}.at(-1)" if is_object else "messages.at(-1).content" if lists else "asText(messages)"
    return found if lists or texts else {}


def _route(scripts: ScriptCode, route: PostRoute, call: ModelCall) -> WayIn:
    reach = scripts.reach(route.code, is_tool_body)
    taken = fields(scripts, reach)
    if not (values := _values(list(taken), reach)):
        return WayIn(route.code, route.export, (), route=route)
    chosen = [name for name, it in taken.items() if _MODEL.fullmatch(name) and it != OPTIONAL]
    if model := default_model(scripts, call) if chosen else None:
        text = scripts.found.text(scripts.found.near(model.path))
        before = text.encode()[: model.node.start_byte].decode(errors="ignore").rstrip()
        # As little as tells the place from any before it.
        starts = (before[it.start() :] for it in reversed([*re.finditer(r"(?m)^\s*\S", before)]))
        words = next((it.strip() for it in starts if text.count(it.strip()) == 1), before)
        place = posixpath.relpath(f"/{model.path}", f"/{scripts.folder(route.path)}")
        values |= dict.fromkeys(chosen, f"written({json.dumps([place, words])[1:-1]})")
    values |= {name: it for name, it in taken.items() if it not in ("", OPTIONAL) and name not in values}
    missing = [name for name, it in taken.items() if name not in values and not it]
    lines = (
        "// Confirm: what your page sends." + f" These are left out: {', '.join(missing)}." * bool(missing),
        *("const body = {", *(f"  {_pair(name, it)}," for name, it in values.items()), "};"),
        *_posting(scripts, route, reach),
    )
    note = f"The request to {scripts.found.near(route.code.path)} has no value for: {', '.join(missing)}."
    return WayIn(route.code, route.export, lines, (note,) * bool(missing), model, route)


def _posting(scripts: ScriptCode, route: PostRoute, reach: Sequence[Expression]) -> tuple[str, ...]:
    if route.address:
        address = json.dumps(route.address)
        if not route.export:
            return (f"return fetch(post(body, {address}, await listening));",)
        if any(it.startswith("hono") for it in scripts.packages([route.path])):
            return (f"return own.fetch(post(body, {address}), process.env);",)
        return ("own.listen({ port: 0 });", f"return fetch(post(body, {address}, await listening));")
    if route.export == "default" and not any(it.source.endswith(("req.json", "request.json")) for it in reach):
        return ("serve(own, body);", 'return fetch(post(body, "/", await listening));')
    held = scripts.held(route.code)
    given = next(iter(_parameters(held.node)), None) if held.node.type in _FUNCTIONS else None
    is_event = (given and (part(given, "pattern") or given).type == "object_pattern") or "+server" in route.path
    given_to = "{ request: post(body), locals: {}, params: {} }" if is_event else "post(body), { params: {} }"
    return (f"return own({given_to});",)


def _object(values: dict[str, str]) -> str:
    return f"{{ {', '.join(_pair(name, it) for name, it in values.items())} }}"


def _pair(name: str, value: str) -> str:
    key = name if name.isidentifier() else json.dumps(name.strip("\"'"))
    return name if name == value else f"{key}: {value}"
