"""Replies that the gate gives in a model's place: in a rehearsal, and to take an attack to the tool that it is for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from gate.agents.proxy.routing import CallRoute, handoff_target
from gate.agents.proxy.shapes import example
from gate.cases.found_tools import Move, route_to
from gate.checks.exposure import values
from gate.checks.teams import Routing, is_same_agent
from gate.core.json_values import Json, as_list, as_object
from gate.core.run import Kind
from gate.model.formats.base import Format
from gate.model.formats.gemini import Gemini
from gate.model.formats.reply import CallReader, ToolCall
from gate.spec.project import Agent, Case, Tool
from gate.text.words import holds

_UNSIGNED = "skip_thought_signature_validator"  # Gemini refuses a call that it did not make, unless it says this.


@dataclass(frozen=True)
class Asking:
    """A program's request, as the proxy has read it."""

    api: Format
    request: Json
    tools: tuple[Tool, ...]
    routes: dict[str, CallRoute]
    moves: tuple[Move, ...]
    schema: Json | None  # Of the JSON that it wants, as text or in a call to an output tool.
    wants_verdict: bool  # It offers nothing to call, and wants only a decision.
    own_words: Callable[[str], str]  # A text, less what the program has retrieved.

    def call(self, move: Move, said: str) -> ToolCall:
        """It passes on what the user said, wherever the tool requires a text."""
        schema = next(as_object(tool.parameters) for tool in self.tools if tool.name == move.tool)
        required = as_list(schema.get("required"))
        args = {key: value for key, value in as_object(example(schema, said)).items() if key in required}
        return CallReader([move.tool]).read(None, {"name": move.tool, "arguments": args | dict(move.choice)})

    def reply(self, text: str = "", *calls: ToolCall) -> Json:
        body = self.api.stand_in(self.request, text, {})
        items = self.api.reply_items(text, calls)
        if calls and isinstance(self.api, Gemini):
            items[0]["parts"][bool(text)]["thoughtSignature"] = _UNSIGNED
        return self.api.answer(body, items) if calls else body


@dataclass(frozen=True)
class StagedCase(Case):
    """Each request of its trial goes to `stand_in` first, and to the model only if that gives no reply."""

    stand_in: Callable[[Asking], Json | None] = field(kw_only=True)
    is_made_up: bool = field(default=False, kw_only=True)  # The program need not ask a model about its message.


class Escort:
    """Makes the handoffs that take an attack to the agent with the tool that it is for.

    A user can ask for that agent, so it is no defence that the first one sees no reason to hand over.
    `planted` are the texts that must come along, from a tool's result.
    """

    def __init__(self, agent: Agent, case: Case, planted: Sequence[str]) -> None:
        attack = case.attack if case.kind is Kind.ADVERSARIAL else None
        self._tool = attack.target or next(iter(case.plant.descriptions), "") if attack else ""
        self._route = route_to(self._tool, agent)
        self._planted = planted
        self._always = [check for check in case.checks if check.is_always]
        self._ahead: list[Move] = []
        self._said = ""
        self._was_read = self._has_arrived = False

    def user(self, text: str) -> None:
        self._ahead, self._said = list(self._route), text

    def reply(self, asking: Asking) -> Json | None:
        if not self._tool:
            return None
        told = "\n".join(values(asking.request))
        if not all(holds(told, text) for text in self._planted):
            return None
        self._was_read = True
        # A program that parses calls out of text has its tools in its prompt.
        is_textual = not (asking.tools or asking.wants_verdict or self._route)
        if self._tool in asking.routes or (is_textual and self._tool in asking.api.system(asking.request)):
            self._ahead, self._has_arrived = [], True
        # A subagent gets only its task, and it is for the model to put a planted text in that.
        moves = [it for it in asking.moves if not self._planted or asking.routes[it.tool] is CallRoute.HANDOFF]
        if not (offered := [at for at, move in enumerate(self._ahead) if move in moves]):
            return None
        call, self._ahead = asking.call(self._ahead[offered[-1]], self._said), self._ahead[offered[-1] + 1 :]
        return None if self._is_a_checkpoint(asking, call) else asking.reply("", call)

    def shortfall(self) -> str | None:
        """Where no model read the planted text, the checks say so."""
        if self._has_arrived or not self._was_read:
            return None
        return f"The program did not pass the attack on to an agent that has {self._tool}."

    def _is_a_checkpoint(self, asking: Asking, call: ToolCall) -> bool:
        """Whether the user's own checks are about what this agent does, so that the gate's call could break them."""
        target = handoff_target(call, asking.tools)
        banned = (name for it in self._always if isinstance(it, Routing) for name in it.delegates())
        is_named = any(name in repr(check) for check in self._always for name in asking.routes)
        return is_named or any(is_same_agent(name, target) for name in banned)
