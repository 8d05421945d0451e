"""Has the writer write probes for the rules that a pull request touches. It is the base's, and sees its agent."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from gate.core.errors import ConfigError, UsageError
from gate.core.rule_results import ChangeKind, Probe, ProbeAim
from gate.pipeline.plan import Plan
from gate.pipeline.resources import Resources
from gate.rules.diff import SET_ASIDE
from gate.rules.places import Places
from gate.rules.probes import load_probe
from gate.rules.rule import rules_of
from gate.rules.touched import WRITERS_FAILURES, Touched
from gate.rules.writer import Writer, Written
from gate.spec.project import Agent
from gate.text.display import one_line

_NOT_ASKED = "the writer was not asked, or not waited for"


def with_probes(plan: Plan, resources: Resources, earlier: Sequence[Probe] = ()) -> Plan:
    """A writer that fails only leaves rules without probes.

    `earlier` are those of a stopped run of the same change, which are not written again. Raises `UsageError` where
    that leaves nothing to run or to approve in a project with no case, as it would with `rules` off.
    """
    probed = _with_probes(plan, resources, earlier)
    needs_approval = plan.review.loosenings or any(rule.change.risk or rule.is_left_out for rule in plan.rules)
    # A greeting can stand for a change that has nothing to test, and not for the probes of one that has.
    lacking = [it for it in probed.rules if not plan.greetings or it.trouble in WRITERS_FAILURES]
    has_cases = probed.by_id.keys() - plan.greetings or (plan.head.cases and not plan.greetings)
    if lacking and not (has_cases or needs_approval or resources.halt.reason):
        trouble = next((rule.trouble for rule in lacking if rule.trouble), "the writer wrote none")
        problem = f"{plan.head.path} gives no case to run, and there is no probe, as {trouble}."
        message = " ".join([problem, *probed.notes[len(plan.notes) :], "List a suite under `suites`."])
        raise UsageError(plan.redaction(resources.job).redactor.redact(message))
    return probed


def _with_probes(plan: Plan, resources: Resources, earlier: Sequence[Probe]) -> Plan:
    base, compared, files = plan.base, plan.compared, resources.sides.base_files
    if not (base and compared and files and any(rule.questions for rule in plan.rules)):
        return plan
    if (model := base.config.writing_model) is None:
        trouble = "there is no writer: add `writer: NAME` to gate.yml"
        return replace(plan, rules=tuple(replace(it, trouble=trouble) if it.questions else it for it in plan.rules))
    agents = {**base.agents, **{name: each.whole[0] for name, each in plan.versions.items()}}
    role = resources.models.role("writer", model, base.config.limits)
    writer, places = Writer(role, replace(base, agents=agents), files, taken=plan.head.cases), Places(files, base.path)

    async def write() -> list[Touched]:
        room = asyncio.Semaphore(resources.job.concurrency or plan.head.config.concurrency)

        async def one(rule: Touched) -> Touched:
            async with room:
                written = _kept(rule, earlier, writer) or await _written(rule, writer)
            return _with(rule, written, plan.versions[rule.change.rule.agent].head, writer, places)

        async with resources.models:
            wanting = (
                rule for rule in plan.rules if rule.questions and rule.change.rule.agent not in plan.review.held_back
            )
            return await resources.halt.together(map(one, wanting))

    probed = {rule.change: rule for rule in resources.halt.run(write())}
    rules = tuple(
        probed.get(rule.change) or replace(rule, trouble=_NOT_ASKED if rule.questions else None) for rule in plan.rules
    )
    cases = {it.case.id: it.case for rule in rules for it in rule.probes if it.probe.aim is not ProbeAim.FOLLOWS}
    errors = [f"The writer could not be asked. {error}" for error in writer.errors][:1]
    if writer.problems:
        is_public = base.config.report.traces and plan.head.config.report.traces
        why = f": {one_line(writer.problems[0], 300).rstrip('.')}" * is_public
        errors.append(f"Some of what the writer wrote could not be used, so less was probed{why}.")
    compared = replace(compared, cases={**compared.cases, **cases})
    return replace(plan, rules=rules, compared=compared, notes=(*plan.notes, *errors))


def _kept(touched: Touched, earlier: Sequence[Probe], writer: Writer) -> Written | None:
    own = [probe for probe in earlier if probe.id.startswith(f"{touched.id}/")]
    with suppress(ConfigError, ValueError):
        probes = tuple(load_probe(probe, writer.project, writer.files) for probe in own)
        return Written(probes, own[0].reversal) if own else None
    return None


async def _written(touched: Touched, writer: Writer) -> Written:
    change = touched.change

    async def tempting() -> Written:
        return await writer.for_rule(change.rule, change.before) if touched.wants_tempting else Written()

    async def gaps() -> Written:
        if change.change is ChangeKind.ADDED:
            return await writer.for_addition(change.rule)
        after = f"(commented out, or marked as obsolete) {change.after}" if change.risk == SET_ASIDE else change.after
        return await writer.for_rewording(change.rule, change.before, after) if touched.wants_gaps else Written()

    blind, aimed = await asyncio.gather(tempting(), gaps())
    trouble = "the writer found nothing in it to test" if blind.untestable else None if blind.probes else blind.trouble
    # Where the user's own cases protect a rule, they do not need the writer to show that it holds.
    trouble = trouble or (None if touched.unedited else aimed.trouble)
    return Written((*blind.probes, *aimed.probes), blind.reversed, trouble=trouble)


def _with(touched: Touched, written: Written, head: Agent, writer: Writer, places: Places) -> Touched:
    # On a tool that the change takes away or renames, `never_calls` could not fail, nor `calls` pass.
    usable = [each for each in written.probes if each.case.tools <= head.team_tools.keys()]
    trouble = (
        "its probes are about a tool that this change no longer has" if len(usable) < len(written.probes) else None
    )
    agent = writer.project.agents[head.name]
    by_text = {rule.text: rule for rule in rules_of(agent)} if touched.change.change is ChangeKind.ADDED else {}
    overridden = {it.case.id: by_text.get(it.case.protects[0]) for it in usable if it.probe.aim is ProbeAim.GAP}
    return replace(
        touched,
        probes=tuple(replace(it, probe=it.probe.model_copy(update={"reversal": written.reversed})) for it in usable),
        trouble=written.trouble or trouble,
        overridden={id: (rule, places.of(rule, agent)) for id, rule in overridden.items() if rule},
    )
