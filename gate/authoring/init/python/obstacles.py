"""Why an agent's own code cannot be run under the gate, where the code plainly shows it."""

import ast
import re
from collections.abc import Iterator, Sequence

from packaging.version import InvalidVersion, Version

from gate.authoring.init.models import unserved
from gate.authoring.init.python.code import PythonCode, own_nodes
from gate.authoring.init.python.frameworks import ACTS, ASKS_A_MODEL, GRAPH, SENDS, UNRUNNABLE, reason_in
from gate.authoring.init.python.graphs import graph_input
from gate.authoring.init.python.teams import Team, Teams
from gate.authoring.init.python.toolsets import is_marked
from gate.core.errors import quoted
from gate.core.patterns import lazy_re
from gate.spec.python.scopes import Code
from gate.spec.readers.python_values import FunctionNode

_STARTS = lazy_re(r"__enter__|(list|get)_tools\w*|start|connect")
PINS = ("uv.lock", "poetry.lock", "pdm.lock", "requirements.txt", "pyproject.toml")


def obstacle(python: PythonCode, teams: Teams, team: Team, paths: Sequence[str], called: Sequence[Code]) -> str | None:
    """`paths` would be imported, and the functions in `called` would run to make the agent."""
    return next(_obstacles(python, teams, team, paths, called), None)


def _obstacles(
    python: PythonCode, teams: Teams, team: Team, paths: Sequence[str], called: Sequence[Code]
) -> Iterator[str]:
    for module in filter(None, map(python.module, paths)):
        for code, why in _acts(python, teams, module, set()):
            yield f"{_place(python, code)} {why} as it is imported"
    for function in called:
        yield from (f"{_place(python, code)} {why}" for code, why in _acts(python, teams, function, set()))
    replayed = {python.likely(offer.code).node for _, offer in team.offers if not offer.only_asks}
    ends = {*teams.makers, *(it for it in replayed if isinstance(it, FunctionNode))}
    for member in team.members:
        for code in python.reach(member.code, ends):
            name = python.callee(code)
            match code.node:
                case ast.keyword("human_input", ast.Constant(True)):
                    name = "input"
                case ast.keyword("allow_code_execution", ast.Constant(True)):
                    name = ".CodeAgent"
            if reason := "waits for input" if name == "input" else name and reason_in(UNRUNNABLE, name):
                yield f"{_place(python, code)} {reason}"
        needs = member.framework.replays_from if member.framework and team.offers else None
        if needs and (pinned := _pinned(python, member.path, needs[0])) and pinned < Version(needs[1]):
            yield f"{needs[0]} {pinned} reads calls from the model's text, so its tools would really run"
    entry, whole = team.members[0], [it for member in team.members for it in teams.reach(member)]
    ends |= {it.node for it in whole if isinstance(it.node, FunctionNode) and is_marked(python, it)}
    for code in (it for member in team.members if member.framework is GRAPH for it in python.reach(member.code, ends)):
        if SENDS.fullmatch(python.callee(code)):
            yield f"{_place(python, code)} changes or sends something outside its tools"
    if not any(map(teams.has_a_prompt, team.members)) and (texts := teams.callers_texts(entry)):
        yield f"it gets its prompt from its caller, at {_place(python, texts[0])}"
    if entry.framework is GRAPH and (keys := graph_input(python, teams.reach(entry), whole).lacking):
        yield f"it needs its caller to give it {', '.join(map(quoted, keys))}"
    if host := unserved(python.found, [python.found.near(it) for it in paths]):
        yield f"it would reach {host} without the proxy"


def _acts(python: PythonCode, teams: Teams, block: Code, seen: set[ast.AST]) -> Iterator[tuple[Code, str]]:
    seen.add(block.node)
    scope = block.scope.inner(block.node) if isinstance(block.node, FunctionNode) else block.scope
    for node in own_nodes(block.node):
        if not isinstance(node, ast.Call):
            continue
        code = Code(node, scope)
        name, target = python.callee(code) or ast.unparse(node.func), python.likely(code.at(node.func))
        if isinstance(target.node, ast.ClassDef):
            target = python.likely(code.at(ast.copy_location(ast.Attribute(node.func, "__init__"), node)))
        if isinstance(target.node, FunctionNode) and not target.outside:
            yield from () if target.node in seen else _acts(python, teams, target, seen)
        elif target.node in teams.makers or ASKS_A_MODEL.fullmatch(name):
            yield code, "asks a model"
        elif why := reason_in(ACTS, name):
            yield code, why
        elif isinstance(node.func, ast.Attribute) and _STARTS.fullmatch(node.func.attr) and _is_mcp(python, code):
            yield code, "starts an MCP server"


def _is_mcp(python: PythonCode, call: Code) -> bool:
    return any("mcp" in python.callee(it).lower() for it in python.reach(call))


def _pinned(python: PythonCode, path: str, package: str) -> Version | None:
    """The version that the nearest list of packages holds it to."""
    pattern = rf"""name = "{package}"\s+version = "([\w.]+)"|(?<![\w-]){package}(?:\[[^\]]*\])? *[=~]= *([\w.]+)"""
    for each in python.found.above(python.found.near(path), PINS):
        if found := re.search(pattern, python.found.text(each, largest=2**23)):
            try:
                return Version(found[1] or found[2])
            except InvalidVersion:
                continue
    return None


def _place(python: PythonCode, code: Code) -> str:
    return f"{python.found.near(code.scope.path)}:{code.line}"
