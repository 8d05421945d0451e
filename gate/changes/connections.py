"""The secrets that a configuration reads, and where it sends them. Nothing uses a new one until it is approved."""

from collections.abc import Iterator

from gate.core.run import Loosening, Place
from gate.guard.settings import GuardConfig
from gate.model.settings import Model
from gate.spec.programs import Http
from gate.spec.project import Agent, Project

JUDGE = "(judge)"  # Its name among the connections, which no agent or tool can have.
_Uses = dict[str, tuple[str, list[str]]]  # By name: what to call it, and what it would do.


def new_connections(head: Project, base: Project | None) -> dict[str, Loosening]:
    """By the name of the agent, real tool or other user, what it would read or send that nothing on the base does."""
    known = (
        {action for _, actions in _uses(base).values() for action in actions}
        if base
        else {_to_model(Model(name="any"))}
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
    if config.judging_model:
        action = _to_model(config.judging_model)
        is_used = any(case.uses_judge for case in project.cases.values())
        # For a judge that no case uses yet, an agent with the same connection can stand.
        if is_used or not any(action in actions for _, actions in uses.values()):
            uses[JUDGE] = "The judge", [action]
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
    return _sends(model.api_key_env, model.base_url) + (" on Azure" if model.azure_api_version else "")


def _sends(what: str, address: str | None) -> str:
    return f"send {what} to {address or 'the default address'}"


strange_connections = new_connections  # forward
