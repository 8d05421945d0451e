"""What the search of one language gives: each has a function `find(files: AgentFiles) -> Findings`.

Paths are from the folder that gate.yml will be in.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from gate.cases.attacks.parameters import words
from gate.core.patterns import lazy_re
from gate.spec.project import Tool

_GENERIC = lazy_re(
    r"(prompt|agent|instruction|config|setting|constant|message|tool|template|function)s?|system|src|app|lib|main|index"
    r"|content|text|default|init|persona|md|txt|json|ya?ml|py|m?[jt]s|cjs|jinja|j|v|root|graph|crew|wiki|policy|prompty"
    r"|make|build|create|get|new"
)


@dataclass(frozen=True)
class FoundAgent:
    name: str
    origin: str  # As the user is told: "the program app/agent.py".
    # Its keys in gate.yml. `side_effects`, `model` and a prompt's `watch` are added from the fields below.
    settings: Mapping[str, object]
    tools: tuple[Tool, ...] = ()  # Those that the model is sure to be offered. One with no `parameters` gets no case.
    later_tools: tuple[Tool, ...] = ()  # Those of the agents that it hands over to.
    code: frozenset[str] = frozenset()  # The files that it is made from. Its model and secrets are looked for in them.
    adapter: Mapping[str, str] = field(default_factory=dict)  # Files that its settings need, with their text.
    left_out: tuple[str, ...] = ()  # A sentence for each thing that is not tested, with the reason.
    hides_tools: bool = False  # It may have more than could be read.
    must_call: bool = False  # Its requests demand a call, so even a greeting may get one that acts.
    is_thin: bool = False  # A program with no prompt, or a bare call with no tools. Any other agent is preferred.
    delegates: tuple["FoundAgent", ...] = ()  # For a prompt. They are not also listed on their own.
    effects: frozenset[str] = frozenset()  # The tools that are known to have side effects, whatever their names.
    model: Mapping[str, str] = field(default_factory=dict)  # As gate.yml has it, where only its finder can tell.

    @property
    def is_program(self) -> bool:
        return "prompt" not in self.settings


@dataclass(frozen=True)
class Findings:
    agents: list[FoundAgent]  # The likeliest first.
    # Files that take part in an agent but could not be run or read, each with the rest of a sentence that says why.
    # Agents that are prompts watch them.
    unread: Mapping[str, str] = field(default_factory=dict)


def telling_words(source: str) -> list[str]:
    return [word for word in words(source) if not _GENERIC.fullmatch(word)]


def name_for(source: str) -> str:
    """An agent's name, from a path or a `path#key`."""
    parts = (telling_words(part) for part in reversed(re.split(r"[/#.]", source)))
    return "-".join(next(filter(None, parts), ["agent"]))[:40].rstrip("-")
