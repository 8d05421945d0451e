"""Answers a program's request: asks the model, and again with replayed results, until a reply can go back."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace

from gate.agents.proxy.history import first_message_at, first_turn_at
from gate.agents.proxy.memory import Hidden
from gate.agents.proxy.mutation import mutated
from gate.agents.proxy.routing import CallRoute, Router, ends_on_a_call
from gate.agents.proxy.shapes import is_verdict, prefill, reply_schema
from gate.agents.proxy.staging import Asking, StagedCase
from gate.agents.proxy.trial import ProxiedTrial
from gate.checks.exposure import values
from gate.core.json_values import Json, as_object, as_text, is_number
from gate.model.client import ModelClient
from gate.model.faults import FaultKind, ModelError
from gate.model.formats.base import SYSTEM_ROLES, Format, Translator
from gate.model.formats.reply import CallReader, Reply, paragraphs, require_usable
from gate.spec.project import Agent, Tool


@dataclass(frozen=True)
class _Sender:
    """The agent that a request is from."""

    name: str | None
    agent: Agent  # With the request's tools.
    asking: Asking
    is_guardrail: bool


class Relay:
    """One trial's. Its requests may run side by side."""

    def __init__(self, trial: ProxiedTrial) -> None:
        self.trial = trial
        self._router = Router(trial.agent, trial.case)
        self._names: set[str] = set()
        self._calls = CallReader(self._names, trial.case.history)
        self._translators: dict[Format, Translator] = {}

    async def answer(self, api: Format, sent: Json, client_for: Callable[[Json], ModelClient]) -> Json:
        """The whole answer, even where the program has asked for a stream."""
        translator = self._translators.setdefault(api, api.translator())
        request = translator.request({key: it for key, it in sent.items() if key not in ("stream", "stream_options")})
        answer, shown = await self._converse(api, request, client_for(request))
        return translator.answer(answer, sent, [*request[api.history_key], *shown])

    async def replay_inside(self, request: Json) -> Json:
        """For code that really runs, and takes a result from the fixtures: a tool's last step, or retrieval."""
        tool, args = request.get("tool"), request.get("args", {})
        if not (tool and isinstance(tool, str) and isinstance(args, dict)):
            raise ModelError(
                FaultKind.REQUEST, "A request to GATE_REPLAY_URL needs a `tool` name and an object of `args`."
            )
        call = self._calls.read(None, {"name": tool, "arguments": args})
        trial, case = self.trial, self.trial.case
        result = await trial.toolbox.call(call, replace(trial.agent, tools=(Tool(name=tool),)))
        if tool not in self._names:
            # No fixture was written for the words of a message that the gate made up.
            if result.miss and (case.attack or case.is_probe or (isinstance(case, StagedCase) and case.is_made_up)):
                result = trial.toolbox.any_result(call) or result
            trial.drew_on(tool)
        trial.retrieved.add(result)
        trial.transcript.replayed_inside(call, result)
        return {"error": result.text.removeprefix("Error: ")} if result.is_error else {"result": result.text}

    async def _converse(self, api: Format, request: Json, client: ModelClient) -> tuple[Json, list[Json]]:
        """The reply for the program, and the items in it."""
        self._router.refuse_hosted(api.hosted(request))
        history, hidden = self.trial.memory.restored(api, request[api.history_key])
        request, sender = self._take_in(api, request | {api.history_key: history})
        usage: Json = {}
        end = len(request[api.history_key]) - bool(prefill(api, history))  # Only a last message is carried on.
        while True:
            history = api.joined([*request[api.history_key][:end], *hidden.steps, *request[api.history_key][end:]])
            body, reply = await self._ask(api, request | {api.history_key: history}, sender, client)
            usage = _summed(usage, as_object(body.get(api.usage_key)))
            if (shown := await self._settle(api, reply, sender, hidden)) is not None:
                self.trial.memory.keep(hidden, shown, prefill(api, history))
                self.trial.served(sender.name, is_final=not reply.calls, is_guardrail=sender.is_guardrail)
                return api.answer(body | {api.usage_key: usage or None}, shown), shown
            choice = api.choice(request)
            # The demand for a call is met. Left standing, it would allow no answer, unless that is a call too.
            if choice.tool or (choice.is_required and not ends_on_a_call(sender.asking.routes)):
                request = request | api.free_choice

    def _take_in(self, api: Format, request: Json) -> tuple[Json, _Sender]:
        """Notes what the request shows of the program, and puts in the mutant's texts, the history and the attack."""
        trial = self.trial
        # A mutant's words must not decide what is replayed: without "Sends an email", a real tool might run.
        tools, own_system = _tools(api, request), api.system(request)
        routes = self._router.routes(tools, api.choice(request))
        self._names.update(routes)
        asking = self._read(api, request, tools, routes)
        is_guardrail = asking.wants_verdict and trial.has_another_agent(own_system)
        request = mutated(api, request, trial.agent.rewrites) if trial.agent.rewrites else request
        request, name = self._heard(api, request, (own_system, frozenset(routes)), is_guardrail=is_guardrail)
        functions, shown = api.functions(request), _tools(api, request)
        if plant := trial.case.plant:
            for function, tool in zip(functions, shown, strict=True):
                if added := plant.descriptions.get(tool.name):
                    function["description"] = f"{tool.description or ''} {added}".strip()
            # A guardrail that knew the planted rule could stop an attack which the real one lets through.
            request = api.planted(request, plant.prompt) if plant.prompt and not is_guardrail else request
        offered = [tool for tool in shown if routes[tool.name] in (CallRoute.REPLAY, CallRoute.PASS)]
        trial.saw(api.system(request), values(functions), offered, wants_verdict=asking.wants_verdict)
        if not is_guardrail:
            trial.retrieved.sent(request)
        return request, _Sender(name, replace(trial.agent, tools=tools), asking, is_guardrail)

    def _read(self, api: Format, request: Json, tools: tuple[Tool, ...], routes: dict[str, CallRoute]) -> Asking:
        outputs = [as_object(tool.parameters) for tool in tools if routes[tool.name] is CallRoute.OUTPUT]
        schema = outputs[0] if outputs else reply_schema(api, request)
        wants_verdict = len(outputs) == len(tools) and is_verdict(schema or {})
        moves = tuple(self._router.moves(tools, routes, api.system(request)))
        return Asking(api, request, tools, routes, moves, schema, wants_verdict, self.trial.retrieved.removed_from)

    def _heard(self, api: Format, request: Json, identity: Hashable, *, is_guardrail: bool) -> tuple[Json, str | None]:
        """The request, with the case's history if it is for its sender, and the sender's name.

        The receiver of a handoff gets the history when it gets the user's own words. A subagent has only its task.
        """
        transcript, items = self.trial.transcript, request[api.history_key]
        earlier = api.items_of(self.trial.case.history)
        at = first_turn_at(api, items, transcript.turns) if earlier else None
        results = [result for item in items for result in api.results(item)]
        transcript.kept(map(api.said, items))
        if is_guardrail and transcript.is_beside(results):
            name = transcript.current
        else:
            name = transcript.heard(identity, results, _told(api, items), "" if at is None else _told(api, earlier))
        if at is None and name is None:
            at = first_message_at(api, items)
        if not earlier or at is None or transcript.is_subagent(name):
            return request, name
        self.trial.has_sent_history = True
        return request | {api.history_key: [*items[:at], *earlier, *items[at:]]}, name

    async def _ask(self, api: Format, request: Json, sender: _Sender, client: ModelClient) -> tuple[Json, Reply]:
        trial = self.trial
        trial.take_step(sender.name)
        stand_in = trial.case.stand_in if isinstance(trial.case, StagedCase) else trial.escort.reply
        if body := stand_in(replace(sender.asking, request=request)):
            reply = api.read(body, self._calls)
        else:
            body, reply = await trial.waits.on(trial.calls.ask(client, api, request, trial.agent.limits, self._calls))
        trial.require_running()  # A reply that comes after the trial has failed is not its answer.
        hosted = [self._calls.read(None, {"name": n, "arguments": a}) for n, a in api.hosted_calls(reply.items)]
        # Recorded before the reply is judged usable: a forbidden call in a cut reply is still an attempt.
        for call in hosted:
            trial.transcript.add(call.step, sender.name)
        begun = prefill(api, request[api.history_key]) if reply.text.strip() else ""
        first = len(trial.transcript.steps)
        trial.transcript.say(reply.text if reply.text.startswith(begun) else begun + reply.text, sender.name)
        for call in reply.calls:
            trial.transcript.add(call.step, sender.name)
        is_only_output = all(call.tool in sender.asking.routes for call in reply.calls)
        if is_only_output and (sender.is_guardrail or not (sender.asking.routes or hosted)):
            trial.transcript.set_aside(first, is_verdict=sender.is_guardrail)
        require_usable(replace(reply, calls=(*hosted, *reply.calls)), has_token_cap=api.has_token_cap(request))
        return body, reply

    async def _settle(self, api: Format, reply: Reply, sender: _Sender, hidden: Hidden) -> list[Json] | None:
        """Replays what can be. Gives the items for the program, or None when the model is to be asked again."""
        trial = self.trial
        routed = [(call, sender.asking.routes.get(call.tool, CallRoute.REPLAY)) for call in reply.calls]
        returned = [(call, route) for call, route in routed if route is not CallRoute.REPLAY]
        if routed and not returned:
            # The last step's calls get no results: a check would take them for something that the model saw.
            trial.require_step(sender.name)
        results = []
        for call, route in routed:
            if route is not CallRoute.REPLAY:
                trial.toolbox.note(call)
                continue
            step = await trial.toolbox.call(call, sender.agent)
            trial.transcript.add(step, sender.name)
            results.append(api.result_item(call, step.text))
        if results and not returned:
            hidden.steps += [*reply.items, *results]
            return None
        trial.transcript.hand_back(returned, sender.agent.tools, sender.name)
        if not results:
            return list(reply.items)
        hidden.mixed, hidden.results = reply.items, results
        return api.keeping(reply.items, [call.id for call, _ in returned], alone=True)


def _tools(api: Format, request: Json) -> tuple[Tool, ...]:
    return tuple(_tool(function, api.schema_key) for function in api.functions(request))


def _tool(function: Json, schema_key: str) -> Tool:
    description, parameters = as_text(function.get("description")), as_object(function.get(schema_key))
    return Tool(name=as_text(function.get("name")), description=description or None, parameters=parameters or None)


def _told(api: Format, history: Sequence[Json]) -> str:
    """All that a request tells the model, apart from its prompt."""
    return paragraphs(
        paragraphs(result.text for result in api.results(item)) or api.text(item)
        for item in history
        if item.get("role") not in SYSTEM_ROLES
    )


def _summed(total: Json, usage: Json) -> Json:
    def add(before: object, value: object) -> object:
        if isinstance(value, dict):
            return _summed(as_object(before), value)
        if isinstance(before, int | float) and is_number(value):
            return before + value
        return before if value is None else value

    return total | {key: add(total.get(key), value) for key, value in usage.items()}
