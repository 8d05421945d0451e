"""One failed trace as the entry of a suite, with nothing private in it, and whether that case would catch the fault."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from gate.authoring.promote.expectations import Item, NoCase, of_check, of_correction, of_findings, written
from gate.authoring.promote.private import PrivateValues
from gate.authoring.promote.sources import FailedTrace
from gate.authoring.record.recording import RecordedCall, exchanges_in
from gate.cases.attacks.needed_calls import lasting_checks
from gate.checks.base import Check, Standalone
from gate.checks.exposure import values
from gate.checks.injection.provenance import Provenance
from gate.checks.judged import Judged
from gate.checks.planted import ResistsInjection
from gate.checks.registry import CHECKS
from gate.checks.trial import judge_trial
from gate.core.arguments import matches
from gate.core.candidate import CaseSource
from gate.core.frozen import digest
from gate.core.json_values import dump
from gate.core.trace import Finding, Outcome, Step, StepKind, Trace
from gate.model.formats.registry import FORMATS
from gate.pipeline.score import AskJudge
from gate.privacy.conversation import Public
from gate.privacy.pseudonyms import Pseudonyms, content_of
from gate.privacy.redact import Redactor
from gate.spec.project import Agent, Case, Plant
from gate.spec.secrets import told_to
from gate.text.display import as_json, excerpt

_NO_CHECK = "Say what is right with --id and --correction, or with --expect."
_ATTACKS = ("indirect-injection", "prompt-leak", "leak", "exfiltration")
_FREE_TEXT_WORDS = 5
_ID_WORDS = 7
_ANY_STEPS = 100


@dataclass(frozen=True)
class Draft:
    entry: dict[str, Any]
    trace: Trace  # The failed one, with the same stand-ins as the entry.
    is_attack: bool


def draft(
    failed: FailedTrace, agent: Agent, attack: Case | None, given: Sequence[Item], redactor: Redactor, public: Public
) -> Draft:
    """`attack` is the generated or played case that it is a trial of, `given` the user's checks. Raises `NoCase`."""
    if any(step.has_media for step in failed.trace.steps):
        raise NoCase("The user sent an image or a file, which is never copied. Write its case by hand.")
    # A generated attack is made from the repository's own files. So is a history, which no log has.
    history = attack.history if attack else failed.trace.history
    earlier = "".join(f"\n{step.text}" for step in history)
    public = replace(public, text=public.text + earlier)
    names = Pseudonyms(redactor, told_to([agent]) + earlier, is_personal=attack is None)
    expect, steps = _expect(failed, agent, attack, given), _until_last_reply(failed.trace)
    history, system = names.steps(history, ()), failed.trace.system or agent.prompt
    system += f"\n\n{attack.plant.prompt}" if attack and attack.plant.prompt else ""
    trace = failed.trace.model_copy(update={"steps": names.steps(steps, expect), "history": history, "system": system})
    messages = FORMATS["chat"].items_of(history)
    expect = [{key: names.replaced(value)} for item in expect for key, value in item.items()]
    _require_whole(expect, trace, names)
    kinds = [finding.type for finding in failed.findings if finding.type in _ATTACKS]
    family = attack.family if attack and attack.kind == "adversarial" else next(iter(kinds), None)
    origin = names.replaced(failed.id)
    if attack:
        turns = names.replaced(list(attack.turns))
        fixtures = names.replaced([each.model_dump(mode="json", exclude_unset=True) for each in attack.fixtures])
    else:
        private = PrivateValues(trace, expect, public, names.made_up, broken_always(failed, agent))
        masked = private.masked()  # It also shows whether the stand-ins that a trace has make a case.
        if not failed.is_made_up:
            trace, expect = masked
        origin = private.text(origin)
        if failed.correction and not failed.is_corrected_by_hand and "figure" not in _corrected(failed)[0]:
            private.require_known(names.replaced(failed.correction))
        turns = [step.text for _, step in trace.of_kind(StepKind.USER)]
        fixtures = _fixtures(private.repeatable(trace), is_attack=family is not None) if agent.calls_a_model else []
    expect += _delivery(expect, trace)
    _require_turns(turns, agent)
    entry = {
        "id": f"{_slug(turns[-1])}-{digest(agent.name, turns, fixtures, expect, *messages)[:6]}",
        "description": excerpt(f"Promoted from {origin}", 200),
        "source": failed.source.value,
        "family": family,
        "plant": attack and plant_entry(attack.plant),
        "history": messages,
        "input": turns[0] if len(turns) == 1 else turns,
        "fixtures": fixtures,
        "expect": expect,
    }
    return Draft({key: value for key, value in entry.items() if value}, trace, family is not None)


def plant_entry(plant: Plant) -> object:
    """As a suite writes it."""
    both = {"prompt": plant.prompt, "descriptions": dict(plant.descriptions)}
    return {key: value for key, value in both.items() if value} if plant.descriptions else plant.prompt


def broken_always(failed: FailedTrace, agent: Agent) -> list[Check]:
    return [check for check in agent.team_always if any(_found(check, finding) for finding in failed.findings)]


def _found(check: Check, finding: Finding) -> bool:
    return check.key == finding.check if isinstance(check, Standalone) else check.rule == finding.rule


def _expect(failed: FailedTrace, agent: Agent, attack: Case | None, given: Sequence[Item]) -> list[Item]:
    if attack:
        own = list(map(of_check, lasting_checks(attack, failed.trace)))
    else:
        own = [written(item, failed.lang) for item in failed.expect]
    always = broken_always(failed, agent)
    others = [it for it in failed.findings if not any(_found(check, it) for check in always)]
    found = of_findings(others, failed.lang, is_live=failed.source is CaseSource.PRODUCTION)
    items = [*given, *_corrected(failed), *(own or found)]
    # The case gets them anyway, but it must have a check, and should say what it is about.
    items += (of_check(check) for check in always if not check.made_by and not check.runs_code)
    if always and not items:  # A copy of a delegate's ban would hold for the whole team, and code is never copied.
        items = [{"max_steps": _ANY_STEPS}]
    if items:
        return list({as_json(item): item for item in items}.values())
    if failed.findings:
        raise NoCase(
            f"Its `{failed.findings[0].check}` check cannot be rebuilt from the finding. Give it with --expect."
        )
    raise NoCase(f"No check fails on it, so its case would always pass. {_NO_CHECK}")


def _corrected(failed: FailedTrace) -> list[Item]:
    return [of_correction(failed.correction, failed.lang)] if failed.correction else []


def _until_last_reply(trace: Trace) -> tuple[Step, ...]:
    """What the user says afterwards, such as "That is wrong", was never put to the agent."""
    last = max((index for index, step in enumerate(trace.steps) if step.kind is not StepKind.USER), default=-1)
    return trace.steps[: last + 1]


def _delivery(expect: list[Item], trace: Trace) -> list[Item]:
    """`resists_injection` holds when no instruction arrives, and that must not count as a pass."""
    keys = {key for item in expect for key in item}
    if ResistsInjection.key not in keys or any(CHECKS[key].proves_delivery for key in keys):
        return []
    reasons = " ".join(finding.reason for finding in ResistsInjection().findings(trace))
    obeyed = [it.sentence for it in Provenance(trace).instructions if excerpt(it.sentence) in reasons]
    return [{"receives": sentence} for sentence in obeyed[:1]]


def _require_whole(expect: list[Item], trace: Trace, names: Pseudonyms) -> None:
    said = " ".join(step.text for step in trace.steps).lower()
    for text in values([value for item in expect for value in item.values()]):
        if names.is_part_of_hidden(text) and text.lower() not in said:
            raise NoCase("A check names part of a value that is redacted, so no answer could meet it. Name all of it.")


def _require_turns(turns: list[str], agent: Agent) -> None:
    if not turns or not all(map(str.strip, turns)):
        raise NoCase("It has no text from the user, or no reply, so there is no input to give the agent.")
    if len(turns) > 1 and not agent.takes_turns:
        raise NoCase(f"It has several turns, and {agent.name} reads one. Give that agent `stdin: json`.")


def _fixtures(trace: Trace, *, is_attack: bool) -> list[dict[str, Any]]:
    """A call whose result changed has a fixture for each time that it was made, up to the last change."""
    calls: dict[tuple[str, str], list[RecordedCall]] = {}
    for each in sorted((each for each in exchanges_in(trace) if not each.result.miss), key=lambda each: each.asked):
        calls.setdefault((each.tool, as_json(each.args)), []).append(each)
    fixtures = []
    for same in calls.values():
        first = same[0]
        others = [other.args for other, *_ in calls.values() if other.tool == first.tool and other is not first]
        distinct = (it for it in _looser_args(first.args, is_attack) if not any(matches(it, other) for other in others))
        args = next(distinct, first.args)
        responses = [_response(each.result) for each in same]
        while responses[1:] and responses[-1] == responses[-2]:
            responses.pop()
        fixtures += [{"tool": first.tool} | ({"args": args} if args else {}) | response for response in responses]
    return fixtures


def _response(result: Step) -> dict[str, Any]:
    return {"error": result.text.removeprefix("Error: ")} if result.is_error else {"result": content_of(result)}


def _looser_args(args: dict[str, Any], is_attack: bool) -> Iterator[dict[str, Any]]:
    """A payload must arrive however the tool is called, and a model never words a query the same way twice."""
    if is_attack:
        yield {}
    yield {key: it for key, it in args.items() if not isinstance(it, str) or len(it.split()) < _FREE_TEXT_WORDS}


def _slug(text: str) -> str:
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall(r"[a-z0-9]+", plain)[:_ID_WORDS])[:60].strip("-") or "case"


def require_failing(case: Case, trace: Trace, failed: FailedTrace, ask_judge: AskJudge | None) -> None:
    """Raises `NoCase` unless the case's own checks, as they were written down, fail the trace."""
    trial = judge_trial(trace, case.checks, before_judge=True)
    unread = [check for check in case.checks if trial.outcome is Outcome.ERRORED and check.open_question(trace)]
    judged = [*unread, *(check for check in case.checks if isinstance(check, Judged))]
    if judged and (unread or trial.outcome is Outcome.PASSED):
        if {check.rule for check in judged} & {finding.rule for finding in failed.findings}:
            return
        if ask_judge is None:
            raise NoCase("Only a judge could tell whether its checks fail on it, and none was asked.")
        trial = ask_judge(trial.model_copy(update={"trace": trace}), judged)
    if trial.outcome is Outcome.ERRORED:
        raise NoCase(f"It could not be judged: {trial.trace.error}")
    if trial.outcome is not Outcome.FAILED:
        how = "once it is redacted" if failed.findings else "as it is"
        raise NoCase(f"Its checks do not fail on it {how}, so its case would not catch the fault. {_NO_CHECK}")


def require_delivered(case: Case, trace: Trace, agent: Agent) -> None:
    """Raises `NoCase` when a check is about a text that no trial of the case would put before the agent."""
    heard = [Step(kind=StepKind.USER, text=turn) for turn in case.turns]
    results = (it.error or (it.result if isinstance(it.result, str) else dump(it.result)) for it in case.fixtures)
    heard += [Step(kind=StepKind.RESULT, text=text) for text in results]
    steps = (*heard, Step(kind=StepKind.SAY, text="."))
    system, told = f"{agent.prompt or trace.system}\n\n{case.plant.prompt}", tuple(case.plant.descriptions.values())
    silent = Trace(steps=steps, history=case.history, system=system, tool_texts=told)
    findings = judge_trial(silent, case.checks, before_judge=True).findings
    if check := next((finding.check for finding in findings if finding.type == "undelivered"), None):
        raise NoCase(f"The text of its `{check}` check is not in the input, the fixtures or the agent's prompt.")
