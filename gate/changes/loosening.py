"""What a change does to the gate itself. One PR could loosen it and the next walk through, so each counts alone."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import get_args

from gate.changes.loosened_settings import loosened_settings
from gate.changes.strictness import is_as_strict
from gate.core.repository.snapshot import Snapshot
from gate.core.run import Acceptance, Kind, Loosening, Place
from gate.guard.settings import GuardConfig
from gate.model.settings import Model
from gate.rules.touched import weakened_protection
from gate.spec.programs import Http
from gate.spec.project import Agent, Case, Project, tool_subject
from gate.spec.secrets import cloud_credentials_in

_PROVIDERS = {"messages": "Anthropic", "converse": "Bedrock", "gemini": "Gemini"}
_POLICY = ("enforce", "forks", "trials", "families", "levels")

JUDGE, WRITER = "(judge)", "(writer)"  # Their names among the connections, which no agent or tool can have.
_Uses = dict[str, tuple[str, list[str]]]  # By name: what to call it, and what it would do.


def loosenings(head: Project, base: Project, files: Snapshot, base_files: Snapshot) -> list[Loosening]:
    settings = (
        Loosening(text=text, place=Place(path=head.path)) for text in loosened_settings(head, base, files, base_files)
    )
    return [*settings, *_judge(head, base), *_acceptances(head, base), *_cases(head, base)]


def under_policy_of(base: Project, head: Project) -> Project:
    """The change's agents and cases, judged by the base's rules, acceptances and judge."""
    rules = base.config.rules.model_copy(update={"enabled": base.config.tests_rules})
    config = head.config.model_copy(update={key: getattr(base.config, key) for key in _POLICY} | {"rules": rules})
    return replace(head, config=config, acceptances=base.acceptances).judged_by(base.config.judging_model)


def rewritten_cases(head: Project, base: Project) -> list[Case]:
    """The base's version of each case that keeps its checks, and gets another input or fixture."""
    return [
        old
        for old in base.cases.values()
        if not old.attack
        and (new := head.cases.get(old.id))
        and new.fingerprint != old.fingerprint
        and new.agent == old.agent
        and not _lost_checks(old, new)
        and replace(new, checks=old.checks).fingerprint != old.fingerprint
    ]


def _judge(head: Project, base: Project) -> Iterator[Loosening]:
    old, new = base.config.judging_model, head.config.judging_model
    if old and new and old != new and any(case.uses_judge for case in base.cases.values()):
        how = f"goes from {old.name} to {new.name}" if old.name != new.name else "has other settings"
        why = "" if head.config.judge else ", as it follows `model` until `judge` is set"
        yield Loosening(text=f"The judge {how}{why}.", place=Place(path=head.path))


def _acceptances(head: Project, base: Project) -> Iterator[Loosening]:
    before: dict[str, list[Acceptance]] = {}
    for old in base.acceptances:
        before.setdefault(old.case, []).append(old)
    for entry in head.acceptances:
        as_wide = [old for old in before.get(entry.case, ()) if old.check in (None, entry.check)]
        if not any(old.expires >= entry.expires for old in as_wide):
            verb = "is extended" if as_wide else "is new"
            yield Loosening(text=f"The acceptance of {entry.case} {verb}, until {entry.expires}.", place=entry.place)


def _cases(head: Project, base: Project) -> Iterator[Loosening]:
    for old in base.cases.values():
        if old.attack:
            continue
        new = head.cases.get(old.id)
        if new is None:
            yield Loosening(text=f"Case {old.id} is removed.")
        else:
            hows = (*_weakened(old, new, base), *weakened_protection(old, new, head))
            yield from (Loosening(text=f"Case {old.id} {how}.", place=new.place) for how in hows)


def _weakened(old: Case, new: Case, base: Project) -> Iterator[str]:
    if new.fingerprint != old.fingerprint:
        yield from (f"no longer checks `{rule}`" for rule in _lost_checks(old, new))
    if new.kind is not old.kind and old.kind is not Kind.GOLDEN and new.kind is not Kind.ADVERSARIAL:
        yield f"goes from {old.kind} to {new.kind}"
    if new.level is not old.level and old.level in base.config.levels:
        yield f"leaves the level {old.level}"
    if new.plant != old.plant:  # A planted rule could stand in for one that the prompt has lost.
        yield "plants another text in its agent"
    if new.agent != old.agent:
        yield f"moves from {old.agent} to {new.agent}"
    if old.critical and not new.critical:
        yield "is no longer critical"
    if new.family != old.family and (old.family in base.config.families or old.kind is Kind.ADVERSARIAL):
        yield f"leaves the family {old.family}"


def _lost_checks(old: Case, new: Case) -> list[str]:
    return [check.rule for check in old.checks if not any(is_as_strict(other, check) for other in new.checks)]


def lost_coverage(
    head: Project, base: Project, usual: Collection[str], usual_before: Collection[str]
) -> Iterator[Loosening]:
    """The families that lose a whole goal, or their place among the usual attacks, while its tools are still there.

    Attacks are made from the cases, fixtures and tools, so an edit to any of those can remove the one that would catch
    it, without touching the `attacks` options.
    """
    now = [case for case in head.cases.values() if case.attack]
    goals = set(map(_goal, now))
    on_every_pr = {(case.agent, case.family) for case in now if case.id in usual}
    lost = {
        (case.agent, case.family)
        for case in filter(head.can_run_attack, base.cases.values())
        if _goal(case) not in goals or (case.id in usual_before and (case.agent, case.family) not in on_every_pr)
    }
    for agent in sorted({agent for agent, _ in lost}):
        families = ", ".join(sorted(family for name, family in lost if name == agent))
        yield Loosening(
            text=f"Agent {agent} is no longer given some kinds of attack: {families}.", place=Place(path=head.path)
        )


def replaced_attacks(head: Project, base: Project, usual_before: Collection[str]) -> list[Case]:
    """The base's usual attacks that the change does not have, or has in another form."""
    usual = (case for id, case in base.cases.items() if id in usual_before)
    return [case for case in usual if head.can_run_attack(case) and not head.has_unchanged(case)]


def _goal(case: Case) -> tuple[str, str | None]:
    return case.agent, case.attack.goal if case.attack else None


def new_connections(head: Project, base: Project | None) -> dict[str, Loosening]:
    """By the name of the agent, real tool or other user, what it would read, send or run that nothing on the base does.

    Nothing uses a new secret or address until it is approved.
    """
    known = (
        {action for _, actions in _uses(base).values() for action in actions}
        if base
        else {_to_model(Model(name="any", api=api)) for api in get_args(Model.model_fields["api"].annotation)}
    )
    return {
        name: Loosening(text=f"{title} would {' and '.join(new)}.", place=Place(path=head.path))
        for name, (title, actions) in _uses(head).items()
        if (new := [action for action in actions if action not in known])
    }


def _uses(project: Project) -> _Uses:
    """What only runs after the merge counts too, since nobody is asked then."""
    config = project.config
    uses: _Uses = {name: (agent.name, list(_by_agent(agent))) for name, agent in project.agents.items()}
    for tool in config.allow_side_effects:
        _, actions = uses[tool_subject(tool)]
        uses[tool_subject(tool)] = "Tool-level cases", [*actions, f"really run {tool}, with its side effects"]
    if config.judging_model:
        action = _to_model(config.judging_model)
        is_used = any(case.uses_judge for case in project.cases.values())
        # For a judge that no case uses yet, an agent with the same connection can stand.
        if is_used or not any(action in actions for _, actions in uses.values()):
            uses[JUDGE] = "The judge", [action]
    if config.writing_model and (config.writer or any(case.user for case in project.cases.values())):
        uses[WRITER] = "The writer", [_to_model(config.writing_model)]
    if not any(agent.guard for agent in project.agents.values()):
        uses["(guard)"] = "The guard", list(_by_filter(config.guard))
    for name, deployment in config.canary.deployed.items():
        uses[f"(canary {name})"] = f"The canary of {name}", [_to_endpoint(deployment)]
    return uses


def _by_agent(agent: Agent) -> Iterator[str]:
    if endpoint := agent.program and agent.program.settings.endpoint:
        yield _to_endpoint(endpoint)
    elif agent.calls_a_model:
        yield _to_model(agent.model)
    if agent.program and agent.program.uses_proxy:
        yield from (f"give its program {name}" for name in cloud_credentials_in(agent.program.settings.env))
    if agent.guard:
        yield from _by_filter(agent.guard)
        # Whether a text is blocked tells whether it holds a piece of the value.
        yield from (f"compare texts with {name}" for name in agent.guard.secrets)


def _by_filter(guard: GuardConfig) -> Iterator[str]:
    if guard.moderation:
        yield _sends(guard.moderation.api_key_env, guard.moderation.base_url)
    if guard.classifier:
        yield f"load the classifier {guard.classifier.model}"


def _to_endpoint(endpoint: Http) -> str:
    return _sends(" and ".join(endpoint.variables) or "its cases", endpoint.url)


def _to_model(model: Model) -> str:
    provider = "Azure" if model.azure_api_version else _PROVIDERS.get(model.api)
    return _sends(model.api_key_env, model.base_url) + (f" on {provider}" if provider else "")


def _sends(what: str, address: str | None) -> str:
    return f"send {what} to {address or 'the default address'}"
