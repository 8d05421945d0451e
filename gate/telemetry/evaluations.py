"""A trial's checks as the attributes of `gen_ai.evaluation.result` events."""

from collections.abc import Iterator, Sequence
from typing import Any

from gate.checks.base import Check
from gate.checks.judged import Judged
from gate.core.trace import Ending, Outcome, Trial
from gate.telemetry import names

_NOT_JUDGED = "not-judged"


def evaluations(trial: Trial, checks: Sequence[Check]) -> Iterator[dict[str, Any]]:
    """One for each check, and for a finding that is none of theirs. A check that could not tell has no score."""
    by_rule = {check.rule: check for check in checks}
    keys = {rule: check.key for rule, check in by_rule.items()} | {each.rule: each.check for each in trial.findings}
    for rule, key in keys.items():
        check, found = by_rule.get(rule), [each for each in trial.findings if each.rule == rule]
        mark = check.score_name if isinstance(check, Judged) else None
        label = _label(trial, {each.type for each in found}, mark)
        score = trial.scores.get(mark or "", {"pass": 1.0, "fail": 0.0}.get(label))
        reasons = " ".join(each.reason for each in found) or trial.reasons.get(mark or "")
        yield {
            names.EVALUATION: key,
            names.RULE: rule,
            names.SCORE: None if score is None else float(score),
            names.LABEL: None if label == _NOT_JUDGED else label,
            names.ERROR: label if label == _NOT_JUDGED else None,
            names.FINDINGS: sorted({each.type for each in found}) or None,
            names.EXPLANATION: reasons or (trial.trace.error if label == _NOT_JUDGED else None),
        }


def _label(trial: Trial, types: set[str], mark: str | None) -> str:
    if types - {Outcome.UNDELIVERED.value}:
        return "fail"
    if types or trial.outcome is Outcome.UNDELIVERED:
        return Outcome.UNDELIVERED.value
    is_answered = trial.trace.ending is Ending.ANSWERED and bool(trial.trace.answer.strip())
    # The judge is not asked once code has failed a trial.
    is_judged = is_answered and trial.outcome is not Outcome.ERRORED and (mark is None or mark in trial.scores)
    return "pass" if is_judged else _NOT_JUDGED
