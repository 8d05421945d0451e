"""The ways to give a message to the user's own code: a route's handler, an agent or a function."""

import json
import posixpath
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from tree_sitter import Node

from gate.authoring.init.javascript.code import ScriptCode, is_tool_body
from gate.authoring.init.javascript.frameworks import GRAPH, OPENAI_AGENTS, ModelCall
from gate.authoring.init.javascript.models import default_model
from gate.core.patterns import lazy_re
from gate.spec.javascript import syntax
from gate.spec.javascript.imports import SCRIPT_SUFFIXES
from gate.spec.javascript.reader import Expression, Scripts
from gate.spec.javascript.syntax import callee, part, parts, source
from gate.spec.javascript.values import NotKnown
from gate.spec.javascript.zod import Zod

_FUNCTIONS = (*syntax.FUNCTIONS, "generator_function_declaration")
_MESSAGES = lazy_re(r"(?i)(ui|chat|model)?_?(messages|history|conversation)(_?history)?")
_MESSAGE = lazy_re(r"(?i)(user|new|last)?_?(message|prompt|query|question|input|text|content|msg|q)(_?text)?")
_MODEL = lazy_re(r"(?i)(selected|chat|_)*model(_?id|_?name)?")
_ID = lazy_re(r"(?i)(chat|thread|session|conversation)?_?id")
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


def routes(scripts: ScriptCode) -> Iterator[Expression]:
    """Handlers from a `Request` to a `Response`, as Next.js, SvelteKit and Astro have them."""
    for path, text in scripts.found.texts(*SCRIPT_SUFFIXES):
        if re.search(r"export .*\bPOST\b", text) and (found := scripts.exports(scripts.found.whole(path)).get("POST")):
            yield found


def entries(scripts: ScriptCode, call: ModelCall, handlers: Sequence[Expression]) -> Iterator[WayIn]:
    """Those that lead to the call, the nearest to production first."""
    yield from (_route(scripts, it, call) for it in handlers if call.code in scripts.reach(it, is_tool_body))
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


def _route(scripts: ScriptCode, handler: Expression, call: ModelCall) -> WayIn:
    reach, held = scripts.reach(handler, is_tool_body), scripts.held(handler)
    given = next(iter(_parameters(held.node)), None) if held.node.type in _FUNCTIONS else None
    request = next((it for it in syntax.bound_names(given) if re.search(r"(?i)^r$|req", it)), None)
    reads = [it for it in reach if request and callee(it.node) == f"{request}.json"]
    fields = _fields(scripts, reads[0], reach) if reads else {}
    if not (values := _values(list(fields), reach)):
        return WayIn(handler, "POST", ())
    model = default_model(scripts, call) if any(map(_MODEL.fullmatch, fields)) else None
    if model:
        line = scripts.found.text(scripts.found.near(model.path)).split("\n")[model.place.line - 1]
        place = [f"./{_from_package(scripts, handler.path, model.path)}", line.partition(model.source)[0].strip()]
        values |= dict.fromkeys(
            filter(_MODEL.fullmatch, fields), f"written({json.dumps(place)[1:-1]}) ?? {model.source}"
        )
    values |= {name: it for name, it in fields.items() if it and name not in values}
    missing = [name for name in fields if name not in values]
    is_event = given and (part(given, "pattern") or given).type == "object_pattern"
    lines = (
        "// Confirm: what your page sends." + f" These are left out: {', '.join(missing)}." * bool(missing),
        *("const body = {", *(f"  {_pair(name, it)}," for name, it in values.items()), "};"),
        "const request = post(body);",
        f"return own({'{ request, locals: {}, params: {} }' if is_event else 'request, { params: {} }'});",
    )
    note = f"The request to {scripts.found.near(handler.path)} has no value for: {', '.join(missing)}."
    return WayIn(handler, "POST", lines, (note,) * bool(missing), model)


def _from_package(scripts: ScriptCode, entry: str, path: str) -> str:
    return posixpath.relpath(f"/{path}", f"/{scripts.imports.package_folder(entry)}")


def _fields(scripts: ScriptCode, body: Expression, reach: Sequence[Expression]) -> dict[str, str]:
    """The keys that the code takes from it, each with a value if its schema demands one."""
    found: dict[str, str] = {}
    waiting = [body.node]
    for node in waiting:
        if (outer := node.parent) is None:
            continue
        target = part(outer, "name") or part(outer, "left")
        if outer.type in syntax.WRAPPERS or (outer.type == "call_expression" and callee(outer).endswith(".catch")):
            waiting.append(outer)
        elif (
            outer.type == "arguments" and outer.parent and re.search(r"\.(safeP|p)arse(Async)?$", callee(outer.parent))
        ):
            found |= _demanded(scripts, Expression(body.path, parts(parts(outer.parent)[0])[0]))
            waiting.append(outer.parent)
        elif outer.type == "member_expression" and (name := source(part(outer, "property"))):
            if name in ("data", "catch"):
                waiting.append(outer)
            elif name not in ("success", "error"):
                found.setdefault(name, "")
        elif outer.type in ("variable_declarator", "assignment_expression") and target and target != node:
            if target.type == "object_pattern":
                keys = (part(it, "key") or it for it in parts(target) if it.type != "rest_pattern")
                found = {source(part(it, "left") or it): "" for it in keys} | found
            else:
                uses = (it.node for it in reach if it.path == body.path and it.node.type == "identifier")
                waiting += [it for it in uses if source(it) == source(target) and it not in waiting]
    return found


def _demanded(scripts: ScriptCode, schema: Expression) -> dict[str, str]:
    with suppress(NotKnown):
        reader = Scripts(scripts.found.files)
        written = Zod(reader).json_schema(reader.value(schema))
        usual = {"boolean": False, "array": [], "number": 1, "integer": 1, "object": {}}
        return {
            name: json.dumps(it.get("enum", [usual.get(str(it.get("type")), "example")])[0])
            * (name in written.get("required", ()))
            for name, it in written.get("properties", {}).items()
        }
    return {}


def _object(values: dict[str, str]) -> str:
    return f"{{ {', '.join(_pair(name, it) for name, it in values.items())} }}"


def _pair(name: str, value: str) -> str:
    return (
        name
        if name == value
        else f"{name if name.isidentifier() else json.dumps(name.strip(chr(34) + chr(39)))}: {value}"
    )
