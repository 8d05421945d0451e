"""Two rules: no prompt or description names a tool or an argument that is gone, or one that is still to come."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice

from gate.changes.lint.written import LintFault, WordingIndex, WrittenProject, entries
from gate.checks.engines.parameters import allows_other_names
from gate.core.errors import nearest, quoted, suggest
from gate.core.patterns import lazy_re
from gate.core.run import Lint
from gate.spec.project import Agent, Project, Tool

_ABOUT_RESULTS = lazy_re(
    r"\b(?:results?|returns?|returned|responses?|outputs?|records?|rows?|columns?|resultados?|devuelven?|respuestas?)\b",
    re.I,
)
_SAYS_IT_IS_GONE = lazy_re(
    r"\b(?:no longer|formerly|previously|renamed|(?:was|been|is) (?:removed|replaced|retired)|deprecated|replaces"
    r"|ya no|renombrad[oa]|obsolet[oa]|sustituye|reemplaza)\b",
    re.I,
)
_MOST_MENTIONS = 50  # Of one name in one text.

_AS_CODE = lazy_re(r"`([A-Za-z_]\w*)`|\b([A-Za-z_]\w*)=|\b([A-Za-z]+_\w+)")
# Such a sentence may be right to name what does not exist.
_DENIES = lazy_re(r"\b(?:no|not|never|without|nunca|sin)\b|n['’]t\b", re.I)

# What follows the noun in ordinary prose: "pass the argument to", "the parameter name", "el argumento de".
_RUNS_ON = lazy_re(
    r"to|from|for|in|on|of|as|at|by|with|is|and|or|that|when|if|(?:name|value|type|list|order|description|call|result"
    r"|output|input|response|error|id)s?|de|del|a|al|para|en|con|por|que|es|y|o"
)
_IDENTIFIER = lazy_re(r"_|[a-z][A-Z]|\w\w-(?!(?:up|in|out|on|off|to|by)$)\w")
# Not part of a longer name, a path, an address or a variable.
_WORD_START, _WORD_END = lazy_re(r"(?<![\w/@$-])"), lazy_re(r"(?![\w@]|[-./]\w)")
_SENTENCE_END = lazy_re(r"[.!?]\s|\n\s*\n|\n\s*(?:[-*#]|\d+\.)")
_OPEN_CALL = lazy_re(r"""([\w-]+)\(\s*(?:\w+=(?:"[^"]*"|'[^']*'|[^\s,()"']+),\s*)*$""")
_OPENS, _CLOSES = "[`\"'“‘«*]", "[`\"'”’»*]"
_REACH = 200


class _Named(StrEnum):
    TOOL = "tool"
    ARGUMENT = "argument"


_ENGLISH = {_Named.TOOL: "tool|function", _Named.ARGUMENT: "argument|arg|parameter|param"}
_SPANISH = {_Named.TOOL: "herramienta|funci[oó]n", _Named.ARGUMENT: "argumento|par[aá]metro"}


@dataclass(frozen=True)
class _Mention:
    offset: int
    sentence: str
    is_called_one: bool  # "the to argument"
    call_of: str | None  # `send`, for the keyword in `send(to="a")`.


@dataclass(frozen=True)
class _Gone:
    name: str
    kind: _Named
    successor: str | None
    tool: str | None = None  # That had the argument.


def stale_names(written: WrittenProject, base: Project) -> Iterator[Lint]:
    """Those that the change removed or renamed."""
    for agent in written.project.agents.values():
        before = base.agents.get(agent.name) or _renamed_from(agent, written.project, base)
        if before and (gone := _gone(agent, before)):
            yield from _in_agent(written, agent, gone, {tool.name for tool in (*agent.tools, *before.tools)})


def _renamed_from(agent: Agent, head: Project, base: Project) -> Agent | None:
    left = (old for name, old in base.agents.items() if name not in head.agents)
    return next(
        (old for old in left if (old.prompt_files, old.tool_files) == (agent.prompt_files, agent.tool_files)), None
    )


def _in_agent(written: WrittenProject, agent: Agent, gone: list[_Gone], tools: set[str]) -> Iterator[Lint]:
    results = [fixture.result for name, fixture in written.fixtures if name == agent.name]
    fields = {key for key, _ in entries([results, [tool.output_schema for tool in agent.tools]])}
    for subject, text, index in _texts(written, agent):
        for each in gone:
            for mention in islice(_mentions(text, each.name, each.kind, tools), _MOST_MENTIONS):
                is_labelled = mention.is_called_one or mention.call_of
                if each.name in fields and not is_labelled and _ABOUT_RESULTS.search(mention.sentence):
                    continue  # The data still has a field of that name.
                blocks = not _SAYS_IT_IS_GONE.search(mention.sentence)
                yield Lint(place=index.place(text, mention.offset), text=_stale_text(subject, each), blocks=blocks)


def _texts(written: WrittenProject, agent: Agent) -> Iterator[tuple[str, str, WordingIndex]]:
    yield "The prompt", agent.prompt, written.prompt_index(agent)
    for tool in agent.tools:
        index = written.tool_index(agent, tool)
        for key, text in [("description", tool.description), *entries(tool.parameters)]:
            if key == "description" and isinstance(text, str):
                yield f"The description of {quoted(tool.name)}", text, index


def _stale_text(subject: str, gone: _Gone) -> str:
    owner = f" of {quoted(gone.tool)}" if gone.tool else ""
    what = f"{subject} still names the {gone.kind} {quoted(gone.name)}{owner}, which this change"
    if gone.successor:
        return f"{what} removes or renames. Did you mean {quoted(gone.successor)}?"
    return f"{what} removes. Reword the line, or keep the {gone.kind}."


def _gone(now: Agent, before: Agent) -> list[_Gone]:
    """Only names that no longer mean anything to the agent: not another tool's argument, nor an enum's value."""
    tools = {tool.name: tool for tool in now.tools}
    alive = _defined_names(now.tools)
    names = [tool.name for tool in before.tools]
    gone: dict[str, _Gone] = {}
    for old in before.tools:
        successor = old.name if old.name in tools else _successor(old.name, names, list(tools))
        gone[old.name] = _Gone(old.name, _Named.TOOL, successor)
        new = tools.get(successor or "")
        if new is None or not _takes_unlisted(new):
            had, has = _argument_names(old), _argument_names(new) if new else []
            for name in had:
                if name not in alive:
                    gone.setdefault(name, _Gone(name, _Named.ARGUMENT, _successor(name, had, has), old.name))
    return [each for each in gone.values() if each.name not in alive]


def _successor(name: str, before: list[str], now: list[str]) -> str | None:
    added = [each for each in now if each not in before]
    is_swap = len(added) == 1 and sum(each not in now for each in before) == 1
    return added[0] if is_swap else nearest(name, added)


def unknown_name_faults(written: WrittenProject, other: Project | None) -> Iterator[LintFault]:
    """A name that the `other` side of the change defines is left to the rule for stale names."""
    elsewhere = _defined_names(tool for agent in other.agents.values() for tool in agent.tools) if other else set()
    for agent in written.project.agents.values():
        if agent.tools:
            written_as_code = dict.fromkeys("".join(groups) for groups in _AS_CODE.findall(agent.prompt))
            asks = {f"ask_{each.name}" for each in agent.delegates}
            known = _defined_names(agent.tools) | asks | elsewhere
            for name in written_as_code:
                if name not in known:
                    yield from _of_name(written, agent, name)


def _of_name(written: WrittenProject, agent: Agent, name: str) -> Iterator[LintFault]:
    tools = [tool.name for tool in agent.tools]
    # A program has more tools than the gate lists, such as its handoffs.
    for kind in [_Named.ARGUMENT] if agent.program else _Named:
        for mention in _mentions(agent.prompt, name, kind, tools):
            if not (mention.is_called_one or mention.call_of in tools) or _DENIES.search(mention.sentence):
                continue
            words = re.findall(r"[\w-]+", mention.sentence)
            beside = [tool for tool in agent.tools if tool.name in words]
            if kind is _Named.ARGUMENT and not all(map(_lists_all, beside)):
                continue
            known = (
                tools if kind is _Named.TOOL else [it for tool in beside or agent.tools for it in _argument_names(tool)]
            )
            text = (
                f"The prompt names the {kind} {quoted(name)}, which the tool definitions do not have. "
                f"{suggest(name, dict.fromkeys(known), 'Reword the line.')} If it is new, define it in the same change."
            )
            # Unless it stands beside one of the agent's tools, it may belong to a program that the agent talks about.
            blocks = kind is _Named.ARGUMENT and bool(beside)
            place = written.prompt_index(agent).place(agent.prompt, mention.offset)
            yield LintFault(Lint(place=place, text=text, blocks=blocks), (kind, name), mention.sentence)


def _lists_all(tool: Tool) -> bool:
    nested = (value for _, value in entries(tool.parameters) if isinstance(value, dict))
    is_open = (allows_other_names(it) or (it.get("type") == "object" and "properties" not in it) for it in nested)
    return bool(_argument_names(tool)) and not _takes_unlisted(tool) and not any(is_open)


def _defined_names(tools: Iterable[Tool]) -> set[str]:
    """Of the tools, their arguments and the values of their enums."""
    return {name for tool in tools for name in (tool.name, *_argument_names(tool), *_choices(tool))}


def _argument_names(tool: Tool) -> list[str]:
    """At every depth."""
    groups = (value for key, value in entries(tool.parameters) if key == "properties" and isinstance(value, dict))
    return list(dict.fromkeys(name for group in groups for name in group if name.strip()))


def _takes_unlisted(tool: Tool) -> bool:
    elsewhere = (key == "$ref" and not str(value).startswith("#") for key, value in entries(tool.parameters))
    return allows_other_names(tool.parameters or {}) or any(elsewhere)


def _choices(tool: Tool) -> Iterator[str]:
    for key, value in entries(tool.parameters):
        if key in ("enum", "const"):
            yield from map(str, value if isinstance(value, list) else [value])


def _mentions(text: str, name: str, kind: _Named, tools: Collection[str]) -> Iterator[_Mention]:
    """Where a text names a tool or an argument, in English or Spanish, and does not just use the same word.

    `tools` are the names beside which a JSON key is an argument, and not part of an answer's format.
    """
    for match in re.finditer(re.escape(name), text):
        if not _WORD_START.match(text, match.start()) or not _WORD_END.match(text, match.end()):
            continue
        before = _SENTENCE_END.split(text[max(match.start() - _REACH, 0) : match.start()])[-1]
        after = _SENTENCE_END.split(text[match.end() : match.end() + _REACH])[0]
        if _is_placeholder(before, after):
            continue
        sentence = f"{before}{name}{after}"
        is_call = not set(re.findall(r"[\w-]+", sentence)).isdisjoint(tools)
        is_code = _is_in_call(before, after, kind, is_call=is_call) or (before.endswith("`") and after.startswith("`"))
        is_called_one = _is_called_one(before, name, after, kind)
        if is_called_one or is_code or _IDENTIFIER.search(name):
            call = _OPEN_CALL.search(before) if kind is _Named.ARGUMENT and after.startswith("=") else None
            yield _Mention(match.start(), sentence, is_called_one, call[1] if call else None)


def _is_placeholder(before: str, after: str) -> bool:
    """Or a tag: {customer_id}, <customer_id>."""
    return bool(re.search(r"[{<]\s*$", before) and re.match(r"\s*[}>]", after))


def _is_called_one(before: str, name: str, after: str, kind: _Named) -> bool:
    english, noun = _ENGLISH[kind], f"(?:{_ENGLISH[kind]}|{_SPANISH[kind]})"
    if re.match(rf"{_CLOSES}*\s+(?:{english})\b", after, re.I):
        return bool(re.search(rf"(?:\b(?:the|its|your)\s+|{_OPENS})$", before, re.I))
    if re.search(rf"\b{noun}(?:\s+(?:named|called|llamad[oa])\s+{_OPENS}*|:?\s+{_OPENS}+)$", before, re.I):
        return not re.search(f"{_OPENS}$", before) or bool(re.match(_CLOSES, after))
    return bool(re.search(rf"\b(?:the|el|la|al|del)\s+{noun}\s+$", before, re.I)) and not _RUNS_ON.fullmatch(name)


def _is_in_call(before: str, after: str, kind: _Named, *, is_call: bool) -> bool:
    if kind is _Named.TOOL:
        return bool(re.match(r"\((?!e?s\))", after))  # Not "search(es)".
    if re.match(r"=(?!=)", after):
        return not before.endswith(("?", "&"))  # Not in an address.
    is_key = re.search(r"[{,(`]\s*[\"']?$", before) and re.match(r"[\"']?\s*[:=]", after)
    is_listed = re.search(r"\w\((?:\w+,\s*)*$", before) and re.match(r"[,)]", after)
    return is_call and bool(is_listed or (is_key and re.search(r"[{`]|\w\(", before)))
