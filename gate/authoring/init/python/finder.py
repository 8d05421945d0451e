"""Decides, for each agent in the Python files, whether to run its own code or to read it where it is."""

import ast
import posixpath
import re
import shutil
import sysconfig
from collections.abc import Iterator, Sequence
from dataclasses import replace

from gate.authoring.init.found import Findings, FoundAgent, name_for, telling_words
from gate.authoring.init.python import adapters
from gate.authoring.init.python.code import PythonCode, module_name, own_nodes
from gate.authoring.init.python.frameworks import ASKS_A_MODEL, GRAPH, MENTIONED
from gate.authoring.init.python.functions import OwnFunction, functions
from gate.authoring.init.python.graphs import calls_a_model, does_nothing, endings
from gate.authoring.init.python.handles import Handle, handle
from gate.authoring.init.python.obstacles import obstacle
from gate.authoring.init.python.reading import Reader
from gate.authoring.init.python.teams import Maker, Team, Teams
from gate.authoring.init.search import AgentFiles, is_for_a_model
from gate.core.patterns import lazy_re
from gate.spec.python.messages import system_text
from gate.spec.readers.python_values import FunctionNode

ADAPTER = "gate_agent"
_HAS_A_PROMPT = lazy_re(r"(?i)system|instructions?|developer")
_NOT_PARSED = f"is not Python {sysconfig.get_python_version()}. If it is newer, install the gate with that Python."
_NO_WAY_IN = "calls a model. To test it whole, give `python` a function from a message to its answer."


def find(files: AgentFiles) -> Findings:
    return _Finder(files).findings()


class _Finder:
    def __init__(self, files: AgentFiles) -> None:
        self._files, self._python = files, PythonCode(files)
        texts = {files.whole(path): text for path, text in files.texts(".py")}
        direct = {path for path, text in texts.items() if MENTIONED.search(text)}
        # Only one import away: what is further out, such as a web server, is not the agent.
        stems = {re.sub(r"/__init__\.py$|\.py$", "", path).rpartition("/")[2] for path in direct}
        near = (path for path, text in texts.items() if path in direct or any(it in text for it in stems))
        self._paths = [it for it in near if it in direct or any(own in direct for own, _ in self._python.imports(it))]
        self._teams = Teams(self._python, self._paths)
        self._graphs = dict(self._declared())
        self._unread = {files.near(it): _NOT_PARSED for it in self._paths if self._python.module(it) is None}

    def findings(self) -> Findings:
        teams, agents = self._teams, list(self._scripts())
        taken = {path for it in agents for path in it.code}
        entries = [it for it in teams.entries(list(self._graphs)) if self._files.near(it.path) not in taken]
        idle = [it for it in entries if self._is_idle(it)]
        entries = [it for it in entries if it not in idle]
        own = [it for it in functions(self._python, teams, self._paths) if self._files.near(it.maker.path) not in taken]
        reader = Reader(self._python, teams, self._unread)
        for entry in entries:
            around = [it for it in own if entry in teams.everyone(it.maker)]
            own = [it for it in own if it not in around]
            # The user's own function gives the agent what it needs, but may not give back text.
            ways: list[OwnFunction | Maker] = [
                *(it for it in around if it.gives_text),
                entry,
                *(it for it in around if not it.gives_text),
            ]
            tried = (self._of_function(it) if isinstance(it, OwnFunction) else self._of_maker(it) for it in ways)
            reasons = []
            for result in tried:
                if isinstance(result, FoundAgent):
                    agents.append(self._as_declared(result, entry))
                    break
                reasons.append(result)
            else:
                self._unread[self._files.near(entry.path)] = f"is not run, since {reasons[0]}."
                read = reader.agents(entry, self._around(entry))
                agents += [*(self._as_declared(it, entry) for it in read[:1]), *read[1:]]
        for function in own:
            if isinstance(result := self._of_function(function), FoundAgent):
                agents.append(result)
            else:
                self._unread[self._files.near(function.maker.path)] = f"is not run, since {result}."
        agents += self._of_calls(reader, {path for it in agents for path in it.code})
        agents += self._of_messages(reader, {p for it in agents if not (it.is_program and it.is_thin) for p in it.code})
        used = {path for it in agents if it.is_program or not it.is_thin for path in it.code}
        others = {
            near: _NO_WAY_IN
            for path in self._paths
            if (near := self._files.near(path)) not in used and self._asks(path)
        }
        others |= {self._files.near(it.path): "has a graph that calls no model." for it in idle}
        # A loop's last call often has the prompt and no tools.
        armed = [it.settings.get("prompt") for it in agents if it.tools and not it.is_program]
        agents = [it for it in agents if not (it.is_thin and it.settings.get("prompt") in armed)]
        unique = {repr((it.settings, it.adapter)): it for it in agents}.values()
        return Findings(list(_with_own_adapters(list(unique))), others | self._unread)

    def _is_idle(self, entry: Maker) -> bool:
        team = self._teams.everyone(entry)
        return all(it.framework is GRAPH and not calls_a_model(self._teams.reach(it)) for it in team)

    def _as_declared(self, agent: FoundAgent, entry: Maker) -> FoundAgent:
        name = self._graphs.get(entry.code.node, "")
        return replace(agent, name=name_for(name)) if telling_words(name) else agent

    def _of_calls(self, reader: Reader, used: set[str]) -> Iterator[FoundAgent]:
        """The prompt and the tools of each other call to a model, as in a script's loop or a web route."""
        for path in (it for it in self._paths if self._files.near(it) not in used):
            for call in self._python.everything(path):
                if isinstance(call.node, ast.Call) and ASKS_A_MODEL.fullmatch(ast.unparse(call.node.func)):
                    maker = Maker(call, None, "")
                    found = reader.agents(maker, self._around(maker))
                    yield from (replace(it, is_thin=not it.tools) for it in found)

    def _of_messages(self, reader: Reader, used: set[str]) -> Iterator[FoundAgent]:
        """The prompts that go to a model in some unknown way: over HTTP, or through another framework."""
        for path, text in self._files.texts(".py"):
            is_worth_it = path not in used and _HAS_A_PROMPT.search(text)
            for code in self._python.everything(self._files.whole(path)) if is_worth_it else ():
                if code.node in self._teams.makers or not system_text(code.node):
                    continue
                maker = Maker(code, None, "")
                is_a_message = not re.search(r"\binstructions(=|':)", ast.unparse(code.node))
                for agent in reader.agents(maker, self._around(maker)):
                    if is_for_a_model(self._files.prompt(agent.origin), is_a_message=is_a_message):
                        yield replace(agent, is_thin=not agent.tools)

    def _around(self, maker: Maker) -> frozenset[str]:
        """The code of an agent that is not run, with that of the callers that give it a prompt."""
        callers = (it.scope.path for it in self._teams.callers_texts(maker))
        return self._code([*(it.path for it in self._teams.everyone(maker)), *callers])

    def _declared(self) -> Iterator[tuple[ast.AST, str]]:
        """The graphs that langgraph.json lists, with their names there."""
        for path in (it for it in sorted(self._files.paths) if posixpath.basename(it) == "langgraph.json"):
            root = self._files.document(path)
            for key, graph in ((it, root["graphs"][it]) for it in root["graphs"].names()) if root else ():
                file, _, name = str(graph["path"].value or graph.value).rpartition(":")
                whole = self._files.whole(posixpath.join(posixpath.dirname(path), file))
                if whole in self._paths and (module := self._python.module(whole)):
                    found = self._python.likely(module.at(ast.Name(name, ast.Load(), lineno=10**9, col_offset=0)))
                    reach = (
                        self._python.reach(found, self._teams.makers) if isinstance(found.node, FunctionNode) else []
                    )
                    yield [found.node, *(it.node for it in reach if it.node in self._teams.makers)][-1], key

    def _asks(self, path: str) -> bool:
        calls = (it.node for it in self._python.everything(path) if isinstance(it.node, ast.Call))
        return any(it in self._teams.makers or ASKS_A_MODEL.fullmatch(ast.unparse(it.func)) for it in calls)

    def _code(self, paths: Sequence[str]) -> frozenset[str]:
        """With all that they import, and the files of text and settings that those name."""
        code = [self._files.near(it) for it in self._python.imported_by(paths)]
        is_crew = any("CrewBase" in self._files.text(it) for it in code)  # It finds these by itself.
        return frozenset([*code, *self._files.named_in(code, ("agents.yaml", "tasks.yaml") * is_crew)])

    def _scripts(self) -> Iterator[FoundAgent]:
        """Those that already read a message on standard input, and run as they are imported."""
        for path in self._paths:
            module, near = self._python.module(path), self._files.near(path)
            if not module or not re.search(r"\bstdin\.read", self._files.text(near)):
                continue
            is_guarded = all(
                "stdin.read" not in ast.unparse(it) for it in own_nodes(module.node) if isinstance(it, ast.Call)
            )
            if is_guarded and (functions(self._python, self._teams, [path]) or self._teams.makers):
                continue
            root = self._python.root_of(path)
            is_module = self._python.is_package(posixpath.dirname(path)) and self._files.near(root) == "."
            start = ["-m", module_name(path, root)] if is_module else [near]
            whole = ast.copy_location(ast.Expr(ast.List(getattr(module.node, "body", []))), module.node)
            agent = self._program(self._teams.team(Maker(module.at(whole), None, "")), [path], "")
            command = ["python" if shutil.which("python") else "python3", *start]
            yield replace(agent, settings={"command": command}, adapter={}, is_thin=False)

    def _of_maker(self, maker: Maker) -> FoundAgent | str:
        """The program, or why there can be none."""
        if maker.framework and not maker.framework.body:
            return f"`gate init` cannot write an adapter for {self._python.callee(maker.code).partition('.')[0]}"
        if (found := handle(self._python, maker.code, self._paths)) is None:
            return f"the agent on line {maker.code.line} cannot be got at from outside"
        expression, maker = found[0], replace(maker, code=found[1])
        team, paths = self._teams.team(maker), self._imported(expression)
        if why := obstacle(self._python, self._teams, team, paths, expression.called):
            return why
        data = [it for it in self._code(paths) if it.endswith((".yml", ".yaml"))]
        return self._program(team, paths, adapters.for_framework(self._python, self._teams, maker, expression, data))

    def _of_function(self, function: OwnFunction) -> FoundAgent | str:
        team, paths = self._teams.team(function.maker), self._imported(function.expression)
        if why := obstacle(self._python, self._teams, team, paths, function.expression.called):
            return why
        return self._program(team, paths, adapters.module_text(self._python, function.body, function.expression.names))

    def _imported(self, expression: Handle) -> list[str]:
        return self._python.imported_by(path for path, _ in expression.names)

    def _program(self, team: Team, paths: Sequence[str], adapter: str) -> FoundAgent:
        entry = team.members[0]
        first = next((owner for owner, _ in team.offers), entry)
        passed = [tool.name for _, it in team.offers if it.only_asks for tool in it.tools]
        # A call that ends the graph must reach it, or it never stops.
        reach = [it for member in team.members for it in self._teams.reach(member)]
        looked_for = endings(reach)
        own = [(owner, tool) for owner, it in team.offers if not it.only_asks for tool in it.tools]
        idle = (tool for _, it in team.offers if does_nothing(self._python.likely(it.code)) for tool in it.tools)
        passed += [it.name for it in idle if it.name in looked_for]
        own = [(owner, tool) for owner, tool in own if tool.name not in passed]
        tools = {tool.name: tool for owner, tool in own if owner is first}
        later = {tool.name: tool for _, tool in own if tool.name not in tools}
        hosted = sorted({it.hosted for _, it in team.offers if it.hosted})
        lists = {"pass_through": list(dict.fromkeys(passed)), "hosted_tools": hosted}
        unknown = list(dict.fromkeys(it.code.shown for _, it in team.offers if not (it.tools or it.hosted)))
        replayed = (it.code.shown for _, it in team.offers if it.agents and not it.only_asks)
        left_out = [f"The agent behind {it} is not run, since that tool does more than ask it." for it in replayed]
        left_out += [f"These get no fixtures, as only running the code names them: {', '.join(unknown)}."] * bool(
            unknown
        )
        if tools and self._teams.is_routed(entry):  # To name a tool that no case reaches is a mistake.
            left_out.append(f"The code picks which of these tools are offered: {', '.join(tools | later)}.")
            tools, later, unknown = {}, {}, [*tools, *later]
        said = " ".join(
            str(getattr(it.node, "value", None) if isinstance(it.node, ast.Constant) else getattr(it.node, "arg", ""))
            for it in self._teams.reach(entry)
        )
        return FoundAgent(
            name=name_for(f"{entry.path}#{entry.label if entry.framework else ''}"),
            origin=f"the program {self._files.near(entry.path)}" + f" ({entry.label})" * bool(entry.label),
            settings={"python": f"{ADAPTER}:answer", "stdin": "json", **{key: it for key, it in lists.items() if it}},
            tools=tuple(tools.values()),
            later_tools=tuple(later.values()),
            code=self._code([*paths, *(it.path for it in team.members)]),
            adapter={f"{ADAPTER}.py": adapter},
            left_out=tuple(left_out),
            hides_tools=bool(unknown),
            must_call=any(_demands_a_call(it.node) for it in reach),
            is_thin=len(team.members) == 1 and not entry.framework and not _HAS_A_PROMPT.search(said),
        )


def _demands_a_call(node: ast.AST) -> bool:
    is_a_choice = isinstance(node, ast.keyword) and node.arg == "tool_choice"
    return is_a_choice and bool(re.search(r"'(any|required)'", ast.unparse(node)))


def _with_own_adapters(agents: list[FoundAgent]) -> Iterator[FoundAgent]:
    """Each has a module of its own, so that one does not import the others."""
    count = 0
    for agent in sorted(agents, key=lambda it: it.is_thin):
        has_adapter = agent.is_program and bool(agent.adapter)
        count += has_adapter
        if has_adapter and count > 1:
            name, text = f"{ADAPTER}_{count}", agent.adapter[f"{ADAPTER}.py"]
            yield replace(agent, settings={**agent.settings, "python": f"{name}:answer"}, adapter={f"{name}.py": text})
        else:
            yield agent
