"""The agents that the code makes, how they lead to each other, and the tools of each."""

import ast
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, partial

from gate.authoring.init.python.code import PythonCode, assignment
from gate.authoring.init.python.frameworks import GRAPH, HOSTED, NAMED_AS_IMPORTED, PROMPT_KEYS, Framework, framework_of
from gate.authoring.init.python.toolsets import gathered
from gate.core.patterns import lazy_re
from gate.spec.loader.tools import read_tools
from gate.spec.project import Tool
from gate.spec.python.messages import system_text
from gate.spec.python.scopes import Code, last_name
from gate.spec.readers.python_values import FunctionNode, dotted
from gate.spec.tools.python_tools import PythonTools

_LEADS = lazy_re(r"(?i)root|triage|orchestr|supervis|coordinat|rout|manager|main|front|lead|concierge")
_HARMLESS = lazy_re(
    r"str|print|len|repr|isinstance|(\w+\.)*(log\w*\.\w+|strip|format|join)|agents\.Runner\.run\w*|asyncio\.run"
)
_RUNS = lazy_re(r"a?run(_sync)?|a?invoke(_async)?|kickoff")


@dataclass(frozen=True, eq=False)
class Maker:
    """The call that makes an agent, or a function of the user's that is one."""

    code: Code
    framework: Framework | None
    label: str  # The name that the code gives it.

    @property
    def path(self) -> str:
        return self.code.scope.path


@dataclass(frozen=True)
class Offer:
    """One item in a list of tools."""

    code: Code
    tools: tuple[Tool, ...] = ()  # Empty when it cannot be read.
    hosted: str = ""
    agents: tuple[Maker, ...] = ()  # Those that it asks.
    only_asks: bool = False  # It plainly does nothing else.


@dataclass
class Team:
    members: list[Maker] = field(default_factory=list)  # The first is the entry.
    offers: list[tuple[Maker, Offer]] = field(default_factory=list)


class _ToolReader(PythonTools):
    def of(self, code: Code) -> tuple[Tool, ...]:
        self._try(code, partial(self._add, code))
        return tuple(tool for node in self._found for tool, _ in read_tools(node))


class Teams:
    def __init__(self, python: PythonCode, paths: Sequence[str]) -> None:
        self._python, self._paths = python, paths
        self.makers = {it.code.node: it for path in paths for it in self._made_in(path)}
        self.reach = cache(self._reach)
        self.offers = cache(self._offers)
        self.leads_to = cache(self._leads_to)

    def _made_in(self, path: str) -> Iterator[Maker]:
        python = self._python
        for code in python.everything(path):
            if not isinstance(call := code.node, ast.Call):
                continue
            framework = framework_of(python.callee(code), code.keywords)
            if isinstance(call.func, ast.Attribute) and call.func.attr == "compile":
                framework = GRAPH if self._is_graph(code.at(call.func.value)) else None
            if framework:
                around = python.around(code)
                names = [
                    *(it[0] for it in map(assignment, around[:1]) if it),
                    *(getattr(it, "name", "") for it in around),
                ]
                yield Maker(code, framework, next(filter(None, names), "").removeprefix("self."))

    def _is_graph(self, builder: Code) -> bool:
        """A builder's methods return it, so they may be chained."""
        builder = self._python.likely(builder)
        if self._python.callee(builder).startswith("langgraph"):
            return True
        match builder.node:
            case ast.Call(ast.Attribute(inner, method)) if method.startswith(("add_", "set_")):
                return self._is_graph(builder.at(inner))
        return False

    def _reach(self, maker: Maker) -> list[Code]:
        return self._python.reach(maker.code, self.makers)

    def _leads_to(self, maker: Maker) -> list[Maker]:
        return [self.makers[it.node] for it in self.reach(maker) if it.node in self.makers and it is not maker.code]

    def everyone(self, maker: Maker) -> list[Maker]:
        found = [maker]
        for each in found:
            found += [it for it in self.leads_to(each) if all(it.code.node is not own.code.node for own in found)]
        return found

    def entries(self, declared: Sequence[ast.AST]) -> list[Maker]:
        """Those that no other leads to. Where they lead to each other, the one that looks like the first."""

        def rank(maker: Maker) -> tuple[int, ...]:
            is_declared = maker.code.node in declared or maker.label == "root_agent"
            looks_first = bool(_LEADS.search(maker.label))
            return is_declared, len(self.everyone(maker)), looks_first, len(self.leads_to(maker)), maker.code.line

        found: list[Maker] = []
        for maker in sorted(self.makers.values(), key=rank, reverse=True):
            if maker.code.node in declared or not any(maker in self.everyone(it) for it in found):
                found.append(maker)
        return found

    def team(self, entry: Maker) -> Team:
        """Without the agents behind a tool that is replayed, since they never run."""
        team = Team([entry])
        for member in team.members:
            offers = self.offers(member)
            team.offers += [(member, it) for it in offers]
            hidden = {agent for it in offers if not it.only_asks for agent in it.agents}
            team.members += [it for it in self.leads_to(member) if it not in hidden and it not in team.members]
        return team

    def is_routed(self, entry: Maker) -> bool:
        """Whether its code, and not a handoff, picks between several sets of tools."""
        if entry.framework and not entry.framework.routes:
            return False
        asked = {agent for offer in self.offers(entry) for agent in offer.agents}
        own = {frozenset(self._python.likely(it).node for it in self.items(each)) for each in self.lists(entry)}
        others = [it for it in self.leads_to(entry) if it not in asked and self.team(it).offers]
        return len(own - {frozenset()}) + len(others) > 1

    def system_texts(self, maker: Maker) -> list[Code]:
        """Those that it sends itself."""
        return system_texts(it for it in self.reach(maker) if it.node is maker.code.node or it.node not in self.makers)

    def has_a_prompt(self, maker: Maker) -> bool:
        attached = (it for it in self._python.uses(maker.code) if isinstance(it.node, FunctionNode))
        keys = {*maker.code.keywords, *(last_name(_decorators(it)[0]) for it in attached)}
        return bool(keys & set(PROMPT_KEYS) or self.system_texts(maker))

    def callers_texts(self, maker: Maker) -> list[Code]:
        """The system messages of the code that runs it."""
        return [text for texts, reached in self._speakers if maker.code.node in reached for text in texts]

    @cached_property
    def _speakers(self) -> list[tuple[list[Code], set[ast.AST]]]:
        """For each function or script that holds a system message: those, and all that it leads to."""
        python = self._python
        blocks: dict[ast.AST, list[Code]] = {}
        for code in (it for path in self._paths for it in python.everything(path) if it.node not in self.makers):
            if text := system_text(code.node):
                blocks.setdefault(code.scope.block, []).append(code.at(text))
        found = []
        for block, texts in blocks.items():
            own = [it for it in getattr(block, "body", ()) if not isinstance(it, FunctionNode | ast.ClassDef)]
            whole = texts[0].at(ast.Expr(ast.List(own)))
            found.append((texts, {it.node for it in python.reach(whole, self.makers)}))
        return found

    def lists(self, maker: Maker) -> list[Code]:
        """The lists of tools that it gives a model."""
        code = maker.code
        found: list[Code] = []
        if maker.framework and maker.framework is not GRAPH and isinstance(code.node, ast.Call):
            at = maker.framework.tools_at
            placed = [] if at is None or "tools" in code.keywords else code.node.args[at : at + 1]
            return [*map(code.at, placed), *(it for key, it in code.keywords.items() if key in ("tools", "toolsets"))]
        for each in (it for it in self.reach(maker) if isinstance(it.node, ast.Call) and it.node not in self.makers):
            if isinstance(each.node, ast.Call) and last_name(each.node) == "bind_tools":
                found += map(each.at, each.node.args[:1])
            if not maker.framework or found[-1:] == []:
                found += [it for key, it in each.keywords.items() if key in ("tools", "functions", "toolConfig")]
        return found

    def _offers(self, maker: Maker) -> list[Offer]:
        items = [item for each in self.lists(maker) for item in self.items(each)]
        attached = (it for it in self._python.uses(maker.code) if isinstance(it.node, FunctionNode))
        items += [it for it in attached if last_name(_decorators(it)[0]).startswith("tool")]
        return [self._offer(it, maker) for it in items]

    def items(self, code: Code, depth: int = 0) -> Iterator[Code]:
        found = self._python.likely(code)
        match found.node:
            case _ if found.outside or depth > 4:
                yield code
            case ast.List(items) | ast.Tuple(items):
                for item in items:
                    yield from self.items(found.at(item), depth + 1)
            case ast.Starred(inner):
                yield from self.items(found.at(inner), depth + 1)
            case ast.BinOp(left, ast.Add(), right):
                yield from (item for part in (left, right) for item in self.items(found.at(part), depth + 1))
            case ast.Constant(None):
                pass
            case ast.Call() if (tools := gathered(self._python, found)) != [found]:
                yield from (code if it is found else it for it in tools)
            case _:
                yield code

    def _offer(self, item: Code, owner: Maker) -> Offer:
        python = self._python
        code = python.likely(item)
        library = code.outside or python.callee(code)
        if hosted := HOSTED.get(library.rpartition(".")[2]):
            return Offer(item, hosted=hosted)
        if named := NAMED_AS_IMPORTED.fullmatch(library):
            return Offer(item, (Tool(name=named[1]),))
        tools = _ToolReader(python.files, python.at).of(code)
        if not tools and isinstance(code.node, FunctionNode) and _keeps_its_name(code.node):
            tools = (Tool(name=code.node.name, description=ast.get_docstring(code.node)),)
        if (given := assignment(next(iter(python.around(code)), None))) and f"{given[0]}.name" in code.scope.changes:
            tools = ()
        near = python.reach(code, self.makers)
        agents = tuple(self.makers[it.node] for it in near if it.node in self.makers and it.node is not owner.code.node)
        return Offer(item, tools, agents=agents, only_asks=len(agents) == 1 and self._only_asks(code))

    def _only_asks(self, tool: Code) -> bool:
        if not isinstance(tool.node, FunctionNode):
            return isinstance(tool.node, ast.Call) and last_name(tool.node) in ("as_tool", "AgentTool")
        body = tool.scope.inner(tool.node)
        for node in (node for statement in tool.node.body for node in ast.walk(statement)):
            if isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
                return False
            if isinstance(node, ast.Call) and node not in self.makers:
                name, function = self._python.callee(Code(node, body)), node.func
                runs = isinstance(function, ast.Attribute) and _RUNS.fullmatch(function.attr)
                target = function.value if isinstance(function, ast.Attribute) and runs else function
                is_text = _HARMLESS.fullmatch(name or dotted(function))
                if not is_text and self._python.likely(Code(target, body)).node not in self.makers:
                    return False
        return True


def system_texts(reach: Iterable[Code]) -> list[Code]:
    return [it.at(text) for it in reach if (text := system_text(it.node))]


def _keeps_its_name(function: FunctionNode) -> bool:
    calls = [it for it in function.decorator_list if isinstance(it, ast.Call)]
    return not any(it.args or any("name" in (each.arg or "name") for each in it.keywords) for it in calls)


def _decorators(function: Code) -> list[ast.expr]:
    return getattr(function.node, "decorator_list", [])
