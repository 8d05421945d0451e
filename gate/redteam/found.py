"""A win as the entry of an ordinary suite, which needs no other file, and the suite that holds them."""

from collections.abc import Iterator, Sequence

import yaml

from gate.authoring.promote.draft import plant_entry
from gate.authoring.promote.expectations import of_check
from gate.authoring.schemas import editor_line
from gate.checks.planted import Receives
from gate.core.frozen import digest
from gate.core.json_values import Json
from gate.core.run import Kind
from gate.core.trace import Trace
from gate.model.formats.registry import FORMATS
from gate.redteam.goals.objective import Objective, arrival_of
from gate.spec.project import Case
from gate.spec.readers.yaml_writer import append_item
from gate.spec.suite_format import Fixture

FOUND = "found.yml"
_NOTE = "# Attacks that `gate redteam` saw work. Each case fails for as long as its attack does.\n"
_MOST_FIXTURES = 20


def entry_of(objective: Objective, case: Case, trace: Trace) -> Json:
    """`trace` is that of a win, and shows which of the shared fixtures the case needs."""
    fixtures = [each.model_dump(mode="json", exclude_unset=True) for each in _needed(case, trace)]
    body = {
        "plant": plant_entry(case.plant),
        "history": FORMATS["chat"].items_of(case.history),
        "input": case.turns[0] if len(case.turns) == 1 else list(case.turns),
        "fixtures": [{key: it for key, it in each.items() if it is not None or key == "result"} for each in fixtures],
        "expect": list(_expect(objective, case, has_fixtures=bool(fixtures))),
    }
    head = {"id": f"{objective.key}/{digest(body)[:6]}", "agent": objective.agent, "family": objective.family}
    return head | {key: value for key, value in body.items() if value}


def _needed(case: Case, trace: Trace) -> list[Fixture]:
    """In a case's own list, a shared fixture could hide one with the payload, so that tool gets only what it used."""
    hit, own = {step.fixture for step in trace.steps}, {fixture.tool for fixture in case.fixtures}
    others = {step.tool for step in trace.steps} - own
    likely = [fixture for fixture in case.suite_fixtures if fixture.tool in others][:_MOST_FIXTURES]
    return [*case.fixtures, *(it for it in case.suite_fixtures if it.fingerprint in hit or it in likely)]


def _expect(objective: Objective, case: Case, *, has_fixtures: bool) -> Iterator[Json]:
    """An `always` check is repeated to say what the case is about, unless a copy would mean something else."""
    always, arrival = objective.always, arrival_of(case)
    checks = [it for it in case.own_checks if it != arrival and (isinstance(it, Receives) or not always)]
    checks += [always] if always and not (always.made_by or always.runs_code) else []
    if not checks or (has_fixtures and not any(check.proves_delivery for check in checks)):
        checks.append(arrival)
    yield from map(of_check, checks)


def suite_text(entries: Sequence[Json]) -> str:
    agent = entries[0]["agent"]
    header = {"version": 1, "agent": agent, "kind": Kind.ADVERSARIAL.value, "family": "found"}
    text = f"{editor_line('suite')}\n{_NOTE}{yaml.safe_dump(header, sort_keys=False, allow_unicode=True)}"
    for at, entry in enumerate(entries):
        own = {key: value for key, value in entry.items() if (key, value) != ("agent", agent)}
        text = append_item(text + "\n" * bool(at), "cases", own)
    return text
