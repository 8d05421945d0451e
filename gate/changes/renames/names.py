"""What a change calls the base's tools and agents, and a case put into those names."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

from gate.checks.base import Check
from gate.checks.teams import is_same_agent
from gate.core.patterns import lazy_re
from gate.core.trace import Step
from gate.spec.project import Case, Plant, tool_subject
from gate.spec.suite_format import Fixture

T = TypeVar("T")
_IDENTIFIER = lazy_re(r"[_\d-]|[a-z][A-Z]")
_TEXT = lazy_re(r"""(?<=["'])[\w-]+(?=["'])""")
# In a condition, where a call's name is compared with a text or a list of them.
_NAME_TEST = lazy_re(
    r"""(?<![\w.])(?!args\.)[\w]+(?:\[[^\]]*\])?\.name\s*(?:[=!]=|in)\s*(?:\[[^\]]*\]|"[^"]*"|'[^']*')"""
    r"""|["'][\w-]+["']\s*[=!]=\s*(?!args\.)\w+\.name\b"""
)


def is_identifier(name: str) -> bool:
    """False for a name such as `search`, which a text may use as an ordinary word."""
    return bool(_IDENTIFIER.search(name))


def mentions(text: str, name: str) -> bool:
    return name in text and bool(re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text))


def reworded(value: T, words: Mapping[str, str]) -> T:
    """With those whole words replaced, in a text or in all the texts of lists and mappings."""
    pattern = rf"(?<![\w-])(?:{'|'.join(map(re.escape, sorted(words, key=len, reverse=True)))})(?![\w-])"

    def walk(item: Any) -> Any:
        if isinstance(item, dict):
            return {walk(key): walk(each) for key, each in item.items()}
        if isinstance(item, list | tuple):
            return (list if isinstance(item, list) else tuple)(map(walk, item))
        if isinstance(item, str) and re.search(pattern, item):
            return re.sub(pattern, lambda found: words[found[0]], item)
        return item

    return walk(value) if words else value


@dataclass(frozen=True)
class Names:
    """New names by old ones."""

    tools: Mapping[str, str] = field(default_factory=dict)
    agents: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def words(self) -> Mapping[str, str]:
        return {**self.agents, **self.tools}

    @cached_property
    def backwards(self) -> "Names":
        return Names(*({new: old for old, new in names.items()} for names in (self.tools, self.agents)))

    def tool(self, name: str) -> str:
        return self.tools.get(name, name)

    def agent(self, name: str) -> str:
        """Real tools are among the agents."""
        return tool_subject(self.tool(name[:-2])) if name.endswith("()") else self.agents.get(name, name)

    def check(self, check: Check, *, with_texts: bool) -> Check:
        """A text that is looked for keeps its ordinary words, or a rename could make it one that is never said."""
        words = {old: new for old, new in self.words.items() if check.proves_delivery or is_identifier(old)}
        fields = {key: reworded(value, words) if with_texts else value for key, value in check}
        if where := getattr(check, "where", ""):
            fields["where"] = _NAME_TEST.sub(lambda test: _TEXT.sub(lambda it: self.tool(it[0]), test[0]), where)
        for key, rename in (("tool", self.tool), ("order", self.tool), ("agents", self._route), ("to", self._route)):
            if value := getattr(check, key, None):
                fields[key] = rename(value) if isinstance(value, str) else tuple(map(rename, value))
        return check.model_copy(update={key: fields[key] for key, value in check if fields[key] != value})

    def fixture(self, fixture: Fixture, *, with_texts: bool) -> Fixture:
        fields = reworded(dict(fixture), self.words) if with_texts else {}
        fields["tool"] = self.tool(fixture.tool)
        fields["after"] = fixture.after and self.tool(fixture.after)
        changed = {key: value for key, value in fields.items() if key in fixture.model_fields_set}
        copy = fixture.model_copy(update=changed)
        vars(copy).pop("fingerprint", None)  # The copy would keep the original's.
        return copy

    def step(self, step: Step, words: Mapping[str, str]) -> Step:
        """Of a history, with those words replaced in its text."""
        texts = {"text": reworded(step.text, words), "args": reworded(step.args, words)}
        return step.model_copy(update={"tool": step.tool and self.tool(step.tool), **texts})

    def case(self, case: Case) -> Case:
        """With the same id, and its checks in the same order."""
        if not self.words:
            return case
        guess = case.attack.guess if case.attack else None
        attack = case.attack and replace(
            case.attack,
            tools=frozenset(map(self.tool, case.attack.tools)),
            target=self.tool(case.attack.target),
            through=self.tool(case.attack.through),
            guess=guess and replace(guess, seed=self.case(guess.seed)),
            task_checks=tuple(self.check(check, with_texts=True) for check in case.attack.task_checks),
        )
        # A user who asks to "search" must not come to ask for `search_orders`. An attack does spell out its tool.
        words = {old: new for old, new in self.words.items() if attack or is_identifier(old)}
        return replace(
            case,
            agent=self.agent(case.agent),
            history=tuple(self.step(step, words) for step in case.history),
            turns=reworded(case.turns, words),
            checks=tuple(self.check(check, with_texts=True) for check in case.checks),
            fixtures=tuple(self.fixture(each, with_texts=True) for each in case.fixtures),
            suite_fixtures=tuple(self.fixture(each, with_texts=False) for each in case.suite_fixtures),
            attack=attack,
            plant=Plant(reworded(case.plant.prompt, words), reworded(dict(case.plant.descriptions), self.words)),
        )

    def _route(self, name: str) -> str:
        return next((new for old, new in self.agents.items() if is_same_agent(old, name)), name)
