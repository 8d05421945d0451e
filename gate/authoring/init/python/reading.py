"""Names an agent's prompt and tools where they live, for an agent whose own code cannot be run."""

import ast
import itertools
import posixpath
import re
from collections.abc import Iterator

from gate.authoring.init.found import FoundAgent, name_for
from gate.authoring.init.python.code import PythonCode, assignment
from gate.authoring.init.python.frameworks import PROMPT_KEYS
from gate.authoring.init.python.libraries import Libraries, definitions_text
from gate.authoring.init.python.obstacles import PINS
from gate.authoring.init.python.teams import Maker, Offer, Teams, system_texts
from gate.core.errors import quoted
from gate.spec.project import Tool
from gate.spec.python.scopes import Code
from gate.spec.readers.python_values import FunctionNode


class Reader:
    """`unread` gains the file of each agent whose prompt cannot be named."""

    def __init__(self, python: PythonCode, teams: Teams, unread: dict[str, str]) -> None:
        self._python, self._teams, self._unread = python, teams, unread
        self._files = python.found
        self._done: dict[ast.AST, FoundAgent | None] = {}
        self._libraries = Libraries()
        self._copies: dict[str, str] = {}  # The text of each file of libraries' tools, with its path.

    def agents(self, maker: Maker, code: frozenset[str]) -> list[FoundAgent]:
        """The agent with its delegates inside it or, if it has no prompt of its own, those that it leads to."""
        if maker.code.node in self._done:  # One that is still being read is None, as delegates cannot form a circle.
            return list(filter(None, [self._done[maker.code.node]]))
        self._done[maker.code.node] = None
        prompts = list(dict.fromkeys(self._prompts(maker, code)))
        prompts += [task for it in prompts for task in self._tasks(maker, it)]
        prompts = prompts or self._system_prompt(maker, code)
        inner = [it for other in self._teams.leads_to(maker) for it in self.agents(other, code)]
        place = f"{self._files.near(maker.path)}:{maker.code.line}"
        if not prompts:
            if maker.code.keywords.keys() & set(PROMPT_KEYS):
                why = f"gives the agent on line {maker.code.line} a prompt that cannot be read without running it."
                self._note(maker.path, why)
            return inner
        tools: dict[str, Tool] = {}
        sources, left_out = [], []
        installed: list[Tool] = []
        for source, read in self._lists(maker):
            if tools.keys().isdisjoint(it.name for it in read):
                sources.append(source)
                tools |= {it.name: it for it in read}
        for offer in self._teams.offers(maker):
            if offer.tools and all(it.name in tools for it in offer.tools):
                continue
            if offer.only_asks and self._done.get(offer.agents[0].code.node):
                continue
            source, read = self._source(offer)
            if not read and (copied := self._from_library(offer)):
                installed += (it for it in copied if it.name not in tools)
                tools = tools | {it.name: it for it in installed}
            elif not read:
                left_out.append(_name_in(offer.code))
            elif tools.keys().isdisjoint(it.name for it in read):
                sources.append(source)
                tools |= {it.name: it for it in read}
        delegates = tuple({id(it): it for it in inner}.values())
        name, copy = name_for(f"{maker.path}#{maker.label}"), {}
        if installed:
            text = definitions_text(installed)
            copy[self._copies.setdefault(text, self._free_path(name))] = text
            code |= set(self._files.above(self._files.near(maker.path), PINS))
        lists = {"tools": [*sources, *copy], "missing_tools": [it.strip("`") for it in left_out]}
        settings = {"prompt": prompts[0] if len(prompts) == 1 else prompts, **{k: it for k, it in lists.items() if it}}
        why = f"Left out of the agent at {place}, as only running the code would define them: {', '.join(left_out)}."
        agent = FoundAgent(
            name=name,
            origin=prompts[0],
            settings=settings,
            tools=tuple(tools.values()),
            code=code,
            adapter=copy,
            left_out=(why,) if left_out else (),
            delegates=delegates,
        )
        self._done[maker.code.node] = agent
        return [agent]

    def _from_library(self, offer: Offer) -> tuple[Tool, ...]:
        code = self._python.likely(offer.code)
        name = "" if offer.hosted else code.outside or self._python.callee(code)
        return self._libraries.tools(name, code.node)

    def _free_path(self, name: str) -> str:
        paths = (f"library-tools/{name}{f'-{number}' * (number > 1)}.yml" for number in itertools.count(1))
        return next(it for it in paths if it not in self._copies.values())

    def _note(self, whole: str, why: str) -> None:
        path = self._files.near(whole)
        if why not in (said := self._unread.get(path, "")):
            self._unread[path] = f"{said} It {why}" if said else why

    def _prompts(self, maker: Maker, code: frozenset[str]) -> Iterator[str]:
        call, keys = maker.code, (*(maker.framework.also_sends if maker.framework else ()), *PROMPT_KEYS)
        for key, value in ((key, call.keywords[key]) for key in keys if key in call.keywords):
            held = [f"{it}.{key}" for it in self._names(call)]
            if key not in call.scope.bindings:  # The only argument of that name, in its function or its file.
                held.append(self._source_at(call, key))
            whole = (it for it in [*self._text_names(value), *held] if self._files.prompt(it))
            if source := next(whole, None):
                yield source
            elif parts := [it for it in self._parts(value, code) if self._files.prompt(it)]:
                yield from parts
                if key != "config":
                    why = f"builds a prompt on line {value.line} as it runs. Only {', '.join(parts)} is read."
                    self._note(value.scope.path, why)

    def _system_prompt(self, maker: Maker, code: frozenset[str]) -> list[str]:
        """Of the system messages that it sends or is given, the one nearest to its tools."""
        lists = self._teams.lists(maker)

        def nearness(text: Code) -> tuple[bool, ...]:
            block = text.scope.block
            reach = self._python.reach(Code(block, text.scope.module), self._teams.makers) if lists else []
            uses_them = not {it.node for it in reach}.isdisjoint(it.node for it in lists)
            return any(it.scope.block is block for it in lists), uses_them, text.scope.path == maker.path

        found: list[str] = []
        unread: list[Code] = []
        own = self._teams.system_texts(maker)
        # What it is handed as an argument was often put together beside it.
        beside = system_texts(self._python.everything(maker.path)) if own and maker.framework else []
        for texts in (own, self._teams.callers_texts(maker), beside):
            for text in () if found else sorted(texts, key=nearness, reverse=True):
                names = [*self._text_names(text), self._source_at(text, "system")]
                source = next((it for it in (*names, *self._parts(text, code)) if self._files.prompt(it)), None)
                if source and not found:
                    found.append(source)
                    if source not in names:
                        why = f"builds a prompt on line {text.line} as it runs. Only {source} is read."
                        self._note(text.scope.path, why)
                elif not source:
                    unread.append(text)
                elif source and source not in found:
                    self._note(text.scope.path, f"has another prompt, {source}, which is only watched.")
        for text in unread if found else ():
            self._note(text.scope.path, f"has another prompt on line {text.line}, which is only watched.")
        return found

    def _lists(self, maker: Maker) -> Iterator[tuple[str, tuple[Tool, ...]]]:
        """Those that can be named whole, so that a tool that is added later is tested too."""
        asking = {it.code.node for it in self._teams.offers(maker) if it.only_asks}
        for each in self._teams.lists(maker):
            items, listed = list(self._teams.items(each)), self._python.likely(each)
            names = list(self._names(listed))
            if all(isinstance(it.node, ast.Dict) for it in items):
                names.append(self._source_at(each, "tools"))
            if asking.isdisjoint(it.node for it in items):
                yield from [(it, read) for it in names if (read := self._files.tools(it))][:1]

    def _tasks(self, maker: Maker, source: str) -> Iterator[str]:
        """Those in CrewAI's file that are given to this agent, there or in the code."""
        path, _, key = source.partition("#")
        path = re.sub(r"\bagents(\.ya?ml)$", r"tasks\1", path)
        root = self._files.document(path) if "tasks.y" in path and path in self._files.paths else None
        calls = (it for it in self._python.everything(maker.path) if "agent" in it.keywords)
        own = [ast.unparse(it.node) for it in calls if f".{maker.label}(" in ast.unparse(it.keywords["agent"].node)]
        for name in root.names() if root else ():
            is_own = (root and root[name]["agent"].value == key) or any(repr(name) in it for it in own)
            if is_own and self._files.prompt(f"{path}#{name}"):
                yield f"{path}#{name}"

    def _parts(self, value: Code, code: frozenset[str]) -> Iterator[str]:
        """The constants and files that it is built from."""
        reach = self._python.reach(value, self._teams.makers)
        texts = [it for it in reach if isinstance(it.node, ast.Constant) and isinstance(it.node.value, str)]
        said = {posixpath.basename(str(getattr(it.node, "value", ""))) for it in texts}
        for prompt in self._files.prompts:
            name = posixpath.basename(prompt.path)
            is_named = prompt.key in said if prompt.key else {name, name.partition(".")[0]} & said
            if is_named and not prompt.path.endswith(".py") and (prompt.path in code or not prompt.key):
                yield prompt.source
        constants = {it.source for it in self._files.prompts}
        yield from (
            name for it in reach if isinstance(it.node, ast.expr) for name in self._names(it) if name in constants
        )

    def _text_names(self, text: Code) -> Iterator[str]:
        """Where it is set, or the function that gives it."""
        yield from self._names(self._python.likely(text))
        if isinstance(text.node, ast.Call):
            function = self._python.likely(text.at(text.node.func))
            yield from self._names(function) if isinstance(function.node, FunctionNode) else ()

    def _names(self, code: Code) -> Iterator[str]:
        """As gate.yml could name it: `FILE#NAME`, through the classes and functions that hold it."""
        around = self._python.around(code)
        if code.outside or not (around or isinstance(code.node, FunctionNode | ast.ClassDef)):
            return
        given = assignment(around[0]) if around else None
        own = getattr(code.node, "name", None) or (given[0].removeprefix("self.") if given else "")
        if own or (around and isinstance(around[0], ast.Return)):
            yield self._source_at(code, own)

    def _source_at(self, code: Code, name: str) -> str:
        outer = [it.name for it in reversed(self._python.around(code)) if isinstance(it, FunctionNode | ast.ClassDef)]
        return f"{self._files.near(code.scope.path)}#{'.'.join(filter(None, [*outer, name]))}"

    def _source(self, offer: Offer) -> tuple[str, tuple[Tool, ...]]:
        """One that gives exactly its tools: where it is defined, or what it wraps."""
        code = self._python.likely(offer.code)
        if isinstance(code.node, ast.Module):
            sources = [self._files.near(code.scope.path)]
        else:
            parts = (self._python.likely(code.at(it)) for it in ast.walk(code.node) if isinstance(it, ast.Name))
            sources = [
                it for each in (code, *(parts if isinstance(code.node, ast.Call) else ())) for it in self._names(each)
            ]
        found = ((it, self._files.tools(it)) for it in sources if offer.tools)
        return next((it for it in found if it[1] == offer.tools), ("", ()))


def _name_in(tool: Code) -> str:
    """The name that a written-out definition gives, or else the code itself."""
    for node in (it for it in ast.walk(tool.node) if isinstance(it, ast.Dict)):
        for pair in zip(node.keys, node.values, strict=True):
            match pair:
                case ast.Constant("name"), ast.Constant(str() as name):
                    return quoted(name)
    return tool.shown
