"""Finds the failed traces in runs, in the history and in live conversations.

With `ids`, each source yields those and no others, even where no check has failed them.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from gate.authoring.promote.expectations import NoCase, of_correction
from gate.core.candidate import CaseSource
from gate.core.encoding import encoding_of
from gate.core.errors import UsageError
from gate.core.patterns import lazy_re
from gate.core.run import Run, Status
from gate.core.stored import read_run
from gate.core.trace import Finding, Outcome, Step, StepKind, Trace
from gate.live.drift.conversation import BadLine, Conversation
from gate.live.drift.reader import read_conversations
from gate.live.history.store import History
from gate.live.window import WindowSource
from gate.pipeline.score import AskJudge, LineFault, score_trace
from gate.spec.recorded_agents import RecordedAgents

_BAD_RATING = 2  # Of 5, or less.
_LONG = 1000  # Characters.
_RUN = lazy_re(r'\s*\{(?:\s*"version"\s*:\s*\d+\s*,)?\s*"verdict"\s*:.*"cases"\s*:', re.DOTALL)


@dataclass(frozen=True)
class FailedTrace:
    """It failed a check, was rated badly or was picked by hand. It may hold secrets and personal data."""

    id: str  # Of its case or conversation.
    trace: Trace
    source: CaseSource = CaseSource.PRODUCTION
    findings: tuple[Finding, ...] = ()
    expect: tuple[object, ...] = ()  # Its own checks, as a suite would write them.
    correction: str | None = None  # The right answer.
    lang: str | None = None
    agent: str | None = None
    is_corrected_by_hand: bool = False  # The correction is from whoever promotes it, and not from the log.
    is_made_up: bool = False  # Its private values have stand-ins already.


def from_files(
    paths: Iterable[Path], agents: RecordedAgents, ids: Collection[str] = (), ask_judge: AskJudge | None = None
) -> Iterator[FailedTrace | BadLine]:
    """Each is a run.json, or anything that `gate drift` reads. Raises `UsageError`."""
    for path in paths:
        if _is_run(path):
            yield from _from_run(read_run(path), ids)
        else:
            conversations = read_conversations([path], lambda id: not ids or id in ids)
            yield from _from_conversations(conversations, agents, ask_judge, are_picked=bool(ids))


def _from_run(run: Run, ids: Collection[str]) -> Iterator[FailedTrace]:
    if run.traces_withheld:
        raise UsageError("That run has no traces, as `report.traces` is false. Run the gate with it set to true.")
    for case in run.cases:
        trial = next((each for each in case.trials if each.outcome is Outcome.FAILED), None)
        if trial and (case.id in ids if ids else case.status is not Status.ACCEPTED):
            yield FailedTrace(case.id, trial.trace, CaseSource.FAILURE, trial.findings, agent=case.agent or None)


def from_history(history: History, config: str, ids: Collection[str] = ()) -> Iterator[FailedTrace | BadLine]:
    """The newest first. `config` is the path of gate.yml from the repository's root."""
    windows = history.windows(config=config)
    if not windows:
        raise UsageError(f"{history.name} has no window of {config}. Name the configuration with --config.")
    for bare in reversed(windows):
        window = history.window(bare.source, config, bare.id)
        source = CaseSource.PRODUCTION if bare.source is WindowSource.DRIFT else CaseSource.FAILURE
        for failure in window.failures if window else ():
            if failure.trial.outcome is not Outcome.FAILED or (ids and failure.id not in ids):
                continue
            if source is CaseSource.PRODUCTION and any(map(_is_cut, failure.trial.trace.steps)):
                yield BadLine(failure.id, "the history has only the start of its long texts. Promote it from the log.")
            else:
                trial = failure.trial
                yield FailedTrace(failure.id, trial.trace, source, trial.findings, is_made_up=failure.is_made_up)


def _from_conversations(
    conversations: Iterable[Conversation | BadLine],
    agents: RecordedAgents,
    ask_judge: AskJudge | None,
    *,
    are_picked: bool,
) -> Iterator[FailedTrace | BadLine]:
    for each in conversations:
        if isinstance(each, BadLine):
            yield each
            continue
        is_wanted = are_picked or (each.rating is not None and each.rating <= _BAD_RATING)
        each = replace(each, trace=agents.informed(each.trace))
        score = score_trace(each.trace, each.expect, each.lang, ask_judge, agents.checks(each.trace, each.agent))
        findings = tuple(finding for finding in score.findings if finding.type != "undelivered")
        if each.correction and not (is_wanted or findings or score.fault):
            # A log may give the right answer beside an answer that was right.
            is_wanted = _disagrees(each, each.correction, ask_judge)
        if score.fault is LineFault.BAD_INPUT:
            yield BadLine(each.place, score.error)
        elif each.gap and (is_wanted or findings):
            yield BadLine(each.place, f"the conversation is incomplete: {each.gap}")
        elif is_wanted or findings:
            expect = tuple(each.expect) if isinstance(each.expect, list) else (each.expect,) if each.expect else ()
            source = CaseSource.PRODUCTION
            yield FailedTrace(each.id, each.trace, source, findings, expect, each.correction, each.lang, each.agent)
        elif score.fault and (each.expect or agents.agents):
            yield BadLine(each.place, score.error)


def _disagrees(conversation: Conversation, correction: str, ask_judge: AskJudge | None) -> bool:
    """In doubt it does, so that the promotion says what stands in the way."""
    try:
        score = score_trace(conversation.trace, [of_correction(correction, conversation.lang)], None, ask_judge)
    except NoCase:
        return True
    return bool(score.findings or score.fault)


def _is_cut(step: Step) -> bool:
    return step.kind is not StepKind.SAY and len(step.text) > _LONG and step.text.endswith("…")


def _is_run(path: Path) -> bool:
    with suppress(OSError):  # The reader of conversations says why it cannot be read.
        if path.is_file():
            with path.open("rb") as file:
                start = file.read(1024)
            return path.name == "run.json" or bool(
                _RUN.match(start.decode(encoding_of(start), "ignore").lstrip("\ufeff"))
            )
    return False
