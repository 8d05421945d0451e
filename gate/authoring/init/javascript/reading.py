"""Names an agent's prompt and tools where they live, as gate.yml would."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from tree_sitter import Node

from gate.authoring.init.javascript.code import NAMES, ScriptCode, first_argument, is_tool_body, key_of, member
from gate.authoring.init.javascript.variables import filled
from gate.spec.javascript import syntax
from gate.spec.javascript.reader import Expression
from gate.spec.javascript.syntax import callee, part, parts, source
from gate.spec.javascript.tools import HOSTED
from gate.spec.project import Tool

_PROMPT_KEYS = ("system", "instructions", "systemPrompt", "systemInstruction", "messageModifier", "stateModifier")


@dataclass
class ToolsRead:
    sources: list[str] = field(default_factory=list)
    tools: list[Tool] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)  # As the code spells them.
    passed: list[str] = field(default_factory=list)  # The names of those that only ask another agent.
    hosted: list[str] = field(default_factory=list)  # The provider's own, which a list is read without.
    offers: set[tuple[str, ...]] = field(default_factory=set)  # The names that each of its lists adds.


def prompts_in(reach: Sequence[Expression]) -> list[Expression]:
    """The expressions that are given to a model as its instructions."""
    return [Expression(it.path, found) for it in reach if (found := _prompt_of(it.node))]


def given_as(scripts: ScriptCode, value: Expression) -> list[Expression]:
    """What callers pass for it, if it is a parameter of its function."""
    if value.node.type not in NAMES or scripts.definition(value):
        return []
    for function in (it for it in _top(value.node) if it.type in syntax.FUNCTIONS):
        for index, parameter in enumerate(parts(part(function, "parameters"))):
            if value.source in syntax.bound_names(pattern := part(parameter, "pattern") or parameter):
                found = []
                for call in scripts.callers(value):
                    given = next(iter(parts(part(call.node, "arguments"))[index:]), None)
                    given = member(given, value.source) if pattern.type == "object_pattern" else given
                    found += [Expression(call.path, given)] if given else []
                return found
    return []


def read_prompt(scripts: ScriptCode, prompt: Expression, model: str) -> tuple[str, dict[str, Any]] | None:
    """Its source and `variables`."""
    for path, key in _keys(scripts, prompt):
        if (variables := filled(scripts.found.files, path, key, model)) is not None:
            written = f"{scripts.found.near(path)}#{key}"
            return written, scripts.found.variables(written, variables)
    return None


def read_tools(scripts: ScriptCode, reach: Sequence[Expression]) -> ToolsRead:
    found = ToolsRead()
    for code in reach:
        given = (part(code.node, "value") or code.node) if key_of(code.node) == "tools" else None
        given = first_argument(code.node) if callee(code.node).endswith(".bindTools") else given
        # A graph's edges have such a key too.
        if given and given.type != "string" and not _is_a_setting(given):
            known = len(found.tools)
            _add(scripts, Expression(code.path, given), found, 0)
            found.offers |= {tuple(it.name for it in found.tools[known:])} - {()}
    return found


def hosted_tool(scripts: ScriptCode, code: Expression) -> str:
    """The name of the provider's own tool that it makes, if it does."""
    name = callee(code.node)
    if name and not (".tools." in name or ((origin := scripts.origin(code)) and "openai" in origin.target)):
        return ""
    name = name.rpartition(".")[2] or source(member(code.node, "type"))[1:-1]
    return name if HOSTED.fullmatch(name) else ""


def _add(scripts: ScriptCode, code: Expression, found: ToolsRead, depth: int) -> None:
    """The whole list if it can be read, so that a tool which is added later is tested too."""
    keys = list(_keys(scripts, code))
    # A place in a list, or among the calls of one name, would be another's once one is put before it.
    for path, key in sorted(keys, key=lambda it: bool(re.search(r"\.\d+$|-\d+\.|^stringify\.", it[1]))):
        if tools := scripts.found.tools(written := f"{scripts.found.near(path)}#{key}"):
            if {it.name for it in found.tools}.isdisjoint(it.name for it in tools):
                found.sources.append(written)
                found.tools += tools
            found.hosted += filter(None, (hosted_tool(scripts, it) for it in scripts.reach(code, is_tool_body)))
            return
    held = scripts.held(code)
    name = callee(held.node)
    if held.node.type in ("array", "object") and depth < 3:
        for each in parts(held.node):
            item = parts(each)[0] if each.type == "spread_element" else part(each, "value") or each
            _add(scripts, Expression(held.path, item), found, depth + 1)
    elif name.endswith(".asTool") and (given := member(first_argument(held.node), "toolName")):
        found.passed.append(source(given)[1:-1])
    else:
        found.unread.append(" ".join(code.source.split())[:40])


def _is_a_setting(node: Node) -> bool:
    """Such as `tools: { searchName: "search", limit: 3 }`."""
    values = [part(it, "value") or it for it in parts(node)] if node.type == "object" else []
    return bool(values) and all(it.type in ("string", "number", "true", "false") for it in values)


def _prompt_of(node: Node) -> Node | None:
    items, call = parts(node), node.parent and node.parent.parent and node.parent.parent.parent
    found = None
    if key_of(node) in _PROMPT_KEYS or (key_of(node) == "prompt" and call and callee(call).endswith("ReactAgent")):
        found = part(node, "value") or node
    elif source(member(node, "role"))[1:-1] in ("system", "developer"):
        found = member(node, "content")
    elif node.type == "array" and len(items) == 2 and source(items[0])[1:-1] == "system":
        found = items[1]
    elif re.fullmatch(r"SystemMessage|\w*PromptTemplate\.fromTemplate", callee(node)) and "Human" not in callee(node):
        found = first_argument(node)
    while found and found.type in ("array", "object") and parts(found):  # Blocks of text.
        if found.type == "array" and parts(found)[0].type != "object":
            break
        found = parts(found)[0] if found.type == "array" else member(found, "text", "content", "parts")
    return found


def _keys(scripts: ScriptCode, code: Expression) -> Iterator[tuple[str, str]]:
    """Each path and key that may name it. Where it is used comes first, as that stays true if another is put there."""
    for _ in range(5):
        if key := key_for(code.node):
            yield code.path, key
        node = code.node
        owner = next((it for it in _top(node) if it.type == "class_declaration"), None)
        if owner and (name := re.fullmatch(r"this\.([\w$]+)", source(node))):
            yield code.path, f"{source(part(owner, 'name'))}.{name[1]}"
        while node.type in (*syntax.WRAPPERS, "call_expression", "member_expression"):
            node = parts(node)[0]
        declared = scripts.definition(Expression(code.path, node)) if node.type in NAMES else []
        if not declared or "member_expression" in (code.node.type, node.parent and node.parent.type):
            return
        code = Expression(declared[0].path, part(declared[0].node, "value") or declared[0].node)


def key_for(node: Node) -> str:
    """From the nearest declaration or call around it, down through objects and lists."""
    steps: list[str] = []
    while outer := node.parent:
        if node.type in ("function_declaration", "variable_declarator"):
            name = part(node, "name")
            return ".".join([_local(node, source(name)), *steps]) if name and name.type == "identifier" else ""
        if outer.type == "object" and key_of(node):
            steps.insert(0, key_of(node))
        elif outer.type == "array":
            steps.insert(0, str(parts(outer).index(node)))
        elif outer.type == "arguments" and (call := outer.parent) and first_argument(call) == node:
            if not (
                call.parent
                and call.parent.type == "variable_declarator"
                and callee(call).endswith(("Agent", "Agent.create"))
            ):
                return ".".join(
                    [next(k for k, it in syntax.calls_by_name(_top(call)[-1]).items() if it == call), *steps]
                )
            outer = call
        elif outer.type not in ("pair", "variable_declarator", *syntax.WRAPPERS):
            return ""
        node = outer
    return ""


def _local(declaration: Node, name: str) -> str:
    chain = _top(declaration)
    is_local = any(it.type == "statement_block" for it in chain)
    return f"{next(syntax.declared_names(chain[-2]), 'default')}.{name}" if is_local else name


def _top(node: Node) -> list[Node]:
    """It and all around it, out to the file."""
    chain = [node]
    while outer := chain[-1].parent:
        chain.append(outer)
    return chain
