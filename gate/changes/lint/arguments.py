"""Rule: the `args` of fixtures and checks fit their tools. Those that do not can never match a call."""

from collections.abc import Iterator, Mapping
from functools import cache

from gate.changes.lint.fault import LintFault
from gate.changes.lint.schema import Misfit, Parameters
from gate.changes.lint.written import Written
from gate.checks.calls import Calls, NeverCalls
from gate.core.errors import quoted, suggest
from gate.core.run import Lint
from gate.text.phrases import as_json


def faults(written: Written) -> Iterator[LintFault]:
    @cache
    def parameters(agent: str, name: str) -> Parameters:
        tool = written.tool(agent, name)
        return Parameters(tool.parameters if tool and tool.parameters else {})

    for agent, fixture in written.fixtures:
        for misfit in parameters(agent, fixture.tool).misfits(fixture.args or {}):
            # A fixture may well answer a value that the schema forbids with the error that the real tool gives.
            blocks = bool(misfit.names) or fixture.error is None
            text = _text("This fixture", fixture.tool, misfit, fixture.args or {})
            place = written.in_fixture(fixture, ("args", *misfit.route))
            yield _fault(misfit, Lint(place=place, text=text, blocks=blocks), fixture.fingerprint)
    for case in written.cases:
        for index, check in enumerate(case.checks):
            if isinstance(check, Calls | NeverCalls):
                for misfit in parameters(case.agent, check.tool).misfits(check.args):
                    place = written.in_case(case, ("expect", index, check.key, "args", *misfit.route))
                    text = _text(f"This `{check.key}` check", check.tool, misfit, check.args)
                    yield _fault(misfit, Lint(place=place, text=text, blocks=True), case.id)


def _fault(misfit: Misfit, lint: Lint, within: str) -> LintFault:
    return LintFault(lint, (misfit.route, None if misfit.names else as_json(misfit.value)), within)


def _text(subject: str, tool: str, misfit: Misfit, args: Mapping[str, object]) -> str:
    name = quoted(".".join(map(str, misfit.route)))
    if misfit.names:
        unused = [known for known in misfit.names if len(misfit.route) > 1 or known not in args]
        remedy = f"Did you mean {quoted(unused[0])}?" if len(unused) == 1 else suggest(str(misfit.route[-1]), unused)
        return f"{subject} can never match: {quoted(tool)} has no argument {name}. {remedy}"
    value = misfit.value if isinstance(misfit.value, str) else as_json(misfit.value)
    if misfit.types:
        remedy = f"Give it a value of type {' or '.join(misfit.types)}."
    else:
        remedy = suggest(value, [each if isinstance(each, str) else as_json(each) for each in misfit.values])
    return f"{subject} can never match: {quoted(tool)} does not take {quoted(value)} for {name}. {remedy}"
