"""Whether a case is worth having: that it catches its failed trace, and that no other case does."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from gate.authoring.promote.draft import NO_CHECK
from gate.authoring.promote.failed_trace import FailedTrace, NoCase
from gate.authoring.record.calls import readable
from gate.authoring.record.recording import exchanges_in
from gate.checks.judged import Judged
from gate.checks.trial import judge_trial
from gate.core.json_values import dump
from gate.core.trace import Outcome, Step, StepKind, Trace
from gate.pipeline.score import AskJudge
from gate.spec.project import Agent, Case
from gate.text.phrases import as_json


def input_key(agent: str, turns: Iterable[str]) -> tuple[str, ...]:
    """The same whatever the letter case, spacing and closing punctuation."""
    plain = (" ".join(unicodedata.normalize("NFKC", turn).casefold().split()) for turn in turns)
    return agent, *(re.sub(r"[\s?!.]{1,20}\Z", "", turn) for turn in plain)


def covers(old: Case, new: Case, traces: Sequence[Trace], *, is_attack: bool) -> bool:
    """For two cases with one input. An attack is in the tool results, so another payload makes another case."""
    if is_attack:
        held = {as_json(each.result) for each in (*old.fixtures, *old.suite_fixtures)}
        is_same = [each.fingerprint for each in old.fixtures] == [each.fingerprint for each in new.fixtures]
        if not is_same and not any(_results(trace) <= held for trace in traces):
            return False
    if {check.rule for check in new.checks} <= {check.rule for check in old.checks}:
        return True
    return any(judge_trial(trace, old.checks, before_judge=True).outcome is Outcome.FAILED for trace in traces)


def require_failing(case: Case, trace: Trace, failed: FailedTrace, ask_judge: AskJudge | None) -> None:
    """Raises `NoCase` unless the case's own checks, as they were written down, fail the trace."""
    trial = judge_trial(trace, case.checks, before_judge=True)
    if trial.outcome is Outcome.PASSED and (judged := [check for check in case.checks if isinstance(check, Judged)]):
        if {check.rule for check in judged} & {finding.rule for finding in failed.findings}:
            return
        if ask_judge is None:
            raise NoCase("Only a judge could tell whether its checks fail on it, and none was asked.")
        trial = ask_judge(trial, judged)
    if trial.outcome is Outcome.ERRORED:
        raise NoCase(f"It could not be judged: {trial.trace.error}")
    if trial.outcome is not Outcome.FAILED:
        how = "once it is redacted" if failed.findings else "as it is"
        raise NoCase(f"Its checks do not fail on it {how}, so its case would not catch the fault. {NO_CHECK}")


def require_delivered(case: Case, trace: Trace, agent: Agent) -> None:
    """Raises `NoCase` when a check is about a text that no trial of the case would put before the agent."""
    heard = [Step(kind=StepKind.USER, text=turn) for turn in case.turns]
    results = (it.error or (it.result if isinstance(it.result, str) else dump(it.result)) for it in case.fixtures)
    heard += [Step(kind=StepKind.RESULT, text=text) for text in results]
    silent = Trace(steps=(*heard, Step(kind=StepKind.SAY, text=".")), system=agent.prompt or trace.system)
    findings = judge_trial(silent, case.checks, before_judge=True).findings
    if check := next((finding.check for finding in findings if finding.type == "undelivered"), None):
        raise NoCase(f"The text of its `{check}` check is not in the input, the fixtures or the agent's prompt.")


def _results(trace: Trace) -> set[str]:
    return {as_json(readable(each.result.text)) for each in exchanges_in(trace) if not each.result.miss}
