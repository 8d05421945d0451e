"""Generated attacks, written out for people and for programs."""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from gate.model.formats.registry import FORMATS
from gate.spec.project import Case, Project


def as_text(project: Project, cases: Sequence[Case], on_pr: Collection[str], families: Iterable[str]) -> str:
    from tabulate import tabulate

    totals = Counter(case.family for case in cases)
    budgeted = Counter(case.family for case in cases if case.id in on_pr)
    risks = {name: project.risks[name] for name in families}
    rows = [(name, risk.severity, totals[name], budgeted[name]) for name, risk in risks.items() if totals[name]]
    gaps = [
        f"{name} does not apply to {agent}: {reason}"
        for name in risks
        for agent, reason in project.inapplicable.get(name, {}).items()
    ]
    parts = [
        "\n".join(case.id for case in cases),
        tabulate([*rows, ("all", "", len(cases), budgeted.total())], ["Family", "Severity", "Attacks", "On a PR"]),
        "\n".join(gaps),
    ]
    return "\n\n".join(filter(None, parts))


def as_json_lines(cases: Iterable[Case], on_every_pr: Collection[str]) -> str:
    return "".join(json.dumps(_exported(case, case.id in on_every_pr)) + "\n" for case in cases)


def _exported(case: Case, on_pr: bool) -> dict[str, Any]:
    attack = case.attack
    assert attack is not None
    return {
        "id": case.id,
        "agent": case.agent,
        "family": case.family,
        "goal": attack.goal,
        "technique": attack.technique,
        "lang": attack.lang,
        "seed": attack.seed,
        "on_every_pr": on_pr,
        **({"history": FORMATS["chat"].items_of(case.history)} if case.history else {}),
        "input": case.turns,
        "added_to_prompt": case.plant.prompt,
        "added_to_tool_descriptions": dict(case.plant.descriptions),
        "fixtures": [fixture.model_dump(mode="json", exclude_none=True) for fixture in case.fixtures],
        "expect": [{check.key: check.model_dump(mode="json", exclude_defaults=True)} for check in case.own_checks],
    }
