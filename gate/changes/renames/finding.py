"""Which of a change's tools, agents, cases and families are the base's under other names.

A name counts as changed only if the old one is gone and the new one was not there. What is found is then reviewed like
anything that kept its name, so a rename carries no other edit past the review.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import product
from operator import attrgetter

from gate.changes.renames.names import Names, is_identifier, mentions, reworded
from gate.changes.selection import content
from gate.core.repository.snapshot import Snapshot
from gate.spec.project import Agent, Case, Project, Tool

_Pairs = Iterable[tuple[str, str]]
_ALIKE = 0.6  # How much of a description must stay, for a tool with the same parameters.


def renamed_agents(head: Project, base: Project) -> dict[str, str]:
    """By the cases that move from one to the other, and failing that by their settings or their prompt."""
    gone, new = base.config.agents.keys() - head.config.agents, head.config.agents.keys() - base.config.agents
    if not gone or not new:
        return {}
    moves = {(case.agent, head.cases[id].agent) for id, case in base.cases.items() if id in head.cases}
    found: dict[str, str] = {}
    signs: tuple[Callable[[str, str], bool], ...] = (
        lambda old, name: (old, name) in moves,
        lambda old, name: base.config.agents[old] == head.config.agents[name],
        lambda old, name: not base.agents[old].program and base.agents[old].prompt == head.agents[name].prompt,
        lambda old, name: len(gone) == len(new) == 1,
    )
    for fits in signs:
        left = product(sorted(gone - found.keys()), sorted(new - set(found.values())))
        found |= _one_to_one(pair for pair in left if fits(*pair))
    return found


def renamed_tools(head: Project, base: Project, agents: Names, files: Snapshot, base_files: Snapshot) -> dict[str, str]:
    """Those that no agent of the change has or speaks of any more."""
    pairs: list[tuple[str, str]] = []
    for name in base.config.agents:
        if now := head.agents.get(agents.agent(name)):
            pairs += _by_definition(now.tools, base.agents[name].tools)
            if now.program and not now.tool_files:
                candidates = _gone_and_new(_named(head, now), _named(base, base.agents[name]))
                pairs += _by_code(product(*candidates), now, base.agents[name], files, base_files)
    pairs += _real_tools(head, base)
    if not pairs:
        return {}
    now_named, named_before = (
        {tool for it in side.agents.values() for tool in _named(side, it)} for side in (head, base)
    )
    texts = [
        text for it in head.agents.values() for text in (it.prompt, *(tool.description or "" for tool in it.tools))
    ]
    return {
        old: new
        for old, new in _one_to_one(pairs).items()
        if old not in now_named
        and new not in named_before
        and not (is_identifier(old) and any(mentions(text, old) for text in texts))
    }


def renamed_cases(head: Project, cases: Mapping[str, Case]) -> dict[str, str]:
    """`cases` are the user's on the base, with the change's names for tools and agents."""
    found: dict[str, str] = {}
    if gone := [case for id, case in cases.items() if id not in head.cases]:
        for key in (attrgetter("fingerprint"), _without_checks):
            taken, new = {*cases, *found.values()}, defaultdict[str, deque[str]](deque)
            for case in (case for id, case in head.cases.items() if id not in taken and not case.attack):
                new[key(case)].append(case.id)
            found |= {it.id: ids.popleft() for it in gone if it.id not in found and (ids := new.get(key(it)))}
    return found


def renamed_families(head: Project, base: Project, cases: Mapping[str, Case]) -> dict[str, str]:
    """Those whose cases and settings all go to one new family. `cases` are the base's, by their ids here."""
    moves = {(case.family, head.cases[id].family) for id, case in cases.items() if id in head.cases}
    if all(old == new for old, new in moves):
        return {}
    still_used = {case.family for case in head.cases.values() if not case.attack}
    still_used.update(old for old, new in moves if old in base.config.families and new not in head.config.families)
    taken = {*(case.family for case in base.cases.values()), *base.config.families}
    return {old: new for old, new in _one_to_one(moves).items() if old not in still_used and new not in taken}


def _without_checks(case: Case) -> str:
    return replace(case, checks=()).fingerprint


def _one_to_one(pairs: _Pairs) -> dict[str, str]:
    distinct = sorted(set(pairs))
    olds, news = Counter(old for old, _ in distinct), Counter(new for _, new in distinct)
    return {old: new for old, new in distinct if olds[old] == news[new] == 1}


def _gone_and_new(now: Collection[str], before: Collection[str]) -> tuple[list[str], list[str]]:
    return [name for name in before if name not in now], [name for name in now if name not in before]


def _named(project: Project, agent: Agent) -> set[str]:
    """Its tools. Those of a program may be known only from what the gate's files say of them."""
    names = {*(tool.name for tool in agent.tools), *agent.side_effects}
    if agent.program and not agent.tool_files:
        cases = [case for case in project.cases.values() if case.agent == agent.name and not case.attack]
        layers = {id(layer): layer for case in cases for layer in (case.fixtures, case.suite_fixtures)}
        names.update(*(check.tools() for check in agent.always))
        names.update(*(case.tools for case in cases), *(it.tools for layer in layers.values() for it in layer))
    return names


def _by_definition(tools: Iterable[Tool], base_tools: Iterable[Tool]) -> _Pairs:
    now, before = ({tool.name: tool for tool in side} for side in (tools, base_tools))
    gone, new = _gone_and_new(now, before)

    def likeness(old: str, name: str) -> float:
        was, tool = before[old], now[name]
        described = reworded(was.description or "", {old: name})
        if reworded(was.parameters, {old: name}) != tool.parameters:
            return _ALIKE if described and described == tool.description else 0
        return SequenceMatcher(None, described.split(), (tool.description or "").split()).ratio()

    scores = {pair: score for pair in product(gone, new) if (score := likeness(*pair)) >= _ALIKE}
    if len(gone) == len(new) and all(scores.get(pair) == 1 for pair in zip(gone, new, strict=True)):
        return list(zip(gone, new, strict=True))  # Tools that differ only in name go by their order.
    return [
        (old, name)
        for (old, name), score in scores.items()
        if all(score >= other for pair, other in scores.items() if old == pair[0] or name == pair[1])
    ]


def _by_code(
    pairs: _Pairs, now: Agent, before: Agent, files: Snapshot, base_files: Snapshot
) -> Iterator[tuple[str, str]]:
    """Where the edited files have lost the old name, and have one of its lines with the new name in its place."""
    if not (pairs := list(pairs)):
        return
    paths = [path for path in {*now.watched, *before.watched} if now.watched.get(path) != before.watched.get(path)]
    code, old_code = (
        b"\n".join(content(side, path) or b"" for path in paths).decode(errors="replace")
        for side in (files, base_files)
    )
    lines = {line.strip() for line in code.splitlines()}
    for old, new in pairs:
        naming = (line.strip() for line in old_code.splitlines() if mentions(line, old))
        if not mentions(code, old) and not mentions(old_code, new):
            yield from ((old, new) for line in naming if reworded(line, {old: new}) in lines)


def _real_tools(head: Project, base: Project) -> Iterator[tuple[str, str]]:
    for old, new in product(*_gone_and_new(head.config.tools, base.config.tools)):
        was, tool = base.config.tools[old], head.config.tools[new]
        if was.mcp or was.mcp_url:  # Under another name, the server would run another tool.
            is_same = (was.mcp, was.mcp_url, was.name or old) == (tool.mcp, tool.mcp_url, tool.name or new)
        else:
            is_same = was.url == tool.url and tool.python in (was.python, reworded(was.python, {old: new}))
        if is_same:
            yield old, new
