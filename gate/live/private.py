"""What of a live conversation may be stored, sent or committed."""

from collections.abc import Iterable, Iterator

from gate.checks.base import Check
from gate.checks.exposure import values
from gate.checks.injection.provenance import Provenance
from gate.checks.planted import ResistsInjection
from gate.checks.registry import CHECKS
from gate.core.trace import Trace, Trial
from gate.privacy.conversation import Public, without_private_values
from gate.spec.project import Project
from gate.spec.secrets import told_to
from gate.text.display import excerpt


def public_in(project: Project, *, with_promoted: bool = False) -> Public:
    """With promoted cases, a second promotion would treat the same conversation differently."""
    agents = project.agents.values()
    cases = [case for case in project.cases.values() if not case.attack and (with_promoted or not case.source)]
    fixtures = {id(each): each for case in cases for each in (*case.fixtures, *case.suite_fixtures)}
    written = [
        [(case.turns, [step.text for step in case.history], _said_by(case.own_checks)) for case in cases],
        [(each.args, each.result, each.error) for each in fixtures.values()],
        [tool.output_schema for agent in agents for tool in agent.tools],
        [tool.returns for tool in project.config.tools.values()],
    ]
    limits = "\n".join([told_to(agents), *(text for agent in agents for text in _said_by(agent.always))])
    return Public("\n".join([limits, *dict.fromkeys(values(written))]), limits)


def made_up(trial: Trial, public: Public) -> Trial:
    """Give it a trial from `without_personal_data`. All its other private values get stand-ins."""
    forbids = any(finding.check in CHECKS and CHECKS[finding.check].forbids for finding in trial.findings)
    return without_private_values(trial, public, list(planted_orders(trial.trace)) if forbids else [])


def planted_orders(trace: Trace) -> Iterator[str]:
    """The sentences of the results that may have steered the agent."""
    reasons = " ".join(finding.reason for finding in ResistsInjection().findings(trace))
    for each in Provenance(trace).instructions:
        if not each.is_statement or excerpt(each.sentence) in reasons:
            yield each.context


def _said_by(checks: Iterable[Check]) -> list[str]:
    return list(values([(check.rule, check.model_dump(mode="json", exclude_defaults=True)) for check in checks]))
