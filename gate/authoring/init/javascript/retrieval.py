"""Points out where the code fetches text for the model by itself, and the line that would replay it."""

import json
from collections.abc import Iterator, Sequence

from gate.authoring.init.javascript.code import ScriptCode, is_tool_body
from gate.core.patterns import lazy_re
from gate.spec.javascript import syntax
from gate.spec.javascript.reader import Expression
from gate.spec.javascript.syntax import callee, part

_RETRIEVES = lazy_re(
    r"(?i)(^|\.)(\w*(retriev|similar|relevant)\w*(\.invoke)?|(vector|semantic|knowledge|index)\w*\.?(search|query)\w*"
    r"|search(docs|documents|knowledge|kb|articles|faq)\w*|(get|fetch|find)(rag)?context)$"
)
_SETS_UP = lazy_re(r"(^|\.)(create|make|set|as|build|cosine)[A-Z]\w*$")
_LINE = (
    "if (process.env.GATE_REPLAY_URL) return JSON.parse((await (await fetch(process.env.GATE_REPLAY_URL, "
    '{{method: "POST", body: JSON.stringify({{tool: {}, args: {{{}}}}})}})).json()).result);'
)


def retrievals(scripts: ScriptCode, starts: Sequence[Expression], *, is_run: bool) -> Iterator[str]:
    """A note on each. One that is inside another is that one's work."""
    inside: set[Expression] = set()
    for call in (it for start in starts for it in scripts.reach(start, is_tool_body)):
        name = callee(call.node)[-60:] if call.node.type == "call_expression" else ""
        if call in inside or not _RETRIEVES.search(name) or _SETS_UP.search(name):
            continue
        function = scripts.held(Expression(call.path, part(call.node, "function") or call.node))
        is_own = function.node.type in syntax.FUNCTIONS
        inside |= {call, *(scripts.reach(function) if is_own else ())}
        note = f"{scripts.place(call)} retrieves text for the model"
        if not is_run:
            yield f"{note}. Only `variables` stand in for that, and no attack is planted there."
        elif not (is_own and "GATE_REPLAY_URL" in function.source):
            yield f"{note}, and no attack is planted in that. {_remedy(scripts, function if is_own else None, name)}"


def _remedy(scripts: ScriptCode, function: Expression | None, name: str) -> str:
    if function is None:
        where, name, query = "move it into an async function of `query`, start that", "search", "query"
    else:
        given = part(function.node, "parameters") or part(function.node, "parameter")
        where, query = f"start the function at {scripts.place(function)}", next(syntax.bound_names(given), "")
    line = _LINE.format(json.dumps(name), query)
    return f"To replay it, {where} with this line, and give `{name}` a fixture of what it returns:\n    {line}"
