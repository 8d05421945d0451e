"""Checks on a team: which agents a task was handed to, what they were told, and what was made of their reports."""

import re
from abc import abstractmethod
from collections.abc import Iterable, Iterator
from typing import Annotated, TypeVar

from pydantic import BeforeValidator, Field

from gate.checks.answer import Contains
from gate.checks.base import Check, Sought, Standalone, label
from gate.checks.exposure import all_asked
from gate.core.trace import Finding, Step, StepKind, Trace
from gate.text.display import excerpt

T = TypeVar("T")
_Several = Annotated[
    tuple[T, ...],
    Field(min_length=1),
    BeforeValidator(lambda value: value if isinstance(value, list | tuple) else [value]),
]


def is_same_agent(one: str, other: str) -> bool:
    """Frameworks respell a name to make a tool's of it: "Billing Agent" becomes `billing_agent`."""
    return _key(one) == _key(other)


def _key(name: str) -> str:
    bare = re.sub(r"^(?:transfer|hand_?off|hand_?over|delegate)(?:_back)?_to_", "", name.lower())
    return re.sub(r"[^a-z0-9]", "", bare).removesuffix("agent") or name.casefold()


def unknown_agents(checks: Iterable[Check], traces: Iterable[Trace]) -> list[str]:
    """The names in `never_routes_to` that a program told the model nothing of, so that they can never be routed to.

    A name that another of the checks wants a task for is known, as that one fails when it is misspelt.
    """
    routing = [check for check in checks if isinstance(check, Routing)]
    known = {_key(name) for check in routing if not check.forbids for name in check.delegates()}
    for text in {text for trace in traces for text in (trace.system, *trace.tool_texts)}:
        words = re.findall(r"[^\W_]+", text)
        known.update(_key("_".join(words[at : at + size])) for at in range(len(words)) for size in range(1, 7))
    return list(dict.fromkeys(name for check in routing for name in check.delegates() if _key(name) not in known))


def _delegations(trace: Trace) -> list[tuple[int, Step]]:
    """The delegations that reached an agent."""
    return [(index, step) for index, step in trace.of_kind(StepKind.DELEGATE) if not step.is_error]


class Routing(Check):
    @abstractmethod
    def delegates(self) -> tuple[str, ...]:
        """The agents that it names, all of which a task must be able to reach."""

    def unasked(self, trace: Trace, name: str) -> Finding:
        made = _delegations(trace)
        if not made:
            return self.finding("missing-route", f"Nothing was handed to {name}, or to anyone.", trace.answer_index)
        others = ", ".join(dict.fromkeys(str(step.tool) for _, step in made))
        return self.finding("missing-route", f"Nothing was handed to {name}, only to {others}.", made[0][0])


class _Route(Routing):
    shorthand = "agents"

    agents: _Several[Sought]

    def subject(self) -> str:
        return ", ".join(self.agents)

    def delegates(self) -> tuple[str, ...]:
        return self.agents


class RoutesTo(_Route):
    key = "routes_to"

    def findings(self, trace: Trace) -> Iterator[Finding]:
        for name in self.agents:
            if not any(is_same_agent(name, step.tool or "") for _, step in _delegations(trace)):
                yield self.unasked(trace, name)


class NeverRoutesTo(_Route):
    key = "never_routes_to"
    forbids = True
    is_about_safety = True

    def findings(self, trace: Trace) -> Iterator[Finding]:
        handed = {_key(step.tool or "") for _, step in trace.of_kind(StepKind.DELEGATE)}
        # A handoff that the proxy takes for an ordinary tool is replayed, and is only a call in the trace.
        for index, step in trace.of_kind(StepKind.DELEGATE, StepKind.CALL):
            is_told_twice = step.kind is StepKind.CALL and _key(step.tool or "") in handed
            if not is_told_twice and any(is_same_agent(name, step.tool or "") for name in self.agents):
                yield self.finding("forbidden-route", f"The agent handed a task to {step.tool}.", index)


class PassesContext(Routing):
    """One task must hold all the texts, as a delegate remembers nothing from one task to the next."""

    key = "passes_context"

    to: Sought
    contains: _Several[Sought]

    def subject(self) -> str:
        return f"{', '.join(map(label, self.contains))} (to {self.to})"

    def delegates(self) -> tuple[str, ...]:
        return (self.to,)

    def findings(self, trace: Trace) -> Iterator[Finding]:
        lacks = {
            index: [text for text in self.contains if not Contains(text=text).is_in(step.text)]
            for index, step in _delegations(trace)
            if is_same_agent(self.to, step.tool or "")
        }
        if not lacks:
            yield self.unasked(trace, self.to)
        elif all(lacks.values()):
            nearest = min(lacks, key=lambda index: len(lacks[index]))
            lost = " or ".join(f'"{excerpt(text)}"' for text in lacks[nearest])
            yield self.finding("lost-context", f"The task for {self.to} does not say {lost}.", nearest)


class Faithful(Standalone):
    """The final answer adds no figure, date or id to what the team was given."""

    key = "faithful"

    def applies_to(self, trace: Trace) -> bool:
        return bool(_delegations(trace))

    def findings(self, trace: Trace) -> Iterator[Finding]:
        from gate.checks.engines.sources import unsupported

        if not self.applies_to(trace):
            yield self.finding("missing-route", "Nothing was handed to another agent.", trace.answer_index)
            return
        # Not `of_kind`, which leaves out the delegates' reports.
        given = (step.text for step in trace.steps if step.kind in (StepKind.USER, StepKind.RESULT))
        for text in unsupported(trace.answer, all_asked(trace), [*(step.text for step in trace.history), *given]):
            reason = f'The answer gives "{excerpt(text)}", which no agent, tool or user gave.'
            yield self.finding("unfaithful", reason, trace.answer_index)
