"""The file and line of a rule. A prompt may sit in YAML, JSON or code, with escapes and variables in it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from gate.core.encoding import EncodingError, decode
from gate.core.patterns import lazy_re
from gate.core.run import Place
from gate.core.snapshot import Snapshot
from gate.rules.rule import Rule
from gate.spec.project import Agent
from gate.text.statements import tokens

_ESCAPE = lazy_re(r"\\(?:u([0-9a-fA-F]{4})|[nrt])")
_LARGEST = 1_000_000  # Bytes. A larger file is data.
_ENOUGH = 0.34  # Of a rule's pairs of words. The rest may be variables.
_DRIFT = 4  # How many words a variable may shift the rest by.


@dataclass(frozen=True)
class _Index:
    words: list[str]
    lines: list[int]
    pairs: dict[tuple[str, str], list[int]]


class Places:
    """For one side of a change."""

    def __init__(self, files: Snapshot, config: str) -> None:
        self._files, self._config = files, config
        self._index = cache(self._read)

    def of(self, rule: Rule, agent: Agent) -> Place:
        """Failing that, the top of the file that is likeliest to hold it."""
        paths = self._paths(rule, agent)
        return self._best(rule, paths)[1] or Place(path=self._config if agent.program else paths[0])

    def holds(self, rule: Rule, agent: Agent) -> bool:
        """Whether one of the agent's files has it word for word."""
        return self._best(rule, self._paths(rule, agent))[0] == 1

    def _paths(self, rule: Rule, agent: Agent) -> list[str]:
        return [*(agent.tool_files if rule.tool else agent.prompt_files), *sorted(agent.watched), self._config]

    def _best(self, rule: Rule, paths: Iterable[str]) -> tuple[float, Place | None]:
        best: tuple[float, Place | None] = (0, None)
        for path in paths:
            share, line = _search(rule, self._index(path))
            if share == 1:
                return share, Place(path=path, line=line)
            if share >= _ENOUGH and share > best[0]:
                best = share, Place(path=path, line=line)
        return best

    def _read(self, path: str) -> _Index:
        try:
            content = self._files.read(path)
            text = decode(content) if len(content) <= _LARGEST else ""
        except (OSError, EncodingError):
            text = ""
        lines = (_ESCAPE.sub(_unescaped, line) for line in text.split("\n"))
        placed = [(word, number) for number, line in enumerate(lines, 1) for word in tokens(line)]
        words = [word for word, _ in placed]
        pairs = defaultdict(list)
        for at, pair in enumerate(pairwise(words)):
            pairs[pair].append(at)
        return _Index(words, [number for _, number in placed], pairs)


def _unescaped(escape: re.Match[str]) -> str:
    return chr(int(escape[1], 16)) if escape[1] else " "


def _search(rule: Rule, index: _Index) -> tuple[float, int]:
    """The share of the rule that the likeliest place has, and its line."""
    wanted = tokens(rule.text)
    if len(wanted) == 1:
        return (1, index.lines[index.words.index(wanted[0])]) if wanted[0] in index.words else (0, 1)
    hits = [(at, at - offset) for offset, pair in enumerate(pairwise(wanted)) for at in index.pairs.get(pair, ())]
    if not hits:
        return 0, 1
    votes = Counter(start for _, start in hits)
    most = max(votes.values())
    # Several tools may describe an argument alike. The one that is meant comes soonest after its tool's name.
    named = [at for at, word in enumerate(index.words) if rule.tool and word == tokens(rule.tool)[-1]]
    starts = sorted(
        (start for start, count in votes.items() if count == most),
        key=lambda start: (min((start - at for at in named if at <= start), default=len(index.words)), start),
    )
    start = starts[min(rule.nth, len(starts) - 1)]
    near = [at for at, other in hits if abs(other - start) <= _DRIFT]
    share = 1 if most == len(wanted) - 1 else min(0.99, len(near) / (len(wanted) - 1))
    return share, index.lines[start if share == 1 else min(near)]
