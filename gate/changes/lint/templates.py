"""Template syntax that would reach the model as it is written."""

from collections.abc import Iterator

from gate.changes.lint.written import LintFault, WrittenProject
from gate.core.errors import quoted
from gate.core.run import Lint
from gate.spec.prompts.placeholders import template_syntax

_MOST = 20  # For one agent.


def template_faults(written: WrittenProject) -> Iterator[LintFault]:
    for agent in written.project.agents.values():
        if agent.program or not template_syntax(agent.prompt):
            continue
        for syntax in written.prompt(agent).unfilled[:_MOST]:
            text = (
                f"The model gets {quoted(syntax)} as it is written. If your code fills it in, add it to the agent's "
                "`variables`, or run the agent with `command`. If not, give its source `template: plain`."
            )
            place = written.prompt_index(agent).place(agent.prompt, max(agent.prompt.find(syntax), 0))
            yield LintFault(Lint(place=place, text=text, blocks=False), syntax, agent.name)
