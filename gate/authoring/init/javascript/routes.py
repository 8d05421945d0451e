"""The user's routes for a POST: where each is served, and the keys that it takes from the request's body."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from gate.authoring.init.javascript.code import NAMES, ScriptCode, first_argument, member
from gate.core.patterns import lazy_re
from gate.spec.javascript import syntax
from gate.spec.javascript.imports import SCRIPT_SUFFIXES
from gate.spec.javascript.reader import Expression, Scripts
from gate.spec.javascript.syntax import callee, part, parts, source
from gate.spec.javascript.values import NotKnown
from gate.spec.javascript.zod import Zod

OPTIONAL = "undefined"  # The value of a key that the code does without.
LISTENS = lazy_re(r"\.listen$|^serve$")
_MOUNTS = lazy_re(r"\.(use|route|register)$")
_BODY = lazy_re(r"((c|ctx|context|event)\.)?_?req(uest)?\.(body|json|valid)")
_FUNCTION_FILE = lazy_re(r"(^|/)api/")


@dataclass(frozen=True)
class PostRoute:
    code: Expression  # Its handler, or the call that adds it to a server.
    path: str  # The file to load.
    export: str  # Empty if that file starts the server.
    address: str = ""  # On a server. Empty for a handler that is called by itself.
    before: tuple[Expression, ...] = ()  # The server's middleware.


def routes(scripts: ScriptCode) -> Iterator[PostRoute]:
    """Handlers as Next.js, SvelteKit, Astro and Vercel have them, and the routes of Express, Fastify and Hono."""
    for near, text in scripts.found.texts(*SCRIPT_SUFFIXES):
        path = scripts.found.whole(near)
        if re.search(r"export .*\bPOST\b", text) and (found := scripts.exports(path).get("POST")):
            yield PostRoute(found, path, "POST")
        elif re.search(r"""\.post(<.*>)?\(\s*["'`]/""", text):
            posts = (it for it in scripts.everything(path) if callee(it.node).endswith(".post") and _address(it))
            yield from filter(None, (_on_server(scripts, it) for it in posts))
        elif _FUNCTION_FILE.search(near) and _BODY.search(text) and (found := scripts.exports(path).get("default")):
            yield PostRoute(found, path, "default")


def _on_server(scripts: ScriptCode, post: Expression) -> PostRoute | None:
    texts = scripts.found.texts(*SCRIPT_SUFFIXES)
    paths = [
        scripts.found.whole(it) for it, text in texts if re.search(r"\.(use|route|register|listen)\b|serve\(", text)
    ]
    paths = [it for it in paths if post.path in scripts.loaded_by(it)]
    mounts = [it for path in paths for it in scripts.everything(path) if _MOUNTS.search(callee(it.node))]
    chain = [post]
    while outer := [it for it in mounts if it not in chain and _holds(scripts, it, chain[-1])]:
        chain.append(min(outer, key=lambda it: len(_given(scripts, it))))
    address = re.sub(r":\w+", "1", "".join(_address(it).rstrip("/") for it in reversed(chain))) or "/"
    apps = [_app(scripts, it) for it in chain]
    used = (it for it in mounts if it not in chain and _app(scripts, it) in apps)
    before = tuple(it for it in used if not any(map(_is_a_route, _given(scripts, it))))
    for path in (it for it in paths if chain[-1].path in scripts.loaded_by(it)):
        if any(LISTENS.search(callee(it.node)) for it in scripts.on_import(path)):
            return PostRoute(post, path, "", address, before)
    exports = scripts.exports(apps[-1].path).items()
    name = next((name for name, it in exports if scripts.held(it) == apps[-1]), "")
    return PostRoute(post, apps[-1].path, name, address, before) if name else None


def _address(call: Expression) -> str:
    given = parts(part(call.node, "arguments"))
    text = source(member(given[-1], "prefix") or given[0]) if len(given) > 1 else ""
    return text[1:-1] if text[1:2] == "/" else ""


def _app(scripts: ScriptCode, call: Expression) -> Expression:
    """What the first in a chain of calls is made on."""
    node = call.node
    while node.type in ("call_expression", "member_expression"):
        node = parts(node)[0]
    return scripts.held(Expression(call.path, node))


def _given(scripts: ScriptCode, call: Expression) -> list[Expression]:
    return scripts.reach(Expression(call.path, part(call.node, "arguments") or call.node))


def _holds(scripts: ScriptCode, mount: Expression, inner: Expression) -> bool:
    app, given = _app(scripts, inner), _given(scripts, mount)
    return app != _app(scripts, mount) and (inner in given or app in given)


def _is_a_route(code: Expression) -> bool:
    return bool(re.search(r"Router$|Hono$|\.(get|post)$", callee(code.node))) and (
        not first_argument(code.node) or bool(_address(code))
    )


def fields(scripts: ScriptCode, reach: Sequence[Expression]) -> dict[str, str]:
    """The keys that the code takes from the body, each with a value if its schema demands one."""
    found: dict[str, str] = {}
    names = [it for it in reach if it.node.type in NAMES]
    waiting = [it for it in reach if _BODY.fullmatch(callee(it.node) or it.source[:40])]
    for code in waiting:
        if (outer := code.node.parent) is None:
            continue
        target, around = part(outer, "name") or part(outer, "left"), Expression(code.path, outer)
        is_default = outer.type == "binary_expression" and source(part(outer, "operator")) in ("||", "??")
        if outer.type in syntax.WRAPPERS or is_default or callee(outer).endswith(".catch"):
            waiting.append(around)
        elif outer.type == "arguments" and (call := outer.parent):
            if re.search(r"\.(safeP|p)arse(Async)?$", callee(call)):
                found |= _demanded(scripts, Expression(code.path, parts(parts(call)[0])[0]))
                waiting.append(Expression(code.path, call))
        elif outer.type == "member_expression" and (name := source(part(outer, "property"))):
            if name in ("data", "catch"):
                waiting.append(around)
            elif name not in ("success", "error"):
                found.setdefault(name, "")
        elif outer.type in ("variable_declarator", "assignment_expression") and target and target != code.node:
            if target.type == "object_pattern":
                keys = (part(it, "key") or it for it in parts(target) if it.type != "rest_pattern")
                found = {source(it): "" for it in keys if it.type != "object_assignment_pattern"} | found
                defaults = (source(part(it, "left")) for it in parts(target) if it.type == "object_assignment_pattern")
                found = dict.fromkeys(defaults, OPTIONAL) | found
            else:
                waiting += [
                    it for it in names if (it.path, it.source) == (code.path, source(target)) and it not in waiting
                ]
    return found


def _demanded(scripts: ScriptCode, schema: Expression) -> dict[str, str]:
    with suppress(NotKnown):
        reader = Scripts(scripts.found.files)
        written = Zod(reader).json_schema(reader.value(schema))
        usual = {"boolean": False, "array": [], "number": 1, "integer": 1, "object": {}}
        return {
            name: json.dumps(it.get("enum", [usual.get(str(it.get("type")), "example")])[0])
            if name in written.get("required", ())
            else OPTIONAL
            for name, it in written.get("properties", {}).items()
        }
    return {}
