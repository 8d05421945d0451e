"""Finds system prompts, by their names, their folders and how they address their reader."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from gate.authoring.init.candidates import AgentFiles, key_of, values_in
from gate.cases.attacks.parameters import words
from gate.core.errors import Problem
from gate.spec.readers.files import DATA_SUFFIXES
from gate.spec.readers.python_values import read_constants

_TEXT_SUFFIXES = (".md", ".txt", ".prompt", ".j2", ".jinja", ".jinja2", ".tmpl")
# Documents for people, and instructions for the assistants that people write code with.
_DOCUMENTS = re.compile(
    r"(?i:readme|changelog|contributing|licen[sc]e|code.of.conduct|copilot|requirements).*"
    r"|(AGENTS?|CLAUDE|GEMINI|SKILL|SECURITY|CONVENTIONS|TODO)\..*"
)
_VOICE = re.compile(
    r"^\W*(You(?: are|['’]re) (?:an?|the|[A-Z{]\S*)\s|Your (?:job|role|task|name) is|Act as |(?:Tú e|E)res \w"
    r"|You (?!(?:are|can|could|may|might|must|should|will|would|need|have|do|want)\b)[a-z]+ )",
    re.MULTILINE,
)
_OPENING = 300
_HINT = re.compile(r"prompt|instruction|system|persona|You\b", re.IGNORECASE)
_NAMES = {"prompt": 1, "prompts": 1, "instructions": 1, "instruction": 1, "persona": 1, "preamble": 1, "system": 2}
_FILLER = {"message", "msg", "text", "template", "content", "md", "txt", "v"}
_OTHER_USES = {"user", "human", "judge", "grader", "eval", "test", "example", "old", "backup", "draft", "cli", "error"}
_LIKELY, _POSSIBLE = 3, 2


@dataclass(frozen=True)
class FoundPrompt:
    path: str
    key: str
    text: str
    score: int

    @property
    def source(self) -> str:
        return f"{self.path}#{self.key}" if self.key else self.path


def find_prompts(files: AgentFiles) -> list[FoundPrompt]:
    """The likeliest first. Those that are merely possible count only where there is nothing better."""
    found = [*_in_text(files), *_in_data(files), *_in_python(files)]
    least = _LIKELY if any(prompt.score >= _LIKELY for prompt in found) else _POSSIBLE
    ranked = sorted((prompt for prompt in found if prompt.score >= least), key=lambda prompt: -prompt.score)
    # A part of a longer prompt, or a copy, is not another agent.
    whole = [it for it in ranked if not any(it.text in other.text != it.text for other in ranked)]
    return [it for index, it in enumerate(whole) if all(it.text != other.text for other in whole[:index])]


def _in_text(files: AgentFiles) -> Iterator[FoundPrompt]:
    for path, text in files.texts(*_TEXT_SUFFIXES):
        folder, name = posixpath.split(path)
        if not _DOCUMENTS.fullmatch(name):
            around = set(words(folder))
            place = 2 if around & {"prompt", "prompts"} else 1 if around & {"agent", "agents", "bot"} else 0
            yield _scored(path, "", text, name.partition(".")[0] + " prompt" * (".prompt" in name), place)


def _in_data(files: AgentFiles) -> Iterator[FoundPrompt]:
    for path, text in files.texts(*DATA_SUFFIXES):
        if _HINT.search(text) and (root := files.document(path)):
            roles = {}
            for spot in values_in(root):
                if isinstance(spot.value, dict) and isinstance(role := spot["role"].value, str):
                    roles[spot.route] = "system" if role == "developer" else role
                if isinstance(spot.value, str) and spot.route and "/" not in key_of(spot):
                    name = roles.get(spot.route[:-1], "") if spot.route[-1] == "content" else str(spot.route[-1])
                    yield _scored(path, key_of(spot), spot.value, name, "prompt" in f"{path} {spot.route[:-1]}".lower())


def _in_python(files: AgentFiles) -> Iterator[FoundPrompt]:
    for path, text in files.texts(".py"):
        with suppress(Problem):
            for name, constant in read_constants(path, text.encode()).items() if _HINT.search(text) else ():
                if isinstance(constant.value, str):
                    yield _scored(path, name, constant.value, name, "prompt" in path.lower())


def _scored(path: str, key: str, text: str, name: str, place: int) -> FoundPrompt:
    named = [word for word in words(name) if word not in _FILLER] or [""]
    by_name = max(_NAMES.get(word, 0) for word in named[-2:]) if named[-1] in _NAMES else 0
    score = place + by_name + 2 * bool(_VOICE.search(text[:_OPENING]))
    is_prose = len(text.split()) >= 3 or (len(text) > 20 and not text.isascii())
    is_for_agent = _OTHER_USES.isdisjoint([*named, *words(key)]) or named[0] == "system"
    return FoundPrompt(path, key, text.strip(), score if is_prose and is_for_agent else 0)
