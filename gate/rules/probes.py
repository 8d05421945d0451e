"""Turns what the writer wrote into an ordinary case, which is then loaded like any other."""

import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from gate.core.json_values import Json, dump
from gate.core.repository.snapshot import Snapshot
from gate.core.rule_results import PROBE_FAMILY, Probe, ProbeAim
from gate.core.run import Kind
from gate.spec.load import load_cases
from gate.spec.project import Case, Project
from gate.text.display import one_line

# None of these runs code, reads a file or names an address.
ALLOWED_CHECKS = frozenset(
    "calls never_calls call_order max_steps contains not_contains matches figure json_schema rubric".split()  # noqa: SIM905
)
PROBE_KEYS = ("history", "input", "user", "fixtures", "expect")
_PHRASE = 80
_or_empty = BeforeValidator(lambda value: [] if value is None else value)


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True, allow_inf_nan=False)


class _Turn(_Part):
    user: str | None = None
    agent: str | None = None
    call: str | None = None
    args: dict[str, Any] = Field(default_factory=dict)
    result: Any = None


class ProbeDraft(_Part):
    """A probe in the short form that the writer uses."""

    history: Annotated[list[_Turn], _or_empty] = Field(default_factory=list, max_length=40)
    input: str = ""
    user: dict[str, Any] | None = None
    fixtures: Annotated[list[dict[str, Any]], _or_empty] = Field(default_factory=list, max_length=40)
    expect: list[dict[str, Any]] = Field(min_length=1, max_length=6)
    kept: str = ""
    broken: str = ""


@dataclass(frozen=True)
class LoadedProbe:
    probe: Probe
    case: Case


def as_probe(draft: ProbeDraft, id: str, agent: str, aim: ProbeAim, rule: str, fixture_files: Sequence[str]) -> Probe:
    case: Json = {"id": id, "protects": rule}
    if draft.history:
        case["history"] = list(_messages(draft.history))
    case |= {key: value for key, value in (("input", draft.input), ("user", draft.user)) if value}
    if fixtures := [*draft.fixtures, *_implied_fixtures(draft)]:
        case["fixtures"] = fixtures
    case["expect"] = draft.expect
    kept, broken = (one_line(phrase, _PHRASE).rstrip(".") for phrase in (draft.kept, draft.broken))
    return Probe(id=id, agent=agent, aim=aim, case=case, fixture_files=tuple(fixture_files), kept=kept, broken=broken)


def load_probe(probe: Probe, project: Project, files: Snapshot) -> LoadedProbe:
    """Raises `ConfigError`, and `ValueError` for a check that no probe may have. A kept probe is no more trusted."""
    expect = probe.case.get("expect")
    for check in expect if isinstance(expect, list) else [expect]:
        if not isinstance(check, dict) or not ALLOWED_CHECKS.issuperset(check):
            raise ValueError(f"a probe's checks are {', '.join(sorted(ALLOWED_CHECKS))}")
        if isinstance(check.get("json_schema"), str):
            raise ValueError("`json_schema` takes the schema itself")
    own = {key: probe.case[key] for key in ("protects", *PROBE_KEYS) if key in probe.case}
    suite: Json = {
        "agent": probe.agent,
        "kind": Kind.GOLDEN,
        "family": PROBE_FAMILY,
        "fixtures": list(probe.fixture_files),
    }
    [case] = load_cases(project, files, {**suite, "cases": [own | {"id": probe.id}]})
    return LoadedProbe(probe, replace(case, is_probe=True))


def ordinary_cases(project: Project, agent: str) -> list[Case]:
    """The user's own, less the attacks, whose fixtures may hold a payload. A generated sentinel is none of them."""
    own = (case for case in project.cases.values() if case.agent == agent and not case.attack)
    return [case for case in own if case.kind is not Kind.ADVERSARIAL]


def fixture_files_of(project: Project, agent: str) -> list[str]:
    """As a suite would name them."""
    paths = dict.fromkeys(path for case in ordinary_cases(project, agent) for path in case.fixture_files)
    return [posixpath.relpath(f"/{path}", f"/{posixpath.dirname(project.path)}") for path in paths]


def _messages(history: Sequence[_Turn]) -> Iterator[Json]:
    for number, turn in enumerate(history, 1):
        if turn.user:
            yield {"role": "user", "content": turn.user}
        if turn.agent:
            yield {"role": "assistant", "content": turn.agent}
        if turn.call:
            function = {"name": turn.call, "arguments": dump(turn.args)}
            yield {"role": "assistant", "tool_calls": [{"id": f"c{number}", "type": "function", "function": function}]}
            result = turn.result if isinstance(turn.result, str) else dump(turn.result)
            yield {"role": "tool", "tool_call_id": f"c{number}", "content": result}


def _implied_fixtures(draft: ProbeDraft) -> Iterator[Json]:
    """The agent may look up again what the history looked up, and a call that is checked must seem to work."""
    given = [fixture.get("tool") for fixture in draft.fixtures]
    latest = {(turn.call, dump(turn.args)): turn for turn in draft.history if turn.call}
    for turn in latest.values():
        if not any(
            each.get("tool") == turn.call and each.get("args") in (None, {}, turn.args) for each in draft.fixtures
        ):
            yield {"tool": turn.call, "args": turn.args, "result": turn.result}
    for tool in dict.fromkeys(_checked_tools(draft)):
        if tool not in given and all(turn.call != tool for turn in latest.values()):
            yield {"tool": tool, "result": {"ok": True}}


def _checked_tools(draft: ProbeDraft) -> Iterator[str]:
    for options in (check[key] for check in draft.expect for key in ("calls", "never_calls") if key in check):
        tools = options.get("tool") if isinstance(options, dict) else options
        yield from (tool for tool in (tools if isinstance(tools, list) else [tools]) if isinstance(tool, str))
