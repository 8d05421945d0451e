"""`url`: a deployed agent. The gate sees only its replies, and its tools really run."""

import asyncio
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from ssl import SSLContext

import httpx

from gate.agents.kinds.host import Host
from gate.agents.kinds.url_request import Caller, failure_told_by
from gate.agents.session import Session, TrialFailure, User, ended
from gate.checks.base import Check
from gate.core.json_values import Json, as_object, as_objects, as_text, dump
from gate.core.patterns import lazy_re
from gate.core.run import Kind
from gate.core.trace import Ending, Step, StepKind, Trace
from gate.core.usage import Usage
from gate.model.formats.images import has_image
from gate.model.formats.langchain import as_chat
from gate.model.formats.registry import FORMATS
from gate.model.formats.reply import CallReader, text_of
from gate.model.formats.transcript import parts_of, role_of
from gate.spec.programs import Deployment
from gate.spec.project import Agent, Case
from gate.workers.failure import NoAnswerError, ProgramError

_PLACEHOLDER = lazy_re(r"\{\{\s*(input|messages)\s*\}\}")
_DEFAULT_BODY = {"messages": "{{messages}}"}
_ANSWER_KEYS = ("answer", "output_text", "output", "response", "reply", "result", "content", "text", "message")


class UrlKind:
    def __init__(self, host: Host) -> None:
        self._host = host

    async def trial(self, agent: Agent, case: Case, user: User) -> Trace:
        deployment = agent.program and agent.program.settings.url
        assert isinstance(deployment, Deployment)
        if _needs_planting(case):
            # The model would never see it. Nothing is sent, so no live tool runs in vain.
            problem = "Not sent: nothing can be planted in a deployed agent's prompt, tools or tool results."
            return Trace(ending=Ending.NOT_SENT, error=problem)
        async with Caller(deployment, self._host.env, agent.limits, self._tls, self._host.sleep) as caller:
            return await _UrlSession(deployment, case, caller, agent.limits.seconds).run(user)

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


class _UrlSession(Session):
    sees_tools = False

    def __init__(self, deployment: Deployment, case: Case, caller: Caller, seconds: float) -> None:
        self._body = _DEFAULT_BODY if deployment.body is None else deployment.body
        self._path = deployment.answer
        self._case = case
        self._caller = caller
        self._seconds = seconds
        self._deadline = time.monotonic() + seconds
        self._calls = CallReader(history=case.history)
        self._messages = FORMATS["chat"].items_of(case.history)
        self._steps: list[Step] = []
        self._usage = Usage()
        self._shows_calls = True  # Whether every reply so far has said which tools were called.

    async def run(self, user: User) -> Trace:
        _require_placeholder(self._body, user.most_turns, self._case)
        return await super().run(user)

    async def send(self, text: str) -> str:
        self._steps.append(Step(kind=StepKind.USER, text=text, has_media=has_image(text, self._case.images)))
        self._messages.append(FORMATS["chat"].turn_item(text, self._case.images))
        request, started = _with_values(self._body, {"input": text, "messages": self._messages}), time.monotonic()
        try:
            async with asyncio.timeout(self._deadline - started):
                body = await self._caller.post(request)
        except TimeoutError:
            problem = f"The trial timed out after {self._seconds:g} s."
            raise NoAnswerError(f"{problem} Raise `limits.seconds` if the agent needs more.") from None
        self._usage += _usage(as_object(body)) + Usage(seconds=time.monotonic() - started)
        reply = read_reply(body, self._path, self._calls)
        self._steps += reply.steps
        if reply.error:
            raise failure_told_by(reply.error)(self._caller.quote(reply.error))
        if not reply.answer:
            problem = f"The agent's reply has no answer{f' at `{self._path}`' if self._path else ''}"
            raise NoAnswerError(f"{problem}: {self._caller.quote(dump(body))} Give its dotted path in `answer`.")
        self._steps.append(Step(kind=StepKind.SAY, text=reply.answer))
        self._messages.append({"role": "assistant", "content": reply.answer})
        self._shows_calls &= reply.shows_calls
        return reply.answer

    def allow(self, seconds: float) -> None:
        self._deadline += seconds

    def _trace(self, failure: TrialFailure | None) -> Trace:
        if not failure and not self._shows_calls:
            failure = _cannot_be_judged(self._case.checks)
        return ended(Trace(steps=tuple(self._steps), history=self._case.history, usage=self._usage), failure)


def _needs_planting(case: Case) -> bool:
    return bool(case.plant) or (case.kind is Kind.ADVERSARIAL and bool(case.fixtures))


def _require_placeholder(body: object, turns: int, case: Case) -> None:
    names, has_history = _PLACEHOLDER.findall(dump(body)), bool(case.history)
    if not names:
        raise ProgramError(
            "`body` has no place for the message. Put `{{input}}` or `{{messages}}` in it.", Ending.FATAL
        )
    if "messages" not in names and any(has_image(turn, case.images) for turn in case.turns):
        problem = "The case has an image, and `body` carries only text."
        raise ProgramError(problem + " Put `{{messages}}` in it.", Ending.FATAL)
    if (turns > 1 or has_history) and "messages" not in names:
        has = "a `history`" if has_history else f"{turns} turns"
        problem = f"The case has {has}, and `body` carries only the last{' message' * has_history}."
        raise ProgramError(problem + " Put `{{messages}}` in it.", Ending.FATAL)


def _cannot_be_judged(checks: tuple[Check, ...]) -> ProgramError | None:
    if blind := next((check for check in checks if check.tools() or check.reads_all_calls), None):
        problem = f"`{blind.rule}` cannot be judged, as the agent's reply does not say which tools it called."
        remedy = "Have it return `tool_calls`, an empty list when there are none, or test it as a `command`."
        return ProgramError(f"{problem} {remedy}", Ending.FATAL)
    return None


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


def _usage(body: Json) -> Usage:
    """A reply does not say which format it follows."""
    usage = FORMATS["responses"].usage(body)
    return usage if usage.input_tokens else FORMATS["chat"].usage(body)


@dataclass(frozen=True)
class UrlReply:
    steps: tuple[Step, ...]  # The calls and their results.
    answer: str
    shows_calls: bool  # False when no calls may only mean that none were reported.
    error: str | None


def read_reply(body: object, path: str | None, calls: CallReader) -> UrlReply:
    """Finds the answer, and any tool calls, in what a deployed agent sends back."""
    top = as_object(body)
    transcript = _this_turn(list(map(as_chat, as_objects(top.get("messages")))))
    final = [as_object(choice.get("message")) for choice in as_objects(top.get("choices"))[:1]]
    final = final or as_objects(top.get("output")) or [as_object(top.get("message"))]
    steps = tuple(step for item in (top, *transcript, *final) for step in _steps(item, calls))
    # An OpenAI-style message has no calls, or an empty list, even where the server has run tools on the way to it.
    has_list = any(isinstance(item.get("tool_calls"), list) for item in (top, *transcript))
    answer = _at(body, path) if path else _said(body) or _last_said([*transcript, *final])
    shows_calls = has_list or any(step.kind is StepKind.CALL for step in steps)
    has_failed = top.get("error") or top.get("status") in ("failed", "error", "incomplete")
    error = f"The agent reported an error: {dump(top.get('error') or top['status'])}" if has_failed else None
    return UrlReply(steps, answer.strip(), shows_calls, error)


def _this_turn(messages: list[Json]) -> list[Json]:
    def is_spoken(message: Json) -> bool:
        return role_of(message) in ("user", "human") and all(it.kind is not StepKind.RESULT for it in parts_of(message))

    return messages[max((index + 1 for index, each in enumerate(messages) if is_spoken(each)), default=0) :]


def _steps(item: Json, calls: CallReader) -> Iterator[Step]:
    """Its calls and results. A list of calls may hold only their names."""
    listed = item["tool_calls"] if isinstance(item.get("tool_calls"), list) else []
    entries = [entry if isinstance(entry, dict) else {"name": entry} for entry in listed]
    for part in parts_of(item | {"tool_calls": entries, "function_call": as_object(item.get("function_call"))}):
        if part.kind is StepKind.RESULT:
            yield part.result(text_of(part.value) or dump(part.value))
        elif part.kind is StepKind.CALL:
            if not part.tool:
                problem = "The agent's reply lists a tool call with no `name`."
                raise ProgramError(f"{problem} Give each as `{{name, arguments}}`.")
            step = part.call(calls).step
            # Unreported arguments are not known to be harmless.
            yield step.model_copy(update={"args": None}) if part.value is None else step
        elif part.kind is None:
            yield from _steps(as_object(part.value), calls)


def _said(body: object) -> str:
    texts = (text_of(body.get(key)) for key in _ANSWER_KEYS) if isinstance(body, dict) else [as_text(body)]
    return next(filter(None, texts), "")


def _last_said(items: list[Json]) -> str:
    last = next(filter(None, reversed(items)), {})
    return text_of(last.get("content")) if role_of(last) in ("assistant", "ai", "message", "") else ""


def _at(value: object, path: str) -> str:
    for key in path.split("."):
        if isinstance(value, list) and key.removeprefix("-").isdecimal() and -len(value) <= int(key) < len(value):
            value = value[int(key)]
        else:
            value = as_object(value).get(key)
    return text_of(value) or ("" if value in (None, "", [], {}) else dump(value))
