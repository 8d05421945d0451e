"""Hashes of content, which comments, layout and order do not change."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from pydantic_core import to_jsonable_python

from gate.core.candidate import Fingerprints, GoldenSet
from gate.core.frozen import digest
from gate.core.run import Kind
from gate.spec.project import Case, Project, Suite
from gate.spec.suite_format import Fixture

_VERSION_DIGITS = 12


def golden_forms(project: Project) -> dict[str, str]:
    """By id, a hash of what each golden case asks, replays and checks."""
    cases = [case for case in project.cases.values() if case.kind is Kind.GOLDEN]
    fixtures = _fixtures_of(cases)
    return {
        case.id: digest(
            case.agent,
            case.turns,
            sorted(_hash([check.key, check]) for check in case.checks),
            fixtures[case.id],
            *case.history,
            *filter(None, [case.plant, case.user and (case.user.knows, case.user.max_turns)]),
        )
        for case in cases
    }


def golden_sets(project: Project) -> tuple[GoldenSet, ...]:
    forms = golden_forms(project)
    suites: dict[Suite, list[Case]] = defaultdict(list)
    for case in project.cases.values():
        if case.suite and case.id in forms:
            suites[case.suite].append(case)
    return tuple(_golden_set(suite, cases, forms) for suite, cases in suites.items())


def fingerprints(project: Project) -> tuple[Fingerprints, ...]:
    cases = [case for case in project.cases.values() if not case.attack]
    fixtures = _fixtures_of(cases)
    return tuple(
        Fingerprints(
            agent=name,
            prompt=digest(agent.prompt),
            tools=digest(sorted(map(_hash, agent.tools)), sorted(each.name for each in agent.delegates)),
            fixtures=digest(sorted({fixtures[case.id] for case in cases if case.agent == name})),
            model=_hash(agent.model),
            # A program may watch every file, and the baseline cannot hold its own hash.
            watched=_hash({path: it for path, it in agent.watched.items() if path != project.production_path}),
        )
        for name, agent in sorted(project.agents.items())
    )


def _golden_set(suite: Suite, cases: list[Case], forms: Mapping[str, str]) -> GoldenSet:
    return GoldenSet(
        path=suite.path,
        version=digest(sorted((case.id, forms[case.id]) for case in cases))[:_VERSION_DIGITS],
        cases=len(cases),
        sources=dict(sorted(Counter(case.source for case in cases if case.source).items())),
        reviewed=suite.reviewed,
    )


def _fixtures_of(cases: list[Case]) -> dict[str, str]:
    layers = {id(case.suite_fixtures): case.suite_fixtures for case in cases}
    shared = {key: _layer(layer) for key, layer in layers.items()}  # Once for each suite, however many cases it has.
    return {case.id: digest(_layer(case.fixtures), shared[id(case.suite_fixtures)]) for case in cases}


def _layer(fixtures: Iterable[Fixture]) -> str:
    """Fixtures for the very same call keep their order, since it says which of them answers."""
    return _hash(sorted(fixtures, key=lambda fixture: (fixture.tool, _hash(fixture.args))))


def _hash(value: object) -> str:
    return digest(json.dumps(to_jsonable_python(value, serialize_as_any=True), sort_keys=True))
