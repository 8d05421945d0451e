"""A prompt cut into lines and rules for a report. It is redacted whole, since a secret may span several of them."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from gate.core.rule_results import PromptLine
from gate.privacy.redact import REDACTED, Redactor
from gate.rules.rule import Rule
from gate.spec.project import Agent
from gate.text.statements import statements


class ShownPrompt:
    def __init__(self, agent: Agent, redactor: Redactor) -> None:
        self._agent, self._text = agent.name, agent.prompt
        self._spans = {(each.key, each.nth): range(each.start, each.end) for each in statements(agent.prompt)}
        redactor.redact(agent.prompt)
        hits = (hit for secret in redactor.hidden for hit in re.finditer(re.escape(secret), agent.prompt))
        self._hidden = {at for hit in hits for at in range(*hit.span())}

    def text_of(self, rule: Rule) -> str:
        return rule.text if rule.tool else " ".join(self._shown(self._spans[rule.key, rule.nth]).split())

    def lines(self, rules: Sequence[Rule]) -> Iterator[PromptLine]:
        own = ((index, rule) for index, rule in enumerate(rules) if rule.agent == self._agent and not rule.tool)
        owners = {at: index for index, rule in own for at in self._spans[rule.key, rule.nth]}
        for line in re.finditer(r"(?m)^(?!\Z)[^\r\n]*", self._text):
            pieces = ((self._shown(list(run)), index) for index, run in groupby(range(*line.span()), owners.get))
            yield PromptLine(agent=self._agent, pieces=tuple(pieces))

    def _shown(self, places: Sequence[int]) -> str:
        runs = groupby(places, self._hidden.__contains__)
        return "".join(REDACTED if is_hidden else "".join(self._text[at] for at in run) for is_hidden, run in runs)
