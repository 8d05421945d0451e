"""Rule: the `args` of fixtures and checks fit their tools. Those that do not can never match a call."""

from collections.abc import Iterator, Mapping
from functools import cache

from gate.changes.lint.written import LintFault, WrittenProject
from gate.checks.calls import CallCheck
from gate.checks.engines.parameters import Misfit, ParameterSchema, explained
from gate.core.errors import ConfigError, Mistake
from gate.core.repository.snapshot import Snapshot
from gate.core.run import Lint, Place
from gate.spec.loader.call_checks import misfits
from gate.spec.project import Case, Project
from gate.text.display import as_json


def argument_faults(written: WrittenProject) -> Iterator[LintFault]:
    @cache
    def parameters(agent: str, name: str) -> ParameterSchema:
        tool = written.tool(agent, name)
        return ParameterSchema(tool.parameters if tool and tool.parameters else {})

    for agent, fixture in written.fixtures:
        for misfit in parameters(agent, fixture.tool).misfits(fixture.args or {}):
            # A fixture may well answer a value that the schema forbids with the error that the real tool gives.
            blocks = bool(misfit.names) or fixture.error is None
            text = _text("This fixture", fixture.tool, misfit, fixture.args or {})
            place = written.in_fixture(fixture, ("args", *misfit.route))
            yield _fault(misfit, Lint(place=place, text=text, blocks=blocks), fixture.fingerprint)
    for case, check, tool, misfit, place in _in_checks(written):
        text = _text(f"This `{check.key}` check", tool, misfit, check.args)
        yield _fault(misfit, Lint(place=place, text=text, blocks=True), case.id)


def refuse_checks_that_never_match(project: Project, files: Snapshot) -> None:
    """For a run with no change to blame, which such a check would pass for nothing. Raises `ConfigError`."""
    mistakes = []
    for _, check, tool, misfit, place in _in_checks(WrittenProject(project, files)):
        fault, remedy = explained(tool, misfit, check.args)
        mistakes.append(Mistake(place.path, place.line, f"this `{check.key}` check can never match: {fault}", remedy))
    if mistakes:
        raise ConfigError(mistakes)


def _in_checks(written: WrittenProject) -> Iterator[tuple[Case, CallCheck, str, Misfit, Place]]:
    for case in written.cases:
        for index, check in enumerate(case.own_checks):
            if isinstance(check, CallCheck) and check.args:
                tools = {name: tool for name in check.tools() if (tool := written.tool(case.agent, name))}
                for name, misfit in misfits(check, tools):
                    place = written.in_case(case, ("expect", index, check.key, "args", *misfit.route))
                    yield case, check, name, misfit, place


def _fault(misfit: Misfit, lint: Lint, within: str) -> LintFault:
    return LintFault(lint, (misfit.route, None if misfit.names else as_json(misfit.value)), within)


def _text(subject: str, tool: str, misfit: Misfit, args: Mapping[str, object]) -> str:
    return "{} can never match: {}. {}".format(subject, *explained(tool, misfit, args))
