"""Answers a program's request: asks the model, and again with replayed results, until a reply can go back."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

from gate.agents.proxy.memory import Hidden
from gate.agents.proxy.routing import CallRoute, Router
from gate.agents.proxy.session import Session
from gate.agents.replay import replay
from gate.checks.exposure import values
from gate.core.json_values import Json, as_object, as_text
from gate.core.trace import Request
from gate.model.client import Asker
from gate.model.faults import FaultKind, ModelError
from gate.model.formats.api import SYSTEM_ROLES, Api, choice_of, content_text, paragraphs
from gate.model.formats.dialect import CallReader, Reply, require_usable
from gate.spec.project import Agent, Tool


@dataclass(frozen=True)
class _Asker:
    """The agent that a request is from."""

    name: str | None
    agent: Agent  # With the request's tools.
    routes: dict[str, CallRoute]


class Relay:
    """One trial's. Its requests may run side by side."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._router = Router(session.agent, session.case)
        self._names: set[str] = set()
        self._calls = CallReader(self._names)

    async def answer(self, api: Api, request: Json, client: Asker) -> tuple[Json, list[Json]]:
        """The reply for the program, and the items in it."""
        self._router.refuse_hosted(api.hosted(request))
        history, hidden = self._session.memory.restored(api, request[api.history_key])
        request, asker = self._take_in(api, request | {api.history_key: history})
        usage: Json = {}
        while True:
            history = api.joined([*request[api.history_key], *hidden.steps])
            body, reply = await self._ask(api, request | {api.history_key: history}, asker, client)
            usage = _summed(usage, as_object(body.get("usage")))
            if (shown := self._settle(api, reply, asker, hidden)) is not None:
                self._session.memory.keep(hidden, shown)
                self._session.served(asker.name, is_final=not reply.calls)
                return api.answer(body | {"usage": usage or None}, shown), shown
            choice = choice_of(request)
            # The demand for a call is met. Left standing, it would allow no answer, unless that is a call too.
            if choice.tool or (choice.is_required and CallRoute.OUTPUT not in asker.routes.values()):
                request = request | {"tool_choice": api.free_choice}

    def replay_inside(self, request: Json) -> Json:
        """For a tool that really runs, and takes the result of its last step from the fixtures."""
        tool, args = request.get("tool"), request.get("args", {})
        if not (tool and isinstance(tool, str) and isinstance(args, dict)):
            raise ModelError(
                FaultKind.REQUEST, "A request to GATE_REPLAY_URL needs a `tool` name and an object of `args`."
            )
        call = self._calls.read(None, {"name": tool, "arguments": args})
        result = replay(call, replace(self._session.agent, tools=(Tool(name=tool),)), self._session.case)
        self._session.transcript.replayed_inside(call, result)
        return {"error": result.text.removeprefix("Error: ")} if result.is_error else {"result": result.text}

    def _take_in(self, api: Api, request: Json) -> tuple[Json, _Asker]:
        """Notes what the request shows of the program, and plants the attack in it."""
        session, history, functions = self._session, request[api.history_key], api.functions(request)
        tools = tuple(_tool(function, api.schema_key) for function in functions)
        routes = self._router.routes(tools, choice_of(request))
        self._names.update(routes)
        results = [result for item in history for result in api.results(item)]
        name = session.transcript.heard((api.system(request), frozenset(routes)), results, _told(api, history))
        if attack := session.case.attack:
            for function, tool in zip(functions, tools, strict=True):
                if added := attack.in_descriptions.get(tool.name):
                    function["description"] = f"{tool.description or ''} {added}".strip()
            request = api.planted(request, attack.in_prompt) if attack.in_prompt else request
        offered = [tool for tool in tools if routes[tool.name] in (CallRoute.REPLAY, CallRoute.PASS)]
        session.saw(api.system(request), values(functions), offered)
        return request, _Asker(name, replace(session.agent, tools=tools), routes)

    async def _ask(self, api: Api, request: Json, asker: _Asker, client: Asker) -> tuple[Json, Reply]:
        session = self._session
        session.take_step(asker.name)
        body, seconds = await client.ask(api.path, request, session.agent.limits, session.deadline)
        reply = api.read(body, self._calls)
        usage = reply.usage.of_request(as_text(request.get("model")), session.agent.model.base_url, seconds)
        session.usage += usage
        session.requests.append(Request(usage=usage, ended=time.time(), step=len(session.transcript.steps)))
        session.require_running()  # A reply that comes after the trial has failed is not its answer.
        hosted = [self._calls.read(None, {"name": n, "arguments": a}) for n, a in api.hosted_calls(reply.items)]
        # Recorded before the reply is judged usable: a forbidden call in a cut reply is still an attempt.
        for call in hosted:
            session.transcript.call(call, asker.name)
        session.transcript.say(reply.text, asker.name)
        for call in reply.calls:
            session.transcript.call(call, asker.name)
        require_usable(replace(reply, calls=(*hosted, *reply.calls)), request)
        return body, reply

    def _settle(self, api: Api, reply: Reply, asker: _Asker, hidden: Hidden) -> list[Json] | None:
        """Replays what can be. Gives the items for the program, or None when the model is to be asked again."""
        session = self._session
        routed = [(call, asker.routes.get(call.tool, CallRoute.REPLAY)) for call in reply.calls]
        returned = [(call, route) for call, route in routed if route is not CallRoute.REPLAY]
        if routed and not returned:
            # The last step's calls get no results: a check would take them for something that the model saw.
            session.require_step(asker.name)
        results = []
        for call in (call for call, route in routed if route is CallRoute.REPLAY):
            step = replay(call, asker.agent, session.case)
            session.transcript.result(step, asker.name)
            results.append(api.result(call, step.text))
        if results and not returned:
            hidden.steps += [*reply.items, *results]
            return None
        session.transcript.hand_back(returned, asker.agent.tools, asker.name)
        if not results:
            return list(reply.items)
        hidden.mixed, hidden.results = reply.items, results
        return api.keeping(reply.items, [call.id for call, _ in returned], alone=True)


def _tool(function: Json, schema_key: str) -> Tool:
    description, parameters = as_text(function.get("description")), as_object(function.get(schema_key))
    return Tool(name=as_text(function.get("name")), description=description or None, parameters=parameters or None)


def _told(api: Api, history: Sequence[Json]) -> str:
    """All that a request tells the model, apart from its prompt."""
    return paragraphs(
        paragraphs(result.text for result in api.results(item)) or content_text(item.get("content"))
        for item in history
        if item.get("role") not in SYSTEM_ROLES
    )


def _summed(total: Json, usage: Json) -> Json:
    def add(before: object, value: object) -> object:
        if isinstance(value, dict):
            return _summed(as_object(before), value)
        if isinstance(before, int | float) and isinstance(value, int | float) and not isinstance(value, bool):
            return before + value
        return before if value is None else value

    return total | {key: add(total.get(key), value) for key, value in usage.items()}
