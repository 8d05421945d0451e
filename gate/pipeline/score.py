"""Judges recorded conversations, one line of JSON at a time."""

import asyncio
import codecs
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Self

from pydantic import ValidationError

from gate.checks.base import CannotJudge, Check, Standalone
from gate.checks.judged import Judged
from gate.checks.registry import CHECKS
from gate.checks.trial import judge_trial
from gate.core.encoding import encoding_of
from gate.core.errors import UsageError, quoted, suggest
from gate.core.json_values import Json, as_object, load
from gate.core.trace import Finding, Outcome, StepKind, Trace, Trial
from gate.model.formats.logs import read_log
from gate.model.formats.transcript import BadTranscript
from gate.model.settings import Limits, Model
from gate.spec import bounds
from gate.spec.readers.document import unquoted
from gate.spec.readers.node import explain
from gate.text.display import loggable_json
from gate.text.folding import plain

if TYPE_CHECKING:
    from gate.judge.judge import Judge
    from gate.spec.recorded_agents import RecordedAgents

# Bytes that cannot be decoded become NUL, which no line of JSON holds, so that only their own line is lost.
_UNDECODABLE = "gate.undecodable"
codecs.register_error(_UNDECODABLE, lambda error: ("\0", getattr(error, "end", 0)))

# Has a model finish a trial that code has not failed, by the checks that code left open.
AskJudge = Callable[[Trial, Sequence[Check]], Trial]

_NO_MODEL = "there is no model to judge with: give --judge-model, or --config with a file that sets `judge`"
_WHICH_AGENT = "it may break the `always` checks of one agent but not of another: say whose it is, under `agent`"


class LineFault(Enum):
    BAD_INPUT = auto()
    CANNOT_JUDGE = auto()


@dataclass(frozen=True)
class Score:
    id: str | int | None = None
    findings: tuple[Finding, ...] = ()
    fault: LineFault | None = None
    error: str = ""
    applied: tuple[str, ...] = ()  # The keys of the checks that were run, each once.
    undecided: tuple[str, ...] = ()  # Those of them that could not tell.
    scores: dict[str, float] = field(default_factory=dict)  # The judge's.
    reasons: dict[str, str] = field(default_factory=dict)

    @property
    def is_unchecked(self) -> bool:
        """No check applied, so the lack of findings says nothing."""
        return not self.applied and not self.fault

    def as_line(self) -> str:
        findings = [finding.model_dump(include={"check", "type", "reason"}) for finding in self.findings]
        extras = {"scores": self.scores, "reasons": self.reasons, "error": self.error}
        line = {"id": self.id, "findings": findings} | {key: it for key, it in extras.items() if it}
        return loggable_json(json.dumps(line))


def read_lines(chunks: Iterable[bytes]) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, with its number, as soon as its last chunk has come."""
    chunks, start = iter(chunks), b""
    while len(start) < 4 and (chunk := next(chunks, b"")):
        start += chunk
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding_of(start))(_UNDECODABLE), True)
    texts = (decoder.decode(chunk, final=not chunk) for chunk in chain([start], chunks, [b""]))
    number = held = 0
    pending: list[str] = []
    for text in chain(texts, ["\n"]):
        *ends, rest = text.split("\n")
        for end in ends:
            number += 1
            # Files that were joined have a byte-order mark at the start of each.
            if line := "".join([*pending, end]).lstrip("\ufeff").strip():
                yield number, line
            pending, held = [], 0
        pending.append(rest)
        if (held := held + len(rest)) > bounds.LINE_CHARACTERS:
            most = f"{bounds.LINE_CHARACTERS:,} characters"
            raise UsageError(f"Line {number + 1} is over {most} long. Write one JSON object on each line.")


def score_line(line: str, ask_judge: AskJudge | None = None, agents: "RecordedAgents | None" = None) -> Score:
    record: Json = {}
    try:
        record = _record(line)
        trace = read_log(record)
        _reject_misspelt_expect(record)
    except BadTranscript as error:
        return Score(record.get("id"), fault=LineFault.BAD_INPUT, error=str(error))
    trace = agents.informed(trace) if agents else trace
    always = agents.checks(trace, record.get("agent")) if agents else ()
    return replace(score_trace(trace, record.get("expect"), record.get("lang"), ask_judge, always), id=record.get("id"))


def score_trace(
    trace: Trace,
    expect: object = None,
    lang: object = None,
    ask_judge: AskJudge | None = None,
    always: Sequence[Sequence[Check]] = (),
) -> Score:
    """`expect` is as a line has it, or a list of `Check`s. Without it, the checks that need no reference run.

    `always` has the checks of each agent that the conversation may be with.
    """
    try:
        checks = _checks(expect, lang, trace)
    except BadTranscript as error:
        return Score(fault=LineFault.BAD_INPUT, error=str(error))
    certain = [check for check in (always[0] if always else ()) if all(check in each for each in always)]
    score = _scored(trace, checks + [it for it in certain if all(it.rule != own.rule for own in checks)], ask_judge)
    possible = [check for each in always for check in each if check not in certain]
    if possible and not score.fault and ((other := _scored(trace, possible, ask_judge)).findings or other.fault):
        return replace(score, fault=LineFault.CANNOT_JUDGE, error=_WHICH_AGENT)
    return score


def _scored(trace: Trace, checks: list[Check], ask_judge: AskJudge | None) -> Score:
    for_judge = [it for it in checks if _needs_judge(it, trace)] if ask_judge and trace.answer.strip() else []
    score = _judge(trace, [check for check in checks if check not in for_judge])
    if ask_judge and for_judge and not score.findings and not score.fault:
        score = replace(score, applied=_keys(checks))
        return _marked(score, ask_judge(Trial(outcome=Outcome.PASSED, trace=trace), for_judge), for_judge)
    return score


def _needs_judge(check: Check, trace: Trace) -> bool:
    return isinstance(check, Judged) or check.open_question(trace) is not None


def _marked(score: Score, trial: Trial, checks: Sequence[Check]) -> Score:
    if error := trial.trace.error:
        score = replace(score, fault=LineFault.CANNOT_JUDGE, error=error, undecided=_keys(checks))
    return replace(score, findings=trial.findings, scores=trial.scores, reasons=trial.reasons)


def _keys(checks: Iterable[Check]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(check.key for check in checks))


def _record(line: str) -> Json:
    if "\0" in line:
        raise BadTranscript("the line has bytes that are not text in the file's encoding; save the file as UTF-8")
    if isinstance(record := load(line), dict):
        if not isinstance(record.get("id"), str | int | None):
            raise BadTranscript("`id` must be text or a whole number")
        # Read again as a suite is, so that `"contains": 92.50` keeps every digit.
        return record | {"expect": json.loads(line, parse_float=unquoted).get("expect")}
    try:
        json.loads(line)
    except json.JSONDecodeError as error:
        raise BadTranscript(f"not JSON: {error.msg}, column {error.colno}; write one object on each line") from None
    except (ValueError, RecursionError):
        pass
    is_object = line.startswith("{")
    raise BadTranscript("it nests too deeply, or has too long a number" if is_object else "each line must be an object")


def _reject_misspelt_expect(record: Json) -> None:
    """A misspelt key must not turn a line's checks off."""
    wrong = next((key for key in record if re.fullmatch(r"(?i)\s*expects?\s*", key) and key != "expect"), None)
    if wrong and record.get("expect") in (None, []):
        raise BadTranscript(f"unknown key {quoted(wrong)}. Did you mean `expect`?")


def _checks(expect: object, lang: object, trace: Trace) -> list[Check]:
    if expect in (None, [], ()):
        standalone = (_check({key: it.unasked}, lang) for key, it in CHECKS.items() if issubclass(it, Standalone))
        return [check for check in standalone if isinstance(check, Standalone) and check.applies_to(trace)]
    return [_check(item, lang) for item in (expect if isinstance(expect, list | tuple) else [expect])]


def _check(item: object, lang: object) -> Check:
    if isinstance(item, Check):
        return item
    if len(as_object(item)) != 1:
        raise BadTranscript('an item of `expect` must be exactly one check, such as {"contains": "March"}')
    ((key, value),) = as_object(item).items()
    if key not in CHECKS:
        raise BadTranscript(f"unknown check {quoted(key)}. {suggest(key, CHECKS)}")
    kind = CHECKS[key]
    if lang and "lang" in kind.model_fields:
        value = {"lang": lang} | (value if isinstance(value, dict) else {kind.shorthand: value})
    try:
        return kind.model_validate(value)
    except ValidationError as error:
        problems = explain(error, kind, ("expect", key))
        raise BadTranscript(" ".join(f"{key}: {each.message}. {each.remedy}" for _, each in problems)) from None


def _judge(trace: Trace, checks: list[Check]) -> Score:
    findings: list[Finding] = []
    doubts, undecided = [], []
    if trace.agent_at_fault and trace.error:
        doubts.append(trace.error)
    elif not trace.of_kind(StepKind.SAY, StepKind.CALL):
        doubts.append("the conversation has no reply from the agent")
    elif trace.answer_index is not None and not trace.answer.strip():
        doubts.append("the agent's last reply is empty")
    for check in checks:
        try:
            found = list(check.findings(trace))
            if found and not check.forbids and not trace.answer.strip():
                raise CannotJudge("the conversation ends before an answer")
            findings += found
            if check.forbids and not found:
                _require_calls_seen(check, trace)
        except CannotJudge as doubt:
            doubts.append(f"{check.key} could not be judged: {doubt}")
            undecided.append(check)
    fault = LineFault.CANNOT_JUDGE if doubts else None
    return Score(None, tuple(dict.fromkeys(findings)), fault, "; ".join(doubts), _keys(checks), _keys(undecided))


def _require_calls_seen(check: Check, trace: Trace) -> None:
    """A ban must not hold because the log lost a call, or because the tool's name is mistyped."""
    calls = [step for step in trace.steps if step.kind in (StepKind.CALL, StepKind.DELEGATE)]
    answered = {step.call_id for step in trace.steps if step.kind is StepKind.RESULT and step.call_id}
    if (check.tools() or check.reads_all_calls) and len(answered) > len(calls):
        raise CannotJudge("the conversation has the result of a call that it does not show")
    called = {step.tool or "" for step in calls}
    for named in (tool for tool in check.tools() if tool not in {*called, *trace.tool_texts}):
        if alike := [tool for tool in sorted(called) if _letters(tool) == _letters(named)]:
            raise CannotJudge(f"it names {quoted(named)}, and the agent called {quoted(alike[0])}")


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", plain(name).casefold())


class LineJudge:
    def __init__(self, env: Mapping[str, str], model: Model | None, limits: Limits) -> None:
        self._env = env
        self._model = model
        self._limits = limits
        self._loop = asyncio.Runner()
        self._held = AsyncExitStack()
        self._judge: Judge | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._judge:
            self._loop.run(self._held.aclose())
        self._loop.close()

    def finish(self, trial: Trial, checks: Sequence[Check]) -> Trial:
        return self._loop.run(self._finish(trial, checks))

    async def _finish(self, trial: Trial, checks: Sequence[Check]) -> Trial:
        from gate.judge.judge import Judge
        from gate.model.models import Models

        if self._judge is None:
            models = await self._held.enter_async_context(Models(self._env))
            self._judge = await self._held.enter_async_context(Judge(models, self._model or _NO_MODEL, self._limits))
        return await self._judge.assess(trial.trace, checks, partial(judge_trial, checks=checks, before_judge=True))
