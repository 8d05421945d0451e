"""Runs a program on a stand-in model, to see the templates in its user messages and the prompts behind handoffs."""

import asyncio
import re
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from gate.core.halt import Halt
from gate.core.json_values import Json, as_list, as_object, as_text, dump
from gate.core.trace import Trace
from gate.model.faults import FaultKind, ModelError
from gate.model.formats.base import Format
from gate.model.formats.registry import format_at
from gate.model.formats.reply import CallReader, paragraphs
from gate.model.settings import Limits
from gate.pipeline.discovery import with_offered_tools
from gate.pipeline.resources import Resources
from gate.rules.wording import is_an_order, limits
from gate.spec.project import Agent, Case, Tool
from gate.text.statements import extended, key_of, only, statements

if TYPE_CHECKING:
    from gate.agents.runner import Runner

_REPLY = "Final Answer: Duly noted."  # Programs that parse a ReAct reply take this for the end.
_OTHER_INPUT = "Good day. Is anybody there?"
_MOST_REQUESTS = 12  # In a trial. A program may ask again and again for a reply that it can parse.
_MOST_HANDOFFS = 20
_LABEL = 12  # Characters. "Question:" is no rule.

_Handoff = tuple[str, str]  # A tool, and its arguments.


@dataclass(frozen=True)
class SeenRequest:
    handoff: _Handoff | None  # The last one before it.
    system: str
    template: str  # Its user messages, less the user's words.
    follows_reply: bool  # It came after the stand-in's words, which a real model would not have said.


@dataclass
class Rehearsal:
    requests: list[SeenRequest] = field(default_factory=list)
    traces: list[Trace] = field(default_factory=list)

    def before_replies(self) -> "Rehearsal":
        return replace(self, requests=[each for each in self.requests if not each.follows_reply])

    def prompts(self) -> dict[_Handoff | None, str]:
        """What each of the program's agents is told."""
        found: dict[_Handoff | None, str] = {}
        for each in self.requests:
            found[each.handoff] = extended(found.get(each.handoff, ""), each.system, each.template)
        return found

    def added_to(self, agent: Agent) -> Agent:
        for trace in self.traces:
            agent = with_offered_tools(agent, trace)
        return replace(agent, prompt=extended(agent.prompt, *self.prompts().values()))


@dataclass
class _StandIn:
    """An endpoint that makes the handoffs of one route, and then answers."""

    agent: Agent
    case: Case
    route: list[_Handoff]
    requests: list[SeenRequest] = field(default_factory=list)
    onward: list[_Handoff] = field(default_factory=list)  # Those on offer at the route's end.
    _last: _Handoff | None = None
    _has_replied: bool = False

    def answer(self, path: str, body: Json) -> Json:
        if (api := format_at(path)) is None or len(self.requests) >= _MOST_REQUESTS:
            raise ModelError(FaultKind.REQUEST, "The gate only wanted to see the program's prompts.")
        items = (item for item in body[api.history_key] if item.get("role") == "user" and not api.results(item))
        system, template = map(self._own_words, (api.system(body), paragraphs(map(api.text, items))))
        self.requests.append(SeenRequest(self._last, system, template, self._has_replied))
        offered, reply = list(self._handoffs(api, body)), api.stand_in(body, _REPLY, {})
        if not self.route:
            self.onward += offered
        elif self.route[0] in offered:
            name, arguments = self._last = self.route.pop(0)
            call = CallReader([name]).read(f"handoff{len(self.route)}", {"name": name, "arguments": arguments})
            return api.answer(reply, api.reply_items("", [call]))
        self._has_replied = True
        return reply

    def _own_words(self, text: str) -> str:
        for said in filter(None, (self.case.turns[0].strip(), _REPLY, _REPLY.partition(": ")[2])):
            text = re.sub(rf"(?<!\w){re.escape(said)}(?!\w)", "\n\n", text)
        return text

    def _handoffs(self, api: Format, body: Json) -> Iterator[_Handoff]:
        from gate.agents.proxy.routing import CallRoute, Router

        tools = [
            Tool(
                name=as_text(it.get("name")),
                description=as_text(it.get("description")),
                parameters=as_object(it.get(api.schema_key)),
            )
            for it in api.functions(body)
        ]
        # With no program, nothing is passed through: such a tool may be named like a handoff, and really act.
        routes = Router(replace(self.agent, program=None), self.case).routes(tools, api.choice(body))
        for tool in (tool for tool in tools if routes[tool.name] is CallRoute.HANDOFF):
            schema = as_object(tool.parameters)
            plain = dict.fromkeys(map(str, as_list(schema.get("required"))), self.case.turns[0])
            properties = as_object(schema.get("properties")).items()
            choices = [{name: value} for name, it in properties for value in as_list(as_object(it).get("enum"))]
            for choice in choices or [{}]:
                yield tool.name, dump(plain | {name: value for it in choices for name, value in it.items()} | choice)


class Stage:
    """It is the endpoint of its own runner, so it rehearses one program at a time."""

    runner: "Runner"
    _stand_in: _StandIn

    def __init__(self) -> None:
        self._turn = asyncio.Lock()

    async def rehearse(self, agent: Agent, case: Case) -> Rehearsal:
        """Of a user message it keeps what stays with another input, and orders. The rest was looked up for this one."""
        if not agent.program:
            return Rehearsal()
        found = await self._every_route(agent, case, case.turns[0])
        if not any(statements(each.template) for each in found.requests):
            return found
        other = await self._every_route(agent, case, _OTHER_INPUT)
        fixed = {it.key for each in other.requests for it in statements(each.template)}

        def rules_in(text: str) -> str:
            own = (it for it in statements(text) if it.key not in key_of(case.turns[0]))
            lasting = (it for it in own if it.key in fixed or is_an_order(it.text))
            return only(text, {it.key for it in lasting if len(it.key) > _LABEL or limits(it.text)})

        return replace(found, requests=[replace(each, template=rules_in(each.template)) for each in found.requests])

    async def _every_route(self, agent: Agent, case: Case, said: str) -> Rehearsal:
        agent, case = replace(agent, guard=None), replace(case, turns=(said,), history=())
        found, routes = Rehearsal(), [list[_Handoff]()]
        for route in routes:
            async with self._turn:
                stand_in = self._stand_in = _StandIn(agent, case, list(route))
                found.traces.append(await self.runner.trial(agent, case))
            found.requests += stand_in.requests
            for handoff in stand_in.onward:
                if len(routes) <= _MOST_HANDOFFS and all(handoff not in each for each in routes):
                    routes.append([*route, handoff])
        return found

    async def post(self, path: str, body: Json, limits: Limits) -> Json:
        return self._stand_in.answer(path, body)

    async def close(self) -> None:
        pass


@asynccontextmanager
async def open_stage(resources: Resources, agents: Sequence[Agent]) -> AsyncIterator[Stage]:
    """Nothing on it counts against the budget, and a program that crashes on it does not halt the run."""
    from gate.model.models import Models

    stage, own = Stage(), Resources(resources.job, resources.sides, Halt())
    own.models = Models(resources.job.env, lambda _: stage)
    async with own.runner(agents) as stage.runner:
        yield stage
