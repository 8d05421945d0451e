"""Forward."""
# ruff: noqa
from gate.checks.teams import NeverRoutesTo as NeverRoutesTo, PassesContext as PassesContext, RoutesTo as RoutesTo, Routing as Routing, T as T, _Route as _Route, _Several as _Several, _delegations as _delegations, _key as _key, is_same_agent as is_same_agent, unknown_agents as unknown_agents
