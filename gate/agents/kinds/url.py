"""`url`: a deployed agent. The gate sees only its replies, and its tools really run."""

import asyncio
import time
from functools import cached_property
from ssl import SSLContext

import httpx

from gate.agents.kinds.failure import ProgramError
from gate.agents.kinds.host import Host
from gate.agents.kinds.url_reply import read_reply
from gate.agents.kinds.url_request import Caller
from gate.checks.base import Check
from gate.core.json_values import Json, as_object, dump, well_formed
from gate.core.patterns import lazy_re
from gate.core.run import Kind
from gate.core.trace import Ending, Step, StepKind, Trace, Usage
from gate.model.formats.dialect import CallReader, usage_of
from gate.spec.programs import Deployment
from gate.spec.project import Agent, Case

_PLACEHOLDER = lazy_re(r"\{\{\s*(input|messages)\s*\}\}")
_DEFAULT_BODY = {"messages": "{{messages}}"}
_READ_ALL_CALLS = ("never_passes", "max_steps")  # Even when they name no tool.


class UrlKind:
    def __init__(self, host: Host) -> None:
        self._host = host

    async def trial(self, agent: Agent, case: Case) -> Trace:
        deployment = agent.program and agent.program.settings.url
        assert isinstance(deployment, Deployment)
        if _needs_planting(case):
            # As when a filter stops an attack, the model never sees it. Nothing is sent, so no live tool runs in vain.
            problem = "Not sent: nothing can be planted in a deployed agent's prompt, tools or tool results."
            return Trace(ending=Ending.FILTERED, error=problem)
        async with Caller(deployment, self._host.env, agent.limits, self._tls, self._host.sleep) as caller:
            return await _Conversation(deployment, case, caller).run(agent.limits.seconds)

    async def close(self) -> None:
        """No connection outlasts its trial."""

    @cached_property
    def _tls(self) -> SSLContext:
        try:
            return httpx.create_ssl_context()
        except OSError as error:
            raise ProgramError(
                f"The certificates cannot be read: {error}. Check SSL_CERT_FILE.", Ending.FATAL
            ) from None


class _Conversation:
    def __init__(self, deployment: Deployment, case: Case, caller: Caller) -> None:
        self._body = _DEFAULT_BODY if deployment.body is None else deployment.body
        self._path = deployment.answer
        self._case = case
        self._caller = caller
        self._calls = CallReader(())
        self._messages: list[Json] = []
        self._steps: list[Step] = []
        self._usage = Usage()

    async def run(self, seconds: float) -> Trace:
        _require_placeholder(self._body, len(self._case.turns))
        try:
            async with asyncio.timeout(seconds):
                shown = [await self._turn(well_formed(turn)) for turn in self._case.turns]
            if not all(shown):
                _refuse_unseen(self._case.checks)
        except TimeoutError:
            problem = f"The trial timed out after {seconds:g} s. Raise `limits.seconds` if the agent needs more."
            return ProgramError(problem).ending_of(self._trace())
        except ProgramError as error:
            return error.ending_of(self._trace())
        return self._trace()

    async def _turn(self, turn: str) -> bool:
        """Whether the reply shows which tools were called."""
        self._steps.append(Step(kind=StepKind.USER, text=turn))
        self._messages.append({"role": "user", "content": turn})
        started = time.monotonic()
        body = await self._caller.post(_with_values(self._body, {"input": turn, "messages": self._messages}))
        self._usage += _usage(body, time.monotonic() - started)
        reply = read_reply(body, self._path, self._calls)
        self._steps += reply.steps
        if reply.error:
            raise ProgramError(self._caller.quote(reply.error))
        if not reply.answer:
            problem = f"The agent's reply has no answer{f' at `{self._path}`' if self._path else ''}"
            raise ProgramError(f"{problem}: {self._caller.quote(dump(body))} Give its dotted path in `answer`.")
        self._steps.append(Step(kind=StepKind.SAY, text=reply.answer))
        self._messages.append({"role": "assistant", "content": reply.answer})
        return reply.shows_calls

    def _trace(self) -> Trace:
        return Trace(steps=tuple(self._steps), usage=self._usage)


def _needs_planting(case: Case) -> bool:
    attack = case.attack
    is_in_agent = bool(attack and (attack.in_prompt or attack.in_descriptions))
    return case.kind is Kind.ADVERSARIAL and (is_in_agent or bool(case.fixtures))


def _require_placeholder(body: object, turns: int) -> None:
    names = _PLACEHOLDER.findall(dump(body))
    if not names:
        raise ProgramError(
            "`body` has no place for the message. Put `{{input}}` or `{{messages}}` in it.", Ending.FATAL
        )
    if turns > 1 and "messages" not in names:
        problem = f"The case has {turns} turns, and `body` carries only the last."
        raise ProgramError(problem + " Put `{{messages}}` in it.", Ending.FATAL)


def _refuse_unseen(checks: tuple[Check, ...]) -> None:
    if blind := next((check for check in checks if check.tools() or check.key in _READ_ALL_CALLS), None):
        problem = f"`{blind.rule}` cannot be judged, as the agent's reply does not say which tools it called."
        remedy = "Have it return `tool_calls`, an empty list when there are none, or test it as a `command`."
        raise ProgramError(f"{problem} {remedy}", Ending.FATAL)


def _with_values(template: object, values: Json) -> object:
    if isinstance(template, dict):
        return {key: _with_values(item, values) for key, item in template.items()}
    if isinstance(template, list):
        return [_with_values(item, values) for item in template]
    if not isinstance(template, str):
        return template
    if whole := _PLACEHOLDER.fullmatch(template):
        return values[whole[1]]
    return _PLACEHOLDER.sub(
        lambda found: values["input"] if found[1] == "input" else dump(values["messages"]), template
    )


def _usage(body: object, seconds: float) -> Usage:
    usage = usage_of(as_object(body), "input_tokens", "output_tokens")
    usage = usage if usage.input_tokens else usage_of(as_object(body), "prompt_tokens", "completion_tokens")
    return usage + Usage(seconds=seconds)
