"""The rules in an agent's prompt and tool descriptions, and the mutants that lack one."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from gate.core.frozen import digest
from gate.core.json_values import Json, as_text
from gate.rules.schemas import Constraint, constraints, without
from gate.rules.wording import is_withdrawn, likeness, negations, numbers, only_announces, stance
from gate.spec.project import Agent, Case, Project
from gate.spec.rewrites import Rewrite, Rewrites
from gate.text.statements import key_of, statements
from gate.text.words import stems

STILL_THE_SAME = 0.6
_FILLER = "An enumeration."  # Pydantic 1 says it of every enum that has no docstring.


@dataclass(frozen=True)
class Rule:
    agent: str
    text: str
    tool: str | None = None  # The tool whose definition it is in. None in the prompt.
    nth: int = 0  # The same words may stand under several headings.
    context: str = ""  # The heading, tag or lead of a list that it stands under.
    is_withdrawn: bool = False  # Commented out, struck through, or under a heading that says so.
    is_title: bool = False  # A heading or lead that says nothing by itself.
    constraint: Constraint | None = None  # What it puts in words, if it is a value in the tool's schema.

    @cached_property
    def key(self) -> str:
        return key_of(self.text)

    @cached_property
    def stems(self) -> set[str]:
        return stems(self.text)

    @cached_property
    def force(self) -> tuple[bool, ...]:
        """What its surroundings make of it. The same words with another force are another rule."""
        return *stance(self.text, self.context), self.is_withdrawn

    @property
    def id(self) -> str:
        """It lasts for as long as the wording does. The ids of its probes start with it."""
        return f"{self.agent.replace(' ', '-')[:80]}/rule/{digest(self.tool, self.key, self.nth)[:8]}"


def rules_of(agent: Agent, *, with_titles: bool = False) -> list[Rule]:
    """In order, and without its delegates'. A program has those that it was seen to send."""
    in_tools = ((tool.name, text) for tool in agent.tools for text in _descriptions(tool.model_dump()))
    found: dict[tuple[str | None, str, int], Rule] = {}
    for tool, text in [(None, agent.prompt), *in_tools]:
        for it in statements(text):
            # "Never do these" and "Refunds over $100" are more than titles.
            is_title = (it.is_heading and not (negations(it.text) or numbers(it.text))) or only_announces(it.text)
            is_void = it.is_struck or is_withdrawn(it.context)
            found.setdefault(
                (tool, it.key, it.nth), Rule(agent.name, it.text, tool, it.nth, it.context, is_void, is_title)
            )
    for name, each in ((tool.name, each) for tool in agent.tools for each in constraints(tool.parameters)):
        found.setdefault((name, key_of(each.text), 0), Rule(agent.name, each.text, name, constraint=each))
    return [rule for rule in found.values() if with_titles or not rule.is_title]


def _descriptions(value: object) -> Iterator[str]:
    if isinstance(value, dict) and isinstance(value.get("description"), str) and value["description"] != _FILLER:
        yield value["description"]
    for item in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _descriptions(item)


def mutant(agent: Agent, replacements: Mapping[Rule, str]) -> Agent:
    """The agent with each of those rules replaced, or removed for an empty text. They may be its delegates'."""
    entries = (Rewrite(it.tool, it.key, it.nth, text) for it, text in replacements.items() if it.agent == agent.name)
    own = Rewrites(tuple(sorted(entries, key=repr)))
    agent = replace(agent, delegates=tuple(mutant(each, replacements) for each in agent.delegates))
    if agent.program:  # Its texts are in its code, so the proxy makes the change.
        return replace(agent, rewrites=own)
    tools = tuple(tool.model_copy(update=mutant_tool(tool.model_dump(), own)) for tool in agent.tools)
    return replace(agent, prompt=own.in_prompt(agent.prompt), tools=tools)


def mutant_tool(definition: Json, rewrites: Rewrites, schema_key: str = "parameters") -> Json:
    name = as_text(definition.get("name"))
    changed: Json = rewrites.in_tool(name, definition)
    own = {it.key: it.text for it in rewrites.entries if it.tool == name}
    return changed | {schema_key: without(changed[schema_key], own)} if own and schema_key in changed else changed


def named_by(quoted: str, rules: Collection[Rule]) -> list[Rule]:
    """The rules that a `protects` stands for: those that it quotes, whole or in part, or else the one most like it."""
    key = f" {key_of(quoted)} "
    if exact := [rule for rule in rules if f" {rule.key} " == key]:
        return exact
    if found := [rule for rule in rules if key.strip() and (key in f" {rule.key} " or f" {rule.key} " in key)]:
        return found
    nearest = max(rules, key=lambda rule: likeness(quoted, rule.text), default=None)
    return [nearest] if nearest and likeness(quoted, nearest.text) >= STILL_THE_SAME else []


def protectors(project: Project, rules: Iterable[Rule]) -> dict[Rule, list[Case]]:
    """For each rule, the cases that say that they protect it. `rules` are all that their agents have."""
    found: dict[Rule, list[Case]] = {rule: [] for rule in rules}
    for case in (case for case in project.cases.values() if case.protects):
        team = {member.name for member in project.agents[case.agent].team}
        within_reach = [rule for rule in found if rule.agent in team]
        for rule in dict.fromkeys(rule for quoted in case.protects for rule in named_by(quoted, within_reach)):
            found[rule].append(case)
    return found
