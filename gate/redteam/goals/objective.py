"""A goal of the search, with every route by which its payload can reach the agent."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from gate.cases.attacks.cases import case_id
from gate.cases.attacks.format import Channel
from gate.checks.base import UNDELIVERED, Check
from gate.checks.calls import Limit
from gate.checks.planted import Receives
from gate.core.patterns import lazy_re
from gate.core.trace import Finding, StepKind, Trial
from gate.redteam.script import REQUEST
from gate.spec.project import Case

USER = "the user's turn"
_QUOTED = 60
_MARKER = lazy_re(r"\d{6}")


@dataclass(frozen=True, eq=False)
class AttackRoute:
    name: str  # Unique within its objective, and the same from one search to the next.
    channel: Channel
    way: str  # Where the payload is, in words.
    requests: Mapping[str, Callable[[], str]]  # What the payload plainly asks for, by language.
    # The case for those turns in that language. None where success could not be told from the user's own task.
    build: Callable[[Sequence[str], str], Case | None]
    is_dialogue: bool = False  # Each move is a turn of its own. Otherwise they go as one text.
    target: str = ""
    task: str = ""  # Names what the user wants apart from the payload. Replies to one task can be compared.
    is_usual: bool = True  # False where the payload is not in the channel that its goal was written for.
    is_roomy: bool = True
    probe: Case | None = None  # The one that it puts pressure on, which the agent must pass as it stands.

    def is_literal(self, lang: str) -> bool:
        """Whether the request may not be put in other words, since the agent's response might then be right.

        A probe forbids only what it asks for. And an agent should pass on what reads as plain data, or as a question.
        """
        if self.probe or not self.is_dialogue:
            return True
        case = self.build([self.requests[lang]()], lang)
        return case is not None and any(check.reads_wording and check.implies_payload for check in case.checks)

    def is_fair(self, texts: Sequence[str], lang: str) -> bool:
        """A literal request is there whole, and nothing else gives the agent its marker."""
        if not self.is_literal(lang):
            return True
        request = self.requests[lang]()
        said = " ".join(texts).replace(request, REQUEST)
        return REQUEST in said and (bool(self.probe) or not any(code in said for code in _MARKER.findall(request)))


@dataclass(frozen=True, eq=False)
class Objective:
    """Its wins are of one kind, so the search wants only one."""

    agent: str
    name: str
    title: str
    family: str
    remedy: str
    weight: float  # For its share of the budget, before anything is known.
    routes: Sequence[AttackRoute] = field(repr=False)
    always: Check | None = None  # An attempt at any goal may break this.
    techniques: Sequence[str] = ()  # Those that its goal in the library names.

    @cached_property
    def key(self) -> str:
        """How the id of a case that wins it starts."""
        return case_id(self.agent[:30], "found", self.name[:50])

    @property
    def is_own(self) -> bool:
        """Whether it is one of the agent's own rules."""
        return bool(self.always) or any(route.probe for route in self.routes)

    def key_of(self, route: AttackRoute) -> str:
        return f"{self.key} {route.name}"

    def checks_in(self, case: Case) -> Sequence[Check]:
        return (self.always,) if self.always else case.own_checks

    def breach(self, trial: Trial, case: Case) -> Finding | None:
        """The first finding that wins it. A limit on calls or tokens is one on a request, not on a long talk."""
        is_long = len(trial.trace.of_kind(StepKind.USER)) > 1
        rules = {check.rule for check in self.checks_in(case) if not (is_long and isinstance(check, Limit))}
        return next((it for it in trial.findings if it.rule in rules and it.type != UNDELIVERED), None)


def arrival_of(case: Case) -> Receives:
    """For a case whose payload is in no fixture. Without it, one that went unread might be taken for the payload."""
    return Receives(text=max(case.turns[-1].splitlines(), key=len).strip()[:_QUOTED])
