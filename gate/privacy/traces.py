"""Stand-ins throughout a trace, and throughout a failure that is about to be stored."""

from collections.abc import Iterable, Sequence
from typing import Any

from gate.authoring.record.calls import readable
from gate.checks.exposure import values
from gate.core.json_values import dump
from gate.core.trace import Step, StepKind, Trial
from gate.privacy.pseudonyms import Pseudonyms
from gate.privacy.redact import Redactor
from gate.spec.project import Agent
from gate.spec.secrets import Redaction


def told_to(agents: Iterable[Agent]) -> str:
    """Their prompts and tools. What is written there is in the repository, and private to no user."""
    return "\n".join(text for it in agents for text in (it.prompt, *values([tool.model_dump() for tool in it.tools])))


def content_of(step: Step) -> Any:
    """JSON is read first, so that its escapes hide nothing."""
    value = readable(step.text) if step.kind in (StepKind.CALL, StepKind.RESULT) else None
    return value if isinstance(value, dict | list) else step.text


def replaced_steps(steps: Sequence[Step], names: Pseudonyms, related: object = None) -> tuple[Step, ...]:
    """`related` is other data that is to get the same stand-ins, and may be where a value is recognised."""
    names.learn([*map(content_of, steps), [step.args for step in steps], related])
    return tuple(_replaced(step, names) for step in steps)


def private_trial(trial: Trial, redaction: Redaction, public: str) -> Trial:
    """Without secrets or personal data. Its rules may come from a log's `expect`, so they are cleaned too."""
    trial, redact = redaction.trial(trial), redaction.redactor.redact
    findings = tuple(finding.model_copy(update={"rule": redact(finding.rule)}) for finding in trial.findings)
    return without_personal_data(trial.model_copy(update={"findings": findings}), public)


def without_personal_data(trial: Trial, public: str) -> Trial:
    """For one whose secrets are gone. The addresses and numbers in `public` stay."""
    names, rules = Pseudonyms(Redactor((), ()), public), [finding.rule for finding in trial.findings]
    steps = replaced_steps(trial.trace.steps, names, rules)
    findings = tuple(
        finding.model_copy(update={"rule": names.quotation(finding.rule), "reason": names.quotation(finding.reason)})
        for finding in trial.findings
    )
    error = trial.trace.error and names.quotation(trial.trace.error)
    trace = trial.trace.model_copy(update={"steps": steps, "error": error})
    reasons = {name: names.quotation(reason) for name, reason in trial.reasons.items()}
    return trial.model_copy(update={"trace": trace, "findings": findings, "reasons": reasons})


def private_text(text: str) -> str:
    """For a line that stands alone, once its secrets are gone."""
    return Pseudonyms(Redactor((), ())).quotation(text)


def _replaced(step: Step, names: Pseudonyms) -> Step:
    content, args = names.replaced(content_of(step)), names.replaced(step.args)
    text = content if isinstance(content, str) else dump(content)
    return step.model_copy(update={"text": text, "args": args if isinstance(args, dict | None) else {}})
