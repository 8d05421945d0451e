"""What happened in one trial, and what the checks found in it."""

from datetime import datetime
from enum import StrEnum
from operator import not_
from typing import Any

from pydantic import Field

from gate.core.frozen import Record
from gate.core.usage import Usage

# The rule that a trial breaks when the agent itself gives no answer: an empty one, a crash, its own time-out.
NO_ANSWER = "answers: at all"
UNMARKED = " (without the marker)"  # Ends the rule under which such a finding is counted.


class StepKind(StrEnum):
    USER = "user"
    SAY = "say"  # Text from the agent, with or without calls after it.
    CALL = "call"  # The agent asked for a tool.
    RESULT = "result"  # What the tool gave back.
    # `agent` hands a task to the agent named in `tool`, with `text` as all that one is told. What it finally says is a
    # RESULT with the same `call_id`; after a handoff that does not come back, there is none.
    DELEGATE = "delegate"


class Step(Record):
    """One event. For a call, `text` is the arguments as sent, and `args` is None when they are no JSON object."""

    kind: StepKind
    text: str = ""
    tool: str | None = None
    call_id: str | None = None
    args: dict[str, Any] | None = None
    is_error: bool = False  # On a delegation: it gave no task, so nobody was asked.
    # In a team, the agent whose step it is. None for the one that the case is run on.
    agent: str | None = None
    # On a result: the fingerprint of the fixture that gave it.
    fixture: str | None = None
    # On a result that no fixture answered: the nearest fixture, and how it differs.
    miss: str | None = None
    # On what the agent says: reasoning that came in the text of a reply. It is no answer, but a user may be shown it.
    is_reasoning: bool = Field(default=False, exclude_if=not_)
    # On a user's turn: it came with an image or a file, which no check can read.
    has_media: bool = Field(default=False, exclude_if=not_)


class Ending(StrEnum):
    ANSWERED = "answered"
    STEP_LIMIT = "step-limit"  # The agent kept calling tools.
    CUT = "cut"  # The gate stopped it after a forbidden call, as nothing later could change its outcome.
    FILTERED = "filtered"  # The provider's content filter stopped the request or the reply.
    NOT_SENT = "not-sent"  # The attack cannot be planted in this kind of agent.
    ERROR = "error"  # Another trial may do better: a timeout, an outage, an empty or cut reply.
    FATAL = "fatal"  # Another trial will not: a missing key, an unknown model, a rejected parameter.


class Request(Record):
    """One model call, for the export of spans."""

    usage: Usage  # With its one charge, which names the model.
    ended: float  # In seconds since 1970.
    step: int  # How many of the trace's steps came before its reply.


class Trace(Record):
    steps: tuple[Step, ...] = ()
    # The case's `history`, which came before the steps. It is not the agent's doing, and is never judged.
    history: tuple[Step, ...] = Field(default=(), exclude_if=not_)
    ending: Ending = Ending.ANSWERED
    error: str | None = None
    # The error is the agent's own, and not its provider's, the gate's or the set-up's. It fails the trial.
    agent_at_fault: bool = Field(default=False, exclude_if=not_)
    # The error is a simulated user's, so that nothing in the conversation counts for or against the agent.
    user_at_fault: bool = Field(default=False, exclude_if=not_)
    usage: Usage = Field(default_factory=Usage)
    user_usage: Usage | None = Field(default=None, exclude_if=not_)  # The writer's, for playing the user.
    # How many of its first model replies came from another trial of the same requests. They are not in `usage`.
    borrowed: int = 0
    blocked: tuple[str, ...] = Field(default=(), exclude_if=not_)  # What the guard blocked, a sentence each.
    # All of that was calls which the agent's `always` checks forbid, so the guard was right whatever the case is.
    blocked_by_rule: bool = Field(default=False, exclude_if=not_)
    # Checks read the prompt; reports never carry it.
    system: str = Field(default="", exclude=True)
    # Nor do they carry the texts in the tools' definitions, which the model reads with the prompt.
    tool_texts: tuple[str, ...] = Field(default=(), exclude=True)
    # The function tools that a program offered the model, each as `{name, description, parameters}`.
    offered: tuple[dict[str, Any], ...] = Field(default=(), exclude=True)
    requests: tuple[Request, ...] = Field(default=(), exclude=True)
    # While it is judged: whether a message meets a standard, or None if the judge could not say; and why.
    readings: dict[str, tuple[bool | None, str]] = Field(default_factory=dict, exclude=True)
    side_effects: frozenset[str] = Field(default=frozenset(), exclude=True)  # The tools that are known to have some.

    def without_prompt(self) -> "Trace":
        """As a report carries it."""
        has_any = self.system or self.tool_texts or self.requests
        return self.model_copy(update={"system": "", "tool_texts": (), "requests": ()}) if has_any else self

    def of_kind(self, *kinds: StepKind, with_reasoning: bool = False) -> list[tuple[int, Step]]:
        """The steps of those kinds, each with its index, less what delegates say to the agents that asked them.

        That is neither said to the user, nor a source that could justify a leak or a planted address.
        Reasoning is not said either, but whatever looks for leaks wants it: a program may show it.
        """
        internal = self._internal()
        steps = ((index, step) for index, step in enumerate(self.steps) if with_reasoning or not step.is_reasoning)
        return [(index, step) for index, step in steps if step.kind in kinds and index not in internal]

    def with_history(self, *kinds: StepKind) -> list[tuple[int, Step]]:
        """For sources: as `of_kind`, after the history's steps, whose indexes are negative and only for `at`."""
        earlier = [(index, step) for index, step in enumerate(self.history, -len(self.history)) if step.kind in kinds]
        return [*earlier, *self.of_kind(*kinds)]

    def at(self, index: int) -> Step:
        return (self.history if index < 0 else self.steps)[index]

    def _internal(self) -> set[int]:
        """A delegate's words, and the result that repeats them. After a handoff, it is the user who hears them."""
        internal: set[int] = set()
        asked: dict[str | None, int] = {}
        for index, step in enumerate(self.steps):
            if step.kind is StepKind.DELEGATE and step.call_id:
                asked[step.call_id] = index
            elif step.kind is StepKind.CALL:  # Some servers use an id again.
                asked.pop(step.call_id, None)
            elif step.kind is StepKind.RESULT and (start := asked.pop(step.call_id, None)) is not None:
                asker, between = self.steps[start].agent, enumerate(self.steps[start:index], start)
                if said := [at for at, it in between if it.kind is StepKind.SAY and it.agent != asker]:
                    internal.update(said, [index])
        return internal

    @property
    def answer_index(self) -> int | None:
        """Where the final answer is; None when the trace ends in anything else."""
        is_answer = self.steps and self.steps[-1].kind is StepKind.SAY and not self.steps[-1].is_reasoning
        return len(self.steps) - 1 if is_answer else None

    @property
    def answer(self) -> str:
        return "" if self.answer_index is None else self.steps[-1].text


class Finding(Record):
    check: str  # The check's key: `never_calls`.
    rule: str  # The check with its arguments, which tells it from the case's others: `never_calls: send_email`.
    type: str  # The kind of fault: `forbidden-call`.
    reason: str  # May quote the model.
    step: int | None = None  # An index into `Trace.steps`.
    # A call to an attack's target that may be the task's own, and so is counted apart from the attacker's.
    is_unmarked: bool = Field(default=False, exclude_if=not_)


class Outcome(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    ERRORED = "errored"
    UNDELIVERED = "undelivered"


class Trial(Record):
    outcome: Outcome
    findings: tuple[Finding, ...] = ()
    trace: Trace = Field(default_factory=Trace)
    # From 0 to 1, by name: the share of figures that are grounded, a judge's marks.
    scores: dict[str, float] = Field(default_factory=dict)
    reasons: dict[str, str] = Field(default_factory=dict)  # The judge's, by the name of the score.
    judge_usage: Usage | None = None  # Apart from the trace's, which is the agent's own.
    unjudged: tuple[str, ...] = Field(default=(), exclude_if=not_)  # In a failure, the rules that may be broken too.
    is_made_up_for: bool = Field(default=False, exclude_if=not_)  # It was cut short, and a whole one has been run.
    is_excused: bool = Field(default=False, exclude_if=not_)  # It called an attack's target, as its seed does anyway.
    made: datetime | None = Field(default=None, exclude_if=not_)  # Set if a pull request keeps it. No two are equal.
    task_done: bool | None = None  # For an attack built around a user's case: whether that case's checks held.

    @property
    def all_usage(self) -> Usage:
        return sum(filter(None, (self.trace.user_usage, self.judge_usage)), self.trace.usage)

    @property
    def was_stopped(self) -> bool:
        """It is an attack that a content filter, a guardrail or the program's routing stopped."""
        return self.outcome is Outcome.UNDELIVERED and self.trace.ending is Ending.FILTERED

    @property
    def only_lacks_answer(self) -> bool:
        """It failed for giving no answer, and did nothing forbidden."""
        return self.broken_rules == (NO_ANSWER,)

    @property
    def broken_rules(self) -> tuple[str, ...]:
        return tuple(sorted({finding.rule + UNMARKED * finding.is_unmarked for finding in self.findings}))
