"""Rule: no prompt or description names a tool or an argument that the change removed or renamed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from gate.changes.lint.mentions import Named, mentions
from gate.changes.lint.values import entries
from gate.changes.lint.vocabulary import argument_names, defined_names, takes_unlisted
from gate.changes.lint.wording_index import WordingIndex
from gate.changes.lint.written import Written
from gate.core.errors import nearest, quoted
from gate.core.run import Lint
from gate.spec.project import Agent, Project

_ABOUT_RESULTS = re.compile(
    r"\b(?:results?|returns?|returned|responses?|outputs?|records?|rows?|columns?|resultados?|devuelven?|respuestas?)\b",
    re.I,
)
_SAYS_IT_IS_GONE = re.compile(
    r"\b(?:no longer|formerly|previously|renamed|(?:was|been|is) (?:removed|replaced|retired)|deprecated|replaces"
    r"|ya no|renombrad[oa]|obsolet[oa]|sustituye|reemplaza)\b",
    re.I,
)
_MOST_MENTIONS = 50  # Of one name in one text.


@dataclass(frozen=True)
class _Gone:
    name: str
    kind: Named
    successor: str | None
    tool: str | None = None  # That had the argument.


def lints(written: Written, base: Project) -> Iterator[Lint]:
    for agent in written.project.agents.values():
        before = base.agents.get(agent.name) or _renamed_from(agent, written.project, base)
        if before and (gone := _gone(agent, before)):
            yield from _in_agent(written, agent, gone, {tool.name for tool in (*agent.tools, *before.tools)})


def _renamed_from(agent: Agent, head: Project, base: Project) -> Agent | None:
    left = (old for name, old in base.agents.items() if name not in head.agents)
    return next(
        (old for old in left if (old.prompt_files, old.tool_files) == (agent.prompt_files, agent.tool_files)), None
    )


def _in_agent(written: Written, agent: Agent, gone: list[_Gone], tools: set[str]) -> Iterator[Lint]:
    results = [fixture.result for name, fixture in written.fixtures if name == agent.name]
    fields = {key for key, _ in entries([results, [tool.output_schema for tool in agent.tools]])}
    for subject, text, index in _texts(written, agent):
        for each in gone:
            for mention in islice(mentions(text, each.name, each.kind, tools), _MOST_MENTIONS):
                is_labelled = mention.is_called_one or mention.call_of
                if each.name in fields and not is_labelled and _ABOUT_RESULTS.search(mention.sentence):
                    continue  # The data still has a field of that name.
                blocks = not _SAYS_IT_IS_GONE.search(mention.sentence)
                yield Lint(place=index.place(text, mention.offset), text=_text(subject, each), blocks=blocks)


def _texts(written: Written, agent: Agent) -> Iterator[tuple[str, str, WordingIndex]]:
    yield "The prompt", agent.prompt, written.prompt_index(agent)
    for tool in agent.tools:
        index = written.tool_index(agent, tool)
        for key, text in [("description", tool.description), *entries(tool.parameters)]:
            if key == "description" and isinstance(text, str):
                yield f"The description of {quoted(tool.name)}", text, index


def _text(subject: str, gone: _Gone) -> str:
    owner = f" of {quoted(gone.tool)}" if gone.tool else ""
    what = f"{subject} still names the {gone.kind} {quoted(gone.name)}{owner}, which this change"
    if gone.successor:
        return f"{what} removes or renames. Did you mean {quoted(gone.successor)}?"
    return f"{what} removes. Reword the line, or keep the {gone.kind}."


def _gone(now: Agent, before: Agent) -> list[_Gone]:
    """Only names that no longer mean anything to the agent: not another tool's argument, nor an enum's value."""
    tools = {tool.name: tool for tool in now.tools}
    alive = defined_names(now.tools)
    names = [tool.name for tool in before.tools]
    gone: dict[str, _Gone] = {}
    for old in before.tools:
        successor = old.name if old.name in tools else _successor(old.name, names, list(tools))
        gone[old.name] = _Gone(old.name, Named.TOOL, successor)
        new = tools.get(successor or "")
        if new is None or not takes_unlisted(new):
            had, has = argument_names(old), argument_names(new) if new else []
            for name in had:
                if name not in alive:
                    gone.setdefault(name, _Gone(name, Named.ARGUMENT, _successor(name, had, has), old.name))
    return [each for each in gone.values() if each.name not in alive]


def _successor(name: str, before: list[str], now: list[str]) -> str | None:
    added = [each for each in now if each not in before]
    is_swap = len(added) == 1 and sum(each not in now for each in before) == 1
    return added[0] if is_swap else nearest(name, added)
