"""Decides, for each agent in the scripts, whether to run its own code or to read it where it is."""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property

from gate.authoring.init.found import Findings, FoundAgent, name_for
from gate.authoring.init.javascript import adapters
from gate.authoring.init.javascript.code import ScriptCode, first_argument, is_tool_body, key_of, member
from gate.authoring.init.javascript.entries import WayIn, entries
from gate.authoring.init.javascript.frameworks import CHAT_MODEL, MASTRA, OPENAI_AGENTS, ModelCall, model_calls
from gate.authoring.init.javascript.messages import BuiltPrompt, built_prompts
from gate.authoring.init.javascript.models import GATEWAY, default_model, is_on_gateway, model_name
from gate.authoring.init.javascript.obstacles import obstacle
from gate.authoring.init.javascript.reading import ToolsRead, given_as, prompts_in, read_prompt, read_tools
from gate.authoring.init.javascript.retrieval import retrievals
from gate.authoring.init.javascript.routes import routes
from gate.authoring.init.search import AgentFiles
from gate.core.patterns import lazy_re
from gate.spec.javascript.imports import SCRIPT_SUFFIXES
from gate.spec.javascript.reader import Expression
from gate.spec.javascript.syntax import callee, part, parts, source

_STDIN = lazy_re(r"""(?<!input: )process\.stdin(?!\.(isTTY|setRawMode))|readFileSync\(\s*(0|['"]/dev/stdin)""")
_NO_WAY_IN = "calls a model. To test it whole, give `command` a script that reads stdin."
_TSX = "It is started with tsx, which package.json does not list. Add that to its `devDependencies`, and install it."


def find(files: AgentFiles) -> Findings:
    return _ScriptFinder(files).findings()


class _ScriptFinder:
    def __init__(self, files: AgentFiles) -> None:
        self._files, self._scripts = files, ScriptCode(files)
        self._calls = {it.code: it for it in model_calls(self._scripts)}
        self._unread: dict[str, str] = {}
        self._adapters = 0
        self._own, self._tools, self._inner = cache(self._own_code), cache(self._tools_of), cache(self._calls_in)

    def findings(self) -> Findings:
        agents, taken = [], set()
        for path, text in self._files.texts(*SCRIPT_SUFFIXES):
            top = self._scripts.top(self._files.whole(path)) if _STDIN.search(text) and "readline" not in text else []
            calls = list(dict.fromkeys(call for it in top for call in self._inner(it)))
            # With no adapter, nothing would keep its retrieval from really running.
            if calls and not any(retrievals(self._scripts, top, is_run=True)):
                agents.append(self._program(self._outermost(calls)[0], calls, top[0].path, None))
                taken |= set(calls)
        handlers = list(routes(self._scripts)) if self._calls else []
        for call in self._outermost(list(self._calls.values())):
            if call not in taken:
                agents += self._agents(call, list(entries(self._scripts, call, handlers)), taken)
        used = {path for it in agents if not (it.is_program and it.is_thin) for path in it.code}
        agents += [self._of_built(it) for it in self._built if self._files.near(it.text.path) not in used]
        run = {path for it in agents if it.is_program for path in it.code}
        paths = (self._files.near(it.path) for it in self._calls)
        agents = list({repr((it.settings, it.adapter)): it for it in agents}.values())
        return Findings(agents, {path: _NO_WAY_IN for path in paths if path not in run} | self._unread)

    def _agents(self, call: ModelCall, ways: Sequence[WayIn], taken: set[ModelCall]) -> Iterator[FoundAgent]:
        reasons, built = [], self._handed(call, ways)
        for way in ways:
            why = obstacle(self._scripts, way, self._calls.values())
            if built and not why and not prompts_in(self._scripts.reach(way.code, is_tool_body)):
                why = f"it gets its prompt from its caller, at {self._scripts.place(built.text)}"
            if way.lines and not why:
                taken |= set(self._inner(way.code))
                yield self._program(call, self._inner(way.code), way.path, way)
                return
            reasons.append(why or "what it takes cannot be worked out")
        # A call that only helps, such as one for a title, is not another agent.
        helpers = [
            it for way in ways for it in self._inner(way.code) if not it.framework.asks and not self._rank(it)[0]
        ]
        taken |= set(helpers)
        near = self._files.near(call.code.path)
        self._unread[near] = f"is not run, since {next(iter(reasons), 'it exports nothing that takes a message')}."
        if agent := self._read(call, [it.code for it in ways], (), built):
            yield agent
        elif self._prompts(call):
            self._unread[near] += " Its prompt cannot be read without running it."

    @cached_property
    def _built(self) -> list[BuiltPrompt]:
        return built_prompts(self._scripts, {it for call in self._calls.values() for it in self._prompts(call)})

    def _handed(self, call: ModelCall, ways: Sequence[WayIn]) -> BuiltPrompt | None:
        """The likeliest prompt for a call that has none, and passes on the messages that it is given."""
        options = first_argument(call.code.node)
        is_closed = options and options.type == "object" and not member(options, "messages", "input", "contents")
        if self._prompts(call) or (is_closed and not call.framework.asks and call.framework is not CHAT_MODEL):
            return None
        inside = {it for way in ways for it in self._scripts.reach(way.code, is_tool_body)}
        linked = (it for it in self._built if it.text in inside or call.code in self._scripts.reach(it.builder))
        # Another way in, which calls a model of its own, does not speak through this one.
        others = (it for it in self._built if not self._inner(it.builder))
        return next(linked, None) or next(others, None)

    def _of_built(self, built: BuiltPrompt) -> FoundAgent:
        """One that goes to a model in some unknown way: over HTTP, or through another framework."""
        prompt = read_prompt(self._scripts, built.text, "")
        assert prompt is not None
        paths = [it.path for it in self._scripts.reach(built.builder)]
        agent = self._as_prompt(name_for(self._files.near(built.text.path)), prompt, built.tools, paths)
        return replace(agent, is_thin=not agent.tools)

    def _outermost(self, calls: Sequence[ModelCall]) -> list[ModelCall]:
        """Those that are no part of another, the likeliest first. Of two that hand over to each other, one stays."""
        ranked = sorted(calls, key=self._rank, reverse=True)

        def is_under(call: ModelCall, other: ModelCall) -> bool:
            if call is other or call not in self._inner(other.code):
                return False
            if other in self._inner(call.code):
                return ranked.index(other) < ranked.index(call)
            # A call may use what an earlier one gave, such as a search query.
            return (
                bool(other.framework.asks) or self._rank(other) >= self._rank(call) or call.code not in self._own(other)
            )

        return [it for it in ranked if not any(is_under(it, other) for other in ranked)] or ranked[:1]

    def _rank(self, call: ModelCall) -> tuple[int, ...]:
        options = first_argument(call.code.node)
        handoffs = len(parts(member(options, "handoffs", "agents")))
        has_tools = member(options, "tools", "toolConfig") is not None or bool(call.framework.asks)
        is_first = bool(re.search(r"(?i)triage|rout|supervis|orchestr|main", self._label(call)))
        return has_tools, is_first, handoffs, member(options, "messages") is not None, "chat" in call.code.path.lower()

    def _calls_in(self, code: Expression) -> list[ModelCall]:
        return [self._calls[it] for it in self._scripts.reach(code) if it in self._calls]

    def _own_code(self, call: ModelCall) -> list[Expression]:
        """Without its tools' bodies and other agents. A LangChain model gets its prompt from the code that uses it."""

        def is_other(code: Expression) -> bool:
            other = self._calls.get(code)
            is_a_part = other and (
                other.framework is CHAT_MODEL or callee(call.code.node).endswith(("compile", "Executor"))
            )
            return is_tool_body(code) or bool(other and other is not call and not is_a_part)

        top = self._scripts.top(call.code.path) if call.framework is CHAT_MODEL else []
        users = (reach for it in top if call.code in (reach := self._scripts.reach(it, is_other)))
        return max(users, key=len, default=None) or self._scripts.reach(call.code, is_other)

    def _tools_of(self, call: ModelCall) -> ToolsRead:
        found = read_tools(self._scripts, self._own(call))
        if call.framework is MASTRA:
            found.passed += [f"agent-{key_of(it)}" for it in parts(member(first_argument(call.code.node), "agents"))]
        return found

    def _prompts(self, call: ModelCall) -> list[Expression]:
        """Those in a tool's definition are the names of its parameters."""
        return [it for it in prompts_in(self._own(call)) if not callee(it.node).startswith("z.")]

    def _team(self, call: ModelCall) -> list[ModelCall]:
        """The agents that it hands over to."""
        others = (self._calls[it] for it in self._own(call) if it in self._calls and it != call.code)
        return [it for it in others if it.framework.asks and it.framework is call.framework and self._prompts(it)]

    def _label(self, call: ModelCall) -> str:
        outer = call.code.node.parent
        return source(part(outer, "name")) if call.framework.asks and outer else ""

    def _name(self, call: ModelCall, path: str) -> str:
        return name_for(re.sub(r"\b(route|api|server)\b", "", f"{self._files.near(path)}#{self._label(call)}"))

    def _code(self, paths: Sequence[str]) -> frozenset[str]:
        code = list(dict.fromkeys(map(self._files.near, paths)))
        return frozenset([*code, *self._files.named_in(code)])

    def _program(self, call: ModelCall, calls: Sequence[ModelCall], path: str, way: WayIn | None) -> FoundAgent:
        """With no `way`, the file itself reads standard input."""
        team = [call]
        for each in team:
            team += [it for it in self._team(each) if it not in team]
        read, near = list(map(self._tools, team)), self._files.near(path)
        tools = {it.name: it for it in read[0].tools}
        later = {it.name: it for each in read for it in each.tools if it.name not in tools}
        # To name a tool that no case reaches is a mistake.
        is_routed = len(read[0].offers) > 1 and call.framework is not OPENAI_AGENTS
        left_out = [f"The code picks which of these tools are offered: {', '.join(tools | later)}."] * is_routed
        tools, later = ({}, {}) if is_routed else (tools, later)
        adapter = {}
        if way:
            self._adapters += 1
            name = "gate_agent" + f"_{self._adapters}" * (self._adapters > 1)
            adapter = dict([adapters.adapter(self._scripts, way, name)])
        command = adapters.command(self._scripts, path, next(iter(adapter), near), has_adapter=bool(way))
        passed = list(dict.fromkeys(name for it in read for name in it.passed))
        left_out += [*way.left_out, *retrievals(self._scripts, [way.code], is_run=True)] if way else ()
        left_out += [_TSX] * ("tsx" in command and not adapters.version_of(self._scripts, path, "tsx"))
        settings = {"command": command, "stdin": way and "json", "pass_through": passed}
        return FoundAgent(
            name=self._name(call, way.code.path if way else path),
            origin=f"the program {near}" + (f" ({(way.route and way.route.address) or way.export})" if way else ""),
            settings={key: it for key, it in settings.items() if it},
            tools=tuple(tools.values()),
            later_tools=tuple(later.values()),
            code=self._code([*self._scripts.loaded_by(path), *([way.model.path] if way and way.model else [])]),
            adapter=adapter,
            left_out=tuple(left_out),
            hides_tools=is_routed or any(it.unread for it in read),
            is_thin=bool(way) and not (tools or call.framework.asks or any(map(self._prompts, calls))),
        )

    def _read(
        self, call: ModelCall, ways: Sequence[Expression], above: Sequence[ModelCall], built: BuiltPrompt | None = None
    ) -> FoundAgent | None:
        model = model_name(self._scripts, call)
        default = None if model else default_model(self._scripts, call)
        model = model or (default.source[1:-1] if default else "")
        prompts = [built.text] if built else self._prompts(call)
        passed = ((it, each) for it in prompts for each in given_as(self._scripts, it))
        texts = itertools.chain(zip(prompts, prompts, strict=True), passed)
        tried = ((it, read_prompt(self._scripts, text, model)) for it, text in texts)
        given, prompt = next((it for it in tried if it[1]), (None, None))
        if not (given and prompt):
            return None
        tools = self._tools(call)
        tools = built.tools if built and built.tools.tools and not tools.tools else tools
        others = (it for it in self._team(call) if it not in above)
        delegates = tuple(filter(None, (self._read(it, (), (*above, call)) for it in others if len(above) < 2)))
        # Whoever calls it may hand in a prompt, a tool or a setting.
        starts = [call.code, *ways, *self._scripts.callers(call.code), *([built.builder] if built else ())]
        reach = [*(it for start in starts for it in self._scripts.reach(start)), *self._own(call)]
        reach += [default] if default else []
        left_out = list(retrievals(self._scripts, starts, is_run=False))
        within = set(self._scripts.reach(given))
        more = dict.fromkeys(self._scripts.place(it) for it in prompts if it not in within)
        left_out += [f"{it} gives the model more instructions, which are watched but not sent." for it in more]
        name = self._name(call, built.text.path if built and not self._label(call) else call.code.path)
        agent = self._as_prompt(name, prompt, tools, [it.path for it in reach])
        return replace(
            agent,
            left_out=(*left_out, *agent.left_out),
            delegates=delegates,
            model={"name": model, **GATEWAY} if model and is_on_gateway(self._scripts, call) else {},
        )

    def _as_prompt(
        self, name: str, prompt: tuple[str, Mapping[str, object]], tools: ToolsRead, paths: Sequence[str]
    ) -> FoundAgent:
        missing = list(dict.fromkeys([*tools.unread, *tools.hosted]))
        settings = {"prompt": prompt[0], "tools": tools.sources, "missing_tools": missing, "variables": prompt[1]}
        return FoundAgent(
            name=name,
            origin=prompt[0],
            settings={key: it for key, it in settings.items() if it},
            tools=tuple(tools.tools),
            code=self._code(paths),
            left_out=(f"These tools of {name} are left out: {', '.join(missing)}.",) * bool(missing),
            hides_tools=bool(tools.unread),
        )
