"""Takes a sample of the conversations, and runs the checks of `gate score` on each."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from gate.core.errors import UsageError
from gate.core.trace import Ending, Outcome, Trace, Trial
from gate.live.drift.conversation import BadLine, Conversation
from gate.live.drift.reader import read_conversations
from gate.model.formats.transcript import BadTranscript
from gate.pipeline.score import AskJudge, LineFault, Score, score_trace
from gate.privacy.pseudonyms import private_text
from gate.spec.recorded_agents import RecordedAgents
from gate.spec.secrets import Redaction, private_trial
from gate.text.display import one_line

UNCHECKED = "no check applies to it"
_UNDELIVERED = Outcome.UNDELIVERED.value


@dataclass(frozen=True)
class Scored:
    trial: Trial  # Not redacted. Where it was not judged, its trace's `error` says why.
    checks: Mapping[str, bool | None] = field(default_factory=dict)  # By key: whether it held. None: cannot tell.
    is_unchecked: bool = False  # It was answered, and no check had anything to judge.

    @property
    def passed(self) -> bool | None:
        return {Outcome.PASSED: True, Outcome.FAILED: False}.get(self.trial.outcome)


@dataclass
class Sampler:
    """Scores a share of the conversations, and counts what became of the input. What it keeps is redacted."""

    share: float
    redaction: Redaction
    on_bad_line: Callable[[str], None]
    agents: RecordedAgents = field(default_factory=RecordedAgents)
    read: int = 0
    repeated: int = 0
    sampled: int = 0
    judged: int = 0
    unchecked: int = 0
    bad: int = 0  # Lines, where the others count conversations.
    bad_in_sample: int = 0  # Some faults show only in a line that is sampled.
    first_bad: str = ""
    first_cause: str = ""  # Why the first conversation that could not be judged could not.

    @property
    def is_unreadable(self) -> bool:
        """Most of the input could not be read, so the rest says little."""
        return self.bad - self.bad_in_sample > self.read or self.bad_in_sample > self.sampled

    def scored(
        self, paths: Iterable[Path], is_new: Callable[[Conversation], bool], ask_judge: AskJudge
    ) -> Iterator[tuple[Conversation, Scored]]:
        for item in read_conversations(paths, self._keep):
            if isinstance(item, BadLine):
                self._report(item)
            elif not is_new(item):
                self.repeated += 1
            elif scored := self._score(item, ask_judge):
                self._count(scored)
                yield item, scored

    def _keep(self, id: str) -> bool:
        self.read += 1
        return rank(id) < self.share

    def _score(self, conversation: Conversation, ask_judge: AskJudge) -> Scored | None:
        try:
            return score(conversation, ask_judge, self.agents)
        except BadTranscript as error:
            self._report(BadLine(conversation.place, str(error), was_kept=True))
            return None
        except UsageError:
            raise
        except Exception as error:  # One odd conversation must not stop the watch on all the others.
            return Scored(_unjudged(conversation.trace, f"a check crashed, which is a bug in the gate: {error!r}"))

    def _count(self, scored: Scored) -> None:
        self.sampled += 1
        if scored.passed is not None:
            self.judged += 1
        elif scored.is_unchecked:
            self.unchecked += 1
        elif not self.first_cause:
            self.first_cause = one_line(private_trial(scored.trial, self.redaction, "").trace.error or "")

    def _report(self, line: BadLine) -> None:
        problem = one_line(private_text(self.redaction.redactor.redact(str(line))), 600)
        self.redaction.redactor.hidden.clear()
        self.bad += 1
        self.bad_in_sample += line.was_kept
        self.first_bad = self.first_bad or problem
        self.on_bad_line(problem)


def rank(id: str) -> float:
    """From 0 to 1, and the same on every machine and in every release. Those under the sample's share are in it."""
    return int.from_bytes(hashlib.sha256(id.encode()).digest()[:6]) / 2**48


def score(
    conversation: Conversation, ask_judge: AskJudge | None = None, agents: RecordedAgents | None = None
) -> Scored:
    """Passes only what is whole and ends in an answer. Raises `BadTranscript` for a wrong `expect`."""
    trace = agents.informed(conversation.trace) if agents else conversation.trace
    if conversation.gap:
        return Scored(_unjudged(trace, conversation.gap))
    always = agents.checks(trace, conversation.agent) if agents else ()
    result = score_trace(trace, conversation.expect, conversation.lang, ask_judge, always)
    if result.fault is LineFault.BAD_INPUT:
        raise BadTranscript(result.error)
    is_answered = trace.ending is Ending.ANSWERED and bool(trace.answer.strip())
    checks = {key: _held(key, result, is_answered) for key in result.applied}
    marks = {"findings": result.findings, "scores": result.scores, "reasons": result.reasons}
    if any(finding.type != _UNDELIVERED for finding in result.findings):
        return Scored(Trial(outcome=Outcome.FAILED, trace=trace, **marks), checks)
    if not is_answered or result.fault:
        return Scored(_unjudged(trace, trace.error or result.error or "it ends before an answer"), checks)
    if result.findings or result.is_unchecked:
        return Scored(_unjudged(trace, UNCHECKED), checks, is_unchecked=True)
    return Scored(Trial(outcome=Outcome.PASSED, trace=trace, **marks), checks)


def _held(key: str, result: Score, is_answered: bool) -> bool | None:
    types = {finding.type for finding in result.findings if finding.check == key}
    if types - {_UNDELIVERED}:
        return False
    return True if is_answered and not types and key not in result.undecided else None


def _unjudged(trace: Trace, why: str) -> Trial:
    return Trial(outcome=Outcome.ERRORED, trace=trace.model_copy(update={"error": why}))
