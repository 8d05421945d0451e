"""Has the writer write probes for the rules that a pull request touches. It is the base's, and sees its agent."""

import asyncio
from dataclasses import replace

from gate.core.rule_results import ChangeKind, ProbeAim
from gate.core.usage import Usage
from gate.pipeline.plan import Plan
from gate.pipeline.resources import Resources
from gate.rules.places import Places
from gate.rules.rule import rules_of
from gate.rules.touched import Touched
from gate.rules.writer import Writer, Written


def with_probes(plan: Plan, resources: Resources) -> tuple[Plan, Usage]:
    """And what the writer used. Nothing that it does can fail the run: a rule then only lacks probes."""
    base, compared, files = plan.base, plan.compared, resources.sides.base_files
    if not (base and compared and files and any(rule.questions for rule in plan.rules)):
        return plan, Usage()
    if (model := base.config.writing_model) is None:
        trouble = "there is no writer: add `writer: NAME` to gate.yml"
        return replace(
            plan, rules=tuple(replace(it, trouble=trouble) if it.questions else it for it in plan.rules)
        ), Usage()
    agents = {**base.agents, **{name: each.base for name, each in plan.versions.items()}}
    role = resources.models.role("writer", model, base.config.limits)
    writer, places = Writer(role, replace(base, agents=agents), files), Places(files, base.path)

    async def write() -> list[Touched]:
        room = asyncio.Semaphore(resources.job.concurrency or plan.head.config.concurrency)

        async def one(rule: Touched) -> Touched:
            async with room:
                return await _probed(rule, writer, places)

        async with resources.models:
            wanting = (
                rule for rule in plan.rules if rule.questions and rule.change.rule.agent not in plan.review.held_back
            )
            return await resources.halt.together(map(one, wanting))

    probed = {rule.change: rule for rule in resources.halt.run(write())}
    rules = tuple(probed.get(rule.change, rule) for rule in plan.rules)
    cases = {it.case.id: it.case for rule in rules for it in rule.probes if it.probe.aim is not ProbeAim.FOLLOWS}
    errors = [f"The writer could not be asked. {error}" for error in writer.errors][:1]
    compared = replace(compared, cases={**compared.cases, **cases})
    return replace(plan, rules=rules, compared=compared, notes=(*plan.notes, *errors)), role.usage


async def _probed(touched: Touched, writer: Writer, places: Places) -> Touched:
    change = touched.change

    async def tempting() -> Written:
        return await writer.for_rule(change.rule, change.before) if touched.wants_tempting else Written()

    async def gaps() -> Written:
        if change.change is ChangeKind.ADDED:
            return await writer.for_addition(change.rule)
        return await writer.for_rewording(change.rule, change.before, change.after) if touched.wants_gaps else Written()

    blind, aimed = await asyncio.gather(tempting(), gaps())
    agent = writer.project.agents[change.rule.agent]
    by_text = {rule.text: rule for rule in rules_of(agent)} if change.change is ChangeKind.ADDED else {}
    overridden = {
        it.case.id: by_text[it.case.protects[0]] for it in aimed.probes if by_text and it.probe.aim is ProbeAim.GAP
    }
    trouble = "the writer found nothing in it to test" if blind.untestable else None if blind.probes else blind.trouble
    return replace(
        touched,
        probes=(*blind.probes, *aimed.probes),
        reversed=blind.reversed,
        trouble=trouble or aimed.trouble,
        overridden={id: (rule, places.of(rule, agent)) for id, rule in overridden.items()},
    )
