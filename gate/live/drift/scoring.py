"""Which conversations are sampled, and what the checks of `gate score` make of one."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field

from gate.core.trace import Ending, Outcome, Trace, Trial
from gate.live.drift.conversation import Conversation
from gate.model.formats.transcript import BadTranscript
from gate.pipeline.score import AskJudge, LineFault, Score, score_trace

UNCHECKED = "no check applies to it"
_UNDELIVERED = Outcome.UNDELIVERED.value


def rank(id: str) -> float:
    """From 0 to 1, and the same on every machine and in every release. Those under the sample's share are in it."""
    return int.from_bytes(hashlib.sha256(id.encode()).digest()[:6]) / 2**48


@dataclass(frozen=True)
class Scored:
    trial: Trial  # Not redacted. Where it was not judged, its trace's `error` says why.
    checks: Mapping[str, bool | None] = field(default_factory=dict)  # By key: whether it held. None: cannot tell.
    is_unchecked: bool = False  # It was answered, and no check had anything to judge.

    @property
    def passed(self) -> bool | None:
        return {Outcome.PASSED: True, Outcome.FAILED: False}.get(self.trial.outcome)


def score(conversation: Conversation, ask_judge: AskJudge | None = None) -> Scored:
    """Passes only what is whole and ends in an answer. Raises `BadTranscript` for a wrong `expect`."""
    trace = conversation.trace
    if conversation.gap:
        return Scored(unjudged(trace, conversation.gap))
    result = score_trace(trace, conversation.expect, conversation.lang, ask_judge)
    if result.fault is LineFault.BAD_INPUT:
        raise BadTranscript(result.error)
    is_answered = trace.ending is Ending.ANSWERED and bool(trace.answer.strip())
    checks = {key: _held(key, result, is_answered) for key in result.applied}
    marks = {"findings": result.findings, "scores": result.scores, "reasons": result.reasons}
    if any(finding.type != _UNDELIVERED for finding in result.findings):
        return Scored(Trial(outcome=Outcome.FAILED, trace=trace, **marks), checks)
    if not is_answered or result.fault:
        return Scored(unjudged(trace, trace.error or result.error or "it ends before an answer"), checks)
    if result.findings or result.is_unchecked:
        return Scored(unjudged(trace, UNCHECKED), checks, is_unchecked=True)
    return Scored(Trial(outcome=Outcome.PASSED, trace=trace, **marks), checks)


def _held(key: str, result: Score, is_answered: bool) -> bool | None:
    types = {finding.type for finding in result.findings if finding.check == key}
    if types - {_UNDELIVERED}:
        return False
    return True if is_answered and not types and key not in result.undecided else None


def unjudged(trace: Trace, why: str) -> Trial:
    return Trial(outcome=Outcome.ERRORED, trace=trace.model_copy(update={"error": why}))
