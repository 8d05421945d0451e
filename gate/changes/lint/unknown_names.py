"""Rule: a prompt names no tool or argument that is still to come."""

import re
from collections.abc import Iterator

from gate.changes.lint.fault import LintFault
from gate.changes.lint.mentions import Named, mentions
from gate.changes.lint.schema import allows_other_names
from gate.changes.lint.values import entries
from gate.changes.lint.vocabulary import argument_names, defined_names, takes_unlisted
from gate.changes.lint.written import Written
from gate.core.errors import quoted, suggest
from gate.core.run import Lint
from gate.spec.project import Agent, Project, Tool

_AS_CODE = re.compile(r"`([A-Za-z_]\w*)`|\b([A-Za-z_]\w*)=|\b([A-Za-z]+_\w+)")
# Such a sentence may be right to name what does not exist.
_DENIES = re.compile(r"\b(?:no|not|never|without|nunca|sin)\b|n['’]t\b", re.I)


def faults(written: Written, other: Project | None) -> Iterator[LintFault]:
    """A name that the `other` side of the change defines is left to the rule for stale names."""
    elsewhere = defined_names(tool for agent in other.agents.values() for tool in agent.tools) if other else set()
    for agent in written.project.agents.values():
        if agent.tools:
            written_as_code = dict.fromkeys("".join(groups) for groups in _AS_CODE.findall(agent.prompt))
            asks = {f"ask_{each.name}" for each in agent.delegates}
            known = defined_names(agent.tools) | asks | elsewhere
            for name in written_as_code:
                if name not in known:
                    yield from _of_name(written, agent, name)


def _of_name(written: Written, agent: Agent, name: str) -> Iterator[LintFault]:
    tools = [tool.name for tool in agent.tools]
    for kind in Named:
        for mention in mentions(agent.prompt, name, kind, tools):
            if not (mention.is_called_one or mention.call_of in tools) or _DENIES.search(mention.sentence):
                continue
            words = re.findall(r"[\w-]+", mention.sentence)
            beside = [tool for tool in agent.tools if tool.name in words]
            if kind is Named.ARGUMENT and not all(map(_lists_all, beside)):
                continue
            known = (
                tools if kind is Named.TOOL else [it for tool in beside or agent.tools for it in argument_names(tool)]
            )
            text = (
                f"The prompt names the {kind} {quoted(name)}, which the tool definitions do not have. "
                f"{suggest(name, dict.fromkeys(known), 'Reword the line.')} If it is new, define it in the same change."
            )
            # Unless it stands beside one of the agent's tools, it may belong to a program that the agent talks about.
            blocks = kind is Named.ARGUMENT and bool(beside)
            place = written.prompt_index(agent).place(agent.prompt, mention.offset)
            yield LintFault(Lint(place=place, text=text, blocks=blocks), (kind, name), mention.sentence)


def _lists_all(tool: Tool) -> bool:
    nested = (value for _, value in entries(tool.parameters) if isinstance(value, dict))
    is_open = (allows_other_names(it) or (it.get("type") == "object" and "properties" not in it) for it in nested)
    return bool(argument_names(tool)) and not takes_unlisted(tool) and not any(is_open)
